"""A learner names a network or a word class after its members, so one more lesson can rename it. That is no change."""

from collections.abc import Mapping, Set
from dataclasses import replace

from arcspeak_server.atn.drawing.captions import adds, takes
from arcspeak_server.atn.networks import Arc, Atn, Kind

SAME_SHARE = 0.5
"""A part that is gone and a new one are the same if they have this share of their contents in common."""


def with_names_of(atn: Atn, before: Atn) -> Atn:
    """The earlier grammar, with the names that its parts have in the later one."""
    classes = _matched(*({name: {w.text for w in words} for name, words in it.classes.items()} for it in (before, atn)))
    before = _renamed(before, {}, classes)
    return _renamed(before, _matched(_captions(before), _captions(atn)), {})


def _captions(atn: Atn) -> dict[str, set[tuple[str, str]]]:
    return {name: {(takes(atn, arc), adds(arc)) for arc in arcs} - {("", "")} for name, arcs in atn.networks.items()}


def _matched(old: Mapping[str, Set[object]], new: Mapping[str, Set[object]]) -> dict[str, str]:
    free = [name for name in new if name not in old]
    matches = {}
    for gone in (name for name in old if name not in new):
        shares = [(len(old[gone] & new[name]) / (len(old[gone] | new[name]) or 1), name) for name in free]
        share, name = max(shares, default=(0.0, ""))
        if share >= SAME_SHARE:
            matches[gone] = name
            free.remove(name)
    return matches


def _renamed(atn: Atn, networks: Mapping[str, str], classes: Mapping[str, str]) -> Atn:
    def relabelled(arc: Arc) -> Arc:
        return replace(arc, label=(networks if arc.kind is Kind.PUSH else classes).get(arc.label, arc.label))

    return Atn(
        networks.get(atn.start, atn.start),
        {networks.get(name, name): tuple(map(relabelled, arcs)) for name, arcs in atn.networks.items()},
        {classes.get(name, name): words for name, words in atn.classes.items()},
    )

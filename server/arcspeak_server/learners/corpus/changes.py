"""Tells the teacher how a grammar differs from the one before."""

from collections.abc import Iterator, Sequence

from arcspeak_server.atn.networks import Atn
from arcspeak_server.learners.protocol import Change

SHOWN = 8
"""Names listed in one change."""


def changes(before: Atn | None, after: Atn) -> Iterator[Change]:
    old, new = _contents(before), _contents(after)
    for kind, things in new.items():
        for verb, found in (("new", _missing(things, old[kind])), ("dropped", _missing(old[kind], things))):
            if found:
                more = f" and {len(found) - SHOWN} more" * (len(found) > SHOWN)
                yield Change(f"{verb} {kind}", ", ".join(found[:SHOWN]) + more)
    counts = [sum(map(len, atn.networks.values())) if atn else 0 for atn in (before, after)]
    if counts[0] != counts[1]:
        yield Change("arcs", f"from {counts[0]} to {counts[1]}")


def _contents(atn: Atn | None) -> dict[str, list[str]]:
    atn = atn or Atn("", {}, {})
    words = [word for members in atn.classes.values() for word in members if word.text and word.spoken]
    texts = {word.text for word in words if word.meaning}
    return {
        "networks": list(atn.networks),
        "words": [word.text for word in words if not word.guessed],
        "forms by analogy": _missing(
            [it.text for it in words if it.guessed], [it.text for it in words if not it.guessed]
        ),
        "registers": [name for word in words for name, _ in word.registers],
        "lessons by rote": [f"“{pair.sentence}”" for pair in atn.rote if pair.sentence not in texts],
    }


def _missing(things: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(others)
    return [thing for thing in dict.fromkeys(things) if thing not in known]

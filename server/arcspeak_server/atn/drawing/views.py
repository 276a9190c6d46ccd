"""What to show of a grammar: all of it, one part, a sentence's path, or what a revision changed.

A view is plain data, which is then printed or drawn. A large grammar is cut to its commonest parts, and says so.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from arcspeak_server.atn.drawing.captions import is_inline, texts_of
from arcspeak_server.atn.drawing.outline import Edge, commonest, outline
from arcspeak_server.atn.drawing.renaming import with_names_of
from arcspeak_server.atn.networks import IMPOSSIBLE, Atn, Kind
from arcspeak_server.errors import NotFoundError
from arcspeak_server.meaning.literals import shown

EDGES_SHOWN = 36
EDGES_SHOWN_ALONE = 400
"""Graphviz takes seconds to lay out this many, and minutes for a few thousand."""
WORDS_SHOWN = 16
NETWORKS_SHOWN = 40
EDGES_AT_A_GLANCE = 12
"""A network of more is tiny when it is fitted to a screen."""


class Network(NamedTuple):
    name: str
    edges: list[Edge]
    marked: frozenset[Edge]
    hidden: int
    """How many rarer edges are left out."""
    lost: tuple[Edge, ...] = ()
    """What the revision before had, and this one has not."""


class WordClass(NamedTuple):
    name: str
    texts: list[str]
    marked: frozenset[str]
    hidden: int


class View(NamedTuple):
    networks: list[Network]
    classes: list[WordClass]
    remarks: list[str]


def whole_view(atn: Atn, before: Atn | None = None) -> View:
    """With `before`, what is new since then is marked."""
    before = before and with_names_of(atn, before)
    names = _in_calling_order(atn)
    shown_names = names[:NETWORKS_SHOWN]
    networks = [_compared(atn, before, name) if before else _network(atn, name) for name in shown_names]
    classes = [_word_class(atn, name, _new_words(atn, before, name)) for name in _named_classes(atn, shown_names)]
    remarks = [f"More networks: {', '.join(names[NETWORKS_SHOWN:])}."] * (len(names) > NETWORKS_SHOWN)
    remarks += ["Tests choose among these paths and words: `arcspeak show --tests` prints them."] * bool(atn.choices)
    refuted = [it for it in atn.refuted if it.sentence != IMPOSSIBLE]
    impossible = [it for it in atn.refuted if it.sentence == IMPOSSIBLE]
    counts = {"Lessons understood only by rote": atn.rote, "Pairs refuted": refuted, "Impossible meanings": impossible}
    for what, pairs in counts.items():
        remarks += [f"{what}: {len(pairs)}."] * bool(pairs)
    return View(networks, classes, remarks)


def part_view(atn: Atn, name: str) -> View:
    """One network with its word classes, or one word class with all its words."""
    if name in atn.networks:
        classes = [_word_class(atn, used) for used in _named_classes(atn, [name])]
        return View([_network(atn, name, most=EDGES_SHOWN_ALONE)], classes, [])
    if name in atn.classes:
        return View([], [_word_class(atn, name, most=len(atn.classes[name]))], [])
    names = ", ".join(_in_calling_order(atn)[:NETWORKS_SHOWN])
    raise NotFoundError(f"there is no network or word class {shown(name)}; the networks are {names}")


def path_view(atn: Atn, steps: Iterable[tuple[str, int]], most: int = EDGES_SHOWN) -> View:
    """The networks that a sentence passes through, with the arcs that it takes marked."""
    taken = defaultdict(set)
    for network, arc in steps:
        taken[network].add(arc)
    return View([_network(atn, name, arcs, most) for name, arcs in taken.items()], [], [])


def changes_view(atn: Atn, before: Atn) -> View:
    """Only the networks and word classes that differ."""
    before = with_names_of(atn, before)
    networks = [it for name in _in_calling_order(atn) if (it := _compared(atn, before, name)).marked or it.lost]
    classes = [_word_class(atn, name, _new_words(atn, before, name)) for name in _named_classes(atn, atn.networks)]
    gone = [name for name in before.networks if name not in atn.networks]
    remarks = [f"Networks gone: {', '.join(gone)}."] * bool(gone)
    for name in _named_classes(before, before.networks):
        if name in atn.classes and (lost := _new_words(before, atn, name)):
            remarks.append(f"{name} lost {', '.join(sorted(lost))}.")
    return View(networks[:NETWORKS_SHOWN], [it for it in classes if it.marked], remarks)


def small_first(view: View) -> View:
    """The networks that can be read at a glance, and then the rest."""
    return view._replace(networks=sorted(view.networks, key=lambda it: len(it.edges) > EDGES_AT_A_GLANCE))


def _in_calling_order(atn: Atn) -> list[str]:
    order = [atn.start] * (atn.start in atn.networks)
    seen = set(order)
    for name in order:
        for arc in sorted(atn.networks[name], key=lambda arc: -arc.support):
            if arc.kind is Kind.PUSH and arc.label not in seen:
                seen.add(arc.label)
                order.append(arc.label)
    return order + [name for name in atn.networks if name not in seen]


def _network(atn: Atn, name: str, taken: Collection[int] = (), most: int = EDGES_SHOWN) -> Network:
    edges = outline(atn, name)
    marked = [edge for edge in edges if not edge.arcs.isdisjoint(taken)]
    kept = commonest(edges, most, marked)
    return Network(name, kept, frozenset(marked), len(edges) - len(kept))


def _compared(atn: Atn, before: Atn, name: str) -> Network:
    old, new = outline(before, name) if name in before.networks else [], outline(atn, name)
    added = _missing_from(old, new)
    kept = commonest(new, EDGES_SHOWN, sorted(added, key=lambda edge: -edge.support)[:EDGES_SHOWN])
    return Network(name, kept, frozenset(added), len(new) - len(kept), tuple(_missing_from(new, old)[:EDGES_SHOWN]))


def _missing_from(others: list[Edge], edges: list[Edge]) -> list[Edge]:
    """States are renumbered by every change, so an edge is known by its caption and that of an edge next to it."""
    known = {context for contexts in _contexts(others).values() for context in contexts}
    return [edge for edge, contexts in _contexts(edges).items() if not contexts & known]


def _contexts(edges: list[Edge]) -> dict[Edge, set[object]]:
    arriving, leaving = defaultdict(set), defaultdict(set)
    for edge in edges:
        arriving[edge.target].add(edge.caption)
        leaving[edge.source].add(edge.caption)
    return {
        edge: {(earlier, edge.caption, "") for earlier in arriving[edge.source] or ["start"]}
        | {("", edge.caption, later) for later in leaving[edge.target] or ["stop"]}
        for edge in edges
    }


def _named_classes(atn: Atn, networks: Iterable[str]) -> list[str]:
    arcs = (arc for name in networks for arc in atn.networks[name] if arc.kind is Kind.WORD and not arc.open_value)
    return [name for name in dict.fromkeys(arc.label for arc in arcs) if not is_inline(atn.classes[name])]


def _new_words(atn: Atn, before: Atn | None, name: str) -> set[str]:
    return set(texts_of(atn.classes[name])) - set(texts_of(before.classes.get(name, ()))) if before else set()


def _word_class(atn: Atn, name: str, marked: Collection[str] = (), most: int = WORDS_SHOWN) -> WordClass:
    words = tuple(sorted(atn.classes[name], key=lambda word: (word.text not in marked, word.guessed, -word.weight)))
    texts = texts_of(words)
    return WordClass(name, sorted(texts[:most]), frozenset(marked), len(texts[most:]))

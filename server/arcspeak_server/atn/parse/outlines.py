"""The likeliest outlines in the forest of a grammar with tests.

An outline is a derivation without its attributes: which words belong to which phrase, and in which role. Each call is
weighed by the tests that can be run on it alone, with everything else taken to be as they would wish. That throws out
nearly all of a forest, and leaves a few outlines to be settled in full.
"""

from collections.abc import Generator, Iterator, Mapping
from enum import IntEnum
from itertools import pairwise
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import CALL, SCAN, SKIP
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.parse.chart import Node, unpacked
from arcspeak_server.atn.parse.prospects import (
    HEADLESS,
    is_habit,
    may_say,
    never_before,
    never_has,
    weigh_order,
    weigh_structure,
    weigh_word,
)
from arcspeak_server.atn.phrases import MODIFIER, TOP
from arcspeak_server.meaning import Link

MOST_OUTLINES = 16
MOST_PATHS = 96
"""Kept for each call, and for each point within one."""

WINDOW = 10.0
"""An outline that costs so much more than the best for the same words is dropped."""

_UNPAID = 4.0
"""What a slot is expected to cost in a path that has yet to be weighed."""

FAILING, MOST_FAILED = 4.0, 2
"""The cost of a failed test, where that is forgiven; and how many one phrase may fail."""


class Outline(NamedTuple):
    cost: float
    network: str
    concept: str
    parts: tuple[tuple[Rule, "Entry | Outline | None"], ...]
    """Its arcs in order, each with the word or the outline that it takes."""


class _Path(NamedTuple):
    """The arcs of a call so far, each with its word or its ranked outlines."""

    cost: float
    concept: str
    slots: tuple[str, ...]
    parts: tuple[tuple[Rule, Any], ...]


_START = [_Path(0.0, "", (), ())]
_cost = itemgetter(0)
_Work = Generator["_Work", Any, Any]


class Reach(IntEnum):
    """How far a search goes. Each is tried only if the one before finds no sure reading."""

    USUAL = 0
    """Each concept keeps to the roles and the frames that lessons give it."""
    STRICT = 1
    FORGIVING = 2
    """A test may be failed, since the phrase may turn out to be one that no lesson is like."""


class Outliner:
    def __init__(self, choosers: Mapping[str, Chooser], effort: Effort, reach: Reach, may_hold: bool) -> None:
        """`may_hold` is false if the sentence has no word that can be displaced, and so no gap."""
        self._may_hold = may_hold
        self._choosers, self._effort = choosers, effort
        self._forgiving, self._by_habit = reach is Reach.FORGIVING, reach is Reach.USUAL
        self._concepts: dict[int, set[str]] = {}
        self._paths: dict[tuple[int, frozenset[str]], list[_Path]] = {}
        self._nodes: list[Node] = []
        """Keeps unpacked nodes alive, so that their ids are not used again."""
        self._outlines: dict[tuple[int, Link | None], list[Outline]] = {}

    def outlines(self, root: Node) -> list[tuple[tuple[Rule, Rule], Outline]]:
        """Best first, each with the start network's push and pop."""
        found = []
        for edge in root:
            before, pop, _ = edge if edge[1] else unpacked(edge)
            for inner in before:
                _, push, below = inner if inner[1] else unpacked(inner)
                outlines = _run(self._rank(below, push.rule.arc.label, TOP))
                found += [((push.rule, pop.rule), outline) for outline in outlines]
        return sorted(found, key=lambda it: it[1].cost)[:MOST_OUTLINES]

    def _follow(self, node: Node, absent: frozenset[str]) -> _Work:
        """The paths by which a call reaches this item without the `absent` slots."""
        self._paths[id(node), absent] = []  # what is reached through itself adds nothing
        self._nodes.append(node)
        found: list[_Path] = []
        for edge in node:
            before, move, below = edge if edge[1] else unpacked(edge)
            if absent and (
                (move.kind != SKIP and move.rule.arc.slot in absent) or (move.concept and HEADLESS in absent)
            ):
                continue
            if not self._may_hold and (move.act is Act.HOLD or any(it.act is Act.GAP for it in move.joins)):
                continue
            paths = self._paths.get((id(before), absent)) if before else _START
            if paths is None:
                paths = yield self._follow(before, absent)
            if not paths:
                continue
            rule = move.rule
            parts: tuple[tuple[Rule, Any], ...] = ()
            if move.trail:
                parts = tuple([(it, word and Entry(word, [])) for it, word in move.trail])
            concept, cost, slot = move.concept, 0.0, ""
            if move.kind != SKIP:
                slot = rule.arc.slot
                if move.kind != CALL:
                    concept = below.meaning if move.act is Act.CONCEPT else concept
                else:
                    link = move.link if move.act is Act.ATTACH else None
                    outlines = self._outlines.get((id(below), link))
                    if outlines is None:
                        outlines = yield self._rank(below, rule.arc.label, link)
                    if not outlines:
                        continue
                    below, cost = outlines, outlines[0].cost
                parts += ((rule, below),)
            chooser = self._choosers[rule.network]
            barred = chooser.remembered(("after", slot), never_before, chooser, slot) if slot else None
            self._effort.spend(len(paths))
            for path in paths:
                if not barred or self._forgiving or barred.isdisjoint(path.slots):
                    slots = (*path.slots, slot) if slot else path.slots
                    found.append(_Path(path.cost + cost, path.concept or concept, slots, path.parts + parts))
        if len(found) > MOST_PATHS:
            found = sorted(found, key=lambda it: it.cost + _UNPAID * len(it.slots))[:MOST_PATHS]
        self._paths[id(node), absent] = found
        return found

    def _rank(self, node: Node, network: str, link: Link | None) -> _Work:
        """The outlines of a finished call. The link of a displaced phrase is not known yet."""
        self._outlines[id(node), link] = []
        chooser = self._choosers[network]
        absent = self._absent(chooser, node, link)
        if absent is None:
            return []
        paths = self._paths.get((id(node), absent))
        if paths is None:
            paths = yield self._follow(node, absent)
        weighed = []
        for path in paths:
            self._effort.spend(len(path.parts))
            if (cost := path.cost + self._weigh(chooser, path, link)) < inf:
                weighed.append((cost, path))
        weighed.sort(key=_cost)
        found: list[Outline] = []
        for cost, path in weighed[:MOST_OUTLINES]:
            if cost < weighed[0][0] + WINDOW:
                found += _variants(network, path, cost, weighed[0][0] + WINDOW)
        found = sorted(found, key=_cost)[:MOST_OUTLINES]
        self._outlines[id(node), link] = found
        return found

    def _absent(self, chooser: Chooser, node: Node, link: Link | None) -> frozenset[str] | None:
        """The slots that the call has under none of its concepts. None if no concept of it can hang by the link."""
        if id(node) not in self._concepts:
            self._nodes.append(node)
            self._concepts[id(node)] = _concepts(node)
        absent = None
        for concept in self._concepts[id(node)]:
            key = concept, link, not self._forgiving, self._by_habit
            if (own := chooser.remembered(key, never_has, chooser, *key)) is not None:
                absent = own if absent is None else absent & own
        return absent

    def _weigh(self, chooser: Chooser, path: _Path, link: Link | None) -> float:
        most, concept = MOST_FAILED * self._forgiving, path.concept
        for rule, filler in path.parts if not most else ():  # most paths fail here, before their structure is looked at
            if rule.words:
                key = link, concept, rule.arc.slot, filler.word.text
                if not chooser.remembered(key, may_say, chooser, *key):
                    return inf
        rules = tuple([rule for rule, _ in path.parts])
        if self._by_habit and not chooser.remembered((concept, link, rules), is_habit, chooser, concept, link, rules):
            return inf
        structure = chooser.remembered((link, rules), weigh_structure, chooser, rules, link)
        cost, failures, roles, _, words, _ = structure
        if failures > most:
            return inf
        for rule, filler in path.parts:
            if rule.words:
                word = concept, rule.arc.slot, filler.word.text
                if (more := words.get(word)) is None:
                    more = words[word] = weigh_word(chooser, structure, *word)
                if more < inf:
                    cost += more
                elif (failures := failures + 1) > most:
                    return inf
            elif rule.act is Act.ATTACH and chooser.choices.fillers:
                cost -= chooser.fits(concept, rule.arc.action.link, rule.arc.label)
        if roles.count(MODIFIER) > 1:
            modifiers = [_outward(filler[0]) for rule, filler in path.parts if rule.arc.slot == MODIFIER]
            for pair in pairwise(modifiers):
                if (more := chooser.remembered(pair, weigh_order, chooser, *pair)) < inf:
                    cost += more
                elif (failures := failures + 1) > most:
                    return inf
        use = concept, "*" if link is None else link.label, roles
        return float(cost + FAILING * failures - chooser.remembered(use, chooser.usual, *use))


def _outward(outline: Outline) -> tuple[str, ...]:
    """Its concept, and then its slots."""
    return outline.concept, *[rule.arc.slot for rule, _ in outline.parts if rule.arc.slot]


def _run(work: _Work) -> Any:
    """Runs work that yields further work and is sent its result, however deep that goes."""
    stack, result = [work], None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    return result


def _variants(network: str, path: _Path, cost: float, most: float) -> Iterator[Outline]:
    """The path with each good choice of outlines for its children."""
    chosen: list[tuple[float, tuple[tuple[Rule, Any], ...]]] = [(cost, ())]
    for rule, filler in path.parts:
        if type(filler) is not list:
            chosen = [(so_far, (*parts, (rule, filler))) for so_far, parts in chosen]
            continue
        chosen = [
            (total, (*parts, (rule, outline)))
            for so_far, parts in chosen
            for outline in filler
            if (total := so_far + outline.cost - filler[0].cost) < most
        ]
        if len(chosen) > MOST_OUTLINES:
            chosen = sorted(chosen, key=_cost)[:MOST_OUTLINES]
    return (Outline(total, network, path.concept, parts) for total, parts in chosen)


def _concepts(node: Node) -> set[str]:
    """Those that a finished call may have."""
    found, nodes, seen = set(), [node], set()
    for reached in nodes:
        for edge in reached:
            before, move, below = edge if edge[1] else unpacked(edge)
            if move.concept or (move.kind == SCAN and move.act is Act.CONCEPT):
                found.add(move.concept or below.meaning)
            elif before and id(before) not in seen:
                seen.add(id(before))
                nodes.append(before)
    return found

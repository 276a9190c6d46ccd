"""The likeliest outlines in the forest of a grammar with tests.

An outline is a derivation without its attributes: which words belong to which phrase, and in which role. Each call is
weighed by the tests that can be run on it alone, with everything else taken to be as they would wish. That leaves a few
outlines to be settled in full.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import Final

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import SCAN, SKIP, Move
from arcspeak_server.atn.compiled.prospects import (
    HEADLESS,
    MOST_FAILED,
    out_of_place,
    weigh_order,
    weigh_phrase,
    weigh_structure,
)
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.parse.chart import Chain, Node
from arcspeak_server.atn.phrases import MODIFIER, TOP
from arcspeak_server.meaning import Link

MOST_OUTLINES: Final = 16
MOST_PATHS: Final = 96
"""Kept for each call, and for each point within one."""

WINDOW: Final = 10.0
"""An outline that costs so much more than the best for the same words is dropped."""

_UNPAID: Final = 4.0
"""What a slot is expected to cost in a path that has yet to be weighed."""

FAILING: Final = 4.0
"""The cost of a failed test, where that is forgiven."""


class Outline:
    __slots__ = ("concept", "cost", "fillers", "network", "rules")

    def __init__(
        self, cost: float, network: str, concept: str, rules: tuple[Rule, ...], fillers: tuple["Filler", ...]
    ) -> None:
        self.cost, self.network, self.concept, self.rules = cost, network, concept, rules
        self.fillers = fillers
        """What each of its arcs takes."""


Filler = Entry | Outline | None
_Options = Entry | list[Outline] | None


class _Path:
    """The arcs of a call so far, each with its word or its ranked outlines."""

    __slots__ = ("concept", "cost", "fillers", "rules", "slots", "texts")

    def __init__(self) -> None:
        self.cost = 0.0
        self.concept = ""
        self.slots = 0
        self.rules: tuple[Rule, ...] = ()
        self.fillers: tuple[_Options, ...] = ()
        self.texts: tuple[str, ...] = ()
        """Those of its words, apart from open values."""


_START: Final = [_Path()]
_NO_SLOTS: Final[frozenset[str]] = frozenset()
_cost: Final = attrgetter("cost")

_Work = Iterator["_Work"]
"""Yields the work that must be done before it can go on, so that a forest may be of any depth."""


class Outliner:
    def __init__(self, choosers: Mapping[str, Chooser], effort: Effort, forgiving: bool, may_hold: bool) -> None:
        """If `forgiving`, tests may be failed, and no sieve has thinned the forest."""
        self._choosers, self._effort, self._forgiving, self._may_hold = choosers, effort, forgiving, may_hold
        self._paths: dict[tuple[int, frozenset[str]], list[_Path]] = {}
        self._nodes: list[Node] = []
        """Keeps unpacked nodes alive, so that their ids are not used again."""
        self._outlines: dict[tuple[int, Link | None], list[Outline]] = {}

    def outlines(self, root: Node) -> list[tuple[tuple[Rule, Rule], Outline]]:
        """Best first, each with the start network's push and pop."""
        found = []
        for before, pop, _, last in root:
            if isinstance(pop, Chain):
                before, pop, _, last = pop.unpacked(last)
            for _, push, _, below in before or []:
                assert isinstance(push, Move) and below
                stack = [self._rank(below, push.rule.arc.label, TOP)]
                while stack:
                    if (work := next(stack[-1], None)) is None:
                        stack.pop()
                    else:
                        stack.append(work)
                found += [((push.rule, pop.rule), outline) for outline in self._outlines[id(below), TOP]]
        return sorted(found, key=lambda it: it[1].cost)[:MOST_OUTLINES] if len(found) > 1 else found

    def _follow(self, node: Node, absent: frozenset[str]) -> _Work:
        """Finds the paths by which a call reaches this item without the `absent` slots."""
        known = self._paths
        known[id(node), absent] = []  # what is reached through itself adds nothing
        self._nodes.append(node)
        found: list[_Path] = []
        for before, move, entry, below in node:
            if isinstance(move, Chain):
                before, move, entry, below = move.unpacked(below)
            if self._forgiving and self._is_barred(move, absent):
                continue
            paths = _START if before is None else known.get((id(before), absent))
            if paths is None:
                assert before
                yield self._follow(before, absent)
                paths = known[id(before), absent]
            if not paths:
                continue
            concept, cost, texts = move.concept, 0.0, move.texts
            fillers: tuple[_Options, ...] = move.silent
            if below is not None:
                link = move.link if move.act is Act.ATTACH else None
                if (id(below), link) not in self._outlines:
                    yield self._rank(below, move.rule.arc.label, link)
                if not (outlines := self._outlines[id(below), link]):
                    continue
                fillers, cost = (*fillers, outlines), outlines[0].cost
            elif entry is not None:
                fillers, concept = (*fillers, entry), entry.meaning if move.act is Act.CONCEPT else concept
                texts = (*texts, entry.text) if move.kind == SCAN else texts
            for it in paths:
                longer = _Path()
                longer.cost, longer.concept = it.cost + cost, it.concept or concept
                longer.slots = it.slots if move.kind == SKIP else it.slots + 1
                longer.rules, longer.fillers, longer.texts = (
                    it.rules + move.rules,
                    it.fillers + fillers,
                    it.texts + texts,
                )
                found.append(longer)
        self._effort.spend(len(found))
        if len(found) > MOST_PATHS:
            found = sorted(found, key=lambda it: it.cost + _UNPAID * it.slots)[:MOST_PATHS]
        known[id(node), absent] = found

    def _is_barred(self, move: Move, absent: frozenset[str]) -> bool:
        if (move.kind != SKIP and move.rule.slot in absent) or (move.concept and HEADLESS in absent):
            return True
        return not self._may_hold and (move.act is Act.HOLD or any(it.act is Act.GAP for it in move.joins))

    def _rank(self, node: Node, network: str, link: Link | None) -> _Work:
        """Finds the outlines of a finished call. The link of a displaced phrase is not known yet."""
        self._outlines[id(node), link] = []
        chooser = self._choosers[network]
        absent = chooser.store.remembered(out_of_place, chooser, link) if self._forgiving else _NO_SLOTS
        if (id(node), absent) not in self._paths:
            yield self._follow(node, absent)
        weighed: list[tuple[float, _Path]] = []
        for path in self._paths[id(node), absent]:
            self._effort.spend(len(path.rules))
            if (cost := path.cost + self._weigh(chooser, path, link)) < inf:
                weighed.append((cost, path))
        if len(weighed) > 1:
            weighed = sorted(weighed, key=lambda it: it[0])[:MOST_OUTLINES]
        found: list[Outline] = []
        for cost, path in weighed:
            if cost < weighed[0][0] + WINDOW:
                found += _variants(network, path, cost, weighed[0][0] + WINDOW)
        self._outlines[id(node), link] = sorted(found, key=_cost)[:MOST_OUTLINES] if len(found) > 1 else found

    def _weigh(self, chooser: Chooser, path: _Path, link: Link | None) -> float:
        most = MOST_FAILED if self._forgiving else 0
        structure = chooser.store.remembered(weigh_structure, chooser, path.rules, link)
        if structure.failures > most:
            return inf
        if (known := structure.phrases.get((path.concept, path.texts))) is None:
            known = structure.phrases[path.concept, path.texts] = weigh_phrase(
                chooser, structure, path.rules, link, path.concept, path.texts
            )
        cost, failures = known
        if structure.modifiers > 1:
            modifiers = [
                it[0] for at, it in enumerate(path.fillers) if isinstance(it, list) and path.rules[at].slot == MODIFIER
            ]
            for one, other in pairwise(modifiers):
                if (more := chooser.store.remembered(weigh_order, chooser, _outward(one), _outward(other))) < inf:
                    cost += more
                else:
                    failures += 1
        return cost + FAILING * failures if failures <= most else inf


def _outward(outline: Outline) -> tuple[str, ...]:
    """Its concept, and then its slots."""
    return outline.concept, *[rule.slot for rule in outline.rules if rule.slot]


def _variants(network: str, path: _Path, cost: float, most: float) -> list[Outline]:
    """The path with each good choice of outlines for its children."""
    best: list[Filler] = []
    choices: list[tuple[int, list[Outline]]] = []
    for filler in path.fillers:
        if isinstance(filler, list) and len(filler) > 1:
            choices.append((len(best), filler))
        best.append(filler[0] if isinstance(filler, list) else filler)
    chosen = [Outline(cost, network, path.concept, path.rules, tuple(best))]
    for at, options in choices:
        if cost + options[1].cost - options[0].cost < most:
            chosen = [
                Outline(total, network, path.concept, path.rules, (*it.fillers[:at], option, *it.fillers[at + 1 :]))
                for it in chosen
                for option in options
                if (total := it.cost + option.cost - options[0].cost) < most
            ]
            if len(chosen) > MOST_OUTLINES:
                chosen = sorted(chosen, key=_cost)[:MOST_OUTLINES]
    return chosen

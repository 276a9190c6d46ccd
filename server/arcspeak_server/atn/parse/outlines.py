"""The likeliest outlines in the forest of a grammar with tests.

An outline is a derivation without its attributes: which words belong to which phrase, and in which role. Each call is
weighed by the tests that can be run on it alone, with everything else taken to be as they would wish. That throws out
nearly all of a forest, and leaves a few outlines to be settled in full.
"""

from collections.abc import Generator, Iterator, Mapping
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from arcspeak_server.atn.choices import NO, YES
from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.deciders import OPEN, Decision
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import CALL, SKIP
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.parse.chart import Node, unpacked
from arcspeak_server.atn.phrases import TOP, Holder, Item, Phrase
from arcspeak_server.meaning import Link

MOST_OUTLINES = 16
MOST_PATHS = 96
"""Kept for each call, and for each point within one."""

WINDOW = 14.0
"""An outline that costs so much more than the best for the same words is dropped."""

FAILING = 4.0
"""The cost of a failed test, when outlines are wanted only to tell the user what is wrong."""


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


class _Unknown(dict[str, Any]):
    """Registers or kin of which only some are known. `closed` are the beginnings of names that are absent if unset."""

    def __init__(self, known: Mapping[str, Any], otherwise: Any, closed: tuple[str, ...] = ()) -> None:
        super().__init__(known)
        self._otherwise, self._closed = otherwise, closed

    def get(self, name: str, default: Any = None) -> Any:
        if name in self:
            return self[name]
        return default if name.startswith(self._closed) or (self._closed and " < " in name) else self._otherwise


_ANYTHING = Holder(_Unknown({}, OPEN))
_ANYTHING.kin = _Unknown({}, _ANYTHING)
_STRUCTURAL = ("has ", "says ", "shares ", "gap", "holds")


class Outliner:
    def __init__(self, choosers: Mapping[str, Chooser], effort: Effort, forgiving: bool = False) -> None:
        self._choosers, self._effort = choosers, effort
        self._failing = FAILING if forgiving else inf
        self._paths: dict[int, list[_Path]] = {}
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

    def _follow(self, node: Node) -> _Work:
        """The paths by which a call reaches this item."""
        self._paths[id(node)] = []  # what is reached through itself adds nothing
        found: list[_Path] = []
        for edge in node:
            before, move, below = edge if edge[1] else unpacked(edge)
            paths = self._paths.get(id(before)) if before else _START
            if paths is None:
                paths = yield self._follow(before)
            if not paths:
                continue
            rule = move.rule
            parts: tuple[tuple[Rule, Any], ...] = tuple([(it, None) for it, _ in move.trail]) if move.trail else ()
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
            barred = chooser.remembered(("after", slot), _never_before, chooser, slot) if slot else None
            self._effort.spend(len(paths))
            for path in paths:
                if not barred or self._failing < inf or barred.isdisjoint(path.slots):
                    slots = (*path.slots, slot) if slot else path.slots
                    found.append(_Path(path.cost + cost, path.concept or concept, slots, path.parts + parts))
        if len(found) > MOST_PATHS:
            found = sorted(found, key=_cost)[:MOST_PATHS]
        self._paths[id(node)] = found
        self._paths[-id(node)] = node  # type: ignore[assignment]  # keeps an unpacked node's id from being reused
        return found

    def _rank(self, node: Node, network: str, link: Link | None) -> _Work:
        """The outlines of a finished call. The link of a displaced phrase is not known yet."""
        self._outlines[id(node), link] = []
        paths = self._paths.get(id(node))
        if paths is None:
            paths = yield self._follow(node)
        chooser = self._choosers[network]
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

    def _weigh(self, chooser: Chooser, path: _Path, link: Link | None) -> float:
        rules = tuple([rule for rule, _ in path.parts])
        cost, failures, roles = chooser.remembered((link, rules), _weigh_structure, chooser, rules, link)
        for rule, filler in path.parts:
            if rule.words:
                key = link, path.concept, rule.arc.slot, filler.word.text
                more = chooser.remembered(key, _weigh_word, chooser, *key)
                cost, failures = (cost + more, failures) if more < inf else (cost, failures + 1)
        if failures:
            cost += self._failing * failures
        label = "*" if link is None else link.label
        use = path.concept, label, roles
        return float(cost - chooser.remembered(use, chooser.usual, *use))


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


def _never_before(chooser: Chooser, slot: str) -> frozenset[str]:
    """The slots that can never come before this one. Most cannot come before themselves."""
    barred = set() if (slot, slot) in chooser.order else {slot}
    for (first, second), decider in chooser.order.items():
        if decider.constant and slot in (first, second) and not decider.constant.of(NO if slot == first else YES):
            barred.add(second if slot == first else first)
    return frozenset(barred)


def _lone_phrase(chooser: Chooser, concept: str, link: Link | None) -> Phrase:
    phrase = Phrase(chooser.network, concept, 0)
    if link is not None and link != TOP:
        Phrase("", "", 0).adopt(link, phrase)
    if link is not None:
        phrase.registers = {"link": "", "inverse": ""} | phrase.registers
    return phrase


def _weigh_structure(
    chooser: Chooser, rules: tuple[Rule, ...], link: Link | None
) -> tuple[float, int, tuple[str, ...]]:
    """What a sequence of arcs costs at least, how many tests it is bound to fail, and its roles."""
    phrase = _lone_phrase(chooser, OPEN, link)
    items = []
    for rule in rules:
        act, joined, _, route = rule.arc.action
        if act in (Act.ATTACH, Act.IMPLY, Act.GAP):
            phrase.adopt(joined, Phrase("", "", 0), Phrase("", "", 0) if act is Act.GAP else None)
        elif act is Act.SHARE:
            phrase.share(joined, route)
        elif act is Act.HOLD:
            phrase.registers["holds"] = YES
        elif act is Act.ATTRIBUTE:
            phrase.registers[f":{joined.role}"] = OPEN
        if rule.arc.slot:
            items.append(Item(rule.arc.slot, _ANYTHING))
    phrase.arrange(items)
    phrase.parent = None
    checks = chooser.structure_checks(phrase)
    phrase.registers, phrase.kin = _Unknown(phrase.registers, OPEN, _STRUCTURAL), _ANYTHING.kin
    cost, failures = 0.0, 0
    for check in checks:
        decision = check.decider.decide(check.holders, {}, hopeful=True)
        assert isinstance(decision, Decision)
        outcome = decision.of(check.value) if not check.distant else check.outcome(decision)
        cost, failures = (cost + outcome.cost, failures) if outcome else (cost, failures + 1)
    return cost, failures, tuple(sorted(phrase.roles))


def _weigh_word(chooser: Chooser, link: Link | None, concept: str, slot: str, text: str) -> float:
    holder = Holder(_Unknown(_lone_phrase(chooser, concept, link).registers, OPEN))
    holder.kin = _ANYTHING.kin
    decision = chooser.words[slot].decide((holder, _ANYTHING, _ANYTHING), {}, hopeful=True)
    assert isinstance(decision, Decision)
    outcome = decision.of(text)
    return outcome.cost if outcome else inf

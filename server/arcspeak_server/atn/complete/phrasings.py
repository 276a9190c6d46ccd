"""In a grammar with tests: how a phrase that has begun can be finished, as far as its own tests can tell.

The results depend only on the grammar, so they are kept.
"""

from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from arcspeak_server.atn.compiled.choosers import Chooser, weight_of
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.compiled.prospects import (
    HEADLESS,
    Structure,
    bounds_of,
    frame_in,
    may_be_placed,
    may_precede,
    may_say,
    usual_frames,
    weigh_structure,
    weigh_word,
)
from arcspeak_server.atn.compiled.states import Rule, State
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act, Kind
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.meaning import Link

_FINISHES, _POINTS, _LONGEST = 24, 400, 7
"""For one beginning: the finishes that are kept, the points searched, and the arcs that a finish may have."""

_WINDOW, _ODD_WORD = 16.0, 5.0
"""A phrase or a word that costs more than this is not worth a try."""

_CONCEPTS = 14
"""Of a network's concepts, so many of the most usual are drawn on for words to come."""

_STEPS, _GUESSED = 2, 2.0

Rules = tuple[Rule, ...]


class Beginning(NamedTuple):
    """A phrase so far. The link of a displaced one is not known yet."""

    state: State
    link: Link | None
    least: float
    """The belief that it needs in each choice of its slots and their order."""
    rules: Rules = ()
    concept: str = ""
    words: tuple[tuple[str, str], ...] = ()
    """Each slot with its text."""

    def then(self, rule: Rule, entry: Entry | None = None) -> "Beginning":
        concept = ((entry and entry.meaning) or rule.arc.action.value) if rule.act is Act.CONCEPT else self.concept
        words = (*self.words, (rule.arc.slot, entry.word.text)) if entry and rule.words else self.words
        return Beginning(rule.target, self.link, self.least, (*self.rules, rule), concept, words)


class Finish(NamedTuple):
    cost: float
    rules: Rules
    """Those that are left, with the pop."""
    concepts: tuple[str, ...]
    """Those that the phrase may then have."""
    holds: frozenset[str]
    gaps: frozenset[str]
    """The names of those among its arcs."""


def finishes(chooser: Chooser, begun: Beginning, effort: Effort) -> list[Finish]:
    """The likeliest and shortest first. The effort is measured by how much has had to be worked out."""
    size = chooser.store.size
    found: list[Finish] = chooser.store.remembered(_finishes, chooser, begun)
    effort.spend(1 + _STEPS * (chooser.store.size - size))
    return found


def cost_of_word(chooser: Chooser, begun: Beginning, rule: Rule, entry: Entry) -> float | None:
    """A quick guess, by which to rank words before any is tried. None if it cannot come."""
    concept = entry.meaning if rule.act is Act.CONCEPT else begun.concept
    if not (concept and rule.words):
        return 0.0
    key = begun.link, concept, rule.arc.slot, entry.word.text
    if not chooser.store.remembered(may_say, chooser, *key):
        return None
    link = "*" if begun.link is None else begun.link.label
    return _GUESSED * entry.word.guessed - weight_of(chooser.choices.places, concept, link) * (rule.act is Act.CONCEPT)


def cost_of_phrase(chooser: Chooser, begun: Beginning, rest: Rules, concept: str) -> float:
    rules = begun.rules + rest
    structure, absent = _structure(chooser, rules, begun.link), _absent(chooser, concept, begun.link)
    slots = [rule.arc.slot for rule in rules if rule.arc.slot]
    if _is_unlikely(structure, begun) or not absent.isdisjoint(slots) or (HEADLESS in absent and HEAD not in slots):
        return inf
    link = begun.link
    if not chooser.store.remembered(may_be_placed, chooser, concept, link):
        return inf
    structure = chooser.store.remembered(weigh_structure, chooser, rules, link, concept)
    costs = [weigh_word(chooser, structure, concept, *it) for it in begun.words]
    if _is_unlikely(structure, begun) or max(costs, default=0) > _ODD_WORD:
        return inf
    cost: float = structure.cost + sum(costs)
    return cost - chooser.usual(concept, "*" if begun.link is None else begun.link.label, structure.roles) / 2


def _structure(chooser: Chooser, rules: Rules, link: Link | None) -> Structure:
    structure: Structure = chooser.store.remembered(weigh_structure, chooser, rules, link)
    return structure


def _is_unlikely(structure: Structure, begun: Beginning) -> bool:
    return bool(structure.failures) or structure.belief < begun.least


def _absent(chooser: Chooser, concept: str, link: Link | None) -> frozenset[str]:
    bounds = chooser.store.remembered(bounds_of, chooser, concept or OPEN, link, False)
    return bounds.absent if bounds else frozenset()


def _finishes(chooser: Chooser, begun: Beginning) -> list[Finish]:
    absent, found = _absent(chooser, begun.concept, begun.link), []
    if not absent.isdisjoint(rule.arc.slot for rule in begun.rules if rule.arc.slot):
        return []
    key = "sequences", begun.state, begun.link, begun.least, begun.rules, absent
    for rest in chooser.store.by_key((chooser, key), _sequences, chooser, begun, absent):
        naming = next((rule for rule in rest if rule.act is Act.CONCEPT), None)
        concepts = [begun.concept]
        if naming:
            roles = _structure(chooser, begun.rules + rest, begun.link).roles
            concepts = chooser.store.remembered(_concepts, chooser, naming, begun.link, roles)
            rules = begun.rules + rest
            concepts = [it for it in concepts if _is_habit(chooser, it, begun.link, rules)]
        costs = sorted((cost_of_phrase(chooser, begun, rest, it), it) for it in concepts)
        if costs and (best := costs[0][0]) < _WINDOW:
            likely = tuple(it for cost, it in costs if cost < best + _WINDOW / 4)
            found.append(Finish(best, rest, likely, _names(rest, Act.HOLD), _names(rest, Act.GAP)))
        if len(found) == _FINISHES // 2:
            break
    return sorted(found, key=lambda it: it.cost + len(it.rules) + 3 * sum(bool(rule.callee) for rule in it.rules))


def _names(rules: Rules, act: Act) -> frozenset[str]:
    return frozenset([rule.arc.action.value for rule in rules if rule.act is act])


def _is_habit(chooser: Chooser, concept: str, link: Link | None, rules: Rules) -> bool:
    frames = chooser.store.remembered(usual_frames, chooser, concept)
    return frames is None or frame_in(rules, link) in frames


def _concepts(chooser: Chooser, rule: Rule, link: Link | None, roles: tuple[str, ...]) -> list[str]:
    if not rule.words:
        return [rule.arc.action.value]
    label = "*" if link is None else link.label
    return sorted(rule.words.spoken, key=lambda it: -chooser.usual(it, label, roles))[:_CONCEPTS]


def _sequences(chooser: Chooser, begun: Beginning, absent: frozenset[str]) -> list[Rules]:
    """The shortest runs of arcs to a pop, with which the phrase is not bound to fail a test of presence or order."""
    link, found, serial = begun.link, list[Rules](), count(1)
    if not all(_may_follow(chooser, link, begun.rules[:at], rule) for at, rule in enumerate(begun.rules)):
        return []
    heap: list[tuple[float, int, State, Rules]] = [(0, 0, begun.state, ())]
    for _ in range(_POINTS):
        if not heap or len(found) == _FINISHES:
            break
        cost, _, state, rest = heappop(heap)
        rules = begun.rules + rest
        is_named = any(it.act is Act.CONCEPT for it in rules)
        for rule in state.rules:
            if rule.kind is Kind.POP:
                if is_named and not _is_unlikely(_structure(chooser, (*rules, rule), link), begun):
                    found.append((*rest, rule))
            elif (
                len(rest) < _LONGEST
                and not (rule.arc.slot and rule.arc.slot in absent)
                and not (is_named and rule.act is Act.CONCEPT)
                and _may_follow(chooser, link, rules, rule)
            ):
                more = 0 if rule.act is Act.CONCEPT else 1 + 2 * any(it.arc.slot == rule.arc.slot for it in rules)
                heappush(heap, (cost + more, next(serial), rule.target, (*rest, rule)))
    return found[:_FINISHES]


def _may_follow(chooser: Chooser, link: Link | None, rules: Rules, rule: Rule) -> bool:
    slot = rule.arc.slot
    if not slot:
        return not any(it.arc.action == rule.arc.action for it in rules) or rule.act is Act.NONE
    pairs = [(link, it.arc.slot, slot) for it in rules if it.arc.slot]
    return all(chooser.store.remembered(may_precede, chooser, *it) for it in pairs)

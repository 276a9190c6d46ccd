"""Applies a verdict to a grammar with tests: it finds the choices behind the pair, and which of them a no is about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from arcspeak_server.atn import Atn, Pair
from arcspeak_server.atn.choices import SURE, Contrast, Test
from arcspeak_server.atn.compiled.choosers import Check, Topic
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.doubts import Passed, doubt_of, quoted, ruling_of, silence_doubt
from arcspeak_server.atn.parse.deriving import checks_of
from arcspeak_server.atn.phrases import Phrase
from arcspeak_server.atn.silences import unsaid_parts, with_silence
from arcspeak_server.guard.choices.precedents import NEXT, Novelty, Precedents
from arcspeak_server.guard.choices.questions import GUESS, NEIGHBOURS, UNSURE
from arcspeak_server.guard.choices.rulings import confirmed, denied
from arcspeak_server.guard.values import CONFIRMED, REFUTED, Generalization, id_of

UNEXPLAINED = 0.12
"""The odds that a no has a cause that no doubt names, or is a slip."""

SHARED = 4.0
"""The factor on a novelty's odds for each other no that has it too."""

MOST_COMPARED = 8
"""The latest so many unexplained noes are compared with each other."""

CULPRIT = 0.6
"""The share of the blame that one choice must take to be changed."""

UNSURE_CULPRIT = 0.5
"""The same for a choice that was unsure, so that no answer rests on it."""


class Ruled(NamedTuple):
    atn: Atn
    found: list[Generalization]
    """What the verdict settled."""


class Suspect(NamedTuple):
    odds: float
    passed: Passed
    novelty: Novelty | None
    """What is new about the choice, if the grammar was sure of it."""


_odds = attrgetter("odds")


def after_yes(atn: Atn, pair: Pair) -> Ruled:
    found: list[Generalization] = []
    checks = checks_of(atn, pair)
    for at, passed in enumerate(checks):
        if passed.belief < 1:
            now = checks_of(atn, pair)[at : at + 1] if found else [passed]  # two checks may be of one test
            if now and now[0].check[:2] == passed.check[:2]:
                atn = _with_test(atn, now[0].check, confirmed(now[0].check))
                found.append(_named(passed, CONFIRMED, pair))
    for phrase, contrast in _unsaid_in(atn, checks_of(atn, pair) if found else checks):
        own = with_silence(atn.choices[phrase.network], phrase.concept, contrast)
        atn, doubt = replace(atn, choices={**atn.choices, phrase.network: own}), silence_doubt(phrase, contrast)
        found.append(Generalization(id_of(doubt.choice), UNSURE, doubt.description, CONFIRMED, (pair.sentence,)))
    return Ruled(atn, found)


def _unsaid_in(atn: Atn, checks: Sequence[Passed]) -> list[tuple[Phrase, Contrast]]:
    if not checks:
        return []
    top = checks[-1].check.holders[0]
    assert isinstance(top, Phrase)
    top = [top, *top.above()][-1]
    for phrase in top.walk():  # the parser has fixed its features, which must follow its attributes
        phrase.registers = {name: value for name, value in phrase.registers.items() if name not in atn.features}
    return unsaid_parts(tables_of(atn).choosers, top)


def after_no(atn: Atn, pair: Pair, precedents: Precedents, other_noes: Sequence[Pair]) -> Ruled | None:
    """None while the blame is spread too thinly to change any choice. `other_noes` are as yet unexplained too."""
    suspects = suspects_of(atn, pair, precedents, other_noes)
    if not suspects:
        return Ruled(atn, [])
    if suspects[0].odds < (CULPRIT if suspects[0].novelty else UNSURE_CULPRIT):
        return None
    _, passed, novelty = suspects[0]
    repair = _named(passed, REFUTED, pair)
    if novelty and novelty.answers[:1] and novelty.answers[0][0] == NEXT:
        description = f"{quoted(passed.check.value)} before {quoted(novelty.answers[0][1])}"
        repair = Generalization(id_of(description), NEIGHBOURS, description, REFUTED, (pair.sentence,))
    return Ruled(without(atn, suspects[0], precedents), [repair])


def without(atn: Atn, suspect: Suspect, precedents: Precedents) -> Atn:
    check, novelty = suspect.passed.check, suspect.novelty
    return _with_test(atn, check, denied(atn, check, novelty.questions() if novelty else [], precedents))


def suspects_of(atn: Atn, pair: Pair, precedents: Precedents, other_noes: Sequence[Pair]) -> list[Suspect]:
    """The likeliest first, each with its share of the blame. None if the grammar no longer gives the pair.

    If little else is suspect, and just one word comes before another as in no right sentence, that is to blame,
    unless the other is the chief suspect.
    """
    checks = checks_of(atn, pair)
    if not checks or not all(it.check.distant or it.check.value in it.decision.outcomes for it in checks):
        return []
    precedents.read(atn)
    shared = Counter(
        novelty
        for other in other_noes[-MOST_COMPARED:]
        for novelty in {it for passed in checks_of(atn, other) for it in precedents.novelties(passed.check)}
    )
    suspects = sorted((_suspect(it, precedents, shared) for it in checks), key=_odds)
    distinct = {it.novelty or (it.passed.decision, it.passed.check.value): it for it in suspects}.values()
    total = sum(map(_odds, distinct)) + UNEXPLAINED
    strange = [Suspect(CULPRIT, it, own) for it in checks if (own := precedents.new_neighbour(it.check))]
    if total < 3 * UNEXPLAINED and len(strange) == 1:
        check = strange[0].passed.check
        if not suspects[-1].odds or suspects[-1].passed.check.value != check.decider.read(NEXT, check.holders):
            return strange
    return [it._replace(odds=it.odds / total) for it in sorted(distinct, key=_odds, reverse=True)]


def _suspect(passed: Passed, precedents: Precedents, shared: Counter[Novelty]) -> Suspect:
    """A sure choice can only be wrong where it is new. No choice can be if a right phrase is just like this one."""
    if not precedents.distance(passed.check, passed.check.value):
        return Suspect(0.0, passed, None)
    doubt = (1 - passed.belief) / max(passed.belief, 0.01)
    novelties = [(odds * SHARED ** shared[it], it) for it, odds in precedents.novelties(passed.check).items()]
    odds, novelty = max(novelties, default=(0.0, None))
    if passed.belief < SURE:
        return Suspect(doubt + odds, passed, None)
    return Suspect(doubt + odds if novelty else 0.0, passed, novelty)


def _named(passed: Passed, state: str, pair: Pair) -> Generalization:
    kind = GUESS if passed.belief >= CULPRIT else UNSURE
    return Generalization(id_of(doubt_of(passed).choice), kind, ruling_of(passed), state, (pair.sentence,))


def _with_test(atn: Atn, check: Check, test: Test) -> Atn:
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    own = atn.choices[phrase.network]
    if check.topic is Topic.PLACING:
        own = replace(own, placing=test)
    elif check.topic is Topic.ORDER:
        own = replace(own, order={**own.order, (check.slots[0], check.slots[1]): test})
    elif check.topic is Topic.ROLE:
        own = replace(own, roles={**own.roles, check.slots[0]: test})
    elif check.topic is Topic.PRESENCE:
        own = replace(own, presence={**own.presence, check.slots[0]: test})
    else:
        own = replace(own, words={**own.words, check.slots[0]: test})
    return replace(atn, choices={**atn.choices, phrase.network: own})

"""Applies a verdict to a grammar with tests: it finds the choices behind the pair, and which of them a no is about."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn import Atn, Pair
from arcspeak_server.atn.choices import Question, Register, Test
from arcspeak_server.atn.compiled.choosers import Check, Topic
from arcspeak_server.atn.doubts import Passed, doubt_of, quoted, ruling_of
from arcspeak_server.atn.parse.deriving import checks_of
from arcspeak_server.atn.phrases import Phrase
from arcspeak_server.guard.choices.questions import GUESS, NEIGHBOURS, UNSURE, Usage
from arcspeak_server.guard.choices.rulings import confirmed, denied
from arcspeak_server.guard.values import CONFIRMED, REFUTED, Generalization, id_of

UNEXPLAINED = 0.12
"""The odds that a no has a cause that no doubt names, or is a slip."""

CULPRIT = 0.6
"""The share of the blame that one choice must take to be changed."""


class Ruled(NamedTuple):
    atn: Atn
    found: list[Generalization]
    """What the verdict settled."""


def after_yes(atn: Atn, pair: Pair) -> Ruled:
    found: list[Generalization] = []
    for at, passed in enumerate(checks_of(atn, pair)):
        if passed.belief < 1:
            now = checks_of(atn, pair)[at : at + 1] if found else [passed]  # two checks may be of one test
            if now and now[0].check[:2] == passed.check[:2]:
                atn = _with_test(atn, now[0].check, confirmed(now[0].check))
                found.append(_named(passed, CONFIRMED, pair))
    return Ruled(atn, found)


def after_no(atn: Atn, pair: Pair, usage: Usage) -> Ruled | None:
    """None while the blame is spread too thinly to change any choice."""
    checks = checks_of(atn, pair)
    if not checks or not all(it.belief for it in checks):
        return Ruled(atn, [])
    odds = {(it.decision, it.check.value): ((1 - it.belief) / it.belief, it) for it in checks}
    share, culprit = max(odds.values(), key=lambda it: it[0])
    total = sum(it for it, _ in odds.values())
    if share >= CULPRIT * (total + UNEXPLAINED):
        return Ruled(_with_test(atn, culprit.check, denied(culprit.check)), [_named(culprit, REFUTED, pair)])
    strange = list(_strange_neighbours(checks, usage))
    if total < 2 * UNEXPLAINED and len(strange) == 1:
        check, following = strange[0]
        description = f"{quoted(check.value)} before {quoted(following)}"
        test = denied(check, Question(Register(("next",), "text"), frozenset([following])))
        repair = Generalization(id_of(description), NEIGHBOURS, description, REFUTED, (pair.sentence,))
        return Ruled(_with_test(atn, check, test), [repair])
    return None


def _strange_neighbours(checks: list[Passed], usage: Usage) -> Iterator[tuple[Check, str]]:
    """Each word that no right sentence has before the next, with that next word."""
    for check in (it.check for it in checks if it.check.topic is Topic.WORD):
        if (following := check.holders[2]) and usage.is_strange(check.value, following.registers["text"]):
            yield check, following.registers["text"]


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

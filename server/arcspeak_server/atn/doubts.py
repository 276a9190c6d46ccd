"""Says in the user's words which choice the lessons leave open."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from arcspeak_server.atn.choices import SURE, YES, Question
from arcspeak_server.atn.compiled.choosers import Check, Topic
from arcspeak_server.atn.compiled.deciders import Decision
from arcspeak_server.atn.phrases import HEAD, LED, NEIGHBOURS, OUTER, PARENT, UNSAID, Holder, Phrase
from arcspeak_server.atn.results import Doubt

_LONGEST = 40
"""Characters of one quotation."""


class Passed(NamedTuple):
    """A check that was passed with less than full belief."""

    check: Check
    decision: Decision
    belief: float


def confidence_of(passed: Iterable[Passed]) -> float:
    return round(prod(it.belief for it in passed), 6)


def doubts_of(passed: Iterable[Passed]) -> tuple[Doubt, ...]:
    """Call it while the phrases hold their words."""
    doubts = [_doubt(*it) for it in passed if it.belief < SURE]
    return tuple(sorted(doubts, key=lambda doubt: doubt.belief))


def _doubt(check: Check, decision: Decision, belief: float) -> Doubt:
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    description = _choice(check, decision, phrase)
    novelty = decision.novelty
    if novelty:
        description += f", since no lesson like it has this {_subject(novelty)}"
    outcomes = "|".join(list(decision.outcomes)[:2]) or phrase.concept
    name = f"{phrase.network} {check.topic} {' '.join(check.slots)}: {outcomes} {novelty.register if novelty else ''}"
    return Doubt(description, belief, name)


def _choice(check: Check, decision: Decision, phrase: Phrase) -> str:
    head = quoted_head(phrase)
    if check.topic is Topic.WORD:
        rivals = [quoted(text) for text in decision.outcomes if text != check.value][:2]
        if check.value not in decision.outcomes and check.slots[0] == HEAD:
            return f"which form of {head} to use"
        return f"whether to say {' or '.join([quoted(check.value), *rivals])}" + " here" * (not rivals)
    if check.topic is Topic.ORDER:
        first, second = (_said(it) for it in check.holders[1:] if it)
        return f"whether {first} comes {'before' if check.value == YES else 'after'} {second}"
    if check.topic is Topic.PRESENCE:
        slot = check.slots[0]
        if slot == LED:
            return f"what comes before {head}"
        if slot == HEAD:
            return f"whether {head} is said"
        word = phrase.kin.get(f"#{slot}")
        return f"whether {_said(word) if word else slot} goes with {head}"
    if check.topic is Topic.PLACING:
        return f"whether {head} is {'left unsaid' if check.value == UNSAID else 'said here'}"
    return f"whether {head} may have :{check.slots[0]} {check.value}"


def quoted(text: str) -> str:
    return f"“{text[:_LONGEST]}{'…' * (len(text) > _LONGEST)}”"


def quoted_head(phrase: Phrase) -> str:
    """Its head word, or else its concept."""
    word = phrase.kin.get(f"#{HEAD}")
    return _said(word) if word else quoted(phrase.concept)


def _said(holder: Holder) -> str:
    if isinstance(holder, Phrase):
        words = [item.filler.registers["text"] for _, item in holder.words()]
        return quoted(" ".join(words) or holder.concept)
    return quoted(holder.registers["text"])


def _subject(question: Question) -> str:
    """What a question asks about, such as ":number of the subject"."""
    route, name = question.register
    kind, _, rest = name.partition(" ")
    what = {"has": f":{rest}", "says": f"use of {rest}", "with": f"use of {rest}", "link": "role"}.get(kind, name)
    if " < " in name:
        what = "order of words"
    elif route and (route[-1][0] == "#" or route[-1] in ("next", "previous")):
        return f"{route[-1]} word" if route[-1] in NEIGHBOURS else "word to agree with"
    elif kind == "feature":
        what = "kind"
    owners = [step for step in route if step != OUTER and step not in NEIGHBOURS]
    if not owners:
        return what
    return f"{what} of the {'phrase above' if owners[-1] == PARENT else owners[-1].removeprefix('>')}"

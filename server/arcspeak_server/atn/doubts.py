"""Says in the user's words which choice the lessons leave open."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from arcspeak_server.atn.choices import BEYOND_DOUBT, SURE, YES, Contrast, Question
from arcspeak_server.atn.compiled.choosers import Check, Topic
from arcspeak_server.atn.compiled.deciders import Decision
from arcspeak_server.atn.phrases import GAP_REGISTERS, HEAD, NEIGHBOURS, UNSAID, Holder, Phrase, member_role
from arcspeak_server.atn.results import Doubt

_LONGEST = 40
"""Characters of one quotation."""

_UNSAID = 0.3
"""The belief that an attribute has no word in a sentence, where no lesson shows that it may go without one."""


class Passed(NamedTuple):
    """A check that was passed with less than full belief."""

    check: Check
    decision: Decision
    belief: float
    is_expected: bool = False
    """Whether the trees are sure of the outcome, and only the phrase's novelty lowers the belief."""


def confidence_of(passed: Iterable[Passed]) -> float:
    """A choice that is made twice in the same way counts once."""
    return round(prod({(it.decision, it.check.value): it.belief for it in passed}.values(), start=1.0), 6)


def doubts_of(passed: Sequence[Passed]) -> tuple[Doubt, ...]:
    """The unsettled choices, or the weakest of those that are too weak together. The phrases must hold their words."""
    weakest = sorted(passed, key=lambda it: it.belief)
    count = sum(it.belief < SURE for it in weakest) or int(confidence_of(passed) < SURE)
    return tuple(doubt_of(it) for it in weakest[:count])


def leanings_of(passed: Sequence[Passed]) -> tuple[Doubt, ...]:
    """The choices that are likely enough to be made, though the lessons do not quite settle them."""
    weakest = sorted(passed, key=lambda it: it.belief)[len(doubts_of(passed)) :]
    return tuple(doubt_of(it) for it in weakest if it.belief < BEYOND_DOUBT)


def ruling_of(passed: Passed) -> str:
    """A choice as it was made, such as `“dort” where the phrase has :number plural on “chats”`."""
    check, phrase = passed.check, passed.check.holders[0]
    assert isinstance(phrase, Phrase)
    head = quoted_head(phrase)
    if check.topic is Topic.WORD:
        made = quoted(check.value) + f" with {head}" * (check.slots[0] != HEAD)
    elif check.topic is Topic.ORDER:
        first, second = (_said(it) for it in check.holders[1:] if it)
        made = f"{first} {'before' if check.value == YES else 'after'} {second}"
    elif check.topic is Topic.PRESENCE:
        word = phrase.kin.get(f"#{check.slots[0]}")
        made = f"{head} with {_said(word)}" if word else f"{head} without {_slot(check.slots[0])}"
    elif check.topic is Topic.ROLE:
        made = f"{head} {'with' if check.value else 'without'} :{check.slots[0]}"
    else:
        made = f"{head} {'left unsaid' if check.value == UNSAID else 'said in this place'}"
    if not passed.decision.novelty:
        return f"{made} as in {_said(phrase)}"
    has, what = _novelty(passed.decision.novelty, check)
    return f"{made} where the phrase {'has' if has else 'lacks'} {what}"


def _slot(slot: str) -> str:
    """A slot is named for its commonest word, with a number if another is too."""
    return "a word of its own" if slot == HEAD else slot[: slot.rfind("”") + 1] or slot


def doubt_of(passed: Passed) -> Doubt:
    check, decision, belief, _ = passed
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    description = _choice(check, decision, phrase)
    novelty = decision.novelty
    if novelty:
        has, what = _novelty(novelty, check)
        what = "that word" if description.endswith(what) else what
        description += f", since {'no' if has else 'every'} lesson like it has {what}"
    outcomes = "|".join(list(decision.outcomes)[:2]) or phrase.concept
    name = f"{phrase.network} {check.topic} {' '.join(check.slots)}: {outcomes} {novelty.register if novelty else ''}"
    return Doubt(description, belief, name)


def silence_doubt(phrase: Phrase, contrast: Contrast) -> Doubt:
    name, value, _ = contrast
    role = name.removesuffix(member_role("", value))
    description = f"how to say :{role} {value} of {quoted_head(phrase)}"
    return Doubt(description, _UNSAID, f"{phrase.network} attribute {role} {value}")


def _choice(check: Check, decision: Decision, phrase: Phrase) -> str:
    head = quoted_head(phrase)
    if check.topic is Topic.WORD:
        rivals = [quoted(text) if text else "nothing" for text in decision.outcomes if text != check.value][:2]
        if check.value not in decision.outcomes and check.slots[0] == HEAD:
            return f"which form of {head} to use"
        if not rivals and check.slots[0] == HEAD:
            return f"whether {quoted(check.value)} is the right form"
        options = " or ".join([quoted(check.value) if check.value else "nothing", *rivals])
        return f"whether to say {options}" + f" with {head}" * (check.slots[0] != HEAD)
    if check.topic is Topic.ORDER:
        first, second = (_said(it) for it in check.holders[1:] if it)
        return f"whether {first} comes {'before' if check.value == YES else 'after'} {second}"
    if check.topic is Topic.PRESENCE:
        slot = check.slots[0]
        if slot == HEAD:
            return f"whether {head} is said"
        word = phrase.kin.get(f"#{slot}")
        return f"whether {_said(word) if word else _slot(slot)} goes with {head}"
    if check.topic is Topic.PLACING:
        return f"whether {head} is {'left unsaid' if check.value == UNSAID else 'said here'}"
    value = f" {check.value}" * (check.topic is Topic.ATTRIBUTE)
    return f"whether {head} may {'have' if check.value else 'lack'} :{check.slots[0]}{value}".rstrip()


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


def _novelty(question: Question, check: Check) -> tuple[bool, str]:
    """Whether the phrase has what the question asks about, and what that is, such as `:number plural on “chats”`."""
    route, name = question.register
    origin = NEIGHBOURS.get(route[0], 0) if route else 0
    holder = check.holders[origin]
    for step in route[bool(origin) :]:
        holder = holder and holder.kin.get(step)
    kind, _, rest = name.partition(" ")
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    is_said_elsewhere = holder is None and route[0] in phrase.roles and route[0] not in phrase.kin
    if name in GAP_REGISTERS or kind in ("shares", "placing") or is_said_elsewhere:
        return True, "this kind of clause"
    if " < " in name:
        return True, "this order of words"
    if holder is None:
        return False, _kin(route[-1])
    if not isinstance(holder, Phrase):
        return True, f"{_said(holder)} {'next to it' if origin else 'to agree with'}"
    head, value = quoted_head(holder), holder.registers.get(name, "")
    what = {"has": f":{rest}", "says": _slot(rest), "with": quoted(rest)}.get(kind)
    if name.startswith(":"):
        what = f"{name} {value}" if value and not rest else name
    if what:
        return bool(value), what + f" on {head}" * (holder is not phrase)
    role = holder.link.label
    return True, head + f" as its :{role}" * (bool(role) and (kind == "link" or holder.parent is phrase))


def _kin(step: str) -> str:
    if step[0] in "#>":
        return _slot(step[1:]) if step[0] == "#" else f":{step[1:]}"
    return "a word next to it" if step in NEIGHBOURS else "such a phrase around it"

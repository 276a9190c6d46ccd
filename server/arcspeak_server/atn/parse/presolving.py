"""Runs a phrase's tests once, on what its own arcs and words show, and keeps what is left to be done in a sentence.

"ne dort pas" fixes the polarity wherever it stands, and passes a dozen tests of presence and order. Only the tests that
ask about its kin, or about attributes that are still open, are left.
"""

from typing import Final

from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import NO_BINDINGS, Decision, Fork, Holders
from arcspeak_server.atn.compiled.partials import ANYTHING, OPEN, STRUCTURAL, Partial
from arcspeak_server.atn.parse.drafts import Draft
from arcspeak_server.atn.phrases import OUTER, PARENT, Holder, Phrase

USUAL: Final = 0.25
"""The belief above which a value is one that like nodes have."""

PLACE: Final = ("link", "inverse", "under", "placing")
"""The registers that say where a phrase stands."""

_CLOSED: Final = (*STRUCTURAL, ":", "#", ">", PARENT)
_NOBODY: Final[Holders] = (ANYTHING, None, None)


class Leftover:
    """A check that needs more than the phrase itself, as far as it has got."""

    __slots__ = ("check", "first", "fork", "second")

    def __init__(self, check: Check, fork: Fork, first: int, second: int) -> None:
        self.check, self.fork = check, fork
        self.first, self.second = first, second
        """The positions of the two items whose order it tests; `first` is that of the word whose form it tests."""


class Presolved:
    __slots__ = ("cost", "left", "registers")

    def __init__(self) -> None:
        self.registers: dict[str, str] = {}
        """The attributes that can have only one value, and the features that follow."""
        self.cost = 0.0
        """Of the checks that are passed for good."""
        self.left: list[Leftover] = []


def presolve(chooser: Chooser, draft: Draft, phrase: Phrase) -> Presolved | None:
    """None if it fails a check. The result holds for every phrase with the same place, concept, arcs and words."""
    checks, texts = draft.checks_on(phrase), draft.tested_words(phrase)
    fillers = [ANYTHING if texts[at] is OPEN else item.filler for at, item in enumerate(phrase.items)] + [ANYTHING]
    alone = _alone(phrase, fillers)
    positions = {item.filler: at for at, item in enumerate(phrase.items)}
    words = iter([at for at, text in enumerate(texts) if text is not OPEN])
    left = []
    for check in checks:
        first = second = -1
        holders: Holders = alone, None, None
        if check.topic is Topic.WORD:
            first = next(words)
            holders = alone, fillers[first - 1], fillers[first + 1]
        elif check.holders[1] and check.holders[2]:
            first, second = positions[check.holders[1]], positions[check.holders[2]]
            holders = alone, fillers[first], fillers[second]
        left.append(Leftover(check._replace(holders=holders), check.decider.root, first, second))
    found = Presolved()
    domains = {f":{it.slots[0]}": None for it in checks if it.topic is Topic.ATTRIBUTE}
    if not _narrow(chooser, alone, left, dict(domains)):
        return None
    found.registers = {name: alone.registers[name] for name in domains if alone.registers[name] is not OPEN}
    for name, decider in chooser.features.items():
        if isinstance(value := decider.feature_of(alone, NO_BINDINGS), str):
            found.registers[name] = value
    chooser.store.size += 2
    for it in left:
        check, decision = it.check, it.fork.decision
        if check.topic is Topic.ATTRIBUTE:
            check = check._replace(value=alone.registers[f":{check.slots[0]}"])
        if decision and check.value is not OPEN:
            outcome = check.outcome(decision)
            if not outcome or (check.topic is Topic.ATTRIBUTE and outcome.belief <= USUAL):
                return None
            is_sure = outcome.belief == 1 and check.decider.is_familiar(decision, check.holders)
            if is_sure or check.topic is Topic.ATTRIBUTE:
                found.cost += outcome.cost
                continue
        it.check = check._replace(holders=_NOBODY)
        found.left.append(it)
        chooser.store.size += 1
    return found


def _alone(phrase: Phrase, words: list[Holder]) -> Partial:
    """The phrase without its open values, and with no kin but these words."""
    alone = Partial({name: phrase.registers.get(name, "") for name in ("concept", "network", *PLACE)}, _CLOSED)
    for name, value in phrase.registers.items():
        if alone.is_closed(name):
            alone.registers[name] = OPEN if name[0] == ":" else value
    alone.kin = {step: kin if kin in words else ANYTHING for step, kin in phrase.kin.items()}
    if phrase.kin[OUTER] is phrase:
        alone.kin[OUTER] = alone
    return alone


def _narrow(chooser: Chooser, alone: Partial, left: list[Leftover], domains: dict[str, list[str] | None]) -> bool:
    """Advances the checks, and sets each attribute that they leave one value. False if they leave one none."""
    unset = len(domains) + 1
    while len(domains) < unset:
        unset = len(domains)
        for it in reversed(left):  # the attributes' own tests are last, and settle most
            check, decider = it.check, it.check.decider
            it.fork = decider.advance(it.fork, check.holders, NO_BINDINGS)
            if it.fork.decision:
                name = f":{check.slots[0]}" if check.topic is Topic.ATTRIBUTE else ""
                if name in domains and len(values := _usual(it.fork.decision)) == 1:
                    alone.registers[name] = values[0]
                    del domains[name]
                continue
            variable = holder, name = decider.wanted(it.fork, check.holders, NO_BINDINGS)
            if holder is not alone or name not in domains or check.topic is Topic.ATTRIBUTE or check.distant:
                continue
            values = domains[name] or _usual(chooser.attributes[name[1:]].hope((alone, None, None)))
            domains[name] = values = [
                value for value in values if decider.hope(check.holders, {variable: value}).of(check.value)
            ]
            if not values:
                return False
            if len(values) == 1:
                alone.registers[name] = values[0]
                del domains[name]
    return True


def _usual(decision: Decision) -> list[str]:
    return [value for value, outcome in decision.outcomes.items() if outcome.belief > USUAL]

"""Fills the slots of a laid-out sentence with words, from the last to the first.

A word's test may ask about another word, as "l'" asks about the next one and an adjective about its noun's ending. That
word is then chosen first.
"""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import Bindings, Decision, Outcome
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.arranging import cost_of_doubt
from arcspeak_server.atn.open_values import write_value
from arcspeak_server.atn.phrases import Holder, Item, Phrase, word_registers
from arcspeak_server.text import Spelling

_BLANK = dict.fromkeys(word_registers("a"), OPEN)
_GUESS = Outcome(0.01, 5.0)
"""Of a word for which the test offers nothing."""

_cost = itemgetter(0)


class Wording(NamedTuple):
    cost: float
    bindings: Bindings
    passed: tuple[Passed, ...]
    penalty: float = 0.0


class Inflector:
    def __init__(
        self, choosers: Mapping[str, Chooser], words: list[tuple[Phrase, Item]], spelling: Spelling, effort: Effort
    ) -> None:
        self._effort = effort
        self._words = [item.filler for _, item in words]
        self._checks: dict[Holder, Check] = {}
        self.is_writable = True
        """False if some open value has no text."""
        for index, (phrase, (slot, word)) in enumerate(words):
            chooser = choosers[phrase.network]
            if slot in chooser.copies:
                role, how = chooser.copies[slot]
                text = write_value(how, phrase.registers[f":{role}"], spelling)
                self.is_writable &= text is not None
                word.registers = word_registers(text or "", slot)
            else:
                word.registers = _BLANK | {"slot": slot}
                around = self._words[index - 1] if index else None, next(iter(self._words[index + 1 : index + 2]), None)
                self._checks[word] = Check(Topic.WORD, (slot,), chooser.words[slot], (phrase, *around), "")

    def wordings(self, keep: int) -> list[Wording]:
        """Best first."""
        wordings = [Wording(0.0, {}, ())]
        for word in reversed(self._checks):
            self._effort.spend(len(wordings))
            wordings = [it for wording in wordings for it in self._choose(word, wording, ())]
            if len(wordings) > 1:
                wordings = sorted(wordings, key=_cost)[:keep]
        return wordings

    def _choose(self, word: Holder, wording: Wording, waiting: tuple[Holder, ...]) -> list[Wording]:
        """`waiting` are the words that cannot be chosen before this one."""
        if (word, "text") in wording.bindings:
            return [self._checked(word, wording)] if (word, "checked") not in wording.bindings else [wording]
        check = self._checks[word]
        decision = check.decider.decide(check.holders, wording.bindings)
        if isinstance(decision, Decision):
            decision = check.decider.wary(decision, check.holders, wording.bindings)
            texts = decision.best or self._guesses(check, wording)
            return [self._said(word, text, wording, decision, len(texts) > 1) for text in texts]
        other = decision[0]
        if other in waiting or len(waiting) > 8:  # each asks about the other: try this one's forms, and check it later
            guesses = self._guesses(check, wording, 4)
            return [wording._replace(bindings=wording.bindings | _bound(word, text)) for text in guesses]
        before = self._choose(other, wording, (*waiting, word))
        return [it for earlier in before for it in self._choose(word, earlier, waiting)]

    def _guesses(self, check: Check, wording: Wording, count: int = 1) -> list[str]:
        """Forms that the word might have. Failing all, it takes any form that it is known in."""
        decision = check.decider.hope(check.holders, wording.bindings)
        test, registers = check.decider.test, check.holders[0].registers
        row = registers.get(test.key.name, "") if test.key else ""
        return list(decision.outcomes or dict.fromkeys(it for table in test.tables for it in table.get(row, ())))[
            :count
        ]

    def _checked(self, word: Holder, wording: Wording) -> Wording:
        check = self._checks[word]
        decision = check.decider.decide(check.holders, wording.bindings)
        if not isinstance(decision, Decision):
            return self._checked(word, min(self._choose(decision[0], wording, (word,)), key=_cost))
        decision = check.decider.wary(decision, check.holders, wording.bindings)
        return self._said(word, wording.bindings[word, "text"], wording, decision, True)

    def _said(self, word: Holder, text: str, wording: Wording, decision: Decision, shared: bool) -> Wording:
        cost, bindings, passed, penalty = wording
        bindings = dict(bindings) if shared else bindings
        bindings.update(_bound(word, text))
        bindings[word, "checked"] = text
        outcome = decision.of(text) or _GUESS
        if outcome.belief < 1:
            passed = (*passed, Passed(self._checks[word]._replace(value=text), decision, outcome.belief))
        doubt = cost_of_doubt(outcome)
        return Wording(cost + outcome.cost + doubt, bindings, passed, penalty + doubt)

    def write(self, wording: Wording) -> list[str]:
        """Put a wording's words in their phrases, and give their texts."""
        for word in self._checks:
            word.registers = word_registers(wording.bindings[word, "text"], word.registers["slot"])
        return [word.registers["text"] for word in self._words]


def _bound(word: Holder, text: str) -> Bindings:
    return {(word, name): value for name, value in word_registers(text).items()}

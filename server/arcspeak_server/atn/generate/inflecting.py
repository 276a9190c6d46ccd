"""Fills the slots of a laid-out sentence with words, from the last to the first.

A word's test may ask about another word, as "l'" asks about the next one and an adjective about its noun's ending. That
word is then chosen first.
"""

from collections.abc import Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Final

from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import NO_BINDINGS, Bindings, Decider, Decision, Holders
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.arranging import GUESS, cost_of_doubt
from arcspeak_server.atn.open_values import write_value
from arcspeak_server.atn.phrases import Holder, Item, Phrase, word_registers
from arcspeak_server.text import Spelling

_cost: Final = attrgetter("cost")


class Wording:
    __slots__ = ("bindings", "cost", "passed", "penalty")

    def __init__(self, cost: float, bindings: Bindings, passed: tuple[Passed, ...], penalty: float) -> None:
        self.cost, self.bindings, self.passed, self.penalty = cost, bindings, passed, penalty

    def count(self, blank: "_Blank", text: str, decision: Decision) -> None:
        outcome = decision.of(text) or GUESS
        if outcome.belief < 1:
            check = Check(Topic.WORD, (blank.slot,), blank.decider, blank.holders, text)
            self.passed += (Passed(check, decision, outcome.belief),)
        doubt = cost_of_doubt(outcome)
        self.cost, self.penalty = self.cost + outcome.cost + doubt, self.penalty + doubt


class _Blank:
    """A word that is yet to be chosen, with its test."""

    __slots__ = ("decider", "holders", "slot")

    def __init__(self, slot: str, decider: Decider, holders: Holders) -> None:
        self.slot, self.decider, self.holders = slot, decider, holders


@lru_cache(maxsize=1024)
def _unwritten(slot: str) -> dict[str, str]:
    return dict.fromkeys(word_registers("a"), OPEN) | {"slot": slot}


class Inflector:
    def __init__(
        self, choosers: Mapping[str, Chooser], words: list[tuple[Phrase, Item]], spelling: Spelling, effort: Effort
    ) -> None:
        self._effort = effort
        self._words = said = [item.filler for _, item in words]
        self._blanks: dict[Holder, _Blank] = {}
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
                word.registers = _unwritten(slot)
                holders = phrase, said[index - 1] if index else None, said[index + 1] if index + 1 < len(said) else None
                self._blanks[word] = _Blank(slot, chooser.words[slot], holders)

    def wordings(self, keep: int) -> list[Wording]:
        """Best first."""
        wordings = [self._without_choice()]
        for word in list(self._blanks)[::-1]:
            self._effort.spend(len(wordings))
            wordings = [it for wording in wordings for it in self._choose(word, wording, ())]
            if len(wordings) > 1:
                wordings = sorted(wordings, key=_cost)[:keep]
        return wordings

    def _without_choice(self) -> Wording:
        """Writes the last words for good, for as long as each has one form whatever the words before it."""
        wording = Wording(0.0, {}, (), 0.0)
        for word, blank in list(self._blanks.items())[::-1]:
            decision = blank.decider.advance(blank.decider.root, blank.holders, NO_BINDINGS).decision
            if decision is not None and decision.guards:
                decision = blank.decider.wary(decision, blank.holders, NO_BINDINGS)
            if decision is None or len(decision.best) != 1:
                break
            self._effort.spend(1)
            wording.count(blank, decision.best[0], decision)
            word.registers = word_registers(decision.best[0], blank.slot)
            del self._blanks[word]
        return wording

    def _choose(self, word: Holder, wording: Wording, waiting: tuple[Holder, ...]) -> list[Wording]:
        """`waiting` are the words that cannot be chosen before this one."""
        if (word, "text") in wording.bindings:
            return [self._checked(word, wording)] if (word, "checked") not in wording.bindings else [wording]
        blank = self._blanks[word]
        decision = blank.decider.decide(blank.holders, wording.bindings)
        if isinstance(decision, Decision):
            decision = blank.decider.wary(decision, blank.holders, wording.bindings)
            texts = decision.best or self._guesses(blank, wording)
            return [self._said(word, text, wording, decision, len(texts) > 1) for text in texts]
        other = decision[0]
        if other in waiting or len(waiting) > 8:  # each asks about the other: try this one's forms, and check it later
            guesses = self._guesses(blank, wording, 4)
            return [
                Wording(wording.cost, wording.bindings | _bound(word, it), wording.passed, wording.penalty)
                for it in guesses
            ]
        before = self._choose(other, wording, (*waiting, word))
        return [it for earlier in before for it in self._choose(word, earlier, waiting)]

    def _guesses(self, blank: _Blank, wording: Wording, count: int = 1) -> list[str]:
        """Forms that the word might have. Failing all, it takes any form that it is known in."""
        decision = blank.decider.hope(blank.holders, wording.bindings)
        test, registers = blank.decider.test, blank.holders[0].registers
        row = registers.get(test.key.name, "") if test.key else ""
        forms = list(decision.outcomes) or [it for table in test.tables for it in table.get(row, ())]
        return list(dict.fromkeys(forms))[:count]

    def _checked(self, word: Holder, wording: Wording) -> Wording:
        blank = self._blanks[word]
        decision = blank.decider.decide(blank.holders, wording.bindings)
        if not isinstance(decision, Decision):
            return self._checked(word, min(self._choose(decision[0], wording, (word,)), key=_cost))
        decision = blank.decider.wary(decision, blank.holders, wording.bindings)
        return self._said(word, wording.bindings[word, "text"], wording, decision, True)

    def _said(self, word: Holder, text: str, wording: Wording, decision: Decision, shared: bool) -> Wording:
        said = Wording(
            wording.cost, wording.bindings.copy() if shared else wording.bindings, wording.passed, wording.penalty
        )
        said.bindings.update(_bound(word, text))
        said.bindings[word, "checked"] = text
        said.count(self._blanks[word], text, decision)
        return said

    def write(self, wording: Wording) -> list[str]:
        """Put a wording's words in their phrases, and give their texts."""
        for word in self._blanks:
            word.registers = word_registers(wording.bindings[word, "text"], word.registers["slot"])
        return [word.registers["text"] for word in self._words]


def _bound(word: Holder, text: str) -> Bindings:
    return {(word, name): value for name, value in word_registers(text).items()}

"""Readings of a sentence that the networks refuse: those of the sentences that are the cheapest edits away from it.

The search is best first. The parser tells how far a sentence gets, edits are tried only near that place, and only those
that get further are pursued.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from math import exp
from typing import NamedTuple
from weakref import WeakKeyDictionary

from arcspeak_server.atn import Answer, Atn, Result, understand
from arcspeak_server.atn.compiled.tables import Pairs, tables_of
from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.results import best_guesses
from arcspeak_server.errors import LimitError
from arcspeak_server.lenient.mending.edits import Edit, Editor, edited, unedited
from arcspeak_server.meaning import Meaning

BEFORE, AFTER = 3, 1
"""How many tokens from where parsing stopped an edit may be. Wider finds more distant causes, more slowly."""
RIVALS = 3
"""The edited sentences pursued among those that stop at one place."""
SLACK = 4
"""How much dearer than the cheapest a mending may be and still be offered."""
COST_PER_TOKEN = 6
"""Bounds the cost of all edits, so that about half of the sentence must stand."""
DOUBT = 40
"""The cost at which the confidence has fallen to 1/e."""
RIVALRY = 3
"""The extra cost that makes a reading 1/e as likely as another."""
DROPPED = 0.6
"""What is left of the confidence after a risky edit."""
EFFORT = 20_000
"""The tokens that may be parsed, over all the edited sentences."""
_SPELLING, _CHECK = 30, 500
"""The effort of looking for the words that are spelt like one, and that of each stretch of a long parse."""

_editors: WeakKeyDictionary[Pairs, Editor] = WeakKeyDictionary()
"""By a grammar's compiled rote lessons, which a call with names of its own shares, and another revision does not."""


class _Attempt(NamedTuple):
    """Some edits that are yet to be tried. The lowest estimate is tried first."""

    estimate: int
    """The cost of the edits, and what the unknown words left are expected to add."""
    cost: int
    edits: tuple[Edit, ...]
    passed: int
    """The token at which the sentence stopped before its last edit."""


def refuted_meanings(atn: Atn, sentence: str) -> list[Meaning]:
    """Those that verdicts have denied it."""
    return tables_of(atn).refuted.meanings(atn.spelling.keys(sentence)) if atn.refuted else []


def mended_readings(atn: Atn, sentence: str, limit: int, share: float, check: Check) -> list[Result]:
    """Best first, with their steps. Empty if none is found within that share of the usual `EFFORT`."""
    refuted = refuted_meanings(atn, sentence)
    found: dict[Meaning, tuple[int, Result]] = {}
    mender = _Mender(atn, sentence, limit, share * EFFORT, check)
    try:
        for cost, edits, answer in mender.mendings():
            for result in answer.results:
                if result.meaning not in refuted:
                    mender.ceiling = min(mender.ceiling, cost + SLACK)
                    found.setdefault(result.meaning, (cost, _restored(result, sentence, edits)))
    except LimitError:
        pass  # what was found in time stands
    ranked = sorted(found.values(), key=lambda entry: (entry[0], -entry[1].score))
    shares = [exp((ranked[0][0] - cost) / RIVALRY) for cost, _ in ranked]
    return [
        result._replace(confidence=result.confidence * exp(-cost / DOUBT) * own / sum(shares))
        for (cost, result), own in zip(ranked, shares, strict=True)
    ]


def _restored(result: Result, sentence: str, edits: tuple[Edit, ...]) -> Result:
    """A reading of the edited sentence as one of the original, with a note on each edit."""
    steps = []
    for step in result.steps:
        end = unedited(step.end, edits, is_end=True)
        steps.append(step._replace(start=unedited(step.start, edits) if step.start < step.end else end, end=end))
    guesses = (*(edit.note(sentence) for edit in edits), *result.guesses)
    confidence = result.confidence * (DROPPED if any(edit.risky for edit in edits) else 1)
    return result._replace(sentence=sentence, steps=tuple(steps), guesses=guesses, confidence=confidence)


class _Mender:
    """The search for one sentence. `ceiling` is the highest cost that is still worth trying."""

    def __init__(self, atn: Atn, sentence: str, limit: int, effort: float, check: Check) -> None:
        key = tables_of(atn).rote
        if key not in _editors:
            _editors[key] = Editor(atn)
        self._atn, self._editor, self._sentence, self._limit = atn, _editors[key], sentence, limit
        self._effort, self._check = effort, check
        self._tokens = atn.spelling.tokens(sentence)
        self._least = [0] * (len(self._tokens) + 1)
        """By place, what the unknown words from there on will cost."""
        self._starts = [token.start for token in self._tokens]
        self._edits: dict[int, list[Edit]] = {}
        self.ceiling = COST_PER_TOKEN * (len(self._tokens) + 1)

    def mendings(self) -> Iterator[tuple[int, tuple[Edit, ...], Answer]]:
        """The edits that make the sentence parse, with their cost and its readings, cheapest first."""
        for place, token in reversed(list(enumerate(self._tokens))):
            cost = self._editor.least_cost(token)
            self._spend(_SPELLING * bool(cost))
            self._least[place] = self._least[place + 1] + cost
        queue = [_Attempt(0, 0, (), -1)] * bool(self._tokens)
        tried = set()
        pursued: Counter[int] = Counter()
        while queue and queue[0].estimate <= self.ceiling:
            attempt = heappop(queue)
            text = edited(self._sentence, attempt.edits)
            keys = self._atn.spelling.keys(text)
            if tuple(keys) in tried:
                continue
            tried.add(tuple(keys))
            self._spend(len(keys))
            answer, stop = self._parse(text, attempt.edits)
            if answer.results and attempt.edits:
                yield attempt.cost, attempt.edits, answer
            elif stop > attempt.passed:
                pursued[stop] += 1
                if pursued[stop] <= RIVALS:
                    for longer in self._extensions(attempt, stop):
                        heappush(queue, longer)

    def _parse(self, text: str, edits: tuple[Edit, ...]) -> tuple[Answer, int]:
        """The text's readings, and how many tokens of the original sentence lie before the place where it stops."""
        answer = understand(self._atn, text, limit=self._limit, explain=True, check=lambda: self._spend(_CHECK))
        answer = best_guesses(answer, self._limit)
        if answer.failure is None or not text[answer.failure.position :].strip(" ."):
            return answer, len(self._tokens)
        offset = unedited(answer.failure.position, edits)
        return answer, sum(token.end <= offset for token in self._tokens)

    def _spend(self, effort: int) -> None:
        self._check()
        self._effort -= effort
        if self._effort < 0:
            raise LimitError("the effort of mending the sentence", EFFORT)

    def _extensions(self, attempt: _Attempt, stop: int) -> Iterator[_Attempt]:
        """Edits are made from left to right."""
        done = attempt.edits[-1].end if attempt.edits else 0
        for place in range(max(0, stop - BEFORE), min(stop + AFTER, len(self._tokens)) + 1):
            if place not in self._edits:
                self._edits[place] = list(self._editor.edits(self._tokens, place))
            for edit in self._edits[place]:
                if edit.start >= done:
                    cost = attempt.cost + edit.cost
                    left = self._least[max(stop, bisect_left(self._starts, edit.end))]
                    yield _Attempt(cost + left, cost, (*attempt.edits, edit), stop)

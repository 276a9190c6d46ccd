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

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.lenient.edits import Edit, Editor, edited, unedited
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.parse.chart import Chart
from arcspeak_server.atn.parse.parser import understand
from arcspeak_server.atn.results import Result
from arcspeak_server.errors import LimitError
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
_TOKEN_STEPS, _SPELLING_STEPS = 4, 300
"""The effort of reading a token, and of looking for the words that are spelt like it."""


class _Trial(NamedTuple):
    estimate: int
    """The cost of the edits, and what the unknown words left are expected to add."""
    cost: int
    edits: tuple[Edit, ...]
    passed: int
    """The token at which the sentence stopped before its last edit."""


def mended_readings(
    atn: Atn, editor: Editor, sentence: str, limit: int, explain: bool, check: Check | None
) -> list[Result]:
    """Best first. Empty if no mending is found within the effort that one parse is allowed."""
    refuted = tables_of(atn).refuted.meanings(atn.spelling.keys(sentence))
    found: dict[Meaning, tuple[int, Result]] = {}
    mender = _Mender(atn, editor, sentence, check)
    try:
        for cost, edits in mender.mendings():
            answer = understand(atn, edited(sentence, edits), limit=limit, explain=explain, check=check)
            for result in answer.results:
                if result.meaning not in refuted:
                    mender.ceiling = min(mender.ceiling, cost + SLACK)
                    found.setdefault(result.meaning, (cost, _restored(result, sentence, edits)))
    except LimitError:
        pass  # what was found in time stands
    ranked = sorted(found.values(), key=lambda entry: (entry[0], -entry[1].score))
    shares = [exp((ranked[0][0] - cost) / RIVALRY) for cost, _ in ranked]
    return [
        result._replace(confidence=round(exp(-cost / DOUBT) * share / sum(shares), 4))
        for (cost, result), share in zip(ranked, shares, strict=True)
    ]


def _restored(result: Result, sentence: str, edits: tuple[Edit, ...]) -> Result:
    steps = []
    for step in result.steps:
        end = unedited(step.end, edits, is_end=True)
        steps.append(step._replace(start=unedited(step.start, edits) if step.start < step.end else end, end=end))
    return result._replace(sentence=sentence, steps=tuple(steps), guesses=tuple(edit.note(sentence) for edit in edits))


class _Mender:
    def __init__(self, atn: Atn, editor: Editor, sentence: str, check: Check | None) -> None:
        self._spelling, self._tables, self._editor, self._sentence = atn.spelling, tables_of(atn), editor, sentence
        self._effort = Effort("mending the sentence", check)
        self._tokens = atn.spelling.tokens(sentence)
        self._least = [0] * (len(self._tokens) + 1)
        """By place, what the unknown words from there on will cost."""
        self._starts = [token.start for token in self._tokens]
        self._edits: dict[int, list[Edit]] = {}
        self.ceiling = COST_PER_TOKEN * (len(self._tokens) + 1)

    def mendings(self) -> Iterator[tuple[int, tuple[Edit, ...]]]:
        """The edits that make the sentence parse, with their cost, cheapest first and up to `ceiling`."""
        for place, token in reversed(list(enumerate(self._tokens))):
            cost = self._editor.least_cost(token)
            self._effort.spend(_SPELLING_STEPS * bool(cost))
            self._least[place] = self._least[place + 1] + cost
        queue = [_Trial(0, 0, (), -1)] * bool(self._tokens)
        tried = set()
        pursued: Counter[int] = Counter()
        while queue and queue[0].estimate <= self.ceiling:
            trial = heappop(queue)
            text = edited(self._sentence, trial.edits)
            keys = self._spelling.keys(text)
            self._effort.spend(len(keys))
            if tuple(keys) in tried:
                continue
            tried.add(tuple(keys))
            whole, stop = self._parse(text, keys, trial.edits)
            if whole and trial.edits:
                yield trial.cost, trial.edits
            elif stop > trial.passed:
                pursued[stop] += 1
                if pursued[stop] <= RIVALS:
                    for longer in self._extensions(trial, stop):
                        heappush(queue, longer)

    def _parse(self, text: str, keys: list[str], edits: tuple[Edit, ...]) -> tuple[bool, int]:
        """Whether the text parses, and how many tokens of the original sentence lie before the place where it stops."""
        tables = self._tables
        self._effort.spend(_TOKEN_STEPS * len(keys))
        chart = Chart(text, keys, [tables.columns[key] for key in [*keys, ""]], self._spelling, self._effort)
        whole = bool(chart.parse(tables.configurations.start) or tables.rote.meanings(keys))
        if chart.reached == len(keys):
            return whole, len(self._tokens)
        offset = unedited(self._spelling.tokens(text)[chart.reached].start, edits)
        return whole, sum(token.end <= offset for token in self._tokens)

    def _extensions(self, trial: _Trial, stop: int) -> Iterator[_Trial]:
        """Edits are made from left to right."""
        done = trial.edits[-1].end if trial.edits else 0
        for place in range(max(0, stop - BEFORE), min(stop + AFTER, len(self._tokens)) + 1):
            if place not in self._edits:
                self._edits[place] = list(self._editor.edits(self._tokens, place))
            self._effort.spend(len(self._edits[place]))
            for edit in self._edits[place]:
                if edit.start >= done:
                    cost = trial.cost + edit.cost
                    left = self._least[max(stop, bisect_left(self._starts, edit.end))]
                    yield _Trial(cost + left, cost, (*trial.edits, edit), stop)

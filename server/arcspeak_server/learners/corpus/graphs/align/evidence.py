"""Counts of what came next in each context, and the nats that it takes to tell some steps in their light.

A step is predicted in several contexts at once. Those that have been most nearly always right have most say.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats, Integers, run_openers
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


class Step(NamedTuple):
    weight: float
    chance: float
    """Of the outcome, with no evidence."""
    outcome: Hashable
    topic: Hashable
    contexts: Sequence[Hashable]


class Steps(NamedTuple):
    """Those of one phrase, as numbers."""

    rows: Floats
    """For each step, its weight, its chance and its number of contexts."""
    events: Integers
    """For each context of each step, the number of that context with the step's outcome."""


class Evidence:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, dict[Hashable, tuple[int, dict[Hashable, int]]]] = {}
        """By topic and context: its number, and those of its events by outcome."""
        self._unlisted: list[int] = []
        """The contexts of the events that the arrays have no room for yet."""
        self._event_count = self._context_count = 0
        self._context_of, self._counts, self._totals, self._squares = (np.zeros(0, np.int64) for _ in range(4))

    def numbered(self, steps: Sequence[Step]) -> Steps:
        events = []
        for _, _, outcome, topic, contexts in steps:
            known = self._numbers.setdefault(topic, {})
            for context in contexts:
                if (own := known.get(context)) is None:
                    own = known[context] = self._context_count, {}
                    self._context_count += 1
                if (event := own[1].get(outcome)) is None:
                    event = own[1][outcome] = self._event_count
                    self._event_count += 1
                    self._unlisted.append(own[0])
                events.append(event)
        return Steps(np.array([(it.weight, it.chance, len(it.contexts)) for it in steps]), np.array(events, np.int64))

    def _events_of(self, phrases: Sequence[Steps]) -> Integers:
        if self._event_count > len(self._counts):
            arrays = self._context_of, self._counts, self._totals, self._squares
            grown = (np.pad(it, (0, 2 * self._event_count - len(it))) for it in arrays)
            self._context_of, self._counts, self._totals, self._squares = grown
        self._context_of[self._event_count - len(self._unlisted) : self._event_count] = self._unlisted
        self._unlisted.clear()
        return np.concatenate([it.events for it in phrases])

    def count(self, phrases: Sequence[Steps], change: int) -> None:
        """Add phrases to the evidence, or take them away."""
        if phrases:
            events, times = np.unique(self._events_of(phrases), return_counts=True)
            contexts, before, added = self._context_of[events], self._counts[events], change * times
            self._counts[events] += added
            np.add.at(self._totals, contexts, added)
            np.add.at(self._squares, contexts, added * (2 * before + added))

    def costs(self, phrases: Sequence[Steps]) -> list[float]:
        """Of each phrase by itself."""
        events = self._events_of(phrases)
        contexts = self._context_of[events]
        costs = _costs(phrases, self._counts[events], self._totals[contexts], self._squares[contexts])
        starts = np.cumsum([0, *(len(it.rows) for it in phrases[:-1])])
        found: list[float] = np.add.reduceat(costs, starts).tolist()
        return found

    def cost_in_turn(self, phrases: Sequence[Steps]) -> float:
        """Of telling phrases one after another, each being evidence for the next."""
        events = self._events_of(phrases)
        contexts, ones = self._context_of[events], np.ones((1, len(events)), np.int64)
        counts = self._counts[events] + _sums_before(events, ones)[0]
        totals, squares = _sums_before(contexts, np.vstack([ones, 2 * counts + 1]))
        return float(_costs(phrases, counts, self._totals[contexts] + totals, self._squares[contexts] + squares).sum())


def _sums_before(keys: Integers, rows: Integers) -> Integers:
    """For each place in each row, the sum over the earlier places that have the same key."""
    order = np.sort(keys << 32 | np.arange(len(keys))) & 0xFFFFFFFF  # the order of a stable argsort, but quicker
    ordered = rows[:, order]
    sums = ordered.cumsum(1) - ordered
    firsts = np.maximum.accumulate(run_openers(keys[order]) * np.arange(len(keys)))
    found: Integers = np.empty_like(sums)
    found[:, order] = sums - sums[:, firsts]
    return found


def _costs(phrases: Sequence[Steps], counts: Integers, totals: Integers, squares: Integers) -> Floats:
    """Of each step. The three arrays are by event."""
    weights, chances, sizes = np.concatenate([it.rows for it in phrases]).T
    steps = np.repeat(np.arange(len(sizes)), sizes.astype(np.int64))
    trust = (totals > 0) / (1 - squares / np.maximum(totals, 1) ** 2 + 1 / (totals + 0.5)) ** 2
    shares = (counts + SETTINGS.new_outcome * chances[steps]) / (totals + SETTINGS.new_outcome)
    found: Floats = -weights * np.log((chances + np.bincount(steps, trust * shares)) / (1 + np.bincount(steps, trust)))
    return found

"""How far the readings of a grammar with a schema may stray from its lessons.

A reading's strain is its cost, less what any words of that number would cost. Where lessons are loosely worded, as
people's own words are, strained readings are often wrong; where an author has written them, they hardly ever are. So
the learner measures this on lessons that it holds out, and the grammar keeps the result.
"""

import math
from typing import NamedTuple

_TOKEN, _LEAST_STRAIN = 0.75, 1.0


class Caution(NamedTuple):
    rate: float = 0.0
    """The chance that a reading is wrong, for each unit of its strain."""
    limit: float = 0.0
    """A reading with more strain is unsure; 0 for no limit."""

    def belief(self, strain: float) -> float:
        return math.exp(-self.rate * strain)

    def doubts(self, strain: float) -> bool:
        return strain > self.limit > 0


def strain_of(score: float, tokens: int) -> float:
    return round(max(-score - _TOKEN * tokens, _LEAST_STRAIN), 3)

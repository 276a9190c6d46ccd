"""What a reader of graphs has learned: the items of meanings, and weights that tie a sentence's features to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arcspeak_server.lenient.graphs.items import ItemInventory
from arcspeak_server.lenient.phrases import Phrases

UNIT = 1000
"""The score by which a right meaning is taught to lead. Weights are whole numbers, which add up exactly and quickly."""
WHOLE, FRACTIONAL = "whole", "fractional"
"""The ways of copying a number. The second reads 3 as 3.0."""

Features = tuple[str, ...]
Part = tuple[Features, tuple[str, ...]]
"""Features, and the labels that they are weighed for."""
Scores = dict[str, int]
"""By label."""
Weights = dict[str, Scores]
"""By feature."""


@dataclass(frozen=True, eq=False)
class Cues:
    """A score is a sum of weights, each for one feature of the sentence and one label of an item."""

    inventory: ItemInventory
    phrases: Phrases
    """The spellings of known values, each with its slot."""
    styles: Mapping[str, tuple[str, ...]]
    """For each open slot, the ways in which the lessons copy a value into it: casings, `WHOLE` and `FRACTIONAL`."""
    words: Mapping[str, int]
    """How many lessons have each word."""
    weights: Weights

    def scores(self, features: Iterable[str]) -> Scores:
        """What the features together give to each label."""
        rows = sorted(filter(None, map(self.weights.get, features)), key=len)
        total = rows.pop().copy() if rows else {}
        get = total.get
        for row in rows:
            for label, weight in row.items():
                total[label] = get(label, 0) + weight
        return total

    def total(self, parts: Iterable[Part]) -> int:
        total = 0
        for features, labels in parts:
            for row in filter(None, map(self.weights.get, features)):
                for label in labels:
                    total += row.get(label, 0)
        return total

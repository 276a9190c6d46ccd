"""The ways to divide some cases in two, and what each costs in bits.

A split asks whether a feature's value is in some set. A set of concepts costs a bit for each member the first time,
and next to nothing after: that is how gender, paid for by the articles, comes free to the adjectives.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from math import log2
from typing import NamedTuple, cast

from arcspeak_server.learners.corpus.evidence import bits
from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.features import CONCEPT, NEXT, NONE, About, Feature, Trait
from arcspeak_server.learners.corpus.trees import Row, Split

FEATURE_BITS = {About.FACT: 1.5, About.CONCEPT: 2.0, About.SLOT: 2.0, About.LOCAL: 2.5, About.NEXT: 4.0, About.HAS: 2.5}
STEP_BITS = (0.0, 1.0, 3.0)
"""What it costs to name a feature: by its kind, and by its distance. Higher takes more lessons to learn agreement."""

SUPPLETION = 4.0
"""More bits where the forms to be told apart look unrelated, and so are more likely synonyms."""

EXCUSE = 6.0
"""More bits for setting one case apart by a trait of another node that nothing else depends on. One always fits."""

LETTERS = 3.0
"""More bits for choosing a head's form by several first letters, which may only stand for the next word's gender."""

REUSE = 0.4
"""The share of that cost which a feature still has once some tree has used it."""

SEEDS = 5
"""The commonest outcomes, whose values each start a search for a set."""


_Table = dict[str, Counter[tuple[str, Hashable]]]
_Memory = tuple[list[tuple[dict[str, bool], dict[str, bool]]], set[Trait | Feature]]


class Candidate(NamedTuple):
    bits: float
    """Of the split and of the cases under it, if it were the last."""
    price: float
    split: Split
    smaller: int
    """The cases on its smaller side."""


class Divider:
    """Prices splits, and remembers the features and sets that have been paid for."""

    def __init__(self) -> None:
        self.choices: dict[str, int] = {}
        """For the tree being grown, how many outcomes each key has."""
        self.used: set[Trait | Feature] = set()
        self._sets: dict[Trait, list[dict[str, bool]]] = defaultdict(list)

    def memory(self) -> _Memory:
        return [(shared, dict(shared)) for sets in self._sets.values() for shared in sets], set(self.used)

    def recall(self, sets: list[tuple[dict[str, bool], dict[str, bool]]], used: set[Trait | Feature]) -> None:
        """Forgets what a trial has added."""
        for shared, was in sets:
            shared.clear()
            shared.update(was)
        kept = {id(shared) for shared, _ in sets}
        for found in self._sets.values():
            found[:] = [shared for shared in found if id(shared) in kept]
        self.used = used

    def adopt(self, split: Split) -> None:
        trait = split.feature.trait
        self.used.update([trait, split.feature])
        for value, side in split.sides.items():
            split.shared.setdefault(value, side)
        if not any(split.shared is other for other in self._sets[trait]):
            self._sets[trait].append(split.shared)

    def candidates(self, rows: list[Row], counts: Counter[tuple[str, Hashable]], mixed: set[str]) -> list[Candidate]:
        """The best split on each feature, best first."""
        tables: dict[Feature, _Table] = defaultdict(lambda: defaultdict(Counter))
        for features, outcome in rows:
            for feature, value in features.items():
                tables[feature][value][outcome] += 1
        seeds = [outcome for outcome, _ in counts.most_common() if outcome[0] in mixed][:SEEDS]
        unlike = "" not in mixed and not any(_are_akin([form for it, form in counts if it == key]) for key in mixed)
        best: dict[Feature, Candidate] = {}
        for feature, table in tables.items():
            if sum(map(Counter.total, table.values())) < len(rows):
                rest = counts.copy()
                for found in table.values():
                    rest.subtract(found)
                table[NONE].update(+rest)
            if len(table) < 2 or (feature == Feature((), CONCEPT) and seeds[0][0] in table):
                continue
            naming = FEATURE_BITS[feature.trait.about] * (REUSE if feature.trait in self.used else 1)
            naming += STEP_BITS[len(feature.route)] * (REUSE if feature in self.used else 1)
            naming += FEATURE_BITS[About.CONCEPT] * bool(feature.trait.concept)
            naming += SUPPLETION * (unlike and feature.trait.about is not About.LOCAL)
            for sides, shared, listing in self._sets_for(feature, table, seeds):
                halves = _halves(table, sides)
                if all(halves):
                    smaller = min(map(Counter.total, halves))
                    excuse = smaller == 1 and bool(feature.route) and feature.trait not in self.used
                    price = naming + listing + EXCUSE * excuse
                    total = price + sum(map(self.bits, halves))
                    if feature not in best or total < best[feature].bits - 1e-9:
                        best[feature] = Candidate(total, price, Split(feature, sides, shared), smaller)
        return sorted(best.values(), key=lambda candidate: round(candidate.bits, 6))

    def _sets_for(
        self, feature: Feature, table: _Table, seeds: list[tuple[str, Hashable]]
    ) -> Iterator[tuple[dict[str, bool], dict[str, bool], float]]:
        """Ways to divide the values, each with the shared set that it extends and the bits that it takes to list."""
        known = self._sets[feature.trait]
        for shared in known:
            given = {value: shared[value] for value in table if value in shared}
            if len(set(given.values())) == 2:
                sides = _assigned(table, given, [value for value in table if value not in given])
                yield sides, shared, 0.5 * log2(len(known)) + len(table) - len(given)
        found = [{value: value == one for value in table} for one in (list(table)[:1] if len(table) == 2 else table)]
        if len(table) > 3:
            found = found[: SEEDS * 3]
            for seed in seeds:
                sides = {value: seed in counts for value, counts in table.items()}
                found += [sides, _assigned(table, sides, list(table))]
        # Two values say little about a set of many, so a split between them is not free.
        floor = 0.0 if feature.trait.about in (About.FACT, About.HAS) else 1.5
        for sides in found:
            smaller = min(sum(sides.values()), len(sides) - sum(sides.values()))
            yield (
                sides,
                {},
                LETTERS * (feature == NEXT and smaller > 1 and "" not in self.choices)
                + floor
                + min(len(table) - 2, smaller * log2(len(table))),
            )

    def bits(self, counts: Counter[tuple[str, Hashable]]) -> float:
        by_key: dict[str, list[int]] = {}
        for (key, _), count in counts.items():
            by_key.setdefault(key, []).append(count)
        return sum(bits(found, self.choices[key]) for key, found in by_key.items())


def _are_akin(forms: list[Hashable]) -> bool:
    """Whether any two begin or end alike."""
    texts = ["".join(cast(Words, form)) for form in forms]
    return len({text[:2] for text in texts}) < len(texts) or len({text[-2:] for text in texts}) < len(texts)


def _halves(table: _Table, sides: dict[str, bool]) -> list[Counter[tuple[str, Hashable]]]:
    halves: list[Counter[tuple[str, Hashable]]] = [Counter(), Counter()]
    for value, side in sides.items():
        half = halves[side]
        for outcome, count in table[value].items():
            half[outcome] = half.get(outcome, 0) + count
    return halves


def _assigned(table: _Table, sides: dict[str, bool], values: list[str]) -> dict[str, bool]:
    """Each of the values joins the side that its outcomes fit better."""
    if not values:
        return sides
    halves = _halves(table, sides)
    totals: list[Counter[str]] = [Counter(), Counter()]
    for half, total in zip(halves, totals, strict=True):
        for (key, _), count in half.items():
            total[key] += count
    result = dict(sides)
    for value in values:
        fits = [
            sum(n * log2((half[outcome] + 0.1) / (total[outcome[0]] + 0.5)) for outcome, n in table[value].items())
            for half, total in zip(halves, totals, strict=True)
        ]
        result[value] = fits[1] > fits[0]
    return result

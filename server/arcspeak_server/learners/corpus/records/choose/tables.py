"""Finds which features decide one choice of words, by how much they help to foretell the lessons.

"минуту", "минуты" and "минут" are foretold by the plural category before them, which is worth its cost. "set" and
"start" are foretold by nothing, and so are taken to be free variants.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import log
from typing import NamedTuple

from arcspeak_server.atn import value_rules as traits
from arcspeak_server.learners.corpus.records.choose import instances as aspects
from arcspeak_server.learners.corpus.records.choose.instances import REST, UP, Feature, Features
from arcspeak_server.learners.corpus.records.likeness import alike, bare, shared_end
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.text import shared_start

Cell = tuple[str, ...]
"""A value for each of a table's features."""

_COSTS = {
    aspects.VALUE: 1.3,
    aspects.GIVEN: 2.5,
    aspects.PLACE: 1.0,
    aspects.OWNER: 0.8,
    aspects.PATTERN: 3.0,
    aspects.MARKER: 1.6,
    traits.PLURAL: 0.6,
    traits.UNIT: 0.9,
    traits.ORDINAL: 1.4,
    traits.DIGITS: 1.1,
    traits.FIRST: 3.0,
    traits.LAST: 3.0,
}
"""Of asking about each aspect. Words agree with a count far more often than with a first letter."""
_FARTHER, _OTHER_KEY, _CELL, _UNEXPLAINED = 0.7, 0.5, 0.1, 1.5
"""More costs: of each step of a path, of a key that is not the choice's own, of a cell, and of forms of one word that
share a cell."""
_PARTIAL, _CHEAP = 2.0, 1.7
"""A feature that costs less than the second is free, if it alone explains every choice."""
_RUNNERS_UP, _MOST_FORMS, _SMALL = 4, 20, 3


class Observation(NamedTuple):
    features: Features
    outcome: str


class Table(NamedTuple):
    features: tuple[Feature, ...]
    cells: Mapping[Cell, Counter[str]]
    steady: bool
    """Whether it looks like agreement, so that an empty cell is a doubt and no licence to say anything."""


def table_of(
    observations: Sequence[Observation],
    key: str,
    own: Feature | None,
    is_exact: bool,
    settings: Settings,
    settled: Table | None = None,
) -> Table:
    """`own` is a feature that decides in any case: the value itself, where the words are a value's.

    `settled` is the table as it was before any verdict. Probes are no fair sample, and show patterns that are not
    there, so its features stand unless a message has now been worded in two ways in one of its cells.
    """
    if settled:
        cells = _cells(observations, settled.features)
        if not is_exact:
            return settled._replace(
                cells={cell: _as_often(it, settled.cells.get(cell, {})) for cell, it in cells.items()}
            )
        if all(len(it) <= max(1, len(settled.cells.get(cell, ()))) for cell, it in cells.items()):
            return settled._replace(cells=cells)
    groups = [it.features[own] if own else "" for it in observations]
    outcomes = [it.outcome for it in observations]
    forms: dict[str, set[str]] = defaultdict(set)
    for group, outcome in zip(groups, outcomes, strict=True):
        forms[group].add(outcome)
    varying = [n for n, group in enumerate(groups) if len(forms[group]) > 1]
    chosen = _Selection(
        [observations[n] for n in varying], [groups[n] for n in varying], key, is_exact, settings
    ).best()
    features = tuple(([own] if own else []) + [it for it in chosen if it.aspect != aspects.PATTERN])
    cells = _cells(observations, features)
    counts = [cells[tuple(observations[n].features.get(it, "") for it in features)] for n in varying]
    foretold = [outcomes[n] == max(sorted(cell), key=cell.__getitem__) for n, cell in zip(varying, counts, strict=True)]
    confirmed = sum(cell[outcomes[n]] > 1 for n, cell in zip(varying, counts, strict=True))
    are_forms = any(are_forms_of_one(a, b) for it in forms.values() for a, b in combinations(sorted(it)[:9], 2))
    steady = sum(foretold) >= settings.steady * len(varying) and (
        is_exact or are_forms or 2 * confirmed >= len(varying)
    )
    return Table(features, cells, steady)


def _as_often(counts: Counter[str], settled: Mapping[str, int]) -> Counter[str]:
    """A yes shows that a wording is right, but not that it is usual, since the grammar chose it itself."""
    return Counter({it: settled.get(it, 1) for it in counts})


def _cells(observations: Sequence[Observation], features: Sequence[Feature]) -> dict[Cell, Counter[str]]:
    cells: dict[Cell, Counter[str]] = defaultdict(Counter)
    for it in observations:
        cells[tuple(it.features.get(feature, "") for feature in features)][it.outcome] += 1
    return dict(sorted(cells.items()))


def are_forms_of_one(one: str, other: str) -> bool:
    """Whether two phrases differ only in the endings of their words, or in a small word, as le, la and les do."""
    mine, theirs = one.lower().split(), other.lower().split()
    if len(mine) != len(theirs) or mine == theirs:
        return False
    pairs = [(a, b) for a, b in zip(mine, theirs, strict=True) if a != b and not alike(a, b)]
    small = [(a, b) for a, b in pairs if max(len(a), len(b)) <= _SMALL and bare(a)[:1] == bare(b)[:1] != ""]
    return pairs == small


def _differ_in_small_words(one: str, other: str) -> bool:
    """In a message, "in" and "on the" are no free variants, though "turn" and "switch" may be."""
    mine, theirs = set(re.findall(r"\w+", one.lower())), set(re.findall(r"\w+", other.lower()))
    return all(len(a) <= _SMALL + 1 or any(alike(a, b) for b in mine ^ theirs if b != a) for a in mine ^ theirs)


class _Selection:
    """Scores a list of features as a tree that asks about them in turn, and only where that helps."""

    def __init__(
        self, observations: Sequence[Observation], groups: list[str], key: str, is_exact: bool, settings: Settings
    ) -> None:
        self._groups, self._settings = groups, settings
        self._outcomes = [it.outcome for it in observations]
        forms: dict[str, set[str]] = defaultdict(set)
        for group, outcome in zip(groups, self._outcomes, strict=True):
            forms[group].add(outcome)
        self._kin = {
            pair
            for it in forms.values()
            if len(it) < _MOST_FORMS
            for pair in combinations(sorted(it), 2)
            if are_forms_of_one(*pair) or (is_exact and _differ_in_small_words(*pair))
        }
        self._penalty = _UNEXPLAINED * (1 + is_exact)
        self._views = [list(zip(groups, self._outcomes, strict=True))]
        if len(forms) > 1 and self._kin:  # several values that change their endings alike are good evidence
            self._views.append([("", _ending(outcome, forms[group])) for group, outcome in self._views[0]])
        self._shares = [_shares(view) for view in self._views]
        self._leaves: dict[tuple[int, ...], float] = {}
        self._columns: dict[Feature, list[str]] = {}
        self._costs: dict[Feature, float] = {}
        columns = {
            it: [features.get(it, "") for features, _ in observations]
            for it in {f for o in observations for f in o.features}
        }
        for rival in self._outranked(columns, key):
            del columns[rival]
        partitions = set()
        for cost, feature in sorted((_cost(it, key, "" in column), it) for it, column in columns.items()):
            numbers: dict[str, int] = {}
            partition = tuple(numbers.setdefault(value, len(numbers)) for value in columns[feature])
            if len(numbers) > 1 and partition not in partitions and columns[feature] != groups:
                partitions.add(partition)
                self._columns[feature], self._costs[feature] = columns[feature], cost

    def _outranked(self, columns: Mapping[Feature, Sequence[str]], key: str) -> list[Feature]:
        """The last digits of other numbers, if those of the slot's own leave nothing unexplained.

        With few lessons, the month may foretell the "st" of "March 1st" as well as the day does.
        """
        own = columns.get(Feature((key,), traits.DIGITS), ())
        cells = list(zip(self._groups, own, self._outcomes, strict=False))
        is_enough = bool(own) and len(set(cells)) == len({it[:2] for it in cells})
        return [it for it in columns if is_enough and it.aspect == traits.DIGITS and it.path != (key,)]

    def best(self) -> tuple[Feature, ...]:
        """Features are added one at a time. The runners-up are pursued too, since two may help only together."""
        best: tuple[float, tuple[Feature, ...]] = self._score(()), ()
        frontier = [best]
        for size in range(self._settings.most_features if self._columns else 0):
            lists = [(*features, it) for _, features in frontier for it in self._columns if it not in features]
            frontier = sorted((self._score(it), it) for it in lists)[:_RUNNERS_UP]
            if frontier and frontier[0][0] < best[0]:
                best = frontier[0]
            elif size:
                break
        features = best[1]
        while features[1:] and self._is_decided_by(features[:-1]):
            features = features[:-1]
        return features

    def _is_decided_by(self, features: tuple[Feature, ...]) -> bool:
        """Whether they leave no cell with two outcomes. A further feature would then only make more empty cells."""
        cells = list(zip(self._groups, *(self._columns[it] for it in features), strict=True))
        return len(set(cells)) == len(set(zip(cells, self._outcomes, strict=True)))

    def _score(self, features: tuple[Feature, ...]) -> float:
        """The cost of the lessons' choices, and of the features; lower is better."""
        cost = sum(self._costs[it] for it in features)
        if not features:
            return sum(
                -log(shares[it]) for view, shares in zip(self._views, self._shares, strict=True) for it in view
            ) + self._unexplained(range(len(self._groups)))
        rows = self._parted(tuple(range(len(self._groups))), features[0])
        is_exact = (
            len(features) == 1
            and cost < _CHEAP
            and features[0].aspect != aspects.VALUE
            and all(len({self._views[0][n] for n in it}) == len({self._groups[n] for n in it}) for it in rows)
        )
        return round(sum(self._tree(it, features[1:]) for it in rows) + (-_CELL if is_exact else cost), 6)

    def _tree(self, rows: tuple[int, ...], features: tuple[Feature, ...]) -> float:
        if rows not in self._leaves:
            self._leaves[rows] = self._surprise(rows) + self._unexplained(rows)
        if not features or len(rows) == 1:
            return self._leaves[rows]
        return min(
            self._leaves[rows], sum(self._tree(it, features[1:]) + _CELL for it in self._parted(rows, features[0]))
        )

    def _parted(self, rows: tuple[int, ...], feature: Feature) -> list[tuple[int, ...]]:
        parts, column = defaultdict(list), self._columns[feature]
        for row in rows:
            parts[column[row]].append(row)
        return list(map(tuple, parts.values()))

    def _surprise(self, rows: tuple[int, ...]) -> float:
        """A cell is expected to keep to the outcomes that it has had (a Chinese restaurant process)."""
        cost, variety = 0.0, self._settings.variety
        for view, shares in zip(self._views, self._shares, strict=True):
            seen: dict[tuple[str, str], int] = defaultdict(int)
            totals: dict[str, int] = defaultdict(int)
            for row in rows:
                it = view[row]
                cost += log((totals[it[0]] + variety) / (seen[it] + variety * shares[it]))
                seen[it] += 1
                totals[it[0]] += 1
        return cost

    def _unexplained(self, rows: Sequence[int]) -> float:
        outcomes = {self._outcomes[row] for row in rows}
        return self._penalty * sum(a in outcomes and b in outcomes for a, b in self._kin)


def _shares(view: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    totals = Counter(group for group, _ in view)
    return {it: count / totals[it[0]] for it, count in Counter(view).items()}


def _ending(form: str, forms: set[str]) -> str:
    """What is left of a form without what all the forms of its value have in common."""
    start = shared_start(sorted(forms))
    return form[start : len(form) - min(shared_end(form[start:], it[start:]) for it in forms)]


def _cost(feature: Feature, key: str, is_partial: bool) -> float:
    """A feature that some lessons lack would mostly stand in for whether they have it, and so costs more."""
    path, aspect = feature
    is_length = path[-1:] == (str(REST),)
    cost = 0.3 if is_length and aspect == aspects.GIVEN else _COSTS[aspect]
    cost += _PARTIAL * (is_partial and aspect not in (aspects.GIVEN, aspects.PLACE, aspects.MARKER))
    return (
        cost
        + _FARTHER * (max(len(path) - 1, 0) + (path[:1] == (UP,)))
        + _OTHER_KEY * (bool(key and path) and path[0] != key)
    )

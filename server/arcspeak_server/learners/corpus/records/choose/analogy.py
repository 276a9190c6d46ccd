"""Fills the empty cells of tables from values that behave alike in all the others.

If "film" goes wherever "časopis" does, the verb that lessons have with one časopis serves for one film. If "в Лионе"
is to "в Руане" as Лион is to Руан, then "до Лиона" gives "до Руана". A guess is sure only when the values that are most
like the one in hand all agree on it.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from arcspeak_server.atn.value_rules import DIGITS
from arcspeak_server.learners.corpus.records.anchors import names_of
from arcspeak_server.learners.corpus.records.choose.instances import VALUE, Feature
from arcspeak_server.learners.corpus.records.choose.plurals import alike_counts
from arcspeak_server.learners.corpus.records.choose.tables import Cell, Table, are_forms_of_one
from arcspeak_server.learners.corpus.records.likeness import shared_end
from arcspeak_server.text import Spelling, shared_start

_MOST_CELLS = 1000
_SHORTEST_STEM = 3

_Row = tuple[str, str]
"""An aspect and one of its values."""


class Guess(NamedTuple):
    outcome: str
    sure: bool
    model: str
    """The outcome of the other value that it was made from."""


class _Likeness(NamedTuple):
    agreements: int
    ending: int
    """The letters that the two values' words end with alike."""
    change: tuple[str, str] | None
    """What turns the other value's words into this one's."""


class Analogy:
    def __init__(
        self,
        tables: Sequence[tuple[Table, bool]],
        cores: Mapping[str, Sequence[str]],
        spelling: Spelling,
    ) -> None:
        """Each table says whether it has a value's own words. `cores` lack markers."""
        self._cores, self._spelling = cores, spelling
        self._columns: dict[_Row, dict[tuple[int, int, Cell], str]] = defaultdict(dict)
        self._own = {number for number, (_, is_own) in enumerate(tables) if is_own}
        for number, (table, is_own) in enumerate(tables):
            for cell, counts in table.cells.items():
                for axis, feature in enumerate(table.features):
                    if table.steady or (is_own and not axis):
                        self._columns[_row(feature, cell[axis])][number, axis, cell[:axis] + cell[axis + 1 :]] = (
                            commonest(counts)
                        )
        self._inflects = any(are_forms_of_one(forms[0], it) for forms in cores.values() for it in forms)
        self._counts = alike_counts(table for table, _ in tables if table.steady)
        self._likeness = cache(self._compare)

    def guesses(self, table: Table, is_own: bool, domains: Sequence[Sequence[str]]) -> dict[Cell, list[Guess]]:
        """Guesses are made twice over, so that one may rest on others that are sure. The best comes first."""
        known = {cell: commonest(counts) for cell, counts in table.cells.items()}
        found: dict[Cell, list[Guess]] = {}
        axes = zip(table.features, domains, strict=True)
        domains = [sorted({*values, *self._counts}) if it.aspect == DIGITS else values for it, values in axes]
        for _ in range(2 if prod(map(len, domains[is_own:])) <= _MOST_CELLS else 0):
            lines: dict[tuple[int, Cell], dict[str, str]] = defaultdict(dict)
            for cell, outcome in known.items():
                for axis in range(len(cell)):
                    lines[axis, cell[:axis] + cell[axis + 1 :]][cell[axis]] = outcome
            for cell in (it for it in product(*domains) if it not in known):
                along = ((axis, lines.get((axis, cell[:axis] + cell[axis + 1 :]))) for axis in range(len(cell)))
                guesses = [
                    it
                    for axis, line in along
                    if line
                    for it in self._guesses(table.features[axis], is_own and not axis, cell[axis], line)
                ]
                sure = [it for it in guesses if it.sure]
                if len({it.outcome for it in sure}) == 1:
                    found[cell] = sure
                elif guesses:
                    found[cell] = [it._replace(sure=False) for it in sure or guesses]
            known |= {cell: it[0].outcome for cell, it in found.items() if it[0].sure}
        return found

    def _guesses(self, feature: Feature, is_own: bool, value: str, donors: Mapping[str, str]) -> list[Guess]:
        if is_own and value[0] != '"':
            return []
        if feature.aspect == DIGITS and (alike := self._counts.get(value, set()) & donors.keys()):
            return [Guess(donors[min(alike)], True, donors[min(alike)])]
        votes: list[tuple[tuple[int, int], str, str]] = []
        for other, outcome in donors.items():
            likeness = self._likeness(_row(feature, value), _row(feature, other))
            if likeness and not is_own:
                votes.append((likeness[:2], outcome, outcome))
            elif likeness and likeness.change and outcome.count(likeness.change[0]) == 1:
                votes.append((likeness[:2], outcome.replace(*likeness.change), outcome))
        if not votes:
            return self._by_name(value, donors) if is_own else []
        top = max(rank for rank, _, _ in votes)
        best = Counter(outcome for rank, outcome, _ in votes if rank == top)
        is_word = feature.aspect == VALUE and value[:1] == '"'
        is_unanimous = len({outcome for _, outcome, _ in votes}) == 1 and (is_own or (is_word and len(votes) > 1))
        is_nearest = len(best) == 1 and (top[0] > 0 or top[1] > 1) and (is_word or top[0] > 1)
        is_sure = (is_unanimous or is_nearest) and not (
            is_own and self._is_one_too_many(value, commonest(best), donors)
        )
        return _ranked([it[1:] for it in votes], commonest(best), is_sure)

    def _is_one_too_many(self, value: str, outcome: str, donors: Iterable[str]) -> bool:
        """Whether it coins a form for a word that has as many as its models. One of those is likelier to be right."""
        forms = self._cores.get(value, ())
        is_coined = not any(re.search(rf"(?<!\w){re.escape(it)}(?!\w)", outcome) for it in forms)
        return is_coined and len(forms) >= max(2, *(len(self._cores.get(it, ())) for it in donors))

    def _compare(self, row: _Row, other: _Row) -> _Likeness | None:
        """None if some table treats them differently."""
        mine, theirs = self._columns.get(row, {}), self._columns.get(other, {})
        pairs, agreements = [], 0
        for column in sorted(mine.keys() & theirs.keys()):
            if column[0] in self._own and not column[1]:
                pairs.append((theirs[column], mine[column]))
            elif mine[column] != theirs[column]:
                return None
            else:
                agreements += 1
        changes = sorted((_change(*pair) for pair in pairs), key=lambda it: len(it[0]))
        fitting = [it for it in changes if all(old.replace(*it) == new for old, new in pairs)]
        if changes and not fitting:
            return None
        ending = min((shared_end(*pair) for pair in pairs), default=0)
        return _Likeness(agreements + max(len(set(pairs)) - 1, 0), ending, fitting[0] if fitting else None)

    def _by_name(self, code: str, donors: Mapping[str, str]) -> list[Guess]:
        """A value that shares no table with the others takes the place of their words."""
        if code in self._cores:
            word = self._cores[code][0]
            cores = {
                other: [it for it in self._cores.get(other, ()) if it and it in text] for other, text in donors.items()
            }
            votes = [(text.replace(cores[other][-1], word, 1), text) for other, text in donors.items() if cores[other]]
            is_safe = not self._inflects
        else:
            votes, is_safe = self._named(code, donors), True
        counts = Counter(outcome for outcome, _ in votes)
        return _ranked(votes, commonest(counts), is_safe and len(counts) == 1) if votes else []

    def _named(self, code: str, donors: Mapping[str, str]) -> list[tuple[str, str]]:
        """A weekday goes by other weekdays, and not by "today". Most of the others must be said by their names."""
        language = self._spelling.numbers.language
        values = {it: json.loads(it) for it in (code, *donors) if it[:1] == '"'}
        sorts = {it: language.named(value)[0] if language else "" for it, value in values.items()}
        fellows = [it for it in donors if it in values and sorts[it] == sorts.get(code)] or [
            it for it in donors if it in values
        ]
        found = []
        for other in fellows if code in values else ():
            for rank in (0, -1):
                old, new = (names_of(values[it], self._spelling)[rank] for it in (other, code))
                if old and new and (match := re.search(rf"(?<!\w){re.escape(old)}", donors[other], re.IGNORECASE)):
                    cased = new if match[0] == old else new.title() if match[0].istitle() else new.lower()
                    found.append((donors[other][: match.start()] + cased + donors[other][match.end() :], donors[other]))
                    break
        return found if 2 * len(found) > len(fellows) else []


def _row(feature: Feature, value: str) -> _Row:
    """A string is the same thing under any key, and so is a category; `true` and 1 are not."""
    return (feature.aspect, value) if feature.aspect or value[:1] == '"' else ("".join(feature.path[-1:]), value)


def _ranked(votes: Sequence[tuple[str, str]], best: str, sure: bool) -> list[Guess]:
    ranked = sorted(votes, key=lambda it: it[0] != best)
    return [Guess(outcome, sure, model) for outcome, model in ranked if outcome == best or not sure]


def _change(old: str, new: str) -> tuple[str, str]:
    """From the start of the first word that differs, to the last letter that does."""
    start = old.rfind(" ", 0, shared_start([old, new])) + 1
    ending = max(0, min(shared_end(old[start:], new[start:]), len(old) - start - _SHORTEST_STEM))
    return old[start : len(old) - ending], new[start : len(new) - ending]


def commonest(counts: Counter[str]) -> str:
    return max(sorted(counts), key=counts.__getitem__)

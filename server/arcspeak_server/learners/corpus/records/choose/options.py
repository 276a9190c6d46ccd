"""Turns a table into the options that the networks offer: each wording, where it may be said, and at what cost."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product
from math import log
from typing import NamedTuple

from arcspeak_server.atn import value_rules as traits
from arcspeak_server.learners.corpus.records.choose import instances as aspects
from arcspeak_server.learners.corpus.records.choose.analogy import Guess, commonest
from arcspeak_server.learners.corpus.records.choose.instances import UP, Feature
from arcspeak_server.learners.corpus.records.choose.tables import Cell, Observation, Table, are_forms_of_one
from arcspeak_server.learners.corpus.records.settings import Settings

Conditions = tuple[tuple[Feature, frozenset[str]], ...]

_GUESS, _FALLBACK = 0.5, 8.0
_CLEAR = 0.8
"""The share that one form of a word must have in its cell, if others are there too."""
_QUOTED = 30


class Option(NamedTuple):
    outcome: str
    conditions: Conditions
    cost: float
    guessed: bool = False
    doubt: str = ""


class Context(NamedTuple):
    """What is known of a site, beyond its table."""

    is_own: bool
    """Whether its words are a value's own, so that the table's first feature is that value."""
    habits: tuple[Feature, ...]
    """Features that a wording had better share with some lesson that has it, such as the pattern."""
    is_exact: bool
    """Whether each meaning has just one right wording, as a message has and a command has not."""
    names: Mapping[str, str]
    """For outcomes that are not themselves words."""
    miscut: Container[str]
    """The literals whose words may lack a part."""


def options_of(
    table: Table,
    guesses: Mapping[Cell, Sequence[Guess]],
    observations: Sequence[Observation],
    context: Context,
    settings: Settings,
) -> list[Option]:
    maker = _Maker(table, observations, context, settings)
    cells: dict[Option, list[Cell]] = defaultdict(list)
    for cell, option in (*maker.attested(), *maker.guessed(guesses)):
        cells[option].append(cell)
    options = [
        it._replace(conditions=each)
        for it, found in cells.items()
        for each in _merged(table.features, found, context.is_own)
    ]
    return [variant for option in (*options, *maker.fallbacks()) for variant in maker.with_habits(option)]


class _Maker:
    def __init__(self, table: Table, observations: Sequence[Observation], context: Context, settings: Settings) -> None:
        self._table, self._context, self._settings = table, context, settings
        self._company: dict[str, set[Cell]] = defaultdict(set)
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        for features, outcome in observations:
            self._company[outcome].add(tuple(features.get(it, "") for it in context.habits))
            self._forms[features[table.features[0]] if context.is_own else ""][outcome] += 1
        self._words = {word for it in observations for word in it.outcome.split()}
        self._is_agreement = table.steady and context.is_exact

    def attested(self) -> Iterator[tuple[Cell, Option]]:
        for cell, counts in self._table.cells.items():
            for outcome, count in counts.items():
                rivals = [
                    it for it in counts if are_forms_of_one(it, outcome) and self._company[it] & self._company[outcome]
                ]
                option = Option(outcome, (), round(log(max(counts.values()) / count) / 3, 2))
                is_clear = count >= _CLEAR * (count + sum(counts[it] for it in rivals)) or not self._context.is_exact
                is_clear &= not (self._context.is_own and cell[0] in self._context.miscut)
                yield cell, option if is_clear else self._doubted(option, cell)

    def guessed(self, guesses: Mapping[Cell, Sequence[Guess]]) -> Iterator[tuple[Cell, Option]]:
        for cell, found in guesses.items():
            is_new = self._context.is_own and cell[0] not in self._forms
            for guess in found:
                self._company[guess.outcome] |= (
                    self._company[guess.model] if is_new or not self._company[guess.outcome] else set()
                )
            for rank, outcome in enumerate(dict.fromkeys(it.outcome for it in found)):
                option = Option(outcome, (), _GUESS * (1 + rank), True)
                if found[0].sure or (is_new and not self._context.is_exact and not self._table.features[1:]):
                    yield cell, option
                elif not rank and (self._is_agreement or is_new):
                    yield cell, self._doubted(option, cell)
                elif not rank and self._words.issuperset(outcome.split()):  # an unsure guess must coin no word
                    yield cell, option._replace(cost=_FALLBACK - 1)

    def fallbacks(self) -> Iterator[Option]:
        """For any cell at all. A value that has one form in several lessons is taken to have no other."""
        table, is_own = self._table, self._context.is_own
        for value, counts in self._forms.items() if table.features[is_own:] else ():
            conditions = ((table.features[0], frozenset([value])),) if is_own else ()
            option = Option(commonest(counts), conditions, _FALLBACK, True)
            is_invariable = len(counts) == 1 and sum(cell[0] == value for cell in table.cells) > 2
            yield option if is_invariable or not self._is_agreement else self._doubted(option, (value,))

    def with_habits(self, option: Option) -> Iterator[Option]:
        """It costs more for each habit that it breaks. The first habit counts most."""
        habits, company = self._context.habits, self._company[option.outcome]
        for kept in product((True, False), repeat=len(habits)):
            usual = [(it, frozenset(cell[n] for cell in company)) for n, it in enumerate(habits) if kept[n]]
            cost = option.cost + self._settings.other_pattern * sum(1 - n / 4 for n, it in enumerate(kept) if not it)
            yield option._replace(
                conditions=(*option.conditions, *usual), cost=cost, guessed=option.guessed or not all(kept)
            )

    def _doubted(self, option: Option, cell: Cell) -> Option:
        is_own, names = self._context.is_own, self._context.names
        forms = self._forms.get(cell[0] if is_own else "", Counter())
        rivals = [it for it, _ in forms.most_common(2) if it != option.outcome][:1]
        texts = _differences([names.get(it, it) for it in (option.outcome, *rivals)])
        subjects = " and ".join(dict.fromkeys(map(_subject, self._table.features[is_own:])))
        doubt = f"whether to say {' or '.join(texts)}" + (f" with this {subjects}" if subjects else " here")
        return option._replace(cost=option.cost + self._settings.doubted, doubt=doubt)


def _differences(texts: Sequence[str]) -> list[str]:
    """Of long texts, only the words in which they differ."""
    shared = (
        set.intersection(*(set(it.split()) for it in texts)) if texts[1:] and max(map(len, texts)) > _QUOTED else set()
    )
    kept = [" ".join(word for word in text.split() if word not in shared) for text in texts]
    return [f"“{it}”" if it else "nothing" for it in (kept if any(kept) else texts)]


def _merged(features: Sequence[Feature], cells: Sequence[Cell], is_own: bool) -> list[Conditions]:
    """Cells that differ in one feature become one condition."""
    rows = [tuple(frozenset([value]) for value in cell) for cell in cells]
    for axis in range(is_own, len(features)):
        joined: dict[tuple[frozenset[str], ...], frozenset[str]] = defaultdict(frozenset)
        for row in rows:
            joined[row[:axis] + row[axis + 1 :]] |= row[axis]
        rows = [(*rest[:axis], values, *rest[axis:]) for rest, values in joined.items()]
    return [tuple(zip(features, row, strict=True)) for row in rows]


def _subject(feature: Feature) -> str:
    keys = [it for it in feature.path if it not in (UP, str(aspects.FIRST_ITEM), str(aspects.REST))]
    keys = [it for it in keys if it.strip("0123456789.")]  # a term of a number is known by its scale or position
    if feature.aspect == aspects.MARKER or not feature.path or feature.path == (UP,):
        return "wording" if feature.aspect == aspects.MARKER else "place in the meaning"
    if feature.path[-1] == str(aspects.REST):
        return "length of list"
    if not keys and feature.aspect in traits.TRAITS and feature.aspect not in (traits.FIRST, traits.LAST):
        return "number"
    name = keys[-1] if keys else "item"
    return {
        aspects.GIVEN: f"choice of keys ({name})",
        traits.FIRST: f"first letter of {name}",
        traits.LAST: f"last letter of {name}",
    }.get(feature.aspect, name if feature.aspect == aspects.VALUE else f"number for {name}")

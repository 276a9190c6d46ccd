"""Draws JSON meanings that are a small step from a lesson's, and keep to the schema.

A step changes one value, takes a key or an item away, or adds one from a lesson of the same kind. A value may become
any other of its list, taught or not, and a number one that words often treat apart, such as 1, 11 or 22. It is
below 1 only where some lesson's is.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Meaning, from_json, is_json, to_json
from arcspeak_server.meaning.schema import Choice, ListOf, Number, Record, Type, read_schema

TELLING = (1, 2, 3, 4, 5, 11, 12, 14, 21, 22, 25, 101, 112)
"""Between them, these are in every plural category of the whole numbers above nought."""

MOST_VALUES = 12
TRIES = 12
"""For each meaning that is wanted."""

_Path = tuple[str | int, ...]
_Place = tuple[Type | None, str]
"""The type of an object, and one of its keys. The items of a list share its place."""


class Variations:
    def __init__(self, lessons: Sequence[Lesson], schema: str, impossible: Sequence[Meaning] = ()) -> None:
        self._schema = read_schema(schema, checked=True)
        taught = sorted((it.sentence, json.dumps(to_json(it.meaning), sort_keys=True)) for it in lessons)
        self._lessons = [(sentence, it) for sentence, text in taught if self._schema.accepts(it := json.loads(text))]
        self._met: dict[tuple[_Place, type], list[Any]] = defaultdict(list)
        self._key_sets: set[frozenset[str]] = set()
        for _, meaning in self._lessons:
            for _, place, _, value in self._parts(meaning):
                self._met[place, type(value)].append(value)
                self._key_sets |= {frozenset(value)} if isinstance(value, dict) else set()
        met = {it for _, meaning in self._lessons for it in self._pairings(meaning)}
        self._barred = {it for each in filter(is_json, impossible) for it in self._pairings(to_json(each))} - met
        """The pairs of values that may be why a meaning was called impossible."""

    def sample(self, count: int, seed: int = 0) -> dict[Meaning, str]:
        """Up to so many, each with the sentence of the lesson that it is a step from."""
        rng, known = random.Random(seed), [meaning for _, meaning in self._lessons]
        found: dict[Meaning, str] = {}
        for _ in range(count * TRIES if known else 0):
            sentence, meaning = rng.choice(self._lessons)
            path, place, type, value = rng.choice(list(self._parts(meaning)))
            changed = _having(meaning, path, rng.choice(list(self._steps(place, type, value, rng)) or [value]))
            if changed not in known and self._is_well_formed(changed):
                found.setdefault(from_json(changed), sentence)
            if len(found) == count:
                break
        return found

    def _parts(
        self, value: Any, stated: Type | None = None, place: _Place = (None, ""), path: _Path = ()
    ) -> Iterator[tuple[_Path, _Place, Type | None, Any]]:
        type = self._schema.option_for(stated or self._schema.root, value) if stated or not path else None
        yield path, place, type, value
        if isinstance(value, dict):
            fields = {it.name: it.type for it in type.fields} if isinstance(type, Record) else {}
            for key, inner in value.items():
                yield from self._parts(inner, fields.get(key), (type, key), (*path, key))
        elif isinstance(value, list):
            for index, inner in enumerate(value):
                yield from self._parts(inner, type.item if isinstance(type, ListOf) else None, place, (*path, index))

    def _steps(self, place: _Place, stated: Type | None, value: Any, rng: random.Random) -> Iterator[Any]:
        met = self._met[place, type(value)]
        if isinstance(value, dict):
            other = rng.choice([it for it in met if self._schema.admits(stated, it)] if stated else met)
            yield from ({**value, key: inner} for key, inner in other.items() if key not in value)
            yield from ({name: it for name, it in value.items() if name != key} for key in value)
        elif isinstance(value, list):
            yield from [value[:-1]] * (len(value) > 1)
            yield from ([*value, it] for it in rng.choice(met)[-1:] if it not in value)
        elif isinstance(stated, Choice):
            yield from map(json.loads, stated.literals)
        else:
            yield rng.choice(met)
            if isinstance(stated, Number):
                telling = [it for it in (0, *TELLING, *(-it for it in TELLING)) if it <= 2 * max(met)]
                yield from rng.sample([it for it in telling if it > 0 or it >= 2 * min(met)] or met, 1)

    def _is_well_formed(self, meaning: Any) -> bool:
        """Keys must have been met together, since a schema may allow each of them with any other."""
        values = [value for *_, value in self._parts(meaning)]
        objects = [it for it in values if isinstance(it, dict)]
        return (
            len(values) - len(objects) <= MOST_VALUES
            and all(it and all(self._are_met(a, b) for a in it for b in it) for it in objects)
            and self._barred.isdisjoint(self._pairings(meaning))
            and self._schema.accepts(meaning)
        )

    def _are_met(self, key: str, other: str) -> bool:
        return any(key in it and other in it for it in self._key_sets)

    def _pairings(self, meaning: Any) -> Iterator[tuple[tuple[str, str], ...]]:
        for *_, value in self._parts(meaning):
            words = [it for it in value.items() if isinstance(it[1], str)] if isinstance(value, dict) else []
            yield from ((one, other) for one in words for other in words if one < other)


def _having(whole: Any, path: _Path, part: Any) -> Any:
    if not path:
        return part
    copy = whole.copy()
    copy[path[0]] = _having(whole[path[0]], path[1:], part)
    return copy

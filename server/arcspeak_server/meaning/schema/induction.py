"""Induces a JSON Schema from meanings and their sentences, for an author who has written none.

Objects part into kinds by a tag, such as `intent`. A key holds the same type of value wherever it stands, unless the
lessons show otherwise. A string is one of a list, except on plain evidence that any text will do: its values are
copied from the sentences, and hardly ever come twice, or are names or phrases as no list has them.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from arcspeak_server.meaning.schema.kinds import Kind, kinds_of, overlapping
from arcspeak_server.meaning.schema.reading import read_schema
from arcspeak_server.meaning.schema.schema import Schema

_FEW_NAMES, _MANY_WORDS = 3, 6
"""Values seen once that open a slot: of names or phrases, and of plain words."""
_NOVEL_NAMES, _NOVEL_WORDS = 0.45, 0.35
"""The share of a slot's uses that those must be, which estimates how often its next value will be new."""
_NAME_WORDS = 3
"""No list has a member of more words, nor two of so many, nor one that is quoted."""
_LONGEST_LIST = 12
"""More names than there are months open a slot however often each comes, and so do a few if a rare one is a phrase."""
_COPIED = 0.7
_ENOUGH = 5
"""Uses that show a habit, such as that a number is never negative."""
_ITEM = " item"
_QUOTES = frozenset("\"'“”„«»‘’「」『』《》")


class _Use(NamedTuple):
    """One value of one key."""

    key: str
    value: Any
    sentence: str
    owner: int
    """The identity of the object that has it."""


_Place = tuple[str, int]
"""A key, and the kind of object that has it."""


def induce_schema(
    lessons: Iterable[tuple[str, Any]], series: Sequence[Sequence[str]] = (), prompted: Container[str] = ()
) -> Schema:
    """From sentences and their JSON objects, in any order. Every one of the objects keeps to the schema.

    A list that has two values of one of the `series`, such as the days of the week, gets them all. The `prompted`
    sentences answer probes, which reuse the lessons' values, so their repeating a value is no sign of a list.
    """
    ordered = sorted((sentence, json.dumps(value, sort_keys=True)) for sentence, value in lessons)
    uses = [use for sentence, text in ordered for use in _uses("", json.loads(text), sentence, 0)]
    return read_schema(json.dumps(_Induction(uses, series, prompted).source(), ensure_ascii=False), checked=True)


def _uses(key: str, value: Any, sentence: str, owner: int) -> Iterator[_Use]:
    yield _Use(key, value, sentence, owner)
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _uses(name, inner, sentence, id(value))
    elif isinstance(value, list):
        for inner in value:
            yield from _uses(key + _ITEM, inner, sentence, owner)


class _Induction:
    def __init__(self, uses: list[_Use], series: Sequence[Sequence[str]], prompted: Container[str]) -> None:
        self._definitions: dict[str, Any] = {}
        self._series, self._prompted = series, prompted
        plain = (it for it in uses if isinstance(it.value, str) and it.value.isascii() and not _is_name(it))
        words = {(it.key, it.value): it for it in plain}.values()
        self._are_codes = sum(not _is_copied(it) for it in words) > _COPIED * len(words)
        """Whether the values of lists are a program's own codes, so that a value which is copied is hardly one."""
        objects: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for use in uses:
            if isinstance(use.value, dict):
                objects[use.key].append(use.value)
        copied = {use.key for use in uses if _is_name(use)}
        self._kinds: list[Kind] = []
        self._families: dict[str, tuple[str, range]] = {}
        for keys in overlapping({key: {frozenset(it) for it in found} for key, found in objects.items()}):
            first = len(self._kinds)
            self._kinds += kinds_of([it for key in keys for it in objects[key]], copied)
            family = (
                self._new_name(min(keys, key=lambda key: (not key, -len(objects[key]))) or "meaning"),
                range(first, len(self._kinds)),
            )
            self._families |= dict.fromkeys(keys, family)
        kind_of = {id(it): number for number, kind in enumerate(self._kinds) for it in kind.objects}
        self._uses: dict[_Place, list[_Use]] = defaultdict(list)
        for use in uses:
            kind = kind_of.get(use.owner, -1)
            if kind < 0 or use.key not in self._kinds[kind].constants:
                self._uses[use.key, kind].append(use)
        self._strings = self._string_types()
        self._numbers: dict[str, list[float]] = defaultdict(list)
        for use in uses:
            if type(use.value) in (int, float):
                self._numbers[use.key].append(use.value)
        self._highest = dict(_clock_and_calendar(uses, self._numbers))

    def source(self) -> dict[str, Any]:
        for name, numbers in dict.fromkeys(self._families.values()):
            options = [self._record(number) for number in numbers]
            self._definitions[name] = options[0] if len(options) == 1 else {"anyOf": options}
        top = self._type(("", -1)) if self._uses else {"type": "object"}
        if "$ref" in top and json.dumps(top) not in json.dumps(self._definitions):
            top = self._definitions.pop(self._families[""][0])
        header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        return header | top | ({"$defs": dict(sorted(self._definitions.items()))} if self._definitions else {})

    def _new_name(self, key: str) -> str:
        name = stem = "".join(it if it.isalnum() else "_" for it in key) or "value"
        while name in self._definitions:
            name = f"{stem}_{len(self._definitions)}" if name == stem else name + "_"
        self._definitions[name] = None
        return name

    def _record(self, number: int) -> dict[str, Any]:
        objects, constants = self._kinds[number]
        keys = sorted({key for it in objects for key in it}, key=lambda key: (key not in constants, key))
        return {
            "type": "object",
            "properties": {k: {"const": objects[0][k]} if k in constants else self._type((k, number)) for k in keys},
            "required": [key for key in keys if all(key in it for it in objects) and self._is_needed(key, number)],
            "additionalProperties": False,
        }

    def _is_needed(self, key: str, number: int) -> bool:
        """A key that a few objects of one kind all have is optional if other kinds show that it can be."""
        objects, constants = self._kinds[number]
        optional = any(0 < sum(key in it for it in kind.objects) < len(kind.objects) / 2 for kind in self._kinds)
        return key in constants or not optional or len(objects) >= _ENOUGH or len(objects[0]) <= len(constants) + 1

    def _type(self, place: _Place) -> dict[str, Any]:
        key, values = place[0], [use.value for use in self._uses[place]]
        types = set(map(type, values))
        options: list[dict[str, Any]] = [self._strings[place]] if str in types else []
        if types & {int, float}:
            numbers = self._numbers[key]
            whole = all(type(it) is int for it in numbers)
            counts = whole and len(numbers) >= _ENOUGH and min(numbers) >= 0
            lowest = {"minimum": int(0 not in numbers and numbers.count(1) >= _ENOUGH)} if counts else {}
            highest = {"maximum": self._highest[key]} if whole and key in self._highest else {}
            options.append({"type": "integer" if whole else "number", **lowest, **highest})
        if dict in types:
            options.append({"$ref": f"#/$defs/{self._families[key][0]}"})
        if list in types:
            fewest = min(len(it) for it in values if isinstance(it, list))
            items = {"items": self._type(inner)} if (inner := (key + _ITEM, place[1])) in self._uses else {}
            options.append({"type": "array", **items, "minItems": min(fewest, 1 + (len(values) >= _ENOUGH))})
        options += [{"type": name} for kind, name in ((bool, "boolean"), (type(None), "null")) if kind in types]
        return options[0] if len(options) == 1 else {"anyOf": options}

    def _string_types(self) -> dict[_Place, dict[str, Any]]:
        """Places share a type if they have the same key, or several of the same values."""
        strings = {place: [it for it in uses if isinstance(it.value, str)] for place, uses in self._uses.items()}
        by_key: dict[str, dict[_Place, list[_Use]]] = defaultdict(dict)
        for place, uses in sorted(strings.items()):
            if uses:
                by_key[place[0]][place] = uses
        groups = [tuple(group) for places in by_key.values() for group in _alike(places)]
        values = {group: {use.value for place in group for use in strings[place]} for group in groups}
        types: dict[_Place, dict[str, Any]] = {}
        for pool in overlapping(values, least=2):
            seen = sorted({value for group in pool for value in values[group]})
            found = [[use for place in group for use in strings[place]] for group in pool]
            found += filter(None, [[use for use in it if use.sentence not in self._prompted] for it in found])
            opened = any(_is_open(it) or (self._are_codes and _are_copies(it)) for it in found)
            seen = sorted({*seen, *(value for it in self._series if len({*it} & {*seen}) > 1 for value in it)})
            name = self._new_name(pool[0][0][0].removesuffix(_ITEM))
            limits = _digit_pattern(seen) or ({} if opened else {"enum": seen})
            self._definitions[name] = {"type": "string", **limits}
            types |= {place: {"$ref": f"#/$defs/{name}"} for group in pool for place in group}
        return types


def _alike(places: dict[_Place, list[_Use]]) -> list[list[_Place]]:
    """Parts the places of one key where some have a short list of their own, as a status and a label do."""
    quoted = [place for place, uses in places.items() if all(map(_is_quoted, uses))]
    if 0 < len(quoted) < len(places):
        return [quoted, *_alike({place: uses for place, uses in places.items() if place not in quoted})]
    own: list[list[_Place]] = []
    rest: list[_Place] = []
    for group in overlapping({place: {use.value for use in uses} for place, uses in places.items()}):
        values = [use.value for place in group for use in places[place]]
        if len(values) >= max(_ENOUGH, 2 * len(set(values))) and len(set(values)) > 1:
            own.append(group)
        else:
            rest += group
    if len(own) == 1 and not _is_open([use for place in rest for use in places[place]]):
        return [own[0] + rest]
    return own + [rest] * bool(rest)


def _clock_and_calendar(uses: list[_Use], numbers: dict[str, list[float]]) -> Iterator[tuple[str, int]]:
    """The greatest values of keys that are plainly an hour and a minute, as in 7:05, or a month by name and a day."""
    pairs: dict[tuple[str, str], list[tuple[int, int, str]]] = defaultdict(list)
    for use in (it for it in uses if isinstance(it.value, dict)):
        for (key, one), (other_key, other) in permutations(use.value.items(), 2):
            if type(one) is type(other) is int:
                pairs[key, other_key].append((one, other, use.sentence))
    for (key, other_key), found in sorted(pairs.items()):
        greatest = max(numbers[key]), max(numbers[other_key])
        clocks = sum(re.search(rf"(?<!\d)0?{a}:{b:02}(?!\d)", text) is not None for a, b, text in found)
        named = {a for a, b, text in found if str(a) not in re.findall(r"\d+", text) and str(b) in text}
        if clocks and len(found) > 1 and greatest[0] <= 24 and greatest[1] < 60:
            yield from ((key, 24), (other_key, 59))
        elif len(named) >= max(2, len({it[0] for it in found}) / 2) and greatest[0] <= 12 < greatest[1] <= 31:
            yield from ((key, 12), (other_key, 31))


def _digit_pattern(values: list[str]) -> dict[str, Any]:
    """Strings that differ only in several runs of digits, as times and dates do, may have any digits there."""
    layouts = {tuple(re.split("[0-9]+", it)) for it in values}
    if len(values) < _FEW_NAMES or len(layouts) > 1 or len(between := layouts.pop()) < 3:
        return {}
    widths = [sorted(map(len, runs)) for runs in zip(*(re.findall("[0-9]+", it) for it in values), strict=True)]
    runs = [f"[0-9]{{{it[0]}}}" if it[0] == it[-1] > 1 else "[0-9]+" for it in widths]
    return {
        "pattern": "^" + "".join(re.escape(text) + run for text, run in zip(between, [*runs, ""], strict=True)) + "$"
    }


def _is_name(use: _Use) -> bool:
    """Whether it is copied from the sentence, and has a capital or several words, or is an address."""
    value = use.value
    return (
        isinstance(value, str)
        and value in use.sentence
        and (not {" ", "@"}.isdisjoint(value) or value != value.lower())
    )


def _is_open(uses: list[_Use]) -> bool:
    counts = Counter(use.value for use in uses)
    if sum(use.value.casefold() in use.sentence.casefold() for use in uses) < _COPIED * len(uses):
        return False
    once = [use for use in uses if counts[use.value] == 1 and _is_copied(use)]
    named = len(once) >= _FEW_NAMES and sum(map(_is_name, once)) >= 2 and len(once) >= _NOVEL_NAMES * len(uses)
    names = {use.value for use in uses if _is_name(use)}
    named |= len(names) > _LONGEST_LIST or (len(names) >= _ENOUGH and any(" " in use.value for use in once))
    capitalized = {it for it in names if it != it.lower()}
    named |= len(capitalized) >= _FEW_NAMES and any(use.value in capitalized for use in once)
    plain = len(once) == len(uses) > 1 and any(map(_is_quoted, once))
    lengths = [len(it.split()) for it in names]
    plain |= len(counts) > 1 and (max(lengths, default=0) > _NAME_WORDS or lengths.count(_NAME_WORDS) > 1)
    return plain or named or all(map(_is_quoted, uses)) or len(once) >= max(_MANY_WORDS, _NOVEL_WORDS * len(uses))


def _are_copies(uses: list[_Use]) -> bool:
    """Whether all are copied and few repeat. One or two plain words may just be the same in both languages."""
    values = {use.value for use in uses}
    is_plain = len(values) < _FEW_NAMES and all(it.isascii() and it.isalpha() and it.islower() for it in values)
    return all(map(_is_copied, uses)) and len(values) > max(1, len(uses) / 2) and not is_plain


def _is_quoted(use: _Use) -> bool:
    before, _, after = use.sentence.partition(use.value) if use.value else ("", "", "")
    return {before.rstrip()[-1:], after.lstrip()[:1]} <= _QUOTES


def _is_copied(use: _Use) -> bool:
    return bool(use.value) and (use.value in use.sentence or use.sentence.casefold().startswith(use.value.casefold()))

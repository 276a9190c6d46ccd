"""Tells lessons that teach only a word, such as `attic` with {"room": "attic"}, from those that teach a sentence.

Such a word joins the list of values of its key, and changes nothing else.
"""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from arcspeak_server.meaning import literal
from arcspeak_server.meaning.schema import Field, ListOf, Record, Schema


class Entry(NamedTuple):
    key: str
    code: str
    """The literal of its value."""
    text: str


def entries_among(lessons: Sequence[tuple[str, Any]], schema: Schema | None) -> dict[int, Entry]:
    """By position, the lessons whose meaning is one value of a key that whole meanings have, and is no whole itself."""
    leaves = [list(_leaves("", meaning)) for _, meaning in lessons]
    fuller = [meaning for (_, meaning), found in zip(lessons, leaves, strict=True) if len(found) > 1]
    keys = {key for found in leaves if len(found) > 1 for key, _ in found} | (
        {it.name for it in _fields(schema)} if schema else set()
    )
    always = set.intersection(*map(set, fuller)) if fuller else set()
    entries = {}
    for position, ((sentence, meaning), found) in enumerate(zip(lessons, leaves, strict=True)):
        if len(found) == 1 and found[0][0] in keys and not isinstance(found[0][1], list | dict):
            lacks_tag = always.isdisjoint(meaning) and (bool(always) or not any(it.keys() & meaning for it in fuller))
            if not schema.accepts(meaning) if schema else lacks_tag:
                entries[position] = Entry(found[0][0], literal(found[0][1]), sentence.strip())
    return entries


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _leaves(name, inner)
    elif isinstance(value, list) and value:
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value


def has_place(entry: Entry, schema: Schema) -> bool:
    """Whether some object of the schema may have the word's value under its key, or in a list there."""
    value = json.loads(entry.code)
    types = [it for field in _fields(schema) if field.name == entry.key for it in schema.options(field.type)]
    return any(schema.admits(it.item if isinstance(it, ListOf) else it, value) for it in types)


@lru_cache(maxsize=4)
def _fields(schema: Schema) -> list[Field]:
    types, fields = list(schema.options(schema.root)), list[Field]()
    for type in types:
        fields += type.fields if isinstance(type, Record) else ()
        inner = (
            [it.type for it in type.fields]
            if isinstance(type, Record)
            else [type.item]
            if isinstance(type, ListOf)
            else []
        )
        types += [it for each in inner for it in schema.options(each) if it not in types]
    return fields


def with_entries(source: Any, entries: Sequence[Entry]) -> Any:
    """An induced schema, whose lists also have the values of these words."""
    source = json.loads(json.dumps(source))
    values: dict[str, set[str]] = {}
    for entry in entries:
        values.setdefault(entry.key, set()).update([json.loads(entry.code)] * entry.code.startswith('"'))
    for key, keywords in _properties(source):
        for name in _references(keywords) if key in values else ():
            if "enum" in (definition := source["$defs"][name]):
                definition["enum"] = sorted({*definition["enum"], *values[key]})
    return source


def _properties(source: Any) -> Iterator[tuple[str, Any]]:
    for definition in (source, *source.get("$defs", {}).values()):
        for option in definition.get("anyOf", [definition]):
            yield from option.get("properties", {}).items()


def _references(keywords: Any) -> Iterator[str]:
    if "$ref" in keywords:
        yield keywords["$ref"].rpartition("/")[2]
    for inner in [*keywords.get("anyOf", ()), *([keywords["items"]] if "items" in keywords else ())]:
        yield from _references(inner)

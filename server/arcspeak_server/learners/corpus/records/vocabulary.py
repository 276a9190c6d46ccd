"""Tells lessons that teach only a word, such as `attic` with {"room": "attic"}, from those that teach a sentence.

The learner never sees such a word. It is kept beside the networks, as a name.
"""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from arcspeak_server.atn.names import LIKE, Name
from arcspeak_server.meaning import literal
from arcspeak_server.meaning.schema import Field, ListOf, Record, Schema
from arcspeak_server.text import tidy


def names_among(lessons: Sequence[tuple[str, Any]], schema: Schema | None) -> dict[int, Name]:
    """By position, the lessons whose meaning is one value of a key that whole meanings have, and is no whole itself."""
    likes = [str(meaning.get(LIKE) or "") for _, meaning in lessons]
    lessons = [(sentence, {key: it for key, it in meaning.items() if key != LIKE}) for sentence, meaning in lessons]
    leaves = [list(_leaves("", meaning)) for _, meaning in lessons]
    fuller = [meaning for (_, meaning), found in zip(lessons, leaves, strict=True) if len(found) > 1]
    keys = {key for found in leaves if len(found) > 1 for key, _ in found} | (
        {it.name for it in _fields(schema)} if schema else set()
    )
    always = set.intersection(*map(set, fuller)) if fuller else set()
    used = set().union(*fuller)
    names = {}
    for position, ((sentence, meaning), found) in enumerate(zip(lessons, leaves, strict=True)):
        if len(found) == 1 and found[0][0] in keys and not isinstance(found[0][1], list | dict):
            lacks_tag = always.isdisjoint(meaning) and (bool(always) or used.isdisjoint(meaning))
            if likes[position] or (not _is_whole(meaning, schema) if schema else lacks_tag):
                names[position] = Name(found[0][0], tidy(sentence), literal(found[0][1]), likes[position])
    return names


def _is_whole(meaning: Any, schema: Schema) -> bool:
    """The types alone rule most words out, and are far quicker than the whole schema."""
    return schema.admits(schema.root, meaning) and schema.accepts(meaning)


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _leaves(name, inner)
    elif isinstance(value, list) and value:
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value


def has_place(name: Name, schema: Schema) -> bool:
    """Whether some object of the schema may have the word's value under its key, or in a list there."""
    value = json.loads(name.value)
    types = [it for field in _fields(schema) if field.name == name.key for it in schema.options(field.type)]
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


def with_vocabulary(source: Any, names: Sequence[Name]) -> Any:
    """An induced schema, whose lists also have the values of these words."""
    source = json.loads(json.dumps(source))
    values: dict[str, set[str]] = {}
    for key, _, value, _ in names:
        values.setdefault(key, set()).update([json.loads(value)] * value.startswith('"'))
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

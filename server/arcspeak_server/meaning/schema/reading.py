"""Reads a JSON Schema into types, as people, Pydantic and OpenAPI write it.

Keywords that stand beside a union, or in an `allOf`, are folded into each option, so a learner sees only plain
records. References may point anywhere in the same document, and nowhere else.
"""

import json
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.json_notation import parse_json
from arcspeak_server.meaning.literals import literal, shown
from arcspeak_server.meaning.schema.schema import Schema, check_source
from arcspeak_server.meaning.schema.types import Anything, Choice, Field, ListOf, Number, Record, Ref, Text, Type, Union

MAX_TYPES = 20_000
"""Unions within `allOf` multiply, so a short schema can stand for very many types."""

_Keywords = dict[str, Any]

_BY_TYPE = {
    "object": {"properties", "required", "additionalProperties"},
    "array": {"items", "minItems", "maxItems", "uniqueItems"},
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"},
    "string": {"pattern", "minLength", "maxLength"},
}
_SHAPING = {"type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf"}.union(*_BY_TYPE.values())
_ONLY_ENFORCED = {
    *("not", "if", "multipleOf", "contains", "prefixItems", "additionalItems", "unevaluatedItems"),
    *("minProperties", "maxProperties", "patternProperties", "propertyNames", "unevaluatedProperties"),
    *("dependencies", "dependentRequired", "dependentSchemas"),
}
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "schemas")
_DATA = ("enum", "const", "default", "examples", "example")


@lru_cache(maxsize=64)
def read_schema(text: str, *, checked: bool = False) -> Schema:
    """Raise `InvalidInputError` if the text is no usable schema. `checked` says that it has been read before."""
    source = parse_json(text.removeprefix("\ufeff"))
    if not isinstance(source, dict):
        raise InvalidInputError("a schema must be a JSON object")
    try:
        reader = _Reader(source)
        for keywords in list(_subschemas(source)):
            _modernize(keywords)
            reader.check_references(keywords)
        if not checked:
            check_source(source)
        root = reader.type_of(source)
        schema = Schema(source, root, reader.definitions, reader.complete)
        for type in reader.definitions.values():
            schema.options(type)
    except RecursionError:
        raise InvalidInputError("the schema nests too deeply, or refers to itself outside any object or list") from None
    except (TypeError, AttributeError, ValueError) as error:
        raise InvalidInputError(f"the schema is malformed: {str(error)[:100]}") from None
    if not any(isinstance(option, Record | Anything) for option in schema.options(root)):
        raise InvalidInputError("the schema must describe an object, since a JSON meaning is one")
    return schema


def _subschemas(value: Any) -> Iterator[_Keywords]:
    if isinstance(value, dict):
        yield value
        for key, inner in value.items():
            if key not in _DATA:
                yield from _subschemas(list(inner.values()) if key in _NAMED_SCHEMAS and type(inner) is dict else inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _subschemas(inner)


def _modernize(keywords: _Keywords) -> None:
    """OpenAPI 3.0 has `nullable`, and marks an exclusive bound with a boolean."""
    if str(keywords.get("$schema")).rstrip("#").endswith("draft-04/schema"):
        del keywords["$schema"]
    for bound in ("minimum", "maximum"):
        exclusive = f"exclusive{bound.title()}"
        if isinstance(keywords.get(exclusive), bool) and keywords.pop(exclusive) and bound in keywords:
            keywords[exclusive] = keywords.pop(bound)
    if keywords.get("nullable") is True:
        del keywords["nullable"]
        inner = {key: keywords.pop(key) for key in list(keywords) if key in _SHAPING}
        keywords["anyOf"] = [inner, {"type": "null"}]


class _Reader:
    def __init__(self, source: _Keywords) -> None:
        self._source = source
        self._names: dict[str, str] = {}
        self._count = 0
        self.definitions: dict[str, Type] = {}
        self.complete = True

    def check_references(self, keywords: _Keywords) -> None:
        if "$dynamicRef" in keywords or "$recursiveRef" in keywords or ("$id" in keywords and keywords != self._source):
            raise InvalidInputError("the schema has a dynamic reference or an inner $id; use a plain $ref to #/$defs")
        if "$ref" in keywords:
            self._target(keywords["$ref"])

    def type_of(self, keywords: _Keywords | bool) -> Type:
        self._count += 1
        if self._count > MAX_TYPES:
            raise LimitError("the number of types in the schema", MAX_TYPES)
        if isinstance(keywords, bool):
            return Anything() if keywords else Union(())
        self.complete &= _ONLY_ENFORCED.isdisjoint(keywords)
        if "$ref" in keywords:
            rest = _without(keywords, "$ref")
            if _SHAPING.isdisjoint(rest):
                return self._reference(keywords["$ref"])
            return self.type_of(self._merged(self._target(keywords["$ref"]), rest))
        if "allOf" in keywords:
            merged = _without(keywords, "allOf")
            for part in keywords["allOf"]:
                merged = self._merged(merged, part)
            return self.type_of(merged)
        for name in ("oneOf", "anyOf"):
            if name in keywords and not self._only_constrains(keywords, name):
                rest = _without(keywords, name)
                return Union(tuple(self.type_of(self._merged(rest, it)) for it in keywords[name]), name == "oneOf")
        return self._plain(keywords)

    def _only_constrains(self, keywords: _Keywords, name: str) -> bool:
        """A union that only lists which of an object's keys are required does not make several kinds of object."""
        found = "properties" in keywords and all(it.keys() & _SHAPING <= {"required"} for it in keywords[name])
        self.complete &= not found
        return found

    def _plain(self, keywords: _Keywords) -> Type:
        if "const" in keywords or "enum" in keywords:
            values = [keywords["const"]] if "const" in keywords else keywords["enum"]
            scalars = [value for value in values if not isinstance(value, dict | list)]
            strings = keywords.get("type", "string") == "string" and all(isinstance(it, str) for it in values)
            self.complete &= len(keywords.keys() & _SHAPING - {"type"}) == 1 and (strings or "type" not in keywords)
            self.complete &= len(scalars) == len(values)
            choice = Choice(tuple(dict.fromkeys(map(literal, scalars))))
            return choice if len(scalars) == len(values) else Union((choice, Anything()))
        names = keywords.get("type") or [name for name, own in _BY_TYPE.items() if own & keywords.keys()]
        self.complete &= "type" in keywords or not names
        options = tuple(self._of_name(name, keywords) for name in ([names] if isinstance(names, str) else names))
        return Anything() if not options else options[0] if len(options) == 1 else Union(options)

    def _of_name(self, name: str, keywords: _Keywords) -> Type:
        match name:
            case "object":
                return self._record(keywords)
            case "array":
                items = keywords.get("items", True)
                self.complete &= not isinstance(items, list)
                item = Anything() if isinstance(items, list) or "prefixItems" in keywords else self.type_of(items)
                return ListOf(
                    item, keywords.get("minItems", 0), keywords.get("maxItems"), keywords.get("uniqueItems", False)
                )
            case "string":
                pattern, format = keywords.get("pattern", ""), keywords.get("format", "")
                return Text(
                    pattern,
                    format,
                    keywords.get("minLength", 0),
                    keywords.get("maxLength"),
                    keywords.get("x-vocabulary") is True,
                )
            case "integer" | "number":
                return Number(name == "integer", _bound(keywords, "minimum", 1), _bound(keywords, "maximum", -1))
        return Choice(("false", "true") if name == "boolean" else ("null",))

    def _record(self, keywords: _Keywords) -> Record:
        required, others = keywords.get("required", []), keywords.get("additionalProperties", True)
        properties = dict.fromkeys(required, others) | keywords.get("properties", {})
        self.complete &= isinstance(others, bool)
        fields = [
            Field(name, self.type_of(it), name in required, _default(it)) for name, it in sorted(properties.items())
        ]
        return Record(tuple(fields), others is False and "patternProperties" not in keywords)

    def _reference(self, pointer: str) -> Ref:
        if pointer not in self._names:
            name = unquote(pointer.rpartition("/")[2])
            self._names[pointer] = name = pointer if name in self._names.values() else name
            self.definitions[name] = self.type_of(self._target(pointer))
        return Ref(self._names[pointer])

    def _target(self, pointer: str) -> Any:
        if pointer != "#" and not pointer.startswith("#/"):
            raise InvalidInputError(
                f"the schema refers to {shown(pointer)}; only references within it, such as #/$defs/name, are followed"
            )
        target: Any = self._source
        try:
            for step in unquote(pointer).split("/")[1:]:
                target = target[int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, ValueError, TypeError):
            raise InvalidInputError(f"the schema refers to {shown(pointer)}, which it does not define") from None
        return target

    def _merged(self, one: _Keywords | bool, other: _Keywords | bool) -> _Keywords:
        """Keywords that admit at least every value that both admit. What is lost is left to the validator."""
        self.complete &= one is not False and other is not False
        first, second = (it if isinstance(it, dict) else {} for it in (one, other))
        if _SHAPING.isdisjoint(first) or _SHAPING.isdisjoint(second):
            return first | second
        self.complete = False
        if "$ref" in first:
            return self._merged(self._merged(self._target(first["$ref"]), _without(first, "$ref")), second)
        if "$ref" in second:
            return self._merged(second, first)
        merged = first | second
        for name in {"required", "allOf"} & first.keys() & second.keys():
            merged[name] = first[name] + second[name]
        if "properties" in first and "properties" in second:
            mine, theirs = first["properties"], second["properties"]
            both = {name: {"allOf": [mine[name], theirs[name]]} for name in mine.keys() & theirs.keys()}
            merged["properties"] = mine | theirs | both
        return merged


def _without(keywords: _Keywords, name: str) -> _Keywords:
    return {key: value for key, value in keywords.items() if key != name}


def _default(keywords: _Keywords | bool) -> str:
    has_default = isinstance(keywords, dict) and "default" in keywords
    return json.dumps(keywords["default"], ensure_ascii=False) if has_default else ""  # type: ignore[index]


def _bound(keywords: _Keywords, name: str, inward: int) -> float | None:
    bounds = [keywords[name]] if name in keywords else []
    if (exclusive := keywords.get(f"exclusive{name.title()}")) is not None:
        bounds.append(math.nextafter(exclusive, inward * math.inf))
    return max(bounds, key=lambda bound: inward * bound, default=None)

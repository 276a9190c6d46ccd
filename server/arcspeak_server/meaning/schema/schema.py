"""A whole schema: its types, and the check that a value keeps to it.

Types decide most values quickly. The `jsonschema` library is imported only to word a fault, or to enforce a keyword
that the types leave out, such as `minProperties` or `if`.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.checks import too_deep
from arcspeak_server.meaning.literals import literal
from arcspeak_server.meaning.schema.types import Choice, ListOf, Number, Record, Ref, Text, Type, Union

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

_LONGEST_MESSAGE = 200


@dataclass(frozen=True, eq=False)
class Schema:
    source: Mapping[str, Any]
    """The JSON Schema itself."""
    root: Type
    definitions: Mapping[str, Type]
    """What each `Ref` stands for."""
    complete: bool
    """Whether the types say all that the source does."""

    def __str__(self) -> str:
        """The JSON Schema, laid out for a person to edit."""
        return json.dumps(self.source, indent=2, ensure_ascii=False)

    def options(self, type: Type) -> tuple[Type, ...]:
        """What a value of this type may be, with references followed and unions opened."""
        if isinstance(type, Ref):
            return self.options(self.definitions[type.name])
        if isinstance(type, Union):
            return tuple(dict.fromkeys(it for option in type.options for it in self.options(option)))
        return (type,)

    def option_for(self, type: Type, value: Any) -> Type | None:
        """The option that a value is of. Of several records, it is the first that names most of the value's keys."""
        fitting = [option for option in self.options(type) if self.admits(option, value)]
        return max(fitting, key=lambda it: _named_keys(it, value), default=None)

    def admits(self, type: Type, value: Any) -> bool:
        """Whether a value is of a type. Keywords that the types leave out are not checked."""
        match type:
            case Ref(name):
                return self.admits(self.definitions[name], value)
            case Choice():
                return not isinstance(value, dict | list) and _whole_literal(value) in self._literals(type)
            case Record(fields, closed):
                if not isinstance(value, dict) or (closed and _named_keys(type, value) < len(value)):
                    return False
                return all(
                    self.admits(it.type, value[it.name]) if it.name in value else not it.required for it in fields
                )
            case Union(options, exclusive):
                count = sum(self.admits(option, value) for option in options)
                return count == 1 or (count > 1 and not (exclusive and self.complete))
            case ListOf(item, fewest, most, unique):
                sized = isinstance(value, list) and _within(len(value), fewest, most)
                return sized and all(self.admits(item, it) for it in value) and not (unique and _repeats(value))
            case Number(whole, low, high):
                number = isinstance(value, int | float) and not isinstance(value, bool)
                return number and _within(value, low, high) and not (whole and value != int(value))
            case Text(pattern, _, shortest, longest, _):
                sized = isinstance(value, str) and _within(len(value), shortest, longest)
                return sized and (not pattern or re.search(pattern, value) is not None)
        return True

    def accepts(self, value: Any) -> bool:
        """Whether a value keeps to the whole schema."""
        try:
            return self.admits(self.root, value) if self.complete else self._validator.is_valid(value)
        except RecursionError:
            raise too_deep() from None

    def fault(self, value: Any) -> str | None:
        """Where and how a value breaks the schema, as in "at /time/hour: 25 is greater than the maximum of 23"."""
        if self.accepts(value):
            return None
        error = _likeliest(list(self._validator.iter_errors(value)))
        path = "".join(f"/{step}" for step in error.absolute_path)
        message = error.message if len(error.message) <= _LONGEST_MESSAGE else f"it fails the keyword {error.validator}"
        return f"at {path or 'the top'}: {message}"

    @cached_property
    def _literals(self) -> Any:
        return cache(lambda choice: frozenset(_whole_literal(json.loads(it)) for it in choice.literals))

    @cached_property
    def _validator(self) -> "Validator":
        from referencing import Registry

        validator: Validator = validator_class(self.source)(self.source, registry=Registry())  # it fetches nothing
        return validator


def validator_class(source: Mapping[str, Any]) -> Any:
    from jsonschema import Draft202012Validator, validators  # slow to import

    return validators.validator_for(source, default=Draft202012Validator)


def check_source(source: Mapping[str, Any]) -> None:
    """Raise `InvalidInputError` if this is not a JSON Schema."""
    from jsonschema import SchemaError

    try:
        validator_class(source).check_schema(source)
    except SchemaError as error:
        path = "".join(f"/{step}" for step in error.absolute_path) or "the top"
        raise InvalidInputError(f"the schema is malformed at {path}: {error.message[:_LONGEST_MESSAGE]}") from None


def _likeliest(errors: list["ValidationError"]) -> "ValidationError":
    """Of a union's options, the one meant is the one whose type and constants match, and which has fewest faults."""
    error = errors[0]
    options: dict[Any, list[ValidationError]] = {}
    for inner in error.context or ():
        options.setdefault(inner.relative_schema_path[0], []).append(inner)

    def distance(faults: list["ValidationError"]) -> tuple[int, int, int]:
        mistyped = sum(it.validator == "type" and not it.relative_path for it in faults)
        return mistyped, sum(_is_tag(it) for it in faults), len(faults)

    ranked = sorted(options.values(), key=distance)
    if len(ranked) > 1 and distance(ranked[0])[1]:
        tag = next(it for it in ranked[0] if _is_tag(it))
        tag.message = f"{tag.instance!r} is not one of the values that the schema allows"
        return tag
    return _likeliest(ranked[0]) if ranked else error


def _is_tag(error: "ValidationError") -> bool:
    single = error.validator == "enum" and isinstance(error.validator_value, list) and len(error.validator_value) == 1
    return len(error.relative_path) == 1 and (single or error.validator == "const")


def _named_keys(type: Type, value: Any) -> int:
    return sum(field.name in value for field in type.fields) if isinstance(type, Record) else 0


def _whole_literal(value: Any) -> str:
    """To JSON Schema, 2.0 is 2."""
    return literal(int(value) if isinstance(value, float) and value.is_integer() else value)


def _repeats(items: list[Any]) -> bool:
    return any(one == other and (type(one) is bool) == (type(other) is bool) for one, other in combinations(items, 2))


def _within(number: float, low: float | None, high: float | None) -> bool:
    return (low is None or low <= number) and (high is None or number <= high)

"""What a given schema adds to the lessons: values that none of them has, and whether a key takes any text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from arcspeak_server.lenient.records.places import ITEM, Path, key_of
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.meaning.schema import Anything, Choice, ListOf, Record, Schema, Text, Type
from arcspeak_server.text.language import language_of


class Declared(NamedTuple):
    """Of one key, wherever it stands."""

    paths: tuple[Path, ...]
    """The shortest is first."""
    choices: frozenset[str]
    """The literals of its `enum`s."""
    free: bool
    """Whether any text will do."""


def declared_keys(schema: Schema) -> Mapping[str, Declared]:
    found: dict[str, list[tuple[Path, Type]]] = defaultdict(list)
    for path, kind in _scalar_types(schema):
        found[key_of(path)].append((path, kind))
    return {
        key: Declared(
            tuple(dict.fromkeys(path for path, _ in own)),
            frozenset(value for _, kind in own if isinstance(kind, Choice) for value in kind.literals),
            any(isinstance(kind, Anything) or (isinstance(kind, Text) and not kind.listed) for _, kind in own),
        )
        for key, own in found.items()
    }


def names_of(value: str, language: str) -> list[str]:
    """A choice is said by its own name, or by the language's name for a day, a month, a unit and the like."""
    text = value_of(value)
    if not isinstance(text, str):
        return []
    return [value, *map(literal, language_of(language).names(text) if language else ())]


def _scalar_types(schema: Schema) -> Iterator[tuple[Path, Type]]:
    """Breadth first, and into each object or list only once, since a type may contain itself."""
    queue: list[tuple[Path, Type]] = [((), schema.root)]
    entered: set[tuple[Path, Type]] = set()
    for path, kind in queue:
        for option in schema.options(kind):
            if not isinstance(option, Record | ListOf):
                yield from [(path, option)] * bool(path)
            elif (path[-1:], option) not in entered and (path or isinstance(option, Record)):
                entered.add((path[-1:], option))
                if isinstance(option, ListOf):
                    queue.append(((*path, ITEM), option.item))
                else:
                    queue += [((*path, field.name), field.type) for field in option.fields]

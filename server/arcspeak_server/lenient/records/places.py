"""Places in a JSON record.

In `{"items": [{"size": "large"}, {"size": "small"}]}` the second size has the place `("items", 1, "size")`. Its path is
`("items", 0, "size")`, which it shares with the first, and its key is `size`.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from arcspeak_server.meaning import literal

Place = tuple[str | int, ...]
Path = Place
Record = dict[str, Any]
ITEM = 0
"""The step of a path into any item of a list."""


class Link(NamedTuple):
    """The words, from `start` up to `end`, that say the value at a place."""

    start: int
    end: int
    place: Place
    value: str
    """A literal."""
    new: bool = False
    """Whether it is text that was copied, and that no lesson has."""


def walk(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """A JSON value and all that it holds, each with its place."""
    yield place, value
    for step, child in value.items() if isinstance(value, dict) else enumerate(value if type(value) is list else ()):
        yield from walk(child, (*place, step))


def leaves(record: Record) -> list[tuple[Place, str]]:
    """The scalars, as literals."""
    return [(place, literal(value)) for place, value in walk(record) if not isinstance(value, dict | list)]


def path_of(place: Place) -> Path:
    return tuple([step if isinstance(step, str) else ITEM for step in place])


def key_of(place: Place) -> str:
    return next(step for step in reversed(place) if isinstance(step, str))


def text_of(value: Any) -> str:
    """JSON that is the same for equal values. That of a scalar is its literal."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False) if isinstance(value, dict | list) else literal(value)


def extents(links: Iterable[Link]) -> dict[Place, tuple[int, int]]:
    """The words over which each linked value, and each list and object around one, is said. The links are in order."""
    found: dict[Place, tuple[int, int]] = {}
    for link in links:
        for depth in range(1, len(link.place) + 1):
            found[link.place[:depth]] = found.get(link.place[:depth], link)[0], link.end
    return found

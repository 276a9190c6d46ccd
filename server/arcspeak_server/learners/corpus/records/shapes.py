"""The parts of a meaning that words can say, and the kinds of thing that they are.

A shape is one kind of object, list or scalar. An object or a list has slots, and each slot has the shapes that may
fill it. Slots with the same label share their markers, so "at 7" learned for an alarm serves a reminder too.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from arcspeak_server.atn.compounds import SUM
from arcspeak_server.meaning.schema import Anything, Choice, Type


class Sort(StrEnum):
    OBJECT = "object"
    LIST = "list"
    CHOICE = "choice"
    NUMBER = "number"
    TEXT = "text"


SHIFT = "+"
"""Marks a key for words that shift a number: "quarter to nine" has the hour 9, shifted by -1."""
WRAP = "^"
"""Marks a key for words that put the whole object under that key: "not" in "status is not open"."""


class Key(NamedTuple):
    name: str
    mark: str = ""

    def __str__(self) -> str:
        return self.name + self.mark


ITEM = Key("[]")


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    sort: Sort
    type: Type = Anything()
    concept: str = ""
    """Of the node that an object builds. An empty list is an object with no slots."""
    fixed: tuple[tuple[str, str], ...] = ()
    """Keys that always have one literal, such as an intent. The object's own words say them."""

    def __repr__(self) -> str:
        return self.name

    @property
    def is_scalar(self) -> bool:
        return self.sort not in (Sort.OBJECT, Sort.LIST)


class Slot(NamedTuple):
    key: Key
    label: str
    options: tuple[Shape, ...]
    required: bool = False
    default: str = ""
    """As JSON text."""


class Shapes(NamedTuple):
    tops: tuple[Shape, ...]
    slots: Mapping[Shape, Mapping[Key, Slot]]

    def wrappers(self, inner: Shape, flag: Key) -> list[Shape]:
        """The objects that a flag in another stands for."""
        key = Key(flag.name)
        return [it for it, slots in self.slots.items() if list(slots) == [key] and inner in slots[key].options]

    def rivals(self, shape: Shape, key: Key) -> list[Slot]:
        """The other slots of an object that could take the same words for their value."""
        kinds = {it: self._kinds(slot, 2) for it, slot in self.slots[shape].items()}
        return [slot for it, slot in self.slots[shape].items() if it != key and kinds[it] & kinds[key]]

    def _kinds(self, slot: Slot, depth: int) -> set[object]:
        found: set[object] = set()
        for it in slot.options:
            if it.sort == Sort.LIST or it.concept == SUM:
                found.update(*(self._kinds(inner, depth - 1) for inner in self.slots[it].values() if depth))
            else:
                found.update(it.type.literals if isinstance(it.type, Choice) else [it.sort if it.is_scalar else it])
        return found - {"true", "false", "null"}

    def __str__(self) -> str:
        return "\n".join(
            f"{shape}: " + ", ".join(f"{key}{'?' * (not it.required)} {list(it.options)}" for key, it in slots.items())
            for shape, slots in self.slots.items()
        )


@dataclass(frozen=True, eq=False)
class Node:
    """One value of a lesson's meaning."""

    shape: Shape
    code: str
    """The value as JSON text, which for a scalar is its literal."""
    parts: tuple[tuple[Key, "Node"], ...] = ()
    wrapper: Shape | None = None
    """The shape of the object that the meaning has around this one, if a flag among the parts stands for it."""

    @property
    def outer(self) -> Shape:
        """The shape that its owner sees."""
        return self.wrapper or self.shape

    @property
    def value(self) -> Any:
        return json.loads(self.code)

    def walk(self) -> Iterator[tuple["Node", Key, "Node"]]:
        """Each node below this one, with its owner and its key there. Owners come first."""
        for key, part in self.parts:
            yield self, key, part
            yield from part.walk()

"""The types of JSON values. They hold those keywords of a schema that can guide learning.

They are frozen and compare by content. A type that contains itself does so through a `Ref`.
"""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Anything:
    """A value of which the schema says nothing."""


@dataclass(frozen=True)
class Choice:
    """One of a list of scalars: an `enum`, a `const`, a boolean or null."""

    literals: tuple[str, ...]
    """As `meaning.literal` writes them: `"red"` with its quotes, `3`, `true`."""


@dataclass(frozen=True)
class Number:
    whole: bool = False
    low: float | None = None
    high: float | None = None
    """Both bounds are inclusive. An exclusive one is kept as the nearest value within it."""


@dataclass(frozen=True)
class Text:
    pattern: str = ""
    format: str = ""
    shortest: int = 0
    longest: int | None = None
    listed: bool = False
    """Whether only the values that are taught are read, though any is valid: `"x-vocabulary": true`."""


@dataclass(frozen=True)
class ListOf:
    item: "Type"
    fewest: int = 0
    most: int | None = None
    unique: bool = False


@dataclass(frozen=True)
class Field:
    name: str
    type: "Type"
    required: bool = False
    default: str = ""
    """As JSON text; empty if there is none."""


@dataclass(frozen=True)
class Record:
    """An object. Its fields are in the order of their names."""

    fields: tuple[Field, ...] = ()
    closed: bool = False
    """Whether other keys are forbidden."""

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)


@dataclass(frozen=True)
class Union:
    options: tuple["Type", ...]
    exclusive: bool = False
    """Whether a value must be of exactly one option, as for `oneOf`."""


@dataclass(frozen=True)
class Ref:
    """Stands for `Schema.definitions[name]`."""

    name: str


Type: TypeAlias = Anything | Choice | Number | Text | ListOf | Record | Union | Ref

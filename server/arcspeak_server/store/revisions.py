"""A revision as readers see it, and as it is stored."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn
from arcspeak_server.store.history import Taught


class Settings(NamedTuple):
    """What is fixed when a grammar is created."""

    learner: str
    description: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """What a listing says of a revision."""

    name: str
    number: int
    position: int
    """How many revisions of the grammar precede it."""
    settings: Settings
    created: str
    """RFC 3339, in UTC. Empty for the revision that came with the package."""
    summary: str
    lesson_count: int
    bundled: bool
    """It came with the package."""
    stamp: str
    """Random, so that a cache is right even after the database is put back from a backup."""

    @property
    def first_number(self) -> int:
        """That of the grammar's first revision. It tells a grammar from an earlier one of the same name."""
        return self.number - self.position


class Draft(NamedTuple):
    """Marks a revision whose own networks are not learned yet. It has those of an earlier one, extended."""

    writes: int
    """Since that earlier revision, this one's included."""
    misread: bool
    missaid: bool
    """Whether one of those writes showed that the earlier networks understand, or speak, wrongly."""

    @classmethod
    def in_snapshot(cls, data: dict[str, Any]) -> "Draft | None":
        return cls(*data["draft"]) if "draft" in data else None


@dataclass(frozen=True, slots=True)
class Revision(Entry):
    """All that is needed to answer from a revision. Its lessons are loaded apart, by `Store.taught`."""

    atn: Atn
    dictionary: str
    schema: str
    language: str
    guard: Any
    """The guard's state, as JSON values."""
    draft: Draft | None


class Given(NamedTuple):
    """What a grammar is told beside its lessons. Each snapshot repeats it, so that a reader need not load those."""

    dictionary: str
    schema: str
    language: str

    @classmethod
    def of(cls, taught: Taught) -> "Given":
        return cls(taught.dictionary, taught.schema, taught.language)

    @classmethod
    def in_snapshot(cls, data: dict[str, Any]) -> "Given":
        """A snapshot of format 1 has only the dictionary."""
        return cls(*(data.get(name, "") for name in cls._fields))


class Snapshot(NamedTuple):
    """What is stored of a revision for readers, beside its events."""

    atn: Atn
    given: Given
    guard: Any
    """The guard's state, as JSON values."""
    draft: Draft | None = None


def revision_at(entry: Entry, snapshot: Snapshot) -> Revision:
    atn, given, guard, draft = snapshot
    about = {field.name: getattr(entry, field.name) for field in fields(Entry)}
    return Revision(**about, atn=atn, **given._asdict(), guard=guard, draft=draft)


class Derived(NamedTuple):
    """What can be worked out again from a revision, such as its lenient model. It is never copied or exported."""

    edition: str
    """Of the code that can read it."""
    data: bytes


class Synced(NamedTuple):
    """What a grammar's folder held at its last sync. A sync that changes nothing leaves it too, but no revision."""

    number: int
    """The revision that the sync left."""
    hashes: bytes
    """One for each lesson, verdict and setting."""


class Record(NamedTuple):
    """A revision as it is stored, copied and exported. It does not depend on the grammar's name or numbering."""

    created: str
    summary: str
    lesson_count: int
    events: bytes
    snapshot: bytes
    """The `Snapshot`, packed as a difference from an earlier record's."""
    settled: bytes | None = None
    """If that snapshot is a draft: the one that took its place, once it is learned, as a difference from it."""

"""A revision as readers see it, and as it is stored."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn
from arcspeak_server.store.packing import laid_out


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


@dataclass(frozen=True, slots=True)
class Revision(Entry):
    """All that is needed to answer from a revision. Its lessons are loaded apart, by `Store.taught`."""

    atn: Atn
    dictionary: str
    guard: Any
    """The guard's state, as JSON values."""


def revision_at(entry: Entry, atn: Atn, dictionary: str, guard: Any) -> Revision:
    about = {field.name: getattr(entry, field.name) for field in fields(Entry)}
    return Revision(**about, atn=atn, dictionary=dictionary, guard=guard)


class Record(NamedTuple):
    """A revision as it is stored, copied and exported. It does not depend on the grammar's name or numbering."""

    created: str
    summary: str
    lesson_count: int
    events: bytes
    snapshot: bytes
    """The ATN, the dictionary and the guard's state, packed as a difference from an earlier record's."""


def snapshot_of(atn_data: Any, dictionary: str, guard: Any) -> bytes:
    return laid_out({"atn": atn_data, "dictionary": dictionary, "guard": guard})

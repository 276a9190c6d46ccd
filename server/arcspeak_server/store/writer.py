"""One write to a grammar, made while no other writer has its turn. Nothing is stored before `commit`."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import NotFoundError
from arcspeak_server.store.event_codec import events_data
from arcspeak_server.store.history import Event, Taught, restored
from arcspeak_server.store.loader import Loader
from arcspeak_server.store.packing import base_of, chain_to, json_bytes, pack
from arcspeak_server.store.revisions import (
    Derived,
    Draft,
    Entry,
    Given,
    Record,
    Revision,
    Settings,
    Snapshot,
    Synced,
    revision_at,
)
from arcspeak_server.store.snapshots import write_snapshot
from arcspeak_server.store.tables import Request, Tables


class Rewritten(NamedTuple):
    """A revision that takes the place of another."""

    events: Sequence[Event]
    taught: Taught
    atn: Atn
    guard: Any
    summary: str
    created: str


class Writer:
    def __init__(
        self, tables: Tables, loader: Loader, name: str, request: Request, create: Settings | None, check: Check
    ) -> None:
        self._check = check
        self._tables, self._loader, self._name, self._request = tables, loader, name, request
        self._head = tables.entry(name)
        settings = self._head.settings if self._head else create
        self.reply = tables.reply(name, request)
        """If the request has been applied already, the reply that it got."""
        if settings is None:
            raise missing(name)
        self.settings = settings
        self.number = (self._head.number if self._head else tables.last_number(name)) + 1
        """The number that `commit` will give."""
        self.synced: Synced | None = None
        """Set by a sync, to be stored with its commit."""

    @property
    def head(self) -> Revision | None:
        """None if this write creates the grammar."""
        return self._loader.revision(self._head) if self._head else None

    @property
    def taught(self) -> Taught:
        return self._loader.taught(self._head) if self._head else Taught(frozenset(self.settings.options))

    def last_sync(self) -> Synced | None:
        return self._tables.synced(self._name)

    def history(self) -> list[list[Event]]:
        """The events of each revision, oldest first."""
        return self._loader.events(self._head, 0) if self._head else []

    def after(self, events: Sequence[Event]) -> Taught:
        """What would stand after these events: the course and the verdicts to learn from."""
        return self.taught.after(events, {position: self._earlier(position) for position in restored(events)})

    def _earlier(self, position: int) -> Taught:
        head = self._head
        entry = head and position >= 0 and self._tables.entry(self._name, head.first_number + position)
        if not entry:
            raise NotFoundError(f"the grammar {self._name!r} has no such revision")
        return self._loader.taught(entry)

    def commit(
        self,
        events: Sequence[Event],
        atn: Atn,
        summary: str,
        *,
        guard: Any = None,
        reply: bytes = b"",
        derived: Derived | None = None,
        draft: Draft | None = None,
    ) -> Revision:
        """Store the next revision, and the reply for a retry of the request, in one transaction."""
        taught = self.after(events)
        position = self._head.position + 1 if self._head else 0
        head = self._loader.cached(self._name, self._head.stamp) if self._head else None
        snapshot = Snapshot(atn, Given.of(taught), guard, draft)
        written = write_snapshot(snapshot, head.atn if head else None)
        base = self._tables.snapshot(self._head, base_of(position)) if self._head else b""
        created = now()
        count = len(taught.lessons)
        record = Record(created, summary, count, pack(json_bytes(events_data(events))), pack(written, base))
        (stamp,) = self._append([record], position, reply, derived)
        entry = Entry(self._name, self.number, position, self.settings, created, summary, count, False, stamp)
        self._loader.keep_taught(entry, taught)
        return self._loader.keep(revision_at(entry, snapshot), len(written))

    def commit_nothing(self, reply: bytes) -> None:
        """End a write that had nothing new in it. A late retry then gets this reply, whatever has changed since."""
        if self._head and (self._request.id or self.synced):
            self._append([], self._head.position + 1, reply)

    def rewrite(self, start: int, revisions: Iterable[Rewritten], reply: bytes) -> None:
        """Replace the revisions from a position on, and add one more, in one transaction. The old ones are scrubbed."""
        assert self._head
        bases = {position: self._tables.snapshot(self._head, position) for position in chain_to(start)[:-1]}
        records = []
        for position, (events, taught, atn, guard, summary, created) in enumerate(revisions, start):
            snapshot = write_snapshot(Snapshot(atn, Given.of(taught), guard))
            packed = pack(snapshot, bases.get(base_of(position), b""))
            records.append(Record(created, summary, len(taught.lessons), pack(json_bytes(events_data(events))), packed))
            bases = {base: bases[base] for base in chain_to(position)[:-1]} | {position: snapshot}
        self._append(records, start, reply)
        self._tables.database.scrub()

    def _append(self, records: list[Record], position: int, reply: bytes, derived: Derived | None = None) -> list[str]:
        return self._tables.append(
            self._name,
            self.settings,
            records,
            last_number=self.number - 1,
            number=self._head.first_number + position if self._head else self.number,
            position=position,
            derived=derived,
            synced=self.synced,
            replies=[(self._request, reply)] if self._request.id else [],
            check=self._check,
        )


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def missing(name: str) -> NotFoundError:
    return NotFoundError(f"there is no grammar {name!r}")

"""Rebuilds revisions and their lessons from the tables, and keeps those in use."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from arcspeak_server.atn.compiled.tables import share_tables
from arcspeak_server.collecting import hardly_collecting
from arcspeak_server.store.cache import Cache
from arcspeak_server.store.event_codec import read_events
from arcspeak_server.store.history import Event, Taught, replay, restored
from arcspeak_server.store.packing import unpack, value_in
from arcspeak_server.store.revisions import Entry, Revision, revision_at
from arcspeak_server.store.snapshots import read_snapshot
from arcspeak_server.store.tables import Tables

REVISIONS_SHARE, LESSONS_SHARE, EDITIONS_SHARE = 0.5, 0.15, 0.01
"""Of the memory for caches. The service has the rest, for guards and lenient models."""
BYTES_PER_EDITION = 250
BYTES_PER_JSON_BYTE = 40
BYTES_PER_LESSON = 1_500
BYTES_PER_GRAMMAR = 100_000
"""Estimates of the memory that a revision takes once it is compiled and in use, and that its lessons take."""
LOADING_SECONDS = 5
"""A reader waits no longer for another to load a revision, since that one may need its database connection."""


class Loader:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._revisions: Cache[Revision] = Cache(REVISIONS_SHARE)
        """A grammar's latest by its name, so that each new one takes the place of the last; others by their stamps."""
        self._taught: Cache[tuple[Entry, Taught]] = Cache(LESSONS_SHARE)
        """By name: the latest that was asked for, from which later revisions are reached by their events alone."""
        self._editions: Cache[int] = Cache(EDITIONS_SHARE)
        self._loading: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def cached(self, name: str, stamp: str) -> Revision | None:
        latest = self._revisions.get(name)
        return latest if latest and latest.stamp == stamp else self._revisions.get(f"@{stamp}")

    @contextmanager
    def _one_at_a_time(self, key: str) -> Iterator[None]:
        """Readers who come for the same new thing wait for one of them to load it."""
        with self._lock:
            loading = self._loading.setdefault(key, threading.Lock())
        acquired = loading.acquire(timeout=LOADING_SECONDS)
        try:
            yield
        finally:
            if acquired:
                loading.release()

    def revision(self, entry: Entry, *, pinned: bool = False) -> Revision:
        with self._one_at_a_time(entry.stamp):
            if cached := self.cached(entry.name, entry.stamp):
                return cached
            snapshot = self._tables.current_snapshot(entry)
            latest = self._revisions.get(entry.name)
            revision = revision_at(entry, read_snapshot(snapshot, latest.atn if latest else None))
            return self.keep(revision, len(snapshot), pinned=pinned)

    def edition(self, entry: Entry) -> int:
        """That of its ATN, which is not built or kept, since a listing asks this of every grammar."""
        if cached := self.cached(entry.name, entry.stamp):
            return cached.atn.edition
        if (edition := self._editions.get(entry.stamp)) is None:
            edition = value_in(self._tables.snapshot(entry, entry.position))["atn"].get("edition", 0)
        return self._editions.put(entry.stamp, edition, BYTES_PER_EDITION)

    def keep(self, revision: Revision, size: int, *, pinned: bool = False) -> Revision:
        """Cache a revision whose snapshot has so many bytes. One that was `pinned` does not take the place of the
        latest."""
        if latest := self._revisions.get(revision.name):
            share_tables(revision.atn, latest.atn)
        key = f"@{revision.stamp}" if pinned else revision.name
        return self._revisions.put(key, revision, BYTES_PER_GRAMMAR + BYTES_PER_JSON_BYTE * size)

    def taught(self, entry: Entry) -> Taught:
        with self._one_at_a_time(f"lessons {entry.stamp}"):
            return self._load_taught(entry)

    def _load_taught(self, entry: Entry) -> Taught:
        known, taught = self._taught.get(entry.name) or (None, Taught())
        if known and known.stamp == entry.stamp:
            return taught
        if known and self._tables.stamp(known.name, known.number) == known.stamp:
            if known.number > entry.number:
                return self._replay(entry)
            events = [event for batch in self.events(entry, known.position + 1) for event in batch]
            if not restored(events):
                return self.keep_taught(entry, taught.after(events))
        return self.keep_taught(entry, self._replay(entry))

    def keep_taught(self, entry: Entry, taught: Taught) -> Taught:
        return self._taught.put(entry.name, (entry, taught), BYTES_PER_LESSON * (taught.size + 1))[1]

    def _replay(self, entry: Entry) -> Taught:
        with hardly_collecting():
            return replay(frozenset(entry.settings.options), self.events(entry, 0))

    def events(self, entry: Entry, start: int) -> list[list[Event]]:
        """Those of each revision from a position up to the entry."""
        return [read_events(json.loads(unpack(events))) for events in self._tables.events(entry, start)]

"""Rebuilds revisions and their lessons from the tables, and keeps those in use."""

import json
import threading
from typing import Any
from weakref import WeakValueDictionary

from arcspeak_server.atn import from_data
from arcspeak_server.store.cache import Cache
from arcspeak_server.store.event_codec import read_events
from arcspeak_server.store.history import Event, Taught, replay, restored
from arcspeak_server.store.packing import unpack, value_in
from arcspeak_server.store.revisions import Entry, Given, Revision, revision_at
from arcspeak_server.store.tables import Tables

CACHED_BYTES = 32 << 20
"""Revisions kept, by the size of their JSON. Loaded and compiled, they take many times as much memory."""
CACHED_REVISIONS = 64
CACHED_LESSONS = 100_000
CACHED_HISTORIES = 16


class Loader:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._revisions: Cache[Revision] = Cache(CACHED_BYTES, CACHED_REVISIONS)
        """A grammar's latest by its name, so that each new one takes the place of the last; others by their stamps."""
        self._taught: Cache[tuple[Entry, Taught]] = Cache(CACHED_LESSONS, CACHED_HISTORIES)
        """By name: the latest that was asked for, from which later revisions are reached by their events alone."""
        self._loading: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def cached(self, name: str, stamp: str) -> Revision | None:
        latest = self._revisions.get(name)
        return latest if latest and latest.stamp == stamp else self._revisions.get(f"@{stamp}")

    def revision(self, entry: Entry, *, pinned: bool = False) -> Revision:
        """Readers who come for the same new revision wait for one of them to load it."""
        with self._lock:
            loading = self._loading.setdefault(entry.stamp, threading.Lock())
        with loading:
            if cached := self.cached(entry.name, entry.stamp):
                return cached
            snapshot = self._tables.snapshot(entry, entry.position)
            data = value_in(snapshot)
            revision = revision_at(entry, from_data(data["atn"]), Given.in_snapshot(data), data["guard"])
            return self.keep(revision, len(snapshot), pinned=pinned)

    def keep(self, revision: Revision, size: int, *, pinned: bool = False) -> Revision:
        return self._revisions.put(f"@{revision.stamp}" if pinned else revision.name, revision, size)

    def taught(self, entry: Entry) -> Taught:
        known, taught = self._taught.get(entry.name) or (None, Taught())
        if known and known.stamp == entry.stamp:
            return taught
        if known and self._tables.stamp(known.name, known.number) == known.stamp:
            if known.number > entry.number:
                return self._replay(entry)
            events = [event for batch in self._events(entry, known.position + 1) for event in batch]
            if not restored(events):
                return self.keep_taught(entry, taught.after(events))
        return self.keep_taught(entry, self._replay(entry))

    def keep_taught(self, entry: Entry, taught: Taught) -> Taught:
        return self._taught.put(entry.name, (entry, taught), len(taught.lessons))[1]

    def _replay(self, entry: Entry) -> Taught:
        return replay(frozenset(entry.settings.options), self._events(entry, 0))

    def _events(self, entry: Entry, start: int) -> list[list[Event]]:
        return [read_events(json.loads(unpack(events))) for events in self._tables.events(entry, start)]

"""Every query on the store's tables. Each write is one transaction."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.errors import ConflictError, UnavailableError
from arcspeak_server.store import bundled, packing, schema
from arcspeak_server.store.database import Database, Execute
from arcspeak_server.store.revisions import Derived, Entry, Record, Settings, Synced

_HEAD = "SELECT stamp FROM arcspeak_revisions WHERE grammar = ? ORDER BY number DESC LIMIT 1"
_PINNED = "SELECT stamp FROM arcspeak_revisions WHERE grammar = ? AND number = ?"
_ENTRIES = """SELECT name, number, position, settings, created, summary, lesson_count, stamp
    FROM arcspeak_grammars JOIN arcspeak_revisions ON grammar = name WHERE """
_MAX_NUMBER = 2**63 - 1
DERIVED_KEPT = 3
"""For each grammar, the latest to be stored."""


class Request(NamedTuple):
    """A write that may be retried."""

    id: str
    fingerprint: bytes
    """Tells a retry from another write under the same id."""

    @property
    def key(self) -> bytes:
        return hashlib.sha256(self.id.encode()).digest()


NO_REQUEST = Request("", b"")


class Tables:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._query = database.query

    def stamp(self, name: str, number: int) -> str | None:
        """The one query that a read makes once its revision is cached."""
        rows = self._query(_PINNED, name, min(number, _MAX_NUMBER)) if number else self._query(_HEAD, name)
        return rows[0][0] if rows else None

    def entry(self, name: str, number: int = 0) -> Entry | None:
        if number:
            found = self._entries("name = ? AND number = ?", name, min(number, _MAX_NUMBER))
        else:
            found = self._entries("name = ? AND number = last_number", name)
        return found[0] if found else None

    def heads(self) -> list[Entry]:
        return self._entries("number = last_number")

    def entries(self, name: str) -> list[Entry]:
        return self._entries("name = ? ORDER BY number", name)

    def _entries(self, condition: str, *parameters: Any) -> list[Entry]:
        return [_entry(*row) for row in self._query(_ENTRIES + condition, *parameters)]

    def last_number(self, name: str) -> int:
        rows = self._query("SELECT last_number FROM arcspeak_grammars WHERE name = ?", name)
        return rows[0][0] if rows else 0

    def snapshot(self, entry: Entry, position: int) -> bytes:
        """That which was written with the revision at a position in the entry's history. Later ones lean on it."""
        numbers = [entry.first_number + step for step in packing.chain_to(position)]
        places = ", ".join("?" * len(numbers))
        snapshot = b""
        for (difference,) in self._whole("snapshot", f"IN ({places})", entry, numbers, len(numbers)):
            snapshot = packing.unpack(difference, snapshot)
        return snapshot

    def current_snapshot(self, entry: Entry) -> bytes:
        """The entry's own, or what took its place if it was a draft."""
        [(settled,)] = self._since("settled", entry, entry.position)
        written = self.snapshot(entry, entry.position)
        return packing.unpack(settled, written) if settled else written

    def settle(self, draft: Entry, snapshot: bytes) -> None:
        """Unless the revision has been settled, deleted or rewritten meanwhile. It gets a new stamp."""
        packed = packing.pack(snapshot, self.snapshot(draft, draft.position))
        sql = "UPDATE arcspeak_revisions SET settled = ?, stamp = ? WHERE grammar = ? AND number = ? AND stamp = ?"
        with self.database.transaction() as execute:
            schema.checked_version(execute)
            execute(sql, packed, _new_stamp(), draft.name, draft.number, draft.stamp)

    def events(self, entry: Entry, start: int = 0) -> list[bytes]:
        """Those of each revision from a position up to the entry."""
        return [events for (events,) in self._since("events", entry, start)]

    def records(self, entry: Entry) -> list[Record]:
        rows = self._since("created, summary, lesson_count, events, snapshot, settled", entry, 0)
        return [Record(created, json.loads(summary), *rest) for created, summary, *rest in rows]

    def _since(self, columns: str, entry: Entry, start: int) -> list[Any]:
        numbers = [entry.first_number + start, entry.number]
        return self._whole(columns, "BETWEEN ? AND ?", entry, numbers, entry.position - start + 1)

    def _whole(self, columns: str, condition: str, entry: Entry, numbers: list[int], count: int) -> list[Any]:
        sql = f"SELECT {columns} FROM arcspeak_revisions WHERE grammar = ? AND number {condition} ORDER BY number"
        rows = self._query(sql, entry.name, *numbers)
        if len(rows) != count:
            raise UnavailableError(f"the grammar {entry.name!r} was deleted while it was being read")
        return rows

    def reply(self, name: str, request: Request) -> bytes | None:
        """The reply that the request got, if it has been applied already."""
        if not request.id:
            return None
        sql = "SELECT fingerprint, reply FROM arcspeak_requests WHERE grammar = ? AND id = ?"
        for fingerprint, reply in self._query(sql, name, request.key):
            if not reply:
                raise ConflictError(
                    f"a write with this request id was applied, and the grammar {name!r} has since been deleted or "
                    "had lessons erased; give a new id to write again"
                )
            if fingerprint != request.fingerprint:
                raise ConflictError("the request id has already been used for a different write to this grammar")
            return packing.unpack(reply)
        return None

    def append(
        self,
        name: str,
        settings: Settings,
        records: Sequence[Record],
        *,
        last_number: int,
        number: int,
        position: int,
        replies: Iterable[tuple[Request, bytes]] = (),
        derived: Derived | None = None,
        synced: Synced | None = None,
        check: Check = no_check,
    ) -> list[str]:
        """Add revisions from a number and a position on, if `last_number` still stands. Gives their stamps.

        Any revisions that had those numbers are removed, with the replies that may quote them.
        """
        stamps = [_new_stamp() for _ in records]
        with self.database.transaction(check) as execute:
            schema.checked_version(execute)
            rewriting = number <= last_number
            _advance(execute, name, settings, (last_number, position == 0 and not rewriting), number + len(records) - 1)
            if rewriting:
                _remove(execute, name, number)
            for step, (stamp, (created, summary, *rest)) in enumerate(zip(stamps, records, strict=True)):
                row = (name, number + step, position + step, stamp, created, json.dumps(summary), *rest)
                execute("INSERT INTO arcspeak_revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            for request, reply in replies:
                _insert_reply(execute, name, request, reply)
            if derived:
                _insert_derived(execute, name, stamps[-1], derived)
            if synced:
                execute("DELETE FROM arcspeak_syncs WHERE grammar = ?", name)
                execute("INSERT INTO arcspeak_syncs VALUES (?, ?, ?)", name, *synced)
        return stamps

    def synced(self, name: str) -> Synced | None:
        rows = self._query("SELECT number, hashes FROM arcspeak_syncs WHERE grammar = ?", name)
        return Synced(rows[0][0], bytes(rows[0][1])) if rows else None

    def derived(self, entry: Entry, edition: str) -> bytes | None:
        sql = "SELECT data FROM arcspeak_derived WHERE grammar = ? AND stamp = ? AND edition = ?"
        rows = self._query(sql, entry.name, entry.stamp, edition)
        return bytes(rows[0][0]) if rows else None

    def last_derived(self, entry: Entry) -> Entry | None:
        """The latest revision up to this one that has any, of whatever edition."""
        has_some = "stamp IN (SELECT stamp FROM arcspeak_derived WHERE grammar = ?)"
        condition = f"name = ? AND number <= ? AND {has_some} ORDER BY number DESC LIMIT 1"
        return next(iter(self._entries(condition, entry.name, entry.number, entry.name)), None)

    def keep_derived(self, entry: Entry, derived: Derived) -> None:
        """Unless the revision has been deleted or rewritten meanwhile. The grammar's row is locked to be sure."""
        with self.database.transaction() as execute:
            schema.checked_version(execute)
            execute("UPDATE arcspeak_grammars SET last_number = last_number WHERE name = ?", entry.name)
            if execute(_PINNED, entry.name, entry.number) == [(entry.stamp,)]:
                _insert_derived(execute, entry.name, entry.stamp, derived)

    def delete(self, name: str, check: Check, request: Request) -> None:
        with self.database.transaction(check) as execute:
            schema.checked_version(execute)
            execute("UPDATE arcspeak_grammars SET settings = '' WHERE name = ?", name)
            _remove(execute, name, 0)
            if request.id:
                _insert_reply(execute, name, request, b"deleted")


def _new_stamp() -> str:
    return os.urandom(12).hex()


def _insert_reply(execute: Execute, name: str, request: Request, reply: bytes) -> None:
    row = (name, request.key, request.fingerprint, packing.pack(reply))
    execute("INSERT INTO arcspeak_requests VALUES (?, ?, ?, ?)", *row)


def _insert_derived(execute: Execute, name: str, stamp: str, derived: Derived) -> None:
    turn = execute("SELECT COALESCE(MAX(turn), 0) + 1 FROM arcspeak_derived WHERE grammar = ?", name)[0][0]
    row = (name, stamp, derived.edition, turn, derived.data)
    execute("INSERT INTO arcspeak_derived VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", *row)
    execute("DELETE FROM arcspeak_derived WHERE grammar = ? AND turn <= ?", name, turn - DERIVED_KEPT)


def _remove(execute: Execute, name: str, first_number: int) -> None:
    """The hashes of the request ids stay, so that a late retry cannot bring back what was removed."""
    execute("DELETE FROM arcspeak_revisions WHERE grammar = ? AND number >= ?", name, first_number)
    execute("DELETE FROM arcspeak_derived WHERE grammar = ?", name)
    execute("DELETE FROM arcspeak_syncs WHERE grammar = ?", name)
    execute("UPDATE arcspeak_requests SET fingerprint = ?, reply = ? WHERE grammar = ?", b"", b"", name)


def _advance(execute: Execute, name: str, settings: Settings, expected: tuple[int, bool], last_number: int) -> None:
    """`expected` is the last number, and whether the name is free. They differ if the writer lost its turn unawares."""
    lock_the_row = """INSERT INTO arcspeak_grammars (name, last_number, settings) VALUES (?, 0, '')
        ON CONFLICT (name) DO UPDATE SET last_number = arcspeak_grammars.last_number"""
    execute(lock_the_row, name)
    if execute("SELECT last_number, settings = '' FROM arcspeak_grammars WHERE name = ?", name) != [expected]:
        raise UnavailableError(f"the grammar {name!r} changed under this write, which was not applied; try again")
    sql = "UPDATE arcspeak_grammars SET last_number = ?, settings = ? WHERE name = ?"
    execute(sql, last_number, json.dumps(settings), name)


def _entry(name: str, number: int, position: int, settings: str, created: str, summary: str, *rest: Any) -> Entry:
    learner, description, options = json.loads(settings)
    lesson_count, stamp = rest
    return Entry(
        name,
        number,
        position,
        Settings(learner, description, tuple(options)),
        created,
        json.loads(summary),
        lesson_count,
        not created and name in bundled.names(),
        stamp,
    )

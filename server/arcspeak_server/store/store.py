"""The store: grammars by name, read from a cache after one small query, and written by one writer at a time."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from arcspeak_server import learners
from arcspeak_server.atn import Atn
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.errors import (
    AlreadyExistsError,
    ConflictError,
    InvalidInputError,
    LimitError,
    NotFoundError,
    StaleRevisionError,
)
from arcspeak_server.store import bundled, schema
from arcspeak_server.store.database import Database
from arcspeak_server.store.exports import Export, read_export, write_export
from arcspeak_server.store.history import Event, Taught
from arcspeak_server.store.loader import Loader
from arcspeak_server.store.revisions import Derived, Entry, Given, Revision, Settings, Snapshot
from arcspeak_server.store.snapshots import write_snapshot
from arcspeak_server.store.tables import NO_REQUEST, Request, Tables
from arcspeak_server.store.writer import Writer, missing

NAME_CHARACTERS = 100
_CONNECTION_STRING = re.compile(r"(?![./~]|[A-Za-z]:[/\\])([^/]*[:=]|.*:.*@)|.*://", re.DOTALL)
"""What was meant for a database server and is no URL of ours. As a path, it would put a password in a file's name."""


def open_store(url: str = "", *, create: bool = True) -> "Store":
    """`url` is a file's path or a `postgresql://` URL. Empty means `ARCSPEAK_STORE`, or else the user's own file.

    A process that joins a running server does not `create`: a store that has gone must not be replaced by an empty one.
    """
    database = _database(url or os.environ.get("ARCSPEAK_STORE") or _default_path(), create)
    try:
        if create:
            schema.migrate(database)
        return Store(database)
    except BaseException:
        database.close()
        raise


def _default_path() -> str:
    import platformdirs

    return str(platformdirs.user_data_path("arcspeak") / "store.db")


def _database(url: str, create: bool) -> Database:
    if url.startswith(("postgresql://", "postgres://")):
        try:
            from arcspeak_server.store.postgres import Postgres
        except ImportError as error:
            raise ConflictError("a PostgreSQL store needs Arcspeak installed with its `postgres` extra") from error
        return Postgres(url)
    if scheme := re.match(r"[\w+]+://", url):
        raise InvalidInputError(f"a store is a file's path or a postgresql:// URL, not a {scheme[0]} URL")
    if _CONNECTION_STRING.match(url):
        raise InvalidInputError(
            "the store looks like a connection string, and is not shown as it may hold a password: write "
            "postgresql://USER@HOST:PORT/DATABASE, or start with ./ if it is a file's path"
        )
    if not find_spec("fcntl"):
        raise ConflictError(
            "a store in a file needs Linux, macOS or another POSIX system; on Windows, use WSL, or name a running "
            "service with --server"
        )
    from arcspeak_server.store.sqlite import Sqlite

    return Sqlite(url, create)


class Store:
    """Safe between threads. Wherever a revision's number is asked for, 0 means the latest."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._tables = Tables(database)
        self._loader = Loader(self._tables)

    def read(self, name: str, number: int = 0) -> Revision:
        """Sees every write that any process has committed."""
        stamp = self._tables.stamp(_checked(name), number)
        cached = self._loader.cached(name, stamp) if stamp else None
        return cached or self._loader.revision(self.entry(name, number), pinned=bool(number))

    def entry(self, name: str, number: int = 0) -> Entry:
        """As `read`, without loading the ATN."""
        entry = self._tables.entry(_checked(name), number)
        if entry is None:
            self._install(name)
            entry = self._tables.entry(name, number)
        if entry is None and self._tables.entry(name):
            raise NotFoundError(f"the grammar {name!r} has no revision {number}")
        if entry is None:
            raise missing(name)
        return entry

    def taught(self, entry: Entry) -> Taught:
        """The lessons and verdicts that stand at a revision."""
        return self._loader.taught(entry)

    def events(self, entry: Entry, count: int) -> list[list[Event]]:
        """Those of each of the last `count` revisions, up to this one."""
        return self._loader.events(entry, entry.position + 1 - count)

    def settling(self, name: str, check: Check) -> AbstractContextManager[object]:
        """The turn to learn a grammar's drafts, so that processes do not repeat each other's work. Writes go on."""
        return self._database.turn(f"{name} settling", check)

    def settle(self, draft: Revision, atn: Atn, guard: Any) -> None:
        """Give a draft its own networks, once and for good."""
        given = Given(draft.dictionary, draft.schema, draft.language)
        self._tables.settle(draft, write_snapshot(Snapshot(atn, given, guard)))

    def is_outdated(self, entry: Entry) -> bool:
        """Whether an older edition of the default learner learned it."""
        learner = entry.settings.learner
        return learner == learners.DEFAULT and learners.is_outdated(learner, self._loader.edition(entry))

    def reply(self, name: str, request: Request) -> bytes | None:
        """The reply that a write got, if it has been made already."""
        return self._tables.reply(name, request)

    def derived(self, entry: Entry, edition: str) -> bytes | None:
        """What was kept for the revision by this edition of the code, if anything was."""
        return self._tables.derived(entry, edition)

    def last_derived(self, entry: Entry) -> Entry | None:
        """The latest revision up to this one for which anything derived is kept."""
        return self._tables.last_derived(entry)

    def keep_derived(self, entry: Entry, derived: Derived) -> None:
        """It takes no turn, and only the last few of a grammar are kept."""
        self._tables.keep_derived(entry, derived)

    def grammars(self) -> list[Entry]:
        """The latest revision of each, by name."""
        for name in bundled.names():
            self._install(name)
        return sorted(self._tables.heads(), key=lambda entry: entry.name)

    def revisions(self, name: str) -> list[Entry]:
        """Oldest first."""
        return self._tables.entries(self.entry(name).name)

    @contextmanager
    def write(
        self,
        name: str,
        *,
        create: Settings | None = None,
        request_id: str = "",
        fingerprint: bytes = b"",
        check: Check = no_check,
        since: Entry | None = None,
    ) -> Iterator[Writer]:
        """Wait for the grammar's turn. With `create`, a missing grammar is made by the commit, with those settings.

        `check` is called during the wait, and last of all before the commit. `since` is a revision that the write was
        prepared from: the name must still be that grammar's.
        """
        with self._database.turn(_checked(name), check):
            self._install(name)
            if since and not ((head := self._tables.entry(name)) and head.first_number == since.first_number):
                raise ConflictError(f"the grammar {name!r} was deleted while this write was prepared; nothing changed")
            yield Writer(self._tables, self._loader, name, Request(request_id, fingerprint), create, check)

    def delete(
        self, name: str, check: Check = no_check, request: Request = NO_REQUEST, expected: int | None = None
    ) -> None:
        """A bundled grammar comes back at its next use, as the installed package has it."""
        with self._database.turn(_checked(name), check):
            if self._tables.reply(name, request):
                return
            head = self.entry(name)
            if expected is not None and expected != head.number:
                raise StaleRevisionError(name, expected, head.number)
            if head.bundled and self._tables.records(head) == [bundled.first_record(name)[1]]:
                raise ConflictError(f"the grammar {name!r} comes with Arcspeak, and has no changes to delete")
            self._tables.delete(name, check, request)
        self._database.scrub()

    def copy(self, source: str, target: str, check: Check = no_check, request: Request = NO_REQUEST) -> Entry:
        return self._add(target, lambda: self._export(source), check, request)

    def export(self, name: str) -> Iterator[bytes]:
        """The lines of a file that holds the whole grammar. A line can be of any length."""
        return write_export(self._export(name))

    def import_(self, name: str, data: bytes, check: Check = no_check, request: Request = NO_REQUEST) -> Entry:
        """Revisions keep their numbers, unless the name has had those numbers before."""
        return self._add(name, lambda: read_export(data, check), check, request)

    def ping(self) -> None:
        """Raise the error that a call would get if the database cannot be used."""
        self._database.check_present()
        schema.checked_version(self._database.query)

    def close(self) -> None:
        self._database.close()

    def _export(self, name: str) -> Export:
        head = self.entry(name)
        return Export(head.settings, head.first_number, self._tables.records(head))

    def _add(self, name: str, load: Callable[[], Export], check: Check, request: Request) -> Entry:
        """A retry gets the revision that the first call made."""
        if made := self._made_or_free(name, request):
            return made
        export = load()
        with self._database.turn(name, check):
            if made := self._made_or_free(name, request):
                return made
            self._insert(name, export, check, request)
            return self.entry(name)

    def _made_or_free(self, name: str, request: Request) -> Entry | None:
        """The revision that this request made already, or None if the name is free."""
        taken = _checked(name) in bundled.names() or self._tables.stamp(name, 0)
        if number := self._tables.reply(name, request):
            return self.entry(name, int(number))
        if taken:
            raise AlreadyExistsError(f"there is already a grammar {name!r}")
        return None

    def _insert(self, name: str, export: Export, check: Check = no_check, request: Request = NO_REQUEST) -> None:
        last = self._tables.last_number(name)
        first = max(last + 1, export.first_number)
        replies = [(request, b"%d" % (first + len(export.records) - 1))] if request.id else []
        self._tables.append(
            name,
            export.settings,
            export.records,
            last_number=last,
            number=first,
            position=0,
            replies=replies,
            check=check,
        )

    def _lacks(self, name: str) -> bool:
        return name in bundled.names() and not self._tables.stamp(name, 0)

    def _install(self, name: str) -> None:
        """Copy in a bundled grammar. The turn is not the grammar's own, so a reader never waits behind a learner."""
        if self._lacks(name):
            with self._database.turn(f"{name} install", no_check):
                if self._lacks(name):
                    settings, record = bundled.first_record(name)
                    self._insert(name, Export(settings, 1, [record]))


@lru_cache(maxsize=1024)
def _checked(name: str) -> str:
    if len(name) > NAME_CHARACTERS:
        raise LimitError("the length of a grammar's name", NAME_CHARACTERS)
    if not name[:1].isalnum() or not all(it in "._-" or unicodedata.category(it)[0] in "LMN" for it in name):
        raise InvalidInputError(
            f"{name!r} cannot name a grammar: start with a letter or a digit, and use only those and . _ -"
        )
    return name

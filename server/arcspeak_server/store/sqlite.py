"""A store in one SQLite file. Writers queue on file locks, which the system frees when their process ends."""

import errno
import fcntl
import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ArcspeakError, ConflictError, StorageFullError, UnavailableError
from arcspeak_server.store.database import Database, Execute, queued

BUSY_SECONDS = 30
"""How long a commit waits for another grammar's. Learning happens outside any transaction, so commits are short."""


class Sqlite(Database):
    blob_type = "BLOB"
    begin = "BEGIN IMMEDIATE"
    failures = (sqlite3.DatabaseError,)

    def __init__(self, path: str, create: bool) -> None:
        super().__init__()
        self._path = Path(path).expanduser().resolve()
        self._locks = self._path.with_name(f"{self._path.name}-locks")
        try:
            if create and not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                # Not `touch`: closing any descriptor of the file would drop the locks that SQLite holds on it.
                sqlite3.connect(self._path).close()
            self._file = self._path.stat()
        except (OSError, sqlite3.Error) as failure:
            raise self._explained(failure) from failure

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _execute(self, connection: sqlite3.Connection, sql: str, parameters: Sequence[Any]) -> list[Any]:
        return connection.execute(sql, parameters).fetchall()

    def _explained(self, failure: Exception) -> ArcspeakError:
        code = getattr(failure, "sqlite_errorname", "")
        if code == "SQLITE_FULL" or getattr(failure, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return StorageFullError(f"the disk that holds the store {self._path} is full; nothing was changed")
        if code in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            return ConflictError(f"{self._path} is damaged, or is not an Arcspeak store: {failure}")
        hint = " (is the disk full?)" if code.startswith("SQLITE_IOERR") else ""
        return UnavailableError(f"the store {self._path} cannot be used: {failure}{hint}")

    def tables(self, execute: Execute) -> set[str]:
        return {name for (name,) in execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def prepare(self) -> None:
        self.query("PRAGMA journal_mode = WAL")

    def check_present(self) -> None:
        try:
            file = self._path.stat()
        except OSError as failure:
            self.close()
            raise self._explained(failure) from failure
        if not os.path.samestat(file, self._file):
            self._file = file
            self.close()

    @contextmanager
    def turn(self, name: str, check: Check) -> Iterator[None]:
        self.check_present()
        try:
            self._locks.mkdir(exist_ok=True)
            lock = os.open(self._locks / hashlib.sha256(name.encode()).hexdigest()[:32], os.O_CREAT | os.O_RDWR, 0o666)
        except OSError as failure:
            raise self._explained(failure) from failure
        with queued(lambda: fcntl.flock(lock, fcntl.LOCK_EX), lambda: os.close(lock), check):
            yield

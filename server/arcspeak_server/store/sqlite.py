"""A store in one SQLite file. Writers queue on file locks, which the system frees when their process ends."""

import errno
import fcntl
import hashlib
import os
import sqlite3
import stat
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ArcspeakError, ConflictError, StorageFullError, UnavailableError
from arcspeak_server.store.database import CHECK_SECONDS, Database, Execute

BUSY_SECONDS = 30
"""How long a commit waits for another grammar's. Learning happens outside any transaction, so commits are short."""
OLDEST_SQLITE = (3, 24)
"""The first with `INSERT ... ON CONFLICT`."""

_creating = threading.Lock()
"""Closing any descriptor of a file drops the locks that SQLite holds on it, so none opens a file that is being made."""


class Sqlite(Database):
    blob_type = "BLOB"
    begin = "BEGIN IMMEDIATE"
    failures = (sqlite3.DatabaseError,)

    def __init__(self, path: str, create: bool) -> None:
        super().__init__()
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            oldest = ".".join(map(str, OLDEST_SQLITE))
            raise ConflictError(f"a store needs SQLite {oldest} or later, and this Python has {sqlite3.sqlite_version}")
        self._path = Path(path).expanduser().resolve()
        self._locks = self._path.with_name(f"{self._path.name}-locks")
        try:
            with _creating:
                if create and not self._path.exists():
                    self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                    self._path.touch(0o600)
            self._file = self._path.stat()
        except OSError as failure:
            raise self._explained(failure) from failure

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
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
        """Whoever cannot write a new or older store is not to read it. SQLite gives new side files the same mode."""
        side_files = [self._path.with_name(self._path.name + suffix) for suffix in ("-wal", "-shm")]
        for path in (self._path, *side_files, self._locks, *self._locks.glob("*")):
            with suppress(FileNotFoundError, PermissionError):
                mode = stat.S_IMODE(path.stat().st_mode)
                shut_out = stat.S_IRWXG * (not mode & stat.S_IWGRP) | stat.S_IRWXO * (not mode & stat.S_IWOTH)
                path.chmod(mode & ~shut_out)
        self.query("PRAGMA journal_mode = WAL")

    def scrub(self) -> None:
        """`secure_delete` has zeroed the rows' pages, and their earlier states are in the write-ahead log."""
        deadline = time.monotonic() + BUSY_SECONDS
        while self.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if time.monotonic() > deadline:
                raise ConflictError(
                    f"the change was made, but the old text stays in {self._path}-wal while another program reads the "
                    "store; close that program, and run PRAGMA wal_checkpoint(TRUNCATE) or stop Arcspeak"
                )
            time.sleep(CHECK_SECONDS)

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
            mode = self._path.stat().st_mode & 0o666
            self._locks.mkdir(mode | (mode & 0o444) >> 2, exist_ok=True)
            lock = os.open(self._locks / hashlib.sha256(name.encode()).hexdigest()[:32], os.O_CREAT | os.O_RDWR, mode)
        except OSError as failure:
            raise self._explained(failure) from failure
        with _queued(lambda: fcntl.flock(lock, fcntl.LOCK_EX), lambda: os.close(lock), check):
            yield


@contextmanager
def _queued(acquire: Callable[[], object], release: Callable[[], object], check: Check) -> Iterator[None]:
    """Hold a lock whose `acquire` blocks. Polling for it would let later writers go first, so a thread waits."""
    acquired: Future[object] = Future()

    def take() -> None:
        try:
            acquired.set_result(acquire())
        except Exception as failure:
            acquired.set_exception(failure)

    threading.Thread(target=take, daemon=True).start()
    try:
        while not wait([acquired], CHECK_SECONDS).done:
            check()
        acquired.result()
        yield
    finally:
        acquired.add_done_callback(lambda _: release())

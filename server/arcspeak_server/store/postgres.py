"""A store in PostgreSQL, shared by replicas. Writers queue on advisory locks, freed when their connection ends.

A writer does all its work over the connection that holds its lock. So it cannot commit once the lock is lost, and it
never waits for a second connection while the writers behind it have taken the rest of a pool.
"""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import ExecStatus

from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ArcspeakError, InvalidInputError, StorageFullError, UnavailableError
from arcspeak_server.store.database import CHECK_SECONDS, IDLE_CONNECTIONS, Database, Execute

_DEFAULTS = {
    "application_name": "arcspeak",
    "client_encoding": "utf8",
    # A server that vanishes is noticed within seconds, and not after the system's default of minutes or hours.
    "connect_timeout": 5,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
}
"""The URL overrides these."""
_HOLDING = {
    # A writer may queue, and then learn with its connection idle, for as long as its own deadline allows.
    "statement_timeout": "0",
    "lock_timeout": "0",
    "transaction_timeout": "0",
    "idle_session_timeout": "0",
    # A replica whose machine vanishes loses its turn within half a minute.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "4",
}
_NOTICING_A_CANCEL = {"client_connection_check_interval": "100ms"}
"""Without it, the backend of a writer that has gone stays in the queue until its turn comes."""


class _Held(threading.local):
    """The connection on which this thread has a turn."""

    connection: psycopg.Connection[Any] | None = None


def _parameters(url: str) -> dict[str, Any]:
    """Neither the driver's messages nor ours may quote the password, or a part of it that was taken for the host."""
    with suppress(psycopg.Error):
        given: dict[str, Any] = conninfo_to_dict(url)
        host, port, database = (given.get(name, "") for name in ("host", "port", "dbname"))
        if "@" not in host[1:] + database and not port.strip("0123456789,"):
            return _DEFAULTS | given
    raise InvalidInputError(
        "the store's URL is malformed: write postgresql://USER@HOST:PORT/DATABASE, and percent-encode a password"
    )


class Postgres(Database):
    blob_type = "BYTEA"
    begin = "BEGIN"
    failures = (psycopg.DatabaseError,)

    def __init__(self, url: str) -> None:
        super().__init__()
        self._parameters = _parameters(url)
        self._held = _Held()
        self._readers = threading.Semaphore(IDLE_CONNECTIONS)

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(autocommit=True, **self._parameters)

    def _execute(self, connection: psycopg.Connection[Any], sql: str, parameters: Sequence[Any]) -> list[Any]:
        cursor = connection.execute(sql.replace("?", "%s"), parameters, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        if self._held.connection:
            with self.connection() as connection:
                return self._execute(connection, sql, parameters)
        with self._readers:
            return super().query(sql, *parameters)

    @contextmanager
    def connection(self) -> Iterator[Any]:
        if not (holder := self._held.connection):
            with super().connection() as connection:
                yield connection
            return
        try:
            yield holder
        except BaseException as failure:
            holder.close()
            if isinstance(failure, self.failures):
                raise self._explained(failure) from failure
            raise

    def _explained(self, failure: Exception) -> ArcspeakError:
        if isinstance(failure, psycopg.errors.DiskFull):
            return StorageFullError("the disk that holds the database is full; nothing was changed")
        cause = str(failure).partition("\n")[0]
        return UnavailableError(f"the database cannot be used: {cause}")

    def tables(self, execute: Execute) -> set[str]:
        rows = execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        return {name for (name,) in rows if name.startswith("arcspeak_")}

    def prepare(self) -> None:
        """PostgreSQL needs no setting of ours."""

    def check_present(self) -> None:
        self.query("SELECT 1")

    def scrub(self) -> None:
        """Removed rows stay until autovacuum reuses their space, and in the write-ahead log until it is recycled."""

    @contextmanager
    def turn(self, name: str, check: Check) -> Iterator[None]:
        key = int.from_bytes(hashlib.sha256(f"arcspeak {name}".encode()).digest()[:8], signed=True)
        outermost = self._held.connection is None
        try:
            holder = self._held.connection = self._held.connection or self._holder()
            try:
                _lock(holder, key, check)
                yield
            finally:
                if outermost:
                    self._held.connection = None
                    holder.close()
                elif not holder.closed:
                    holder.execute("SELECT pg_advisory_unlock(%s)", [key])
        except self.failures as failure:
            raise self._explained(failure) from failure

    def _holder(self) -> psycopg.Connection[Any]:
        """An idle connection if one is alive: behind a pooler, a new one could wait for the place that it takes up."""
        with suppress(IndexError, psycopg.OperationalError):
            return _set_to_hold(self._idle.pop())
        return _set_to_hold(self._connect())


def _set_to_hold(connection: psycopg.Connection[Any]) -> psycopg.Connection[Any]:
    try:
        _set(connection, _HOLDING)
        with suppress(psycopg.errors.InvalidParameterValue):  # a server on Windows cannot do this
            _set(connection, _NOTICING_A_CANCEL)
    except BaseException:
        connection.close()
        raise
    return connection


def _set(connection: psycopg.Connection[Any], settings: dict[str, str]) -> None:
    """Those of the settings that this version of PostgreSQL has."""
    sql = """SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS wanted (name, value)
        WHERE current_setting(name, true) IS NOT NULL"""
    connection.execute(sql, [list(settings), list(settings.values())])


def _lock(connection: psycopg.Connection[Any], key: int, check: Check) -> None:
    """Wait in the server's queue. Polling for the lock, and not for this reply, would let later writers go first."""
    libpq = connection.pgconn
    try:
        libpq.send_query(b"SELECT pg_advisory_lock(%d)" % key)
        libpq.flush()
        while libpq.is_busy():
            if wait([libpq.socket], CHECK_SECONDS):
                libpq.consume_input()
            else:
                check()
        for result in list(iter(libpq.get_result, None)):
            if result.status != ExecStatus.TUPLES_OK:
                raise psycopg.OperationalError(result.error_message.decode(errors="replace"))
    except BaseException:
        connection.close()
        raise

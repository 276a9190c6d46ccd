"""A store in PostgreSQL, shared by replicas. Writers queue on advisory locks, freed when their connection ends."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ArcspeakError, InvalidInputError, StorageFullError, UnavailableError
from arcspeak_server.store.database import IDLE_CONNECTIONS, Database, Execute, queued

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
_HOLDER_KEEPALIVE = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"
"""A replica whose machine vanishes loses its turn within half a minute."""


class Postgres(Database):
    blob_type = "BYTEA"
    begin = "BEGIN"
    failures = (psycopg.DatabaseError,)

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            self._parameters: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        except psycopg.Error:
            # The driver's message would quote the URL, password and all.
            raise InvalidInputError(
                "the store's URL is malformed: write postgresql://USER@HOST:PORT/DATABASE"
            ) from None
        self._readers = threading.Semaphore(IDLE_CONNECTIONS)

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(autocommit=True, **self._parameters)

    def _execute(self, connection: psycopg.Connection[Any], sql: str, parameters: Sequence[Any]) -> list[Any]:
        cursor = connection.execute(sql.replace("?", "%s"), parameters, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        with self._readers:
            return super().query(sql, *parameters)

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

    @contextmanager
    def turn(self, name: str, check: Check) -> Iterator[None]:
        key = int.from_bytes(hashlib.sha256(f"arcspeak {name}".encode()).digest()[:8], signed=True)
        try:
            holder = self._connect()

            def acquire() -> None:
                holder.execute(_HOLDER_KEEPALIVE)
                holder.execute("SELECT pg_advisory_lock(%s)", [key])

            with queued(acquire, holder.close, check):
                yield
        except self.failures as failure:
            raise self._explained(failure) from failure

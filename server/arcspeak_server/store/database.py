"""What the store asks of a database: pooled connections, transactions, and a queue for each grammar's writers.

The SQL is the same for SQLite and PostgreSQL. Their drivers are used directly, since every read makes one query.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar

from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.errors import ArcspeakError

Execute = Callable[..., list[Any]]
"""Runs a statement with `?` for each parameter, and gives its rows."""

IDLE_CONNECTIONS = 8
"""Kept open in each process: the cost of connecting, against PostgreSQL's default of 100 in all."""
CHECK_SECONDS = 0.05
"""How soon a queued writer notices that its call was cancelled."""


class Database(ABC):
    blob_type: ClassVar[str]
    begin: ClassVar[str]
    failures: ClassVar[tuple[type[Exception], ...]]

    def __init__(self) -> None:
        self._idle: list[Any] = []

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _execute(self, connection: Any, sql: str, parameters: Sequence[Any]) -> list[Any]: ...

    @abstractmethod
    def _explained(self, failure: Exception) -> ArcspeakError: ...

    @abstractmethod
    def tables(self, execute: Execute) -> set[str]:
        """The tables that share the store's place."""

    @abstractmethod
    def prepare(self) -> None:
        """Called once the database is known to be a store of ours, or empty."""

    @abstractmethod
    def turn(self, name: str, check: Check) -> AbstractContextManager[object]:
        """Wait behind the other holders of this name, in any process. A holder that dies gives up its turn."""

    @abstractmethod
    def check_present(self) -> None:
        """Raise `UnavailableError` if open connections would go on using a database that is gone."""

    @abstractmethod
    def scrub(self) -> None:
        """Called after rows are removed, to leave their contents in none of the database's files if it can."""

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        """One read. An idle connection may have died with its server, so a failure is tried again on a new one."""
        try:
            connection = self._idle.pop()
        except IndexError:
            pass
        else:
            try:
                rows = self._execute(connection, sql, parameters)
            except self.failures:
                connection.close()
                self.close()
            else:
                self._release(connection)
                return rows
        with self.connection() as connection:
            return self._execute(connection, sql, parameters)

    @contextmanager
    def connection(self) -> Iterator[Any]:
        """After an error the connection is closed, which also rolls back what it had begun."""
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            except BaseException:
                connection.close()
                raise
            self._release(connection)
        except self.failures as failure:
            raise self._explained(failure) from failure

    @contextmanager
    def transaction(self, check: Check = no_check) -> Iterator[Execute]:
        """`check` has the last word before the commit."""
        self.check_present()
        with self.connection() as connection:
            self._execute(connection, self.begin, ())
            yield lambda sql, *parameters: self._execute(connection, sql, parameters)
            check()
            self._execute(connection, "COMMIT", ())

    def _release(self, connection: Any) -> None:
        if len(self._idle) < IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.close()

    def close(self) -> None:
        """Close the idle connections. A later call opens new ones."""
        idle, self._idle = self._idle, []
        while True:
            try:
                idle.pop().close()
            except IndexError:
                return

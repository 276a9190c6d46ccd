"""The tables, and the migrations that lead to them. A store's version is the number of migrations that it has had."""

from arcspeak_server.atn.effort import no_check
from arcspeak_server.errors import ConflictError
from arcspeak_server.store.database import Database, Execute

MIGRATIONS: list[tuple[str, ...]] = [
    (
        "CREATE TABLE arcspeak_schema (version INTEGER NOT NULL)",
        "INSERT INTO arcspeak_schema VALUES (0)",
        # A grammar's row outlives a delete, so that its revision numbers are not used again.
        """CREATE TABLE arcspeak_grammars (
            name TEXT PRIMARY KEY, last_number BIGINT NOT NULL, settings TEXT NOT NULL)""",
        """CREATE TABLE arcspeak_revisions (
            grammar TEXT NOT NULL, number BIGINT NOT NULL, position BIGINT NOT NULL, stamp TEXT NOT NULL,
            created TEXT NOT NULL, summary TEXT NOT NULL, lesson_count BIGINT NOT NULL,
            events {blob} NOT NULL, snapshot {blob} NOT NULL, PRIMARY KEY (grammar, number))""",
        """CREATE TABLE arcspeak_requests (
            grammar TEXT NOT NULL, id {blob} NOT NULL, fingerprint {blob} NOT NULL, reply {blob} NOT NULL,
            PRIMARY KEY (grammar, id))""",
    ),
    # Format 2 also has new kinds of event and a new format of ATN in the same tables, which older versions cannot read.
    (
        """CREATE TABLE arcspeak_derived (
            grammar TEXT NOT NULL, stamp TEXT NOT NULL, edition TEXT NOT NULL, turn BIGINT NOT NULL,
            data {blob} NOT NULL, PRIMARY KEY (grammar, stamp, edition))""",
        "ALTER TABLE arcspeak_revisions ADD COLUMN settled {blob}",
        "CREATE TABLE arcspeak_syncs (grammar TEXT PRIMARY KEY, number BIGINT NOT NULL, hashes {blob} NOT NULL)",
    ),
]
"""Append only. Each migration runs in the transaction that records it."""

_TURN = " schema"
"""No grammar can have this name."""


def migrate(database: Database) -> None:
    """Bring an empty or older store up to date. Anything else is refused before a byte is written."""
    if _version(database) == len(MIGRATIONS):
        return
    with database.turn(_TURN, no_check):
        version = _version(database)
        database.prepare()
        with database.transaction() as execute:
            for statements in MIGRATIONS[version:]:
                for statement in statements:
                    execute(statement.format(blob=database.blob_type))
            execute("UPDATE arcspeak_schema SET version = ?", len(MIGRATIONS))


def _version(database: Database) -> int:
    tables = database.tables(database.query)
    if "arcspeak_schema" in tables:
        return checked_version(database.query)
    if tables:
        raise ConflictError("the database is not an Arcspeak store: it holds another program's tables")
    return 0


def checked_version(execute: Execute) -> int:
    """Every write asks again, since a newer replica may have migrated the store under this one."""
    version: int = execute("SELECT version FROM arcspeak_schema")[0][0]
    if version > len(MIGRATIONS):
        raise ConflictError(
            f"the store is from a newer version of Arcspeak (format {version}; this version reads up to "
            f"{len(MIGRATIONS)}), and was left untouched: upgrade Arcspeak"
        )
    return version

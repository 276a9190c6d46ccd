"""Grammars and their histories, in SQLite or PostgreSQL.

A grammar is an append-only list of revisions. Each holds the events of one write and the ATN that came of them.
A `Draft` gets its ATN later, once. That and erasing are all that change a revision, and each gives it a new stamp.
So a reader needs no lock, and may cache by stamp. Writers to one grammar take *turns*, which hold across processes.
"""

from arcspeak_server.store.history import (
    SETTERS,
    AnyLesson,
    Arrange,
    Event,
    Forget,
    Generalize,
    Meaningless,
    Restore,
    SetDictionary,
    SetLanguage,
    SetSchema,
    Taught,
    Verdict,
    Withdraw,
    only_adds,
    plain_form,
)
from arcspeak_server.store.revisions import Derived, Draft, Entry, Revision, Settings, Synced
from arcspeak_server.store.store import Store, open_store
from arcspeak_server.store.tables import Request
from arcspeak_server.store.writer import Writer

__all__ = [
    "SETTERS",
    "AnyLesson",
    "Arrange",
    "Derived",
    "Draft",
    "Entry",
    "Event",
    "Forget",
    "Generalize",
    "Meaningless",
    "Request",
    "Restore",
    "Revision",
    "SetDictionary",
    "SetLanguage",
    "SetSchema",
    "Settings",
    "Store",
    "Synced",
    "Taught",
    "Verdict",
    "Withdraw",
    "Writer",
    "only_adds",
    "open_store",
    "plain_form",
]

"""Grammars and their histories, in SQLite or PostgreSQL.

A grammar is an append-only list of revisions. Each holds the events of one write and the ATN that came of them.
Revisions never change, so a reader needs no lock, and any process may cache them.
"""

from arcspeak_server.store.history import (
    Event,
    Forget,
    Generalize,
    Restore,
    SetDictionary,
    Taught,
    Verdict,
    Withdraw,
)
from arcspeak_server.store.revisions import Entry, Revision, Settings
from arcspeak_server.store.store import Store, open_store
from arcspeak_server.store.writer import Writer

__all__ = [
    "Entry",
    "Event",
    "Forget",
    "Generalize",
    "Restore",
    "Revision",
    "SetDictionary",
    "Settings",
    "Store",
    "Taught",
    "Verdict",
    "Withdraw",
    "Writer",
    "open_store",
]

"""The names that one call brings. They live in that call's own view of a revision, and nowhere else."""

from dataclasses import replace

from arcspeak_server.atn import with_names
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.names import read_names
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.store import Revision


def with_call_names(source: Revision, target: Revision, text: str) -> tuple[Revision, Revision]:
    """Each name must be of use to one of the two grammars."""
    names = read_names(text)
    views = [replace(it, atn=with_names(it.atn, names)) for it in (source, target)[: 1 + (target is not source)]]
    directories = [tables_of(it.atn).directories[0] for it in views]
    for name in names:
        if directories[0].fault(name) and directories[-1].fault(name):
            raise InvalidInputError(f"the names cannot be used: {directories[0].fault(name)}")
    return views[0], views[-1]

"""What both kinds of grammar do with the words that are kept beside their networks: order them, check them, report."""

from collections.abc import Iterable, Iterator
from itertools import islice

from arcspeak_server.atn import Atn, Name
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.protocol import Change
from arcspeak_server.meaning import literal
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import first_few

_NAMED = 3


def in_order(names: Iterable[Name]) -> tuple[Name, ...]:
    """Of a value's wordings, the one that spells it is said, or else the shortest."""
    return tuple(sorted(set(names), key=lambda it: (it.key, it.value, literal(it.text) != it.value, len(it.text), it)))


def vocabulary_changes(atn: Atn, previous: Atn | None) -> Iterator[Change]:
    """A word that is added to a grammar, to be like one that it lacks, raises `InvalidInputError`."""
    old = set(previous.vocabulary if previous else ())
    new = [it for it in atn.vocabulary if it not in old]
    unused: dict[str, list[Name]] = {}
    for directory in tables_of(atn).directories:
        for name in new:
            if fault := directory.fault(name):
                if name.like and previous and directory.places.of(name.key):
                    raise InvalidInputError(f"cannot learn {shown(name.text)}: {fault}")
                unused.setdefault(fault, []).append(name)
    if new and previous:
        yield Change("new words", _listed(new))
    for fault, names in islice(unused.items(), _NAMED):
        yield Change("teach next", f"{_listed(names)} cannot be used yet: {fault}")


def _listed(names: list[Name]) -> str:
    return first_few((f"“{it.text[:60]}”" for it in names), _NAMED)

"""The guard of a revision, kept while it is in use, and the messages for what it says."""

from typing import TYPE_CHECKING

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.service.notations import meaning_message
from arcspeak_server.store import Revision, Store
from arcspeak_server.store.cache import Cache

if TYPE_CHECKING:
    from arcspeak_server.guard import Generalization, Guard, Probe

CACHED_LESSONS = 100_000
CACHED_GUARDS = 8

_guards: "Cache[Guard]" = Cache(CACHED_LESSONS, CACHED_GUARDS)


def guard_of(store: Store, revision: Revision) -> "Guard":
    from arcspeak_server.guard import Guard

    if guard := _guards.get(revision.stamp):
        return guard
    taught = store.taught(revision)
    guard = Guard(revision.atn, taught.course, tuple(taught.verdicts.values()), revision.guard)
    return _guards.put(revision.stamp, guard, len(taught.lessons))


def generalization_message(generalization: "Generalization") -> pb.Generalization:
    return pb.Generalization(**generalization._asdict())


def probe_message(probe: "Probe") -> pb.Probe:
    return pb.Probe(
        id=probe.id,
        sentence=probe.sentence,
        meaning=meaning_message(probe.meaning),
        generalization=generalization_message(probe.generalization),
        wants_correction=probe.wants_correction,
    )

"""The guard of a revision, kept while it is in use, and the messages for what it says."""

from functools import cache
from typing import TYPE_CHECKING

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.service.notations import meaning_message
from arcspeak_server.store import Revision, Store
from arcspeak_server.store.cache import Cache

if TYPE_CHECKING:
    from arcspeak_server.guard import Generalization, Guard, Probe

GUARDS_SHARE = 0.15
"""Of the memory for caches."""
BYTES_PER_GUARD = 500_000
BYTES_PER_LESSON = 1_500


@cache
def _guards() -> "Cache[Guard]":
    return Cache(GUARDS_SHARE)


def guard_of(store: Store, revision: Revision) -> "Guard":
    from arcspeak_server.guard import review

    if guard := _guards().get(revision.stamp):
        return guard
    taught = store.taught(revision)
    guard = review(revision.atn, taught.course, tuple(taught.verdicts.values()), revision.guard)
    return _guards().put(revision.stamp, guard, BYTES_PER_GUARD + BYTES_PER_LESSON * taught.size)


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

"""The one way that a grammar changes: events are added to its history, it is learned, and a revision is stored."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server import learners
from arcspeak_server.learners import Lesson, Progress
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.store import Event, Settings, Store, Verdict, Writer


class Plan(NamedTuple):
    """What a write does to the history."""

    events: Sequence[Event]
    summary: str


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def publish(
    store: Store,
    request: Any,
    call: Call,
    plan: Callable[[Writer], Plan],
    *,
    create: Settings | None = None,
    progress: Progress | None = None,
) -> pb.Update:
    """Wait for the grammar's turn, then plan and make the write. A repeat of a request gets the first reply."""
    limits.within(len(request.request_id), limits.LABEL_CHARACTERS, "the number of characters in the request id")
    fingerprint = hashlib.sha256(type(request).__name__.encode() + request.SerializeToString()).digest()
    with store.write(
        request.grammar, create=create, request_id=request.request_id, fingerprint=fingerprint, check=call.check
    ) as writer:
        if writer.reply is not None:
            return pb.Update.FromString(writer.reply)
        events, summary = plan(writer)
        head = writer.head
        if head and not events:
            update = pb.Update(grammar=request.grammar, revision=head.number)
            writer.commit_nothing(update.SerializeToString())
            return update
        course = writer.after(events).course
        previous = head.atn if head and all(isinstance(event, Lesson) for event in events) else None
        known = min(len(writer.taught.lessons), len(course.lessons))
        learned = learners.named(writer.settings.learner)(
            course, known=known, previous=previous, progress=progress or call.progress()
        )
        update = pb.Update(
            grammar=request.grammar,
            revision=writer.number,
            lessons_added=sum(isinstance(event, Lesson) for event in events),
            verdicts_added=sum(isinstance(event, Verdict) for event in events),
        )
        for kind, description, lesson in learned.changes:
            sentence = "" if lesson is None else course.lessons[lesson].sentence
            update.changes.add(kind=kind, description=description, sentence=sentence)
        call.check()
        writer.commit(events, learned.atn, summary, reply=update.SerializeToString())
        return update

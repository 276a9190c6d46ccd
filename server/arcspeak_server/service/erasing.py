"""EraseLessons: takes sentences out of a grammar's whole history, for when a lesson holds what must not be kept.

A lesson's words are also in every ATN that was learned from it. So each revision from the one that first had it is
learned again, under its old number, and one more revision records that something was erased.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arcspeak.v1 import grammar_pb2 as pb
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import read_settled
from arcspeak_server.service.summaries import counted, summary_of
from arcspeak_server.service.writing import Standing, learn_after, writing
from arcspeak_server.store import Entry, Event, Revision, Store, Taught
from arcspeak_server.store.erasing import without
from arcspeak_server.store.history import Erased, restored
from arcspeak_server.store.writer import Rewritten, now


def erase_lessons(store: Store, request: pb.EraseLessonsRequest, call: Call) -> pb.EraseLessonsResponse:
    if not limits.within(len(request.sentences), limits.BATCH_ITEMS, "the number of sentences"):
        raise InvalidInputError("name the sentences to erase")
    for sentence in request.sentences:
        limits.within(len(sentence), limits.LESSON_CHARACTERS, "the number of characters in the sentence")
    with writing(store, request, call) as writer:
        if writer.reply is not None:
            return pb.EraseLessonsResponse.FromString(writer.reply)
        head, old, entries = writer.head, writer.history(), store.revisions(request.grammar)
        assert head
        history, lessons, verdicts = without(old, request.sentences, head.atn.spelling)
        start = next(position for position, events in enumerate(history) if events != old[position])
        before = read_settled(store, head.name, entries[start - 1].number, call) if start else None

        def revisions() -> Iterator[Rewritten]:
            for revision in _relearned(head, before, entries, history, call):
                yield revision
            summary = f"erased {counted(lessons, 'lesson')} and {counted(verdicts, 'verdict')}"
            yield revision._replace(events=(), summary=summary, created=now())

        response = pb.EraseLessonsResponse(
            erasure=pb.Erasure(grammar=head.name, revision=writer.number, lessons=lessons, verdicts=verdicts)
        )
        writer.rewrite(start, revisions(), response.SerializeToString())
        return response


def _relearned(
    head: Revision, before: Revision | None, entries: Sequence[Entry], history: Sequence[Sequence[Event]], call: Call
) -> Iterator[Rewritten]:
    """Each revision after `before`, learned from the one before it as a write would."""
    start = before.position + 1 if before else 0
    wanted = restored(event for events in history for event in events)
    earlier: dict[int, Taught] = {}
    taught = Taught(frozenset(head.settings.options))
    for position, (entry, events) in enumerate(zip(entries, history, strict=True)):
        standing, taught = Standing(head.settings, before, taught), taught.after(events, earlier)
        if position in wanted:
            earlier[position] = taught
        if position < start:
            continue
        kept = [event for event in events if not isinstance(event, Erased)]
        if kept or not before:
            learned = learn_after(standing, kept, taught, call.progress())
            before = replace(head, atn=learned.atn, guard=learned.state)
        summary = entry.summary if len(kept) == len(events) else summary_of(kept) or "erased since"
        yield Rewritten(events, taught, before.atn, before.guard, summary, entry.created)

"""The one way that a grammar changes: events are added to its history, it is learned, and a revision is stored."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.errors import StaleRevisionError
from arcspeak_server.learners import DEFAULT, Course, Lesson, Progress, is_outdated
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import amended, guarded_of, may_be_draft, settled
from arcspeak_server.service.guards import probe_message
from arcspeak_server.service.history import differences
from arcspeak_server.service.lessons import verdict_message
from arcspeak_server.service.models import model_for_write
from arcspeak_server.service.summaries import change_messages
from arcspeak_server.store import (
    AnyLesson,
    Draft,
    Event,
    Forget,
    Request,
    Revision,
    SetLanguage,
    SetSchema,
    Settings,
    Store,
    Taught,
    Verdict,
    Writer,
    only_adds,
)

if TYPE_CHECKING:
    from arcspeak_server.guard import Guard, Guarded, Probe

PROBES = 5
"""How many probes a Learn or a verdict raises by default."""
UNASKED_EFFORT = 80
"""Probes that nobody asked for must be found within so many steps of search, each of some milliseconds."""
STEPWISE = "synner"
"""The learner that needs a CD dictionary, may pass over a lesson until it is ready, and reports on generalizing."""


class _TooCostlyError(Exception):
    """Ends a search for probes."""


class Standing(NamedTuple):
    """A grammar as a `Writer` shows it, read without taking its turn."""

    settings: Settings
    head: Revision | None
    taught: Taught


class Plan(NamedTuple):
    """What a write does to the history."""

    events: Sequence[Event]
    summary: str
    contradictions: Sequence[Verdict] = ()
    """Verdicts that deny a lesson, which the reply reports."""
    learned: "Guarded | None" = None
    """The grammar that comes of the events, if it is known already."""
    remarks: pb.Update | None = None
    """Further fields of the reply."""


def identity_of(request: Any) -> Request:
    """What tells a retry of this request from any other write."""
    limits.within(len(request.request_id), limits.LABEL_CHARACTERS, "the number of characters in the request id")
    fingerprint = hashlib.sha256(type(request).__name__.encode() + request.SerializeToString()).digest()
    return Request(request.request_id, fingerprint)


def expected_revision(request: Any) -> int | None:
    takes_one = "expected_revision" in request.DESCRIPTOR.fields_by_name
    return request.expected_revision if takes_one and request.HasField("expected_revision") else None


def check_revision(request: Any, head: Revision | None) -> None:
    expected, latest = expected_revision(request), head.number if head else 0
    if expected is not None and expected != latest:
        raise StaleRevisionError(request.grammar, expected, latest)


@contextmanager
def writing(
    store: Store, request: Any, call: Call, *, create: Settings | None = None, since: Revision | None = None
) -> Iterator[Writer]:
    """Take the grammar's turn. A retry of a write that was made passes, though its expected revision is now old."""
    request_id, fingerprint = identity_of(request)
    with store.write(
        request.grammar,
        request_id=request_id,
        fingerprint=fingerprint,
        check=call.check_in_time,
        create=create,
        since=since,
    ) as writer:
        if writer.reply is None and expected_revision(request) is not None:
            check_revision(request, writer.head)
        yield writer


def publish(
    store: Store,
    request: Any,
    call: Call,
    make_plan: Callable[[Writer], Plan],
    *,
    create: Settings | None = None,
    progress: Progress | None = None,
    probes: int | None = 0,
    since: Revision | None = None,
) -> pb.Update:
    """Wait for the grammar's turn, then plan and make the write. A repeat of a request gets the first reply.

    `probes` is how many to raise. None is for a few, if they are easily found. For `create` and `since`, see
    `Store.write`.
    """
    with writing(store, request, call, create=create, since=since) as writer:
        if writer.reply is not None:
            return pb.Update.FromString(writer.reply)
        plan = make_plan(writer)
        update = pb.Update(grammar=request.grammar, contradictions=map(verdict_message, plan.contradictions))
        update.MergeFrom(plan.remarks or pb.Update())
        if writer.head and not plan.events:
            update.revision, update.outdated = writer.head.number, outdated(writer)
            writer.commit_nothing(update.SerializeToString())
        else:
            write_revision(store, writer, plan, update, progress or call.progress(), probes)
        return update


def write_revision(
    store: Store,
    writer: Writer,
    plan: Plan,
    update: pb.Update,
    progress: Progress,
    probes: int | None,
    reply: Any = None,
) -> None:
    """Learn, fill in the update, and commit. A retry will get `reply`, the message that holds the update, if any."""
    from arcspeak_server import guard

    taught = writer.after(plan.events)
    course, verdicts = taught.course, tuple(taught.verdicts.values())
    learned, draft = (
        (plan.learned, None) if plan.learned else _learned_or_draft(store, writer, plan, taught, probes, progress)
    )
    added = [event for event in plan.events if isinstance(event, Lesson)]
    update.revision = writer.number
    update.lessons_added = sum(isinstance(event, AnyLesson) for event in plan.events)
    update.lessons_removed = sum(isinstance(event, Forget) for event in plan.events)
    update.verdicts_added = sum(isinstance(event, Verdict) for event in plan.events)
    update.outdated = is_outdated(writer.settings.learner, learned.atn.edition)
    if outdated(writer) and not update.outdated:
        update.changes.add(kind="learned again", description="the learner is newer, so other answers may differ too")
    update.changes.extend(_changes(writer, plan, learned, course))
    if draft:
        update.provisional = True
        update.changes.add(kind="quick", description="it can be used at once, and all that it implies is learned next")
    denials = guard.contradictions(Course(tuple(added)), verdicts, learned.atn.spelling)
    update.contradictions.extend(verdict_message(it) for it in denials if it not in plan.contradictions)
    model = model_for_write(writer.settings.learner, taught, learned.atn, len(added), progress)
    is_quick_step = draft or (len(writer.taught.lessons) >= guard.LARGE and len(added) <= 1)
    if probes or (probes is None and not (is_quick_step or model)):
        probes = probes or (None if learned.atn.edition else PROBES)  # the papers' guard measures its effort otherwise
        review = guard.review(learned.atn, course, verdicts, learned.state)
        update.probes.extend(map(probe_message, _probes(review, probes, progress)))
    progress("storing", 0, 1)
    writer.commit(
        plan.events,
        learned.atn,
        plan.summary,
        guard=learned.state,
        reply=(reply or update).SerializeToString(),
        derived=model,
        draft=draft,
    )


def _learned_or_draft(
    store: Store, writer: Writer, plan: Plan, taught: Taught, probes: int | None, progress: Progress
) -> tuple["Guarded", Draft | None]:
    """The grammar after the write, and its mark if it is only a draft. One that asks for probes or a trace never is."""
    from arcspeak_server import guard

    may_wait = not (probes or (plan.remarks and plan.remarks.trace)) and may_be_draft(writer, plan.events)
    if may_wait and (found := amended(writer, taught, progress)):
        return found
    head = writer.head
    if head and head.draft and only_adds(plan.events):
        known = len(writer.taught.course.lessons)
        head = settled(store, head, progress) if guard.goes_on_from(head.atn, taught.course, known) else head
    return learn_after(Standing(writer.settings, head, writer.taught), plan.events, taught, progress), None


def learn_after(before: Standing, events: Sequence[Event], taught: Taught, progress: Progress) -> "Guarded":
    """The grammar that comes of some events. `taught` is what stands after them."""
    from arcspeak_server import guard

    known, previous = starting_point(before, events)
    learner, verdicts = before.settings.learner, tuple(taught.verdicts.values())
    return guard.learn(learner, taught.course, verdicts, known=known, previous=previous, progress=progress)


def _probes(review: "Guard", wanted: int | None, progress: Progress) -> "list[Probe]":
    """Those that nobody asked for are given only if they are found with little effort."""
    spent = count()

    def check() -> None:
        progress("choosing probes", 0, 1)
        if wanted is None and next(spent) > UNASKED_EFFORT:
            raise _TooCostlyError

    try:
        return review.probes(wanted or PROBES, check)
    except _TooCostlyError:
        return []


def outdated(writer: Writer) -> bool:
    """Whether an older edition of the default learner learned the grammar as it stands."""
    head = writer.head
    return head is not None and is_outdated(head.settings.learner, head.atn.edition)


def starting_point(grammar: Standing, events: Sequence[Event]) -> tuple[int, "Guarded | None"]:
    """For the guard: how many lessons are known, and the grammar to go on from if the events only add to it."""
    head = grammar.head if only_adds(events) else None
    return len(grammar.taught.course.lessons), guarded_of(head) if head else None


def _changes(writer: Writer, plan: Plan, learned: "Guarded", course: Course) -> Iterable[pb.Change]:
    """The learner's own account of what changed, or else a comparison of the networks.

    After a write that takes something back, the learner begins from nothing, and would call everything new.
    """
    is_declared = writer.settings.learner == DEFAULT and any(
        isinstance(it, SetSchema | SetLanguage) for it in plan.events
    )
    is_new = is_declared or only_adds(plan.events)
    if writer.head and not is_new and (writer.settings.learner != STEPWISE or not learned.changes):
        return differences(writer.head.atn, learned.atn)
    return change_messages(learned.changes, course.lessons)

"""Drafts: revisions that are stored before they are learned, so that whoever teaches one lesson does not wait.

A draft has the networks of the revision before it, extended by its lesson or verdict. Settling gives it the very
networks that its write would have learned. They depend on the history alone, and not on when they are worked out.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING

from arcspeak.v1 import grammar_pb2
from arcspeak_server import learners
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.learners import Progress
from arcspeak_server.service.calls import PROGRESS_SECONDS, Call
from arcspeak_server.store import AnyLesson, Draft, Event, Revision, Store, Taught, Verdict, Writer

if TYPE_CHECKING:
    from arcspeak_server.guard import Guarded

FEWEST_LESSONS = 20
"""A smaller grammar is learned within the write. That is quick, and the reply then has the learner's whole report."""


def may_be_draft(writer: Writer, events: Sequence[Event]) -> bool:
    """Whether the events are one lesson, one verdict, or a verdict with its correction, on a grammar of some size."""
    lessons, verdicts = (sum(isinstance(it, kind) for it in events) for kind in (AnyLesson, Verdict))
    is_one_step = max(lessons, verdicts) == 1 and lessons + verdicts == len(events)
    return is_one_step and writer.settings.learner == learners.DEFAULT and len(writer.taught.lessons) >= FEWEST_LESSONS


def amended(writer: Writer, taught: Taught, progress: Progress) -> tuple["Guarded", Draft | None] | None:
    """The grammar with one step added, and whether that is a draft. None if it has to be learned now."""
    from arcspeak_server import guard

    head, known = writer.head, len(writer.taught.course.lessons)
    assert head
    found = guard.amend(taught.course, tuple(taught.verdicts.values()), known, guarded_of(head), progress)
    if found is None or (found.is_final and not head.draft):
        return found and (found.guarded, None)
    writes, misread, missaid = head.draft or Draft(0, False, False)
    return found.guarded, Draft(writes + 1, misread or found.misread, missaid or found.missaid)


def read_settled(store: Store, name: str, number: int, call: Call) -> Revision:
    """As `Store.read`, but a draft is settled first."""
    revision = store.read(name, number)
    if revision.draft and call.background:
        call.background.wait_for(revision, call.check)
        return store.read(name, revision.number)
    return settled(store, revision, call.progress())


def settle(store: Store, request: grammar_pb2.GetGrammarRequest, call: Call) -> None:
    """What a child process does for the `Background`, which ends its deadline once the outcome is of no use."""
    asked = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal asked
        if time.monotonic() - asked >= PROGRESS_SECONDS:
            call.check_in_time()
            asked = time.monotonic()

    settled(store, store.read(request.grammar, request.revision), progress)


def settled(store: Store, revision: Revision, progress: Progress) -> Revision:
    """The revision with its own networks. If its lessons are past the learner's limits, it keeps those of the draft."""
    if not revision.draft:
        return revision
    with store.settling(revision.name, lambda: progress("waiting", 0, 1)):
        if (revision := store.read(revision.name, revision.number)).draft:
            learned = guarded_of(revision)
            with suppress(InvalidInputError, LimitError):
                learned = _learned_in_full(store, revision, revision.draft.writes, progress)
            store.settle(revision, learned.atn, learned.state)
    return store.read(revision.name, revision.number)


def _learned_in_full(store: Store, draft: Revision, writes: int, progress: Progress) -> "Guarded":
    """The networks that the draft's writes would have given, if each had been learned at once.

    Some writes learn from nothing, and others go on from the grammar before them. So the last write of the first kind
    is learned, and then each that follows it.
    """
    from arcspeak_server import guard

    base = store.entry(draft.name, draft.number - writes)
    steps = list(accumulate(store.events(draft, writes), Taught.after, initial=store.taught(base)))
    start = writes
    while start and guard.goes_on_from(draft.atn, steps[start].course, len(steps[start - 1].course.lessons)):
        start -= 1

    def learn(at: int, previous: "Guarded | None") -> "Guarded":
        known, verdicts = len(steps[at - 1].course.lessons) if previous else 0, tuple(steps[at].verdicts.values())
        return guard.learn(
            learners.DEFAULT, steps[at].course, verdicts, known=known, previous=previous, progress=progress
        )

    learned = learn(start, None) if start else guarded_of(store.read(draft.name, base.number))
    for at in range(start + 1, writes + 1):
        learned = learn(at, learned)
    return learned


def guarded_of(revision: Revision) -> "Guarded":
    """A revision as the guard takes it."""
    from arcspeak_server.guard import Guarded

    return Guarded(revision.atn, state=revision.guard)

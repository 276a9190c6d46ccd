"""The guard's three jobs, each handed to the method that suits the grammar's learner."""

from collections.abc import Sequence
from typing import Any, Protocol

from arcspeak_server import learners
from arcspeak_server.atn import Atn, Result
from arcspeak_server.atn.effort import Check
from arcspeak_server.guard.choices import learning
from arcspeak_server.guard.choices.review import ChoiceGuard
from arcspeak_server.guard.choices.session import ChoiceSession
from arcspeak_server.guard.papers import mending
from arcspeak_server.guard.papers.review import PaperGuard
from arcspeak_server.guard.papers.session import PaperSession
from arcspeak_server.guard.values import Generalization, Guarded, Probe, Verdict
from arcspeak_server.learners import Change, Course, Lesson, Progress, no_progress
from arcspeak_server.meaning import Meaning


class Guard(Protocol):
    """What the guard has to say about one revision. It does no work until it is asked, and threads may share it."""

    def probes(self, limit: int, check: Check | None = None, meanings: Sequence[Meaning] = ()) -> list[Probe]:
        """Pairs that are neither taught nor judged, the most useful first. If `meanings` are given, only for those."""

    def generalizations(self, check: Check | None = None) -> list[Generalization]:
        """The refuted, the confirmed, then the chief untested ones in a sample of sentences, most doubtful first."""

    def untested(self, result: Result, check: Check | None = None) -> list[Generalization]:
        """The chief untested generalizations behind a result that has its steps."""


class Session(Protocol):
    """Guarded learning: rounds of questions on a grammar that is not yet published."""

    @property
    def guarded(self) -> Guarded:
        """The grammar with every answer so far, and all the changes of the session."""

    def ask(self, limit: int) -> list[Probe]:
        """The next round; empty when no doubt is left. No question comes twice, answered or not."""

    def tell(self, verdicts: Sequence[Verdict], corrections: Sequence[Lesson] = ()) -> tuple[Change, ...]:
        """Take answers, and give the changes that they make."""


def learn(
    learner: str,
    course: Course,
    verdicts: Sequence[Verdict],
    *,
    known: int = 0,
    previous: Guarded | None = None,
    progress: Progress = no_progress,
) -> Guarded:
    """`previous` is the grammar of the first `known` lessons, passed when lessons or verdicts were only added."""
    if learner == learners.DEFAULT:
        return learning.learn(course, verdicts, known, previous, progress)
    return mending.learn(learner, course, verdicts, known, previous, progress)


def review(atn: Atn, course: Course, verdicts: Sequence[Verdict], state: Any = None) -> Guard:
    return (ChoiceGuard if atn.edition else PaperGuard)(atn, course, verdicts, state)


def session(
    learner: str,
    course: Course,
    verdicts: Sequence[Verdict],
    *,
    meanings: Sequence[Meaning] = (),
    known: int = 0,
    previous: Guarded | None = None,
    progress: Progress = no_progress,
) -> Session:
    """If `meanings` are given, only those are asked about."""
    if learner == learners.DEFAULT:
        return ChoiceSession(course, verdicts, meanings, known, previous, progress)
    return PaperSession(learner, course, verdicts, meanings, known, previous, progress)

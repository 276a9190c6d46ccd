"""Guarded learning with the default learner. `Session` describes the methods."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from arcspeak_server.guard.choices.learning import learn
from arcspeak_server.guard.choices.review import ChoiceGuard
from arcspeak_server.guard.values import Guarded, Probe, Verdict
from arcspeak_server.guard.verdicts import Key, key_of
from arcspeak_server.learners import Change, Course, Lesson, Progress
from arcspeak_server.meaning import Meaning

ROUND, ROUND_SHARE = 6, 0.15
"""The questions of one round: so many, or this share of the lessons. Corrections make the grammar be learned again, and
that takes longer the more lessons there are."""


class ChoiceSession:
    def __init__(
        self,
        course: Course,
        verdicts: Sequence[Verdict],
        meanings: Sequence[Meaning],
        known: int,
        previous: Guarded | None,
        progress: Progress,
    ) -> None:
        self._course, self._verdicts, self._meanings, self._progress = course, list(verdicts), meanings, progress
        self._asked: set[Key] = set()
        self.guarded = learn(course, verdicts, known, previous, progress)

    def ask(self, limit: int) -> list[Probe]:
        limit = min(limit, max(ROUND, int(ROUND_SHARE * len(self._course.lessons))))
        if limit <= 0:
            return []
        atn, _, state = self.guarded
        guard = ChoiceGuard(atn, self._course, self._verdicts, state)
        probes = list(islice(guard.ranked_probes(4 * limit, self._check, self._meanings, self._asked), limit))
        self._asked |= {key_of(atn.spelling, it.sentence, it.meaning) for it in probes}
        return probes

    def tell(self, verdicts: Sequence[Verdict], corrections: Sequence[Lesson] = ()) -> tuple[Change, ...]:
        if not (verdicts or corrections):
            return ()
        known, before = len(self._course.lessons), self.guarded
        self._verdicts += verdicts
        self._course = replace(self._course, lessons=(*self._course.lessons, *corrections))
        after = learn(self._course, self._verdicts, known, before, self._progress)
        self.guarded = after._replace(changes=(*before.changes, *after.changes))
        return after.changes

    def _check(self) -> None:
        self._progress("choosing probes", 0, 1)

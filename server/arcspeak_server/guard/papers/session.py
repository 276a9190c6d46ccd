"""Guarded learning with a paper's learner. `Session` describes the methods.

Each round is drawn from the learner's unrepaired grammar, so that a ban whose blame is unsure can be tested.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from arcspeak_server.atn import Pair
from arcspeak_server.guard.papers.blame import shares
from arcspeak_server.guard.papers.derivations import derived
from arcspeak_server.guard.papers.evidence import Evidence, sample_of
from arcspeak_server.guard.papers.mending import amends, guarded, relearn
from arcspeak_server.guard.papers.review import probe_of
from arcspeak_server.guard.papers.selection import best_questions, sample
from arcspeak_server.guard.values import LARGE, Guarded, Probe, Verdict
from arcspeak_server.guard.verdicts import Key, judged, key_of, taught
from arcspeak_server.learners import Change, Course, Learned, Lesson, Progress
from arcspeak_server.meaning import Meaning

ROUND = 6
"""New questions between two repairs. Fewer waste less on faults that one answer has cured, and take longer."""

POOL = 150
"""Meanings sampled to choose a round from."""

FOREGONE = 0.85
"""A sentence that a repair has removed is not asked if it has so much of the blame for the no."""


class PaperSession:
    def __init__(
        self,
        learner: str,
        course: Course,
        verdicts: Sequence[Verdict],
        meanings: Sequence[Meaning],
        known: int,
        previous: Guarded | None,
        progress: Progress,
    ) -> None:
        self._learner, self._course, self._verdicts, self._progress = learner, course, list(verdicts), progress
        self._meanings = meanings
        self._asked: set[Key] = set()
        self._learned = relearn(learner, course, verdicts, known, previous, progress)
        self.guarded = self._guarded(known, previous)

    def ask(self, limit: int) -> list[Probe]:
        if limit <= 0:
            return []
        atn, course = self._learned.atn, self._course
        standing = judged(course, self._verdicts, atn.spelling)
        evidence = Evidence(atn, sample_of(course, standing.refused), standing.confirmed, self._check)
        blames = shares(evidence, [it for pair in standing.refused if (it := evidence.deriver.derive(pair))])
        self._asked |= {key_of(atn.spelling, sentence, meaning) for sentence, meaning, _ in self._verdicts}
        pool = sample(evidence, POOL, self._check, len(self._asked), self._meanings)
        known = self._asked | taught(course, (it.pair.meaning for it in pool), atn.spelling)

        def is_open(pair: Pair, blame: float) -> bool:
            foregone = blame >= FOREGONE and not derived(self.guarded.atn, pair)
            return not foregone and pair.meaning not in standing.impossible and key_of(atn.spelling, *pair) not in known

        questions = list(islice(best_questions(evidence, pool, blames, is_open, self._check), min(limit, ROUND)))
        self._asked |= {key_of(atn.spelling, *derivation.pair) for derivation, _ in questions}
        return [probe_of(evidence, derivation.pair, doubt, standing) for derivation, doubt in questions]

    def tell(self, verdicts: Sequence[Verdict], corrections: Sequence[Lesson] = ()) -> tuple[Change, ...]:
        known, before = len(self._course.lessons), self.guarded
        self._verdicts += verdicts
        self._course = replace(self._course, lessons=(*self._course.lessons, *corrections))
        if corrections or len(self._course.lessons) >= LARGE:
            self._learned = relearn(self._learner, self._course, self._verdicts, known, before, self._progress)
        after = self._guarded(known, before)
        self.guarded = after._replace(changes=(*before.changes, *after.changes))
        return after.changes

    def _guarded(self, known: int, previous: Guarded | None) -> Guarded:
        learned, self._learned = self._learned, Learned(self._learned.atn)
        amending = amends(self._course, self._verdicts, known, previous)
        return guarded(learned, self._course, self._verdicts, previous, amending, self._progress)

    def _check(self) -> None:
        self._progress("choosing probes", 0, 1)

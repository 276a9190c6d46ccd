"""Guarded learning: rounds of questions on a grammar that is not yet published.

After a no it first looks for the right wording among minimal variants, then relearns, and draws the next round from
the learner's unrepaired grammar, so that a ban whose blame is still unsure can be put to the test.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from arcspeak_server import learners
from arcspeak_server.atn import Pair
from arcspeak_server.guard.blame import shares
from arcspeak_server.guard.derivations import Derivation, derived
from arcspeak_server.guard.evidence import Doubt, Evidence, sample_of
from arcspeak_server.guard.learning import LARGE, amends, guarded, relearn
from arcspeak_server.guard.review import probe_of
from arcspeak_server.guard.selection import best_questions, sample
from arcspeak_server.guard.values import Guarded, Probe, Verdict
from arcspeak_server.guard.variants import variants
from arcspeak_server.guard.verdicts import Key, judged, key_of, taught
from arcspeak_server.learners import Change, Course, Lesson, Progress, no_progress
from arcspeak_server.meaning import Meaning

ROUND = 6
"""New questions between two relearnings. Fewer waste less on faults that one answer has cured, and take longer."""
POOL = 150
"""Meanings sampled to choose a round from."""
MOST_VARIANTS = 5
"""Rewordings tried for one meaning. Each failure allows one fewer, and each success one more."""


class Session:
    def __init__(
        self,
        learner: str,
        course: Course,
        verdicts: Sequence[Verdict],
        *,
        known: int = 0,
        previous: Guarded | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._learner, self._course, self._verdicts, self._progress = learner, course, list(verdicts), progress
        self._known, self._previous = known, previous
        self._asked: set[Key] = set()
        self._open: dict[Key, Derivation] = {}
        self._tried: Counter[Meaning] = Counter()
        self._unworded: dict[Meaning, Derivation] = {}
        """The refused sentences of this round for which a right wording is still sought."""
        self._patience = MOST_VARIANTS
        self._changes: list[Change] = []
        self._told = 0
        self._relearn()
        self._told = len(self._changes)

    @property
    def guarded(self) -> Guarded:
        """The grammar with every answer so far, and all the changes of the session."""
        if self._stale:
            self._relearn()
        return self._guarded._replace(changes=tuple(self._changes))

    def ask(self, limit: int) -> list[Probe]:
        """The next round; empty when no doubt is left. No question comes twice, answered or not."""
        questions = self._rewordings()[:limit] if limit > 0 else []
        if limit > 0 and not questions:
            if self._stale:
                self._relearn()
            questions = self._new_questions(min(limit, ROUND))
        standing = judged(self._course, self._verdicts, self._spelling)
        self._open = {key_of(self._spelling, *it.pair): it for it, _ in questions}
        self._asked.update(self._open)
        return [probe_of(self._evidence, derivation.pair, doubt, standing) for derivation, doubt in questions]

    def tell(self, verdicts: Sequence[Verdict], corrections: Sequence[Lesson] = ()) -> tuple[Change, ...]:
        """Take answers, and give the changes made since the last ones. They wait while rewordings are tried."""
        self._verdicts += verdicts
        self._course = replace(self._course, lessons=(*self._course.lessons, *corrections))
        for sentence, meaning, correct in verdicts:
            self._take(Pair(sentence, meaning), correct)
        for lesson in corrections:
            self._stale = True
            self._unworded.pop(lesson.meaning, None)
        if self._stale and not self._unworded:
            self._relearn()
        told, self._told = self._told, len(self._changes)
        return tuple(self._changes[told:])

    def _take(self, pair: Pair, correct: bool) -> None:
        key, deriver = key_of(self._spelling, *pair), self._evidence.deriver
        derivation = self._open.get(key) or deriver.derive(pair, loosely=True)
        self._asked.add(key)
        self._stale |= not correct or bool(self._guarded.atn.refuted and not derived(self._guarded.atn, pair))
        if correct and self._unworded.pop(pair.meaning, None):
            self._patience = min(self._patience + 1, MOST_VARIANTS)
        if derivation and correct:
            self._evidence.include(derivation)
        elif derivation:
            self._refused.append(derivation)
            if self._learner == learners.DEFAULT and len(self._course.lessons) < LARGE:
                self._unworded.setdefault(pair.meaning, derivation)

    def _relearn(self) -> None:
        course, verdicts, previous = self._course, self._verdicts, self._previous
        learned = relearn(self._learner, course, verdicts, self._known, previous, self._progress)
        self._guarded = guarded(
            learned, course, verdicts, previous, amends(course, self._known, previous), self._progress
        )
        self._changes += self._guarded.changes
        self._known, self._previous, self._spelling = len(course.lessons), self._guarded, learned.atn.spelling
        standing = judged(course, verdicts, self._spelling)
        self._asked |= {key_of(self._spelling, sentence, meaning) for sentence, meaning, _ in verdicts}
        self._evidence = Evidence(learned.atn, sample_of(course, standing.refused), standing.confirmed, self._check)
        self._refused = [it for pair in standing.refused if (it := self._evidence.deriver.derive(pair))]
        self._pool: list[Derivation] = []
        self._open = {}
        self._unworded.clear()
        self._stale = False

    def _new_questions(self, limit: int) -> list[tuple[Derivation, Doubt]]:
        blames = shares(self._evidence, self._refused)
        self._pool = self._pool[-POOL:] + sample(self._evidence, POOL, self._check, len(self._asked))
        known = self._asked | taught(self._course, (it.pair.meaning for it in self._pool), self._spelling)
        questions = best_questions(
            self._evidence, self._pool, blames, lambda pair: key_of(self._spelling, *pair) not in known, self._check
        )
        return list(islice(questions, limit))

    def _rewordings(self) -> list[tuple[Derivation, Doubt]]:
        """The likeliest variant of the shortest sentence that still lacks a right wording."""
        evidence = self._evidence
        known = self._asked | taught(self._course, self._unworded, self._spelling)
        for refused in sorted(self._unworded.values(), key=lambda it: len(it.steps)):
            meaning = refused.pair.meaning
            if self._tried[meaning] < self._patience:
                for variant in variants(evidence, refused, shares(evidence, self._refused), self._check):
                    doubts = evidence.doubts(variant) or evidence.doubts(refused)
                    if doubts and key_of(self._spelling, *variant.pair) not in known:
                        self._tried[meaning] += 1
                        return [(variant, max(doubts, key=doubts.__getitem__))]
            self._patience = max(self._patience - 1, 1)
            del self._unworded[meaning]
        return []

    def _check(self) -> None:
        self._progress("choosing probes", 0, 1)

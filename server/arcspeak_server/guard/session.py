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
from arcspeak_server.learners import Change, Course, Learned, Lesson, Progress, no_progress
from arcspeak_server.meaning import Meaning

ROUND = 6
"""New questions between two relearnings. Fewer waste less on faults that one answer has cured, and take longer."""
POOL = 150
"""Meanings sampled to choose a round from."""
MOST_VARIANTS = 5
"""Rewordings tried for one meaning. Each failure allows one fewer, and each success one more."""
RETRIES = 3
FOREGONE = 0.85
"""A sentence that a repair has removed is not asked if it has so much of the blame for the no."""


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
        self._retried: set[Pair] = set()
        self._patience = MOST_VARIANTS
        self._calm = False
        """Whether the last round had no no."""
        self._changes: list[Change] = []
        self._told = 0
        self._learned: Learned | None = None
        """The learner's own grammar, until an answer gives it something new to learn."""
        self._refresh()
        self._told = len(self._changes)

    @property
    def guarded(self) -> Guarded:
        """The grammar with every answer so far, and all the changes of the session."""
        if self._stale:
            self._refresh()
        return self._guarded._replace(changes=tuple(self._changes))

    def ask(self, limit: int) -> list[Probe]:
        """The next round; empty when no doubt is left. No question comes twice, answered or not."""
        if limit <= 0:
            return []
        if self._calm:
            self._try_again()
        if not (questions := self._rewordings()):
            if self._stale:
                self._refresh()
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
            self._stale, self._learned = True, None
            self._unworded.pop(lesson.meaning, None)
        if self._stale and not self._unworded:
            self._refresh()
        told, self._told = self._told, len(self._changes)
        return tuple(self._changes[told:])

    def _take(self, pair: Pair, correct: bool) -> None:
        key, deriver = key_of(self._spelling, *pair), self._evidence.deriver
        derivation = self._open.get(key) or deriver.derive(pair, loosely=True)
        self._asked.add(key)
        if not correct or pair.meaning in self._tried or key not in self._open:
            self._learned = None
        self._stale |= not self._learned or bool(self._refused)
        self._calm &= correct
        if correct and pair.meaning in self._unworded:
            del self._unworded[pair.meaning]
            self._patience = min(self._patience + 1, MOST_VARIANTS)
        if derivation and correct:
            self._evidence.include(derivation)
        elif derivation:
            self._refused.append(derivation)
            self._reword(derivation)

    def _reword(self, refused: Derivation) -> None:
        """Only the default learner learns from a confirmed pair, and only on a course that is quick to relearn."""
        if self._learner == learners.DEFAULT and len(self._course.lessons) < LARGE:
            self._unworded.setdefault(refused.pair.meaning, refused)

    def _refresh(self) -> None:
        course, verdicts, previous = self._course, self._verdicts, self._previous
        learned = self._learned or relearn(self._learner, course, verdicts, self._known, previous, self._progress)
        self._learned = Learned(learned.atn)
        self._guarded = guarded(
            learned, course, verdicts, previous, amends(course, verdicts, self._known, previous), self._progress
        )
        self._changes += self._guarded.changes
        self._known, self._previous, self._spelling = len(course.lessons), self._guarded, learned.atn.spelling
        standing = judged(course, verdicts, self._spelling)
        self._asked |= {key_of(self._spelling, sentence, meaning) for sentence, meaning, _ in verdicts}
        self._evidence = Evidence(learned.atn, sample_of(course, standing.refused), standing.confirmed, self._check)
        self._refused = [it for pair in standing.refused if (it := self._evidence.deriver.derive(pair))]
        self._open = {}
        self._unworded.clear()
        self._stale = False

    def _new_questions(self, limit: int) -> list[tuple[Derivation, Doubt]]:
        blames = shares(self._evidence, self._refused)
        pool = sample(self._evidence, POOL, self._check, len(self._asked))
        known = self._asked | taught(self._course, (it.pair.meaning for it in pool), self._spelling)

        def is_open(pair: Pair, blame: float) -> bool:
            foregone = blame >= FOREGONE and not derived(self._guarded.atn, pair)
            return not foregone and key_of(self._spelling, *pair) not in known

        self._calm = True
        return list(islice(best_questions(self._evidence, pool, blames, is_open, self._check), limit))

    def _try_again(self) -> None:
        """A round of yeses has sharpened the evidence: seek once more a wording that the learner still lacks."""
        self._calm = False
        worded = {derivation.pair.meaning for derivation in self._evidence.derivations}
        lacking = [it for it in self._refused if it.pair.meaning not in worded and it.pair not in self._retried]
        if lacking:
            refused = min(lacking, key=lambda it: len(it.steps))
            self._retried.add(refused.pair)
            self._tried[refused.pair.meaning], self._patience = 0, max(self._patience, RETRIES)
            self._reword(refused)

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

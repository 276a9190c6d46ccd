"""What the guard has to say about one revision of the default learner's. `Guard` describes the methods."""

from collections.abc import Collection, Iterator, Sequence, Set
from functools import cached_property
from itertools import islice
from typing import Any

from arcspeak_server.atn import Atn, Doubt, Result
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.guard.choices.follow_ups import Suspicions, variants, with_far_forms
from arcspeak_server.guard.choices.learning import unexplained
from arcspeak_server.guard.choices.neighbours import Neighbours
from arcspeak_server.guard.choices.precedents import Precedents
from arcspeak_server.guard.choices.questions import UNSURE, Question, Usage, best_first, doubts_in, questions_on
from arcspeak_server.guard.choices.variations import Variations
from arcspeak_server.guard.values import (
    CHIEF,
    UNTESTED,
    Generalization,
    Probe,
    Verdict,
    generalizations_in,
    id_of,
    refusal_of,
)
from arcspeak_server.guard.verdicts import Judged, Key, judged, key_of, taught
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import tidy

POOL, POOL_PER_PROBE, LARGEST_POOL = 60, 8, 2000
"""Meanings drawn to choose probes from. More finds rarer faults, and makes every Learn slower."""

LOOKS = 3
"""For each meaning of the pool: the times that a search may look up to see whether it is cancelled. Where wording is so
slow that these run out, the rest of the pool is passed over."""

HOPELESS = 0.1
"""A sentence that is no likelier to be free of the faults of those refused is not asked about."""

FEW = 4
"""With fewer unsure choices than this to ask about, bolder meanings are drawn too."""

LISTED = 30


def _named(kind: str, doubt: Doubt, lesson: str = "") -> Generalization:
    return Generalization(id_of(doubt.choice), kind, doubt.description, UNTESTED, (lesson,) * bool(lesson))


class ChoiceGuard:
    def __init__(self, atn: Atn, course: Course, verdicts: Sequence[Verdict], state: Any) -> None:
        self._atn, self._course, self._verdicts, self._state = atn, course, verdicts, state

    @cached_property
    def _standing(self) -> Judged:
        return judged(self._course, self._verdicts, self._atn.spelling)

    @cached_property
    def _sentences(self) -> list[Lesson]:
        """The lessons that are not vocabulary."""
        words = {name.text for name in self._atn.vocabulary}
        return [it for it in self._course.lessons if not words or tidy(it.sentence) not in words]

    @cached_property
    def _right(self) -> list[str]:
        return [it.sentence for it in self._sentences] + [it.sentence for it in self._standing.confirmed]

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._right, self._atn.spelling)

    def probes(self, limit: int, check: Check | None = None, meanings: Sequence[Meaning] = ()) -> list[Probe]:
        return list(islice(self.ranked_probes(limit, check or no_check, meanings, ()), limit))

    def ranked_probes(
        self, limit: int, check: Check, meanings: Sequence[Meaning], asked: Collection[Key]
    ) -> Iterator[Probe]:
        """Enough meanings are drawn to choose `limit` of them from."""
        standing, spelling = self._standing, self._atn.spelling
        stuck = {it.meaning for it in standing.refused} - {it.meaning for it in standing.confirmed}
        known = {*asked, *(key_of(spelling, sentence, meaning) for sentence, meaning, _ in self._verdicts)}
        noes = unexplained(self._state, standing)
        sources: dict[Meaning, str] = {}
        questions: list[Question] = []
        for pool in [dict.fromkeys(meanings, "")] if meanings else self._pools(limit, len(asked), stuck):
            new = [it for it in pool if it not in sources]
            sources |= pool
            questions += self._questions(new, known, None if meanings else 2 * limit, check)
            choices = {doubt.choice for it in questions for kind, doubt in it.doubts if kind == UNSURE}
            if len(choices) >= min(limit, FEW):
                break
        precedents = Precedents(self._sentences, standing.all, spelling)
        if self._atn.choices and not meanings and len(choices) < limit:
            questions = [with_far_forms(self._atn, it, precedents, check) for it in questions]
        if stuck and not (meanings or self._atn.schema):
            suspicions = Suspicions(self._right, [it for it in standing.refused if it.meaning in stuck], spelling)
            questions = [it._replace(hope=hope) for it in questions if (hope := suspicions.hope(it.pair)) > HOPELESS]
        if noes and not meanings:
            others = variants(self._atn, noes, standing, precedents)
            questions += [it for it in others if key_of(spelling, *it.pair) not in known]
        for (sentence, meaning), doubts, *_ in best_first(questions, not meanings):
            is_open = bool(self._atn.schema) and doubts[0][0] == UNSURE  # a no alone would leave it as open
            wants_correction = meaning in stuck or not sentence or is_open
            doubt = _named(*doubts[0], sources.get(meaning, ""))
            yield Probe(id_of(sentence, meaning.key), sentence, meaning, doubt, wants_correction)

    def _pools(self, limit: int, asked: int, stuck: Set[Meaning]) -> Iterator[dict[Meaning, str]]:
        """Meanings, each with the lesson that it is near. A later pool is for when the first raises few doubts."""
        standing, schema = self._standing, self._atn.schema
        count, seed = min(max(POOL, limit * POOL_PER_PROBE), LARGEST_POOL), len(self._verdicts) + asked
        again = {it.meaning: "" for it in standing.refused[-limit:] if it.meaning in stuck}
        if schema:
            yield Variations(self._sentences, schema, standing.impossible).sample(count, seed) | again
        else:
            lessons = [*self._sentences, *(Lesson(*it) for it in standing.confirmed)]
            near = Neighbours(lessons, standing.impossible, stuck)
            yield near.sample(count, seed) | again
            yield near.sample(count, seed, bold=True)

    def _questions(self, pool: Sequence[Meaning], known: Set[Key], enough: int | None, check: Check) -> list[Question]:
        """With so many in hand, a pool that is slow to word is left. With None, the meanings are the caller's."""
        spelling = self._atn.spelling
        settled = {meaning for _, meaning in taught(self._course, pool, spelling)}.union(self._standing.impossible)
        questions, looks = list[Question](), 0

        def look() -> None:
            nonlocal looks
            looks += 1
            check()

        for meaning in [it for it in pool if it not in settled]:
            if enough and looks > LOOKS * len(pool) and len(questions) >= enough:
                break
            look()
            own = [it for it in questions_on(self._atn, meaning, self._usage, look) if it.pair.sentence or not enough]
            questions += [it for it in own if key_of(spelling, *it.pair) not in known]
        return questions

    def generalizations(self, check: Check | None = None) -> list[Generalization]:
        found = [*generalizations_in(self._state), *map(refusal_of, self._standing.refused)]
        found += [probe.generalization for probe in self.probes(LISTED, check)]
        return list({it.id: it for it in reversed(found)}.values())[::-1]

    def untested(self, result: Result, check: Check | None = None) -> list[Generalization]:
        return [_named(*it) for it in doubts_in(self._atn, result)[:CHIEF]]

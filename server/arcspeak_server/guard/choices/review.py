"""What the guard has to say about one revision of the default learner's. `Guard` describes the methods."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from arcspeak_server.atn import Atn, Doubt, Result
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.guard.choices.neighbours import Neighbours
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

    def probes(self, limit: int, check: Check | None = None, meanings: Sequence[Meaning] = ()) -> list[Probe]:
        return list(islice(self.ranked_probes(limit, check or no_check, meanings, ()), limit))

    def ranked_probes(
        self, limit: int, check: Check, meanings: Sequence[Meaning], asked: Collection[Key]
    ) -> Iterator[Probe]:
        """Enough meanings are drawn to choose `limit` of them from."""
        standing, spelling = self._standing, self._atn.spelling
        stuck = {it.meaning for it in standing.refused} - {it.meaning for it in standing.confirmed}
        sources = dict.fromkeys(meanings, "")
        if not meanings:
            count = min(max(POOL, limit * POOL_PER_PROBE), LARGEST_POOL)
            lessons, schema, impossible = self._sentences, self._atn.schema, standing.impossible
            near = Variations(lessons, schema, impossible) if schema else Neighbours(lessons, impossible)
            sources = near.sample(count, len(self._verdicts) + len(asked))
            sources |= {it.meaning: "" for it in standing.refused[-limit:] if it.meaning in stuck}
        settled = {meaning for _, meaning in taught(self._course, sources, spelling)}
        known = {*asked, *(key_of(spelling, sentence, meaning) for sentence, meaning, _ in self._verdicts)}
        usage = Usage([it.sentence for it in self._sentences] + [it.sentence for it in standing.confirmed], spelling)
        questions: list[Question] = []
        looks = 0

        def look() -> None:
            nonlocal looks
            looks += 1
            check()

        for meaning in [it for it in sources if it not in settled and it not in standing.impossible]:
            if not meanings and looks > LOOKS * len(sources) and len(questions) >= 2 * limit:
                break
            look()
            own = questions_on(self._atn, meaning, usage, look)
            questions += [
                it for it in own if (meanings or it.pair.sentence) and key_of(spelling, *it.pair) not in known
            ]
        for (sentence, meaning), doubts in best_first(questions, not meanings):
            is_open = bool(self._atn.schema) and doubts[0][0] == UNSURE  # a no alone would leave it as open
            wants_correction = meaning in stuck or not sentence or is_open
            yield Probe(
                id_of(sentence, meaning.key), sentence, meaning, _named(*doubts[0], sources[meaning]), wants_correction
            )

    def generalizations(self, check: Check | None = None) -> list[Generalization]:
        found = [*generalizations_in(self._state), *map(refusal_of, self._standing.refused)]
        found += [probe.generalization for probe in self.probes(LISTED, check)]
        return list({it.id: it for it in reversed(found)}.values())[::-1]

    def untested(self, result: Result, check: Check | None = None) -> list[Generalization]:
        return [_named(*it) for it in doubts_in(self._atn, result)[:CHIEF]]

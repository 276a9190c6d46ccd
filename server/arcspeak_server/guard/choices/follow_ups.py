"""What the guard makes of the answers so far, when it chooses its next questions.

It asks again about a no that it cannot explain, with one suspect choice changed. It keeps away from sentences that may
share the fault of one refused, and looks for forms that are far from all the right ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import prod

from arcspeak_server.atn import Atn, Pair, speak
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.doubts import doubt_of
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.choices.blame import suspects_of, without
from arcspeak_server.guard.choices.precedents import Precedents
from arcspeak_server.guard.choices.questions import GUESS, UNSURE, WORDINGS, Question, wordings_in
from arcspeak_server.guard.choices.rulings import RIVAL
from arcspeak_server.guard.verdicts import Judged
from arcspeak_server.text import Spelling

MOST_FOLLOWED = 6
"""The latest so many noes are followed up."""

MOST_TRIES = 3
"""A meaning that has had so many noes needs a correction, and is not followed up."""

AFTER_A_NO = 0.7
"""The chance that a meaning still has some right wording, each time that one is refused."""

URGENT = 4.0
"""The weight of a follow-up on a form that the grammar is sure of, since it goes on saying that form."""

MOST_BLAME = 0.9
"""Of one run of words."""


def variants(atn: Atn, noes: Sequence[Pair], standing: Judged, precedents: Precedents) -> Iterator[Question]:
    """For a meaning that has no right wording yet, the sentence without its likeliest suspect, or next the second."""
    tries, confirmed = Counter(it.meaning for it in standing.refused), {it.meaning for it in standing.confirmed}
    for pair in [it for it in noes if it.meaning not in confirmed and tries[it.meaning] < MOST_TRIES][-MOST_FOLLOWED:]:
        suspects = suspects_of(atn, pair, precedents, [it for it in noes if it != pair])
        for suspect in suspects[tries[pair.meaning] - 1 :][:1]:
            try:
                answer = speak(replace(without(atn, suspect, precedents), refuted=()), pair.meaning, limit=WORDINGS)
            except LimitError:
                continue
            words = Counter(atn.spelling.keys(pair.sentence))
            others = [it.sentence for it in wordings_in(answer) if it.sentence != pair.sentence]
            if sentence := min(others, key=lambda it: (Counter(atn.spelling.keys(it)) - words).total(), default=""):
                doubt = doubt_of(suspect.passed)._replace(belief=RIVAL * suspect.odds)
                is_urgent = suspect.novelty and suspect.passed.check.topic is Topic.WORD
                yield Question(Pair(sentence, pair.meaning), ((UNSURE, doubt),), weight=URGENT if is_urgent else 1)


def with_far_forms(atn: Atn, question: Question, precedents: Precedents, check: Check) -> Question:
    check()
    return question._replace(doubts=(*question.doubts, *((GUESS, it) for it in precedents.doubts(atn, question.pair))))


class Suspicions:
    """Each no is shared out among its runs of three words that no right sentence has."""

    def __init__(self, right: Iterable[str], wrong: Sequence[Pair], spelling: Spelling) -> None:
        self._spelling, self._tries = spelling, Counter(it.meaning for it in wrong)
        self._blame: dict[tuple[str, ...], float] = defaultdict(float)
        suspects = [self._runs(it.sentence) for it in wrong]
        for runs in map(self._runs, right):
            suspects = [it - runs for it in suspects]
        for runs in suspects:
            for run in runs:
                self._blame[run] += 1 / len(runs)

    def _runs(self, sentence: str) -> set[tuple[str, ...]]:
        keys = ["", *self._spelling.keys(sentence), ""]
        return set(zip(keys, keys[1:], keys[2:], strict=False))

    def hope(self, pair: Pair) -> float:
        """The chance that it has none of their faults."""
        chances = (1 - min(self._blame.get(it, 0), MOST_BLAME) for it in sorted(self._runs(pair.sentence)))
        return prod(chances, start=AFTER_A_NO ** self._tries[pair.meaning])

"""Chooses the questions most worth asking, from what a grammar would say for some meanings.

A doubt is worth its chance of being a fault, times how many of those meanings rest on it. A question is worth the
doubts that it would settle and no earlier one does. A sentence with no doubt is still worth a little if it puts two
words side by side that no lesson does.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import exp, prod
from typing import NamedTuple

from arcspeak_server.atn import Answer, Atn, Doubt, Failure, Pair, Result, speak
from arcspeak_server.atn.doubts import quoted
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import Spelling

WORDINGS = 4
"""Asked of one meaning. With a schema only the first is, since the others mostly differ in free choices."""

LIKELY = 0.35
"""The confidence from which a wording is asked about though the grammar has a better."""

REACH = 0.5
"""The power of the number of meanings that rest on a doubt. Less than one, so that rare faults are found too."""

NEW_NEIGHBOURS = 0.03
"""The chance that two words are wrong side by side, if chance would have put them so in the lessons and has not."""

UNSURE, GUESS, NEIGHBOURS, UNSAYABLE = "unsure choice", "likely choice", "neighbouring words", "no wording"
"""The kinds of doubt."""


class Question(NamedTuple):
    pair: Pair
    """Its sentence is empty if the grammar has none."""
    doubts: tuple[tuple[str, Doubt], ...]
    """Each with its kind, the gravest first."""
    hope: float = 1.0
    """The chance that it shares no fault with a sentence that was refused."""
    weight: float = 1.0


class Usage:
    """Which words the right sentences have side by side."""

    def __init__(self, sentences: Iterable[str], spelling: Spelling) -> None:
        self._spelling = spelling
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._firsts: Counter[str] = Counter()
        self._seconds: Counter[str] = Counter()
        for keys in map(self._spelling.keys, sentences):
            self._pairs.update(pairwise(keys))
            self._firsts.update(keys[:-1])
            self._seconds.update(keys[1:])

    def doubts(self, sentence: str) -> Iterator[Doubt]:
        for one, other in pairwise(self._spelling.tokens(sentence)):
            if (one.key, other.key) not in self._pairs:
                expected = self._firsts[one.key] * self._seconds[other.key] / (self._firsts.total() + 1)
                description = f"whether {quoted(one.text)} may come before {quoted(other.text)}"
                yield Doubt(description, 1 - NEW_NEIGHBOURS * (1.05 - exp(-expected)), description.lower())


def doubts_in(atn: Atn, result: Result) -> list[tuple[str, Doubt]]:
    """All that the grammar itself is not sure of, in a result that has its steps."""
    found = [*((UNSURE, it) for it in result.doubts), *((GUESS, it) for it in result.leanings)]
    if atn.schema:
        forms = [
            it.word.text for it in result.steps if it.word and it.word.guessed and it.word.text and not it.word.doubt
        ]
        found += [(GUESS, Doubt(f"whether {quoted(it)} is the right form", result.confidence, it)) for it in forms]
    return found


def wordings_in(answer: Answer) -> list[Result]:
    """All that Speak found, sure or not."""
    return [*answer.results, *answer.withheld, *(answer.failure.unsure if answer.failure else ())]


def questions_on(atn: Atn, meaning: Meaning, usage: Usage, check: Check) -> list[Question]:
    try:
        answer = speak(atn, meaning, limit=1 if atn.schema else WORDINGS, explain=True, check=check)
    except (InvalidInputError, LimitError):
        return []
    results = wordings_in(answer)
    results[1:] = [it for it in results[1:] if it.confidence >= LIKELY]
    if not results and answer.failure:
        return [Question(Pair("", meaning), _lacks(answer.failure))]
    doubts = [[*doubts_in(atn, it), *((NEIGHBOURS, it) for it in usage.doubts(it.sentence))] for it in results]
    return [
        Question(Pair(result.sentence, meaning), tuple(sorted(own, key=lambda it: it[1].belief)))
        for result, own in zip(results, doubts, strict=True)
        if own
    ]


def _lacks(failure: Failure) -> tuple[tuple[str, Doubt], ...]:
    parts = [f"how to say {part}" for part in failure.unsayable] or ["how to say this meaning"]
    return tuple((UNSAYABLE, Doubt(part, 0.0, part)) for part in parts)


def best_first(questions: Sequence[Question], is_own: bool) -> Iterator[Question]:
    """One for each meaning, led by the doubt that it is chosen for.

    Of the guard's own meanings, a short question that may well be right is best: it is easy to answer, and a no to it
    is easy to blame. Of a caller's, the one with most doubts is, since its correction teaches most.
    """
    reach = Counter(it for it, _ in {(doubt.choice, own.pair.meaning) for own in questions for _, doubt in own.doubts})
    covered: set[str] = set()
    asked: set[Meaning] = set()

    def worths(question: Question) -> Mapping[str, float]:
        fresh = (doubt for _, doubt in question.doubts if doubt.choice not in covered)
        return {doubt.choice: min(1 - doubt.belief, 0.5) * reach[doubt.choice] ** REACH for doubt in fresh}

    def worth(question: Question) -> float:
        total = question.weight * sum(worths(question).values())
        belief = question.hope * prod(doubt.belief for _, doubt in question.doubts)
        return total * min(1, belief / LIKELY) / len(question.pair.meaning.concepts) if is_own else total

    queue = [(-worth(question), at) for at, question in enumerate(questions)]
    heapify(queue)
    while queue:
        question = questions[at := heappop(queue)[1]]
        if queue and -(now := worth(question)) > queue[0][0]:
            heappush(queue, (-now, at))
        elif (own := worths(question)) and question.pair.meaning not in asked:
            yield question._replace(doubts=tuple(sorted(question.doubts, key=lambda it: -own.get(it[1].choice, 0))))
            covered.update(own)
            asked.add(question.pair.meaning)

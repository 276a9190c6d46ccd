"""How a reading is unlike the lessons, whatever its score.

A reader always has a best guess, even for "don't turn on the light" or "a pizza or a burger". Such near misses show
themselves in what the guess leaves unexplained: a word that no lesson has, or one that always meant something before.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from arcspeak_server.lenient.proposals import Anchor, Example, Weights
from arcspeak_server.lenient.sentences import Sentence, alike
from arcspeak_server.meaning import LIST, OBJECT, Meaning, value_of

NAMING = 0.8
"""A word names a value if this share of its uses are in values."""
IMPLYING, BY_CHANCE = 0.9, 0.005
"""A word implies a fact that this share of its lessons have, if chance would seldom give that."""
LEEWAY = 1.5
"""A number is odd if it is below all that its role has had, or over so many times the largest."""


class Signs(NamedTuple):
    """Counts, all of which are 0 for a reading that is just like the lessons."""

    unknown: float = 0
    """Skipped words that are like none in the lessons."""
    inflected: float = 0
    """Skipped words that are only like one."""
    dropped: float = 0
    """Skipped numbers and words that name values."""
    ignored: float = 0
    """Words that imply facts, none of which the meaning has."""
    unsaid: float = 0
    """Values that no words give, though words gave them in every lesson."""
    new_values: float = 0
    new_pairs: float = 0
    """Of known neighbours, with each value standing for its role."""
    new_ending: float = 0
    odd_numbers: float = 0


SIGN_PRIORS = tuple(
    map(
        Weights,
        Signs(unknown=-0.3, inflected=-0.1, dropped=-0.5, ignored=-0.5, unsaid=-0.3, new_pairs=-0.2, odd_numbers=-0.3),
        Signs(-0.8, -0.3, -0.7, -0.5, unsaid=-1.0, new_values=-0.5, new_pairs=-0.4, new_ending=-0.2, odd_numbers=-1.0),
    )
)


class Unexplained(NamedTuple):
    """The places of the words behind the first four `Signs`."""

    unknown: list[int]
    inflected: list[int]
    dropped: list[int]
    ignored: list[int]


@dataclass(frozen=True, eq=False)
class Familiarity:
    words: frozenset[str]
    naming: frozenset[str]
    implied: Mapping[str, frozenset[str]]
    silent: frozenset[tuple[str, str]]
    """The roles and values that some lesson has without words to give them."""
    pairs: frozenset[tuple[str, str]]
    ranges: Mapping[str, tuple[float, float]]

    def knows(self, word: str) -> bool:
        """Whether the lessons have it, or another form of it."""
        return word in self.words or any(alike(word, known) for known in self._by_start.get(word[:2], ()))

    def unexplained(self, sentence: Sentence, meaning: Meaning, anchors: Sequence[Anchor]) -> Unexplained:
        found = Unexplained([], [], [], [])
        used = {place for anchor in anchors for place in range(anchor.start, anchor.end)}
        in_values = {place for anchor in anchors if anchor.role for place in range(anchor.start, anchor.end)}
        facts = facts_in(meaning)
        for place, word in enumerate(sentence.words):
            if place in in_values or not word[0].isalnum():
                continue
            if word in self.naming or word.isdecimal():
                found.dropped.extend([place] * (place not in used and word not in self._idle_numbers))
            elif word not in self.words:
                (found.inflected if self.knows(word) else found.unknown).append(place)
            elif word in self.implied and facts.isdisjoint(self.implied[word]):
                found.ignored.append(place)
        return found

    def signs(self, sentence: Sentence, meaning: Meaning, anchors: Sequence[Anchor]) -> Signs:
        wording = wording_of(sentence, anchors)
        known = [it[0] in ":^$" or it in self.words for it in wording]
        new = [
            pair not in self.pairs and all(both) for pair, both in zip(pairwise(wording), pairwise(known), strict=True)
        ]
        odd = sum(not _within(number, self.ranges.get(role)) for role, number in _numbers(anchors))
        unknown, inflected, dropped, ignored = (
            min(len(places), 3) for places in self.unexplained(sentence, meaning, anchors)
        )
        unsaid = len(_silent(meaning, anchors) - self.silent)
        return Signs(
            unknown, inflected, dropped, ignored, unsaid, sum(it.new for it in anchors), sum(new) ** 0.5, new[-1], odd
        )

    @cached_property
    def _idle_numbers(self) -> set[str]:
        """Those that lessons have outside any value, such as the 1 of "on the 1st floor"."""
        return {word for word in self.words - self.naming if word.isdecimal()}

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        by_start = defaultdict(list)
        for word in self.words:
            by_start[word[:2]].append(word)
        return by_start


def learn_familiarity(
    examples: Sequence[Example], anchors: Sequence[Sequence[Anchor]], vocabulary: Collection[Example]
) -> Familiarity:
    inside: Counter[str] = Counter(word for example in vocabulary for word in example.sentence.words)
    outside: Counter[str] = Counter()
    facts: Counter[str] = Counter()
    company: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: set[tuple[str, str]] = set()
    numbers: dict[str, list[float]] = defaultdict(list)
    for (sentence, meaning), own in zip(examples, anchors, strict=True):
        wording, own_facts = wording_of(sentence, own), facts_in(meaning)
        inside.update({word for anchor in own for word in sentence.words[anchor.start : anchor.end]})
        facts.update(own_facts)
        pairs.update(pairwise(wording))
        for word in set(wording).intersection(sentence.words):
            outside[word] += 1
            company[word].update(own_facts)
        for role, number in _numbers(own):
            numbers[role].append(number)
    implied = {
        word: frozenset(
            fact
            for fact, count in seen.items()
            if count >= max(3, IMPLYING * outside[word]) and (facts[fact] / len(examples)) ** count < BY_CHANCE
        )
        for word, seen in company.items()
    }
    return Familiarity(
        frozenset(inside.keys() | outside.keys()),
        frozenset(word for word, count in inside.items() if count >= NAMING * (count + outside[word])),
        {word: own_facts for word, own_facts in implied.items() if own_facts},
        frozenset().union(*map(_silent, [it.meaning for it in examples], anchors)),
        frozenset(pairs),
        {role: (min(own), max(max(own), LEEWAY * max(own))) for role, own in numbers.items()},
    )


def wording_of(sentence: Sentence, anchors: Sequence[Anchor]) -> list[str]:
    """Its words, with each value replaced by its role: `^ dim the :room to :level $`. Punctuation is left out."""
    words: list[str] = [word if word[0].isalnum() else "" for word in sentence.words]
    for start, end, _, role, _, _ in anchors:
        if role:
            words[start:end] = [":" + role] + [""] * (end - start - 1)
    return ["^", *filter(None, words), "$"]


def facts_in(meaning: Meaning) -> set[str]:
    """Its concepts, its roles, and each attribute's role with its value."""
    facts = {*meaning.concepts, *[":" + role for _, role, _ in (*meaning.edges, *meaning.attributes)]}
    return facts.union([f":{role} {value}" for _, role, value in meaning.attributes]) - {OBJECT, LIST}


def _silent(meaning: Meaning, anchors: Sequence[Anchor]) -> set[tuple[str, str]]:
    said = {(anchor.node, anchor.role) for anchor in anchors}
    return {(role, value) for node, role, value in meaning.attributes if (node, role) not in said}


def _numbers(anchors: Sequence[Anchor]) -> Iterator[tuple[str, float]]:
    for anchor in anchors:
        if anchor.role and anchor.value[-1].isdecimal() and isinstance(number := value_of(anchor.value), int | float):
            yield anchor.role, float(max(-1e300, min(number, 1e300)))


def _within(number: float, bounds: tuple[float, float] | None) -> bool:
    low, high = bounds or (-inf, inf)
    return low <= number <= high

"""Carries `null` lessons and noes over to other sentences.

What is wrong with "don't turn on the fan" must lie in what no lesson has: the words "don" and "t". Where the lessons
have every word, as of "remind me to", it lies in new pairs of neighbours, such as "to" and the end. These are the
suspects, and a reading of another sentence is doubted by the share of them that it has too.

A `null` lesson speaks against any meaning. A no speaks only against meanings like its own, so its suspects are what no
lesson with such a meaning has.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from arcspeak_server.learners import Course
from arcspeak_server.lenient.examples import examples_of
from arcspeak_server.lenient.sentences import Sentence, Words, words_of
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Spelling

ONE_NO = 0.8
"""How far a no counts against another sentence that has all of its suspects. A `null` lesson counts in full."""


class Objection(NamedTuple):
    """What one `null` lesson or one no holds against other readings."""

    sentence: str
    words: Words
    outline: frozenset[str] | None
    """The parts of the meaning that was refused, without the values that were spelt out. None for any meaning."""
    suspects: frozenset[str]

    @property
    def note(self) -> str:
        cause = "was taught as meaning nothing" if self.outline is None else "was judged not to mean that"
        return f"it is like {shown(self.sentence)}, which {cause}"


def learn_objections(course: Course, spelling: Spelling) -> tuple[Objection, ...]:
    """One for each of the course's `null` lessons and noes."""
    if not (course.meaningless or course.refused):
        return ()
    meaningless = [Sentence(text, spelling) for text in sorted(set(course.meaningless))]
    lessons, refused = (examples_of(it, spelling, course.language) for it in (course.lessons, course.refused))
    anywhere: set[str] = set()
    by_outline: dict[frozenset[str], set[str]] = defaultdict(set)
    for sentence, meaning in lessons:
        anywhere.update(_pieces(sentence.words))
        by_outline[_outline(sentence, meaning)].update(_pieces(_blanked(sentence, meaning)))
    objections = [Objection(it.text, it.words, None, _suspects(it.words, anywhere)) for it in meaningless]
    for sentence, meaning in refused:
        outline = _outline(sentence, meaning)
        suspects = _suspects(_blanked(sentence, meaning), by_outline[outline])
        objections.append(Objection(sentence.text, sentence.words, outline, suspects))
    return tuple(objections)


def strongest(objections: Sequence[Objection], sentence: Sentence, meaning: Meaning) -> tuple[float, str]:
    """How much a reading is to be doubted, from 0 to 1, and why. The words of the reading's values are no suspects."""
    outline, pieces = _outline(sentence, meaning), set(_pieces(_blanked(sentence, meaning)))
    pieces.update(piece for piece in _pieces(sentence.words) if " " in piece)
    doubts = [(0.0, "")]
    for it in objections:
        if it.outline in (None, outline):
            share = len(it.suspects & pieces) / len(it.suspects) if it.suspects else 0.0
            whole = it.outline is None and it.words == sentence.words
            doubts.append((1.0 if whole else share**2 * (1 if it.outline is None else ONE_NO), it.note))
    return max(doubts, key=lambda doubt: doubt[0])


def _suspects(words: Words, innocent: Collection[str]) -> frozenset[str]:
    """The words that are not `innocent`, or if there are none, the pairs of words that are not."""
    new = [piece for piece in _pieces(words) if piece not in innocent]
    return frozenset([piece for piece in new if " " not in piece] or new)


def _pieces(words: Words) -> Iterator[str]:
    """Its words and pairs of words, without punctuation, and with all digits alike."""
    kept = ["0" if word.isdecimal() else word for word in words if word[0].isalnum() or word == "_"]
    yield from kept
    yield from map(" ".join, pairwise(["^", *kept, "$"]))


def _words_spelling(sentence: Sentence, value: str) -> Words:
    """The words of a literal, if the sentence has them all."""
    words = words_of(value, sentence.spelling) or (value,)
    return words if all(word in sentence.words for word in words) else ()


def _blanked(sentence: Sentence, meaning: Meaning) -> Words:
    """The sentence with a blank for each value that it spells out."""
    spelt = {word for _, _, value in meaning.attributes for word in _words_spelling(sentence, value)}
    words = ["_" if word in spelt else word for word in sentence.words]
    return tuple(word for before, word in pairwise(["", *words]) if word != "_" or before != "_")


def _outline(sentence: Sentence, meaning: Meaning) -> frozenset[str]:
    """The meaning's parts, without the values that the sentence spells out."""
    attributes = [
        f":{role} {'' if _words_spelling(sentence, value) else value}" for _, role, value in meaning.attributes
    ]
    return frozenset([*meaning.concepts, *[":" + role for _, role, _ in meaning.edges], *attributes])

"""Lessons as the statistical readers learn from them: split into words, in a fixed order, and apart from vocabulary."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from arcspeak_server.atn.names import LIKE
from arcspeak_server.learners import Lesson
from arcspeak_server.lenient.records.survey import are_vocabulary
from arcspeak_server.lenient.sentences import MOST_WORDS, Sentence
from arcspeak_server.meaning import Meaning, is_json, to_json
from arcspeak_server.text import Spelling

_T = TypeVar("_T")

FEWEST_TREES = 0.25
"""If a smaller share of the graphs has several nodes, those of one node are sentences too, and not vocabulary."""


class Example(NamedTuple):
    """A lesson, ready to be learned from."""

    sentence: Sentence
    meaning: Meaning


def examples_of(lessons: Iterable[Lesson], spelling: Spelling, language: str) -> list[Example]:
    """Sorted and without repeats, so that the order of teaching does not matter."""
    pairs = {(lesson.sentence, lesson.meaning.key): _without_like(lesson.meaning) for lesson in lessons}
    return [Example(Sentence(key[0], spelling, language), pairs[key].canonical()) for key in sorted(pairs)]


def sentences_and_vocabulary(examples: Iterable[Example], of_records: bool) -> tuple[list[Example], list[Example]]:
    """Those that a reader of records, or else of graphs, can learn from. Vocabulary teaches only a word."""
    usable = [it for it in examples if _is_usable(it) and is_json(it.meaning) == of_records]
    if of_records:
        are_words = are_vocabulary([to_json(it.meaning) for it in usable])
    else:
        has_trees = sum(bool(it.meaning.edges) for it in usable) >= FEWEST_TREES * len(usable)
        are_words = [has_trees and not it.meaning.edges for it in usable]
    pairs = list(zip(usable, are_words, strict=True))
    return [it for it, is_word in pairs if not is_word], [it for it, is_word in pairs if is_word]


def shuffled(things: Sequence[_T], seed: int = 0) -> list[_T]:
    """The same in every version of Python, which `Random.shuffle` does not promise."""
    draw = Random(seed).random
    return sorted(things, key=lambda _: draw())


def _without_like(meaning: Meaning) -> Meaning:
    """The statistics have no use for the word that vocabulary is said to be like."""
    kept = tuple(it for it in meaning.attributes if it[1] != LIKE)
    return meaning if kept == meaning.attributes else Meaning(meaning.concepts, meaning.edges, kept)


def _is_usable(example: Example) -> bool:
    """Whether it is of a fair size, and its meaning is a tree."""
    meaning = example.meaning
    small = len(meaning.concepts) + len(meaning.attributes) <= 2 * MOST_WORDS
    return 0 < len(example.sentence.words) <= MOST_WORDS and small and len(meaning.edges) < len(meaning.concepts)

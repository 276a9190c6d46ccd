"""Lessons in the form that the learner works on, in an order that depends on nothing but what they say."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Meaning, Tree, unfold
from arcspeak_server.text import Spelling, tidy

Words = tuple[str, ...]
"""A run of token keys."""


class Part(NamedTuple):
    """What a word can mean: a concept (with no role), or the value of an attribute."""

    role: str | None
    value: str


Place = tuple[int, Part]
"""A part at one node of a meaning."""


@dataclass(slots=True, eq=False)
class Example:
    number: int
    sentence: str
    meaning: Meaning
    tree: Tree
    words: list[str]
    spans: list[tuple[int, int]]
    """The characters of each word."""
    groups: list[str] = field(default_factory=list)
    """The class of each node."""
    anchors: dict[Place, tuple[int, int]] = field(default_factory=dict)
    """The words that say each part, from the first to past the last. A part that is missing here is silent."""

    def places(self) -> Iterator[Place]:
        for node, concept in enumerate(self.meaning.concepts):
            yield node, Part(None, concept)
        for node, role, value in self.meaning.attributes:
            yield node, Part(role, value)

    def anchored(self) -> set[int]:
        """The positions of the words that say some part."""
        return {position for span in self.anchors.values() for position in range(*span)}

    def text(self, start: int, end: int) -> str:
        return self.sentence[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""


def prepare(lessons: Iterable[Lesson], spelling: Spelling) -> list[Example]:
    """The distinct lessons, shuffled by a hash so that any leading part of them is a fair sample."""
    distinct = {(tidy(lesson.sentence), lesson.meaning.key): lesson.meaning for lesson in lessons}
    examples = []
    for number, pair in enumerate(sorted(distinct, key=lambda pair: (crc32(ascii(pair).encode()), pair))):
        meaning, tokens = distinct[pair].canonical(), spelling.tokens(pair[0])
        words, spans = [token.key for token in tokens], [(token.start, token.end) for token in tokens]
        examples.append(Example(number, pair[0], meaning, unfold(meaning), words, spans))
    return examples


def is_punctuation(word: str) -> bool:
    return unicodedata.category(word[0]).startswith("P")

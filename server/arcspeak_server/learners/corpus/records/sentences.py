"""A lesson's sentence, with its tokens and the numbers that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from arcspeak_server.text import Spelling, Token, learn_spelling
from arcspeak_server.text.numbers import Found
from arcspeak_server.text.numerals import Numerals

PAUSES = frozenset(",.;?!。、¿¡…،؟।")
"""Punctuation that parts phrases, and means nothing else."""


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    tokens: tuple[Token, ...]
    words: tuple[str, ...]
    """The tokens' keys."""
    numbers: tuple[Found, ...]

    def source(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if end > start else ""

    def touches(self, position: int) -> bool:
        """Whether no space comes before this token."""
        return 0 < position < len(self.tokens) and self.tokens[position - 1].end == self.tokens[position].start

    def is_pause(self, position: int) -> bool:
        """The point of 6.30 is none."""
        in_digits = self.touches(position) and self.touches(position + 1) and self.words[position + 1].isdecimal()
        return self.words[position] in PAUSES and not (in_digits and self.words[position - 1].isdecimal())


def sentence_of(text: str, spelling: Spelling) -> Sentence:
    tokens = spelling.tokens(text)
    return Sentence(text, tuple(tokens), tuple(it.key for it in tokens), tuple(spelling.numbers.find(text, tokens)))


def spelling_of(lessons: Sequence[tuple[str, Any]], language: str) -> Spelling:
    """The marks in numbers are the language's, unless others read more of the lessons' numbers as they are meant."""
    spelling = replace(learn_spelling(text for text, _ in lessons), language=language)
    marked = [(text, set(_numbers_in(meaning))) for text, meaning in lessons if "," in text or "." in text]
    zero = spelling.numerals.zero
    ways = [replace(spelling, numerals=Numerals(*marks, zero)) for marks in (("", ""), (".", ","), (",", "."))]

    def agreement(way: Spelling) -> int:
        return sum(len({it.value for it in sentence_of(text, way).numbers} & meant) for text, meant in marked if meant)

    return max(ways, key=agreement)


def _numbers_in(value: Any) -> list[Decimal]:
    if isinstance(value, dict | list):
        return [it for inner in (value.values() if isinstance(value, dict) else value) for it in _numbers_in(inner)]
    return [Decimal(repr(value))] if type(value) in (int, float) else []

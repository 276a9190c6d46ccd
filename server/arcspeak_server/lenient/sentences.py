"""A sentence as the statistical readers see it: words without case or accents, the numbers among them, and features.

"Allume 3 lumières" has the words `allume`, `3` and `lumieres`, and the number 3 from word 1 to word 2.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from arcspeak_server.meaning import value_of
from arcspeak_server.text import Spelling, Token, shared_start, tidy
from arcspeak_server.text.numbers import NumberReader

MOST_WORDS = 100
"""No longer sentence is learned from or read. The time for one grows with the square of its length."""
LONGEST_WORD = 40
"""Letters past this many are not looked at."""

Words = tuple[str, ...]
WordSpan = tuple[int, int]
"""The words from one place up to another."""
Bags = Sequence[Sequence[str]]
"""Groups of features. Each group weighs the same in a classifier, however many features it has."""

_ACCENTS = re.compile("[\u0300-\u036f]")


class Number(NamedTuple):
    start: int
    end: int
    value: int | float
    kind: str
    """A count, an ordinal or a month."""


class Sentence:
    """`words` has one entry for each token, and a *place* is a position in both."""

    def __init__(self, text: str, spelling: Spelling, language: str = "") -> None:
        self.language = language
        self.text = text
        self.spelling = spelling
        self.tokens = spelling.tokens(text)
        self.words: Words = tuple([_bare(token.key) for token in self.tokens])

    def quote(self, start: int, end: int) -> str:
        """Some of the words, as they were written."""
        return tidy(self.text[self.tokens[start].start : self.tokens[end - 1].end])

    def spellings(self, value: str) -> Iterator[WordSpan]:
        """The spans that spell a literal, even inflected or misspelt."""
        wanted = words_of(value, self.spelling)
        for start in range(len(self.words) - len(wanted) + 1) if wanted else ():
            if all(map(alike, wanted, self.words[start:])):
                yield start, start + len(wanted)

    @property
    def checksum(self) -> int:
        """The same for sentences that strict understanding does not tell apart."""
        return crc32(" ".join(self.spelling.keys(self.text)).encode(errors="replace"))

    @cached_property
    def numbers(self) -> list[Number]:
        return list(self._numbers())

    @cached_property
    def bags(self) -> Bags:
        """Words and pairs of words; and runs of letters, through which the forms of a word share what is learned."""
        words = ["0" if word.isdecimal() else word for word in self.words]
        wording = [token.key[:LONGEST_WORD] for token in self.tokens] + words
        wording += [f"{left} {right}" for left, right in zip(["^", *words], [*words, "$"], strict=True)]
        letters = [run for word in words for length in (2, 3, 4) for run in runs(word, length)]
        # In a script without spaces, three tokens in a row may be one word.
        letters += [
            "".join(words[place : place + 3])
            for place, (one, two, three) in enumerate(zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False))
            if one.end == two.start and two.end == three.start
        ]
        return wording, letters

    def _numbers(self) -> Iterator[Number]:
        """The parts of a longer number, such as the "five" of "twenty five", are left out."""
        decimal_mark, thousands_mark, _ = self.spelling.numerals
        found = NumberReader(decimal_mark, thousands_mark, self.language).find(self.text, self.tokens)
        for start, end, value, kind in found:
            wholes = [it for it in found if it.start <= start and end <= it.end and it.end - it.start > end - start]
            if all(it.kind != kind and it.value == value for it in wholes):
                yield Number(start, end, float(value) if "." in str(value) else int(value), kind)


class KnownWords:
    """Finds the words of the lessons that a new word may be a form of."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words)):
            self._by_start[word[:2]].append(word)

    def like(self, word: str) -> Iterator[str]:
        return (known for known in self._by_start.get(word[:2], ()) if alike(known, word))


def is_sign(tokens: Sequence[Token], place: int) -> bool:
    """Whether a mark is more than punctuation: a symbol such as < or €, or the mark in -2 or 1/2."""
    mark, after = tokens[place], tokens[place + 1 : place + 2]
    before_digits = any(it.start == mark.end and it.key.isdecimal() for it in after)
    return before_digits or unicodedata.category(mark.key[0]) in ("Sm", "Sc")


def words_of(value: str, spelling: Spelling) -> Words:
    """The words that spell a literal out, such as `living` and `room` for `"Living_Room"`. A number has none."""
    text = value_of(value)
    return tuple(map(_bare, spelling.word_keys(text.replace("_", " ")))) if isinstance(text, str) else ()


@lru_cache(maxsize=1 << 15)
def _bare(key: str) -> str:
    """Korean syllables are taken apart too, so that a word and its form with a particle share enough letters."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", key[:LONGEST_WORD])) or key[:LONGEST_WORD]


@lru_cache(maxsize=1 << 15)
def runs(word: str, length: int) -> Words:
    padded = f" {word} "
    return tuple([padded[start : start + length] for start in range(len(padded) - length + 1)])


@lru_cache(maxsize=1 << 16)
def alike(one: str, other: str) -> bool:
    """Whether two words look like forms of one: they differ in their endings, or by one slip of the finger."""
    if one == other:
        return True
    shared = shared_start([one, other])
    if shared < 2 or one[0].isdigit():
        return False
    short, long = sorted((len(one), len(other)))
    ending = 2 if shared >= 5 else 1
    if shared >= max(3, short - ending) and 2 * shared > long:
        return True
    return short >= 5 and long - short < 2 and not _shortened(one).isdisjoint(_shortened(other))


def _shortened(word: str) -> set[str]:
    return {word[:place] + word[place + 1 :] for place in range(len(word) + 1)}

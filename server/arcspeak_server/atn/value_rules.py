"""What an open value may be, beyond its kind: which numbers in which format, and which text.

A value also has traits, such as its plural category, which an arc can put in registers for other words to agree with.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.text import Token
from arcspeak_server.text.language import Language
from arcspeak_server.text.number_formats import NumberFormat

A_NUMBER = "<number>"
"""Stands for any digits among the tokens that text may not hold."""

PLURAL, ORDINAL, UNIT, DIGITS, EXACT, FIRST, LAST = "plural", "ordinal", "unit", "digits", "exact", "first", "last"
TRAITS = (PLURAL, ORDINAL, UNIT, DIGITS, EXACT, FIRST, LAST)

_UNLIKELY = -6.0
"""The weight of text that is not written as its examples are, and of a number out of bounds."""
_FAMILIAR = -2.0
"""Added for each token of a text that the grammar has another use for."""


class NumberRule(NamedTuple):
    kinds: frozenset[str] = frozenset()
    """The kinds that are read in any format: count, ordinal or month."""
    format: NumberFormat | None = None
    """The one that is written, and read too."""
    low: float | None = None
    high: float | None = None
    """Bounds on the number as it is said. One beyond them is never written, and is read only to be refused."""
    offset: int = 0
    backward: bool = False
    """The meaning has the offset plus the number that is said, or if backward minus it: "ten to" is minute 50."""

    def meant(self, said: Decimal) -> Decimal:
        return self.offset - said if self.backward else self.offset + said

    def said(self, meant: Decimal) -> Decimal:
        return self.offset - meant if self.backward else meant - self.offset

    def weight(self, said: Decimal) -> float:
        within = (self.low is None or self.low <= float(said)) and (self.high is None or float(said) <= self.high)
        return 0.0 if within else _UNLIKELY


class TextRule(NamedTuple):
    """Keeps free text like its examples, and off the words of the slots around it. All tokens are keys."""

    pairs: frozenset[tuple[str, str]] = frozenset()
    """Two tokens that begin another slot, such as "on" and "monday"."""
    not_first: frozenset[str] = frozenset()
    not_last: frozenset[str] = frozenset()
    not_after: frozenset[str] = frozenset()
    """Words that take in a part of the text, as "au" does the article of Le Havre."""
    marks: frozenset[str] | None = frozenset()
    """The punctuation that it may begin or end with; None for any."""
    name: bool = False
    """Whether it begins and ends with capitalized words. Those are taken for the name's, whatever else they mean."""
    small_after: frozenset[str] = frozenset()
    """The words after which a name may be typed without capitals, if none of its words is known."""
    links: frozenset[str] | None = None
    """The small words that may stand within a name, as "del" does; None if any may."""
    most_words: int = 0
    """0 for no limit."""
    attached: bool = False
    """Whether it may touch a letter or digit, as where words take suffixes or have no spaces."""
    pattern: str = ""
    alone: bool = True
    """Whether it may be a whole sentence."""
    small: int = 0
    """A last word of at most so many letters may belong to the slot that follows, unless it is one of `ends`."""
    ends: frozenset[str] = frozenset()
    inner: frozenset[str] = frozenset()
    """The last words of its examples, and their other words, which lead up to more. `A_NUMBER` is among the
    first if one has a `closing_number`."""
    followers: frozenset[str] = frozenset()
    """The tokens that surely end it, since lessons begin another slot or go on with the intent's words by them."""

    def spans(
        self, barred: frozenset[str], sentence: str, tokens: Sequence[Token], known: Sequence[bool], start: int
    ) -> Iterator[tuple[int, float]]:
        """The end and the weight of each text that starts at this token. `known` marks the grammar's own words."""
        first = tokens[start]
        if not self._may_border(first) or first.key in self.not_first:
            return
        if (not self.attached and _runs_on(tokens, start)) or (start and tokens[start - 1].key in self.not_after):
            return
        words, weight, capitalized = 0, 0.0, False
        small = self.name and first.text[0].islower()
        if small and not (start and tokens[start - 1].key in self.small_after):
            return
        for end in range(start + 1, len(tokens) + 1):
            token, previous = tokens[end - 1], tokens[end - 2] if end - 1 > start else None
            if previous is None or previous.end != token.start:
                words += 1
                capitalized = self._is_capitalized(token) or (capitalized and not token.key[0].isalpha())
                capitalized |= self.name and previous is None and token.key.isdecimal()
                is_link = self.name and token.text[0].islower() and not small
                if words > self.most_words > 0 or (is_link and self.links is not None and token.key not in self.links):
                    return
            key = kind_of_token(token)
            is_own = capitalized and key[0].isalpha()
            if not is_own and (key in barred or (previous and (kind_of_token(previous), key) in self.pairs)):
                return
            if small and (known[end - 1] or capitalized or key == A_NUMBER):
                return
            weight += _FAMILIAR * known[end - 1]
            if self.name and end == start + 1 and key == A_NUMBER:
                continue
            if self.name and not capitalized and not (small and (words == 1 or end < len(tokens))):
                continue
            whole = self._may_border(token) and (self.attached or not _runs_on(tokens, end))
            whole &= self.alone or end - start < len(tokens)
            if whole and (is_own or key not in self.not_last) and self._matches(sentence[first.start : token.end]):
                yield end, weight + _UNLIKELY * small

    def _is_capitalized(self, token: Token) -> bool:
        return self.name and token.text[0].isalpha() and not token.text[0].islower()

    def _may_border(self, token: Token) -> bool:
        return token.key[0].isalnum() or self.marks is None or token.key in self.marks

    def _matches(self, text: str) -> bool:
        return not self.pattern or re.search(self.pattern, text) is not None


def kind_of_token(token: Token) -> str:
    return A_NUMBER if token.key.isdecimal() else token.key


def closing_number(kinds: Sequence[str]) -> int:
    """Where a text has a number with at most one word after it, and two or more before it; or else 0.

    The tokens are given by `kind_of_token`. In "buy 2 tickets" the number is too early to be any but the text's own.
    """
    words = [at for at, it in enumerate(kinds) if it != A_NUMBER and it[0].isalpha()]
    numbers = (at for at, it in enumerate(kinds) if it == A_NUMBER and at - 1 in words[1:])
    return next((at for at in numbers if sum(it > at for it in words) <= 1), 0)


def _runs_on(tokens: Sequence[Token], position: int) -> bool:
    """Whether letters or digits touch across this position."""
    if not 0 < position < len(tokens):
        return False
    left, right = tokens[position - 1], tokens[position]
    return left.end == right.start and left.key[-1].isalnum() and right.key[0].isalnum()


def trait_of(trait: str, said: Decimal | str, language: Language | None) -> str:
    """Where no language is declared, `unit` and `digits` tell apart all the numbers that plural rules do."""
    if isinstance(said, str):
        letters = [it for it in unicodedata.normalize("NFD", said.casefold()) if it.isalnum()] or ["?"]
        return letters[0] if trait == FIRST else letters[-1]
    if language and trait in (PLURAL, ORDINAL):
        return language.plural(said) if trait == PLURAL else language.ordinal(said)
    if trait == EXACT:
        return str(said)
    if said != said.to_integral_value() or "." in str(said):
        return "fraction"
    number = abs(int(said))
    is_teen = 10 <= number % 100 < 20
    if trait == DIGITS:
        return str(number) if number < 10 else "teen" if is_teen else f"…{number % 10}"
    may_be_as_one = not language or language.plural(said) == language.plural(Decimal(1)) != language.plural(Decimal(2))
    return str(number) if number < 2 else "…1" if number % 10 == 1 and not is_teen and may_be_as_one else "more"

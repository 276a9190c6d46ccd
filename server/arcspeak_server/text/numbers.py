"""Finds the numbers in a sentence, however they are written: 2 400, 3,5, 21st, twenty-one, March.

>>> [(it.value, it.kind) for it in NumberReader(language="en").find("March 3rd", Spelling().tokens("March 3rd"))]
[(Decimal('3'), 'month'), (Decimal('3'), 'count'), (Decimal('3'), 'ordinal')]
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.text.language import language_of
from arcspeak_server.text.number_words import COUNT, ORDINAL
from arcspeak_server.text.tokens import Token, is_word

MONTH = "month"
KINDS = (COUNT, ORDINAL, MONTH)

_MOST_TOKENS = 16
_SPACES = " \u00a0\u202f\u2009"
_DIGITS = re.compile(
    rf"([-−+]?)(\d{{1,30}}|[^\D0]\d{{0,2}}(?P<group>[.,٬'’{_SPACES}])(?:\d{{2}},)*\d{{3}}(?:(?:(?P=group)|[{_SPACES}])\d{{3}})*)"
    r"(?:([.,٫])(\d{1,30}))?"
)
_ENDED = re.compile(r"(\d{1,9})(?:-?([^\W\d]{1,4})|(\.?[º°ª]|\.))")


class Found(NamedTuple):
    start: int
    end: int
    """Positions of tokens."""
    value: Decimal
    """With the decimals that were written."""
    kind: str


class NumberReader:
    def __init__(self, decimal_mark: str = "", thousands_mark: str = "", language: str = "") -> None:
        """Marks that are not given are the language's. If there is none, 1,500 and 1.500 are not read at all."""
        self.language = language_of(language) if language else None
        if self.language and not decimal_mark:
            decimal_mark, thousands_mark = self.language.decimal_mark, thousands_mark or self.language.thousands_mark
        self.decimal_mark, self.thousands_mark = decimal_mark, thousands_mark

    def find(self, sentence: str, tokens: Sequence[Token]) -> list[Found]:
        """Every run of tokens that is a number, the parts of longer ones too."""
        return [found for start in range(len(tokens)) for found in self.starting(sentence, tokens, start)]

    def starting(self, sentence: str, tokens: Sequence[Token], start: int) -> Iterator[Found]:
        first = tokens[start]
        if not self.may_begin(first.key):
            return
        before = tokens[start - 1].key if start and tokens[start - 1].end == first.start else ""
        if first.key in "+-" and before.isalnum() and (before.isdecimal() or is_word(before)):
            return  # the hyphen of 3-5 is no sign
        misses = 0
        for end in range(start + 1, min(start + _MOST_TOKENS, len(tokens)) + 1):
            readings = self.read(sentence[first.start : tokens[end - 1].end])
            yield from (Found(start, end, value, kind) for value, kind in readings)
            misses = 0 if readings else misses + 1
            if misses > (3 if is_word(first.key) or first.key.isascii() else 8):
                return

    def may_begin(self, key: str) -> bool:
        if key.isdecimal() or key in ("+", "-"):
            return True
        language = self.language
        return language is not None and (language.number_words.may_begin(key) or language.may_begin_month(key))

    def read(self, text: str) -> list[tuple[Decimal, str]]:
        """Each number that the whole text can be, with its kind."""
        if (number := self._digits(text)) is not None:
            return [(number, COUNT)]
        if self.language is None or not text:
            return []
        words = self.language.number_words
        if ended := _ENDED.fullmatch(text):
            is_ordinal = ended[3] or ended[2] in "ºª" or words.is_ordinal_ending(int(ended[1]), ended[2])
            return [(Decimal(int(ended[1])), ORDINAL)] if is_ordinal else []
        month = self.language.month(text)
        spelled = sorted(words.read(text)) if "-" not in (text[0], text[-1]) else []
        return [(Decimal(number), kind) for number, kind in spelled + ([(month, MONTH)] if month else [])]

    def _digits(self, text: str) -> Decimal | None:
        """The other decimal mark is read too, except before three digits, where it may mark thousands."""
        if self.thousands_mark in (".", ",") and re.fullmatch(
            rf"[-−+]?[^\D0]\d?\d?\{self.thousands_mark}\d{{3}}", text
        ):
            text = text.replace(self.thousands_mark, "")
        parts = _DIGITS.fullmatch(text)
        if parts is None:
            return None
        sign, whole, group, mark, fraction = parts.groups("")
        if group and (group == mark or group == self.decimal_mark or not self._groups_with(group)):
            return None
        if mark != self.decimal_mark and len(fraction) == 3 and len(whole) <= 3 and int(whole):
            return None
        digits = str(int(re.sub(r"\D", "", whole))) + "." * bool(mark) + "".join(str(int(it)) for it in fraction)
        return Decimal("-" + digits if sign in ("-", "−") and Decimal(digits) else digits)

    def _groups_with(self, mark: str) -> bool:
        if mark in _SPACES:
            return mark != " " or self.thousands_mark != ","
        return mark not in ".," or self.thousands_mark in ("", mark) or self.thousands_mark in _SPACES

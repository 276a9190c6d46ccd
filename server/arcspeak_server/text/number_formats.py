"""One way of writing numbers, and all the ways that could have written a given one.

>>> NumberFormat(decimals=2, whole_decimals=2, group=",").write(Decimal("1204.5"))
'1,204.50'
"""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from arcspeak_server.text.language import Language
from arcspeak_server.text.number_words import COUNT, ORDINAL, kind_of
from arcspeak_server.text.numbers import MONTH
from arcspeak_server.text.tokens import fold

DIGITS, WORDS = "digits", "words"
STYLES = (DIGITS, WORDS, MONTH)

_WRITTEN = re.compile(r"([-−+]?)(\d[\d.,٫٬'’\s]*?)(\.?[^\d.,\s]*)")


class NumberFormat(NamedTuple):
    style: str = DIGITS
    variant: str = ""
    """Of words, CLDR's ruleset. Of a month, the style of its name. Of digits, an ordinal's ending."""
    point: str = "."
    group: str = ""
    grouped_from: int = 1000
    decimals: int = 0
    """The fewest decimals of a fraction."""
    whole_decimals: int = 0
    width: int = 1
    """The fewest digits before the point."""
    plus: str = ""
    minus: str = "-"
    hyphen: str = "-"
    """What stands for the hyphens of a number in words."""
    zero: str = "0"

    @property
    def kind(self) -> str:
        if self.style == DIGITS:
            return ORDINAL if self.variant else COUNT
        return kind_of(self.variant) if self.style == WORDS else MONTH

    def write(self, number: Decimal, language: Language | None = None) -> str | None:
        """None if this format cannot write the number."""
        is_whole = number == number.to_integral_value()
        if self.style == DIGITS:
            return None if self.variant and not is_whole else self._digits(number, is_whole)
        if language is None or not is_whole:
            return None
        if self.style == MONTH:
            return language.months.get(self.variant, {}).get(int(number))
        words = language.number_words.write(int(number), self.variant)
        return words and words.replace("-", self.hyphen)

    def _digits(self, number: Decimal, is_whole: bool) -> str:
        whole, _, fraction = format(number.copy_abs(), "f").partition(".")
        fraction = fraction.rstrip("0").ljust(self.whole_decimals if is_whole else self.decimals, "0")
        if self.group and abs(number) >= self.grouped_from:
            whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", self.group, whole)
        text = whole.zfill(self.width) + self.point * bool(fraction) + fraction
        if self.zero != "0":
            text = text.translate({ord("0") + digit: ord(self.zero) + digit for digit in range(10)})
        return (self.minus if number < 0 else self.plus if number else "") + text + self.variant


def formats_like(text: str, number: Decimal, language: Language | None) -> Iterator[NumberFormat]:
    """The formats that write a number as this text, and have no feature that the text does not show."""
    if written := _WRITTEN.fullmatch(text):
        sign, digits, ending = written.groups()
        marks = re.findall(r"\D", digits)
        for has_point in (False, True) if marks else (False,):
            places = len(digits.rpartition(marks[-1])[2]) if has_point else 0
            whole = digits[: -places - 1] if has_point else digits
            found = NumberFormat(
                variant=ending,
                point=marks[-1] if has_point else ".",
                group=marks[0] if len(marks) > has_point else "",
                decimals=places,
                whole_decimals=places if number == int(number) else 0,
                width=len(whole) if not unicodedata.decimal(whole[0]) else 1,
                plus=sign if sign == "+" else "",
                minus=sign if sign == "−" else "-",
                zero=chr(ord(digits[0]) - unicodedata.decimal(digits[0])),
            )
            if found.write(number) == text:
                yield found
    if language and not text[:1].isdecimal():
        spelled = product(language.number_words.rulesets, "- ")
        formats = [NumberFormat(WORDS, ruleset, hyphen=hyphen) for ruleset, hyphen in spelled]
        formats += [NumberFormat(MONTH, style) for style in language.months]
        yield from (it for it in formats if fold(it.write(number, language) or "") == fold(text))

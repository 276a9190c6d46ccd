"""Numbers as a language writes them: sign, digits, decimal mark and thousands mark."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

NUMERAL = re.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,٫]\d+)*")
_PARTS = re.compile(r"([-−+]?)(\d{1,300}(?:[.,]\d{3}){0,100}?)(?:([.,٫])(\d{1,300}))?")
_GROUPED = re.compile(r"[^\D0]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_DIGITS = "0123456789"


class Numerals(NamedTuple):
    decimal_mark: str = ""
    """Empty if no lesson shows one: a point is then written, and a comma is read too unless it may mark thousands."""
    thousands_mark: str = ""
    zero: str = "0"

    def read(self, text: str) -> str | None:
        """The literal for a number, or None if the text is not one."""
        parts = _PARTS.fullmatch(text)
        if parts is None:
            return None
        sign, whole, mark, fraction = parts.groups("")
        if mark and mark == self.thousands_mark:
            whole, mark = whole + mark + fraction, ""
        if not whole.isdecimal():
            grouped = _GROUPED.fullmatch(whole)
            if grouped is None or grouped[1] != self.thousands_mark:
                return None
            whole = whole.replace(grouped[1], "")
        minus = "-" if sign in ("-", "−") else ""
        if not mark:
            return str(int(minus + whole))
        value = float(f"{minus}{whole}.{fraction}")
        return repr(value) if self._is_decimal(mark, fraction) and math.isfinite(value) else None

    def _is_decimal(self, mark: str, fraction: str) -> bool:
        return mark == self.decimal_mark if self.decimal_mark else mark != "," or len(fraction) != 3

    def write(self, literal: str) -> str:
        if "e" in literal:
            from decimal import Decimal  # slow to import, and rarely needed

            literal = format(Decimal(literal), "f")
            literal += "" if "." in literal else ".0"
        whole, point, fraction = literal.partition(".")
        if self.thousands_mark:
            whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", self.thousands_mark, whole)
        text = whole + (self.decimal_mark or point) + fraction if point else whole
        if self.zero == "0":
            return text
        return text.translate({ord(digit): ord(self.zero) + int(digit) for digit in _DIGITS})


def learn_numerals(sentences: Iterable[str]) -> Numerals:
    """A mark before exactly three digits may be either kind, so the other numbers decide."""
    decimal: Counter[str] = Counter()
    doubtful: Counter[str] = Counter()
    zeros: Counter[str] = Counter()
    for sentence in sentences:
        for numeral in NUMERAL.findall(sentence):
            zeros[chr(ord(numeral[-1]) - unicodedata.decimal(numeral[-1]))] += 1
            if grouped := _GROUPED.match(numeral.lstrip("-−")):
                doubtful[grouped[1]] += 1
            parts = _PARTS.fullmatch(numeral)
            if parts and parts[3] and not _GROUPED.fullmatch(numeral.lstrip("-−")):
                decimal[parts[3]] += 1
    mark = max(sorted(decimal), key=decimal.__getitem__, default="." if doubtful else "")
    thousands = max(sorted(doubtful.keys() - {mark}), key=doubtful.__getitem__, default="")
    return Numerals(mark, thousands, max(sorted(zeros), key=zeros.__getitem__, default="0"))

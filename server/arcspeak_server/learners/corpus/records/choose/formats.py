"""Finds the few formats that write all of a slot's numbers as the lessons do.

"45" and "05" are both written by a width of two, so that is the slot's format, though "45" alone would not show it.
What a slot's own numbers leave open, such as the mark for thousands, is taken from other slots, or else from CLDR.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice, product
from typing import Any

from arcspeak_server.text import Spelling
from arcspeak_server.text.number_formats import DIGITS, NumberFormat, formats_like
from arcspeak_server.text.tokens import fold

Written = tuple[str, Decimal]

_MOST_CANDIDATES = 2000
_MONEY = 2
"""So many decimals, seen more than once, are taken to be fixed."""


def usual_format(numbers: Sequence[Written], spelling: Spelling) -> NumberFormat:
    """Plain digits, with the marks that the lessons mostly use."""
    seen = [it for text, number in numbers for it in formats_like(text, number, None)]
    point = spelling.numbers.decimal_mark or "."
    points = Counter([it.point for it in seen if it.decimals] or [point])
    groups = Counter([it.group for it in seen if it.group] or [""])
    minus = "−" if any(it.minus == "−" for it in seen) else "-"
    return NumberFormat(
        point=points.most_common(1)[0][0], group=groups.most_common(1)[0][0], minus=minus, zero=spelling.numerals.zero
    )


def formats_for(numbers: Sequence[Written], usual: NumberFormat, spelling: Spelling) -> list[NumberFormat]:
    """The format of each number: of those that fit it, the one that fits most of the others."""
    language = spelling.numbers.language
    seen = [it for text, number in dict.fromkeys(numbers) for it in formats_like(text, number, language)]
    candidates = [
        *dict.fromkeys(it for it in seen if it.style != DIGITS),
        *_in_digits([it for it in seen if it.style == DIGITS], usual),
    ]

    def fits(format: NumberFormat, text: str, number: Decimal) -> bool:
        return fold(format.write(number, language) or "").replace("\u202f", " ").replace("\xa0", " ") == " ".join(
            fold(text).split()
        )

    covers = {it: {n for n, written in enumerate(numbers) if fits(it, *written)} for it in candidates}
    found, left = [usual] * len(numbers), set(range(len(numbers)))
    while covers and (covered := left & covers[best := max(covers, key=lambda it: len(left & covers[it]))]):
        for number in covered:
            found[number] = best
        left -= covered
    return found


def _in_digits(seen: Sequence[NumberFormat], usual: NumberFormat) -> list[NumberFormat]:
    """Every mixture of what the numbers show, the likeliest first."""
    places = Counter(it.decimals for it in seen if it.decimals)
    decimals = [_MONEY] * (places[_MONEY] > 1) + [0, *sorted(places)]
    fields: dict[str, list[Any]] = {
        "variant": [it.variant for it in seen],
        "point": [*(it.point for it in seen if it.decimals), usual.point],
        "group": [*(it.group for it in seen if it.group), usual.group, ""],
        "grouped_from": [1000, 10000],
        "decimals": decimals,
        "whole_decimals": decimals,
        "width": [1, *(it.width for it in seen)],
        "plus": ["", *(it.plus for it in seen)],
        "zero": [it.zero for it in seen],
    }
    mixtures = islice(product(*map(dict.fromkeys, fields.values())), _MOST_CANDIDATES)
    formats = (usual._replace(**dict(zip(fields, it, strict=True))) for it in mixtures)
    return [it for it in formats if it.point != it.group and it.whole_decimals in (0, it.decimals)]

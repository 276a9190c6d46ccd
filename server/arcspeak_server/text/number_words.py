"""Numbers in words, in every gender and case that CLDR's rules spell out.

The rules only write. To read, a text is cut into the words for small numbers, hundreds and powers of ten, these are
multiplied and added, and the result counts only if some rule writes it as that very text. So "twenty seven" is 27,
and "seven twenty" is no number.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from arcspeak_server.text.tokens import fold

COUNT, ORDINAL = "count", "ordinal"

LARGEST = 10**12
_PARTS = (*range(101), *range(200, 1000, 100), 1000, 2000)
_POWERS = (100, 1000, 10**4, 10**5, 10**6, 10**7, 10**8, 10**9)
_LONGEST_LINK = 3
"""Letters that may stand between two parts, such as "and"."""
_WAYS = 8
_LONGEST_TEXT = 120
_GAPS = re.compile(r"[\s\-]+")
_SIMPLEST = ("spellout-cardinal", "spellout-numbering", "spellout-ordinal")


class NumberWords:
    def __init__(self, locales: Sequence[str]) -> None:
        """The first of the locales that has rules is used. If none has, no number has words."""
        from unicode_rbnf import RbnfEngine  # slow to import

        known = [
            it for it in ("no" if it == "nb" else it for it in locales) if it in RbnfEngine.get_supported_languages()
        ]
        self._engine: Any = RbnfEngine.for_language(known[0]) if known else None
        rulesets = self._engine.rulesets.items() if self._engine else ()
        public = [name for name, it in rulesets if not it.is_private and "year" not in name]
        self.rulesets = tuple(sorted((it for it in public if it.startswith(_SIMPLEST)), key=lambda it: (len(it), it)))
        """The names of the ways to spell a number, the plainest first."""
        self._in_digits = [name for name in public if name.startswith("digits-ordinal")]
        self.write = lru_cache(maxsize=50_000)(self._write)
        self.read = lru_cache(maxsize=4096)(self._read)

    def _write(self, number: int, ruleset: str) -> str | None:
        from unicode_rbnf.engine import RbnfError

        if self._engine is None or abs(number) >= LARGEST:
            return None
        try:
            return "".join(self._engine.iter_format_number(number, ruleset)).replace("\xad", "").strip() or None
        except (RbnfError, RecursionError, ValueError, KeyError):  # the library lacks some rules
            return None

    def _read(self, text: str) -> frozenset[tuple[int, str]]:
        """Each number that the text spells, with its kind: `COUNT` or `ORDINAL`. Spaces and hyphens do not matter."""
        squashed = _squashed(text)
        if squashed in self._whole or len(squashed) > _LONGEST_TEXT:
            return frozenset(self._whole.get(squashed, ()))
        for sign in self._minus:
            if squashed.startswith(sign) and not squashed.removeprefix(sign).startswith(sign):
                positive = self.read(squashed.removeprefix(sign))
                return frozenset((-number, kind) for number, kind in positive if kind == COUNT and number)
        return frozenset(
            (number, kind_of(ruleset))
            for number in {_total(parts) for parts in self._cuts(squashed)}
            for ruleset in self.rulesets
            if self._spells(squashed, _squashed(self.write(number, ruleset) or ""), number)
        )

    def _spells(self, text: str, written: str, number: int) -> bool:
        """The "one" before a hundred or a thousand may be left out, as in "hundertzwanzig"."""
        one = written.removesuffix(text)
        return text == written or (one != written and self._parts.get(one) == 1 and 100 <= number < 2000)

    def may_begin(self, key: str) -> bool:
        """A quick test of whether a number could start with this token."""
        return key in self._beginnings or any(key[:end] in self._parts for end in range(2, min(len(key), 30)))

    def is_ordinal_ending(self, number: int, ending: str) -> bool:
        """Whether digits with this ending are an ordinal: 3rd ends as "third" does."""
        rulesets = [it for it in self.rulesets if kind_of(it) == ORDINAL] + self._in_digits
        return any(fold(self.write(number, it) or "").endswith(fold(ending)) for it in rulesets)

    @cached_property
    def _whole(self) -> dict[str, set[tuple[int, str]]]:
        found = defaultdict(set)
        for ruleset in self.rulesets:
            for number in _PARTS:
                if (text := self.write(number, ruleset)) and not any(map(str.isdecimal, text)):
                    found[_squashed(text)].add((number, kind_of(ruleset)))
        return dict(found)

    @cached_property
    def _parts(self) -> dict[str, int]:
        """A power's word is what is left of "two million" without "two"."""
        parts = {text: min(found)[0] for text, found in self._whole.items()}
        for ruleset in self.rulesets:
            for rest in (1, 2, 80):  # a hundred may be another word before more, as in "cento e dois"
                text, last = (_squashed(self.write(it, ruleset) or "") for it in (100 + rest, rest))
                if text.endswith(last) and text.removesuffix(last).isalpha():
                    parts.setdefault(text.removesuffix(last), 100)
            for power in _POWERS:
                for times in (1, 2, 3, 5):
                    text = _squashed(self.write(times * power, ruleset) or "")
                    ends = [end for end in range(len(text)) if parts.get(text[:end]) == times]
                    word = text[ends[-1] :] if ends else text * (times == 1)
                    if word and not any(map(str.isdecimal, word)):
                        parts.setdefault(word, power)
        return parts

    @cached_property
    def _minus(self) -> list[str]:
        pairs = [(self.write(-5, it) or "", self.write(5, it) or "") for it in self.rulesets]
        signs = {_squashed(negative.removesuffix(plain)) for negative, plain in pairs if negative.endswith(plain)}
        return sorted(sign for sign in signs if sign.isalpha())

    @cached_property
    def _beginnings(self) -> set[str]:
        return {text[:end] for text in (*self._parts, *self._minus) for end in range(1, len(text) + 1)}

    def _cuts(self, text: str) -> Iterator[tuple[int, ...]]:
        """A few ways to cut a text into parts, those with the fewest letters left over first."""
        ways: dict[int, list[tuple[int, tuple[int, ...]]]] = {0: [(0, ())]}
        for start in range(len(text)):
            for cost, parts in sorted(ways.get(start, ()))[:_WAYS]:
                for skipped in range(_LONGEST_LINK + 1 if parts else 1):
                    for end in range(start + skipped + 1, len(text) + 1):
                        if (piece := text[start + skipped : end]) not in self._beginnings:
                            break
                        if piece in self._parts:
                            ways.setdefault(end, []).append((cost + 1 + 2 * skipped, (*parts, self._parts[piece])))
        return (parts for _, parts in sorted(ways.get(len(text), ()))[:_WAYS] if parts)


def kind_of(ruleset: str) -> str:
    return ORDINAL if "ordinal" in ruleset else COUNT


def _squashed(text: str) -> str:
    return _GAPS.sub("", fold(text))


def _total(parts: Sequence[int]) -> int:
    """A power multiplies the smaller parts that stand before it."""
    terms: list[int] = []
    for part in parts:
        times = 0
        while part in _POWERS and terms and terms[-1] < part:
            times += terms.pop()
        terms.append(part * (times or 1))
    return sum(terms)

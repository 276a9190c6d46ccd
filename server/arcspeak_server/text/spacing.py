"""Where a language puts spaces.

The gap between two tokens is looked up by the pair, then by either token with the other's kind, then by their kinds,
then by a punctuation mark alone. Only the entries that differ from what the next step would give are kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from arcspeak_server.text.numerals import NUMERAL
from arcspeak_server.text.tokens import fold, is_word, token_pattern

GAPS = ("", " ", "\u00a0", "\u202f")

_WORD, _NUMBER, _CLUSTER, _ANY = "<word>", "<number>", "<cluster>", "<any>"
_RUNS = (_WORD, _NUMBER)
_OPENING, _CLOSING = "“", "”"
_NO_SPACE_AFTER = frozenset("([{'-/¿¡“")
_NO_SPACE_BEFORE = frozenset(")]}'-/.,;:!?%°…”")
_JOINING = frozenset(".:")
_LEVELS = 4

Table = Mapping[tuple[str, str], str]


class Side(NamedTuple):
    """A token as spacing sees it. All numbers are alike, and each punctuation mark is a kind of its own."""

    key: str
    kind: str


_A_NUMBER = Side(_NUMBER, _NUMBER)
QUOTE = Side('"', '"')
QUOTES = (Side(_OPENING, _OPENING), Side(_CLOSING, _CLOSING))
"""What `QUOTE` is after an even and an odd number of others."""


@lru_cache(maxsize=8192)
def _side(token: str, unspaced: bool) -> Side:
    key = fold(token)
    if token.isdecimal():
        return _A_NUMBER
    if is_word(token) and not unspaced:
        return Side(key, _WORD)
    return Side(key, _CLUSTER if key[:1].isalpha() or token in "。、" else key)


def _sides(text: str, unspaced: bool) -> list[tuple[Side, int, int]]:
    numerals = {found.start(): found.end() for found in NUMERAL.finditer(text)}
    sides = []
    end = 0
    for found in token_pattern(text, unspaced).finditer(text):
        start = found.start()
        if start >= end:
            end = numerals.get(start) or found.end()
            sides.append((_A_NUMBER if start in numerals else _side(found[0], unspaced), start, end))
    return sides


@lru_cache(maxsize=4096)
def ends(text: str, unspaced: bool) -> tuple[Side, Side, int] | None:
    """A text's first and last tokens, and how many quotes it holds; None if it has no tokens."""
    sides = [side for side, _, _ in _sides(text, unspaced)]
    return (
        (sides[0], following(sides[-2], sides[-1]) if sides[1:] else sides[-1], sides.count(QUOTE)) if sides else None
    )


def _contexts(left: Side, right: Side) -> list[list[tuple[str, str]]]:
    """The entries that could decide a gap, by level, most general first."""
    return [
        [pair for pair in ((_ANY, right.kind), (left.kind, _ANY)) if not {_WORD, _NUMBER, _CLUSTER} & {*pair}],
        [(left.kind, right.kind)],
        [pair for pair in ((left.kind, right.key), (left.key, right.kind)) if pair != (left.kind, right.kind)],
        [(left.key, right.key)] if left.key != left.kind and right.key != right.kind else [],
    ]


def following(left: Side | None, side: Side) -> Side:
    """A point or a colon after a number is a token of its own, which joins a further number, as in 7:05."""
    return Side(_NUMBER + side.key, side.kind) if left == _A_NUMBER and side.key in _JOINING else side


def _must_part(left: Side, right: Side) -> bool:
    return left.kind == right.kind and left.kind in _RUNS


def gap(table: Table, left: Side, right: Side) -> str:
    if _must_part(left, right):
        return " "
    if table:
        for pair in (
            (left.key, right.key),
            (left.kind, right.key),
            (left.key, right.kind),
            (left.kind, right.kind),
            (_ANY, right.kind),
            (left.kind, _ANY),
        ):
            if pair in table:
                return table[pair]
    tight = _CLUSTER in (left.kind, right.kind) or left.key in _NO_SPACE_AFTER or right.key in _NO_SPACE_BEFORE
    return "" if tight or (right == _A_NUMBER and left.kind in _JOINING and left.key != left.kind) else " "


def _boundaries(sentences: Iterable[str], unspaced: bool) -> Counter[tuple[Side, Side, str]]:
    seen: Counter[tuple[Side, Side, str]] = Counter()
    for sentence in sentences:
        left, end, quotes = None, 0, 0
        for side, start, next_end in _sides(sentence, unspaced):
            if side == QUOTE:
                side, quotes = QUOTES[quotes % 2], quotes + 1
            if left is not None and not _must_part(left, side):
                between = sentence[end:start]
                seen[left, side, between if between in GAPS else " "] += 1
            left, end = following(left, side), next_end
    return seen


def learn_spacing(sentences: Iterable[str], unspaced: bool) -> tuple[tuple[str, str, str], ...]:
    """Add an entry wherever it mends more of the lessons' gaps than it spoils."""
    seen = _boundaries(sentences, unspaced)
    table: dict[tuple[str, str], str] = {}
    for level in range(_LEVELS):
        votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        right_already: Counter[tuple[str, str]] = Counter()
        for (left, right, between), count in seen.items():
            for pair in _contexts(left, right)[level]:
                votes[pair][between] += count
                right_already[pair] += count * (gap(table, left, right) == between)
        for pair, counts in votes.items():
            best = max(GAPS, key=counts.__getitem__)
            if counts[best] > right_already[pair]:
                table[pair] = best
    return tuple(sorted((left, right, between) for (left, right), between in table.items()))

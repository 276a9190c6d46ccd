"""What a token is, and which ways of typing it count as the same.

A token is a run of letters and marks, a run of digits, one grapheme cluster of a script written without spaces, or one
other character. Its key is what grammars match.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex

FULL_STOPS = frozenset(".。｡।॥۔։።។။᙮꓿")
TERMINALS = FULL_STOPS | frozenset("?!…؟‽፧;．？！")

ASCII_TOKEN = re.compile(r"[A-Za-z]+|[0-9]+|\S")

_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Javanese}\p{Balinese}\p{Tai_Tham}\p{New_Tai_Lue}\u30fc\uff70\uff9e\uff9f\u3006]"
)
_LETTER = rf"[\p{{L}}--{_UNSPACED}--\u02bc]"
_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d\u00ad]*"
_OTHER = r"\d+|(?![\s\p{Cf}\x1c-\x1f])\X"

_SAME = {
    **dict.fromkeys(map(ord, "’‘ʼ‛´"), "'"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "‐‑−"), "-"),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    0xAD: "",  # soft hyphen
}


class Token(NamedTuple):
    key: str
    text: str
    """As written, composed."""
    start: int
    end: int
    """Offsets into the sentence as it was given."""


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex  # slow to import, and plain ASCII never needs it

    return regex.compile(pattern, regex.VERSION1)


def token_pattern(text: str, unspaced: bool) -> "re.Pattern[str] | regex.Pattern[str]":
    if unspaced:
        return _compiled(_OTHER)
    return ASCII_TOKEN if text.isascii() else _compiled(_ANY_TOKEN)


_ANY_TOKEN = f"{_WORD}|{_OTHER}"


def is_word(token: str) -> bool:
    """Whether the token is letters of a script written with spaces."""
    return token[0].isalpha() and (token[0].isascii() or _compiled(_LETTER).match(token) is not None)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Composed, with single spaces between words and none at the ends."""
    return " ".join(composed(text).split())


@lru_cache(maxsize=8192)
def fold(token: str) -> str:
    """The key of a token, where I is the capital of i."""
    return composed(composed(token).translate(_SAME).casefold().replace("i\u0307", "i"))

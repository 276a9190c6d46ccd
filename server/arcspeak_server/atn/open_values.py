"""Copying a literal from a sentence into a meaning, and back."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from arcspeak_server.atn.networks import OpenValue
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.text import Spelling, Token

KINDS = ("integer", "number", "float", "text")
CASINGS = ("", "lower", "title")

_NUMBER_TOKENS = 16
"""A sign, groups of digits and the marks between them."""
_SPACES = re.compile(r"\s{2,}")


def read_value(value: OpenValue, text: str, spelling: Spelling) -> str | None:
    """The literal that a piece of a sentence stands for, if any. Barred tokens are the caller's concern."""
    if value.kind == "text":
        text = _SPACES.sub(" ", unicodedata.normalize("NFC", text))
        return literal(text.lower() if value.casing == "lower" else text.title() if value.casing else text)
    number = spelling.read_number(text)
    if number in value.barred:
        return None
    if number is None or value.kind == "number":
        return number
    whole = number.lstrip("-").isdecimal()
    if value.kind == "integer":
        return number if whole else None
    if whole and abs(float(number)) == float("inf"):
        return None
    return literal(float(number))


def value_ends(value: OpenValue, tokens: Sequence[Token], start: int) -> Iterator[int]:
    """The positions at which a value that starts at this token might end."""
    for end in range(start, len(tokens)):
        if value.kind == "text":
            if tokens[end].key in value.barred:
                return
        elif end > start and (tokens[end].start != tokens[end - 1].end or end - start == _NUMBER_TOKENS):
            return
        yield end + 1


def write_value(value: OpenValue, written: str, spelling: Spelling) -> str | None:
    """Text that reads back as the literal, if there is any."""
    scalar = value_of(written)
    if value.kind == "text":
        texts = [scalar.lower() if value.casing == "title" else scalar] if isinstance(scalar, str) else []
    elif isinstance(scalar, bool) or not isinstance(scalar, int | float):
        texts = []
    else:
        texts = [spelling.write_number(number) for number in (written.removesuffix(".0"), written)]
    for text in texts:
        keys = spelling.word_keys(text)
        allowed = value.barred.isdisjoint(keys) if value.kind == "text" else len(keys) <= _NUMBER_TOKENS
        if keys and allowed and text == text.strip() and read_value(value, text, spelling) == written:
            return text
    return None

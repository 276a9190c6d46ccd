"""Finds the numbers and texts of a meaning that its sentence spells out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.atn.networks import OpenValue
from arcspeak_server.atn.open_values import read_value, value_ends
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.meaning import value_of
from arcspeak_server.text import Spelling, Token


class Copy(NamedTuple):
    start: int
    end: int
    """Of its tokens."""
    role: str
    value: str
    how: frozenset[OpenValue]
    """The ways of reading the tokens that give the value."""


_TEXTS = [OpenValue("text", casing) for casing in ("", "lower", "title")]
_NUMBERS = [OpenValue(kind) for kind in ("integer", "number", "float")]


def find_copies(sample: Sample, tokens: Sequence[Token], spelling: Spelling) -> list[Copy]:
    """Longer values are placed first, and each as often as the meaning has it."""
    wanted = [
        pair
        for node in sample.nodes
        for pair in node.attributes
        if pair[1][0] in '"-0123456789' and pair[1] != "-" and " " not in pair[0]
    ]
    copies: list[Copy] = []
    for role, value in sorted(wanted, key=lambda pair: -len(pair[1])):
        for start, end, how in _places(sample.sentence, tokens, value, spelling):
            if all(end <= other.start or other.end <= start for other in copies):
                copies.append(Copy(start, end, role, value, how))
                break
    return copies


def _places(
    sentence: str, tokens: Sequence[Token], value: str, spelling: Spelling
) -> Iterator[tuple[int, int, frozenset[OpenValue]]]:
    scalar = value_of(value)
    keys = spelling.word_keys(scalar) if isinstance(scalar, str) else []
    for start, token in enumerate(tokens):
        if isinstance(scalar, str):
            ends = [start + len(keys)] if keys and [it.key for it in tokens[start : start + len(keys)]] == keys else []
        else:
            ends = (
                list(value_ends(_NUMBERS[0], tokens, start))[::-1]
                if token.key[-1] in "-0123456789" or token.key.isdecimal()
                else []
            )
        for end in ends:
            text = sentence[token.start : tokens[end - 1].end]
            how = frozenset(it for it in (_TEXTS if keys else _NUMBERS) if read_value(it, text, spelling) == value)
            if how or keys:
                yield start, end, how

"""Values that the sentences spell out, and the slots that are therefore open to values never taught."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arcspeak_server.learners.corpus.examples import Example, Part
from arcspeak_server.meaning import value_of
from arcspeak_server.text import Spelling

LEAST_COPIED = 0.5
"""The share of a role's values that must stand in the sentence. Below it, a match is taken for a coincidence."""

LONGEST_NUMBER = 8
"""Tokens, with the sign and the separators."""

Copies = dict[Part, list[tuple[int, int]]]
"""Where one sentence spells out each value."""


def find_copies(examples: Sequence[Example], spelling: Spelling, governing: frozenset[str]) -> list[Copies]:
    found: list[Copies] = []
    tallies: dict[str | None, Counter[bool]] = defaultdict(Counter)
    for example in examples:
        found.append({})
        for _, role, value in example.meaning.attributes:
            if role not in governing and not is_constant(value):
                spans = list(_spans(example, value, spelling))
                tallies[role][bool(spans)] += 1
                if spans:
                    found[-1][Part(role, value)] = spans
    copied = {role for role, tally in tallies.items() if tally[True] >= LEAST_COPIED * tally.total()}
    return [{part: spans for part, spans in copies.items() if part.role in copied} for copies in found]


def is_text(literal: str) -> bool:
    return literal.startswith('"')


def is_number(literal: str) -> bool:
    return literal.removeprefix("-")[:1].isdigit() and type(value_of(literal)) in (int, float)


def is_constant(literal: str) -> bool:
    """A symbol, true, false or null: a value that no sentence spells out."""
    return not is_text(literal) and not is_number(literal)


def _spans(example: Example, literal: str, spelling: Spelling) -> Iterator[tuple[int, int]]:
    words = example.words
    if is_text(literal):
        keys = spelling.word_keys(str(value_of(literal)))
        for start in range(len(words) if keys else 0):
            if words[start : start + len(keys)] == keys:
                yield start, start + len(keys)
        return
    start = 0
    while start < len(words):
        end, number = _number_at(example, start, spelling)
        if number is not None and value_of(number) == value_of(literal):
            yield start, end
        # A hyphen before digits may not be a sign.
        start = end if words[start].isdigit() else start + 1


def _number_at(example: Example, start: int, spelling: Spelling) -> tuple[int, str | None]:
    """The longest number that starts at this word."""
    for end in range(min(start + LONGEST_NUMBER, len(example.words)), start, -1):
        if example.words[end - 1].isdigit() and (number := spelling.read_number(example.text(start, end))) is not None:
            return end, number
    return start + 1, None

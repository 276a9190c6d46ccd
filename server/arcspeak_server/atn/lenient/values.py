"""Literals that a sentence spells out: known ones, even if inflected or misspelt, and new names and numbers."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.atn.lenient.items import ATTRIBUTE, Item
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.text import Spelling, Token, tidy

LIKENESS = 0.5
"""The share of a known value's letter triples that a mention must have. Lower finds more forms, and more noise."""
MENTIONS = 12
"""The most known values weighed for one sentence, beyond those that it spells exactly."""
NUMBER_TOKENS = 8
"""The longest number: a sign, and digits with their marks."""

TEXT_STYLES: Mapping[str, Callable[[str], str]] = {
    "written": str,
    "lower": str.lower,
    "title": str.title,
    "capital": lambda text: text[:1].upper() + text[1:],
    "identifier": lambda text: "_".join(text.lower().split()),
}
"""How text may change on its way into a meaning."""
STYLES = (*TEXT_STYLES, "number", "float")
"""The last reads 3 as 3.0."""


class Mention(NamedTuple):
    item: Item
    start: int
    end: int
    likeness: float
    """From 0 to 1, for the same keys."""


def letters(keys: Iterable[str]) -> str:
    """Keys as one padded string, with accents and Korean syllables taken apart so that related forms overlap."""
    return unicodedata.normalize("NFD", f" {' '.join(keys)} ")


def runs(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


def text_keys(filler: str, spelling: Spelling) -> list[str]:
    """The keys of a literal that is text; none for any other."""
    value = value_of(filler)
    return [key for key in spelling.word_keys(value) if key != "_"] if isinstance(value, str) else []


class Gazetteer:
    """Finds the known values that a sentence mentions."""

    def __init__(self, items: Iterable[Item], spelling: Spelling) -> None:
        self._values: dict[Item, tuple[int, frozenset[str]]] = {}
        self._having: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            if item.slot[0] == ATTRIBUTE and (keys := text_keys(item.filler, spelling)):
                triples = frozenset(runs(letters(keys), 3))
                self._values[item] = len(keys), triples
                for triple in triples:
                    self._having[triple].append(item)

    def mentions(self, keys: Sequence[str]) -> list[Mention]:
        shared: Counter[Item] = Counter()
        for triple in set(runs(letters(keys), 3)):
            shared.update(self._having.get(triple, ()))
        ranked = sorted((-count / len(self._values[item][1]), item) for item, count in shared.items())
        spans: dict[tuple[int, int], frozenset[str]] = {}
        return [
            mention
            for rank, (share, item) in enumerate(ranked)
            if -share >= (LIKENESS if rank < MENTIONS else 1)
            for mention in self._places(item, keys, spans)
        ]

    def _places(self, item: Item, keys: Sequence[str], spans: dict[tuple[int, int], frozenset[str]]) -> list[Mention]:
        """The spans most like the value."""
        length, triples = self._values[item]
        found = []
        for start in range(len(keys)):
            for end in range(start + max(1, length - 2), min(start + length + 1, len(keys)) + 1):
                if (start, end) not in spans:
                    spans[start, end] = frozenset(runs(letters(keys[start:end]), 3))
                common = len(triples & spans[start, end])
                if common >= LIKENESS * len(triples):
                    found.append(Mention(item, start, end, 2 * common / (len(triples) + len(spans[start, end]))))
        best = max((mention.likeness for mention in found), default=0)
        return [mention for mention in found if mention.likeness == best]


def numbers(sentence: str, tokens: Sequence[Token], spelling: Spelling) -> Iterator[tuple[int, int, str]]:
    """The span and literal of each number, taken as far as it goes. A hyphen after a word or digit is no sign."""
    free = 0
    for start, token in enumerate(tokens):
        signed = token.key == "-" and not sentence[token.start - 1 : token.start].isalnum()
        if start >= free and (signed or token.key.isdecimal()):
            for end in range(min(start + NUMBER_TOKENS, len(tokens)), start, -1):
                if number := spelling.read_number(sentence[token.start : tokens[end - 1].end]):
                    yield start, end, number
                    free = end
                    break


def span_text(sentence: str, tokens: Sequence[Token]) -> str:
    return tidy(sentence[tokens[0].start : tokens[-1].end])


def styled(style: str, text: str) -> str:
    """The literal for some text, or for a number's literal, in one of `STYLES`."""
    if style in TEXT_STYLES:
        return literal(TEXT_STYLES[style](text))
    return text + ".0" if style == "float" and text.lstrip("-").isdecimal() else text

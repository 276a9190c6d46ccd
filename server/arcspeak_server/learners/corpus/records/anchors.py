"""Finds where a sentence spells out a value: copied text, a number, or a name like the value's own."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.likeness import alike
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import SHIFT, Node, Sort
from arcspeak_server.text import Spelling

COPY, PHRASE = "copy", "phrase"
"""Two ways of saying a value: as the text that it is, and by words that must be learned. Others are kinds of number."""


class Anchor(NamedTuple):
    start: int
    end: int
    mode: str


@dataclass(frozen=True, eq=False)
class Example:
    """A lesson, ready to be cut into phrases."""

    sentence: Sentence
    tree: Node
    anchors: Mapping[Node, tuple[Anchor, ...]]
    sure: frozenset[Node]
    """The leaves that have just as many anchors as they need, and so are said by them."""
    taken: frozenset[int]
    """The tokens of those anchors."""

    def __str__(self) -> str:
        found = [(node, it) for node, anchors in self.anchors.items() for it in anchors]
        named = [
            f"{self.sentence.source(it.start, it.end)} = {node.code}{'?' * (node not in self.sure)}"
            for node, it in found
        ]
        return f"{self.sentence.text}: {'; '.join(named)}"


def names_of(value: str, spelling: Spelling) -> list[str]:
    """What a member of an enum may be called with no lesson: by CLDR's names for it, or by its own."""
    language = spelling.numbers.language
    spaced = "".join(" " * (a.islower() and b.isupper()) + b for a, b in zip(" " + value, value, strict=False))
    return [*(language.names(value) if language else ()), spaced.replace("_", " ").strip()]


def example_of(sentence: Sentence, tree: Node, spelling: Spelling, numerals: Mapping[str, str]) -> Example:
    """`numerals` are the words for numbers that the lessons themselves show, each with its literal."""
    leaves = [node for _, key, node in tree.walk() if node.shape.is_scalar and key.mark != SHIFT]
    anchors = {leaf: tuple(dict.fromkeys(_anchors(leaf, sentence, spelling, numerals))) for leaf in leaves}
    twins = Counter(leaf.code.casefold() for leaf in leaves)
    sure: set[Node] = set()
    takers: dict[int, str] = {}
    for leaf in sorted(
        leaves, key=lambda it: (it.shape.sort != Sort.TEXT, -max((b - a for a, b, _ in anchors[it]), default=0))
    ):
        code = leaf.code.casefold()
        anchors[leaf] = free = tuple(
            it for it in anchors[leaf] if all(takers.get(p, code) == code for p in range(*it[:2]))
        )
        if len({start for start, _, _ in free if not any(a < start < b for a, b, _ in free)}) == twins[code]:
            sure.add(leaf)
            takers |= {p: code for it in free for p in range(it.start, _surely_to(it, free))}
    return Example(sentence, tree, anchors, frozenset(sure), frozenset(takers))


def _surely_to(anchor: Anchor, anchors: tuple[Anchor, ...]) -> int:
    """Of "3" and "3.", only the digit is sure to be the number's."""
    return min(it.end for it in anchors if it.start == anchor.start)


def _anchors(leaf: Node, sentence: Sentence, spelling: Spelling, numerals: Mapping[str, str]) -> Iterator[Anchor]:
    value, words = leaf.value, sentence.words
    if leaf.shape.sort == Sort.NUMBER:
        found = [it for it in sentence.numbers if it.value == Decimal(leaf.code)]
        for it in found:
            is_inside = any(other.start <= it.start and it.end < other.end and other.kind == it.kind for other in found)
            has_sign = any(
                other.start == it.start - 1 and other.end == it.end and words[other.start] == "+" for other in found
            )
            if not is_inside and not has_sign:
                yield Anchor(it.start, it.end, it.kind)
        yield from (Anchor(p, p + 1, PHRASE) for p, it in enumerate(words) if numerals.get(it) == leaf.code)
    elif isinstance(value, str):
        is_text = leaf.shape.sort == Sort.TEXT
        for name in map(spelling.word_keys, [value] if is_text else names_of(value, spelling)):
            for start in range(len(words) - len(name) + 1) if name else ():
                here = words[start : start + len(name)]
                if list(here) == name or (not is_text and all(map(alike, here, name))):
                    yield Anchor(start, start + len(name), COPY if is_text else PHRASE)

"""Finds how a value that a sentence does not hold is made of numbers that it does.

450 cents is "$4.50" at a scale of 100; 90 minutes is the sum "1 hour and 30 minutes"; the hour 8 is "nine", shifted by
"quarter to"; and "07:30" is two numbers in a template. Each term becomes a leaf of the lesson's tree.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise

from arcspeak_server.atn.compounds import COMPOUND, SUM, number_literal
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import SHIFT, Key, Node, Shape, Sort
from arcspeak_server.learners.corpus.records.trees import Catalogue
from arcspeak_server.meaning import OBJECT, literal
from arcspeak_server.meaning.schema import Choice, Number
from arcspeak_server.text.number_words import COUNT
from arcspeak_server.text.numbers import Found

BACKWARD = "-"
"""Ends a shift from which the number is taken away: `60-`."""

_SCALES = ("100", "0.01", "60", "1000", "0.001", "7", "24", "3600", "12", "1000000")
_SUMS = (
    *(("1", "0.01"), ("100", "1"), ("60", "1"), ("1000", "1"), ("1", "0.001"), ("3600", "60"), ("3600", "1")),
    *(("12", "1"), ("24", "1"), ("7", "1"), ("3600", "60", "1")),
)
_SHIFTS = (12, -1, -12, 11)
_HOUR = 60
_NEAR, _NEAR_LETTERS = 4, 12
"""The most tokens between two terms of a sum, or characters where each is a token."""
_CLOCK_AND_CALENDAR = {"00:00": (23, 59), "00:00:00": (23, 59, 59), "0000-00-00": (9999, 12, 31), "00-00": (31, 31)}
"""The greatest values of the fields of ISO 8601's times and dates."""
_DIGITS = re.compile("[0-9]{1,9}")

_Parts = list[tuple[Key, Node]]


def in_terms(catalogue: Catalogue, sentences: Sequence[Sentence]) -> list[Node]:
    templates = _templates(catalogue.trees, sentences)
    trees = [_templated(tree, templates, catalogue) for tree in catalogue.trees]
    lessons = list(zip(trees, sentences, strict=True))
    heard = [(tree, it) for tree, it in lessons if _all_heard(tree, it)]
    ordinary: set[tuple[str, ...]] = {(word,) for _, it in heard for word in it.words}
    ordinary |= {
        pair for tree, it in heard if all(n.code != "1" for *_, n in tree.walk()) for pair in pairwise(it.words)
    }
    split = [_Splitter(catalogue, tree, it, ordinary).split(tree) for tree, it in lessons]
    summed = {it.shape for tree in split for *_, it in tree.walk() if it.shape.concept == SUM}
    return [_all_summed(tree, summed, catalogue) for tree in split]


def _all_summed(node: Node, summed: set[Shape], catalogue: Catalogue) -> Node:
    """Where some values are sums, "30 seconds" is a sum of one term, and so shares the words of the others."""
    if node.shape.sort == Sort.NUMBER:
        return (
            _sum(node, [("1", Decimal(node.code))], catalogue)
            if any(it.name == _in_terms(node) for it in summed)
            else node
        )
    shifted = {key.name for key, _ in node.parts if key.mark == SHIFT}
    parts = ((key, it if key.name in shifted else _all_summed(it, summed, catalogue)) for key, it in node.parts)
    return replace(node, parts=tuple(parts))


def _in_terms(leaf: Node) -> str:
    return f"{leaf.shape} in terms"


def _sum(leaf: Node, terms: list[tuple[str, Decimal]], catalogue: Catalogue) -> Node:
    parts = []
    for scale, number in terms:
        shape = catalogue.shape(f"{leaf.shape} × {scale}", Sort.NUMBER, Number())
        parts.append((Key(scale), Node(shape, number_literal(number))))
    return Node(catalogue.shape(_in_terms(leaf), Sort.OBJECT, leaf.shape.type, SUM), leaf.code, tuple(parts))


def _all_heard(tree: Node, sentence: Sentence) -> bool:
    wanted = {Decimal(it.code) for _, _, it in tree.walk() if it.shape.sort == Sort.NUMBER}
    return wanted - {0, 1} <= {it.value for it in sentence.numbers}


def _templates(trees: Sequence[Node], sentences: Sequence[Sentence]) -> dict[Shape, str]:
    """Strings of one layout, whose numbers are heard though some are not copied whole."""
    uses = defaultdict(list)
    for tree, sentence in zip(trees, sentences, strict=True):
        for _, _, node in tree.walk():
            if node.shape.sort == Sort.TEXT:
                uses[node.shape].append((node.value, sentence))
    templates = {}
    for shape, found in uses.items():
        layouts = {tuple(_DIGITS.split(value)) for value, _ in found}
        heard = sum(
            any(str(it.value) in map(_plain, _DIGITS.findall(value)) for it in at.numbers) for value, at in found
        )
        if len(layouts) == 1 and 2 * heard > len(found) and not all(value in it.text for value, it in found):
            widths = [min(map(len, runs)) for runs in zip(*(_DIGITS.findall(it) for it, _ in found), strict=True)]
            templates[shape] = "".join(it + "0" * width for it, width in zip(layouts.pop(), [*widths, 0], strict=True))
    return templates


def _plain(digits: str) -> str:
    return str(int(digits))


def _templated(node: Node, templates: dict[Shape, str], catalogue: Catalogue) -> Node:
    if node.shape not in templates:
        return replace(node, parts=tuple((key, _templated(it, templates, catalogue)) for key, it in node.parts))
    template, parts = templates[node.shape], []
    highs = [it for field in re.split("[T ]", template) for it in _CLOCK_AND_CALENDAR.get(field.rstrip("Z"), ())]
    numbers = _DIGITS.findall(node.value)
    for index, digits in enumerate(numbers):
        type = Number(True, 0, highs[index] if len(highs) == len(numbers) else None)
        parts.append((Key(str(index)), Node(catalogue.shape(f"{template} {index}", Sort.NUMBER, type), _plain(digits))))
    return Node(catalogue.shape(template, Sort.OBJECT, concept=COMPOUND + template), node.code, tuple(parts))


def _is_scaled_tail(tail: Found, number: Found) -> bool:
    """The 90 of "0.90" equals its value in cents only by chance."""
    return number.start < tail.start and number.end == tail.end and 0 < number.value < 1


class _Splitter:
    def __init__(self, catalogue: Catalogue, tree: Node, sentence: Sentence, ordinary: set[tuple[str, ...]]) -> None:
        """`ordinary` are words that lessons have with no number to scale, and pairs that they have with no 1."""
        self._catalogue, self._sentence = catalogue, sentence
        leaves = [node for _, _, node in tree.walk() if node.shape.is_scalar]
        wanted = {Decimal(it.code) for it in leaves if it.shape.sort == Sort.NUMBER}
        texts = " ".join(it.code.casefold() for it in leaves if it.shape.sort == Sort.TEXT)
        scaled = [it for it in sentence.numbers if any(it.value * Decimal(scale) in wanted for scale in _SCALES)]
        whole = (it for it in sentence.numbers if not any(_is_scaled_tail(it, other) for other in scaled))
        self._heard = Counter(value for _, value in {(it.start, it.value) for it in whole})
        spans = {(it.start, it.end) for it in sentence.numbers if it.kind == COUNT}
        self._spare = [
            it
            for it in sentence.numbers
            if it.kind == COUNT
            and it.value not in wanted
            and not any(a <= it.start and it.end <= b and (a, b) != (it.start, it.end) for a, b in spans)
            and sentence.words[it.start] not in re.findall(r"\w+", texts)
            and not (it.value == 1 and sentence.words[it.start :][:2] in ordinary and sentence.words[it.start :][1:])
        ]
        self._articles = [
            it
            for it in self._spare
            if it.value == 1
            and not sentence.words[it.start].isdecimal()
            and ordinary.issuperset(zip(sentence.words[it.end : it.end + 1]))
        ]

    def split(self, node: Node) -> Node:
        parts: _Parts = []
        for key, part in node.parts:
            parts += self._number(node, key, part) if part.shape.sort == Sort.NUMBER else [(key, self.split(part))]
        return replace(node, parts=tuple(parts))

    def _number(self, owner: Node, key: Key, leaf: Node) -> _Parts:
        value = Decimal(leaf.code)
        self._heard[value] -= 1
        ways = self._ways(owner, key, leaf, value) if self._heard[value] < 0 else iter(())
        if way := next(ways, None):
            return way
        # A number that the schema names, and several keys share, has words of its own, such as "$" and "dollars".
        is_month = isinstance(leaf.shape.type, Number) and leaf.shape.type.high == 12
        is_shared = len(self._catalogue.references.get(leaf.shape, ())) > 1 and not is_month
        return [(key, _sum(leaf, [("1", value)], self._catalogue) if is_shared else leaf)]

    def _are_apart(self, one: Found, other: Found) -> bool:
        return other.start - one.end > _NEAR and len(self._sentence.source(one.end, other.start)) > _NEAR_LETTERS

    def _ways(self, owner: Node, key: Key, leaf: Node, value: Decimal) -> Iterator[_Parts]:
        if owner.shape.concept in (OBJECT, "[]"):
            for scales in (*_SUMS, *((it,) for it in _SCALES)):
                for found in combinations(self._spare[:6], len(scales)):
                    is_apart = any(self._are_apart(*it) for it in pairwise(found))
                    if is_apart or (len(found) == 1 and found[0] in self._articles):
                        continue
                    numbers = [it.value for it in found]
                    terms = list(zip(scales, numbers, strict=True))
                    if value and all(numbers) and sum(Decimal(scale) * it for scale, it in terms) == value:
                        yield [(key, _sum(leaf, terms, self._catalogue))]
        is_clock = value == int(value) and 0 <= value < _HOUR and owner.shape.sort == Sort.OBJECT
        for said in [it.value for it in sorted(self._spare, key=self._articles.__contains__) if is_clock]:
            shift = f"{_HOUR}{BACKWARD}" if _HOUR - said == value and 1 < said <= _HOUR // 2 else str(value - said)
            if shift.endswith(BACKWARD) or (
                value - said in _SHIFTS and 0 < said <= 24 and value < 24 and said + value > 1
            ):
                shape = self._catalogue.shape(f"{key}{SHIFT}", Sort.CHOICE, Choice(()))
                shifted = Node(leaf.shape, number_literal(said))
                yield [(key, shifted), (Key(key.name, SHIFT), Node(shape, literal(shift)))]

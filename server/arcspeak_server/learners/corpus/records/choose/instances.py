"""Each object of each lesson as Speak sees it: its words as written, and the features that they may agree with.

A list is seen as the engine has it, a chain of cells with a `first` item and perhaps a `rest`, so that a separator is
just the marker of the rest.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.atn.value_rules import DIGITS, FIRST, LAST, ORDINAL, PLURAL, UNIT, trait_of
from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.likeness import bare
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import ITEM, Key, Node, Shape, Shapes, Slot, Sort
from arcspeak_server.meaning.json_notation import FIRST as HEAD
from arcspeak_server.meaning.json_notation import REST as TAIL
from arcspeak_server.text import Spelling
from arcspeak_server.text.language import Language
from arcspeak_server.text.number_words import COUNT, kind_of
from arcspeak_server.text.tokens import TERMINALS, is_word

FIRST_ITEM, REST = Key(HEAD), Key(TAIL)
UP = ".."
VALUE, GIVEN, PLACE, OWNER, PATTERN, MARKER = "", "given", "place", "owner", "pattern", "marker"
OPEN = "any"
"""The value of a key that is said as a number or as text."""

_DEEPEST = 3
_SIGNIFICANT = 4
"""Letters that show two words to be forms of one name."""


class Feature(NamedTuple):
    """One aspect of what is found by following keys from an object. Where there is nothing, its value is empty."""

    path: tuple[str, ...]
    aspect: str = VALUE

    def __str__(self) -> str:
        return f"{'/'.join(self.path)} {self.aspect}".strip()


Features = dict[Feature, str]


class Part(NamedTuple):
    """A key of an instance, and the words for it."""

    key: Key
    node: Node | None
    """None for the rest of a list."""
    way: str
    """`PHRASE`, `COPY`, a kind of number, or empty for an object."""
    before: str = ""
    text: str = ""
    after: str = ""
    whole: str = ""
    """With its markers."""
    gap: int = -1
    """How many of the carrier's tokens come before it; -1 if it is unsaid."""
    inner: "Instance | None" = None
    follower: str = ""
    """The token after its value, unless that is a number or a month."""


class Instance(NamedTuple):
    shape: Shape
    carrier: tuple[str, ...]
    """Its tokens, each with the space before it."""
    parts: tuple[Part, ...]
    features: Features
    stop: str | None = None
    """Of a whole sentence that does not end with another mark: its full stop, or nothing."""


def slots_of(shape: Shape, shapes: Shapes) -> dict[Key, Slot]:
    if shape.sort != Sort.LIST:
        return dict(shapes.slots[shape])
    return {FIRST_ITEM: shapes.slots[shape][ITEM], REST: Slot(REST, f"rest of {shape}", (shape,))}


def number_traits(language: Language | None) -> tuple[str, ...]:
    return (PLURAL, ORDINAL, UNIT) if language else (UNIT, DIGITS)


def instances_of(cuts: Sequence[Cut], spelling: Spelling) -> list[Instance]:
    sentences = [cut.example.sentence for cut in cuts]
    inside = (it.tokens[p].text for it in sentences for p in range(1, len(it.words)) if not it.is_pause(p - 1))
    capitalized = {bare(text)[:_SIGNIFICANT] for text in inside if text[0].isupper()}
    named = (it.node.value for cut in cuts for it in cut.top.walk() if it.mode and it.node.code[1:2].isupper())
    capitalized |= {bare(it.split()[0])[:_SIGNIFICANT] for it in named if any(it in own.text for own in sentences)}
    found: list[Instance] = []
    for cut in cuts:
        top = _Reader(cut.example.sentence, spelling, capitalized).instance(cut.top, cut.top.slots)
        found += _in_context(top._replace(stop=_stop_of(cut.example.sentence)), "", {})
    return found


def _stop_of(sentence: Sentence) -> str | None:
    return None if sentence.words[-1] in TERMINALS else sentence.text[sentence.tokens[-1].end :].strip()


def _in_context(instance: Instance, place: str, above: Features) -> Iterator[Instance]:
    own = {it: value for it, value in instance.features.items() if len(it.path) == 1} | {Feature((), PLACE): place}
    context = {Feature((UP, *it.path), it.aspect): value for it, value in above.items()}
    yield instance._replace(features=instance.features | own | context | {Feature((), OWNER): instance.shape.name})
    for part in instance.parts:
        if part.inner:
            is_wrapped = part.node is not None and part.node.wrapper is not None
            yield from _in_context(part.inner, "" if is_wrapped else str(part.key), {} if is_wrapped else own)


class _Reader:
    def __init__(self, sentence: Sentence, spelling: Spelling, capitalized: set[str]) -> None:
        self._sentence, self._language = sentence, spelling.numbers.language
        self._texts = [" " * (not sentence.touches(p)) + it.text for p, it in enumerate(sentence.tokens)]
        first = next((p for p, it in enumerate(sentence.words) if it[0].isalnum()), 0)
        word = sentence.tokens[first].text
        if spelling.capital and word[1:] == word[1:].lower() and bare(word)[:_SIGNIFICANT] not in capitalized:
            self._texts[first] = self._texts[first].replace(word, spelling.word_keys(word[0])[0] + word[1:])

    def instance(self, said: Said, slots: Sequence[Placed]) -> Instance:
        """Of a list, `slots` are the items that are left."""
        if said.node.shape.sort == Sort.LIST:
            parts = [self._part(FIRST_ITEM, slots[0], slots[0].start, 0)]
            if slots[1:]:
                separator = self._space(slots[0].end) + self._text(slots[0].end, slots[1].start)
                parts.append(Part(REST, None, "", separator, gap=0, inner=self.instance(said, slots[1:])))
            return Instance(said.node.shape, (), tuple(parts), self._features(parts))
        carrier: list[str] = []
        parts = []
        for gap, placed in zip(said.between(), [*slots, None], strict=True):
            end = gap.stop
            while placed and end > max(gap.start, said.start + 1) and self._sentence.is_pause(end - 1):
                end -= 1  # the pause before a slot comes and goes with it
            carrier += self._texts[gap.start : end]
            parts += [self._part(placed.key, placed, end, len(carrier))] if placed else []
        parts += [Part(key, node, PHRASE) for key, node in said.unsaid()]
        return Instance(said.node.shape, tuple(carrier), tuple(parts), self._features(parts))

    def _part(self, key: Key, placed: Placed, start: int, gap: int) -> Part:
        value, words = placed.value, self._sentence.words
        text = self._text(value.start, value.end)
        way = PHRASE if value.mode == COUNT and self._has_genders(value.node, text) else value.mode
        if way != PHRASE:
            text = self._sentence.source(value.start, value.end)
        space = self._space(start) * (key != FIRST_ITEM)
        before, whole = (space + self._text(start, it) for it in (value.start, placed.end))
        texts = before, text, self._text(value.end, placed.end), whole
        inner = None if way else self.instance(value, value.slots)
        is_followed = value.end < len(words) and all(it.start != value.end for it in self._sentence.numbers)
        return Part(key, value.node, way, *texts, gap, inner, words[value.end] if is_followed else "")

    def _has_genders(self, node: Node, text: str) -> bool:
        """The words for one and two agree in many languages, and so are chosen as any other words are."""
        if not self._language or node.code not in ("1", "2") or not text[0].isalpha():
            return False
        words = self._language.number_words
        return len({words.write(node.value, it) for it in words.rulesets if kind_of(it) == COUNT}) > 1

    def _space(self, position: int) -> str:
        """In a script without spaces, one before this token is a mark like any other."""
        pair = self._sentence.words[max(position - 1, 0) : position + 1]
        is_unspaced = len(pair) == 2 and all(it[0].isalpha() and not is_word(it) for it in pair)
        return " " * (is_unspaced and not self._sentence.touches(position))

    def _text(self, start: int, end: int) -> str:
        return "".join(self._texts[start:end]).strip()

    def _features(self, parts: Sequence[Part]) -> Features:
        found: Features = {}
        for key, node, way, _, text, _, _, _, inner, _ in parts:
            path = (str(key),)
            found[Feature(path, GIVEN)] = "yes"
            if inner:
                found[Feature(path)] = (node.outer if node else inner.shape).name
                below = {} if node and node.wrapper else inner.features
                found |= {Feature(path + it.path, it.aspect): v for it, v in below.items() if len(it.path) < _DEEPEST}
                continue
            assert node
            found[Feature(path)] = node.code if way == PHRASE else OPEN
            if way == COPY:
                found |= {Feature(path, trait): trait_of(trait, text, None) for trait in (FIRST, LAST)}
            elif node.shape.sort == Sort.NUMBER:
                written = [it.value for it in self._sentence.numbers if self._sentence.source(*it[:2]) == text]
                said = next((it for it in written if it == Decimal(node.code)), Decimal(node.code))
                found |= {Feature(path, it): trait_of(it, said, self._language) for it in number_traits(self._language)}
        return found

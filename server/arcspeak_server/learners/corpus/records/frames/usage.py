"""Every use that the cut lessons make of a slot or an object, laid out flat for counting.

Where the lessons were cut in several ways, each way counts for its share.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align import Cuttings
from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Shape, Shapes, Slot, Sort

Phrase = tuple[str, ...]
"""The keys of its tokens."""

Counts = dict[Phrase, float]


class SlotUse(NamedTuple):
    owner: Shape
    slot: Slot
    placed: Placed
    sentence: Sentence
    weight: float
    says_owner: bool
    """Whether its owner is an intent with no words of its own here, so that the markers may be what says it."""

    @property
    def before(self) -> Phrase:
        return self.sentence.words[self.placed.start : self.placed.value.start]

    @property
    def phrase(self) -> Phrase:
        return self.sentence.words[self.placed.value.start : self.placed.value.end]

    @property
    def after(self) -> Phrase:
        return self.sentence.words[self.placed.value.end : self.placed.end]

    @property
    def way(self) -> str:
        """How its value is said: a mode, or the name of an object's shape."""
        return self.placed.value.mode or self.placed.value.node.outer.name


class ObjectUse(NamedTuple):
    """Of an object or a list."""

    said: Said
    cut: Cut
    weight: float

    @property
    def carrier(self) -> Phrase:
        sentence = self.cut.example.sentence
        return tuple(sentence.words[p] for gap in self.said.between() for p in gap if not sentence.is_pause(p))


class Usage:
    def __init__(self, cuttings: Cuttings, shapes: Shapes, is_usable: Callable[[Cut], bool] = bool) -> None:
        self.shapes = shapes
        self.slots: dict[str, list[SlotUse]] = defaultdict(list)
        """By label."""
        self.objects: dict[Shape, list[ObjectUse]] = defaultdict(list)
        self.tops: dict[Shape, float] = defaultdict(float)
        self.best: list[Cut] = []
        """The cuts of the best way that are counted."""
        self.sentences = [cut.example.sentence for cut in cuttings.ways[0]]
        self.spread = Counter(word for cut in cuttings.ways[0] for word in set(_uncopied(cut)))
        """For each word, the lessons that have it outside their free text."""
        named = _number_words([cut for way in cuttings.ways for cut in way])
        for way in cuttings.ways:
            for cut in way:
                if is_usable(cut) and not _drops_a_number(cut, named):
                    self.best += [cut] * (way is cuttings.ways[0])
                    self._count(cut, 1 / len(cuttings.ways))

    def _count(self, cut: Cut, weight: float) -> None:
        self.tops[cut.top.node.outer] += weight
        for said in cut.top.walk():
            shape = said.node.shape
            if not shape.is_scalar:
                self.objects[shape].append(ObjectUse(said, cut, weight))
            says_owner = bool(shape.fixed) and not self.objects[shape][-1].carrier
            for placed in said.slots:
                slot = self.shapes.slots[shape][placed.key]
                self.slots[slot.label].append(SlotUse(shape, slot, placed, cut.example.sentence, weight, says_owner))


def _words(cut: Cut, said: Said) -> Phrase:
    return cut.example.sentence.words[said.start : said.end]


def _uncopied(cut: Cut) -> Iterator[str]:
    copied = {p for it in cut.top.walk() if it.mode == COPY for p in range(it.start, it.end)}
    return (word for p, word in enumerate(cut.example.sentence.words) if p not in copied)


def _number_words(cuts: Sequence[Cut]) -> set[tuple[Shape, str]]:
    """The words in the phrases for each shape of number, but for one that most of its lessons have, as a unit."""
    numbers = [(cut, it) for cut in cuts for it in cut.top.walk() if it.node.shape.sort == Sort.NUMBER]
    uses = Counter(it.node.shape for _, it in numbers)
    around = Counter((it.node.shape, word) for cut, it in numbers for word in set(cut.example.sentence.words))
    worded = Counter(it.node.shape for _, it in numbers if it.mode == PHRASE)
    found = {(it.node.shape, word) for cut, it in numbers if it.mode == PHRASE for word in _words(cut, it)}
    return {it for it in found if 2 * around[it] < uses[it[0]] < 2 * worded[it[0]]}


def _drops_a_number(cut: Cut, named: set[tuple[Shape, str]]) -> bool:
    """Whether "twenty two" was cut as 22 for "two", with "twenty" beside it as a word that means nothing."""
    words = cut.example.sentence.words
    valued = {p for it in cut.top.walk() if it.mode for p in range(it.start, it.end)}
    return any(
        0 <= p < len(words) and p not in valued and (it.node.shape, words[p]) in named
        for it in cut.top.walk()
        if it.mode == PHRASE and it.node.shape.sort == Sort.NUMBER
        for p in (it.start - 1, it.end)
    )

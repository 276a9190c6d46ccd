"""Each use of an object as a run of words: its carrier, and those of its markers that need not be theirs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align.layout import FENCES
from arcspeak_server.learners.corpus.records.cuts import Placed
from arcspeak_server.learners.corpus.records.frames.usage import ObjectUse, Phrase, Usage
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort

_SELDOM = 0.3


class Run(NamedTuple):
    use: ObjectUse
    positions: tuple[int, ...]
    stems: Phrase
    marked: frozenset[tuple[str, Key | None]]
    """These and the inner words of markers, each with the slot that it marks."""
    is_last: bool
    """Whether its last word ends the object, but for polite phrases and pauses."""

    @property
    def sentence(self) -> Sentence:
        return self.use.cut.example.sentence


Runs = Mapping[Shape, Sequence[Run]]


def runs_in(usage: Usage, stems: Mapping[str, str], polite: Sequence[Phrase]) -> Runs:
    """Of the objects that have words of their own, such as an intent."""
    margins = Counter(
        (label, *side) for label, uses in usage.slots.items() for it in uses for side in enumerate(_margins(*it[2:4]))
    )
    best = set(map(id, usage.best))
    return {
        shape: [_run(use, usage, stems, margins, polite) for use in uses]
        for shape, uses in usage.objects.items()
        if shape.sort == Sort.OBJECT
        and (shape.fixed or (shape in usage.shapes.tops and any(it.carrier for it in uses if id(it.cut) in best)))
    }


def inner_edges(placed: Placed, sentence: Sentence) -> tuple[int, int]:
    """Where a slot begins and ends if each of its markers keeps only one word, and any quotes."""

    def joins(position: int) -> bool:
        return sentence.touches(position) or sentence.words[position] in FENCES

    start, end = placed.value.start, placed.value.end
    while start > placed.start and (start == placed.value.start or joins(start)):
        start -= 1
    while end < placed.end and (end == placed.value.end or joins(end)):
        end += 1
    return start, end


def inner_markers(placed: Placed, sentence: Sentence) -> tuple[Phrase, Phrase]:
    start, end = inner_edges(placed, sentence)
    return sentence.words[start : placed.value.start], sentence.words[placed.value.end : end]


def _margins(placed: Placed, sentence: Sentence) -> tuple[Phrase, Phrase]:
    """All a slot's words before its first value, and after its last."""
    values = [it for it in placed.value.walk() if not it.slots or it.node.shape.fixed]
    return sentence.words[placed.start : values[0].start], sentence.words[max(it.end for it in values) : placed.end]


def _run(
    use: ObjectUse,
    usage: Usage,
    stems: Mapping[str, str],
    margins: Counter[tuple[str, int, Phrase]],
    polite: Sequence[Phrase],
) -> Run:
    """A slot gives up all its words on one side if it seldom has them, and mostly has none there."""
    sentence = use.cut.example.sentence
    keys: dict[int, Key | None] = {p: None for gap in use.said.between() for p in gap}
    marked: set[tuple[str, Key | None]] = set()
    for placed in use.said.slots:
        label, sides = usage.shapes.slots[use.said.node.shape][placed.key].label, _margins(placed, sentence)
        is_stray = [
            FENCES.isdisjoint(it) and margins[label, side, it] < _SELDOM * margins[label, side, ()]
            for side, it in enumerate(sides)
        ]
        start, end = inner_edges(placed, sentence)
        start = placed.start + len(sides[0]) if is_stray[0] else start
        end = placed.end - len(sides[1]) if is_stray[1] else end
        keys |= dict.fromkeys([*range(placed.start, start), *range(end, placed.end)], placed.key)
        marked |= {(stems[word], placed.key) for side in sides for word in side}
    passed = {p for p in range(len(sentence.words)) if sentence.is_pause(p)}
    for phrase in polite:
        starts = (p for p in range(len(sentence.words)) if sentence.words[p : p + len(phrase)] == phrase)
        passed.update(*(range(p, p + len(phrase)) for p in starts))
    words = {p: stems[sentence.words[p]] for p in sorted(keys.keys() - passed)}
    marked |= {(stem, keys[p]) for p, stem in words.items()}
    is_last = bool(words) and passed.issuperset(range(max(words) + 1, use.said.end))
    return Run(use, tuple(words), tuple(words.values()), frozenset(marked), is_last)

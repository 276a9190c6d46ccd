"""Ties a unit to the number that it scales, wherever the cuts have left it.

If "hours" stayed in the carrier of "log 2 hours", then "log 90 hours" could be read as 90 minutes. So where a key is
said at several scales, a word that only ever follows one of them becomes that term's marker. After a number that has
words of its own, as in "half an hour", it becomes one of those words. And at any scale, a word that several
lessons have, always after a number, is that number's: "stars" must not be read after a number of nights.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.atn.compounds import SUM
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.shapes import Shapes, Sort

_UNSCALED = "1"


class _Number(NamedTuple):
    label: str
    """Of the slot that has the whole value."""
    said: Said
    scale: str
    """`PHRASE` if it has words of its own."""


def with_units(cuts: Sequence[Cut], shapes: Shapes, stems: Mapping[str, str]) -> tuple[Cut, ...]:
    numbers = [list(_numbers(cut.top, shapes)) for cut in cuts]
    scales: dict[tuple[str, str], list[str]] = defaultdict(list)
    uses: Counter[tuple[str, str]] = Counter()
    for cut, found in zip(cuts, numbers, strict=True):
        words = tuple(stems[it] for it in cut.example.sentence.words)
        uses.update((label, word) for label in {it.label for it in found} for word in words)
        for label, said, scale in found:
            if said.end < len(words) and words[said.end][0].isalpha():
                scales[label, words[said.end]].append(scale)
    units = {it: set(found) - {PHRASE} for it, found in scales.items() if len(found) == uses[it]}
    units = {it: found for it, found in units.items() if len(found) < 2}
    mixed = {label for (label, _), found in units.items() if found} & {
        label for (label, _), found in units.items() if found != {_UNSCALED}
    }
    everywhere = Counter(stems[word] for cut in cuts for word in cut.example.sentence.words)
    counted = Counter(word for (_, word), found in scales.items() for _ in found)
    tied = []
    for cut, found in zip(cuts, numbers, strict=True):
        words, top = cut.example.sentence.words, cut.top
        for label, said, scale in (it for it in found if it.said.end < len(words)):
            word = stems[words[said.end]]
            unit = units.get((label, word)) if label in mixed else None
            is_unit = unit is not None or everywhere[word] == counted[word] > 1
            if is_unit and not any(it.start == said.end for inner in top.walk() for it in inner.slots):
                top = _grown(top, said, is_own=scale == PHRASE and unit not in (None, {_UNSCALED}))
        tied.append(cut._replace(top=top))
    return tuple(tied)


def _numbers(said: Said, shapes: Shapes, label: str = "") -> Iterator[_Number]:
    for key, _, _, value in said.slots:
        own = label or shapes.slots[said.node.shape][key].label
        if value.node.shape.sort == Sort.NUMBER:
            yield _Number(own, value, PHRASE if value.mode == PHRASE else key.name if label else _UNSCALED)
        else:
            yield from _numbers(value, shapes, own if value.node.shape.concept == SUM else "")


def _grown(said: Said, number: Said, is_own: bool) -> Said:
    """With the word after the number inside all that holds it, and if `is_own` inside the number too."""
    end = number.end + 1
    if said.node is number.node:
        return said._replace(end=end) if is_own else said

    def grown(placed: Placed) -> Placed:
        holds = placed.start <= number.start < placed.end
        return (
            placed._replace(end=max(placed.end, end), value=_grown(placed.value, number, is_own)) if holds else placed
        )

    return said._replace(end=max(said.end, end), slots=tuple(map(grown, said.slots)))

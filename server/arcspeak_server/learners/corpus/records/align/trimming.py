"""Gives an intent the words that a value's phrase has taken in by coincidence.

If the only two lessons with "sind" both ask about yellow flowers, the cheapest cut has "sind gelbe" for yellow. But
other lessons say that value with "gelbe" alone, so "sind" may as well be the intent's.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said

_Counts = Counter[tuple[str, tuple[str, ...]]]
"""How often each literal has each phrase."""


def trimmed(cuts: Sequence[Cut]) -> tuple[Cut, ...]:
    said = ((cut.example.sentence.words, it) for cut in cuts for it in cut.top.walk() if it.mode == PHRASE)
    counts = Counter((it.node.code, words[it.start : it.end]) for words, it in said if it.node.code[0] == '"')
    return tuple(cut._replace(top=_trimmed(cut.top, cut, counts)) for cut in cuts)


def _trimmed(said: Said, cut: Cut, counts: _Counts) -> Said:
    slots = (it._replace(value=_trimmed(it.value, cut, counts)) for it in said.slots)
    return said._replace(slots=tuple(_shortest(it, cut, counts) if said.node.shape.fixed else it for it in slots))


def _shortest(placed: Placed, cut: Cut, counts: _Counts) -> Placed:
    value, sentence = placed.value, cut.example.sentence
    edges = [it for it in range(value.start, value.end + 1) if it in value[1:3] or not sentence.touches(it)]
    spans = [it for it in combinations(edges, 2) if counts[value.node.code, sentence.words[slice(*it)]]]
    if value.mode != PHRASE or not spans:
        return placed
    start, end = min(spans, key=lambda it: it[1] - it[0])
    outer = start if start > value.start else placed.start, end if end < value.end else placed.end
    return Placed(placed.key, *outer, value._replace(start=start, end=end))

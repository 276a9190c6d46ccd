"""Gives an intent the words that a value's phrase has taken in by coincidence.

If the only two lessons with "sind" both ask about yellow flowers, the cheapest cut has "sind gelbe" for yellow. But
other lessons say that value with "gelbe" or "gelben" alone, so "sind" may as well be the intent's.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.likeness import alike

_Phrases = Mapping[str, set[tuple[str, ...]]]
"""By literal."""


def trimmed(cuts: Sequence[Cut]) -> tuple[Cut, ...]:
    phrases = defaultdict(set)
    for cut in cuts:
        for said in (it for it in cut.top.walk() if it.mode == PHRASE and it.node.code[0] == '"'):
            phrases[said.node.code].add(cut.example.sentence.words[said.start : said.end])
    return tuple(cut._replace(top=_trimmed(cut.top, cut, phrases)) for cut in cuts)


def _trimmed(said: Said, cut: Cut, phrases: _Phrases) -> Said:
    slots = (it._replace(value=_trimmed(it.value, cut, phrases)) for it in said.slots)
    return said._replace(slots=tuple(_shortest(it, cut, phrases) if said.node.shape.fixed else it for it in slots))


def _is_among(words: Sequence[str], phrases: Iterable[Sequence[str]]) -> bool:
    return any(
        len(it) == len(words) and all(a == b or alike(a, b) for a, b in zip(it, words, strict=True)) for it in phrases
    )


def _shortest(placed: Placed, cut: Cut, phrases: _Phrases) -> Placed:
    value, sentence = placed.value, cut.example.sentence
    edges = [it for it in range(value.start, value.end + 1) if it in value[1:3] or not sentence.touches(it)]
    spans = [
        it for it in combinations(edges, 2) if _is_among(sentence.words[slice(*it)], phrases.get(value.node.code, ()))
    ]
    if value.mode != PHRASE or not spans:
        return placed
    start, end = min(spans, key=lambda it: it[1] - it[0])
    outer = start if start > value.start else placed.start, end if end < value.end else placed.end
    return Placed(placed.key, *outer, value._replace(start=start, end=end))

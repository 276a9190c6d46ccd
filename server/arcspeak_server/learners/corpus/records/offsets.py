"""Finds the lessons in which a word for a number seems to mean one less, as "six" does in "quarter to six".

Where the language or digits show the number, such an offset is a term of the lesson. With neither, each such lesson
would teach a wrong sense of its word. One word with two senses gives them all away, by the phrase beside it. So does
one number with two words, if no word beside that phrase has the same sense elsewhere.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed
from arcspeak_server.learners.corpus.records.likeness import alike
from arcspeak_server.learners.corpus.records.shapes import Key, Sort

_Phrase = tuple[str, ...]


class _Use(NamedTuple):
    """A number in words, beside another value in words."""

    key: Key
    phrase: _Phrase
    number: Decimal
    beside: _Phrase
    sentence: str


def hiding_offsets(cuts: Sequence[Cut]) -> set[str]:
    """Their sentences."""
    uses = [it for cut in cuts for it in _uses(cut)]
    senses: dict[tuple[_Phrase, Decimal], set[_Phrase]] = defaultdict(set)
    for use in uses:
        senses[use.phrase, use.number].add(use.beside)
    cues = {it.beside for it in uses if (own := senses.get((it.phrase, it.number + 1))) and it.beside not in own}
    plain = {cue for besides in senses.values() if len(besides) > 1 for cue in besides}
    alone = [it for it in uses if not it.beside]
    cues |= {it.beside for it in uses if it.beside not in plain and any(_are_rivals(it, other) for other in alone)}
    return {it.sentence for it in uses if it.beside and it.beside in cues}


def _are_rivals(one: _Use, other: _Use) -> bool:
    is_same = (one.key, one.number) == (other.key, other.number)
    return is_same and not any(a == b or alike(a, b) for a in one.phrase for b in other.phrase)


def _uses(cut: Cut) -> Iterator[_Use]:
    sentence = cut.example.sentence

    def phrase(it: Placed) -> _Phrase:
        is_worded = it.value.mode == PHRASE and it.value.node.shape.sort == Sort.NUMBER
        return sentence.words[it.value.start : it.value.end] if is_worded else ()

    for said in cut.top.walk():
        neighbours = {id(b): a for pair in pairwise(said.slots) for a, b in (pair, pair[::-1]) if phrase(a)}
        for slot in filter(phrase, said.slots):
            beside = phrase(neighbours[id(slot)]) if id(slot) in neighbours else ()
            yield _Use(slot.key, phrase(slot), Decimal(slot.value.node.code), beside, sentence.text)

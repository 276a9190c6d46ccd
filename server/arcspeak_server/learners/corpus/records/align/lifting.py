"""Hands the words around a sum to the slot that holds it.

In "snooze it for 2 days", it costs the search the same whether "it for" marks the days or the whole time. But only
"days" is about the scale: the other words must serve hours too.
"""

from arcspeak_server.atn.compounds import SUM
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.sentences import Sentence


def lifted(cut: Cut) -> Cut:
    return cut._replace(top=_lifted(cut.top, cut.example.sentence))


def _lifted(said: Said, sentence: Sentence) -> Said:
    slots = tuple(it._replace(value=_lifted(it.value, sentence)) for it in said.slots)
    if said.node.shape.concept != SUM or not slots:
        return said._replace(slots=slots)
    first = slots[0]._replace(start=_start_of(slots[0], sentence))
    return said._replace(start=first.start, slots=(first, *slots[1:]))


def _start_of(term: Placed, sentence: Sentence) -> int:
    """A term keeps a sign such as $, and one word if it is scaled and has no unit after it."""
    start = term.value.start
    needs_word = term.key.name != "1" and term.end == term.value.end
    if start > term.start and (needs_word or not sentence.words[start - 1][0].isalnum()):
        start -= 1
    while term.start < start < term.value.start and sentence.touches(start):
        start -= 1
    return start

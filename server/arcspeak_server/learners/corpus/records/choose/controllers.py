"""Finds the slot that decides whether an object has a word, wherever in the object the word stands.

In "1 home in Lyon is without power", the count decides on "is", though the place is beside it. A slot decides on a
word if one plain fact about it foretells the word in every lesson, and that is less of a coincidence than chance.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import log
from typing import NamedTuple

from arcspeak_server.atn.compounds import SUM
from arcspeak_server.atn.value_rules import trait_of
from arcspeak_server.learners.corpus.records.choose.instances import number_traits
from arcspeak_server.learners.corpus.records.cuts import Cut, Said
from arcspeak_server.learners.corpus.records.likeness import alike
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort
from arcspeak_server.text.language import Language

_CELL = 0.7
"""The cost of saying, for one value of a fact, whether the word is there."""
_PLAIN, _STRONG = 0.5, 3.0
"""What a fact must gain on chance: for any word, and for it to be sure of a word that has no other form."""

Place = tuple[str, str]
"""A word, and the key of the slot that it comes after; none for the word wherever it is."""


class Controller(NamedTuple):
    key: Key
    is_sure: bool


def controllers_in(cuts: Sequence[Cut], language: Language | None) -> dict[tuple[Shape, Place], Controller]:
    uses: dict[Shape, list[tuple[set[Place], dict[tuple[Key, str], str]]]] = defaultdict(list)
    for cut in cuts:
        for said in (it for it in cut.top.walk() if it.node.shape.sort == Sort.OBJECT):
            uses[said.node.shape].append(
                (
                    {it for p in own_positions(said, cut) for it in places_of(p, said, cut.example.sentence)},
                    dict(_facts(said, language)),
                )
            )
    found = {}
    for shape, seen in uses.items():
        words = set[Place]().union(*(it for it, _ in seen))
        columns = {fact: [it.get(fact, "") for _, it in seen] for fact in sorted({f for _, it in seen for f in it})}
        for word in words:
            if all(sum(it[0] == word[0] for it in places) == 2 for places, _ in seen):
                continue  # every lesson has it once, whatever it follows
            having = [word in it for it, _ in seen]
            chance = -sum(log(having.count(it) / len(seen)) for it in having)
            gains = {
                fact: chance - _CELL * len(set(column))
                for fact, column in columns.items()
                if len(set(column)) == len(set(zip(column, having, strict=True)))
                and not (word[1] and fact[1] == "given")
            }
            if gains and gains[best := max(gains, key=gains.__getitem__)] > _PLAIN:
                has_forms = any(alike(word[0], it[0]) for it in words if it[0] != word[0])
                found[shape, word] = Controller(best[0], has_forms or gains[best] > _STRONG)
    return found


def places_of(position: int, said: Said, sentence: Sentence) -> tuple[Place, Place]:
    """A word that comes twice in an object may have a controller in one place alone. Its apostrophe goes with it."""
    position -= sentence.words[position] == "'" and sentence.touches(position)
    earlier = [str(it.key) for it in said.slots if it.value.end <= position]
    return (sentence.words[position], ""), (sentence.words[position], earlier[-1] if earlier else " ")


def own_positions(said: Said, cut: Cut) -> list[int]:
    """Those of the words of its carrier and its markers."""
    words, valued = cut.example.sentence.words, {p for it in said.slots for p in range(it.value.start, it.value.end)}
    return [p for p in range(said.start, said.end) if p not in valued and words[p][0].isalnum()]


def _facts(said: Said, language: Language | None) -> Iterator[tuple[tuple[Key, str], str]]:
    for key, node in said.node.parts:
        yield (key, "given"), "yes"
        if node.shape.sort == Sort.NUMBER or node.shape.concept == SUM:
            yield from (((key, it), trait_of(it, Decimal(node.code), language)) for it in number_traits(language))
        elif node.shape.sort == Sort.LIST:
            yield (key, "several"), str(len(node.parts) > 1)
        elif node.shape.sort == Sort.CHOICE:
            yield (key, "value"), node.code

"""Values that lessons leave unsaid, and what in a sentence lets each be filled in.

A default needs no clue, but no lesson may gainsay it: "7 am" has minute 0. Any other value needs a clue that never
comes without it, as "noon" is for the period `pm`. An echo is said once for two objects: "from the 3rd to the 10th of
July". What has none of these is never made up.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align.roles import PLAIN
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.frames.usage import ObjectUse, Phrase, Usage
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort
from arcspeak_server.meaning.schema import Number

_REAL = 0.5
"""What less of the cuttings show is taken for a fault of theirs."""
_MOST_ECHOED = 60
"""An echo is passed on in a register, so it can have only so many values."""


class Clue(NamedTuple):
    """A slot that is said; a phrase that is said for its value; or, with no key, a word of the carrier."""

    key: Key | None
    phrase: Phrase = ()

    def __str__(self) -> str:
        return " ".join([*([f"{self.key}"] if self.key else []), *(f"“{it}”" for it in self.phrase)])


class Implication(NamedTuple):
    key: Key
    code: str
    clue: Clue | None


class Echo(NamedTuple):
    """In an object, the one under `taker` leaves `key` unsaid, and has it from the one under `giver`."""

    owner: Shape
    taker: Key
    giver: Key
    shape: Shape
    key: Key
    codes: tuple[str, ...]


class _Case(NamedTuple):
    clues: frozenset[Clue]
    said: frozenset[Key]
    unsaid: dict[Key, str]
    lesson: int
    weight: float


def implications_of(shape: Shape, usage: Usage, echoes: tuple[Echo, ...]) -> tuple[Implication, ...]:
    """Those with a clue come first."""
    cases = [_case(use) for use in usage.objects[shape]]
    found: list[Implication] = []
    echoed = {echo.key for echo in echoes if echo.shape is shape}
    for key, code in sorted({pair for case in cases for pair in case.unsaid.items() if pair[0] not in echoed}):
        having = [case for case in cases if case.unsaid.get(key) == code]
        against = [case for case in cases if key not in case.said and case.unsaid.get(key) != code]
        against *= sum(case.weight for case in against) >= _REAL
        if sum(case.weight for case in having) < _REAL:
            continue
        refuted = frozenset[Clue]().union(*(case.clues for case in against))
        support = Counter(clue for case in having for clue in case.clues - refuted)
        idle = Counter(clue for case in cases if key in case.said for clue in case.clues)
        has_clue = any(count == len(having) and not idle[clue] for clue, count in support.items())
        default = usage.shapes.slots[shape][key].default
        is_usual = code in PLAIN or (default and json.loads(default) == json.loads(code))
        if not against and not key.mark and (is_usual or (not has_clue and len({it.lesson for it in having}) > 1)):
            found.append(Implication(key, code, None))
            continue
        for case in having:
            fitting = [clue for clue in case.clues if clue in support]
            if fitting and not any(it.clue in fitting for it in found if it[:2] == (key, code)):
                best = min(
                    fitting, key=lambda it: (idle[it] / support[it], -support[it], not it.phrase, not it.key, str(it))
                )
                found += [Implication(key, code, best)] * bool(best.phrase or len({it.lesson for it in having}) > 1)
    return tuple(sorted(found, key=lambda it: it.clue is None))


def is_explained(cut: Cut, implications: Mapping[Shape, Sequence[Implication]], echoes: Sequence[Echo]) -> bool:
    """A cut that leaves a value unsaid for no reason has taken the words that say it for idle ones."""
    return all(
        any(it[:2] == (key, part.code) for it in implications.get(said.node.shape, ()))
        or any((it.shape, it.key) == (said.node.shape, key) for it in echoes)
        for said in cut.top.walk()
        for key, part in said.unsaid()
    )


def _case(use: ObjectUse) -> _Case:
    words, slots = use.cut.example.sentence.words, use.said.slots
    clues = {Clue(None, (word,)) for word in use.carrier} | {Clue(it.key) for it in slots}
    clues |= {Clue(it.key, words[it.value.start : it.value.end]) for it in slots if it.value.mode == PHRASE}
    unsaid = {key: part.code for key, part in use.said.unsaid()}
    return _Case(frozenset(clues), frozenset(it.key for it in slots), unsaid, id(use.cut.example), use.weight)


def echoes_of(usage: Usage) -> tuple[Echo, ...]:
    found: dict[Echo, None] = {}
    for owner, uses in usage.objects.items():
        for use in uses if owner.sort == Sort.OBJECT else ():
            for taker, giver in ((a, b) for a in use.said.slots for b in use.said.slots if a is not b):
                shape = taker.value.node.shape
                given = {(it.key, it.value.node.code) for it in giver.value.slots if giver.value.node.shape is shape}
                for key, part in taker.value.unsaid():
                    type = part.shape.type
                    if (key, part.code) in given and part.code not in PLAIN and isinstance(type, Number) and type.whole:
                        low, high = int(type.low or 0), int(type.high or _MOST_ECHOED)
                        codes = tuple(map(str, range(low, min(high, low + _MOST_ECHOED) + 1)))
                        found[Echo(owner, taker.key, giver.key, shape, key, codes)] = None
    return tuple(found)

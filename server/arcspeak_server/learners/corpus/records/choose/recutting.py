"""Moves the edges of slots so that what varies together is chosen in one place.

For reading it hardly matters whether "in" belongs to the carrier or to the place. For speaking it does: in "homes are
without power in", "homes are" must go with the count and "in" with the place, or each pairing of the two would need a
lesson of its own. So words that vary are handed to the slot beside them. An inner object's opening words, such as its
article, are handed to the slot that holds it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort

_Habits = Mapping[Shape, tuple[set[str], set[Key]]]
"""For each object, the words and the slots that all its lessons have."""


def recut(cuts: Sequence[Cut]) -> list[Cut]:
    uses: dict[Shape, list[tuple[set[str], set[Key]]]] = defaultdict(list)
    for cut in cuts:
        words = cut.example.sentence.words
        for said in (it for it in cut.top.walk() if it.node.shape.sort == Sort.OBJECT):
            valued = {p for it in said.slots for p in range(it.value.start, it.value.end)}
            own = {words[p] for p in range(said.start, said.end) if p not in valued and words[p][0].isalnum()}
            uses[said.node.shape].append((own, {it.key for it in said.slots}))
    habits = {
        shape: (set.intersection(*(words for words, _ in found)), set.intersection(*(keys for _, keys in found)))
        for shape, found in uses.items()
    }
    return [cut._replace(top=_recut(cut.top, cut.example.sentence, habits)) for cut in cuts]


def _recut(said: Said, sentence: Sentence, habits: _Habits) -> Said:
    slots = [_with_opening(it._replace(value=_recut(it.value, sentence, habits))) for it in said.slots]
    constant, usual = habits.get(said.node.shape, (set(), set()))
    for number, gap in enumerate(said.between() if constant else ()):
        left = slots[number - 1] if number and slots[number - 1].key in usual else None
        right = slots[number] if number < len(slots) and slots[number].key in usual else None
        fixed = [p for p in gap if sentence.words[p] in constant or sentence.is_pause(p)]
        if not fixed and left and right:  # a number or a text leaves more to agree with than a word does
            left, right = (None, right) if left.value.mode == PHRASE else (left, None)
        if left:
            slots[number - 1] = left._replace(end=fixed[0] if fixed else gap.stop)
        if right:
            slots[number] = right._replace(start=fixed[-1] + 1 if fixed else gap.start)
    return said._replace(slots=tuple(slots))


def _with_opening(placed: Placed) -> Placed:
    value, shape = placed.value, placed.value.node.shape
    if shape.sort != Sort.OBJECT or shape.fixed or not value.slots or any(value.between()[1:]):
        return placed
    is_bare = value.slots[0].start == value.slots[0].value.start or value.slots[0].value.mode == PHRASE
    return placed._replace(value=value._replace(start=value.slots[0].start)) if is_bare else placed

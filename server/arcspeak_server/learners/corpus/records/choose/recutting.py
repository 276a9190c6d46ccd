"""Moves the edges of slots so that what varies together is chosen in one place.

For reading it hardly matters whether "in" belongs to the carrier or to the place. For speaking it does: in "homes are
without power in", "homes are" must go with the count and "in" with the place, or each pairing of the two would need a
lesson of its own. So words that vary are handed to the slot beside them, unless another slot decides on them.
An inner object's opening words, such as its article, are handed to the slot that holds it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.choose.controllers import (
    Controller,
    Place,
    controllers_in,
    own_positions,
    places_of,
)
from arcspeak_server.learners.corpus.records.cuts import Cut, Placed, Said
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort
from arcspeak_server.text.language import Language

_Habits = Mapping[Shape, tuple[set[str], set[Key]]]
"""For each object, the words and the slots that all its lessons have."""
_Controllers = Mapping[tuple[Shape, Place], Controller]


def recut(cuts: Sequence[Cut], language: Language | None) -> list[Cut]:
    uses: dict[Shape, list[tuple[set[str], set[Key]]]] = defaultdict(list)
    for cut in cuts:
        for said in (it for it in cut.top.walk() if it.node.shape.sort == Sort.OBJECT):
            uses[said.node.shape].append(
                ({cut.example.sentence.words[p] for p in own_positions(said, cut)}, {it.key for it in said.slots})
            )
    habits = {
        shape: (set.intersection(*(words for words, _ in found)), set.intersection(*(keys for _, keys in found)))
        for shape, found in uses.items()
    }
    controllers = controllers_in(cuts, language)
    return [cut._replace(top=_recut(cut.top, cut.example.sentence, habits, controllers)) for cut in cuts]


def _recut(said: Said, sentence: Sentence, habits: _Habits, controllers: _Controllers) -> Said:
    slots = [_with_opening(it._replace(value=_recut(it.value, sentence, habits, controllers))) for it in said.slots]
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
    found = ([controllers.get((said.node.shape, it)) for it in places_of(p, said, sentence)] for p in range(said.end))
    deciding = [anywhere or here for anywhere, here in found]
    return (
        _as_controlled(said._replace(slots=tuple(slots)), said, deciding)
        if constant
        else said._replace(slots=tuple(slots))
    )


def _as_controlled(said: Said, aligned: Said, deciding: Sequence[Controller | None]) -> Said:
    """A slot gives up the words that others decide on, and takes those beside it that it decides on itself.

    A number or a text keeps them unless they are its neighbour's, since its markers are choices of their own.
    """
    slots = list(said.slots)
    for number, (placed, first) in enumerate(zip(said.slots, aligned.slots, strict=True)):

        def lost(positions: range, neighbours: Sequence[Placed], placed: Placed = placed, first: Placed = first) -> int:
            for position in positions:
                found = deciding[position]
                is_known = (
                    found and found.key != placed.key and (found.is_sure or not first.start <= position < first.end)
                )
                if (
                    found
                    and is_known
                    and (placed.value.mode == PHRASE or any(it.key == found.key for it in neighbours))
                ):
                    return position
            return positions.stop

        start = lost(range(placed.value.start - 1, placed.start - 1, -1), slots[:number][-1:]) + 1
        end = lost(range(placed.value.end, placed.end), slots[number + 1 :][:1])
        slots[number] = placed._replace(start=start, end=end)
    for number, placed in enumerate(slots):
        before, after = said._replace(slots=tuple(slots)).between()[number : number + 2]
        start, end = placed.start, placed.end
        while start - 1 in before and (found := deciding[start - 1]) and found.key == placed.key:
            start -= 1
        while end in after and (found := deciding[end]) and found.key == placed.key:
            end += 1
        slots[number] = placed._replace(start=start, end=end)
    return said._replace(slots=tuple(slots))


def _with_opening(placed: Placed) -> Placed:
    value, shape = placed.value, placed.value.node.shape
    if shape.sort != Sort.OBJECT or shape.fixed or not value.slots or any(value.between()[1:]):
        return placed
    is_bare = value.slots[0].start == value.slots[0].value.start or value.slots[0].value.mode == PHRASE
    return placed._replace(value=value._replace(start=value.slots[0].start)) if is_bare else placed

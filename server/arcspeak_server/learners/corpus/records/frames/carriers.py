"""The words that are read for an object itself, as a graph of which may follow which, and the order of its slots.

Two words that lessons show in the same place may take each other's followers.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, pairwise
from math import log
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import COPY
from arcspeak_server.learners.corpus.records.cuts import Placed
from arcspeak_server.learners.corpus.records.frames.usage import ObjectUse, Phrase, Usage
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort
from arcspeak_server.text.numbers import MONTH

START, END = "", " "
"""Stand for the two ends of a carrier among its words."""

_FIXED_ORDER = 6
"""Lessons that must show two bare slots of an inner object in one order, and none in the other, to forbid that."""
_NEAR = 2
_MOST_WORDS = 60
"""In a carrier with more different words than this, almost any two have a neighbour in common."""


class Stop(NamedTuple):
    """What may come after one word of a carrier."""

    onward: Mapping[str, float]
    """The next word, at once or after some slots, with its cost."""
    guessed: frozenset[str]
    """Those of them that no lesson has here."""
    at_once: frozenset[str]
    slots_at_once: frozenset[Key]
    """The words and slots that lessons have right after it."""
    texts: frozenset[Key]
    """The slots that they have before the next word as text with no marker, which is read nowhere else."""


class Carrier(NamedTuple):
    stops: Mapping[str, Stop]
    pauses: bool
    """Whether punctuation may stand among its words and slots."""
    fees: Mapping[Key, float]
    reversals: Mapping[Key, Mapping[Key, float | None]]
    """For each slot, the cost of coming after another that lessons put later; None if it cannot."""
    signs: frozenset[Key]
    """Where the object has no words of its own, it must have one of these slots, as its lessons do."""
    needs: Mapping[str, Key]
    """Words that are only read with the optional slot which they tell from a rival."""


def carrier_of(shape: Shape, usage: Usage, settings: Settings) -> Carrier:
    uses = usage.objects[shape]
    follows: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    at_once: dict[str, set[str | Key]] = defaultdict(set)
    texts: dict[str, set[Key]] = defaultdict(set)
    pauses = bool(shape.fixed) or shape in usage.shapes.tops
    for use in uses:
        sentence, last, is_fresh = use.cut.example.sentence, START, True
        for gap, placed in zip(use.said.between(), [*use.said.slots, None], strict=True):
            pauses |= any(map(sentence.is_pause, gap))
            words = [sentence.words[p] for p in gap if not sentence.is_pause(p)]
            for word in words if placed else [*words, END]:
                follows[last][word] += use.weight
                at_once[last] |= {word} if is_fresh else set()
                last, is_fresh = word, True
            if placed:
                at_once[last] |= {placed.key} if is_fresh else set()
                is_led = (
                    bool(use.carrier) or not shape.fixed or is_fresh
                )  # or else another slot's marker says the intent
                texts[last] |= {placed.key} if is_bare_text(placed) and is_led else set()
                is_fresh = False
    stops = {}
    for word, guessed in substitutions(follows).items():
        total = sum(follows[word].values())
        onward = {it: log(total / count) / 2 + max(0.0, -log(count)) for it, count in sorted(follows[word].items())}
        stops[word] = Stop(
            onward | dict.fromkeys(sorted(guessed), settings.new_pair + log(1 + total) / 2),
            frozenset(guessed),
            frozenset(it for it in at_once[word] if isinstance(it, str)),
            frozenset(it for it in at_once[word] if isinstance(it, Key)),
            frozenset(texts[word]),
        )
    total = sum(use.weight for use in uses)
    counts = {
        key: sum(use.weight for use in uses for it in use.said.slots if it.key == key)
        for key in usage.shapes.slots[shape]
    }
    fees = {key: log((total + 0.3) / (count + 0.3)) / 2 for key, count in counts.items()}
    optional = {key for key, slot in usage.shapes.slots[shape].items() if not slot.required}
    optional |= {key for use in uses for key, _ in use.said.unsaid()}
    signs = [optional.intersection(it.key for it in use.said.slots) for use in uses if not use.carrier]
    needed = frozenset[Key]().union(*signs if shape.fixed and all(signs) else ())
    return Carrier(
        stops,
        pauses,
        fees,
        _reversals(shape, uses, usage, settings),
        needed,
        _signposts(shape, usage, optional),
    )


def _signposts(shape: Shape, usage: Usage, optional: set[Key]) -> dict[str, Key]:
    """Words near a slot that has no marker, which alone tell it from a rival with none: "more" in "of more than 5"."""
    having: dict[str, set[Key]] = {}
    near = defaultdict(set)
    said = (it for use in usage.objects[shape] for it in use.said.slots if it.value.mode != MONTH)
    bare = {it.key for it in said if it.start == it.value.start}
    unclear = {key for key in bare & optional if any(it.key in bare for it in usage.shapes.rivals(shape, key))}
    for use in usage.objects[shape]:
        words, keys = use.cut.example.sentence.words, {key for key, _ in use.said.node.parts}
        for word in words[use.said.start : use.said.end]:
            having[word] = having.get(word, keys) & keys
        for placed, (before, after) in zip(use.said.slots, pairwise(use.said.between()), strict=True):
            if placed.key in unclear and placed.start == placed.value.start:
                for position in [*before[1:][-_NEAR:], *after[: placed.end == placed.value.end]]:
                    near[words[position]].add(placed.key)
    return {word: min(keys & having[word]) for word, keys in sorted(near.items()) if keys & having[word]}


def is_bare_text(placed: Placed) -> bool:
    return placed.value.mode == COPY and placed.start == placed.value.start


def substitutions(follows: Mapping[str, Mapping[str, float]]) -> dict[str, set[str]]:
    """For each word, the new followers that it gets from words with which it has a neighbour in common."""
    guessed: dict[str, set[str]] = {word: set() for word in sorted(follows)}
    leaders = {word: {it for it in follows if word in follows[it]} - {START} for word in follows}
    for one, other in combinations(guessed, 2) if len(guessed) <= _MOST_WORDS else ():
        if (follows[one].keys() & follows[other].keys()) - {END} or leaders[one] & leaders[other]:
            guessed[one] |= follows[other].keys() - follows[one].keys() - {END, one}
            guessed[other] |= follows[one].keys() - follows[other].keys() - {END, other}
    return guessed


def _reversals(
    shape: Shape, uses: list[ObjectUse], usage: Usage, settings: Settings
) -> dict[Key, dict[Key, float | None]]:
    order: dict[tuple[Key, Key], float] = defaultdict(float)
    for use in uses:
        for earlier, later in combinations(use.said.slots, 2):
            order[earlier.key, later.key] += use.weight
    slots = usage.shapes.slots[shape]
    markers = {key: {(it.before, it.after) for it in usage.slots.get(slot.label, ())} for key, slot in slots.items()}
    is_inner = not shape.fixed and shape not in usage.shapes.tops
    found: dict[Key, dict[Key, float | None]] = {key: {} for key in slots}
    for (first, second), count in sorted(order.items()):
        if (second, first) not in order:
            one, other = slots[first].options, slots[second].options
            sorts = {it.sort for it in one} & {it.sort for it in other} & {Sort.NUMBER, Sort.TEXT}
            same_markers = markers[first] & markers[second] or ((), ()) in markers[first] | markers[second]
            is_confusable = (sorts or set(one) & set(other)) and same_markers
            cost = log(1 + count) * settings.new_order * (1 + 2 * is_inner) + settings.confusable_order * bool(
                is_confusable
            )
            found[first][second] = None if is_inner and count >= _FIXED_ORDER and markers[first] == {((), ())} else cost
    return found


def separators_of(shape: Shape, usage: Usage, conjunction: Phrase) -> dict[Phrase, float]:
    """The cost of each phrase between a list's items. One never seen with two items borrows from other lists."""
    counts: dict[Phrase, float] = defaultdict(float)
    lists = [it for it in usage.objects if it.sort == Sort.LIST]
    for source in [shape] if any(len(it.said.slots) > 1 for it in usage.objects[shape]) else lists:
        for use in usage.objects[source]:
            for gap in use.said.between()[1:-1]:
                counts[use.cut.example.sentence.words[gap.start : gap.stop]] += use.weight
    if conjunction in counts:
        counts[",",] += 0.3
    for phrase in [it for it in counts if it and it[0][0].isalpha() and ((",",) in counts)]:
        counts[",", *phrase] += 0.3
    return {phrase: log(sum(counts.values()) / count) for phrase, count in sorted(counts.items())}

"""The markers that are read around each slot's value, and the ways in which the value is read between them.

A slot has the markers that lessons give it, those of its namesakes in other objects, and new pairings of a marker
before with one after, where either is enough to tell the slot from its neighbours.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from math import log
from typing import NamedTuple

from arcspeak_server.atn.compounds import SUM
from arcspeak_server.learners.corpus.records.align.layout import FENCES
from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.frames.leeway.runs import inner_markers
from arcspeak_server.learners.corpus.records.frames.lexicon import Lexicon
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, SlotUse, Usage
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Slot, Sort
from arcspeak_server.text.number_words import COUNT, ORDINAL
from arcspeak_server.text.numbers import KINDS, MONTH

Pair = tuple[Phrase, Phrase]
BARE: Pair = (), ()

_UNSEEN, _REAL = 0.05, 0.5
_MOST_PAIRED = 5
"""The commonest markers of each side, which are paired anew."""
_TRIMMED = 0.3
"""What a marker counts for that was only found as the edge of a value's phrase."""


class Frame(NamedTuple):
    before: Phrase
    after: Phrase
    cost: float
    ways: Mapping[str, float]
    """The cost of each way of saying the value here: a mode, or the name of a shape."""
    guessed: bool = False
    is_loose: bool = False
    """Whether it is read only with leeway."""
    follows: tuple[Key, ...] = ()
    """Slots that must come before a number: the 30 of "1 hour 30" needs no unit, but only there."""

    @property
    def is_fenced(self) -> bool:
        return _is_fenced((self.before, self.after))


def frames_of(owner: Shape, slot: Slot, usage: Usage, lexicon: Lexicon, settings: Settings) -> tuple[Frame, ...]:
    uses = usage.slots.get(slot.label, [])
    verbs = _verbs(uses)
    uses = [use for use in uses if use.owner is owner or not (use.says_owner or use.before in verbs)] or uses
    if any(use.owner is owner for use in uses):  # where bare text stands is all that tells what it is
        uses = [use for use in uses if use.owner is owner or use.way != COPY or use.before]
    shared: dict[Pair, float] = defaultdict(float)
    local: dict[Pair, float] = defaultdict(float)
    seen: dict[Pair, list[SlotUse]] = defaultdict(list)
    for use in uses:
        core = lexicon.core(use) if use.way == PHRASE else range(len(use.phrase))
        trimmed = use.before + use.phrase[: core.start], use.phrase[core.stop :] + use.after
        for pair, share in {trimmed: _TRIMMED, (use.before, use.after): 1.0}.items():
            shared[pair] += use.weight * share
            local[pair] += use.weight * share * (use.owner is owner)
            seen[pair].append(use)
    paired = [it for it in _pairings(shared, _neighbours(owner, slot, usage)) if it not in shared]
    ways = _Ways(owner, slot, uses, usage, settings)
    frames, totals = [], (sum(shared.values()), sum(local.values()))
    for pair in sorted([*shared, *paired]):
        chance = (shared.get(pair, 0.0) + _UNSEEN) / (totals[0] + 1)
        chance = (local.get(pair, 0.0) + chance) / (totals[1] + 1)
        like = seen.get(pair) or [use for it, found in seen.items() if _overlap(it, pair) for use in found]
        frames.append(Frame(*pair, -log(chance), ways.between(pair, like), not local.get(pair)))
        if pair == BARE and owner.concept == SUM and (earlier := _earlier_terms(owner, uses, usage)):
            frames[-1] = frames[-1]._replace(follows=earlier)
    return tuple(frame for frame in frames if frame.ways)


def _verbs(uses: Sequence[SlotUse]) -> set[Phrase]:
    """The markers that are mostly all that says their intent. They say it too where its carrier is a "please"."""
    balance: dict[Phrase, float] = defaultdict(float)
    for use in (it for it in uses if it.before):
        balance[use.before] += use.weight if use.says_owner and not use.placed.start else -use.weight
    return {it for it, weight in balance.items() if weight > 0}


def trimmed_frames(
    owner: Shape, slot: Slot, frames: Sequence[Frame], usage: Usage, settings: Settings
) -> tuple[Frame, ...]:
    """Its frames without outer words, where what is left could not be a rival slot's.

    With no rival, a value that has words of its own needs no marker at all.
    """
    rivals = usage.shapes.rivals(owner, slot.key)
    taken = {inner_markers(use.placed, use.sentence) for it in rivals for use in usage.slots.get(it.label, ())}
    known, found = {it[:2]: it for it in frames}, dict[Pair, Frame]()
    for use in (it for it in usage.slots.get(slot.label, ()) if (it.before, it.after) in known):
        frame, inner = known[use.before, use.after], inner_markers(use.placed, use.sentence)
        extra = range(len(use.before) - len(inner[0]) + 1 if inner not in taken else 1)
        befores = [use.before[it:] for it in extra if not it or not use.sentence.touches(use.placed.start + it)]
        for pair in product([*befores, *inner[: inner not in taken]], (use.after, *inner[1:] * (inner not in taken))):
            found.setdefault(pair, frame._replace(before=pair[0], after=pair[1]))
        if use.way == PHRASE and not rivals and use.placed.value.node.shape.sort == Sort.CHOICE:
            found.setdefault(BARE, Frame(*BARE, frame.cost + settings.leeway, {PHRASE: 0.0}))
    loose = (found[pair] for pair in sorted(found) if pair not in known)
    return tuple(it._replace(cost=it.cost + settings.leeway / 2, guessed=True, is_loose=True) for it in loose)


class _Ways:
    def __init__(self, owner: Shape, slot: Slot, uses: list[SlotUse], usage: Usage, settings: Settings) -> None:
        self._settings = settings
        self._sorts = {it.sort for it in slot.options}
        if uses and all(use.placed.value.node.shape.concept == SUM for use in uses):
            self._sorts.discard(Sort.NUMBER)  # with no unit, its scale would be a guess
        self._objects = [it.name for it in slot.options if not it.is_scalar]
        self._kinds = {use.way for use in uses if use.way in KINDS} or {COUNT}
        fellows = (use for it in usage.shapes.slots[owner].values() for use in usage.slots.get(it.label, ()))
        if MONTH not in self._kinds and not owner.fixed and any(use.way == MONTH for use in fellows):
            self._kinds |= {COUNT, ORDINAL}  # the day of a date is said in both ways
        numbers = [use for use in uses if use.way in KINDS]
        self._has_unit = sum(use.weight for use in numbers if not use.after) < _REAL < sum(it.weight for it in numbers)
        self._seen = {(use.before, use.after) for use in numbers}
        self._fenced: dict[str, set[bool]] = defaultdict(set)
        for use in uses:
            self._fenced[use.way].add(_is_fenced((use.before, use.after)))

    def between(self, pair: Pair, uses: list[SlotUse]) -> dict[str, float]:
        counts: dict[str, float] = defaultdict(float)
        for use in uses:
            counts[use.way] += use.weight
        ways = [*self._objects, PHRASE]
        worded = {use.placed.value.node.code for use in uses if use.way == PHRASE}
        is_marked = pair != BARE or len(worded) > 2 or not counts.keys().isdisjoint(KINDS)
        lacks_unit = self._has_unit and not pair[1] and pair not in self._seen
        if Sort.NUMBER in self._sorts and is_marked and not lacks_unit:
            ways += sorted(self._kinds)
        if Sort.TEXT in self._sorts and COPY in counts:
            ways.append(COPY)
        most = max(counts.values())
        return {
            way: min(log(most / counts[way]) / 2, self._settings.new_frame)
            if way in counts
            else self._settings.new_frame
            for way in ways
            if _is_fenced(pair) or self._fenced.get(way) != {True}
        }


def _earlier_terms(owner: Shape, uses: Sequence[SlotUse], usage: Usage) -> tuple[Key, ...]:
    """Those that a term always comes after when it has no unit."""
    units = {it.after[:1] for it in uses if it.after}
    bare = {
        id(it.placed) for it in uses if it.way in KINDS and it.sentence.words[it.placed.value.end :][:1] not in units
    }
    sums = (use.said.slots for use in usage.objects[owner])
    earlier = [{it.key for it in slots[:n]} for slots in sums for n, own in enumerate(slots) if id(own) in bare]
    return tuple(sorted(set.intersection(*earlier))) if earlier else ()


def _is_fenced(pair: Pair) -> bool:
    return not FENCES.isdisjoint(pair[0]) and not FENCES.isdisjoint(pair[1])


def _overlap(one: Pair, other: Pair) -> bool:
    return any(mine and mine == theirs for mine, theirs in zip(one, other, strict=True))


def _neighbours(owner: Shape, slot: Slot, usage: Usage) -> set[Pair]:
    others = [it.label for it in usage.shapes.slots[owner].values() if it.key != slot.key]
    return {(use.before, use.after) for label in others for use in usage.slots.get(label, ())}


def _pairings(counts: Mapping[Pair, float], neighbours: set[Pair]) -> list[Pair]:
    ranked = sorted(counts, key=lambda pair: (-counts[pair], pair))
    sides = [list(dict.fromkeys(pair[side] for pair in ranked))[:_MOST_PAIRED] for side in (0, 1)]
    return [
        (before, after)
        for before, after in product(*sides)
        if sum(it in FENCES for it in before) == sum(it in FENCES for it in after)
        and (
            (before and all(before != it for it, _ in neighbours))
            or (after and all(after != it for _, it in neighbours))
        )
    ]

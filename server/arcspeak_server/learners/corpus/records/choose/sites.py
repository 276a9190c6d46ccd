"""Gathers what the lessons say at each site: each place in an object's patterns where words are chosen.

A value that has words of its own is chosen with its markers, as one phrase: "on the coast". Around a number, a text or
an inner object, the marker before, the number's format and the marker after are each a choice.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.choose.formats import formats_for, usual_format
from arcspeak_server.learners.corpus.records.choose.instances import MARKER, Feature, Instance, Part, slots_of
from arcspeak_server.learners.corpus.records.choose.tables import Observation
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.shapes import Key, Shape
from arcspeak_server.meaning.schema.kinds import overlapping
from arcspeak_server.text import Spelling
from arcspeak_server.text.number_formats import NumberFormat
from arcspeak_server.text.numbers import KINDS

WORDS, BEFORE, FORMAT, AFTER, STOP = "words", "before", "format", "after", "full stop"


class Site(NamedTuple):
    owner: Shape
    key: Key
    choice: str


class Sites(NamedTuple):
    observations: Mapping[Site, tuple[Observation, ...]]
    """Sites that learn together have the very same tuple."""
    formats: Mapping[str, NumberFormat]
    """By the outcomes that stand for them."""
    usual: NumberFormat
    parts: Mapping[str, Sequence[Part]]
    """By the label of their slot."""


def sites_in(instances: Sequence[Instance], frames: Frames, spelling: Spelling) -> Sites:
    slots = {shape: slots_of(shape, frames.shapes) for shape in dict.fromkeys(it.shape for it in instances)}
    uses: dict[str, list[tuple[Instance, Part]]] = defaultdict(list)
    for instance in instances:
        for part in instance.parts:
            if part.gap >= 0 or _goes_without_saying(instance.shape, part, frames):
                uses[slots[instance.shape][part.key].label].append((instance, part))
    numbers = {
        label: [(it.text, Decimal(it.node.code)) for _, it in found if it.way in KINDS and it.node]
        for label, found in uses.items()
    }
    usual = usual_format([it for found in numbers.values() for it in found], spelling)
    formats: dict[NumberFormat, str] = {}
    own: dict[tuple[str, str], dict[Shape, list[Observation]]] = defaultdict(lambda: defaultdict(list))
    for label, found in uses.items():
        names = (
            formats.setdefault(it, f"format {len(formats)}") for it in formats_for(numbers[label], usual, spelling)
        )
        for instance, part in found:
            for choice, observation in _observations(instance, part, names):
                own[label, choice][instance.shape].append(observation)
    pooled = {site: _pooled(by_owner, site[1]) for site, by_owner in own.items()}
    observations = {
        Site(shape, key, choice): pools.get(shape) or max(pools.values(), key=len)
        for shape in slots
        for key, slot in slots[shape].items()
        for choice in (WORDS, BEFORE, FORMAT, AFTER)
        if (pools := pooled.get((slot.label, choice)))
    }
    parts = {label: [part for _, part in found] for label, found in uses.items()}
    return Sites(observations, {name: it for it, name in formats.items()}, usual, parts)


def _goes_without_saying(shape: Shape, part: Part, frames: Frames) -> bool:
    return any(
        part.node and (it.key, it.code) == (part.key, part.node.code) for it in frames.objects[shape].implications
    )


def _observations(instance: Instance, part: Part, formats: Iterator[str]) -> Iterator[tuple[str, Observation]]:
    if part.way == PHRASE:
        yield WORDS, Observation(instance.features, part.whole)
        return
    yield BEFORE, Observation(instance.features, part.before)
    features = instance.features | {Feature((str(part.key),), MARKER): part.before}
    if part.way and part.way != COPY:
        yield FORMAT, Observation(features, next(formats))
    yield AFTER, Observation(features, part.after)


def _pooled(by_owner: Mapping[Shape, list[Observation]], choice: str) -> dict[Shape, tuple[Observation, ...]]:
    """Objects learn a marker together if they have some wording of it in common.

    Each learns a value's words alone, since they may differ in case.
    """
    outcomes = {owner: {it.outcome for it in found if choice != WORDS} for owner, found in by_owner.items()}
    pools: dict[Shape, tuple[Observation, ...]] = {}
    for owners in overlapping(outcomes):
        pools |= dict.fromkeys(owners, tuple(it for owner in owners for it in by_owner[owner]))
    return pools

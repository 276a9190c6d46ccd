"""Works out from the cut lessons all that Understand accepts, and at what cost.

Reading is generous: slots may come in any order, markers serve every object that has their slot, and agreement is
hardly checked. What keeps it right is that every word must be accounted for, and the best reading be clearly best.
"""

from collections.abc import Iterator, Mapping
from math import log
from typing import NamedTuple

from arcspeak_server.atn import OpenValue
from arcspeak_server.learners.corpus.records.align import Cuttings
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.frames.agreement import Agreement, agreements_in
from arcspeak_server.learners.corpus.records.frames.carriers import Carrier, carrier_of, separators_of
from arcspeak_server.learners.corpus.records.frames.endings import Change, changes_among
from arcspeak_server.learners.corpus.records.frames.fillers import fillers_of
from arcspeak_server.learners.corpus.records.frames.free_text import FreeText
from arcspeak_server.learners.corpus.records.frames.implications import (
    Echo,
    Implication,
    echoes_of,
    implications_of,
    is_explained,
)
from arcspeak_server.learners.corpus.records.frames.leading import leading_words
from arcspeak_server.learners.corpus.records.frames.leeway import Leeway, leeways_in
from arcspeak_server.learners.corpus.records.frames.lexicon import Lexicon, Sense, tied_phrases
from arcspeak_server.learners.corpus.records.frames.markers import Frame, frames_of, trimmed_frames
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, Usage
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Shapes, Slot, Sort
from arcspeak_server.text import Spelling


class SlotFrames(NamedTuple):
    frames: tuple[Frame, ...]
    senses: tuple[Sense, ...]
    texts: Mapping[Phrase | None, OpenValue]
    """Its free text: by the marker that closes it, if that is a quote or a bracket, or else by None."""
    numbers: tuple[Shape, ...]
    floats: bool
    """Whether lessons write even its whole numbers with a point."""
    shifts: tuple[str, ...]


class ObjectFrames(NamedTuple):
    carrier: Carrier
    implications: tuple[Implication, ...]
    agreements: tuple[Agreement, ...]
    leeway: Leeway | None


class Frames(NamedTuple):
    shapes: Shapes
    cuts: tuple[Cut, ...]
    """Those of the best cutting that could be learned from."""
    tops: Mapping[Shape, float]
    objects: Mapping[Shape, ObjectFrames]
    separators: Mapping[Shape, Mapping[Phrase, float]]
    slots: Mapping[tuple[Shape, Key], SlotFrames]
    fillers: tuple[Phrase, ...]
    echoes: tuple[Echo, ...]
    changes: tuple[Change, ...]
    """The endings that markers and carriers may change."""
    rare_changes: tuple[Change, ...]
    """Those that they may change with leeway."""
    known: frozenset[str]
    leading: frozenset[str]
    """Words that a sentence cannot end with."""
    spellings: Mapping[Phrase, str]
    """How lessons write each phrase."""

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"fillers: {', '.join(map(' '.join, self.fillers))}"
        for shape, found in self.objects.items():
            yield f"{shape}: {' '.join(filter(str.strip, found.carrier.stops))}"
            yield from (f"  {key} is {code}" + f" given {clue}" * bool(clue) for key, code, clue in found.implications)
            if found.leeway:
                yield f"  cues: {' | '.join(' '.join(sorted(map(str, it))) for it in found.leeway.cues)}"
                yield f"  idle: {', '.join(map(' '.join, found.leeway.idle))}"
        for (shape, key), slot in self.slots.items():
            yield f"{shape}/{key}: " + " | ".join(" ".join([*it.before, "_", *it.after]) for it in slot.frames)
            yield from (f"  {' '.join(it.phrase)} = {it.code}" for it in slot.senses if not it.guessed)


def frames_in(cuttings: Cuttings, shapes: Shapes, spelling: Spelling, settings: Settings) -> Frames:
    whole = Usage(cuttings, shapes)
    echoes = echoes_of(whole)
    implications = {it: implications_of(it, whole, echoes) for it in list(whole.objects) if it.sort == Sort.OBJECT}
    usage = Usage(cuttings, shapes, lambda cut: is_explained(cut, implications, echoes))
    clues = {word for found in implications.values() for it in found if it.clue for word in it.clue.phrase}
    leeways, fillers = leeways_in(usage, clues, [it for it in fillers_of(usage) if clues.isdisjoint(it)], settings)
    rare = tuple(changes_among(usage.spread) if leeways else ())
    lexicon = Lexicon(usage, rare, spelling, settings)
    used = [shape for shape in shapes.slots if shape in usage.objects]
    slots = [(shape, slot) for shape in used for slot in shapes.slots[shape].values()]
    frames = {(shape, slot.key): frames_of(shape, slot, usage, lexicon, settings) for shape, slot in slots}
    free_text = FreeText(usage, frames, lexicon, spelling, settings)
    tied, language = tied_phrases(usage), spelling.numbers.language
    conjunction = tuple(spelling.word_keys(language.conjunction)) if language else ("",)

    def slot_frames(shape: Shape, slot: Slot) -> SlotFrames:
        own, uses = frames[shape, slot.key], usage.slots.get(slot.label, [])
        texts: dict[Phrase | None, OpenValue] = {}
        if text := next(filter(free_text.has_examples, slot.options), None):
            texts = {it.after: free_text.quoted(text, it) for it in own if it.is_fenced}
            texts[None] = free_text.plain(shape, slot, text)
        numbers = [use.placed.value.node.code for use in uses if use.placed.value.node.shape.sort == Sort.NUMBER]
        senses = (sense for it in slot.options if it.is_scalar for sense in lexicon.senses(slot, it))
        shifted = [
            part.value
            for it in usage.objects.values()
            for use in it
            for key, part in use.said.node.parts
            if key == Key(slot.key.name, "+")
        ]
        return SlotFrames(
            own + (trimmed_frames(shape, slot, own, usage, settings) if leeways else ()),
            tuple(it for it in senses if shape in tied.get((slot.label, it.phrase), {shape})),
            texts,
            tuple(it for it in slot.options if it.sort == Sort.NUMBER),
            any(it.endswith(".0") for it in numbers) and all("." in it for it in numbers),
            tuple(sorted(set(shifted))) if Key(slot.key.name, "+") in shapes.slots[shape] and not slot.key.mark else (),
        )

    total = sum(usage.tops.values())
    return Frames(
        shapes,
        tuple(usage.best),
        {it: log((total + 1) / (usage.tops.get(it, 0.0) + 1)) / 2 for it in shapes.tops},
        {
            it: ObjectFrames(
                carrier_of(it, usage, settings),
                implications[it],
                tuple(agreements_in(it, usage, bool(language))),
                leeways.get(it),
            )
            for it in used
            if it.sort == Sort.OBJECT
        },
        {it: separators_of(it, usage, conjunction) for it in used if it.sort == Sort.LIST},
        {(shape, slot.key): slot_frames(shape, slot) for shape, slot in slots},
        fillers,
        echoes,
        tuple(changes_among(usage.spread, least=2)),
        rare,
        frozenset(usage.spread),
        leading_words(usage),
        _spellings(usage, spelling),
    )


def _spellings(usage: Usage, spelling: Spelling) -> dict[Phrase, str]:
    """A capital that only begins a sentence is no part of a phrase."""
    found: dict[Phrase, str] = {}
    for sentence in usage.sentences:
        for start in range(len(sentence.words)):
            for end in range(start + 1, min(start + 8, len(sentence.words)) + 1):
                text = sentence.source(start, end)
                if start:
                    found[sentence.words[start:end]] = text
                else:
                    found.setdefault(sentence.words[:end], text[0].lower() + text[1:] if spelling.capital else text)
    return found

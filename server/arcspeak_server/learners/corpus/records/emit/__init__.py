"""Writes what was learned as one ATN. Nothing is inferred here.

Its start calls two families of networks. Those that follow the lessons' patterns, with all their agreement, both speak
and read. Those named "…, freely" recombine the same pieces more widely, and only read.
"""

from dataclasses import replace

from arcspeak_server.atn import Atn, Word
from arcspeak_server.atn.networks import ATTEMPT, ATTEMPTS, Lookahead
from arcspeak_server.learners.corpus.records.choose import Choices
from arcspeak_server.learners.corpus.records.emit.builder import Builder, registers
from arcspeak_server.learners.corpus.records.emit.reading import write_reading
from arcspeak_server.learners.corpus.records.emit.reading_slots import heard
from arcspeak_server.learners.corpus.records.emit.speaking import SpeakingWriter
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.text import Spelling

START = "sentence"


def emitted(frames: Frames, choices: Choices | None, schema: str, spelling: Spelling, settings: Settings) -> Atn:
    """Without `choices`, it only reads."""
    builder = Builder()
    start = builder.network(START)
    end = start.state()
    has_leeway = any(it.leeway for it in frames.objects.values())
    freely = registers({ATTEMPT: ATTEMPTS[::2] if has_leeway else ATTEMPTS[0]})
    agrees = ((ATTEMPT, ATTEMPT),) * has_leeway
    for shape, cost in frames.tops.items():
        start.push(0, heard(shape), end, cost, spoken=False, registers=freely, agrees=agrees)
    if choices:
        speaking = SpeakingWriter(builder, frames, choices, spelling, settings)
        for shape in frames.tops:
            start.push(0, shape.name, end, registers=registers({ATTEMPT: ATTEMPTS[1]}), sends=speaking.unplaced(shape))
        speaking.write()
    start.pop(end)
    write_reading(builder, frames, settings)
    classes = {
        name: tuple(_going_on(it) if frames.leading & {*spelling.word_keys(it.text)[-1:]} else it for it in words)
        for name, words in builder.classes.items()
    }
    atn = Atn(START, builder.finished(), classes, spelling, schema=schema)
    if not choices:
        return atn
    return replace(
        atn, compounds=choices.compounds, outlines=choices.outlines, forms=choices.forms, confirmed=choices.confirmed
    )


def _going_on(word: Word) -> Word:
    """It cannot end the sentence."""
    return word._replace(lookaheads=(Lookahead(frozenset([""]), wanted=False),))

"""Writes what was learned as one ATN. Nothing is inferred here.

Its start calls two families of networks. Those that follow the lessons' patterns, with all their agreement, both speak
and read. Those named "…, freely" recombine the same pieces more widely, and only read.
"""

from arcspeak_server.atn import Atn
from arcspeak_server.atn.networks import ATTEMPT, ATTEMPTS
from arcspeak_server.learners.corpus.records.choose import Choices
from arcspeak_server.learners.corpus.records.emit.builder import Builder, registers
from arcspeak_server.learners.corpus.records.emit.reading import write_reading
from arcspeak_server.learners.corpus.records.emit.reading_slots import heard
from arcspeak_server.learners.corpus.records.emit.speaking import SpeakingWriter
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.text import Spelling

START = "sentence"


def emitted(frames: Frames, choices: Choices, schema: str, spelling: Spelling, settings: Settings) -> Atn:
    builder = Builder()
    start = builder.network(START)
    end = start.state()
    speaking = SpeakingWriter(builder, frames, choices, spelling, settings)
    for shape, cost in frames.tops.items():
        start.push(0, heard(shape), end, cost, spoken=False, registers=registers({ATTEMPT: ATTEMPTS[0]}))
        start.push(0, shape.name, end, registers=registers({ATTEMPT: ATTEMPTS[1]}), sends=speaking.unplaced(shape))
    start.pop(end)
    speaking.write()
    write_reading(builder, frames, settings)
    return Atn(START, builder.finished(), builder.classes, spelling, schema=schema, compounds=choices.compounds)

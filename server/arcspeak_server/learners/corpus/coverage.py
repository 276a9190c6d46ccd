"""Keeps the promise that every lesson is understood and can be spoken: what the networks miss is learned by rote."""

from collections.abc import Sequence

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.networks import Atn, Pair
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.examples import Example
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.meaning import Meaning


def covers(atn: Atn, sentence: str, meaning: Meaning) -> bool:
    """Whether the meaning is the sentence's first reading, and can be said."""
    try:
        readings = understand(atn, sentence).results
        return bool(readings) and readings[0].meaning == meaning and bool(speak(atn, meaning).results)
    except LimitError:
        return False


def uncovered(atn: Atn, examples: Sequence[Example], progress: Progress) -> tuple[Pair, ...]:
    rote = []
    for example in examples:
        progress("checking the lessons", example.number, len(examples))
        if not covers(atn, example.sentence, example.meaning):
            rote.append(Pair(example.sentence, example.meaning))
    return tuple(rote)

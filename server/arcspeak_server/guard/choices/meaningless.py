"""Sees to it that a sentence which was taught as meaning nothing has no reading."""

from dataclasses import replace

from arcspeak_server.atn import Atn, Pair, understand
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.verdicts import key_of, taught
from arcspeak_server.learners import Course

READINGS, ROUNDS = 8, 4
"""Once some readings are refuted, others may take their place."""


def refusing(atn: Atn, course: Course) -> Atn:
    """A lesson that gives the same sentence a meaning outranks one that gives it none."""
    sentences = sorted(set(course.meaningless))
    for _ in range(ROUNDS):
        pairs = [pair for it in sentences for pair in _readings(atn, it)]
        lessons = taught(course, (it.meaning for it in pairs), atn.spelling)
        if not (pairs := [it for it in pairs if key_of(atn.spelling, *it) not in lessons]):
            break
        atn, sentences = replace(atn, refuted=(*atn.refuted, *pairs)), sorted({it.sentence for it in pairs})
    return atn


def _readings(atn: Atn, sentence: str) -> list[Pair]:
    try:
        answer = understand(atn, sentence, limit=READINGS)
    except LimitError:
        return []
    return [Pair(sentence, it.meaning) for it in (answer.failure.unsure if answer.failure else answer.results)]

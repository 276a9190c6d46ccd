"""The default learner, which needs only sentences and their meanings. `induction` lists its stages."""

from arcspeak_server.atn.networks import Atn
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus import records
from arcspeak_server.learners.corpus.changes import changes
from arcspeak_server.learners.corpus.induction import induce
from arcspeak_server.learners.corpus.one_more import extend
from arcspeak_server.learners.protocol import Change, Course, Learned, Progress, no_progress
from arcspeak_server.learners.synonyms import with_synonyms

__all__ = ["learn", "trace"]

LARGE = 500
"""From so many lessons on, a single further one extends the grammar. Below, relearning it all is quick enough."""


def learn(course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress) -> Learned:
    if records.suits(course):
        return records.learn(course, progress)
    if previous and LARGE <= known == len(course.lessons) - 1:
        atn = extend(previous, course.lessons[-1])
        advice = Change("quick", "the lesson was added without relearning; generalize to learn all that it implies")
        return Learned(atn, (*changes(previous, atn), advice) if atn is not previous else ())
    atn = induce(course.lessons, progress)
    if course.dictionary:
        atn = with_synonyms(atn, course.dictionary)
    return Learned(atn, tuple(changes(previous, atn)))


def trace(course: Course, stage: str) -> str:
    """What one stage of learning makes of the course, as text."""
    if not records.suits(course):
        raise InvalidInputError("only the learning of JSON meanings can be traced")
    return records.trace(course, stage)

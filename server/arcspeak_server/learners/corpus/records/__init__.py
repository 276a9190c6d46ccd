"""The default learner for JSON meanings: commands and messages from a few dozen lessons.

It follows a schema, given or induced, and finds which words of each lesson say which part of its meaning. From the
lessons so cut, it works out what Understand may accept and what Speak must say, and writes both as one ATN. `Stages`
has the steps in order, and docs/learner-records.md the whole method.
"""

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.records.report import report_of
from arcspeak_server.learners.corpus.records.settings import SETTINGS
from arcspeak_server.learners.corpus.records.stages import Stages
from arcspeak_server.learners.protocol import Course, Learned, Progress, no_progress
from arcspeak_server.meaning import is_json

__all__ = ["STAGES", "learn", "suits", "trace"]

STAGES = ("schema", "shapes", "anchors", "cuts", "caution", "frames", "choices")
"""What `trace` can print, in the order that it is worked out."""


def suits(course: Course) -> bool:
    """Whether the course has a schema, or has lessons whose meanings are all JSON objects."""
    return bool(course.schema) or (bool(course.lessons) and all(is_json(it.meaning) for it in course.lessons))


def learn(course: Course, progress: Progress = no_progress) -> Learned:
    """Raise `InvalidInputError` for a lesson that breaks the schema, or a schema or language that cannot be used."""
    stages = Stages(course, SETTINGS, progress)
    return Learned(stages.grammar, report_of(stages))


def trace(course: Course, stage: str) -> str:
    """What one stage makes of the course, as text."""
    if stage not in STAGES:
        raise InvalidInputError(f"the stages of learning JSON meanings are {', '.join(STAGES)}")
    found = getattr(Stages(course, SETTINGS, no_progress), stage)
    return "\n".join(map(str, found)) if isinstance(found, list) else str(found)

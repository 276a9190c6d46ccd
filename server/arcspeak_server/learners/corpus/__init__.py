"""The default learner, which needs only sentences and their meanings: `records` for JSON, `graphs` for the rest."""

from dataclasses import replace

from arcspeak_server.atn.networks import Atn
from arcspeak_server.collecting import hardly_collecting
from arcspeak_server.learners.corpus import graphs, records
from arcspeak_server.learners.corpus.size import check_size
from arcspeak_server.learners.corpus.vocabulary import vocabulary_changes
from arcspeak_server.learners.protocol import EDITION, Course, Learned, Progress, no_progress

__all__ = ["learn", "trace"]


def learn(course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress) -> Learned:
    with hardly_collecting():
        if records.suits(course):
            check_size(course)
            learned = records.learn(course, progress)
        else:
            learned = graphs.learn(course, known, previous, progress)
    if learned.atn.vocabulary:
        learned = Learned(learned.atn, (*vocabulary_changes(learned.atn, previous), *learned.changes))
    return learned if learned.atn.edition else learned._replace(atn=replace(learned.atn, edition=EDITION))


def trace(course: Course, stage: str) -> str:
    """What one stage of learning makes of the course, as text."""
    return records.trace(course, stage) if records.suits(course) else graphs.trace(course, stage)

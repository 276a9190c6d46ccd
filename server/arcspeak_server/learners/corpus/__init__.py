"""The default learner, which needs only sentences and their meanings: `records` for JSON, `graphs` for the rest."""

import gc
from dataclasses import replace

from arcspeak_server.atn.networks import Atn
from arcspeak_server.learners.corpus import graphs, records
from arcspeak_server.learners.corpus.size import check_size
from arcspeak_server.learners.corpus.vocabulary import vocabulary_changes
from arcspeak_server.learners.protocol import EDITION, Course, Learned, Progress, no_progress

__all__ = ["learn", "trace"]

_YOUNG_OBJECTS = 500_000
"""Allocations between garbage collections. At Python's default, they take much of the time on large courses."""


def learn(course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress) -> Learned:
    thresholds = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        if records.suits(course):
            check_size(course)
            learned = records.learn(course, progress)
        else:
            learned = graphs.learn(course, known, previous, progress)
    finally:
        gc.set_threshold(*thresholds)
    if learned.atn.vocabulary:
        learned = Learned(learned.atn, (*vocabulary_changes(learned.atn, previous), *learned.changes))
    return learned if learned.atn.edition else learned._replace(atn=replace(learned.atn, edition=EDITION))


def trace(course: Course, stage: str) -> str:
    """What one stage of learning makes of the course, as text."""
    return records.trace(course, stage) if records.suits(course) else graphs.trace(course, stage)

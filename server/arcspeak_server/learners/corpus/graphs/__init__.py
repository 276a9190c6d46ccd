"""The default learner for graph meanings: PENMAN, HAM and Conceptual Dependency.

    lessons → samples → words → alignment → brackets → choices → networks

`align` gives each word of a lesson to a node of its meaning. `bracket` sorts the function words into slots. `choose`
learns a test for each choice that the phrases show, and `emit` writes it all as an ATN. Last, `coverage` checks the
lessons against that ATN, and keeps whole any that it misses.
"""

from collections.abc import Iterable
from dataclasses import replace

from arcspeak_server.atn.networks import Atn
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.graphs.coverage import covered
from arcspeak_server.learners.corpus.graphs.induction import Induction
from arcspeak_server.learners.corpus.graphs.likenesses import is_likeness, with_likenesses
from arcspeak_server.learners.corpus.graphs.one_more import extended
from arcspeak_server.learners.corpus.graphs.report import report, word_changes
from arcspeak_server.learners.corpus.graphs.selection import selected
from arcspeak_server.learners.corpus.graphs.synonyms import with_synonyms
from arcspeak_server.learners.protocol import Change, Course, Learned, Progress, no_progress

__all__ = ["STAGES", "learn", "trace"]

STAGES = ("samples", "words", "alignment", "brackets", "choices")


LARGE = 500
"""From so many lessons on, a single further one extends the grammar. Below, it is all learned again."""

_QUICK = Change("quick", "the lesson was added without relearning; generalize to learn all that it implies")


def learn(course: Course, known: int, previous: Atn | None, progress: Progress) -> Learned:
    rest = replace(course, lessons=tuple(it for it in course.lessons if not is_likeness(it)))
    added = sum(not is_likeness(it) for it in course.lessons[known:])
    if previous and 0 < known < len(course.lessons) and not added:
        atn, changes = Learned(previous)
    else:
        atn, changes = _learned(rest, len(rest.lessons) - added, previous, progress)
    return Learned(with_likenesses(atn, course.lessons, known), changes)


def _learned(course: Course, known: int, previous: Atn | None, progress: Progress) -> Learned:
    if previous and previous.choices and LARGE <= known == len(course.lessons) - 1:
        atn = extended(previous, course.lessons[-1])
        return Learned(atn, (*word_changes(previous, atn), _QUICK) if atn is not previous else ())
    selection = selected(course.lessons)
    atn = with_synonyms(Induction(selection, progress).atn, course.dictionary)
    coverage = covered(atn, selection, progress)
    return Learned(coverage.atn, tuple(report(previous, coverage, selection)))


def trace(course: Course, stage: str) -> str:
    """What one stage makes of the lessons, as text."""
    if stage not in STAGES:
        raise InvalidInputError(f"there is no stage {stage!r} for graph meanings; choose from {', '.join(STAGES)}")
    value: Iterable[object] | object = getattr(Induction(selected(course.lessons), no_progress), stage)
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)

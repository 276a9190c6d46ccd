"""The default learner for graph meanings: PENMAN, HAM and Conceptual Dependency.

    lessons → samples → words → alignment → brackets → choices → networks

`align` gives each word of a lesson to a node of its meaning. `bracket` sorts the function words into slots. `choose`
learns a test for each choice that the phrases show, and `emit` writes it all as an ATN. Last, `coverage` checks the
lessons against that ATN, and keeps whole any that it misses.
"""

from collections.abc import Iterable

from arcspeak_server.atn.networks import Atn
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.graphs.coverage import covered
from arcspeak_server.learners.corpus.graphs.induction import Induction
from arcspeak_server.learners.corpus.graphs.likenesses import is_likeness, with_likenesses
from arcspeak_server.learners.corpus.graphs.report import report
from arcspeak_server.learners.corpus.graphs.selection import selected
from arcspeak_server.learners.corpus.graphs.synonyms import with_synonyms
from arcspeak_server.learners.protocol import Course, Learned, Progress, no_progress

__all__ = ["STAGES", "learn", "trace"]

STAGES = ("samples", "words", "alignment", "brackets", "choices")


def learn(course: Course, known: int, previous: Atn | None, progress: Progress) -> Learned:
    selection = selected([it for it in course.lessons if not is_likeness(it)])
    atn = with_synonyms(Induction(selection, progress).atn, course.dictionary)
    coverage = covered(atn, selection, progress)
    return Learned(with_likenesses(coverage.atn, course.lessons, known), tuple(report(previous, coverage, selection)))


def trace(course: Course, stage: str) -> str:
    """What one stage makes of the lessons, as text."""
    if stage not in STAGES:
        raise InvalidInputError(f"there is no stage {stage!r} for graph meanings; choose from {', '.join(STAGES)}")
    value: Iterable[object] | object = getattr(Induction(selected(course.lessons), no_progress), stage)
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)

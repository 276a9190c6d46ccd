"""Lets the tests judge the alignment, where it has left a function word that they cannot explain.

If German "ist" is given to the noun before it, no test can tell which nouns have one, and it would be said at random.
Such a word is handed to the other network in all lessons. The change stays if the tests become shorter.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.learners.corpus.decisions.trees import committee
from arcspeak_server.learners.corpus.graphs.align.alignment import Aligned
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import bracket
from arcspeak_server.learners.corpus.graphs.bracket.pieces import is_mark
from arcspeak_server.learners.corpus.graphs.choose.posing import Posed
from arcspeak_server.learners.corpus.graphs.choose.problems import CONCEPT
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text import Spelling

SAMPLE = 150
"""The lessons on which a change is judged."""

UNEXPLAINED = 20.0
"""In nats: the length of a slot's test of presence from which its words are tried elsewhere."""

MOST_TRIALS = 4
LEAST_SAVING = 8.0
LEFT_OUT = 25.0
"""The cost of a lesson that cannot be bracketed."""


class _Handover(NamedTuple):
    texts: frozenset[str]
    giver: str
    backwards: bool

    def made_in(self, lessons: Sequence[Aligned]) -> list[Aligned]:
        return [Aligned(it.shape, it.shape.handed_over(it.analysis, *self)) for it in lessons]


class _Judged(NamedTuple):
    cost: float
    handovers: list[_Handover]
    """The likeliest to help first."""


def reviewed(
    lessons: Sequence[Aligned], spelling: Spelling, classes: Sequence[frozenset[str]], progress: Progress
) -> list[Aligned]:
    found = list(lessons)
    best, tried = _judged(found[:SAMPLE], spelling, classes), {_mark(found[:SAMPLE])}
    while best.handovers and len(tried) <= MOST_TRIALS:
        progress("reviewing the alignment", len(tried), MOST_TRIALS + 1)
        handover = best.handovers.pop(0)
        sample = handover.made_in(found[:SAMPLE])
        if _mark(sample) not in tried:
            tried.add(_mark(sample))
            if (rival := _judged(sample, spelling, classes)).cost < best.cost - LEAST_SAVING:
                best, found = rival, handover.made_in(found)
    return found


def _mark(lessons: Sequence[Aligned]) -> object:
    return tuple(it.analysis for it in lessons)


def _judged(lessons: Sequence[Aligned], spelling: Spelling, classes: Sequence[frozenset[str]]) -> _Judged:
    """Heads are left out: they take longest, and have the same forms whoever has the function words."""
    brackets = bracket(lessons, spelling)
    posed = Posed(brackets, classes, {})
    costs = {
        problem[:3]: committee(problem.cases, problem.outcomes, posed.knowledge, 1, problem.key).best.cost
        for problem in posed.wordings
        if problem.key != CONCEPT
    }
    return _Judged(sum(costs.values()) + LEFT_OUT * (len(lessons) - len(brackets.lessons)), [*_handovers(posed, costs)])


def _handovers(posed: Posed, costs: dict[tuple[str, Topic, tuple[str, ...]], float]) -> Iterator[_Handover]:
    slots = [it for it in posed.wordings if it.topic is Topic.WORD and it.key != CONCEPT and not is_mark(it.slots[0])]
    ranked = sorted(((costs[it.network, Topic.PRESENCE, it.slots], it) for it in slots), key=lambda it: -it[0])
    for cost, problem in ranked:
        texts = frozenset(it.form.lower() for it in problem.outcomes)
        yield from (_Handover(texts, problem.network, it) for it in (False, True) if cost > UNEXPLAINED)

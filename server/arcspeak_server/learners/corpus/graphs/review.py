"""Lets the tests judge the alignment, where it has left a function word that they cannot explain.

If German "ist" is given to the noun before it, no test can tell which nouns have one, and it would be said at random.
Such a word is handed to the other network in all lessons. The change stays if the tests become shorter,
though it may only bare the next such word, as "dessus" does "de".
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.atn.choices import CONCEPT
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.learners.corpus.graphs.align.alignment import Aligned
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import bracket
from arcspeak_server.learners.corpus.graphs.bracket.pieces import is_mark
from arcspeak_server.learners.corpus.graphs.choose.posing import Posed
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.decisions.trees import committee
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text import Spelling


class _Handover(NamedTuple):
    texts: frozenset[str]
    giver: str
    backwards: bool

    def made_in(self, lessons: Sequence[Aligned]) -> list[Aligned]:
        return [Aligned(it.shape, it.shape.handed_over(it.analysis, *self)) for it in lessons]


class _Tests:
    """The lengths of the tests for one alignment."""

    def __init__(self, lessons: Sequence[Aligned], spelling: Spelling, classes: Sequence[frozenset[str]]) -> None:
        brackets = bracket(lessons, spelling)
        self._posed, self._left_out = Posed(brackets, classes, {}), len(lessons) - len(brackets.lessons)
        self._presence = {
            (it.network, it.slots): self._length(it) for it in self._posed.wordings if it.topic is Topic.PRESENCE
        }
        self.of_presence = sum(self._presence.values())

    def _length(self, problem: Problem) -> float:
        return committee(problem.cases, problem.outcomes, self._posed.knowledge, 1, problem.key).best.cost

    @cached_property
    def length(self) -> float:
        """Heads are left out: they take longest, and have the same forms whoever has the function words."""
        others = (it for it in self._posed.wordings if it.topic is not Topic.PRESENCE and it.key != CONCEPT)
        return self.of_presence + sum(map(self._length, others)) + SETTINGS.left_out * self._left_out

    def handovers(self) -> list[_Handover]:
        """The likeliest to help come first."""
        slots = [it for it in self._posed.wordings if it.topic is Topic.WORD and it.key != CONCEPT]
        return [
            _Handover(frozenset(outcome.form.lower() for outcome in it.outcomes), it.network, backwards)
            for it in sorted(slots, key=lambda it: -self._presence[it.network, it.slots])
            if self._presence[it.network, it.slots] > SETTINGS.unexplained and not is_mark(it.slots[0])
            for backwards in (False, True)
        ]


def reviewed(
    lessons: Sequence[Aligned], spelling: Spelling, classes: Sequence[frozenset[str]], progress: Progress
) -> list[Aligned]:
    """No lesson is left if they follow no grammar, so that later ones take as long to describe as the first.

    The later stages then make networks that say nothing, and all the lessons are kept by rote.
    """
    found, sample = list(lessons), list(lessons[: SETTINGS.reviewed_sample])
    best = _Tests(sample, spelling, classes)
    if len(sample) == SETTINGS.reviewed_sample:
        most = SETTINGS.free_wording * sum(len(it.lesson.words) for it in sample[SETTINGS.reviewed_sample // 2 :])
        if most < best.length > most + _Tests(sample[: SETTINGS.reviewed_sample // 2], spelling, classes).length:
            return []
    handovers, tried = best.handovers(), [[it.analysis for it in sample]]
    while handovers and len(tried) <= SETTINGS.trials:
        progress("reviewing the alignment", len(tried), SETTINGS.trials + 1)
        handover = handovers.pop(0)
        sample = handover.made_in(found[: SETTINGS.reviewed_sample])
        if (analyses := [it.analysis for it in sample]) not in tried:
            tried.append(analyses)
            rival = _Tests(sample, spelling, classes)
            if (
                rival.of_presence < best.of_presence + SETTINGS.handover_saving
                and rival.length < best.length - SETTINGS.handover_saving
            ):
                best, found, handovers = rival, handover.made_in(found), rival.handovers()
    return found

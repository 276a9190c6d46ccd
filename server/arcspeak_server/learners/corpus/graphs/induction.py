"""The stages from samples to an ATN, in order. Each is worked out when it is first asked for."""

from functools import cached_property

from arcspeak_server.atn.networks import Atn
from arcspeak_server.learners.corpus.graphs.align.alignment import Aligned, align
from arcspeak_server.learners.corpus.graphs.align.words import Worded, cut_into_words
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets, bracket
from arcspeak_server.learners.corpus.graphs.choose.choosing import Chosen, choose
from arcspeak_server.learners.corpus.graphs.choose.silences import with_silences
from arcspeak_server.learners.corpus.graphs.emit.emitting import emit
from arcspeak_server.learners.corpus.graphs.kinds import concept_classes
from arcspeak_server.learners.corpus.graphs.review import reviewed
from arcspeak_server.learners.corpus.graphs.selection import Selection
from arcspeak_server.learners.protocol import Progress


class Induction:
    def __init__(self, selection: Selection, progress: Progress) -> None:
        self.samples, self._selection, self._spelling, self._progress = (
            selection.studied,
            selection,
            selection.spelling,
            progress,
        )

    @cached_property
    def classes(self) -> list[frozenset[str]]:
        return concept_classes(self._selection.sentences)

    @cached_property
    def words(self) -> list[Worded]:
        return cut_into_words(self.samples, self._spelling)

    @cached_property
    def first_alignment(self) -> list[Aligned]:
        return align(self.words, self.classes, self._progress) if self.words else []

    @cached_property
    def alignment(self) -> list[Aligned]:
        return reviewed(self.first_alignment, self._spelling, self.classes, self._progress)

    @cached_property
    def brackets(self) -> Brackets:
        return bracket(self.alignment, self._spelling)

    @cached_property
    def choices(self) -> Chosen:
        return choose(self.brackets, self.classes, self._selection, self._progress)

    @cached_property
    def atn(self) -> Atn:
        return with_silences(emit(self.brackets, self.choices), self.brackets.lessons)

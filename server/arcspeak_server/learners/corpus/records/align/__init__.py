"""Cuts every lesson into carriers, markers and values, so that all together they need the fewest different phrases.

The search starts several times, with different leanings. Where it ends about equally well in several ways, the lessons
do not say which is right, and all of them are kept.
"""

import random
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align import roles as kinds
from arcspeak_server.learners.corpus.records.align.layout import Layout, Use
from arcspeak_server.learners.corpus.records.align.lifting import lifted
from arcspeak_server.learners.corpus.records.align.moves import counted_in, counted_out, move_words, recount, replaced
from arcspeak_server.learners.corpus.records.align.roles import Roles
from arcspeak_server.learners.corpus.records.align.search import Alignment, Index, Search
from arcspeak_server.learners.corpus.records.align.trimming import trimmed
from arcspeak_server.learners.corpus.records.align.units import with_units
from arcspeak_server.learners.corpus.records.anchors import Example
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.likeness import stems_of
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Shapes
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text.tokens import is_word

_LEANINGS: tuple[Mapping[str, float], ...] = (
    {kinds.BEFORE: 1.5, kinds.AFTER: 1.0},
    {},
    {kinds.BEFORE: 3.0},
    {kinds.AFTER: 3.0},
)
_LONGEST_LESSON = 120
"""Tokens. A longer lesson is kept by rote, since cutting it would take too long."""


class Cuttings(NamedTuple):
    """Ways of cutting all the lessons that can be cut, the best first."""

    ways: tuple[tuple[Cut, ...], ...]

    def without(self, sentences: Container[str]) -> "Cuttings":
        return Cuttings(
            tuple(tuple(it for it in way if it.example.sentence.text not in sentences) for way in self.ways)
        )

    def __str__(self) -> str:
        return "\n".join(map(str, self.ways[0]))


def aligned(
    examples: Sequence[Example], late: Sequence[Example], shapes: Shapes, settings: Settings, progress: Progress
) -> Cuttings:
    """The `late` examples are cut to fit the others, and change nothing in how those are cut."""
    words = Counter(word for it in examples for word in it.sentence.words)
    letters = sum(count for word, count in words.items() if word[0].isalpha() and not is_word(word))
    pace = settings.letters_per_word if 2 * letters > words.total() else 1.0
    stems = stems_of(Counter(dict.fromkeys((word for it in late for word in it.sentence.words), 0) | words))
    layouts, later = (
        [Layout(it, stems, shapes, settings, pace) for it in some if 0 < len(it.sentence.words) <= _LONGEST_LESSON]
        for some in (examples, late)
    )
    roles = Roles([(it.concepts(), it.free_words()) for it in layouts])
    for layout in (*layouts, *later):
        layout.roles = roles
    aligner = _Aligner(layouts, settings, progress)
    runs: list[tuple[float, dict[int, Alignment]]] = []
    for number in range(min(settings.starts, max(1, settings.restarted // max(len(layouts), 1)))):
        if not runs or aligner.spent() * (number + 1) < aligner.budget * number:
            runs.append(aligner.run(number))
    runs.sort(key=lambda run: run[0])
    if len(runs) > 1 and aligner.spent() < aligner.budget:
        runs.insert(0, aligner.cross([alignments for _, alignments in runs]))
    kept = [alignments for cost, alignments in runs if cost <= runs[0][0] + settings.near * len(layouts)]
    if later:
        layouts += later
        kept = aligner.extended(kept, layouts)
    ways = ([Cut(layouts[n].example, layouts[n].said(it.segments)) for n, it in sorted(way.items())] for way in kept)
    found = tuple(tuple(map(lifted, with_units(way, shapes, stems))) for way in ways)
    other = trimmed(found[0])
    return Cuttings((*found, other) if found[1:] and other != found[0] else found)


class _Aligner:
    def __init__(self, layouts: Sequence[Layout], settings: Settings, progress: Progress) -> None:
        index = Index(layouts)
        self._searches = [Search(layout, index) for layout in layouts]
        self._settings, self._progress = settings, progress
        self._effort = 0
        self.budget = settings.effort + settings.effort_per_lesson * len(layouts)

    def spent(self) -> int:
        return self._effort + sum(search.effort for search in self._searches)

    def run(self, number: int) -> tuple[float, dict[int, Alignment]]:
        """The first cuts are made with nothing counted, so that no lesson has more say than another."""
        alignments = {}
        for lesson, search in enumerate(self._searches):
            self._progress("cutting lessons", lesson, len(self._searches))
            if found := search.best(_LEANINGS[number % len(_LEANINGS)]):
                alignments[lesson] = found
        self._count_in(alignments)
        return self._improved(alignments, random.Random(number))

    def cross(self, runs: list[dict[int, Alignment]]) -> tuple[float, dict[int, Alignment]]:
        """Starts from the best run, and tries how each other run cuts all the lessons that have some word."""
        alignments = {lesson: it._replace(segments=list(it.segments)) for lesson, it in runs[0].items()}
        self._count_in(alignments)
        having: dict[str, list[int]] = {}
        for lesson in alignments:
            for word in dict.fromkeys(self._searches[lesson].layout.free_words()):
                having.setdefault(word, []).append(lesson)
        for other in runs[1:]:
            for lessons in having.values():
                differing = [it for it in lessons if it in other and other[it].segments != alignments[it].segments]
                self._try(alignments, {it: other[it]._replace(segments=list(other[it].segments)) for it in differing})
        return self._improved(alignments, random.Random(len(runs)))

    def extended(self, ways: list[dict[int, Alignment]], layouts: Sequence[Layout]) -> list[dict[int, Alignment]]:
        """With the layouts that follow its own. Each is cut twice, so that it also fits those after it."""
        first, index = len(self._searches), Index(layouts)
        self._searches += [Search(layout, index) for layout in layouts[first:]]
        for alignments in ways:
            self._count_in(alignments)
            for lesson in [*range(first, len(layouts))] * 2:
                self._progress("cutting lessons", lesson, len(layouts))
                counted_out(self._uses(lesson, alignments.pop(lesson)) if lesson in alignments else ())
                if found := self._searches[lesson].best({}):
                    alignments[lesson] = found
                    counted_in(self._uses(lesson, found))
            counted_out(use for it in alignments.items() for use in self._uses(*it))
        return ways

    def _improved(self, alignments: dict[int, Alignment], order: random.Random) -> tuple[float, dict[int, Alignment]]:
        for round in range(self._settings.rounds):
            changed = False
            for lesson in order.sample(sorted(alignments), len(alignments)):
                self._progress("cutting lessons", round, self._settings.rounds)
                uses = self._uses(lesson, alignments[lesson])
                recount(uses, -1)
                found = self._searches[lesson].best({})
                recount(uses, 1)
                if found and found.segments != alignments[lesson].segments:
                    changed |= self._try(alignments, {lesson: found})
            if self.spent() < self.budget:
                moved, effort = move_words(self._searches, alignments)
                changed, self._effort = changed or moved, self._effort + effort
            if not changed or self.spent() > self.budget:
                break
        cost = sum(counted_out(self._uses(*it)) for it in alignments.items())
        return round_off(cost + 100 * (len(self._searches) - len(alignments))), alignments

    def _try(self, alignments: dict[int, Alignment], changes: dict[int, Alignment]) -> bool:
        old = [use for lesson in changes for use in self._uses(lesson, alignments[lesson])]
        new = [use for it in changes.items() for use in self._uses(*it)]
        if is_better := replaced(old, new):
            alignments.update(changes)
        return is_better

    def _count_in(self, alignments: dict[int, Alignment]) -> None:
        counted_in(use for it in alignments.items() for use in self._uses(*it))

    def _uses(self, lesson: int, alignment: Alignment) -> list[Use]:
        return [*filter(None, map(self._searches[lesson].use, alignment.segments)), *alignment.unsaid]


def round_off(cost: float) -> float:
    """So that the last digits of a sum decide nothing."""
    return round(cost, 6)

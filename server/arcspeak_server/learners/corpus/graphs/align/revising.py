"""Revises alignments until no change shortens the description of all the lessons.

One lesson at a time can take a better analysis. But a mistake that all lessons share supports itself, as when every
"was" is in its subject's phrase. So a word is also moved in all lessons at once.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from arcspeak_server.atn.phrases import child_slot
from arcspeak_server.learners.corpus.graphs.align.analyses import Analysis, Part, Shape
from arcspeak_server.learners.corpus.graphs.align.describing import (
    Description,
    Head,
    Setting,
    Steps,
    cost,
    count,
    setting_of,
)
from arcspeak_server.learners.corpus.graphs.samples import subject_link
from arcspeak_server.meaning import Link

ROUNDS = 4
SAMPLE = 250
"""Moves in all lessons are judged on so many. Last, those that change no more than half as many are judged on all."""

SURPRISING = 4.0
"""The cost of a phrase from which its lesson is searched for a better analysis."""

LEAST_SAVING = 2.0
_SLACK = 1e-6

_Kind = tuple[str, str]
"""Of a node: its network, and its slot in its parent or else an empty text for any."""


_SILENCE = ""
"""In place of a network, in a move that leaves nodes unsaid. Its words are then theirs, or their concept."""


class _Move(NamedTuple):
    words: Hashable
    """One word; or those at the edge of a phrase: of one kind of phrase, with one first letter, or of one kind of
    phrase and on one side of the target's head."""
    target: _Kind
    ahead: bool


class _Lesson:
    def __init__(
        self, shape: Shape, analyses: Sequence[Analysis], subject: Link | None, description: Description
    ) -> None:
        self.shape, self.analysis, self.others, self._description = shape, analyses[-1], analyses, description
        self.nodes, self.keys = shape.lesson.sample.nodes, [word.key for word in shape.lesson.words]
        self._settings = [setting_of(self.nodes, node, subject) for node in self.nodes]
        self._phrases: dict[Analysis, list[Steps] | None] = {}
        self.phrases = self.phrases_of(self.analysis) or []
        self._moves: dict[_Move, list[int]] | None = None

    def phrases_of(self, analysis: Analysis) -> list[Steps] | None:
        if analysis not in self._phrases:
            parts = self.shape.parts(analysis)
            self._phrases[analysis] = list(map(self._steps, self._settings, parts)) if parts else None
        return self._phrases[analysis]

    def _steps(self, setting: Setting, parts: Sequence[Part]) -> Steps:
        nodes, keys = self.nodes, self.keys
        items = [
            nodes[at].link if is_node else Head(keys[at]) if is_head else keys[at] for at, is_node, is_head in parts
        ]
        return self._description.steps(setting, tuple(items))

    def take(self, analysis: Analysis) -> None:
        if analysis != self.analysis:
            self.analysis, self.phrases, self._moves = analysis, self.phrases_of(analysis) or [], None

    def improve(self) -> bool:
        """Its phrases must be out of the evidence."""
        costs: dict[int, float] = {}

        def total(analysis: Analysis) -> float:
            phrases = self.phrases_of(analysis)
            for steps in phrases or ():
                if id(steps) not in costs:
                    costs[id(steps)] = cost(steps)
            return round(sum(costs[id(steps)] for steps in phrases), 6) if phrases else float("inf")

        start = best = self.analysis
        total(start)
        if max(costs.values()) < SURPRISING:
            return False
        while True:
            shifted = (it[2] for at in range(len(self.keys)) for it in self.shape.shifts(best, at))
            rival = min([best, *self.others, *shifted, *self.shape.other_heads(best)], key=total)
            if total(rival) > total(best) - _SLACK:
                self.take(best)
                return best != start
            best = rival

    def _kind(self, node: int) -> _Kind:
        return self.nodes[node].network, child_slot(self.nodes[node].link)

    def _options(self) -> dict[_Move, list[int]]:
        """Each move that would change the analysis, with the words that it takes."""
        if self._moves is None:
            self._moves, owners = defaultdict(list), self.analysis.owners
            places = {owner: at for at, owner in enumerate(owners) if self.analysis.heads[at]}
            for at, key in enumerate(self.keys):
                targets = (
                    (ahead, self._kind(it), at < places.get(it, 0))
                    for it, ahead, _ in self.shape.shifts(self.analysis, at)
                )
                for ahead, kind, is_before in dict.fromkeys(targets):
                    beyond = at + (1 if ahead else -1)
                    is_edge = not 0 <= beyond < len(owners) or owners[beyond] != owners[at]
                    edges = [self._kind(owners[at]), (key[0],), (self._kind(owners[at]), is_before)]
                    for words in [key, *edges * is_edge]:
                        self._moves[_Move(words, kind, ahead)].append(at)
                        if kind[0] != self.nodes[owners[at]].network:
                            self._moves[_Move(words, (kind[0], ""), ahead)].append(at)
            self._add_silencings(self._moves)
        return self._moves

    def _add_silencings(self, moves: dict[_Move, list[int]]) -> None:
        """A pronoun that is left unsaid may have taken the auxiliary for its word."""
        for number, node in enumerate(self.nodes):
            if self.shape.silenced(self.analysis, number):
                key, parent = self.keys[self.analysis.owners.index(number)], self.nodes[node.parent]
                for which in (
                    key,
                    (node.concept, ""),
                    *((node.concept, f"{role} {value}") for role, value in parent.attributes),
                ):
                    moves[_Move(which, (_SILENCE, node.link.label), False)].append(number)

    def moves(self) -> Iterable[_Move]:
        return self._options()

    def moved(self, move: _Move) -> Analysis:
        """Each word goes to the farthest such node that does not have it already."""
        analysis = self.analysis
        if move.target[0] == _SILENCE:
            for node in self._options().get(move, ()):
                analysis = self.shape.silenced(analysis, node) or analysis
            return analysis
        for at in sorted(set(self._options().get(move, ())), reverse=move.ahead):
            taken = {owner for owner, key in zip(analysis.owners, self.keys, strict=True) if key == self.keys[at]}
            options = [
                shifted
                for node, ahead, shifted in self.shape.shifts(analysis, at)
                if ahead == move.ahead
                and node not in taken
                and move.target in (self._kind(node), (self.nodes[node].network, ""))
            ]
            analysis = options[-1 if move.ahead else 0] if options else analysis
        return analysis if self.phrases_of(analysis) else self.analysis


def revised(
    shapes: Sequence[Shape], analyses: Sequence[Sequence[Analysis]], tick: Callable[[], None]
) -> list[Analysis]:
    """`analyses` are each lesson's likely ones, the best last."""
    subject = subject_link(shape.lesson.sample.nodes for shape in shapes)
    description = Description(len({word.key for shape in shapes for word in shape.lesson.words}))
    lessons = [_Lesson(*pair, subject, description) for pair in zip(shapes, analyses, strict=True)]
    sample, rest = lessons[:SAMPLE], lessons[SAMPLE:]
    _count(sample, 1)
    refused: set[Hashable] = set()
    for _ in range(ROUNDS):
        _sweep(sample, tick)
        moves = _make_moves(sample, refused, tick)
        for lesson in rest:
            for move in moves:
                lesson.take(lesson.moved(move))
        if not moves:
            break
    _count(rest, 1)
    changed = _sweep(lessons, tick)
    if rest and _make_moves(lessons, refused, tick, SAMPLE // 2) or changed:
        _sweep(lessons, tick)
    return [lesson.analysis for lesson in lessons]


def _count(lessons: Iterable[_Lesson], change: int) -> None:
    for lesson in lessons:
        for steps in lesson.phrases:
            count(steps, change)


def _sweep(lessons: Sequence[_Lesson], tick: Callable[[], None]) -> int:
    changed = 0
    for lesson in lessons:
        tick()
        _count([lesson], -1)
        changed += lesson.improve()
        _count([lesson], 1)
    return changed


def _make_moves(
    lessons: Sequence[_Lesson], refused: set[Hashable], tick: Callable[[], None], most: int = SAMPLE
) -> list[_Move]:
    """`refused` remembers the sets of changes that were found to lengthen the description."""
    places: dict[_Move, dict[_Lesson, None]] = defaultdict(dict)
    for lesson in lessons:
        for move in lesson.moves():
            places[move][lesson] = None
    made = []
    for move in sorted((it for it in places if 1 < len(places[it]) <= most), key=lambda it: -len(places[it])):
        tick()
        changes = {it: new for it in places[move] if (new := it.moved(move)) != it.analysis}
        mark = hash(tuple(changes.values()))
        if len(changes) > 1 and mark not in refused:
            pairs = [
                pair for it, new in changes.items() for pair in zip(it.phrases, it.phrases_of(new) or (), strict=True)
            ]
            if _exchange([pair for pair in pairs if pair[0] is not pair[1]]):
                made.append(move)
                for lesson, analysis in changes.items():
                    lesson.take(analysis)
            else:
                refused.add(mark)
    return made


def _exchange(pairs: Sequence[tuple[Steps, Steps]]) -> bool:
    """Put the second of each pair in the evidence for the first, if they take fewer nats to tell one after another."""
    olds, news = [it for it, _ in pairs], [it for _, it in pairs]
    allowed = -LEAST_SAVING
    for steps in reversed(olds):
        count(steps, -1)
        allowed += cost(steps)
    for done, steps in enumerate(news):
        allowed -= cost(steps)
        if round(allowed, 6) < 0:
            for added in news[:done]:
                count(added, -1)
            for old in olds:
                count(old, 1)
            return False
        count(steps, 1)
    return True

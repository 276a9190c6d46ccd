"""Revises alignments until no change shortens the description of all the lessons.

One lesson at a time can take a better analysis. But a mistake that all lessons share supports itself, as when every
"was" is in its subject's phrase. So a word is also moved in all lessons at once. In a small course, the
few lessons that have some word can support each other in any mistake, so they are also analysed again together.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.atn.phrases import child_slot
from arcspeak_server.learners.corpus.graphs.align.analyses import Analysis, Part, Shape
from arcspeak_server.learners.corpus.graphs.align.describing import (
    Description,
    Head,
    Setting,
    setting_of,
)
from arcspeak_server.learners.corpus.graphs.align.evidence import Steps
from arcspeak_server.learners.corpus.graphs.samples import TERM, subject_link
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link

_SLACK = 1e-6

_Kind = tuple[str, str]
"""Of a node: its network, and its slot in its parent or else an empty text for any."""


_SILENCE = ""
"""In place of a network, in a move that leaves nodes unsaid. Its words are then theirs, or their concept."""


class _Move(NamedTuple):
    words: Hashable
    """One word; or those at the edge of a phrase: of one kind or network, with one first letter, or of one kind
    and on one side of the target's head."""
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

    def improved(self) -> Analysis:
        """Its phrases must be out of the evidence."""
        best, shape = self.analysis, self.shape
        if max(self._description.costs(self.phrases)) < SETTINGS.surprising:
            return best
        while True:
            shifted = (it[2] for at in range(len(self.keys)) for it in shape.shifts(best, at))
            totals = self._totals([best, *self.others, *shifted, *shape.other_heads(best), *shape.twins_swapped(best)])
            rival = min(totals, key=totals.__getitem__)
            if totals[rival] > totals[best] - _SLACK:
                return best
            best = rival

    def _totals(self, analyses: Iterable[Analysis]) -> dict[Analysis, float]:
        """The cost of each that is possible."""
        possible = {it: phrases for it in analyses if (phrases := self.phrases_of(it))}
        distinct = {id(steps): steps for phrases in possible.values() for steps in phrases}
        costs = dict(zip(distinct, self._description.costs(list(distinct.values())), strict=True))
        return {it: round(sum(costs[id(steps)] for steps in phrases), 6) for it, phrases in possible.items()}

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
                    own = self._kind(owners[at])
                    edges = [own, (own[0], ""), (key[0],), (own, is_before)]
                    for words in [key, *edges * is_edge]:
                        self._moves[_Move(words, kind, ahead)].append(at)
                        if kind[0] != self.nodes[owners[at]].network:
                            self._moves[_Move(words, (kind[0], ""), ahead)].append(at)
            self._add_silencings(self._moves)
        return self._moves

    def _add_silencings(self, moves: dict[_Move, list[int]]) -> None:
        """A pronoun that is left unsaid may have taken the auxiliary for its word."""
        for number, node in enumerate(self.nodes):
            if node.network == TERM and self.shape.silenced(self.analysis, number):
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


class Reviser:
    def __init__(self, shapes: Sequence[Shape], tick: Callable[[], None]) -> None:
        self._subject, self._tick = subject_link(shape.lesson.sample.nodes for shape in shapes), tick
        self._description = Description(len({word.key for shape in shapes for word in shape.lesson.words}))

    def revised(self, shapes: Sequence[Shape], analyses: Sequence[Sequence[Analysis]]) -> list[Analysis]:
        """`analyses` are each lesson's likely ones, the best last."""
        lessons = [_Lesson(*pair, self._subject, self._description) for pair in zip(shapes, analyses, strict=True)]
        sample, rest = lessons[: SETTINGS.revised_sample], lessons[SETTINGS.revised_sample :]
        self._count(sample, 1)
        refused: set[Hashable] = set()
        for _ in range(SETTINGS.revisions):
            self._sweep(sample)
            moves = self._make_moves(sample, refused, SETTINGS.revised_sample)
            for lesson in rest:
                for move in moves:
                    lesson.take(lesson.moved(move))
            if not moves:
                break
        if len(lessons) <= SETTINGS.small_course and self._rethink(lessons):
            self._sweep(lessons)
            self._make_moves(lessons, refused, len(lessons))
        self._count(rest, 1)
        changed = self._sweep(lessons)
        if (rest and self._make_moves(lessons, refused, SETTINGS.revised_sample // 2)) or changed:
            self._sweep(lessons)
        self._count(lessons, -1)
        return [lesson.analysis for lesson in lessons]

    def _count(self, lessons: Iterable[_Lesson], change: int) -> None:
        self._description.count([steps for lesson in lessons for steps in lesson.phrases], change)

    def _sweep(self, lessons: Sequence[_Lesson]) -> int:
        changed = 0
        for lesson in lessons:
            self._tick()
            self._count([lesson], -1)
            best = lesson.improved()
            changed += best != lesson.analysis
            lesson.take(best)
            self._count([lesson], 1)
        return changed

    def _rethink(self, lessons: Sequence[_Lesson]) -> int:
        """All the lessons that have some word or concept are analysed again, in the light of those that lack it."""
        having: dict[Hashable, list[_Lesson]] = defaultdict(list)
        for lesson in lessons:
            for key in dict.fromkeys([*lesson.keys, *((it.concept,) for it in lesson.nodes)]):
                having[key].append(lesson)
        made = 0
        for group in having.values():
            if 1 < len(group) <= SETTINGS.rethought_share * len(lessons):
                self._tick()
                self._count(group, -1)
                changes = {it: new for it in group if (new := it.improved()) != it.analysis}
                self._count(group, 1)
                made += self._exchange(changes)
        return made

    def _make_moves(self, lessons: Sequence[_Lesson], refused: set[Hashable], most: int) -> list[_Move]:
        """Of those that change at `most` so many lessons. `refused` remembers the changes that saved nothing."""
        places: dict[_Move, dict[_Lesson, None]] = defaultdict(dict)
        for lesson in lessons:
            for move in lesson.moves():
                places[move][lesson] = None
        made = []
        for move in sorted((it for it in places if 1 < len(places[it]) <= most), key=lambda it: -len(places[it])):
            self._tick()
            changes = {it: new for it in places[move] if (new := it.moved(move)) != it.analysis}
            mark = hash(tuple(changes.values()))
            if len(changes) > 1 and mark not in refused:
                if self._exchange(changes):
                    made.append(move)
                else:
                    refused.add(mark)
        return made

    def _exchange(self, changes: Mapping[_Lesson, Analysis]) -> bool:
        """Make the changes, if the new phrases take fewer nats to tell than the old."""
        pairs = [zip(it.phrases, it.phrases_of(new) or (), strict=True) for it, new in changes.items()]
        changed = [(old, new) for own in pairs for old, new in own if old is not new]
        if not changed:
            return False
        olds, news = zip(*changed, strict=True)
        description = self._description
        description.count(olds, -1)
        is_better = round(description.cost_in_turn(olds) - description.cost_in_turn(news), 6) >= SETTINGS.move_saving
        description.count(news if is_better else olds, 1)
        for lesson, analysis in changes.items() if is_better else ():
            lesson.take(analysis)
        return is_better

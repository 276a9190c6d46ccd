"""Aligns lessons by stochastic expectation maximization: weigh every word against every node, bracket each lesson by
those weights, count what was found, and go round again. The noise that shakes it out of poor starts is seeded."""

from collections import ChainMap
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from arcspeak_server.cores import divided, halves
from arcspeak_server.learners.corpus.graphs.align.analyses import Analysis, Part, Parts, Shape, analysis_of
from arcspeak_server.learners.corpus.graphs.align.contractions import with_swallowed_words
from arcspeak_server.learners.corpus.graphs.align.revising import Reviser
from arcspeak_server.learners.corpus.graphs.align.spans import HEAD, Orders, Scores, Span, best_spans
from arcspeak_server.learners.corpus.graphs.align.statistics import Statistics
from arcspeak_server.learners.corpus.graphs.align.words import Worded
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Progress


@dataclass(frozen=True, eq=False)
class Aligned:
    shape: Shape
    analysis: Analysis

    @property
    def lesson(self) -> Worded:
        return self.shape.lesson

    @cached_property
    def parts(self) -> Parts:
        return self.shape.parts(self.analysis) or ()

    def __str__(self) -> str:
        return self._shown(0)

    def _shown(self, node: int) -> str:
        words = self.lesson.words
        parts = [
            self._shown(it.number) if it.is_node else words[it.number].text + "*" * it.is_head
            for it in self.parts[node]
        ]
        return f"[{' '.join(parts)}]"


def align(lessons: Sequence[Worded], classes: Sequence[frozenset[str]], progress: Progress) -> list[Aligned]:
    """Leaves out any lesson that cannot be bracketed."""
    statistics, noise = Statistics(lessons, classes), np.random.default_rng(0)
    trees = [
        _uncrossed(lesson, statistics, first) for lesson, (first, _) in zip(lessons, statistics.firsts, strict=True)
    ]
    orders, analyses = Orders(), [dict[Analysis, None]() for _ in lessons]
    for done, amount in enumerate(SETTINGS.noise):
        if done in (0, SETTINGS.second_start):
            statistics.share_out(agreement=done > 0)
            orders = Orders()
        head, other, silent, expected = statistics.scores()
        head, other = (np.round(it + amount * noise.gumbel(size=len(it)), 4) for it in (head, other))
        weights = head, other, np.round(silent + amount * 0.577, 4), np.round(expected, 4)
        search = partial(_bracketed, lessons, trees, statistics, weights, orders, done)
        bracketed = ChainMap(*divided(search, halves(len(lessons)), len(lessons), progress))
        found = np.zeros((2, len(head))), np.ones(len(silent))
        sequences = []
        for number, parts in sorted(bracketed.items()):
            lesson, (cell, first) = lessons[number], statistics.firsts[number]
            keys, labels = [word.key for word in lesson.words], [node.link for node in lesson.sample.nodes]
            analyses[number].pop(analysis := analysis_of(parts), None)
            analyses[number][analysis] = None
            _count(parts, len(keys), found[0][:, cell:], found[1][first:])
            sequences += [[_label(part, keys, labels) for part in own] for own in parts]
        orders = Orders(sequences)
        statistics.move_towards(found[0][1], found[0][0], found[1], SETTINGS.step)
    kept = [number for number, own in enumerate(analyses) if own]
    shapes = [Shape(lessons[it], trees[it]) for it in kept]
    reviser = Reviser(shapes, lambda: progress("revising alignments", 0, 1))
    best = reviser.revised(shapes, [list(analyses[it]) for it in kept])
    if changed := with_swallowed_words(shapes, best):
        for number, pair in changed.items():
            shapes[number], best[number] = pair
        best = reviser.revised(shapes, [[it] for it in best])
    return list(map(Aligned, shapes, best))


def _bracketed(
    lessons: Sequence[Worded],
    trees: Sequence[list[list[int]]],
    statistics: Statistics,
    weights: Sequence[Floats],
    orders: Orders,
    rounds_done: int,
    numbers: range,
    progress: Progress,
) -> dict[int, Parts]:
    """By number, the best bracketing of each of these lessons that has one."""
    (head, other, silent, expected), found = weights, {}
    for number in numbers:
        if number % 50 < 2:
            progress("aligning words", rounds_done * len(lessons) + number, len(SETTINGS.noise) * len(lessons))
        lesson, (cell, first) = lessons[number], statistics.firsts[number]
        keys, labels = [word.key for word in lesson.words], [node.link for node in lesson.sample.nodes]
        cells, nodes = slice(cell, cell + len(keys) * len(labels)), slice(first, first + len(labels))
        rows = (it[cells].reshape(len(labels), len(keys)).tolist() for it in (head, other))
        scores = Scores(next(rows), next(rows), silent[nodes].tolist(), expected[nodes].tolist())
        if top := best_spans(keys, trees[number], labels, scores, orders):
            found[number] = _parts(top, len(labels), lesson, statistics.telling[cell:])
    return found


def _label(part: Part, keys: Sequence[str], labels: Sequence[Hashable]) -> Hashable:
    return labels[part.number] if part.is_node else HEAD if part.is_head else keys[part.number]


def _count(parts: Sequence[Sequence[Part]], width: int, cells: Floats, silent: Floats) -> None:
    for node, own in enumerate(parts):
        for index, is_node, is_head in own:
            if not is_node:
                cells[int(is_head), node * width + index] = 1
                silent[node] *= not is_head


def _parts(top: Span, count: int, lesson: Worded, telling: Floats) -> tuple[tuple[Part, ...], ...]:
    """A phrase with words and no head takes as its head a word that points to its concept, or its only word."""
    parts: list[tuple[Part, ...]] = [()] * count
    spans, width = [top], len(lesson.words)
    for span in spans:
        own, at = [], span.start
        for inner in span.parts:
            own += [*map(Part, range(at, inner.start)), Part(at := inner.start, is_head=True)]
            if inner.node >= 0:
                own[-1] = Part(inner.node, is_node=True)
                spans.append(inner)
            at = inner.end
        own += map(Part, range(at, span.end))
        words = [part.number for part in own if not part.is_node and not lesson.words[part.number].copy]
        if words and not any(part.is_head for part in own):
            best = max(words, key=lambda it: telling[span.node * width + it])
            if telling[span.node * width + best] > 0.3 or len(own) == 1:
                own[own.index(Part(best))] = Part(best, is_head=True)
        parts[span.node] = tuple(own)
    return tuple(parts)


def _uncrossed(lesson: Worded, statistics: Statistics, cell: int) -> list[list[int]]:
    """Each node's children. One whose word is cut off from its parent's by a stranger's is moved up, to be held."""
    nodes, width = lesson.sample.nodes, len(lesson.words)
    children = [list(node.children) for node in nodes]
    cells = slice(cell, cell + width * len(nodes))
    strengths = statistics.strengths[cells].reshape(-1, width)
    close = strengths * SETTINGS.clearly_best
    rivals = (strengths[:, None, :] > close[:, :, None]).sum(2) + (strengths[None] > close[:, None]).sum(1)
    sure = (strengths > SETTINGS.sure_anchor) & (rivals == 2)
    anchors = {int(node): int(at) for node, at in zip(*np.nonzero(sure), strict=True)}
    below = [{node} for node in range(len(nodes))]
    for node in range(len(nodes) - 1, 0, -1):
        family = below[node].union(*(below[child] for child in children[node]))
        for child in list(children[node]):
            if node in anchors and child in anchors:
                low, high = sorted((anchors[node], anchors[child]))
                if any(low < at < high for other, at in anchors.items() if other not in family):
                    children[node].remove(child)
                    children[nodes[node].parent].append(child)
                    continue
            below[node] |= below[child]
    return children

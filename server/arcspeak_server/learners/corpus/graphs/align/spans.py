"""The best way to give one lesson's words to its nodes, so that every phrase is one stretch of the sentence.

That is Anderson's graph deformation condition, used as a constraint: it tells which "the" is whose. Phrases are built
from the leaves up, and each keeps its few best spans, judged also by what they leave for the other nodes.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from math import log
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

HEAD = "*"


_score = itemgetter(0)


class Orders:
    """How often one item of a phrase comes before another."""

    def __init__(self, sequences: Sequence[Sequence[Hashable]] = ()) -> None:
        counts: Counter[tuple[Hashable, Hashable]] = Counter()
        for sequence, count in Counter(map(tuple, sequences)).items():
            for pair in combinations(sequence, 2):
                counts[pair] += count
        self.scores: dict[tuple[Hashable, Hashable], float] = {}
        """Relative to no knowledge."""
        for (one, other), count in counts.items():
            back = counts.get((other, one), 0)
            if one != other:
                self.scores[one, other] = log((2 * count + 1) / (count + back + 1))
                self.scores[other, one] = log((2 * back + 1) / (count + back + 1))


class Scores(NamedTuple):
    """Of one lesson, by node and then by word."""

    head: list[list[float]]
    other: list[list[float]]
    silent: list[float]
    expected: list[float]


class Span(NamedTuple):
    hope: float
    """Its score, with the best that the other nodes could make of the other words."""
    score: float
    start: int
    end: int
    node: int
    """-1 for a head word."""
    parts: tuple["Span", ...] = ()
    """Its head and its children that have words, in order."""


def best_spans(
    words: Sequence[Hashable],
    children: Sequence[Sequence[int]],
    labels: Sequence[Hashable],
    scores: Scores,
    orders: Orders,
) -> Span | None:
    """The top's span. Node 0 is the top, and parents come first; `labels` name the nodes' roles."""
    size = len(words)
    own = [list(map(max, head, other)) for head, other in zip(scores.head, scores.other, strict=True)]
    inside = [list(row) for row in own]
    for node in reversed(range(len(children))):
        for child in children[node]:
            inside[node] = list(map(max, inside[node], inside[child]))
    outside = [[-1e4] * size for _ in children]
    for node, below in enumerate(children):
        for child in below:
            rows = [outside[node], own[node], *(inside[it] for it in below if it != child)]
            outside[child] = list(map(max, *rows))
    spans: list[list[Span]] = [[] for _ in children]
    for node in reversed(range(len(children))):
        options = [_heads(node, scores, inside[0]), *(spans[child] for child in children[node])]
        spans[node] = _Phrase(node, words, labels, scores, outside[node], orders).spans(options, inside[0])
    return next((span for span in spans[0] if span.end - span.start == size), None)


def _heads(node: int, scores: Scores, best: list[float]) -> list[Span]:
    heads = [Span(score - best[at], score, at, at + 1, -1) for at, score in enumerate(scores.head[node])]
    heads = sorted(heads, key=_score, reverse=True)[: SETTINGS.heads + sum(it.hope > -2 for it in heads)]
    silent = Span(scores.silent[node], scores.silent[node], 0, 0, -1)
    return [
        it
        for it in heads
        if it.hope > silent.hope - SETTINGS.span_window and it.hope > heads[0].hope - SETTINGS.span_window
    ] + [silent]


class _Phrase:
    def __init__(
        self,
        node: int,
        words: Sequence[Hashable],
        labels: Sequence[Hashable],
        scores: Scores,
        outside: list[float],
        orders: Orders,
    ) -> None:
        self._node, self._words, self._labels, self._orders = node, words, labels, orders.scores
        self._other, self._outside, self._expected = scores.other[node], outside, scores.expected[node]
        self._rests = [0.0]
        for score in outside:
            self._rests.append(self._rests[-1] + score)

    def spans(self, options: list[list[Span]], best: list[float]) -> list[Span]:
        """`best` is the most that each word could score."""
        found: dict[tuple[int, int], Span] = {}
        perfect = sum(best)
        for score, parts in self._combinations(options, best):
            if parts:
                self._complete(found, score, parts, perfect)
                continue
            score += self._length(0)
            found.setdefault((0, 0), Span(score + self._rests[-1] - perfect, score, 0, 0, self._node))
            for at, own in enumerate(self._other):  # words, but no head: a value that is spelled out, say
                if own > self._outside[at] - 2 or (not at and not self._node):
                    self._complete(found, score - self._length(0) + own, [Span(0, 0, at, at + 1, -2)], perfect)
        ranked = sorted(found.values(), key=_score, reverse=True)[: SETTINGS.spans]
        return [span for span in ranked if span.hope > ranked[0].hope - SETTINGS.span_window]

    def _combinations(self, options: list[list[Span]], best: list[float]) -> list[tuple[float, list[Span]]]:
        """Of one span for each item, such that no two overlap. A word between two is taken to be this node's."""
        partial: list[tuple[float, float, int, tuple[Span, ...]]] = [(0.0, 0.0, 0, ())]
        for spans in sorted(options, key=len):
            masks = [(1 << span.end) - (1 << span.start) for span in spans]
            partial = [
                (hope + span.hope, score + span.score, taken | mask, (*parts, span) if mask else parts)
                for hope, score, taken, parts in partial
                for span, mask in zip(spans, masks, strict=True)
                if not taken & mask
            ]
            if len(partial) > 4 * SETTINGS.combinations:
                partial = sorted(partial, key=_score, reverse=True)[: 4 * SETTINGS.combinations]
        ranked = []
        for hope, score, taken, parts in partial:
            ordered = sorted(parts, key=itemgetter(2))
            for at in range(ordered[0].end, ordered[-1].start) if len(ordered) > 1 else ():
                if not taken >> at & 1:
                    hope += self._other[at] - best[at]
            ranked.append((hope, score, ordered))
        ranked.sort(key=_score, reverse=True)
        return [
            (score, parts)
            for hope, score, parts in ranked[: SETTINGS.combinations]
            if hope > ranked[0][0] - 1.5 * SETTINGS.span_window
        ]

    def _length(self, count: int) -> float:
        return -SETTINGS.surprise * min(abs(count - self._expected), 2.5) ** 2

    def _complete(self, found: dict[tuple[int, int], Span], score: float, parts: list[Span], perfect: float) -> None:
        """Add the words between the parts, and each likely number of words before and after them."""
        order, size = self._orders.get, len(self._words)
        start, end, count = parts[0].start, parts[-1].end, 0
        if parts[0].node == -2:
            parts, count = [], 1
        labels = [HEAD if part.node < 0 else self._labels[part.node] for part in parts]
        for pair in combinations(labels, 2):
            score += order(pair, 0.0)
        for index in range(1, len(parts)):
            for at in range(parts[index - 1].end, parts[index].start):
                score, count = score + self._word(at, labels, index), count + 1
        lefts = self._extensions(range(start - 1, -1, -1), labels, 0)
        rights = self._extensions(range(end, size), labels, len(labels))
        rests, kept = self._rests, tuple(parts)
        for before, left in lefts:
            for after, right in rights:
                first, last = start - before, end + after
                total = score + left + right + self._length(count + before + after)
                if (first, last) not in found or found[first, last].score < total:
                    hope = total + rests[first] + rests[size] - rests[last] - perfect
                    found[first, last] = Span(hope, total, first, last, self._node, kept)

    def _extensions(self, positions: range, labels: list[Hashable], index: int) -> list[tuple[int, float]]:
        """Numbers of words, with their scores. The top takes all that are left."""
        if not self._node:
            return [(len(positions), sum(self._word(at, labels, index) for at in positions))]
        extensions, loss = [(0, 0.0)], 0.0
        for at in positions[: SETTINGS.reach]:
            loss += self._other[at] - self._outside[at]
            if loss < -SETTINGS.span_window:
                break
            extensions.append((len(extensions), extensions[-1][1] + self._word(at, labels, index)))
        return extensions

    def _word(self, at: int, labels: list[Hashable], index: int) -> float:
        """Of a word other than the head, with so many of the items before it."""
        word, order, score = self._words[at], self._orders.get, self._other[at]
        for position, label in enumerate(labels):
            score += order((label, word) if position < index else (word, label), 0.0) - 0.35
        return score

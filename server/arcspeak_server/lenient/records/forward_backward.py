"""The forward-backward algorithm of a semi-Markov CRF (Sarawagi and Cohen, 2004), on many lattices at once.

A path chooses its next label, skips any number of words while it waits for that label's value, reads one span, and
chooses again. So a skipped word is scored against the label that follows it, as "without" is against what is left out.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.lenient.classifiers import Floats, Indices
from arcspeak_server.lenient.records.lattices import ROWS_PER_WORD, Lattice, Source

Matrix = NDArray[np.float32]


class Potentials(NamedTuple):
    """The scores that a path adds up, with a column for each label. The same shapes hold how often each is used."""

    rows: Matrix
    """For the rows of features: those of all the words, and then those of all the spans."""
    sources: Matrix
    """For each `Source` of a value."""
    moves: Matrix
    """For each label that may come before."""


class Chances(NamedTuple):
    """The chance that a path takes each arc and skips each word, and the moves that it is expected to make."""

    arcs: Floats
    skips: Floats
    """By word, and the label waited for."""
    moves: Floats


class Batch:
    """Several lattices as flat arrays. They are padded to the longest, so it is fastest on ones of about one length."""

    def __init__(self, lattices: Sequence[Lattice], labels: int) -> None:
        lengths = [it.length for it in lattices]
        self._firsts = np.cumsum([0, *lengths])
        first_spans = np.cumsum([0, *(len(it.rows) - ROWS_PER_WORD * it.length for it in lattices)])
        self._words, self._spans = int(self._firsts[-1]), int(first_spans[-1])
        self._shape = max(lengths) + 1, len(lattices), labels
        self._places = np.concatenate(list(map(np.arange, lengths))), np.repeat(np.arange(len(lattices)), lengths)
        sentence = np.repeat(np.arange(len(lattices)), [len(it.labels) for it in lattices])
        start, end, span, label, source = (
            np.concatenate(columns)
            for columns in zip(*[(it.starts, it.ends, it.spans, it.labels, it.sources) for it in lattices], strict=True)
        )
        # For each arc, its cell in each flattened table.
        self._first, self._last = ((self._firsts[sentence] + at) * labels + label for at in (start, end - 1))
        self._span, self._source = (first_spans[sentence] + span) * labels + label, source * labels + label
        self._from, self._to = (at * len(lattices) + sentence for at in (start, end))
        self._leaves, self._enters = self._from * labels + label, self._to * labels + label
        cell = sentence * labels + label
        self._ending = [
            (arcs, cell[arcs], self._leaves[arcs], self._from[arcs], sentence[arcs]) for arcs in self._by_position(end)
        ]
        self._starting = [(arcs, cell[arcs], self._enters[arcs]) for arcs in self._by_position(start)]

    def _by_position(self, positions: Indices) -> list[Indices]:
        order = np.argsort(positions, kind="stable")
        return [order[low:high] for low, high in pairwise(np.searchsorted(positions[order], range(self._shape[0] + 1)))]

    def arc_scores(self, scores: Potentials) -> Floats:
        """For each arc, the sum for its first, inner and last words, its span and its source."""
        _, inside, first, last = self._word_rows(scores.rows)
        so_far = inside.cumsum(0, dtype=float)
        ends = (first + inside - so_far).take(self._first) + (last + so_far).take(self._last)
        whole: Floats = (
            ends + scores.rows[ROWS_PER_WORD * self._words :].take(self._span) + scores.sources.take(self._source)
        )
        return whole

    def chances(self, scores: Potentials, arc_scores: Floats) -> tuple[Chances, Floats]:
        """Also the log of each sentence's sum over all paths."""
        positions, sentences, labels = self._shape
        move = np.exp(scores.moves, dtype=float)
        # By position, sentence and label: the sums over the paths that are waiting for that label, or have just read
        # it; and then the sums over the ways to go on from each of those to the end.
        skip, waiting, read, from_waiting, from_read = np.zeros((5, *self._shape))
        skip[:, :, -1] = 1  # past its end, a short sentence waits for `END` at no cost
        skip[self._places] = np.exp(self._word_rows(scores.rows)[0], dtype=float)
        scale = np.zeros((positions, sentences))  # the logs of the factors that keep each position's sums near 1
        read[0, :, -1], waiting[0] = 1, move[-1]
        for at in range(1, positions):
            arcs, cells, origins, origin_scales, owners = self._ending[at]
            flow = waiting.take(origins) * np.exp(arc_scores[arcs] + scale.take(origin_scales) - scale[at - 1][owners])
            read[at] = np.bincount(cells, flow, sentences * labels).reshape(sentences, labels)
            waiting[at] = waiting[at - 1] * skip[at - 1] + read[at] @ move
            factor = waiting[at].sum(1, keepdims=True)
            for table in waiting[at], read[at], skip[at - 1]:
                table /= factor
            scale[at] = scale[at - 1] + np.log(factor[:, 0])
        weight = np.exp(arc_scores + scale.take(self._from) - scale.take(self._to))
        from_waiting[-1, :, -1] = 1 / waiting[-1, :, -1]
        from_read[-1] = from_waiting[-1] @ move.T
        for at in reversed(range(positions - 1)):
            arcs, cells, targets = self._starting[at]
            onward = np.bincount(cells, from_read.take(targets) * weight[arcs], sentences * labels)
            from_waiting[at] = from_waiting[at + 1] * skip[at] + onward.reshape(sentences, labels)
            from_read[at] = from_waiting[at] @ move.T
        chances = Chances(
            waiting.take(self._leaves) * weight * from_read.take(self._enters),
            (waiting[:-1] * skip[:-1] * from_waiting[1:])[self._places],
            read.reshape(-1, labels).T @ from_waiting.reshape(-1, labels) * move,
        )
        return chances, scale[-1] + np.log(waiting[-1, :, -1])

    def taught(self, lattices: Sequence[Lattice]) -> Chances:
        """The lessons' own paths, as certainties."""
        labels = self._shape[2]
        arcs: list[bool] = []
        skips, moves = np.zeros((self._words, labels)), np.zeros((labels, labels))
        for first, it in zip(self._firsts, lattices, strict=False):
            own = set(it.taught)
            arcs += [arc in own for arc in zip(it.starts.tolist(), it.ends.tolist(), it.labels.tolist(), strict=True)]
            for (_, done, before), (start, _, label) in pairwise([(0, 0, -1), *it.taught, (it.length, 0, -1)]):
                skips[first + done : first + start, label] = 1
                moves[before, label] += 1
        return Chances(np.array(arcs, float), skips, moves)

    def usage(self, chances: Chances) -> Potentials:
        """How often each score is expected to be used."""
        labels = self._shape[2]

        def tally(cells: Indices, rows: int) -> Matrix:
            return np.bincount(cells, chances.arcs, rows * labels).reshape(rows, labels).astype(np.float32)

        rows = np.empty((ROWS_PER_WORD * self._words + self._spans, labels), np.float32)
        skip, inside, first, last = self._word_rows(rows)
        skip[:], first[:], last[:] = chances.skips, tally(self._first, self._words), tally(self._last, self._words)
        inside[:] = (first - last).cumsum(0) + last
        rows[ROWS_PER_WORD * self._words :] = tally(self._span, self._spans)
        return Potentials(rows, tally(self._source, len(Source)), chances.moves.astype(np.float32))

    def _word_rows(self, rows: Matrix) -> Matrix:
        """The rows of the words as four tables: for skipped, inside, first and last."""
        return (
            rows[: ROWS_PER_WORD * self._words].reshape(self._words, ROWS_PER_WORD, self._shape[2]).transpose(1, 0, 2)
        )

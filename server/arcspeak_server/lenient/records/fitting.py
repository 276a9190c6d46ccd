"""Fits the CRF to the lessons' paths, by gradient descent on their conditional likelihood.

A label's weights are the sum of those of its parts: its key, its object, and whether it opens an item. So what is
learned of a topping serves for a topping left out. The optimizer is Adam (Kingma and Ba, 2015), heavily damped so that
rare features move little, and each step drops some of the features so that none is relied on alone.
"""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.records.crf import Crf
from arcspeak_server.lenient.records.forward_backward import Batch, Chances, Matrix, Potentials
from arcspeak_server.lenient.records.labels import END, Aligned, Label, LabelInventory
from arcspeak_server.lenient.records.lattices import ROWS_PER_WORD, Lattice, Source, lesson_lattice

STEPS, WARM_UP = 50, 8
RATE, DAMPING, DECAY = 0.2, 8.0, 0.1
MOMENTUM, MEMORY = 0.8, 0.95
DROPOUT = 0.4
BATCH_WORDS = 1500
"""Lessons of about one length are taken together up to so many words. More would not fit the processor's cache."""
MOST_WEIGHTS = 6_000_000
"""Past this, the rarest features are left out, which bounds the memory."""
SMALLEST_WEIGHT = 0.004
"""A feature whose weights are all smaller is dropped afterwards."""
BARRED = -30.0
"""The score of a move from one label to another that could make no record."""


def fit_crf(inventory: LabelInventory, lessons: Sequence[Aligned], progress: Progress) -> Crf:
    labels = inventory.labels
    parts = np.unique(_indicators([_label_parts(label) for label in labels]).toarray().T, axis=0)
    numbers: dict[str, int] = {}
    batches, taught, tables = [], [], []
    groups = list(_grouped(lessons))
    for done, group in enumerate(groups):
        progress("reading the lessons", done, len(groups))
        lattices = [lesson_lattice(inventory, lesson) for lesson in group]
        batches.append(Batch(lattices, len(labels)))
        taught.append(batches[-1].taught(lattices))
        tables.append(_feature_table(lattices, numbers))
    heights = [table.shape[0] for table in tables]
    tables = [csr_array((it.data, it.indices, it.indptr), shape=(it.shape[0], len(numbers))) for it in tables]
    everything = vstack(tables, format="csr")
    commonest = np.sort(np.argsort(-everything.sum(0), kind="stable")[: MOST_WEIGHTS // len(parts)])
    everything, features = everything[:, commonest], np.array(list(numbers), object)[commonest]
    del tables, numbers
    move_parts = _indicators([_move_parts(before, after) for before in labels for after in labels])
    possible = np.array([[_can_follow(before, after) for after in labels] for before in labels])
    barred = np.where(possible | (sum(it.moves for it in taught) > 0), 0, BARRED).astype(np.float32)
    by_row, by_source, by_move = (
        _Adam(len(features), len(parts)),
        _Adam(len(Source), len(parts)),
        _Adam(move_parts.shape[1]),
    )

    def weights() -> Potentials:
        moves = (move_parts @ by_move.weights).reshape(barred.shape) + barred
        return Potentials(by_row.weights @ parts, by_source.weights @ parts, moves)

    random = np.random.default_rng(0)
    for step in range(STEPS):
        progress("learning to find values", step, STEPS)
        now = weights()
        everything.data = (random.random(everything.nnz, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        rows = everything @ now.rows
        sources, moves = np.zeros_like(now.sources), np.zeros_like(now.moves)
        first = 0
        for batch, height, wanted in zip(batches, heights, taught, strict=True):
            scores = now._replace(rows=rows[first : first + height])
            expected, _ = batch.chances(scores, batch.arc_scores(scores))
            excess = batch.usage(Chances(*map(np.subtract, expected, wanted)))
            scores.rows[:] = excess.rows
            sources += excess.sources
            moves += excess.moves
            first += height
        by_row.descend(everything.T @ rows @ parts.T, step)
        del rows, scores, now
        by_source.descend(sources @ parts.T, step)
        by_move.descend(move_parts.T @ moves.ravel(), step)
    final = weights()
    kept = np.abs(final.rows).max(1) >= SMALLEST_WEIGHT
    compact = np.vstack([final.rows[kept], np.zeros(len(labels), np.float32)]).astype(np.float16)
    return Crf(inventory, tuple(features[kept]), compact, final.sources, final.moves)


class _Adam:
    def __init__(self, *shape: int) -> None:
        self.weights, self._mean, self._square = (np.zeros(shape, np.float32) for _ in range(3))

    def descend(self, gradient: Matrix, step: int) -> None:
        """Works in place, in blocks that fit the processor's cache."""
        schedule = min(1, (step + 1) / WARM_UP, 2 - 2 * step / STEPS)
        rate = RATE * schedule * (1 - MEMORY ** (step + 1)) ** 0.5 / (1 - MOMENTUM ** (step + 1))
        for first in range(0, len(gradient), 1000):
            slope, weights, mean, square = (
                it[first : first + 1000] for it in (gradient, self.weights, self._mean, self._square)
            )
            slope += DECAY * weights
            mean += (1 - MOMENTUM) * (slope - mean)
            square += (1 - MEMORY) * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + DAMPING)


def _label_parts(label: Label) -> list[Hashable]:
    if label == END:
        return ["end"]
    return ["value", label[:2], ("key", label.slot.key), ("object", label.path[:-1]), ("opens", label.opens)]


def _move_parts(before: Label, after: Label) -> list[Hashable]:
    """The weights that add up to the score of one label after another, from the most specific to the least."""
    old, new = before.path, after.path
    views = [(old, before.opens, new), (old, new), (old[:-1], new[:-1]), (old[-1:], new[-1:]), old == new]
    return [(number, view, after.opens) for number, view in enumerate(views)]


def _can_follow(before: Label, after: Label) -> bool:
    """A value may not go into a list item that nothing has opened, or fill the key that was just filled."""
    again = before.path == after.path and not after.opens and after != END
    return before.path[: len(after.within)] == after.within and not again


def _indicators(rows: Sequence[Sequence[Hashable]]) -> "csr_array[np.float32]":
    """A table of ones, with a column for each name that any row has."""
    numbers: dict[Hashable, int] = {}
    return _ones([[numbers.setdefault(name, len(numbers)) for name in row] for row in rows], len(numbers))


def _feature_table(lattices: Sequence[Lattice], numbers: dict[str, int]) -> "csr_array[np.float32]":
    """New features are given the next numbers."""
    rows = [row for it in lattices for row in it.rows[: ROWS_PER_WORD * it.length]]
    rows += [row for it in lattices for row in it.rows[ROWS_PER_WORD * it.length :]]
    return _ones([[numbers.setdefault(feature, len(numbers)) for feature in row] for row in rows], len(numbers))


def _ones(rows: Sequence[Sequence[int]], width: int) -> "csr_array[np.float32]":
    columns = np.array([column for row in rows for column in row], np.int32)
    cuts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, cuts), shape=(len(rows), width))


def _grouped(lessons: Sequence[Aligned]) -> Iterator[list[Aligned]]:
    """Into batches of about one length."""
    group: list[Aligned] = []
    for lesson in sorted(lessons, key=lambda it: len(it.sentence.words)):
        if group and (len(group) + 1) * len(lesson.sentence.words) > BATCH_WORDS:
            yield group
            group = []
        group.append(lesson)
    yield group

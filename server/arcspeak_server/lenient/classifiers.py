"""Linear SVMs that answer several questions about the same bags of features, such as "which intent?" and "which room?".

Features are weighed by their rarity (TF-IDF). scikit-learn fits the SVMs, and is not needed to use them.
"""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.sentences import Bags

MOST_FEATURES = 15_000
"""Only the commonest of each bag are kept, which bounds the model's size."""
STRICTNESS = 2.0
"""The SVMs' C. Less gives up on odd lessons sooner."""

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Classifiers:
    features: tuple[tuple[str, ...], ...]
    """Those of each bag."""
    rarities: NDArray[np.float32]
    weights: NDArray[np.float16]
    """A row for each feature and a last one that always counts; a column for each answer to each question in turn."""

    def margins(self, bags: Bags) -> Floats:
        """For each answer, about 1 where it is plainly right and about -1 where it is plainly wrong."""
        rows, values = self.encode(bags)
        margins: Floats = values @ self.weights[rows].astype(float) + self.weights[-1]
        return margins

    def encode(self, bags: Bags) -> tuple[Indices, Floats]:
        """The rows of the known features, and their values. Those of each bag make a vector of length 1."""
        rows = [
            np.array(sorted({index[feature] for feature in bag if feature in index}), np.intp)
            for index, bag in zip(self._indices, bags, strict=True)
        ]
        values = [self.rarities[own].astype(float) for own in rows]
        return np.concatenate(rows), np.concatenate([own / (np.sqrt(own @ own) or 1) for own in values])

    @cached_property
    def _indices(self) -> list[dict[str, int]]:
        starts = np.cumsum([0, *map(len, self.features)]).tolist()
        return [
            {it: row for row, it in enumerate(own, start)} for own, start in zip(self.features, starts, strict=False)
        ]


def fit_classifiers(examples: Sequence[Bags], questions: Sequence[Sequence[int]], progress: Progress) -> Classifiers:
    """Each question is given as the list of its right answers, one for each example. Answers are numbered from 0."""
    from scipy.sparse import csr_matrix
    from sklearn.svm import LinearSVC

    kept = [
        Counter(feature for bag in bags for feature in dict.fromkeys(bag)).most_common(MOST_FEATURES)
        for bags in zip(*examples, strict=True)
    ]
    features = tuple(tuple(feature for feature, _ in own) for own in kept)
    counts = np.array([count for own in kept for _, count in own])
    rarities = (1 + np.log((1 + len(examples)) / (1 + counts))).astype(np.float32)
    rows, values = zip(*map(Classifiers(features, rarities, np.zeros(0, np.float16)).encode, examples), strict=True)
    cuts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    table = csr_matrix((np.concatenate(values), np.concatenate(rows).astype(np.int32), cuts), (len(rows), len(counts)))
    columns = [np.zeros((0, len(counts) + 1), np.float16)]
    for done, answers in enumerate(questions):
        progress("weighing words", done, len(questions))
        taken = sorted(set(answers))
        weights = np.zeros((taken[-1] + 1, len(counts) + 1), np.float16)
        if len(taken) > 1:
            with warnings.catch_warnings(action="ignore"):  # of many answers to few examples, or a slow last step
                svm = LinearSVC(C=STRICTNESS, dual=True, tol=0.1, random_state=0).fit(table, np.array(answers))
            fitted = np.column_stack([svm.coef_, svm.intercept_])
            weights[taken] = np.vstack([-fitted, fitted]) if len(taken) == 2 else fitted
        columns.append(weights)
    return Classifiers(features, rarities, np.ascontiguousarray(np.vstack(columns).T))

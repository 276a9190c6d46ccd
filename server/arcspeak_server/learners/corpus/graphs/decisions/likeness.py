"""How alike words are spelled, and how alike concepts are used."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import linkage

from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

T = TypeVar("T", bound=Hashable)

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def numbered(things: Iterable[T]) -> tuple[Integers, dict[T, int]]:
    """A number for each thing, equal things having the same, and the numbers by thing."""
    numbers: dict[T, int] = {}
    return np.array([numbers.setdefault(thing, len(numbers)) for thing in things], np.int64), numbers


def run_openers(numbers: Integers) -> NDArray[np.bool_]:
    """Which numbers differ from the one before."""
    found = np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=found[1:])
    return found


def incidence(rows: Sequence[Iterable[Hashable]]) -> tuple[Any, dict[Any, int]]:
    """A sparse matrix with a 1 for each thing in each row, and the columns by thing."""
    listed = [list(row) for row in rows]
    columns, numbers = numbered(thing for row in listed for thing in row)
    starts = np.cumsum([0, *map(len, listed)])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(listed), max(len(numbers), 1))), numbers


def spelling_likeness(words: Sequence[str]) -> Any:
    """A sparse matrix, from 0 to 1, by shared beginnings and pairs of letters. A word is not counted like itself."""
    pieces = [
        sorted({f"^{word[:n]}" for n in (1, 2, 3)} | {word[at : at + 2] for at in range(len(word) - 1)})
        for word in words
    ]
    matrix, _ = incidence(pieces)
    sizes = matrix.sum(1)
    blocks = []
    for start in range(0, len(words), 500):
        shared = (matrix[start : start + 500] @ matrix.T).tocoo()
        rows, columns = shared.coords
        likeness = (2 * shared.data / (sizes[rows + start] + sizes[columns])) ** 3
        kept = (likeness >= SETTINGS.least_likeness) & (rows + start != columns)
        blocks.append(sparse.csr_array((likeness[kept], (rows[kept], columns[kept])), shared.shape))
    return sparse.vstack(blocks).tocsr()


def usage_classes(uses: Mapping[str, Counter[str]]) -> list[frozenset[str]]:
    """Groups of concepts that are used alike, small and large. `uses` counts each concept's roles; "" is its total."""
    profiles: dict[tuple[float, ...], list[str]] = {}
    names = sorted({name for counts in uses.values() for name in counts} - {""})
    for concept, counts in sorted(uses.items()):
        profile = tuple(round((counts[name] / counts[""]) ** 0.5, 1) for name in names)
        profiles.setdefault(profile, []).append(concept)
    groups = [frozenset(concepts) for concepts in profiles.values()]
    if len(groups) < 2:
        return groups
    classes = []
    for one, other, distance, _ in linkage(np.array(list(profiles)), "average"):
        pair = groups[int(one)], groups[int(other)]
        groups.append(pair[0] | pair[1])
        classes += [group for group in pair if len(group) > 1 and distance > SETTINGS.distinct_use]
    return classes or groups[-1:]

"""The conditional random field, and the search for its likeliest paths that make a well-formed record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.lenient.copying import recased
from arcspeak_server.lenient.records.forward_backward import Batch, Matrix, Potentials
from arcspeak_server.lenient.records.labels import LabelInventory
from arcspeak_server.lenient.records.lattices import ROWS_PER_WORD, Arc, Lattice, lattice_of
from arcspeak_server.lenient.records.places import ITEM, Link, Path, Place
from arcspeak_server.lenient.sentences import Sentence

LEAST_CHANCE = 0.002
SPARE_ARCS = 25
"""The search goes over arcs with such a chance, and at most one for each word and so many more."""
WIDTH = 8
"""The paths kept at each arc."""


class _Partial(NamedTuple):
    """The start of a path."""

    score: float
    arcs: tuple[Arc, ...]
    filled: frozenset[Path]
    """What the top object and the open list items have so far."""


@dataclass(frozen=True, eq=False)
class Crf:
    """Finds a record's values in a sentence. Beside the weights of features, it has the other `Potentials`."""

    inventory: LabelInventory
    features: tuple[str, ...]
    weights: NDArray[np.float16]
    """By feature and label. An extra last row, of zeros, serves every unknown feature."""
    sources: Matrix
    moves: Matrix

    def paths(self, sentence: Sentence, tag: str) -> list[tuple[float, list[Link]]]:
        """The likeliest ways to find values in a sentence, each with the log of its chance. None fills a key twice."""
        lattice = lattice_of(self.inventory, sentence, tag)
        numbers = [self._numbers.get(feature, -1) for row in lattice.rows for feature in row]
        cuts = np.cumsum([0, *map(len, lattice.rows[:-1])])
        scores = Potentials(np.add.reduceat(self._table[numbers], cuts), self.sources, self.moves)
        batch = Batch([lattice], len(self.inventory.labels))
        arc_scores = batch.arc_scores(scores)
        chances, (total,) = batch.chances(scores, arc_scores)
        likely = np.argsort(-chances.arcs, kind="stable")[: lattice.length + SPARE_ARCS]
        likely = np.sort(likely[chances.arcs[likely] > LEAST_CHANCE])
        arcs = zip(*(column[likely].tolist() for column in (lattice.starts, lattice.ends, lattice.labels)), strict=True)
        skips = scores.rows[: ROWS_PER_WORD * lattice.length : ROWS_PER_WORD]
        skipped = np.vstack([np.zeros(len(self.moves)), skips.cumsum(0, dtype=float)]).T.tolist()
        found = self._search(list(zip(arcs, arc_scores[likely].tolist(), strict=True)), skipped)
        return [(path.score - float(total), list(self._links(sentence, lattice, path.arcs[:-1]))) for path in found]

    def _search(self, arcs: Sequence[tuple[Arc, float]], skipped: list[list[float]]) -> list[_Partial]:
        """The arcs are in order. `skipped` is the score of skipping, while waiting for a label, all up to a place."""
        length, last = len(skipped[0]) - 1, len(skipped) - 1
        reached = [(0, last, [_Partial(0.0, (), frozenset())])]
        for arc, score in [*arcs, ((length, length, last), 0.0)]:
            start, end, number = arc
            label, moves, skips = self.inventory.labels[number], self._moves_to[number], skipped[number]
            path, opens, within = label.path, label.opens, label.within
            ways = [
                (partial.score + score + moves[before] + skips[start] - skips[done], partial)
                for done, before, partials in reached
                if done <= start
                for partial in partials
                if (opens or path not in partial.filled)
                and (not within or within in partial.filled)
                and label.rivals.isdisjoint(partial.filled)
            ]
            own = frozenset(path[: depth + 1] for depth in range(len(path)))
            partials = [
                _Partial(
                    total,
                    (*it.arcs, arc),
                    own.union(old for old in it.filled if not opens or old[:opens] != path[:opens]),
                )
                for total, it in nlargest(WIDTH, ways, key=itemgetter(0))
            ]
            reached.append((end, number, partials))
        return reached[-1][2]

    def _links(self, sentence: Sentence, lattice: Lattice, arcs: Sequence[Arc]) -> Iterator[Link]:
        """The values along a path, each at its place. A label that opens an item gets the list's next index."""
        last_items: dict[Place, int] = {}
        for start, end, number in arcs:
            path, opens, slot, _ = self.inventory.labels[number]
            place: Place = ()
            for depth, step in enumerate(path, 1):
                if step == ITEM:
                    step = last_items[place] = last_items[place] + (depth == opens) if place in last_items else 0
                place = (*place, step)
            found, words = lattice.values.get((start, end, number)), sentence.words[start:end]
            if found and not (slot.verbatim and (start, end) in sentence.spellings(found.value)):
                yield Link(start, end, place, found.value)
            else:
                new = not found or words not in self.inventory.phrases.senses
                yield Link(start, end, place, recased(sentence.quote(start, end), slot.casing), new)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features)}

    @cached_property
    def _table(self) -> Matrix:
        return self.weights.astype(np.float32)

    @cached_property
    def _moves_to(self) -> list[list[float]]:
        moves: list[list[float]] = self.moves.T.tolist()
        return moves

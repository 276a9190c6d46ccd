"""Takes out of a tree's new sets the values that it does not need there, on either side.

A tree that first asks whether the subject is "I", "we" or "child", because "children" is common, and then whether it is
plural, describes its cases as well without "child". With it, it would say "the child sleep".

Likewise, a noun that was only met with "ein" fits beside those with "der" as well as beside those with "das". Its
gender is unknown, and not that of the many.
"""

import numpy as np

from arcspeak_server.atn.choices import Question
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, Flags
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown, Split
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Division
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Integers
from arcspeak_server.learners.corpus.graphs.decisions.splits import Splitter


class Trimmer:
    def __init__(self, cases: Cases, splitter: Splitter) -> None:
        self._cases, self._splitter = cases, splitter
        self._lexemes, self._endings = splitter.lexemes[splitter.kinds], splitter.endings[0][splitter.kinds]

    def trimmed(self, tree: Grown, rows: Integers) -> Grown:
        """`rows` are the cases that now come to it."""
        if not tree.split:
            return tree if np.array_equal(rows, tree.rows) else Grown(rows, round(self._splitter.cost(rows), 6))
        split = self._narrowed(tree.split, rows, tree.sides[1]) if tree.split.is_new else tree.split
        yes = self._answers(split)[rows]
        if yes.all() or not yes.any():
            return self.trimmed(tree.sides[not yes.any()], rows)
        sides = self.trimmed(tree.sides[0], rows[yes]), self.trimmed(tree.sides[1], rows[~yes])
        if (
            split.register.name == "concept"
            and not sides[0].split
            and (split.is_new or len(split.division.inside) == 1)
        ):
            inside, outside = split.division
            split = split._replace(
                division=Division(inside, outside - (self._idle(split, rows[~yes], sides[0]) - {""}))
            )
        return Grown(rows, round(split.price + sides[0].cost + sides[1].cost, 6), split, sides)

    def _narrowed(self, split: Split, rows: Integers, other_side: Grown) -> Split:
        idle = self._idle(split, rows[self._answers(split)[rows]], other_side)
        return split._replace(division=Division(split.division.inside - idle, split.division.outside | idle))

    def _idle(self, split: Split, rows: Integers, other_side: Grown) -> frozenset[str]:
        """The values whose every case among these would fit the other side too, unless all would."""
        leaves = [it for it in other_side.reached_by(rows, self._answers) if not it[0].split]
        misfits = np.concatenate([own[~self._fit(own, leaf.rows)] for leaf, own in leaves])
        needed = self._cases.values_in(split.register, misfits)
        return self._cases.values_in(split.register, rows) - needed if needed else frozenset()

    def _fit(self, rows: Integers, leaf: Integers) -> Flags:
        """Whether a leaf has each case's outcome or, if it lacks that lexeme, gives all its others the same ending."""
        kinds, endings = self._splitter.kinds, self._endings
        is_regular = (endings[rows] == endings[leaf[0]]) & (endings[leaf] == endings[leaf[0]]).all()
        return np.where(
            np.isin(self._lexemes[rows], self._lexemes[leaf]), np.isin(kinds[rows], kinds[leaf]), is_regular
        )

    def _answers(self, split: Split) -> Flags:
        return self._cases.answers(Question(split.register, split.division.inside))

"""What it costs to describe some cases as one leaf, and what each question that could split them would save.

An outcome is a form of a lexeme. A leaf is cheap when each lexeme has one form in it, and when those forms end alike.
Two endings cost more if a lexeme keeps them apart elsewhere, since they then belong to two cells and not two classes.
With many lexemes, leaves are thus the cells of a paradigm. With one, this is an ordinary classifier. Costs are in nats.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from arcspeak_server.atn.choices import Register
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, Flags
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Division, Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats, Integers, numbered, run_openers
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


class Outcome(NamedTuple):
    lexeme: str
    form: str
    endings: tuple[str, ...]
    """The form's affix, as seen in one or more ways."""
    rivals: tuple[tuple[str, ...], ...] = ()
    """Those of the lexeme's other forms."""


class Offers(NamedTuple):
    """The best questions for some cases, as arrays that run side by side."""

    gains: Floats
    prices: Floats
    columns: Integers
    insides: Flags
    """Of each, which of the `present` answers mean yes."""
    divisions: Integers
    """Of each, the position of the known division that it uses, or else `SINGLE` or `NEW`."""
    present: Integers
    """The answers that the cases have. An answer is one value in one column."""


SINGLE, NEW = -1, -2


class Splitter:
    def __init__(
        self, cases: Cases, outcomes: Sequence[Outcome], knowledge: Knowledge, key: Register | None, variety: float
    ) -> None:
        """`variety` is the odds that a lexeme's second use in a leaf has another form than its first."""
        self.outcomes = sorted(set(outcomes))
        places = {outcome: place for place, outcome in enumerate(self.outcomes)}
        self.kinds = np.array([places[outcome] for outcome in outcomes])
        self.lexemes = numbered(it.lexeme for it in self.outcomes)[0]
        self.endings = [numbered(own)[0] for own in zip(*(it.endings for it in self.outcomes), strict=True)]
        """These two are by kind of outcome, and `kinds` gives each case's."""
        self._rivals = [_rivals(self.outcomes, way) for way in range(len(self.endings))]
        self.key, self._knowledge, self._variety = key, knowledge, variety
        counts = np.arange(len(outcomes) + 1)
        self._rising, self._factorial = gammaln(counts + variety) - gammaln(variety), gammaln(counts + 1.0)
        self._lowered = np.concatenate([[0], self._factorial[:-1]])
        self._number_answers(cases, knowledge)

    def _number_answers(self, cases: Cases, knowledge: Knowledge) -> None:
        varying = np.flatnonzero((cases.numbers != cases.numbers[0]).any(0)).tolist()
        self.registers = [cases.registers[column] for column in varying]
        self.values = [value for column in varying for value in cases.values[column]]
        sizes = [len(cases.values[column]) for column in varying]
        self._blanks = np.cumsum([0, *sizes])[:-1]
        """Of each column, the answer that is the empty text."""
        self.answers = cases.numbers[:, varying] + self._blanks.astype(np.int32)
        filled = np.sort(np.where(self.answers == self._blanks, len(self.values), self.answers), 1)
        self._filled = filled[:, : (filled < len(self.values)).sum(1).max()].astype(np.int64)
        """Each case's other answers, which are few. Rows are padded with a number that is no answer."""
        self.column_of = np.repeat(np.arange(len(varying)), sizes)
        self._prices = np.array([knowledge.price(register) for register in self.registers])
        self.divisions: list[Division] = []
        columns, insides, unknowns, start = [], [], [], 0
        for column, (register, size) in enumerate(zip(self.registers, sizes, strict=True)):
            numbers = {value: start + at for at, value in enumerate(self.values[start : start + size]) if value}
            for division in knowledge.divisions.get(register.name, ()) if size > 2 else ():
                if len(inside := division.inside & numbers.keys()) > 0:
                    self.divisions.append(division)
                    columns.append(column)
                    insides.append([numbers[it] for it in inside])
                    unknowns.append([numbers[it] for it in numbers.keys() - division.inside - division.outside])
            start += size
        self._known_columns = np.array(columns, np.int64)
        self._known_prices = np.array([knowledge.price_of_division(it) for it in self.divisions])
        self._known, self._unknown = (_marked(it, len(self.values)) for it in (insides, unknowns))

    def cost(self, rows: Integers) -> float:
        counts = np.bincount(self.kinds[rows])
        kinds = counts.nonzero()[0]
        return float(self._costs(counts[None, kinds], kinds)[0])

    def is_pure(self, rows: Integers) -> bool:
        return bool(run_openers(self.lexemes[np.bincount(self.kinds[rows]).nonzero()[0]]).all())

    def classes(self, rows: Integers) -> list[tuple[Register, Division, float, Flags]]:
        """A few ways to part the lexemes, each with its price and the rows that say yes.

        One is by whether their forms are unlike each other. The others are the known classes that part them best.
        """
        kinds, places = np.unique(self.kinds[rows], return_inverse=True)
        outcomes = [self.outcomes[kind] for kind in kinds.tolist()]
        starts: dict[str, set[str]] = defaultdict(set)
        for lexeme, form, *_ in outcomes:
            starts[lexeme].add(form[:1])
        if not self.key or len(starts) < 4:
            return []
        unlike = frozenset(lexeme for lexeme, own in starts.items() if len(own) > 2)
        known = {
            it.inside.intersection(starts): it
            for it in reversed(self._knowledge.divisions.get(self.key.name, ()))
            if starts.keys() <= it.inside | it.outside
        }
        evenness = {inside: abs(2 * sum(it.lexeme in inside for it in outcomes) - len(outcomes)) for inside in known}
        divisions = [
            (known[it], self._knowledge.price_of_division(known[it]))
            for it in sorted(known, key=evenness.__getitem__)[: SETTINGS.classes_tried]
        ]
        found = []
        for division, price in [(Division(unlike, frozenset(starts) - unlike), SETTINGS.new_set), *divisions]:
            yes = np.array([it.lexeme in division.inside for it in outcomes])[places]
            if yes.any() and not yes.all():
                found.append((self.key, division, price + self._knowledge.price(self.key), yes))
        return found

    def _costs(self, counts: Integers, kinds: Integers) -> Floats:
        """Of each row of counts by kind of outcome, as Chinese restaurant processes: for forms, and for endings."""
        met = counts > 0
        starts = run_openers(self.lexemes[kinds]).nonzero()[0]
        costs: Floats = self._rising[np.add.reduceat(counts, starts, 1)].sum(1) - self._lowered[counts].sum(1)
        costs -= met.sum(1) * np.log(self._variety)
        for endings, rivals in zip(self.endings, self._rivals, strict=True):
            if len(starts) == 1 and len(self.endings) == 1:
                costs += met.sum(1) * np.log(endings.max() + 1.0) + self._factorial[met.sum(1)]
                break
            order = np.argsort(endings[kinds], kind="stable")
            groups = run_openers(endings[kinds][order]).nonzero()[0]
            types = np.add.reduceat(met[:, order].astype(np.int64), groups, 1)
            spelled = (types > 0).sum(1) * np.log(endings.max() + 1.0)
            costs += (self._factorial[types.sum(1)] - self._lowered[types].sum(1) + spelled) / len(self.endings)
            if len(starts) > 1:
                others = types.astype(np.float32) @ rivals[endings[kinds][order][groups]][:, kinds[order]]
                alike = np.repeat(types, np.diff(groups, append=len(order)), 1)
                costs += SETTINGS.blur * (met[:, order] * others / (others + alike + 1e-9)).sum(1) / len(self.endings)
        return costs

    def offers(self, rows: Integers) -> Offers | None:
        is_met = np.bincount(own := self.kinds[rows]) > 0
        kinds, outcomes = is_met.nonzero()[0], (is_met.cumsum() - 1)[own]
        if len(kinds) == 1 or not self.registers:
            return None
        totals = np.bincount(outcomes)
        present, table = self._counted(rows, outcomes, totals)
        if not len(present):
            return None
        columns = self.column_of[present]
        variety = np.bincount(columns, minlength=len(self.registers))
        singles = np.flatnonzero((variety[columns] > 2) | run_openers(columns[::-1])[::-1])
        members, owners, prices, divisions = self._sets(present, table, kinds, totals, variety)
        counts = np.vstack([table[singles], (members @ table.astype(np.float32)).astype(np.int64)])
        owners, divisions = (
            np.concatenate([columns[singles], owners]),
            np.concatenate([np.full(len(singles), SINGLE), divisions]),
        )
        prices = np.concatenate([np.log(np.maximum(variety[columns[singles]] - 1, 1)), prices]) + self._prices[owners]
        gains = self._gains(counts, totals, kinds)
        best = np.argsort(np.round(prices - gains, 6), kind="stable")[: SETTINGS.most_offers]
        best = best[np.isfinite(gains[best])]
        insides = np.zeros((len(best), len(present)), bool)
        is_single = best < len(singles)
        insides[is_single, singles[best[is_single]]] = True
        insides[~is_single] = members[best[~is_single] - len(singles)] > 0
        return Offers(gains[best], prices[best], owners[best], insides, divisions[best], present) if len(best) else None

    def _counted(self, rows: Integers, outcomes: Integers, totals: Integers) -> tuple[Integers, Integers]:
        """The answers that some of these cases have and some lack, and how many of each outcome have each."""
        answers, width = self._filled[rows], len(totals)
        uses = np.bincount(answers.ravel(), minlength=len(self.values) + 1)[:-1]
        uses[self._blanks] = len(rows) - np.add.reduceat(uses, self._blanks)
        present = np.flatnonzero((uses > 0) & (uses < len(rows)))
        places = np.full(len(uses) + 1, len(present) * width)
        places[present] = np.arange(len(present)) * width
        cells = (places[answers] + outcomes[:, None]).ravel()
        table = np.bincount(cells, minlength=(len(present) + 1) * width).reshape(-1, width)[:-1]
        if len(firsts := run_openers(self.column_of[present]).nonzero()[0]):
            table[firsts] += totals - np.add.reduceat(table, firsts)  # nothing, unless a column's first is its blank
        return present, table

    def _gains(self, counts: Integers, totals: Integers, kinds: Integers) -> Floats:
        """Minus infinity for a question that neither saves anything nor parts two forms of a lexeme."""
        _, first, back = np.unique(counts @ _mixers(len(kinds)), return_index=True, return_inverse=True)
        yes = counts[first]
        costs = self._costs(np.vstack([totals, yes, totals - yes]), kinds)
        gains = costs[0] - costs[1 : len(yes) + 1] - costs[len(yes) + 1 :]
        lexemes = self.lexemes[kinds]
        rivals = np.bincount(lexemes)[lexemes] > 1
        parts = ((yes[:, rivals] > 0) != (yes[:, rivals] < totals[rivals])).any(1)
        sizes = yes.sum(1)
        found: Floats = np.where((parts | (gains > 0)) & (sizes > 0) & (sizes < totals.sum()), gains, -np.inf)[back]
        return found

    def _sets(
        self, present: Integers, table: Integers, kinds: Integers, totals: Integers, variety: Integers
    ) -> tuple[Floats, Integers, Floats, Integers]:
        """Known sets, and new ones: the values that ever, or mostly, go with one of the commonest endings."""
        known = self._known[:, present]
        live = np.flatnonzero(known.any(1) & (variety[self._known_columns] > 2))
        prices = self._known_prices[live] + SETTINGS.unknown_member * self._unknown[live][:, present].sum(1)
        endings = self.endings[0][kinds]
        commonest = np.argsort(-np.bincount(endings, totals), kind="stable")[
            : min(SETTINGS.set_endings, len(set(endings)))
        ]
        takes = (table @ (endings[:, None] == commonest)).T
        wide = np.flatnonzero(variety > 3)
        ways = np.vstack([takes > 0, 2 * takes > table.sum(1)])
        new = (ways[None] & (self.column_of[present] == wide[:, None])[:, None]).reshape(-1, len(present))
        owners = np.repeat(wide, len(ways))
        sizes, values = new.sum(1), variety[owners]
        useful = (sizes > 1) & (sizes < values - 1)
        sizes, values = sizes[useful], values[useful]
        naming = SETTINGS.new_set + gammaln(values + 1) - gammaln(sizes + 1) - gammaln(values - sizes + 1)
        return (
            np.vstack([known[live], new[useful]]).astype(np.float32),
            np.concatenate([self._known_columns[live], owners[useful]]),
            np.concatenate([prices, naming]),
            np.concatenate([live, np.full(len(naming), NEW)]),
        )


def _rivals(outcomes: Sequence[Outcome], way: int) -> Floats:
    """By ending and outcome, 1 if another form of its lexeme has that ending."""
    numbers = numbered(it.endings[way] for it in outcomes)[1]
    rows = [
        [numbers[end] for end in {own[way] for own in it.rivals} - {it.endings[way]} if end in numbers]
        for it in outcomes
    ]
    return _marked(rows, len(numbers)).T.astype(np.float32)


def _marked(rows: Sequence[Sequence[int]], width: int) -> Flags:
    matrix = np.zeros((len(rows), width), bool)
    for own, columns in zip(matrix, rows, strict=True):
        own[columns] = True
    return matrix


@cache
def _mixers(count: int) -> Integers:
    """Multipliers that give unequal rows of counts unequal sums."""
    return np.random.default_rng(0).integers(1 << 40, size=count)

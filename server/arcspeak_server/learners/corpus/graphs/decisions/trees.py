"""A committee of decision trees, each a short description of the same cases.

The trees are drawn at random, short ones more often, so they stand for all the explanations that the cases leave open.
Where they agree about a new case, the lessons settle it. The draws are seeded.
"""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from arcspeak_server.atn.choices import CONCEPT, LINK, Question, Register
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, Flags
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown, Split
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Division, Finding, Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Integers
from arcspeak_server.learners.corpus.graphs.decisions.splits import NEW, SINGLE, Offers, Outcome, Splitter
from arcspeak_server.learners.corpus.graphs.decisions.trimming import Trimmer
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


class Committee(NamedTuple):
    trees: tuple[tuple[float, Grown], ...]
    """Each with its share of the vote."""

    @property
    def best(self) -> Grown:
        return max(self.trees, key=lambda it: it[0])[1]

    def splits(self) -> Iterator[tuple[float, Split]]:
        return ((vote, part.split) for vote, tree in self.trees for part in tree.parts() if part.split)

    def findings(self) -> list[Finding]:
        return [
            Finding(it.register, it.division, vote * min(1, it.saving / 3), it.is_new)
            for vote, it in self.splits()
            if it.saving > 0
        ]


def committee(
    cases: Cases,
    outcomes: Sequence[Outcome],
    knowledge: Knowledge,
    size: int,
    key: Register | None = None,
    variety: float = SETTINGS.varieties[0],
    seed: int = 0,
) -> Committee:
    rows = np.arange(len(cases))
    if (
        not outcomes
        or len({outcome.endings for outcome in outcomes}) == 1
        and len(set(outcomes)) == len({it.lexeme for it in outcomes})
    ):
        return Committee(((1.0, Grown(rows, 0.0)),))
    splitter = Splitter(cases, outcomes, knowledge, key, variety)
    trimmer = Trimmer(cases, splitter)
    grower = _Grower(splitter, seed)
    if key == CONCEPT and (split := _word_classes(cases, knowledge.modifiers)):
        yes = cases.answers(Question(split.register, split.division.inside))
        sides = [[trimmer.trimmed(it, own) for it in grower.draws(own, size)] for own in (rows[yes], rows[~yes])]
        trees = [Grown(rows, it[0].cost + it[1].cost, split, it) for it in zip(*sides, strict=True)]
    else:
        trees = [trimmer.trimmed(it, rows) for it in grower.draws(rows, size)]
    least = min(tree.cost for tree in trees)
    votes: dict[object, tuple[float, Grown]] = {}
    for tree in trees:
        shape = tuple(part.split and part.split[:2] for part in tree.parts())
        votes[shape] = (
            votes.get(shape, (0.0,))[0] + exp((least - tree.cost) / (SETTINGS.vote_heat + 0.03 * least)),
            tree,
        )
    total = sum(vote for vote, _ in votes.values())
    kept = [(vote, tree) for vote, tree in votes.values() if vote > 0.02 * total]
    total = sum(vote for vote, _ in kept)
    return Committee(tuple((round(vote / total, 4), tree) for vote, tree in kept))


def _word_classes(cases: Cases, modifiers: frozenset[str]) -> Split | None:
    """The first question for heads. Adjectives have cells of their own, which the cases are too few to show.

    It is about the link if that tells, since a word that was taught alone may be of either class.
    """
    is_modifier = cases.answers(Question(CONCEPT, modifiers))
    if is_modifier.all() or not is_modifier.any():
        return None
    for register in (it for it in (LINK, CONCEPT) if it in cases.columns):
        division = Division(*(cases.values_in(register, np.flatnonzero(it)) for it in (is_modifier, ~is_modifier)))
        if division.inside.isdisjoint(division.outside):
            break
    return Split(register, division, 0.0, False, parts_words=True)


class _Grower:
    def __init__(self, splitter: Splitter, seed: int) -> None:
        self._splitter, self._random = splitter, np.random.default_rng(seed)
        self._known: dict[bytes, tuple[Grown, Offers | None]] = {}
        self._shortest: dict[bytes, Grown] = {}
        self._splits: dict[tuple[bytes, int], tuple[Split, Integers, Integers]] = {}

    def draws(self, rows: Integers, count: int) -> list[Grown]:
        """Each tree is drawn from the one before, once the first has had time to become short."""
        self._shortest = {}
        tree, drawn = self._by_classes(rows, SETTINGS.class_levels), []
        for _ in range(SETTINGS.settling + count):
            tree = self._redraw(tree, len(self._known) + SETTINGS.work)
            drawn.append(tree)
        return drawn[SETTINGS.settling :]

    def _by_classes(self, rows: Integers, levels: int) -> Grown:
        """To ask first for a class of lexemes gains nothing at once, but spares nouns all that pronouns need."""
        best = self._grow(rows, 0.0)
        if not levels or not best.split:
            return best
        for register, division, price, yes in self._splitter.classes(rows):
            split, sides = (
                Split(register, division, price, False),
                [self._grow(it, 0.0, 1) for it in (rows[yes], rows[~yes])],
            )
            best = min(best, self._over(self._known[rows.tobytes()][0], split, sides), key=lambda it: it.cost)
        if best.split and best.split.register == self._splitter.key:
            best = self._over(
                self._known[rows.tobytes()][0], best.split, [self._by_classes(it.rows, levels - 1) for it in best.sides]
            )
        return self._kept(best)

    def _grow(self, rows: Integers, debt: float, depth: int = 0, taste: float = 0.0) -> Grown:
        key = rows.tobytes()
        if depth and key in self._shortest:
            return self._shortest[key]
        if key not in self._known:
            self._known[key] = Grown(rows, round(self._splitter.cost(rows), 6)), self._splitter.offers(rows)
        leaf, offers = self._known[key]
        if offers is None or depth > SETTINGS.deepest:
            return leaf
        draws = len(self._splitter.registers)
        liking, luck = np.exp(self._random.normal(0, taste, draws)), self._random.gumbel(size=draws)
        gains = np.where(
            offers.gains > 0,
            offers.gains * liking[offers.columns] / (1 + SETTINGS.wariness * offers.prices),
            offers.gains,
        )
        best = int(np.round(gains - offers.prices + luck[offers.columns], 6).argmax())
        debt = max(0.0, debt + offers.prices[best] - offers.gains[best])
        if debt > SETTINGS.patience or (debt and self._splitter.is_pure(rows)):
            return leaf
        if (key, best) not in self._splits:
            self._splits[key, best] = self._split(rows, offers, best)
        split, *sides = self._splits[key, best]
        return self._kept(self._over(leaf, split, [self._grow(side, debt, depth + 1, taste / 2) for side in sides]))

    def _kept(self, tree: Grown) -> Grown:
        key = tree.rows.tobytes()
        if key not in self._shortest or tree.cost < self._shortest[key].cost:
            self._shortest[key] = tree
        return tree

    def _over(self, leaf: Grown, split: Split, sides: Sequence[Grown]) -> Grown:
        """The question, unless the leaf alone is shorter."""
        cost = round(split.price + sides[0].cost + sides[1].cost, 6)
        if cost > leaf.cost + self._random.logistic():
            return leaf
        return Grown(leaf.rows, cost, split._replace(saving=leaf.cost - cost), tuple(sides))

    def _redraw(self, tree: Grown, limit: int) -> Grown:
        """Once the limit of work is passed, only sets of cases that were searched before are drawn again."""
        if not tree.split and self._splitter.is_pure(tree.rows):
            return tree
        rival = self._grow(tree.rows, 0.0, taste=SETTINGS.taste * (len(self._known) < limit))
        if rival.cost < tree.cost + SETTINGS.heat * self._random.exponential():
            tree = rival
        if not tree.split:
            return tree
        sides = [self._redraw(side, limit) for side in tree.sides]
        cost = round(tree.split.price + sides[0].cost + sides[1].cost, 6)
        return self._kept(
            Grown(tree.rows, cost, tree.split._replace(saving=tree.split.saving + tree.cost - cost), tuple(sides))
        )

    def _split(self, rows: Integers, offers: Offers, index: int) -> tuple[Split, Integers, Integers]:
        splitter, column, kind = self._splitter, offers.columns[index], offers.divisions[index]
        own = splitter.column_of[offers.present] == column
        inside, outside = (offers.present[it] for it in (offers.insides[index], own & ~offers.insides[index]))
        if kind == NEW and len(inside) > len(outside):  # a value that no lesson has goes with the many
            inside, outside = outside, inside
        division = Division(*(frozenset(splitter.values[it] for it in side.tolist()) for side in (inside, outside)))
        if kind not in (NEW, SINGLE):
            known = splitter.divisions[kind]
            division = Division(known.inside, known.outside | (division.outside - {""}))
        yes: Flags = np.isin(splitter.answers[rows, column], inside)
        return (
            Split(splitter.registers[column], division, float(offers.prices[index]), kind == NEW),
            rows[yes],
            rows[~yes],
        )

"""Chooses among a reader's proposals and says how sure that is, from trials on lessons that the reader had not seen.

A *near miss* is a sentence that looks like a lesson and means something else, such as "don't turn on the fan".

The confidence is a product of two chances. That the reading is right, if the sentence is like the lessons, is a
logistic function of its lead and its evidence. But lessons hold no near misses, so the trials cannot teach that an
unknown word may be a "not". That the sentence is no near miss follows by Bayes's rule from how rare each of its `Signs`
was in the trials: an unknown word is alarming where the lessons have few, and less so where they are full of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.lenient.classifiers import Floats
from arcspeak_server.lenient.proposals import Prior
from arcspeak_server.lenient.signs import NEAR_MISSES, Signs

COMMONEST = 0.25
"""No sign counts as commoner than this, bar those that any new sentence shows. With few lessons, all are common."""
BASE, LEAD, UNFIT = -0.3, 0.7, 0.7
"""The first weights of a constant, the log odds against rivals, and the log of the share that fits the schema."""
RANK_FIRMNESS, TRUST_FIRMNESS = 3.0, 2.0
"""How many trials, roughly, the first weights are worth."""
FULL_COURSE = 0.25
"""Added to the log odds, since the reader that is kept has a third more lessons than those that were tried."""
_FLOOR = 0.002
"""Added to shares, so that their logs and ratios stay finite."""


class ProposalTable(NamedTuple):
    """The proposals for one sentence, as numbers."""

    features: Floats
    """A row for each: its evidence, and then its `Signs`."""
    meanings: NDArray[np.intp]
    """For each, the row of the first proposal of the same meaning."""
    valid: NDArray[np.bool_]
    """Whether each keeps to the schema. At least one does."""


class Trial(NamedTuple):
    """What a reader proposed for a lesson that it had not seen, and which of the proposals have the right meaning."""

    table: ProposalTable
    right: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Calibration:
    ranking: Floats
    """The weights of a proposal's features in its score."""
    trust: Floats
    """The weights in the log odds that the best one is right: `BASE`, `LEAD`, `UNFIT`, and then its features."""
    rates: Floats
    """The share of right readings that show each of the `Signs`."""

    def confidences(self, table: ProposalTable) -> list[tuple[int, float]]:
        """The row of the best proposal of each meaning, with its confidence. The best is first."""
        rows, shares, summary = _choose(table, self.ranking)
        right = 1 / (1 + np.exp(-np.clip(summary @ self.trust, -30, 30)))
        if len(rows) > 1:
            right = min(right, 1 / (1 + (shares[1] / shares[0]) ** 2))  # a near tie is an even chance, whatever else
        signs = table.features[rows[0], -len(NEAR_MISSES) :] > 0
        ordinary = 1 / np.prod(1 + signs * np.array(NEAR_MISSES) / self.rates)
        others = shares[1:] * min(right / shares[0], (1 - right) / (1 - shares[0] + _FLOOR))
        return list(zip(rows, (ordinary * np.array([right, *others])).tolist(), strict=True))


def calibrate(trials: Sequence[Trial], priors: Sequence[Prior]) -> Calibration:
    """`priors` has one for each column of the proposals' features."""
    ranking, trust = np.array(priors).T
    trust = np.array([BASE, LEAD, UNFIT, *trust])
    if solved := [it for it in trials if (it.right & it.table.valid).any()]:
        ranking = _fit_ranking(solved, ranking)
    chosen = [_choose(it.table, ranking) for it in trials]
    summaries = np.array([summary for _, _, summary in chosen]).reshape(-1, len(trust))
    right = np.array([it.right[rows[0]] for it, (rows, _, _) in zip(trials, chosen, strict=True)], bool)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = summaries @ weights
        chances = np.exp(-np.logaddexp(0, -odds))
        return np.logaddexp(0, np.where(right, -odds, odds)).sum(), (chances - right) @ summaries

    trust = _minimum(loss, trust, TRUST_FIRMNESS)
    trust[0] += FULL_COURSE * bool(trials)
    shown = summaries[right, -len(NEAR_MISSES) :] > 0
    rates = (shown.sum(0) + 1) / (len(shown) + 10)
    ceilings = Signs(*[COMMONEST] * len(NEAR_MISSES))._replace(new_values=1, new_pairs=1)
    return Calibration(ranking, trust, np.minimum(rates, ceilings))


def _choose(table: ProposalTable, ranking: Floats) -> tuple[list[int], Floats, Floats]:
    """Ranks the meanings that keep to the schema.

    Gives the best row of each, best first; each one's share of the chances; and, for the first, the numbers from which
    `Calibration.trust` works out the odds that it is right.
    """
    scores = table.features @ ranking
    chances = np.where(table.valid, np.exp(np.clip(scores - scores[table.valid].max(), -200, 0)), 0)
    shares = np.bincount(table.meanings, chances / chances.sum()).astype(float)[table.meanings]
    best = {int(table.meanings[row]): int(row) for row in np.argsort(chances, kind="stable") if table.valid[row]}
    rows = sorted(best.values(), key=lambda row: -shares[row])
    lead = np.log((shares[rows[0]] + _FLOOR) / (1 + _FLOOR - shares[rows[0]]))
    fitting = np.logaddexp.reduce(scores[table.valid]) - np.logaddexp.reduce(scores)
    return rows, shares[rows], np.array([1, lead, *np.clip([fitting, *table.features[rows[0]]], -6, 6)])


def _fit_ranking(trials: Sequence[Trial], prior: Floats) -> Floats:
    """The weights that give the right proposals of each trial the greatest share of the chances."""
    features = np.concatenate([it.table.features[it.table.valid] for it in trials])
    right = np.concatenate([it.right[it.table.valid] for it in trials])
    sizes = [int(it.table.valid.sum()) for it in trials]
    cuts = np.cumsum([0, *sizes[:-1]])

    def log_sum(scores: Floats) -> tuple[float, Floats]:
        totals = np.logaddexp.reduceat(scores, cuts)
        return totals.sum(), np.exp(scores - totals.repeat(sizes)) @ features

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        (all_value, all_slope), (right_value, right_slope) = log_sum(scores), log_sum(np.where(right, scores, -1e9))
        return all_value - right_value, all_slope - right_slope

    return _minimum(loss, prior, RANK_FIRMNESS)


def _minimum(loss: Callable[[Floats], tuple[float, Floats]], prior: Floats, firmness: float) -> Floats:
    """The weights that best balance a loss, given with its gradient, against staying near the prior."""
    from scipy.optimize import minimize

    def penalized(weights: Floats) -> tuple[float, Floats]:
        value, slope = loss(weights)
        return value + firmness * float(((weights - prior) ** 2).sum()), slope + 2 * firmness * (weights - prior)

    return np.asarray(minimize(penalized, prior, jac=True, method="L-BFGS-B").x, float)

"""Fits the search's weights, so that each lesson's meaning leads all others by a margin.

A lesson is read freely, and again held to its meaning, which also picks its anchors. Where the meaning fell out of the
beam, the hypotheses are compared at the step where it lagged most (Huang and others, 2012). Each weight has a variance
that shrinks as it is updated (AROW: Crammer and others, 2009), and the weights are averaged over time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.examples import shuffled
from arcspeak_server.lenient.graphs.cues import UNIT, Part, Scores, Weights
from arcspeak_server.lenient.graphs.observation import Studied
from arcspeak_server.lenient.graphs.options import Options
from arcspeak_server.lenient.graphs.search import Breadth, Hypothesis, Search

PASSES = 4
RIVALS = 3
BREADTH = Breadth(hypotheses=8, options=12, spread=2 * UNIT)
"""The passes, the wrong meanings that a lesson is set against, and the search for them. More is slower and surer."""
CAUTION = 3.0
"""More makes smaller updates, so that an odd lesson does less harm and a rare one teaches less."""
EASY = 0.9 * UNIT
"""A lesson that leads by so much needs no update, and sits out the next pass."""
VARIANCES = {"c": 0.15}
"""At the start, by kind of feature, and 1 for the rest. A word has many runs of letters, so each counts for less."""

_Cell = tuple[str, str]
"""A feature and a label."""


def fit_weights(weights: Weights, examples: Sequence[Studied], hints: Sequence[Scores], progress: Progress) -> None:
    """Changes the weights in place. They are those of the cues that the examples were read with."""
    arow = _Arow(weights)
    rests = [0] * len(examples)
    for turn in range(PASSES):
        for number in shuffled(range(len(examples)), turn):
            progress("learning to build meanings", arow.time, PASSES * len(examples))
            arow.time += 1
            if rests[number] <= turn and arow.study(examples[number], hints[number]) and turn:
                rests[number] = turn + 2
    arow.average()


class _Arow:
    """Updates the weights, one lesson at a time."""

    def __init__(self, weights: Weights) -> None:
        self.time = 0
        self._weights = weights
        self._variances: dict[_Cell, float] = {}
        self._lateness: dict[_Cell, int] = defaultdict(int)
        """Each update times its time, from which the average follows."""

    def study(self, example: Studied, hints: Scores) -> bool:
        """Whether the example was easy."""
        search = Search(Options(example.observed, hints), BREADTH)
        beams = list(search.beams())
        best, *others = beams[-1]
        if best.items == example.items and all(best.score - other.score >= EASY for other in others):
            return True
        for right, wrong in _contests(search.follow(example.items), beams):
            if right.score - wrong.score < UNIT:
                parts: dict[Part, int] = defaultdict(int)
                for sign, hypothesis in (1, right), (-1, wrong):
                    for features, labels in search.parts(hypothesis):
                        for label in labels:
                            parts[features, (label,)] += sign
                overall = example.observed.overall
                hinted = sum(
                    n * hints.get(label, 0) for (features, (label,)), n in parts.items() if features is overall
                )
                self._update(_difference(parts), UNIT - hinted)
        return False

    def average(self) -> None:
        for (feature, label), lateness in self._lateness.items():
            self._weights[feature][label] -= lateness // self.time

    def _update(self, difference: dict[_Cell, int], shortfall: int) -> None:
        """Moves the weights along the difference of features, until the right hypothesis leads by about `shortfall`."""
        spread = CAUTION
        entries = []
        for key, count in difference.items():
            if count:
                feature, label = key
                row = self._weights.setdefault(feature, {})
                variance = self._variances.get(key) or VARIANCES.get(feature[0], 1.0)
                shortfall -= count * row.get(label, 0)
                spread += variance * count * count
                entries.append((key, row, variance, variance * count))
        for key, row, variance, pull in entries if shortfall > 0 else ():
            if step := round(shortfall * pull / spread):
                row[key[1]] = row.get(key[1], 0) + step
                self._lateness[key] += step * self.time
            self._variances[key] = variance - pull * pull / spread


def _contests(right: list[Hypothesis], beams: list[list[Hypothesis]]) -> Iterator[tuple[Hypothesis, Hypothesis]]:
    """Pairs of a right hypothesis and a wrong one that it should lead."""
    items = right[-1].items
    if all(hypothesis.items != items for hypothesis in beams[-1]):
        steps = [(right[min(step, len(right) - 1)], beam[0]) for step, beam in enumerate(beams)]
        lost = [(ours, best) for ours, best in steps if ours.items != best.items]
        yield from sorted(lost, key=lambda pair: pair[0].score - pair[1].score)[:1]
    yield from [(right[-1], hypothesis) for hypothesis in beams[-1] if hypothesis.items != items][:RIVALS]


def _difference(parts: dict[Part, int]) -> dict[_Cell, int]:
    """How many more times the right hypothesis uses each weight than the wrong one."""
    difference: dict[_Cell, int] = defaultdict(int)
    for (features, (label,)), count in parts.items():
        if count:
            for feature in features:
                difference[feature, label] += count
    return difference

"""Which labels and slots a meaning has, judged from its sentence as a whole: a linear SVM for each, all fitted at once.

The method is dual coordinate descent with a squared hinge loss (Hsieh and others, 2008). It converges far better than
the search's own training can in the same time, which is left to learn where the items are and how they fit together.
"""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log
from operator import itemgetter

from arcspeak_server.atn.lenient.cues import UNIT, Features, Scores, Weights, length_scale, presence_share
from arcspeak_server.atn.lenient.items import ATTRIBUTE
from arcspeak_server.atn.lenient.options import AGAIN
from arcspeak_server.learners.cues.examples import Example, shuffled
from arcspeak_server.learners.protocol import Progress

PASSES = 8
TOLERANCE = 0.03
"""More passes, and a smaller error let stand, fit more exactly and more slowly."""
SLACK = 0.05
"""More gives up on odd lessons sooner."""
MOST_LABELS = 300
"""Only the commonest are judged, so that the time for a lesson has a bound. The rest must have an anchor."""
EMPHASIS = {"B": 0.3, "C": 0.3, "K": 2.0}
"""By kind of feature, beside 1 for words. Pairs and runs of letters are many, and kinds of value few and telling."""
TRAINING_SHARE = 0.4
"""How much of their final weight these scores have while the search is trained. More leaves it too little to learn."""
HELD_OUT = 0.7
"""How much of a lesson's own pull is taken off its hints, to stand in for leaving it out. All would overstate that."""
_ONE = 1 << 20
"""Weights are whole numbers, which add up exactly and quickly."""


class Presence:
    """Here a label scores 0 where it is plainly absent, which takes no weights, and 2 where it is plainly present."""

    def __init__(self, examples: Sequence[Example], progress: Progress) -> None:
        self._targets = [dict.fromkeys(_targets(example)) for example in examples]
        rates = _rates([example.evidence.whole for example in examples])
        self._numbers = {feature: number for number, feature in enumerate(rates)}
        self._features = [[(self._numbers[it], rates[it]) for it in example.evidence.whole] for example in examples]
        self._pickers = [itemgetter(*[number for number, _ in features]) for features in self._features]
        self._scales = [length_scale(example.evidence.whole) for example in examples]
        self._norms = [_norm(example.evidence.whole, rates) for example in examples]
        self._orders = [shuffled(range(len(examples)), turn) for turn in range(PASSES)]
        self.hints: list[Scores] = [{} for _ in examples]
        """For each example, about what it would score had it not been among them."""
        self._weights: dict[str, dict[str, int]] = {}
        labels = Counter(label for own in self._targets for label in own).most_common(MOST_LABELS)
        for done, (label, _) in enumerate(labels):
            progress("weighing words", done, len(labels))
            weights, pulls = self._fit(label)
            self._weights[label] = {feature: weight for feature, weight in zip(rates, weights, strict=True) if weight}
            for number, hints in enumerate(self.hints):
                score = self._score(number, weights) - HELD_OUT * self._norms[number] * pulls[number]
                hints[label] = round((score - 1) * presence_share(label) * TRAINING_SHARE * UNIT)

    def add_to(self, weights: Weights) -> None:
        for label, own in self._weights.items():
            for feature, weight in [*own.items(), ("*", -_ONE)]:
                row = weights.setdefault(feature, {})
                row[label] = row.get(label, 0) + round(weight * presence_share(label) * UNIT / _ONE)

    def _score(self, number: int, weights: list[int]) -> float:
        total: int = sum(self._pickers[number](weights))
        return total * self._scales[number] / _ONE

    def _fit(self, label: str) -> tuple[list[int], list[float]]:
        """The weights, and each example's pull on them. Every other pass leaves out the examples that have none."""
        weights = [0] * len(self._numbers)
        pulls = [0.0] * len(self._targets)
        for turn, order in enumerate(self._orders):
            for number in [number for number in order if pulls[number]] if turn % 2 else order:
                present, pull = label in self._targets[number], pulls[number]
                error = 2 * present - self._score(number, weights) - SLACK * pull
                if abs(error) > TOLERANCE:
                    wanted = pull + error / (self._norms[number] + SLACK)
                    pulls[number] = max(wanted, 0.0) if present else min(wanted, 0.0)
                    if step := (pulls[number] - pull) * self._scales[number] * _ONE:
                        for feature, rate in self._features[number]:
                            weights[feature] += int(step * rate)
        return weights, pulls


def _norm(features: Features, rates: dict[str, float]) -> float:
    scale = length_scale(features)
    return fsum([rates[feature] for feature in features]) * scale * scale


def _targets(example: Example) -> list[str]:
    counts = Counter(example.labels)
    slots = [slot for slot, _ in example.items if slot[:1] == ATTRIBUTE]
    return [*counts, *[label + AGAIN for label, count in counts.items() if count > 1], *dict.fromkeys(slots)]


def _rates(sentences: Sequence[Features]) -> dict[str, float]:
    """Squared inverse document frequencies, scaled so that a sentence's add up to 1 on average."""
    counts = Counter(feature for features in sentences for feature in features)
    rates = {
        feature: round(EMPHASIS.get(feature[0], 1.0) * (1 + log((len(sentences) + 1) / (count + 1))) ** 2, 2)
        for feature, count in counts.items()
    }
    mean = fsum([_norm(features, rates) for features in sentences]) / len(sentences)
    return {feature: rate / mean for feature, rate in rates.items()}

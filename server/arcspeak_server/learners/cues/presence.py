"""Which labels and slots a meaning has, judged from its sentence as a whole: a linear SVM for each, all fitted at once.

The method is dual coordinate descent with a squared hinge loss (Hsieh and others, 2008). It converges far better than
the search's own training can in the same time, which is left to learn where the items are and how they fit together.
"""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log

from arcspeak_server.atn.lenient.cues import UNIT, Scores, Weights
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
EMPHASIS = {"C": 0.3, "K": 3.0, "V": 2.0}
"""By kind of feature, beside 1 for words. Runs of letters are many, and known values few and telling."""
TRAINING_SHARE = 0.15
FINAL_SHARE = 0.35
"""The weight of these judgements in the search, as it is trained and afterwards. More suits flat meanings best."""
HELD_OUT = 0.7
"""How much of a lesson's own pull is taken off its hints, to stand in for leaving it out. All would overstate that."""


class Presence:
    """A label scores 1 more than its SVM does, so that it needs no weights where it is plainly absent."""

    def __init__(self, examples: Sequence[Example], progress: Progress) -> None:
        targets = [_targets(example) for example in examples]
        commonest = Counter(label for own in targets for label in own).most_common(MOST_LABELS)
        self._labels = dict(commonest)
        self._targets = [dict.fromkeys(label for label in own if label in self._labels) for own in targets]
        self._features = [example.evidence.whole for example in examples]
        self._rates = _rates(self._features)
        self._norms = [fsum([self._rates[feature] for feature in features]) for features in self._features]
        self._weights: dict[str, dict[str, float]] = {feature: {} for feature in self._rates}
        self._pulls: list[dict[str, float]] = [{} for _ in examples]
        """The dual variables."""
        for turn in range(PASSES):
            for done, number in enumerate(shuffled(range(len(examples)), turn), turn * len(examples)):
                progress("weighing words", done, PASSES * len(examples))
                self._fit(number)

    def hints(self) -> list[Scores]:
        """For each example, about what it would score had it not been among them."""
        hints = []
        for number, (targets, norm) in enumerate(zip(self._targets, self._norms, strict=True)):
            scores = dict.fromkeys(self._labels, 0.0) | self._scores(number)
            for label, pull in self._pulls[number].items():
                scores[label] -= HELD_OUT * norm * (pull if label in targets else -pull)
            hints.append({label: round((score - 1) * TRAINING_SHARE * UNIT) for label, score in scores.items()})
        return hints

    def add_to(self, weights: Weights) -> None:
        for feature, own in [*self._weights.items(), ("*", dict.fromkeys(self._labels, -1.0))]:
            row = weights.setdefault(feature, {})
            for label, weight in own.items():
                row[label] = row.get(label, 0) + round(weight * FINAL_SHARE * UNIT)

    def _scores(self, number: int) -> dict[str, float]:
        scores = dict.fromkeys(self._targets[number], 0.0)
        get = scores.get
        for feature in self._features[number]:
            for label, weight in self._weights[feature].items():
                scores[label] = get(label, 0.0) + weight
        return scores

    def _fit(self, number: int) -> None:
        targets, pulls = self._targets[number], self._pulls[number]
        steps = []
        for label, score in self._scores(number).items():
            pull = pulls.get(label, 0.0)
            shortfall = (2 - score if label in targets else score) - SLACK * pull
            if shortfall > TOLERANCE or (pull and shortfall < -TOLERANCE):
                pulls[label] = max(0.0, pull + shortfall / (self._norms[number] + SLACK))
                steps.append((label, pulls[label] - pull if label in targets else pull - pulls[label]))
        for feature in self._features[number] if steps else ():
            row, rate = self._weights[feature], self._rates[feature]
            for label, step in steps:
                row[label] = row.get(label, 0.0) + step * rate


def _targets(example: Example) -> list[str]:
    counts = Counter(example.labels)
    slots = [slot for slot, _ in example.items if slot[:1] == ATTRIBUTE]
    return [*counts, *[label + AGAIN for label, count in counts.items() if count > 1], *dict.fromkeys(slots)]


def _rates(sentences: Sequence[Sequence[str]]) -> dict[str, float]:
    """Squared inverse document frequencies, scaled so that a sentence's add up to 1 on average."""
    counts = Counter(feature for features in sentences for feature in features)
    rates = {
        feature: round(EMPHASIS.get(feature[0], 1.0) * (1 + log((len(sentences) + 1) / (count + 1))) ** 2, 2)
        for feature, count in counts.items()
    }
    mean = fsum([rates[feature] * count for feature, count in counts.items()]) / len(sentences)
    return {feature: rate / mean for feature, rate in rates.items()}

"""The weights that training starts from: which words seem to express which items, and a few plain expectations.

The first come from IBM model 1 (Brown and others, 1993), run both ways.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, sqrt

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.graphs.cues import UNIT, Weights
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, FORWARD
from arcspeak_server.lenient.graphs.observation import Studied
from arcspeak_server.lenient.graphs.options import ANCHORED, ANY, KNOWN, NEW, NUMBER, SILENT

ROUNDS = 5
"""More rounds sharpen the guess, and let rare words claim more."""
DISCOUNT = 1.0
"""Added to each count that is divided by, so that one meeting proves little."""
WEAKEST = 0.1
"""Weaker associations are dropped. They would only slow the search."""

EXPECTATIONS = {
    "s": {ANY: -0.2},  # an item is seldom silent
    "R": {SILENT: -0.5},  # least of all for a second or third time
    "R2": {SILENT: -0.5},
    "R3": {SILENT: -1.0},
    "f0": {FORWARD + ANCHORED: -0.3, FORWARD + SILENT: -0.5},  # a concept takes the children that it has had
    "~": {ANY: 0.3},  # a value is known, well matched and whole
    "~exact": {ANY: 0.3},
    "~nested": {ANY: -0.3},
    "~new": {ANY: -0.3},
    "~variant": {ANY: -1.0},
    "oc-": {ATTRIBUTE + KNOWN: -0.5, ATTRIBUTE + NEW: -0.5, ATTRIBUTE + NUMBER: -1.0, FORWARD + ANCHORED: -0.7},
    "ou-": {FORWARD + ANCHORED: -0.7},  # a word is used once
    "ou=": {FORWARD + ANCHORED: -0.7},
}
"""By feature and label, in margins. They hold until the lessons say otherwise, which few lessons might never do."""

_Probabilities = dict[tuple[str, str], float]


def first_weights(examples: Sequence[Studied], progress: Progress) -> Weights:
    weights = {
        feature: {label: round(weight * UNIT) for label, weight in row.items()} for feature, row in EXPECTATIONS.items()
    }
    forward = _model_1([(example.observed.words, example.labels) for example in examples], progress)
    backward = _model_1([(example.labels, example.observed.words) for example in examples], progress)
    for (word, label), share in forward.items():
        if word and (strength := sqrt(share * backward[label, word])) > WEAKEST:
            weights.setdefault("w" + word, {})[label] = round(strength * UNIT)
    return weights


def _model_1(pairs: Sequence[tuple[Sequence[str], Sequence[str]]], progress: Progress) -> _Probabilities:
    """How likely each cause is to bring about each effect. The empty string is a cause in every pair."""
    table: _Probabilities = defaultdict(lambda: 1.0)
    for _ in range(ROUNDS):
        counts: _Probabilities = defaultdict(float)
        totals: dict[str, float] = defaultdict(lambda: DISCOUNT)
        for done, (causes, effects) in enumerate(pairs):
            progress("associating words", done, len(pairs))
            for effect in effects:
                shares = [(cause, table[cause, effect]) for cause in ("", *causes)]
                whole = fsum([share for _, share in shares])
                for cause, share in shares:
                    counts[cause, effect] += share / whole
                    totals[cause] += share / whole
        table = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return table

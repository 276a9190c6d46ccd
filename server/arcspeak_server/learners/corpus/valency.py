"""Which paths each head prefers. Any head may take any path of its class; this ranks the readings."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import log
from typing import NamedTuple, cast

from arcspeak_server.learners.corpus.evidence import bits_saved
from arcspeak_server.learners.corpus.paths import Automaton, Transition
from arcspeak_server.learners.corpus.phrases import Is

LEAST_BITS = 5.0
"""What the heads must tell about their paths for their preferences to be kept."""

LIKE_PEERS = 0.9
"""How much of a head's taste for paths that it was never seen in follows the heads that share its own."""

FARFETCHED = 0.02
"""A head is not spoken in a path that it was never seen in, if another path for the same roles is likelier by this
factor: "the cake ate" would be heard as another meaning than "the cake was eaten"."""


class Preference(NamedTuple):
    biases: dict[str, float]
    unsaid: set[str]


def preferences(automaton: Automaton) -> dict[Transition, Preference]:
    arcs = [
        transition
        for state in automaton.states
        for transition in state.transitions.values()
        if transition.step.label and transition.step.label.kind is Is.HEAD
    ]
    pairs = [(phrase.concept, arc) for arc in arcs for phrase in arc.phrases]
    if bits_saved(pairs) < LEAST_BITS:
        return {}
    counts: dict[str, Counter[Transition]] = defaultdict(Counter)
    for concept, arc in pairs:
        counts[concept][arc] += 1
    shares = {concept: {arc: n / found.total() for arc, n in found.items()} for concept, found in counts.items()}
    together: dict[Transition, dict[Transition, float]] = {arc: defaultdict(float) for arc in arcs}
    for share in shares.values():
        for arc, weight in share.items():
            for other, other_weight in share.items():
                together[arc][other] += weight * other_weight
    sizes = {arc: sum(row.values()) for arc, row in together.items()}
    result = {arc: Preference({}, set()) for arc in arcs}
    frames = {arc: Counter(cast(Iterable[Hashable], arc.step.shape)) for arc in arcs}
    rivals = {arc: [other for other in arcs if frames[arc] and frames[other] == frames[arc]] for arc in arcs}
    for concept, found in sorted(counts.items()):
        chances = {}
        for arc in arcs:
            usual = len(arc.phrases) / len(pairs)
            peers = sum(weight * together[own][arc] / sizes[own] for own, weight in shares[concept].items())
            chances[arc] = (found[arc] + LIKE_PEERS * peers + (1 - LIKE_PEERS) * usual) / (found.total() + 1)
            if bias := round(log(chances[arc] / usual), 1):
                result[arc].biases[concept] = bias
        for arc in arcs:
            if not found[arc] and any(chances[arc] < FARFETCHED * chances[other] for other in rivals[arc]):
                result[arc].unsaid.add(concept)
    return result

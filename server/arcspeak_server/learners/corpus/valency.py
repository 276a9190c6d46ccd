"""Which paths each head prefers. Any head may take any path of its class; this only ranks the readings."""

from collections import Counter, defaultdict
from math import log

from arcspeak_server.learners.corpus.evidence import bits_saved
from arcspeak_server.learners.corpus.paths import Automaton, Transition
from arcspeak_server.learners.corpus.phrases import Is

LEAST_BITS = 5.0
"""What the heads must tell about their paths for their preferences to be kept."""

LIKE_PEERS = 0.9
"""How much of a head's taste for paths that it was never seen in follows the heads that share its own."""


def biases(automaton: Automaton) -> dict[Transition, dict[str, float]]:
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
    result: dict[Transition, dict[str, float]] = {arc: {} for arc in arcs}
    for concept in sorted(counts):
        for arc in arcs:
            usual = len(arc.phrases) / len(pairs)
            peers = sum(weight * together[own][arc] / sizes[own] for own, weight in shares[concept].items())
            chance = (counts[concept][arc] + LIKE_PEERS * peers + (1 - LIKE_PEERS) * usual) / (
                counts[concept].total() + 1
            )
            if bias := round(log(chance / usual), 1):
                result[arc][concept] = bias
    return result

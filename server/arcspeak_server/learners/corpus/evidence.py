"""Description length: how the learner weighs a distinction against the chance that it is a coincidence."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import lgamma, log

CONCENTRATION = 0.4
"""How readily a context is believed to have several outcomes. Lower expects rules without exceptions."""

RULE = 6
"""Cases that make a rule which one lesson cannot overturn. Fewer would set aside more that is merely rare."""

_BITS = 1 / log(2)


def bits(counts: Iterable[int], choices: int) -> float:
    """The length of a sequence with these outcome counts, under a Dirichlet prior over so many choices."""
    prior = CONCENTRATION / choices
    total, nats = 0, lgamma(CONCENTRATION)
    for count in counts:
        total += count
        nats += lgamma(count + prior) - lgamma(prior)
    return (lgamma(total + CONCENTRATION) - nats) * _BITS


def bits_saved(pairs: Iterable[tuple[Hashable, Hashable]]) -> float:
    """How much shorter the second members of the pairs are to write for one who knows the first."""
    given: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    pooled: Counter[Hashable] = Counter()
    for (context, outcome), count in Counter(pairs).items():
        given[context][outcome] = count
        pooled[outcome] += count
    if len(pooled) < 2:
        return 0.0
    return bits(pooled.values(), len(pooled)) - sum(bits(counts.values(), len(pooled)) for counts in given.values())

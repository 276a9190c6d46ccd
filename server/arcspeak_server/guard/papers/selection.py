"""Chooses the questions most worth asking, from a sample of what the grammar says.

A doubt is worth its odds of being a fault, times how much of the sample rests on it. A question is worth the doubts
that it would settle, for its length: a short one is easier to answer, and a no to it easier to blame.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import heapify, heappop, heappush

from arcspeak_server.atn import Pair
from arcspeak_server.atn.effort import Check
from arcspeak_server.guard.papers.blame import Blame, overlap
from arcspeak_server.guard.papers.derivations import Derivation
from arcspeak_server.guard.papers.evidence import Doubt, Evidence
from arcspeak_server.guard.papers.sampling import spoken, spoken_sample
from arcspeak_server.meaning import Meaning

SMALLEST_CAP, LARGEST_CAP, BEYOND_MEDIAN = 6, 20, 1
"""A probe's meaning has at most a few more nodes than the median lesson's, within these bounds."""
BREVITY = 2.0
"""The power of its length by which a question's worth is divided."""
REPEATED = 3
"""The words that are added to its length for each concept that it repeats."""
REACH_POWER = 0.5
"""The power of the number of sentences resting on a doubt. Less than one, so that rare faults are found too."""
TOUCHED = 0.15
"""A question with so much of the blame for a no tests it, and no other need do so in the same round."""
SETTLING = 1.0
"""The worth of halving the blame for a no, beside that of the best new question."""


def sample(
    evidence: Evidence, count: int, check: Check, seed: int = 0, given: Sequence[Meaning] = ()
) -> list[Derivation]:
    """The wordings of so many random meanings, or else of those `given`."""
    meanings = [derivation.pair.meaning for derivation in evidence.derivations]
    median = statistics.median_high([len(meaning.concepts) for meaning in meanings] or [0])
    literals = defaultdict(list)
    for meaning in meanings:
        for _, role, value in meaning.attributes:
            literals[role].append(value)
    nodes = min(max(median + BEYOND_MEDIAN, SMALLEST_CAP), LARGEST_CAP)
    atn = evidence.deriver.atn
    results = spoken(atn, given, check) if given else spoken_sample(atn, count, nodes, check, literals, seed)
    return [evidence.deriver.read(Pair(it.sentence, it.meaning), it.steps) for it in results]


def best_questions(
    evidence: Evidence,
    pool: Sequence[Derivation],
    blames: Sequence[Blame],
    is_open: Callable[[Pair, float], bool],
    check: Check,
) -> Iterator[tuple[Derivation, Doubt]]:
    """Each with its chief doubt. A doubt that one question covers adds nothing to the worth of a later one.

    `is_open` says whether a pair may be asked, given the most blame that it shares with any no.
    """
    doubts = []
    for derivation in pool:
        check()
        doubts.append(evidence.doubts(derivation))
    reach = Counter(doubt for found in doubts for doubt in found)
    covered: set[Doubt] = set()
    unsettled = dict(enumerate(blames))

    def novelty(at: int) -> float:
        total = sum(
            math.log1p(it) * reach[doubt] ** REACH_POWER for doubt, it in doubts[at].items() if doubt not in covered
        )
        return float(total / math.pow(_length(pool[at]), BREVITY))

    overlaps = [[overlap(blame, found) for blame in blames] for found in doubts]
    open_ = [at for at, shares in enumerate(overlaps) if is_open(pool[at].pair, max(shares, default=0))]
    scale = max(map(novelty, open_), default=0)

    def worth(at: int) -> float:
        halving = max((4 * overlaps[at][it] * (1 - overlaps[at][it]) for it in unsettled), default=0)
        return novelty(at) + SETTLING * scale * halving

    queue = [(-worth(at), at) for at in open_]
    heapify(queue)
    while queue:
        _, at = heappop(queue)
        if queue and -(now := worth(at)) > queue[0][0]:
            heappush(queue, (-now, at))
        elif fresh := [doubt for doubt in doubts[at] if doubt not in covered]:
            yield pool[at], max(fresh, key=doubts[at].__getitem__)
            covered.update(fresh)
            unsettled = {number: it for number, it in unsettled.items() if overlaps[at][number] < TOUCHED}


def _length(derivation: Derivation) -> int:
    """A concept said twice makes an odd sentence, which an oracle may refuse for its sense."""
    concepts = derivation.pair.meaning.concepts
    return 1 + sum(bool(step.word) for step in derivation.steps) + REPEATED * (len(concepts) - len(set(concepts)))

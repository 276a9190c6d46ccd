"""Shares the blame for each no among the doubts of its derivation, and chooses what to forbid.

A refused sentence has at least one real fault. A doubt that other refused sentences share takes more of the blame, and
one that a later yes has shown takes none.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.guard.papers.derivations import Derivation, Route
from arcspeak_server.guard.papers.evidence import Doubt, Evidence
from arcspeak_server.guard.papers.facts import Fact, Sort
from arcspeak_server.text import shared_start

Blame = dict[Doubt, float]
"""For one no, the probability that each doubt is the fault, greatest first."""
Ban = tuple[tuple[Route, Fact], ...]
"""Facts that may not all hold, each at its route from one phrase."""

UNEXPLAINED = 0.0001
"""The odds that a no has a cause that no doubt names, or is a slip. More would leave more noes without a repair."""
SURE = 0.6
"""The share of the blame that a ban must take. More spares right sentences, and leaves more sibling errors."""
MOST_JOINED = 4
"""Doubts that may be joined in one ban to reach that share."""
SHARED = 4.0
"""By how much a doubt's odds grow for each further no that it would explain."""


def shares(evidence: Evidence, refused: Sequence[Derivation]) -> list[Blame]:
    doubts = [evidence.doubts(derivation) for derivation in refused]
    meanings = defaultdict(set)
    for derivation, found in zip(refused, doubts, strict=True):
        for doubt in found:
            meanings[doubt].add(derivation.pair.meaning)
    result = []
    for found in doubts:
        odds = {doubt: it * SHARED ** min(len(meanings[doubt]) - 1, MOST_JOINED) for doubt, it in found.items()}
        total = sum(odds.values()) + UNEXPLAINED
        result.append({doubt: odds[doubt] / total for doubt in sorted(odds, key=lambda it: -odds[it])})
    return result


def overlap(blame: Blame, doubts: Mapping[Doubt, float]) -> float:
    """The probability that a derivation with these doubts has the same fault."""
    return sum(share for doubt, share in blame.items() if doubt in doubts)


def culprits(blame: Blame) -> list[Doubt]:
    """The fewest doubts of which one is surely the fault. Forbidding them only together is then safe."""
    chosen: list[Doubt] = []
    for doubt in list(blame)[:MOST_JOINED]:
        chosen.append(doubt)
        if sum(blame[it] for it in chosen) >= SURE:
            return chosen
    return []


def ban_of(derivation: Derivation, doubts: Sequence[Doubt]) -> Ban:
    """The doubts' facts, as seen from the lowest phrase that is above them all."""
    anchors = [next(it.path for it in derivation.phrases if it.items.keys() >= set(doubt)) for doubt in doubts]
    depth = shared_start(anchors)
    facts = [
        ((*anchor[depth:], *item.route), item.fact)
        for anchor, doubt in zip(anchors, doubts, strict=True)
        for item in doubt
    ]
    if all(route for route, _ in facts):
        facts.append(((), Fact(Sort.LINK, facts[0][0][0])))
    return tuple(sorted(set(facts)))

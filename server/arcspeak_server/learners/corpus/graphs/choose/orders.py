"""The order of two slots that no lesson has together, where the fixed orders of the others leave no choice."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from arcspeak_server.atn.choices import NO, YES, Option, Test, constant
from arcspeak_server.atn.phrases import Phrase
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


def implied_orders(phrases: Sequence[Phrase], known: Mapping[tuple[str, str], Test]) -> dict[tuple[str, str], Test]:
    """One slot comes before another if some third always stands between them, or if it is always first."""
    sequences = {tuple(slot for slot, _ in phrase.items) for phrase in phrases}
    slots = sorted({slot for sequence in sequences for slot in sequence})
    seen = {pair for sequence in sequences for pair in combinations(sequence, 2)}
    later = {slot: {other for one, other in seen if one == slot and (other, one) not in seen} for slot in slots}
    firsts, lasts = ({slot for slot in slots if all(pair[side] != slot for pair in seen)} for side in (1, 0))
    found = {}
    for one, other in combinations(slots, 2):
        if (one, other) not in known:
            ways = [
                value
                for value, (first, second) in ((YES, (one, other)), (NO, (other, one)))
                if any(second in later[it] for it in later[first])
                or (first in firsts and second not in firsts)
                or (second in lasts and first not in lasts)
            ]
            if len(ways) == 1:
                found[one, other] = constant({ways[0]: Option(SETTINGS.implied_order)})
    return found

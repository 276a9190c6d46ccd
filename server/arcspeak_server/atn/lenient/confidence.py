"""How likely each reading by cues is to be right.

The first one's confidence is a logistic function of three signs, whose weights were fitted once, by cross-validation on
public corpora with some sentences on other subjects mixed in. The other readings share what it leaves.
"""

from collections.abc import Sequence
from math import exp, log

from arcspeak_server.atn.lenient.cues import UNIT, presence_share
from arcspeak_server.atn.lenient.evidence import Evidence
from arcspeak_server.atn.lenient.items import CLOSE
from arcspeak_server.atn.lenient.search import Draft

TEMPERATURE = 0.35 * UNIT
"""The lead in score that makes a reading e times as likely as another."""
UNSEEN = exp(-2 * UNIT / TEMPERATURE)
"""How likely, beside the first, are the readings that the search did not keep."""

BASE = -1.45
LEAD = 1.25
"""For the log odds of the first reading against the others."""
SUPPORT = 1.5
"""For how plainly the sentence as a whole has the reading's most doubtful item, from 0 to 2."""
STRANGENESS = -2.2
"""For the share of the tokens that no lesson has, and that the reading does not copy."""
AFTER_SKIPPING = 0.8
"""The most that is claimed once an unknown word is skipped. It seldom matters, but it may be a name or a "not"."""


def confidences(evidence: Evidence, first: Draft, scores: Sequence[int]) -> list[float]:
    """The scores are in falling order, starting with that of `first`."""
    odds = [exp((score - scores[0]) / TEMPERATURE) for score in scores[1:]]
    rest = sum(odds) + UNSEEN
    signs = BASE - LEAD * log(rest) + SUPPORT * _support(evidence, first) + STRANGENESS * _strangeness(evidence, first)
    best = 1 / (1 + exp(-signs))
    places = range(len(evidence.keys))
    if any(evidence.is_strange(place) and not first.used >> place & 1 for place in places):
        best = min(best, AFTER_SKIPPING)
    if odds:
        best = min(best, 1 / (1 + odds[0] ** 2))  # a near tie is about an even chance, whatever the signs
    return [round(it, 4) for it in (best, *[rival * min(best, (1 - best) / rest) for rival in odds])]


def _support(evidence: Evidence, draft: Draft) -> float:
    presence = evidence.cues.presence(evidence.whole)
    labels = [option.label for _, _, option in draft.history() if option.item != CLOSE]
    return max(-2, min(2, *[presence.get(label, 0) / UNIT / presence_share(label) for label in labels]))


def _strangeness(evidence: Evidence, draft: Draft) -> float:
    places = range(len(evidence.keys))
    return sum(evidence.is_strange(place) and not draft.copied >> place & 1 for place in places) / len(places)

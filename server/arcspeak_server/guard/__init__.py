"""The guard: it asks about sentences that a grammar would say and no lesson shows, and repairs the rule behind a no.

Nothing is kept but the verdicts: a grammar is its lessons learned, and then its verdicts applied. `choices` does that
for the default learner, and `papers` for the other two.
"""

from arcspeak_server.guard.choices.learning import amend, goes_on_from, is_large
from arcspeak_server.guard.dispatch import Guard, Session, learn, review, session
from arcspeak_server.guard.round_trips import self_check
from arcspeak_server.guard.values import IMPOSSIBLE, LARGE, Amended, Finding, Generalization, Guarded, Probe, Verdict
from arcspeak_server.guard.verdicts import contradictions

__all__ = [
    "IMPOSSIBLE",
    "LARGE",
    "Amended",
    "Finding",
    "Generalization",
    "Guard",
    "Guarded",
    "Probe",
    "Session",
    "Verdict",
    "amend",
    "contradictions",
    "goes_on_from",
    "is_large",
    "learn",
    "review",
    "self_check",
    "session",
]

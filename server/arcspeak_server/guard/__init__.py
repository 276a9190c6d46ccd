"""The guard: it asks about sentences that a grammar allows and no lesson shows, and repairs the rule behind a no.

It works on ATNs and their derivations, so it serves every learner. Nothing is kept but the verdicts: each write learns
the grammar and applies them again.
"""

from arcspeak_server.guard.learning import learn
from arcspeak_server.guard.review import Guard
from arcspeak_server.guard.round_trips import self_check
from arcspeak_server.guard.session import Session
from arcspeak_server.guard.values import Finding, Generalization, Guarded, Probe, Verdict
from arcspeak_server.guard.verdicts import contradictions

__all__ = [
    "Finding",
    "Generalization",
    "Guard",
    "Guarded",
    "Probe",
    "Session",
    "Verdict",
    "contradictions",
    "learn",
    "self_check",
]

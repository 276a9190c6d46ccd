"""What the guard takes and gives."""

import hashlib
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn
from arcspeak_server.learners import Change
from arcspeak_server.meaning import Meaning

UNTESTED, CONFIRMED, REFUTED = "untested", "confirmed", "refuted"

Verdict = tuple[str, Meaning, bool]
"""A sentence, a meaning, and whether the one is a right way to say the other."""


class Generalization(NamedTuple):
    """Something that the networks allow and no lesson shows."""

    id: str
    kind: str
    description: str
    state: str
    lessons: tuple[str, ...]
    """Sentences of lessons that show its parts."""


class Probe(NamedTuple):
    id: str
    sentence: str
    meaning: Meaning
    generalization: Generalization
    wants_correction: bool = False
    """Other wordings of the meaning were refused, and none confirmed."""


class Guarded(NamedTuple):
    """A learned grammar with the verdicts applied."""

    atn: Atn
    changes: tuple[Change, ...] = ()
    state: Any = None
    """The refuted generalizations as JSON values, since the repaired networks no longer show them."""


class Finding(NamedTuple):
    kind: str
    description: str
    sentence: str
    meaning: Meaning


def id_of(*parts: str) -> str:
    """A short name that is the same in every process and revision."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]

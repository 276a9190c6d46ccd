"""What the guard takes and gives."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn, Pair
from arcspeak_server.atn.networks import IMPOSSIBLE as IMPOSSIBLE
from arcspeak_server.learners import Change
from arcspeak_server.meaning import Meaning

UNTESTED, CONFIRMED, REFUTED = "untested", "confirmed", "refuted"

Verdict = tuple[str, Meaning, bool]
"""A sentence, a meaning, and whether the one is a right way to say the other. A no to the sentence `IMPOSSIBLE`
says that the meaning itself cannot be."""

LARGE = 500
"""From so many lessons on, a single further lesson amends the last grammar, since relearning would be slow."""

CHIEF = 3
"""Generalizations named for one sentence."""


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
    """Empty if the grammar has none to offer for a caller's meaning."""
    meaning: Meaning
    generalization: Generalization
    wants_correction: bool = False
    """A no alone would teach little, as when other wordings of the meaning were refused and none confirmed."""


class Guarded(NamedTuple):
    """A learned grammar with the verdicts applied."""

    atn: Atn
    changes: tuple[Change, ...] = ()
    state: Any = None
    """What the verdicts settled, as JSON values, since the repaired networks no longer show it."""


class Amended(NamedTuple):
    """A grammar that has taken something in without being learned again."""

    guarded: Guarded
    is_final: bool
    """Whether it is what `learn` gives. If not, it only stands in for that."""
    misread: bool = False
    missaid: bool = False
    """Whether what it took in shows that it understands, or speaks, wrongly."""


class Finding(NamedTuple):
    kind: str
    description: str
    sentence: str
    meaning: Meaning


def refusal_of(pair: Pair) -> Generalization:
    description = f"“{pair.sentence}” for {pair.meaning}"
    return Generalization(id_of(pair.sentence, pair.meaning.key), "sentence", description, REFUTED, ())


def rows_of(generalizations: Iterable[Generalization]) -> list[list[Any]]:
    """As the guard's state holds them."""
    return [[*it[:-1], list(it.lessons)] for it in generalizations]


def generalizations_in(state: Any) -> list[Generalization]:
    """The state may come from an imported file, so rows of any other shape are passed over."""
    found = []
    for row in state if isinstance(state, list) else ():
        match row:
            case [str(name), str(kind), str(description), verdict, list(lessons)]:
                verdict = CONFIRMED if verdict == CONFIRMED else REFUTED
                found.append(Generalization(name, kind, description, verdict, tuple(map(str, lessons))))
    return found


def repair_changes(before: Sequence[Generalization], after: Sequence[Generalization]) -> list[Change]:
    old, new = {it.id for it in before}, {it.id for it in after}
    return [
        *(Change("repair", f"no longer allows {it.description} ({it.kind})") for it in after if it.id not in old),
        *(Change("repair dropped", f"dropped the ban on {it.description}") for it in before if it.id not in new),
    ]


def id_of(*parts: str) -> str:
    """A short name that is the same in every process and revision."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]

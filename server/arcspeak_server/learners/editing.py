"""What the learners that edit a grammar lesson by lesson have in common: counting use, naming, and laying out arcs."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from arcspeak_server.atn.networks import Arc

LESSONS_KEPT = 5
"""How many of its lessons an arc lists: enough to explain it, and few enough to keep a large grammar small."""


def log_share(count: float, total: float) -> float:
    """A weight from counts, rounded so that a stored grammar is the same on every platform."""
    return round(math.log(count / total), 6)


def supported(arc: Arc, uses: Iterable[int]) -> Arc:
    """The arc with its evidence, given the lesson of each time that it was taken."""
    lessons = list(uses)
    return replace(arc, support=len(lessons), lessons=tuple(sorted(set(lessons))[:LESSONS_KEPT]))


class Names:
    """Hands out NP, NP2, NP3."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._taken: set[str] = set()

    def fresh(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._counts[stem] += 1
            name = f"{stem}{self._counts[stem] + 1}"
        self._taken.add(name)
        return name

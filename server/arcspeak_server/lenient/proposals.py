"""What the readers of records and of graphs have in common.

A reader proposes meanings for a sentence, each with its evidence and the words that gave its parts. How to weigh that
evidence, how sure to be and what to tell the user are worked out in the same way for both.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar

from arcspeak_server.atn.effort import Check
from arcspeak_server.lenient.sentences import Sentence
from arcspeak_server.meaning import Meaning

_T = TypeVar("_T")

PROPOSALS = 12
"""The most that a reader makes for one sentence. More would seldom hold the right one, and take longer to weigh."""


class Example(NamedTuple):
    """A lesson, ready to be learned from."""

    sentence: Sentence
    meaning: Meaning


class Anchor(NamedTuple):
    """The words, from `start` up to `end`, that give a node its concept or one of its attributes."""

    start: int
    end: int
    node: int
    role: str
    """Empty for the concept."""
    value: str
    new: bool = False
    """Whether it is text that was copied, and that no lesson has as this role's value."""


class Proposal(NamedTuple):
    meaning: Meaning
    evidence: Sequence[float]
    anchors: Sequence[Anchor]


class Reader(Protocol):
    def propose(self, sentence: Sentence, check: Check) -> list[Proposal]: ...


class Weights(NamedTuple):
    """What one piece of evidence is worth."""

    rank: float
    """In choosing among the proposals for a sentence."""
    trust: float
    """In the log odds that the one chosen is right."""


def shuffled(things: Sequence[_T], seed: int = 0) -> list[_T]:
    """The same in every version of Python, which `Random.shuffle` does not promise."""
    draw = Random(seed).random
    return sorted(things, key=lambda _: draw())

"""What the readers of records and of graphs have in common.

A reader proposes meanings for a sentence, each with its evidence and the words that gave its parts. How to weigh that
evidence, how sure to be and what to tell the user are worked out in the same way for both.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from arcspeak_server.atn.effort import Check
from arcspeak_server.learners import Progress
from arcspeak_server.lenient.sentences import Sentence
from arcspeak_server.meaning import Meaning

PROPOSALS = 12
"""The most that a reader makes for one sentence. More would seldom hold the right one, and take longer to weigh."""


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
    """A meaning that a sentence may have."""

    meaning: Meaning
    evidence: Sequence[float]
    """Numbers that speak for or against it, such as the log of its chance. The reader's `Prior`s say what they are."""
    anchors: Sequence[Anchor]


class Reader(Protocol):
    def propose(self, sentence: Sentence, check: Check) -> list[Proposal]:
        """Up to `PROPOSALS` meanings. They need not keep to the schema."""


class Prior(NamedTuple):
    """What one number in a proposal's evidence is taken to be worth, before the trials adjust it."""

    rank: float
    """In choosing among the proposals for a sentence."""
    trust: float
    """In the log odds that the one chosen is right."""


class Trainer(Protocol):
    """Learns readers from the lessons that it was made with."""

    priors: Sequence[Prior]
    """One for each number in a proposal's evidence."""
    anchors: Sequence[Sequence[Anchor]]
    """For each lesson, the words that give its values."""
    enough_trials: int
    """No further fold of the lessons is tried once so many have been read."""

    def train(self, chosen: Sequence[int], progress: Progress) -> Reader:
        """A reader that knows only the lessons with these numbers."""

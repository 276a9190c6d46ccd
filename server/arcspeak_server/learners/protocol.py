"""What a learner is given and what it gives back. A learner keeps no state: the course holds all that it was taught."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from arcspeak_server.atn.networks import Atn
from arcspeak_server.meaning import Meaning

EDITION = 1
"""Of the default learner. It is raised when a grammar should be learned again, since it may hold faults now mended."""

Progress = Callable[[str, int, int], None]
"""Called often with a stage, the work done and its total. It raises to cancel the learning."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller that neither watches nor cancels."""


class Lesson(NamedTuple):
    sentence: str
    meaning: Meaning
    event: str = ""
    """The Conceptual Dependency event, in its text form, that the meaning was matched from."""
    forced: bool = False
    """Synner's forced option."""


@dataclass(frozen=True)
class Course:
    """All that a grammar has been taught, in the order of teaching."""

    lessons: tuple[Lesson, ...] = ()
    dictionary: str = ""
    """The text of LAS's word list or of a Conceptual Dependency dictionary."""
    generalized_after: tuple[int, ...] = ()
    """For each generalize call, how many lessons came before it."""
    options: frozenset[str] = frozenset()
    """Switches of one learner, fixed when the grammar is created."""
    schema: str = ""
    """The text of the JSON Schema that all meanings keep to; empty if none was given."""
    language: str = ""
    """The BCP 47 tag of the sentences' language; empty if none was declared."""
    meaningless: tuple[str, ...] = ()
    """Sentences that mean nothing here, taught as lessons with a `null` meaning."""
    refused: tuple[Lesson, ...] = ()
    """Pairs that were judged wrong. The default learner takes them as evidence on the choices behind them."""
    confirmed: int = 0
    """How many of the last lessons are pairs that were judged right, and not taught."""


class Change(NamedTuple):
    """One thing that learning did, in words for the user."""

    kind: str
    description: str
    lesson: int | None = None
    """The position in the course of the lesson that caused it."""


class Learned(NamedTuple):
    atn: Atn
    changes: tuple[Change, ...] = ()


class Learner(Protocol):
    def __call__(
        self, course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress
    ) -> Learned:
        """Learn the whole course, and report the changes due to what follows its first `known` lessons.

        `previous` is the ATN of those first lessons, passed only when nothing else in the course has changed; a
        learner may extend it as a short cut. A lesson that cannot be learned raises `InvalidInputError`.
        """

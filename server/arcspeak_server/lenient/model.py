"""All that lenient understanding knows beside the ATN. It is derived from the course, so it can be learned again."""

from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from operator import add
from typing import NamedTuple

from arcspeak_server.lenient.objections import Objection
from arcspeak_server.lenient.statistics import Statistics
from arcspeak_server.meaning.schema import Schema, read_schema
from arcspeak_server.text import Spelling


class Tally(NamedTuple):
    """How one kind of the grammar's answers fared beside the statistical ones, on lessons that neither had seen.

    They gave the same answer (`together`), right or wrong, or they differed and one or neither of them was right.
    """

    right_together: int = 0
    wrong_together: int = 0
    wins: int = 0
    """They differed, and the grammar was right."""
    losses: int = 0
    """They differed, and the statistics were right."""
    wrong_apart: int = 0

    @property
    def behind(self) -> bool:
        """Whether the grammar lost more disputes than it won, by more than one."""
        return self.losses > self.wins + 1

    @property
    def outdone(self) -> bool:
        """Whether it is behind by two standard deviations, which chance seldom does."""
        return self.losses - self.wins > 2 * sqrt(self.losses + self.wins)


class Performance(NamedTuple):
    """How the grammar itself did on lessons that it had not seen."""

    reach: float = 1.0
    """The share that it read rightly, if only as a guess."""
    strict: Tally = Tally()
    unsure: Tally = Tally()
    """Of the best guesses behind its refusals."""
    hopeless: bool = False
    """Whether it reads so few of its own lessons that it was not tried on others."""

    @property
    def outdone(self) -> bool:
        """Whether its answers as a whole plainly lose their disputes, and its strict ones do not win theirs."""
        return self.strict.losses >= self.strict.wins and Tally(*map(add, self.strict, self.unsure)).outdone


@dataclass(frozen=True, eq=False)
class Model:
    """It is stored beside a revision. One without `statistics` leaves the reading to the grammar and to mending."""

    spelling: Spelling = field(default_factory=Spelling)
    language: str = ""
    schema_text: str = ""
    """Empty if none was given."""
    statistics: Statistics | None = None
    objections: tuple[Objection, ...] = ()
    performance: Performance = Performance()
    taught: frozenset[int] = frozenset()
    """The `Sentence.checksum` of each lesson, which the statistics may not overrule."""
    open_keys: frozenset[str] = frozenset()
    """The keys of records at which the statistics can give values that no lesson's sentence has."""

    @cached_property
    def schema(self) -> Schema | None:
        return read_schema(self.schema_text, checked=True) if self.schema_text else None

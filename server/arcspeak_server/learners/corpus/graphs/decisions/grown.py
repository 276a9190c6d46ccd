"""A decision tree as it is grown: each part knows the cases that reach it, and what they cost to describe."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from arcspeak_server.atn.choices import Register
from arcspeak_server.learners.corpus.graphs.decisions.cases import Flags
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Division
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Integers


@dataclass(frozen=True, eq=False)
class Grown:
    """A leaf, or else a question with its two subtrees."""

    rows: Integers
    cost: float
    split: "Split | None" = None
    sides: tuple["Grown", ...] = ()

    def parts(self) -> Iterator["Grown"]:
        stack = [self]
        while stack:
            yield (part := stack.pop())
            stack += part.sides

    def leaves(self) -> list["Grown"]:
        return [part for part in self.parts() if not part.split]

    def reached_by(self, rows: Integers, answers: "Callable[[Split], Flags]") -> list[tuple["Grown", Integers]]:
        """The parts that some other cases would come to, each with those that would."""
        reached = [(self, rows)]
        for part, own in reached:
            if part.split:
                yes = answers(part.split)[own]
                reached += [pair for pair in zip(part.sides, (own[yes], own[~yes]), strict=True) if len(pair[1])]
        return reached


class Split(NamedTuple):
    register: Register
    division: Division
    price: float
    is_new: bool
    saving: float = 0.0
    """What the question and those below it save together."""
    parts_words: bool = False
    """Whether the lexemes on its two sides are of different classes, so that none is guessed a form on the other."""

"""Tests on a network's arcs, as in Woods's ATNs: decision trees over registers, which may also answer "unsure".

A network's arcs say what could come next. Its tests decide what does, for one phrase: whether each function word is
there, which of two items comes first, and which word fills each slot. A test is a few trees that all fit the lessons.
Where they agree, the lessons settle the choice. Where they do not, the answer that rests on it is unsure.

The registers that a test reads are listed in `phrases`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

YES, NO = "yes", ""
"""The two outcomes of a test of presence or of order. An empty register reads as `NO` too."""

SURE = 0.85
"""The belief from which a choice counts as settled, and all the choices of an answer together."""

BEYOND_DOUBT = 0.98
"""The belief below which a choice is still reported as untested."""


class Register(NamedTuple):
    """A register of the phrase being tested, or of the phrase or word at the end of a route from it."""

    route: tuple[str, ...]
    name: str

    def __str__(self) -> str:
        return "/".join([*self.route, self.name])


CONCEPT = Register((), "concept")
LINK = Register((), "link")


class Question(NamedTuple):
    """Whether a register holds one of `values`."""

    register: Register
    values: frozenset[str]
    perhaps: tuple[tuple[str, float], ...] = ()
    """Values that no lesson puts on either side, such as a noun of unknown gender, each with its chance of a yes."""


class Option(NamedTuple):
    """One outcome of a test."""

    belief: float
    """The chance that it is right. Two outcomes may both be right, as two wordings are."""
    frequency: float = 1.0
    """Its share of the uses, among the outcomes that are right."""


Table = Mapping[str, Mapping[str, Option]]
"""Outcomes by the value of the test's key. For a head word this is one cell of a paradigm: each concept's form."""


class Condition(NamedTuple):
    """An answer that all of a leaf's lessons gave, to a question that matters elsewhere."""

    question: Question
    answer: bool
    risk: float
    """The chance that the leaf's outcome is wrong for a phrase that gives the other answer."""


class Leaf(NamedTuple):
    table: int
    """A position in the test's tables."""
    conditions: tuple[Condition, ...] = ()


class Branch(NamedTuple):
    question: Question
    yes: "Leaf | Branch"
    no: "Leaf | Branch"


Tree = Leaf | Branch


@dataclass(frozen=True)
class Test:
    __test__ = False  # not for pytest to collect

    trees: tuple[tuple[float, Tree], ...]
    """Each with its share of the vote."""
    tables: tuple[Table, ...]
    key: Register | None = None
    """The register whose value picks a table's row. With none, the row is that of the empty text."""
    rulings: tuple[Leaf, ...] = ()
    """What verdicts have decided. The first whose conditions a phrase meets takes the place of the trees."""

    def questions(self) -> Iterator[Question]:
        for tree in [*(tree for _, tree in self.trees), *self.rulings]:
            for part in parts_of(tree):
                if isinstance(part, Branch):
                    yield part.question
                else:
                    yield from (condition.question for condition in part.conditions)


def parts_of(tree: Tree) -> list[Tree]:
    """Its branches and leaves, parents first."""
    parts = [tree]
    for part in parts:
        if isinstance(part, Branch):
            parts += part.yes, part.no
    return parts


def renumbered(tree: Tree, new_position: Callable[[int], int]) -> Tree:
    """The same tree, for a test whose tables have been moved."""
    if isinstance(tree, Leaf):
        return tree._replace(table=new_position(tree.table))
    return Branch(tree.question, renumbered(tree.yes, new_position), renumbered(tree.no, new_position))


def constant(options: Mapping[str, Option]) -> Test:
    """The test that asks nothing."""
    return Test(((1.0, Leaf(0)),), ({"": options},))


Habits = Mapping[str, Mapping[str, float]]
"""Weights by concept. The row of the empty text is for any concept; `OTHERWISE` is for what a row does not list."""

OTHERWISE = "*"

Contrast = tuple[str, str, str]
"""An attribute's role, its value, and another value that it might have had. The empty text is for none."""


@dataclass(frozen=True)
class Choices:
    """All the tests of one network. Within `presence` and `order`, a test may ask about those before it."""

    attributes: Mapping[str, Test] = field(default_factory=dict)
    """By role, the values that the node may have. No arc sets them: the parser finds those that pass the tests."""
    placing: Test | None = None
    """Whether the phrase is said in its place, left unsaid, or held by a phrase above."""
    presence: Mapping[str, Test] = field(default_factory=dict)
    order: Mapping[tuple[str, str], Test] = field(default_factory=dict)
    """Whether the first slot comes before the second."""
    words: Mapping[str, Test] = field(default_factory=dict)
    frames: Habits = field(default_factory=dict)
    """How usual each set of roles is for a concept."""
    places: Habits = field(default_factory=dict)
    """How usual it is for a concept to hang by each link."""
    fillers: Habits = field(default_factory=dict)
    """How usual it is for a concept's child by some link to be of each network, where it may be of several."""
    not_in_modifiers: frozenset[str] = frozenset()
    """The slots that a phrase never has where it hangs by an inverse link. With the empty text, it has a head."""
    roles: Mapping[str, Test] = field(default_factory=dict)
    """By role, whether a concept may have it and whether it may lack it."""
    silences: Mapping[str, frozenset[Contrast]] = field(default_factory=dict)
    """By concept, the contrasts that need make no difference to a sentence. The empty text's are for any other."""

    def tests(self) -> Iterator[Test]:
        yield from [self.placing] if self.placing else []
        for tests in self.attributes, self.presence, self.order, self.words, self.roles:
            yield from tests.values()

"""A decision tree: it asks about a phrase's features, and its leaves hold the choices that the lessons made."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from arcspeak_server.learners.corpus.features import Feature
from arcspeak_server.learners.corpus.phrases import Phrase


class Case(NamedTuple):
    """One choice made in a lesson."""

    phrase: Phrase
    key: str
    """The concept or value whose form was chosen; empty for function words."""
    outcome: Hashable
    near: dict[Feature, str]
    """The features that the phrase alone does not give."""


@dataclass(eq=False)
class Leaf:
    cases: list[Case] = field(default_factory=list)
    outcomes: frozenset[tuple[str, Hashable]] = frozenset()
    """Each with its key, in the cases that the tree was grown from."""


@dataclass(eq=False)
class Split:
    feature: Feature
    sides: dict[str, bool]
    shared: dict[str, bool]
    """The set as all trees know it, for values that this split has not seen."""
    branches: dict[bool, "Choice"] = field(default_factory=dict)
    listed: frozenset[str] = frozenset()
    """Once settled: the values that take the True branch. Values never seen take the other."""


Choice = Leaf | Split


def splits(choice: Choice) -> Iterator[Split]:
    if isinstance(choice, Split):
        yield choice
        for branch in choice.branches.values():
            yield from splits(branch)


def leaves(choice: Choice) -> Iterator[Leaf]:
    if isinstance(choice, Leaf):
        yield choice
    else:
        for branch in choice.branches.values():
            yield from leaves(branch)


Row = tuple[dict[Feature, str], tuple[str, Hashable]]
"""A case as a tree is grown from it: all its features, and its key with its outcome."""

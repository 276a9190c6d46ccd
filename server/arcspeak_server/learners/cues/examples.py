"""A lesson as the weights are fitted to it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from arcspeak_server.atn.lenient.evidence import Evidence
from arcspeak_server.atn.lenient.items import Item

_T = TypeVar("_T")


class Example(NamedTuple):
    evidence: Evidence
    items: tuple[Item, ...]
    labels: list[str]
    """Of the items that fill a slot."""


def shuffled(things: Sequence[_T], seed: int) -> list[_T]:
    """The same in every version of Python, which `Random.shuffle` does not promise."""
    draw = Random(seed).random
    return sorted(things, key=lambda _: draw())

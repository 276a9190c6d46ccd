"""What the parser and the generator give back."""

from dataclasses import dataclass
from typing import NamedTuple

from arcspeak_server.atn.networks import Word
from arcspeak_server.meaning import Meaning


class Step(NamedTuple):
    """One arc taken. A push comes before the steps of the call that it makes."""

    network: str
    arc: int
    """Its position among the network's arcs."""
    node: int
    """The node of the result's meaning that this call builds."""
    start: int
    end: int
    """The characters of the result's sentence that the arc covers."""
    word: Word | None = None


class Result(NamedTuple):
    """A sentence paired with a meaning, whichever of the two was asked for."""

    sentence: str
    meaning: Meaning
    score: float
    mention: tuple[int, ...] = ()
    """The meaning's nodes in the order that the sentence names them."""
    steps: tuple[Step, ...] = ()
    """Filled on request; a pair known by rote has none."""
    guesses: tuple[str, ...] = ()
    """What lenient understanding skipped or guessed, in words for the user."""
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Failure:
    """Why there is no result."""

    message: str
    unknown_words: tuple[str, ...] = ()
    position: int = 0
    """The character of the sentence that parsing could not get past."""
    expected: tuple[str, ...] = ()
    """Words that could come at that position."""
    unsayable: tuple[str, ...] = ()
    """The concepts, roles and attributes that have no wording."""


class Answer(NamedTuple):
    """Distinct results, best first, or else a failure."""

    results: tuple[Result, ...]
    ambiguous: bool = False
    failure: Failure | None = None

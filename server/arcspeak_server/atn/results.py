"""What the parser and the generator give back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arcspeak_server.atn.networks import Word
from arcspeak_server.meaning import Meaning

_NAMED = 3
"""The doubts that a message names."""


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


class Span(NamedTuple):
    """The characters of a sentence that give a node its concept or one of its attributes."""

    start: int
    end: int
    node: int
    role: str = ""
    """The attribute's, or empty."""


class Doubt(NamedTuple):
    """A choice that the lessons do not settle."""

    description: str
    """In the user's words, to follow "unsure": `whether to say “dort” or “dorment”`."""
    belief: float
    """The chance that the guess made for it is right."""
    choice: str
    """Equal for doubts that one lesson would settle."""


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
    doubts: tuple[Doubt, ...] = ()
    """The unsettled choices that it rests on, least likely first."""
    spans: tuple[Span, ...] = ()
    """From lenient understanding: the words that gave the meaning's parts, in their order."""
    leanings: tuple[Doubt, ...] = ()
    """Filled with the steps: further choices that the lessons make likely, and do not quite settle."""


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
    unsure: tuple[Result, ...] = ()
    """Of a refusal for want of evidence: the best guesses. A verdict on the first would settle its doubts."""
    refuted: bool = False
    """Whether verdicts have refuted all that the grammar could offer."""
    is_stuck: bool = False
    """Whether the fault is in the sentence's words, so that `complete.blame` can look for the one to blame."""
    suggestions: tuple[str, ...] = ()
    """Known words that are near in spelling to the one at `position`."""


class Answer(NamedTuple):
    """Distinct results, best first, or else a failure."""

    results: tuple[Result, ...]
    ambiguous: bool = False
    failure: Failure | None = None
    withheld: tuple[Result, ...] = ()
    """From Speak: further wordings, which are not given since they rest on doubts."""


def refused_as_unsure(guesses: Sequence[Result], speaking: bool) -> Answer:
    """The answer when the best result rests on doubts: it names them, and says what would settle them."""
    best = guesses[0]
    doubts = list(dict.fromkeys(doubt.description for doubt in best.doubts))
    named = "; ".join(doubts[:_NAMED]) + f"; and {len(doubts) - _NAMED} more" * (len(doubts) > _NAMED)
    if speaking:
        remedy = f"Teach a sentence for this meaning, or judge the guess “{best.sentence}”"
    else:
        remedy = "Teach this sentence with its meaning, or judge the best guess"
    return Answer((), failure=Failure(f"unsure {named}. {remedy}", unsure=tuple(guesses)))


def best_guesses(answer: Answer, limit: int) -> Answer:
    """For a lenient caller: a refusal for want of evidence gives way to its guesses, each marked with its doubts."""
    if not (answer.failure and answer.failure.unsure):
        return answer
    marked = [
        guess._replace(guesses=(*guess.guesses, *dict.fromkeys(f"unsure {it.description}" for it in guess.doubts)))
        for guess in answer.failure.unsure
    ]
    return Answer(tuple(marked[:limit]), len(marked) > 1)

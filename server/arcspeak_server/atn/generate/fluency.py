"""Prefers, among a meaning's sentences, those whose words stand side by side as they do in lessons.

Commands are taught in many wordings, too few of each to show which pieces go together. All their mixtures say the same
meaning, but "on Monday" and "tomorrow" should not give "on tomorrow".
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.results import Result
from arcspeak_server.text.tokens import fold

_NEW_PAIR, _BELIEF = 2.0, 0.9
"""What a pair that no lesson has takes from a sentence's score, and leaves of its confidence."""


def stand_in(text: str, literal: str) -> str:
    """For a value that is copied. The word for one stands for itself, since it agrees with others."""
    if literal.startswith('"'):
        return "<text>"
    return "<digits>" if any(map(str.isdecimal, text)) else fold(text) if literal == "1" else "<number>"


def pairs_in(keys: Iterable[str]) -> list[str]:
    return [" ".join(it) for it in pairwise(["^", *keys, "$"])]


def new_pairs(atn: Atn, result: Result) -> int:
    keys: list[str] = []
    for step in result.steps if atn.neighbours else ():
        value = atn.networks[step.network][step.arc].open_value
        if step.word:
            keys += [stand_in(*step.word[:2])] if value else atn.spelling.word_keys(step.word.text)
    return sum(it not in atn.neighbours for it in pairs_in(keys)) if keys else 0


def by_fluency(atn: Atn, results: Sequence[Result]) -> list[Result]:
    counted = ((it, new_pairs(atn, it)) for it in results)
    scored = [
        it._replace(score=it.score - _NEW_PAIR * count, confidence=round(it.confidence * _BELIEF**count, 6))
        for it, count in counted
    ]
    return sorted(scored, key=lambda it: -it.score)

"""Places the arcs of a derivation in its sentence, for an explanation."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import Kind, Word
from arcspeak_server.atn.results import Step


class Taken(NamedTuple):
    rule: Rule
    node: int
    word: Word | None = None
    width: int = 0
    """How many of the sentence's spans it covers."""


def placed(derivation: Iterable[Taken], spans: Sequence[tuple[int, int]]) -> tuple[Step, ...]:
    """An arc that covers nothing stands at the end of what came before it."""
    steps: list[Step] = []
    pushes: list[tuple[int, int]] = []
    done = end = 0
    for rule, node, word, width in derivation:
        start = end
        if width:
            start, end = spans[done][0], spans[done + width - 1][1]
            done += width
        if rule.kind is Kind.PUSH:
            pushes.append((len(steps), done))
        elif rule.kind is Kind.POP and pushes:
            index, first = pushes.pop()
            if first < done:
                steps[index] = steps[index]._replace(start=spans[first][0], end=end)
        steps.append(Step(rule.network, rule.index, node, start, end, word))
    return tuple(steps)

"""A sentence's path as the nested calls that it makes."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from arcspeak_server.atn.drawing.captions import adds
from arcspeak_server.atn.networks import Atn, Kind


class Step(Protocol):
    @property
    def network(self) -> str: ...
    @property
    def arc(self) -> int: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Call(NamedTuple):
    """One line of a path: a network called, a word taken, or a jump that adds to the meaning."""

    depth: int
    kind: Kind
    text: str
    """The network's name, or the word."""
    adds: str


def calls_of(atn: Atn, sentence: str, steps: Iterable[Step]) -> list[Call]:
    calls, depth = [Call(0, Kind.PUSH, atn.start, "")], 1
    for step in steps:
        arc = atn.networks[step.network][step.arc]
        text = sentence[step.start : step.end] if arc.kind is Kind.WORD else arc.label
        if text or adds(arc):
            calls.append(Call(depth, arc.kind, text, adds(arc)))
        depth += (arc.kind is Kind.PUSH) - (arc.kind is Kind.POP)
    return calls

"""A lesson as it has been cut up: which words say which part of its meaning.

An object is said as its slots, in any order, among the words of its carrier. A slot is a value between two markers,
either of which may be empty. Here "wake me up" is the carrier, and "at" a marker:

    wake me up [time: at <[hour: <7>] [period: <am>]>]
"""

from collections.abc import Iterator
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import Example
from arcspeak_server.learners.corpus.records.shapes import Key, Node


class Said(NamedTuple):
    """The tokens that say a node. Those in no slot are an object's carrier, or a list's separators."""

    node: Node
    start: int
    end: int
    mode: str = ""
    """How a scalar is said: `COPY`, `PHRASE` or a kind of number."""
    slots: tuple["Placed", ...] = ()

    def walk(self) -> Iterator["Said"]:
        yield self
        for slot in self.slots:
            yield from slot.value.walk()

    def between(self) -> list[range]:
        """The tokens before each slot, and those after the last."""
        edges = [self.start, *(edge for it in self.slots for edge in (it.start, it.end)), self.end]
        return [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def unsaid(self) -> list[tuple[Key, Node]]:
        return [(key, part) for key, part in self.node.parts if all(it.value.node is not part for it in self.slots)]


class Placed(NamedTuple):
    """A value with its markers."""

    key: Key
    start: int
    end: int
    value: Said


class Cut(NamedTuple):
    example: Example
    top: Said

    def __str__(self) -> str:
        return self._shown(self.top)

    def _shown(self, said: Said) -> str:
        source, texts = self.example.sentence.source, []
        for gap, slot in zip(said.between(), [*said.slots, None], strict=True):
            texts.append(source(gap.start, gap.stop))
            if slot:
                parts = (
                    source(slot.start, slot.value.start),
                    f"<{self._shown(slot.value)}>",
                    source(slot.value.end, slot.end),
                )
                texts.append(f"[{slot.key}: {' '.join(filter(None, parts))}]")
        return " ".join(filter(None, texts))

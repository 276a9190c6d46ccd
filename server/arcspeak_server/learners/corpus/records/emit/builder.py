"""Collects the networks and word classes of an ATN as they are written."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from arcspeak_server.atn import Act, Action, Arc, Kind, Registers, Word
from arcspeak_server.learners.corpus.records.shapes import Shape
from arcspeak_server.meaning import Link, from_json

_PLACES = 3
"""Decimals kept of a weight, so that a grammar's file is the same on every machine."""


def registers(pairs: Mapping[str, str | Iterable[str]]) -> Registers:
    return tuple(sorted((name, frozenset([it] if isinstance(it, str) else it)) for name, it in pairs.items()))


def weight_of(cost: float) -> float:
    return round(-cost, _PLACES) + 0.0


class Network:
    """Each method adds an arc from a state, and gives its target: a new state unless one is named."""

    def __init__(self) -> None:
        self.arcs: list[Arc] = []
        self._states = 0

    def state(self) -> int:
        self._states += 1
        return self._states

    def arc(self, kind: Kind, source: int, target: int | None = None, cost: float = 0.0, **fields: Any) -> int:
        target = self.state() if target is None else target
        self.arcs.append(Arc(source, kind, target, weight=weight_of(cost), **fields))
        return target

    def jump(self, source: int, target: int | None = None, cost: float = 0.0, **fields: Any) -> int:
        return self.arc(Kind.JUMP, source, target, cost, **fields)

    def word(self, source: int, label: str, target: int | None = None, cost: float = 0.0, **fields: Any) -> int:
        """With no class and no open value, it takes nothing."""
        kind = Kind.WORD if label or fields.get("open_value") else Kind.JUMP
        return self.arc(kind, source, target, cost, label=label, **fields)

    def push(self, source: int, label: str, target: int | None = None, cost: float = 0.0, **fields: Any) -> int:
        return self.arc(Kind.PUSH, source, target, cost, label=label, **fields)

    def pop(self, source: int, **fields: Any) -> None:
        self.arc(Kind.POP, source, 0, **fields)

    def begin(self, shape: Shape) -> int:
        """Gives the node its concept, and the keys that are fixed."""
        state = self.jump(0, action=Action(Act.CONCEPT, value=shape.concept))
        for key, code in shape.fixed:
            state = self.jump(state, action=Action(Act.ATTRIBUTE, Link(key), code))
        return state


class Builder:
    def __init__(self) -> None:
        self.networks: dict[str, Network] = {}
        self.classes: dict[str, tuple[Word, ...]] = {}
        self._names: dict[tuple[Word, ...], str] = {}

    def network(self, name: str) -> Network:
        return self.networks.setdefault(name, Network())

    def word_class(self, name: str, words: Iterable[Word]) -> str:
        """Gives its name, which is that of an earlier class if it has the same words."""
        members = tuple(dict.fromkeys(words))
        if members not in self._names:
            free = next(
                it for n in range(len(self.classes) + 1) if (it := name + f" {n + 1}" * (n > 0)) not in self.classes
            )
            self._names[members], self.classes[free] = free, members
        return self._names[members]

    def constant(
        self, network: Network, source: int, role: str, code: str, target: int | None = None, **fields: Any
    ) -> int:
        """Adds an arc that gives a key a value, of any JSON type, without a word."""
        if code[0] not in "[{":
            return network.jump(source, target, action=Action(Act.ATTRIBUTE, Link(role), code), **fields)
        meaning = from_json({role: json.loads(code)})
        names = [f"unsaid {code}" + f" {node}" * (node > 1) for node in range(len(meaning.concepts))]
        for node, concept in enumerate(meaning.concepts):
            if node and names[node] not in self.networks:
                inner = self.network(names[node])
                state = inner.jump(0, action=Action(Act.CONCEPT, value=concept))
                for _, key, value in (it for it in meaning.attributes if it[0] == node):
                    state = inner.jump(state, action=Action(Act.ATTRIBUTE, Link(key), value))
                for _, key, child in (it for it in meaning.edges if it[0] == node):
                    state = inner.push(state, names[child], action=Action(Act.ATTACH, Link(key)))
                inner.pop(state)
        return network.push(source, names[1], target, action=Action(Act.ATTACH, Link(role)), **fields)

    def registers_of(self, name: str) -> set[str]:
        """Those that a network narrows or passes on. To share no others with it keeps the searches small."""
        found: set[str] = set()
        for arc in self.networks[name].arcs:
            words = self.classes.get(arc.label, ()) if arc.kind is Kind.WORD else ()
            traits = arc.open_value.traits if arc.open_value else ()
            found.update(it for it, _ in (*arc.registers, *arc.agrees, *traits))
            found.update(arc.given)
            found.update(it for word in words for it, _ in word.registers)
        return found

    def finished(self) -> dict[str, tuple[Arc, ...]]:
        """Without the arcs that call a network which was never written."""
        return {
            name: tuple(arc for arc in network.arcs if arc.kind is not Kind.PUSH or arc.label in self.networks)
            for name, network in self.networks.items()
        }

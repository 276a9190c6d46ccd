"""Draws short meanings by walking an ATN at random. Every walk is bounded, so it ends on any recursive grammar.

The walk ignores registers: Speak, which keeps them, then words the meaning or turns it down.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Result, speak
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import Link, Meaning, make_meaning

TRIES = 8
"""Walks for each meaning that is wanted. Those that grow too large, repeat or cannot be said are lost."""
STEPS_PER_NODE = 25
EVENNESS = 0.25
"""The share of choices made evenly. The rest follow the lessons, so that common sentences are tested first."""
WORDINGS = 6
"""Wordings taken of one meaning."""

_STAND_INS = {"integer": "2", "number": "2", "float": "2.5", "text": '"Abc"'}


def spoken_sample(
    atn: Atn, count: int, nodes: int, check: Check, literals: Mapping[str, Sequence[str]] | None = None, seed: int = 0
) -> Iterator[Result]:
    """The wordings, with their steps, of up to `count` meanings. `literals` gives open values by role."""
    walker = _Walker(atn, nodes, literals or {}, random.Random(seed))
    seen: set[Meaning] = set()
    for _ in range(count * TRIES):
        check()
        try:
            meaning = walker.meaning()
            if meaning in seen:
                continue
            seen.add(meaning)
            results = speak(atn, meaning, limit=WORDINGS, explain=True).results
        except (_LostError, InvalidInputError, LimitError):
            continue
        yield from results
        count -= bool(results)
        if not count:
            return


def spoken(atn: Atn, meanings: Iterable[Meaning], check: Check) -> Iterator[Result]:
    """The wordings, with their steps, of those meanings that can be said."""
    for meaning in meanings:
        check()
        with suppress(InvalidInputError, LimitError):
            yield from speak(atn, meaning, limit=WORDINGS, explain=True).results


class _LostError(Exception):
    """The walk grew too long, or came to a dead end."""


class _Walker:
    def __init__(self, atn: Atn, nodes: int, literals: Mapping[str, Sequence[str]], rng: random.Random) -> None:
        self._atn, self._most, self._literals, self._rng = atn, nodes, literals, rng
        self._exits: dict[tuple[str, int], list[Arc]] = defaultdict(list)
        for name, arcs in atn.networks.items():
            for arc in arcs:
                if arc.spoken:
                    self._exits[name, arc.source].append(arc)
        self._weights: dict[tuple[str, int], list[float]] = {}
        self._senses: dict[str, list[str]] = {}

    def meaning(self) -> Meaning:
        self._concepts = [""]
        self._edges: list[tuple[int, str, int]] = []
        self._attributes: dict[tuple[int, str, str], None] = {}
        self._shares: list[tuple[int, Action]] = []
        self._steps = self._most * STEPS_PER_NODE
        self._call(self._atn.start, 0, {})
        for node, action in self._shares:
            self._join(node, action.link, self._follow(node, action.route))
        if not all(self._concepts):
            raise _LostError
        return make_meaning(tuple(self._concepts), tuple(self._edges), tuple(self._attributes))

    def _call(self, network: str, node: int, held: dict[str, int]) -> None:
        state = 0
        while (arc := self._choose(network, state)).kind is not Kind.POP:
            act, link, value, _ = arc.action
            if arc.kind is Kind.PUSH:
                child = node if act is Act.NONE else self._new_node()
                self._call(arc.label, child, held)
                if act is Act.ATTACH:
                    self._join(node, link, child)
                elif act is Act.HOLD:
                    held[value] = child
            elif act is Act.CONCEPT:
                self._concepts[node] = self._value(arc)
            elif act is Act.ATTRIBUTE:
                self._attributes[node, link.role, self._value(arc)] = None
            elif act is Act.SHARE:
                self._shares.append((node, arc.action))
            elif act is Act.GAP:
                if value not in held:
                    raise _LostError
                self._join(node, link, held.pop(value))
            state = arc.target

    def _choose(self, network: str, state: int) -> Arc:
        arcs = self._exits[network, state]
        self._steps -= 1
        if not arcs or self._steps < 0:
            raise _LostError
        if (network, state) not in self._weights:
            most = max(arc.support for arc in arcs) or 1
            counts = [arc.support or most for arc in arcs]  # an arc that no lesson takes most needs a test
            total = sum(counts)
            shares = [EVENNESS / len(arcs) + (1 - EVENNESS) * count / total for count in counts]
            self._weights[network, state] = list(accumulate(shares))
        return self._rng.choices(arcs, cum_weights=self._weights[network, state])[0]

    def _new_node(self) -> int:
        if len(self._concepts) == self._most:
            raise _LostError
        self._concepts.append("")
        return len(self._concepts) - 1

    def _value(self, arc: Arc) -> str:
        if arc.open_value:
            return self._rng.choice(self._literals.get(arc.action.link.role) or [_STAND_INS[arc.open_value.kind]])
        if arc.kind is Kind.JUMP:
            return arc.action.value
        if arc.label not in self._senses:
            self._senses[arc.label] = list(dict.fromkeys(word.meaning for word in self._atn.classes[arc.label]))
        return self._rng.choice(self._senses[arc.label] or [""]) or arc.action.value

    def _join(self, node: int, link: Link, other: int) -> None:
        self._edges.append((other, link.role, node) if link.inverse else (node, link.role, other))

    def _follow(self, node: int, route: Sequence[Link]) -> int:
        for role, inverse in route:
            ends = [
                (target, source) if inverse else (source, target) for source, it, target in self._edges if it == role
            ]
            if (found := dict(ends).get(node)) is None:
                raise _LostError
            node = found
        return node

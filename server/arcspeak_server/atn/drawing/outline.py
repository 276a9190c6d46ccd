"""A network as a person would draw it: the same paths, in fewer states and arcs than the learner wrote.

States that are reached alike or that go on alike are made one, and so are the arcs that then coincide. A jump that
leaves no choice is folded into the arcs before it. Weights and the values of registers are left out, so a path may be
drawn that agreement forbids.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from arcspeak_server.atn.drawing.captions import adds, registers_of, takes
from arcspeak_server.atn.networks import Atn, Kind

START, STOP = 0, -1


class Edge(NamedTuple):
    source: int
    target: int
    kind: Kind
    takes: str
    adds: tuple[str, ...]
    registers: frozenset[str]
    arcs: frozenset[int]
    """The arcs that it stands for, by their places in the network."""
    support: int

    @property
    def caption(self) -> tuple[str, tuple[str, ...]]:
        return self.takes, self.adds


def outline(atn: Atn, network: str) -> list[Edge]:
    """States are numbered in reading order, and edges sorted by them."""
    edges = []
    for place, arc in enumerate(atn.networks[network]):
        target, kind = (STOP, Kind.JUMP) if arc.kind is Kind.POP else (arc.target, arc.kind)
        added = tuple(filter(None, [adds(arc)]))
        said = takes(atn, arc), added, registers_of(atn, arc)
        edges.append(Edge(arc.source, target, kind, *said, frozenset([place]), arc.support))
    for forward in (False, True):
        while len(simpler := _folded(_merged(edges, _alike(edges, forward=forward)))) < len(edges):
            edges = simpler
    return _renumbered(edges)


def _leaving(edges: Iterable[Edge]) -> dict[int, list[Edge]]:
    found = defaultdict(list)
    for edge in edges:
        found[edge.source].append(edge)
    return found


def _alike(edges: list[Edge], *, forward: bool) -> dict[int, int]:
    """For each inner state, the first one with the same ways out of it, or else into it."""
    ways = defaultdict(set)
    for edge in edges:
        here, there = (edge.source, edge.target) if forward else (edge.target, edge.source)
        if here not in (START, STOP):
            ways[here].add((edge.caption, there))
    first: dict[object, int] = {}
    return {state: first.setdefault(frozenset(found), state) for state, found in ways.items()}


def _merged(edges: list[Edge], same: dict[int, int]) -> list[Edge]:
    merged: dict[object, Edge] = {}
    for edge in edges:
        edge = edge._replace(source=same.get(edge.source, edge.source), target=same.get(edge.target, edge.target))
        if twin := merged.get(key := (edge.source, edge.target, edge.caption)):
            edge = edge._replace(
                registers=edge.registers | twin.registers,
                arcs=edge.arcs | twin.arcs,
                support=edge.support + twin.support,
            )
        merged[key] = edge
    return list(merged.values())


def _folded(edges: list[Edge]) -> list[Edge]:
    """Fold the last jump of each run of them, so that a loop of jumps is left as it is."""
    sole = {
        state: ways[0]
        for state, ways in _leaving(edges).items()
        if state != START and len(ways) == 1 and ways[0].kind is Kind.JUMP
    }
    last = {state: jump for state, jump in sole.items() if jump.target not in sole}
    folded = []
    for edge in edges:
        if jump := last.get(edge.target):
            edge = edge._replace(
                target=jump.target, adds=edge.adds + jump.adds, registers=edge.registers | jump.registers
            )
        if edge.source not in last:
            folded.append(edge)
    return folded


def _renumbered(edges: list[Edge]) -> list[Edge]:
    """Depth first, but a state waits for every way into it unless a loop prevents that."""
    leaving = _leaving(sorted(edges, key=lambda edge: edge.support))
    finished, seen, stack = [], {START, STOP}, [(START, iter(leaving[START]))]
    while stack:
        state, ways = stack[-1]
        if way := next((way for way in ways if way.target not in seen), None):
            seen.add(way.target)
            stack.append((way.target, iter(leaving[way.target])))
        else:
            finished.append(stack.pop()[0])
    numbers = {state: number for number, state in enumerate(reversed(finished))} | {STOP: STOP}
    kept = [it._replace(source=numbers[it.source], target=numbers[it.target]) for it in edges if it.source in numbers]
    return sorted(kept, key=lambda edge: (edge.source, -edge.support))


def commonest(edges: list[Edge], most: int, wanted: Collection[Edge] = ()) -> list[Edge]:
    """About `most` edges that make whole paths: through the wanted ones, then those that the lessons take most."""
    if len(edges) <= most:
        return edges
    before, after = _best_ways(edges, START, forward=True), _best_ways(edges, STOP, forward=False)
    kept: set[Edge] = set()
    for place, edge in enumerate([*wanted, *sorted(edges, key=lambda edge: -edge.support)]):
        if place >= len(wanted) and len(kept) >= most:
            break
        kept.add(edge)
        first, last = edge.source, edge.target
        while way := before.pop(first, None):
            kept.add(way)
            first = way.source
        while way := after.pop(last, None):
            kept.add(way)
            last = way.target
    return [edge for edge in edges if edge in kept]


def _best_ways(edges: list[Edge], root: int, *, forward: bool) -> dict[int, Edge]:
    """For each state, its edge in a tree of the best supported edges that grows from the root."""
    near = defaultdict(list)
    for place, edge in enumerate(edges):
        here, there = (edge.source, edge.target) if forward else (edge.target, edge.source)
        near[here].append((-edge.support, place, there))
    ways: dict[int, Edge] = {}
    heap = sorted(near[root])
    while heap:
        _, place, state = heapq.heappop(heap)
        if state != root and state not in ways:
            ways[state] = edges[place]
            for item in near[state]:
                heapq.heappush(heap, item)
    return ways

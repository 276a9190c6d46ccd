"""Builds the meaning of one derivation. The chart has already seen to it that concepts, holds and gaps add up."""

from operator import attrgetter
from typing import NamedTuple

from arcspeak_server.atn.compiled.moves import CALL, Move
from arcspeak_server.atn.compounds import COMPOUND, folded
from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.networks import Act, Action
from arcspeak_server.atn.parse.chart import Chain, Node
from arcspeak_server.atn.results import Doubt
from arcspeak_server.atn.routes import Routes
from arcspeak_server.atn.steps import Taken
from arcspeak_server.meaning import OBJECT, Edge, Link, Meaning, unfold

_CONCEPT, _ATTRIBUTE, _ATTACH, _HOLD = Act.CONCEPT, Act.ATTRIBUTE, Act.ATTACH, Act.HOLD

_cost = attrgetter("cost")


class _Frame:
    """A caller: where it goes on, its node, the move that made the call, and its own caller."""

    __slots__ = ("before", "caller", "move", "node")

    def __init__(self, before: Node | None, node: int, move: Move, caller: "_Frame | None") -> None:
        self.before, self.node, self.move, self.caller = before, node, move, caller


class Reading(NamedTuple):
    meaning: Meaning
    cost: int
    mention: tuple[int, ...]
    taken: list[Taken]
    """Filled on request."""
    confidence: float = 1.0
    doubts: tuple[Doubt, ...] = ()


def read(node: Node | None, choices: list[int], forks: list[int], explain: bool) -> Reading | None:
    """None if the meaning is ill-formed. Edges lead backward, so this goes from the last word to the first.

    At each node with several edges it takes the next of `choices`, or else the first edge, and notes in `forks` how
    many there were.
    """
    concepts = [""]
    edges: list[Edge] = []
    attributes: list[tuple[int, str, str]] = []
    mention: list[int] = []
    joins: list[tuple[int, Action, _Frame | None]] = []
    holds: list[tuple[str, int, _Frame | None]] = []
    taken: list[Taken] = []
    frame: _Frame | None = None
    here = cost = 0
    while node or frame:
        if node:
            edge = node[0]
            if len(node) > 1:
                edge = node[choices[len(forks)]] if len(forks) < len(choices) else edge
                forks.append(len(node))
            before, move, entry, below = edge
            if isinstance(move, Chain):
                before, move, entry, below = move.unpacked(below)
            if move.kind == CALL:
                parent, node = here, below
                if move.act is _ATTACH or move.act is _HOLD:
                    here = len(concepts)
                    concepts.append("")
                    if move.act is _HOLD:
                        holds.append((move.value, here, frame))
                    else:
                        role, inverse = move.link
                        edges.append((here, role, parent) if inverse else (parent, role, here))
                frame = _Frame(before, parent, move, frame)
                continue
            node = before
            if entry is not None:
                cost += entry.cost + cost_of(move.biases.get(entry.meaning, 0)) if move.biases else entry.cost
                if move.act is _CONCEPT:
                    concepts[here] = entry.meaning or move.value
                    mention.append(here)
                elif move.act is _ATTRIBUTE:
                    attributes.append((here, move.link.role, entry.meaning or move.value))
                if explain:
                    taken.append(Taken(move.rule, here, entry.word, entry.width))
        else:
            assert frame
            node, here, move, frame = frame.before, frame.node, frame.move, frame.caller
            if explain:
                taken.append(Taken(move.rule, here))
        cost += move.cost
        if move.trail:
            if move.concept:
                concepts[here] = move.concept
                mention.append(here)
            for role, value in reversed(move.attributes):
                attributes.append((here, role, value))
            for action in move.joins:
                joins.append((here, action, frame))
            if explain:
                taken += [Taken(rule, here, it.word if it else None) for rule, it in reversed(move.trail)]
    meaning: Meaning | None = Meaning(tuple(concepts), tuple(edges[::-1]), tuple(attributes[::-1]))
    if meaning and joins:
        meaning = _joined(meaning, joins, holds)
    if meaning is None or (OBJECT in concepts and _repeats_a_key(meaning)):
        return None
    reading = Reading(meaning, cost, tuple(mention[::-1]), taken[::-1])
    return _folded(reading) if concepts[0] == OBJECT and any(it.startswith(COMPOUND) for it in concepts) else reading


def _folded(reading: Reading) -> Reading | None:
    if not (found := folded(reading.meaning)):
        return None
    meaning, numbers = found
    mention = tuple(numbers[it] for it in reading.mention if not reading.meaning.concepts[it].startswith(COMPOUND))
    return Reading(meaning, reading.cost, mention, [it._replace(node=numbers[it.node]) for it in reading.taken])


def read_all(root: Node, most: int, explain: bool) -> list[Reading] | None:
    """Every well-formed derivation, best first; None if there are more than `most` to read."""
    readings = []
    queue: list[list[int]] = [[]]
    for choices in queue:
        forks: list[int] = []
        if reading := read(root, choices, forks, explain):
            readings.append(reading)
        if len(queue) + sum(forks[len(choices) :]) - len(forks) + len(choices) > most:
            return None
        for fork in range(len(choices), len(forks)):
            queue += [[*choices, *[0] * (fork - len(choices)), other] for other in range(1, forks[fork])]
    return sorted(readings, key=_cost) if len(readings) > 1 else readings


def _edge(node: int, link: Link, other: int) -> Edge:
    return (other, link.role, node) if link.inverse else (node, link.role, other)


def _joined(
    meaning: Meaning, joins: list[tuple[int, Action, _Frame | None]], holds: list[tuple[str, int, _Frame | None]]
) -> Meaning | None:
    """Add the edges of gaps, and then those of shares."""
    held = {(name, id(frame)): node for name, node, frame in holds}
    edges = list(meaning.edges)
    shares = []
    for node, action, frame in reversed(joins):
        if action.act is Act.SHARE:
            shares.append((node, action))
            continue
        while (action.value, id(frame)) not in held:
            assert frame
            frame = frame.caller
        edges.append(_edge(node, action.link, held[action.value, id(frame)]))
    tree = unfold(Meaning(meaning.concepts, tuple(edges)))
    if len(tree.order) < len(meaning.concepts):
        return None
    if shares:
        routes = Routes(tree)
        for node, action in sorted(shares, key=lambda share: routes.depths[share[0]]):
            other = routes.follow(node, action.route)
            if other is None:
                return None
            tree.shares[node].append((action.link, other))
            edges.append(_edge(node, action.link, other))
    return Meaning(meaning.concepts, tuple(edges), meaning.attributes)


def _repeats_a_key(meaning: Meaning) -> bool:
    parts = (*meaning.edges, *meaning.attributes)
    keys = [(node, role) for node, role, _ in parts if meaning.concepts[node] == OBJECT]
    return len(set(keys)) < len(keys)

"""The derivations of a forest, best first and lazily (Huang and Chiang 2005, algorithm 3).

Each node keeps only derivations that say different things, so a sentence with a million parses and one meaning costs
no more than its forest. A silent cycle is gone round once more for each further reading asked of it.
"""

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush

from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import CALL, Move
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.parse.chart import Chain, Node

_Facts = tuple[int, ...]
"""What a call has said of its node so far, as sorted numbers of facts."""

_Derivation = tuple[int, _Facts, Node | None]
"""Its cost, its facts, and itself as a node in which every item has one edge."""

_STEPS = 3
"""The effort of a candidate, where that of an edge of the chart is one."""


class _Ranked:
    """The derivations of one node, as far as they are known."""

    __slots__ = ("blocked", "busy", "candidates", "edges", "found", "pending", "queued", "said")

    def __init__(self, edges: Node) -> None:
        self.edges = [
            move.unpacked(below) if isinstance(move, Chain) else (before, move, entry, below)
            for before, move, entry, below in edges
        ]
        self.found: list[_Derivation] = []
        self.said: set[_Facts] = set()
        self.pending = [(index, 0, 0) for index in range(len(edges))]
        """Candidates not yet costed: an edge, and the ranks of the derivations before and below it."""
        self.candidates: list[tuple[int, int, int, int, _Derivation, _Derivation]] = []
        self.busy = False
        self.blocked = -1
        """How many derivations had been found anywhere when this last ran out of them."""


_NOTHING: _Derivation = (0, (), None)


class Ranking:
    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._nodes: dict[int, _Ranked] = {}
        self._facts: dict[Hashable, int] = {}
        self._found = 0
        self._start = _Ranked([])
        self._start.found.append(_NOTHING)

    def derivations(self, root: Node) -> Iterator[Node]:
        top = _Ranked(root)
        while True:
            count = len(top.found)
            stack = [self._advance(top)]
            while stack:
                if wanted := next(stack[-1], None):
                    stack.append(self._advance(wanted))
                else:
                    stack.pop()
            if len(top.found) == count:
                return
            yield top.found[-1][2] or []

    def _ranked(self, node: Node | None) -> _Ranked:
        if node is None:
            return self._start
        found = self._nodes.get(id(node))
        if found is None:
            found = self._nodes[id(node)] = _Ranked(node)
        return found

    def _advance(self, ranked: _Ranked) -> Iterator[_Ranked]:
        """Find one more derivation if there is one, yielding each node that must find one more first."""
        ranked.busy = True
        while True:
            pending, ranked.pending = ranked.pending, []
            self._effort.spend(_STEPS * (len(pending) + 1))
            for index, first, second in pending:
                before, move, entry, below = ranked.edges[index]
                left = self._ranked(before)
                right = self._ranked(below)
                for part, rank in (left, first), (right, second):
                    idle = not part.busy and part.blocked != self._found
                    if rank == len(part.found) and idle and (part.pending or part.candidates):
                        yield part
                if first < len(left.found) and second < len(right.found):
                    one, other = left.found[first], right.found[second]
                    cost = one[0] + other[0] + move.cost
                    if entry is not None:
                        cost += move.rule.cost_of(entry)
                    heappush(ranked.candidates, (cost, index, first, second, one, other))
                elif _may_reach(left, first) and _may_reach(right, second):
                    ranked.pending.append((index, first, second))
            if not ranked.candidates:
                ranked.blocked = self._found
                break
            if self._take(ranked):
                break
        ranked.busy = False

    def _take(self, ranked: _Ranked) -> bool:
        """Take the best candidate, and say whether it is new."""
        cost, index, first, second, one, other = heappop(ranked.candidates)
        before, move, entry, below = ranked.edges[index]
        if before and not second:
            ranked.pending.append((index, first + 1, 0))
        if below is not None:
            ranked.pending.append((index, first, second + 1))
            below = other[2]
        facts = tuple(sorted([*one[1], *self._added(move, entry, other[1])]))
        self._effort.spend(len(facts) // 8)
        if facts in ranked.said:
            return False
        ranked.said.add(facts)
        ranked.found.append((cost, facts, [(one[2], move, entry, below)]))
        self._found += 1
        return True

    def _added(self, move: Move, entry: Entry | None, inside: _Facts) -> list[int]:
        facts: list[Hashable] = [*move.attributes, *move.joins]
        if move.concept:
            facts.append(move.concept)
        if move.kind == CALL:
            if move.act is not Act.NONE:
                facts.append((move.link, move.value, inside))
                inside = ()
        elif entry is not None and move.act is not Act.NONE:
            value = entry.meaning or move.value
            facts.append(value if move.act is Act.CONCEPT else (move.link.role, value))
        return [*inside, *[self._facts.setdefault(fact, len(self._facts)) for fact in facts]]


def _may_reach(ranked: _Ranked, rank: int) -> bool:
    return rank < len(ranked.found) or ranked.busy or bool(ranked.pending or ranked.candidates)

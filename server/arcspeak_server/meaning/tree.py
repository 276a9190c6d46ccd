"""The spanning tree along which a meaning is learned, spoken and written.

Forward edges come first, breadth first, so a controlled subject belongs to the upper clause. What they do not reach
hangs from inverse edges, as a relative clause does.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arcspeak_server.meaning.parts import Edge, Graph, Link

_new = tuple.__new__
"""Makes a `Link` in half the time that its constructor takes."""


class Tree(NamedTuple):
    """Every list but `order` is indexed by node."""

    children: list[list[tuple[Link, int]]]
    shares: list[list[tuple[Link, int]]]
    """The edges left over, each at its source."""
    attributes: list[list[tuple[str, str]]]
    parent: list[int]
    """-1 for the top."""
    order: list[int]
    """Parents first."""


def unfold(meaning: Graph) -> Tree:
    """Equal meanings unfold alike, but for the order of siblings; unfold `canonical()` to fix that too."""
    concepts = meaning.concepts
    attributes: list[list[tuple[str, str]]] = [[] for _ in concepts]
    for node, role, value in meaning.attributes:
        attributes[node].append((role, value))
    tree = Tree([[] for _ in concepts], [[] for _ in concepts], attributes, [-1] * len(concepts), [0])
    if len(meaning.edges) < len(concepts):
        _hang_from_top(tree, meaning.edges)
    else:
        ranks = meaning.ranks
        _Unfolding(tree, sorted(meaning.edges, key=lambda edge: (edge[1], ranks[edge[0]], ranks[edge[2]]))).run()
    return tree


def _hang_from_top(tree: Tree, edges: Sequence[Edge]) -> None:
    """With no node shared there is no choice to make: list each edge at both ends, and drop the way back up."""
    children, _, _, parent, order = tree
    for source, role, target in edges:
        children[source].append((_new(Link, (role, False)), target))
        children[target].append((_new(Link, (role, True)), source))
    for node in order:
        below = []
        for entry in children[node]:
            child = entry[1]
            if child and parent[child] < 0:
                parent[child] = node
                order.append(child)
                below.append(entry)
        children[node] = below


class _Unfolding:
    def __init__(self, tree: Tree, edges: Sequence[Edge]) -> None:
        self.tree = tree
        self.placed = {0}
        self.outgoing: list[list[tuple[str, int]]] = [[] for _ in tree.parent]
        self.incoming: list[list[tuple[str, int]]] = [[] for _ in tree.parent]
        for source, role, target in edges:
            self.outgoing[source].append((role, target))
            self.incoming[target].append((role, source))

    def run(self) -> None:
        order = self.tree.order
        self._follow_forward(0)
        done = 0
        while done < len(order):
            entries: dict[int, tuple[str, int]] = {}
            for node in order[done:]:
                for role, source in self.incoming[node]:
                    if source not in self.placed:
                        entries.setdefault(source, (role, node))
            done = len(order)
            for source in self._uppermost_first(list(entries)):
                if source in entries and source not in self.placed:
                    role, node = entries[source]
                    self.outgoing[source].remove((role, node))
                    self._place(node, Link(role, True), source)
                    self._follow_forward(source)

    def _place(self, parent: int, link: Link, child: int) -> None:
        self.placed.add(child)
        self.tree.children[parent].append((link, child))
        self.tree.parent[child] = parent
        self.tree.order.append(child)

    def _follow_forward(self, first: int) -> None:
        queue = [first]
        for node in queue:
            for role, target in self.outgoing[node]:
                if target in self.placed:
                    self.tree.shares[node].append((Link(role), target))
                else:
                    self._place(node, Link(role), target)
                    queue.append(target)

    def _uppermost_first(self, nodes: list[int]) -> list[int]:
        """Reverse postorder: in "the boy that wanted to run", wanting comes before the running that it leads to."""
        finished = []
        seen = set()
        stack = [(node, False) for node in nodes]
        while stack:
            node, leaving = stack.pop()
            if leaving:
                finished.append(node)
            elif node not in seen and node not in self.placed:
                seen.add(node)
                stack.append((node, True))
                stack += [(target, False) for _, target in self.outgoing[node]]
        return finished[::-1]

"""What it costs to say a node's children in another order than the one in which they were mentioned.

A node's own words take no part: where a verb or a noun stands among its dependents is the language's business.
"""

from collections.abc import Sequence

from arcspeak_server.atn.costs import cost_of
from arcspeak_server.meaning import Link, Tree

ROLES_SWAPPED = cost_of(-1e6)
"""For two children in different roles: more than any weight."""

LIKES_SWAPPED = cost_of(-5.0)
"""For two in one role, such as adjectives. More would keep even an order that the language all but forbids."""


class Mentions:
    def __init__(self, tree: Tree, mention: Sequence[int]) -> None:
        size = len(tree.parent)
        self._tree = tree
        self._earlier: dict[int, tuple[int, int]] = {}
        """For a child, the siblings mentioned before it, in its own role and in others, with a bit for each."""
        self.ranks = ranks = [size] * size
        """How early anything at or below each node is mentioned; the number of nodes if nothing is."""
        for rank, node in enumerate(dict.fromkeys([node for node in mention if 0 <= node < size])):
            ranks[node] = rank
        for node in tree.order[:0:-1]:
            ranks[tree.parent[node]] = min(ranks[tree.parent[node]], ranks[node])

    def cost(self, child: int, unsaid: int) -> int:
        """Of saying this child while those siblings are unsaid."""
        if child not in self._earlier:
            self._order(self._tree.children[self._tree.parent[child]])
        like, unlike = self._earlier[child]
        return LIKES_SWAPPED * (like & unsaid).bit_count() + ROLES_SWAPPED * (unlike & unsaid).bit_count()

    def _order(self, children: list[tuple[Link, int]]) -> None:
        by_link: dict[Link, int] = {}
        every = 0
        for rank, link, child in sorted([(self.ranks[child], link, child) for link, child in children]):
            like = by_link.get(link, 0)
            self._earlier[child] = (like, every ^ like) if rank < len(self.ranks) else (0, 0)
            by_link[link] = like | 1 << child
            every |= 1 << child

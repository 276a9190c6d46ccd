"""Where the route of a share leads. Both directions ask here, so they agree."""

from collections.abc import Sequence

from arcspeak_server.meaning import Link, Tree


class Routes:
    """A step follows the tree's edges, up or down. Failing those, it follows a share made nearer the top."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.depths = [0] * len(tree.parent)
        self._up = [Link("")] * len(tree.parent)
        for node in tree.order:
            for (role, inverse), child in tree.children[node]:
                self.depths[child] = self.depths[node] + 1
                self._up[child] = Link(role, not inverse)

    def follow(self, start: int, route: Sequence[Link]) -> int | None:
        """None unless the route ends at exactly one node."""
        nodes = {start}
        for link in route:
            nodes = {other for node in nodes for other in self._step(node, link, self.depths[start])}
        return nodes.pop() if len(nodes) == 1 else None

    def _step(self, node: int, link: Link, depth: int) -> list[int]:
        found = [child for other, child in self._tree.children[node] if other == link]
        if node and self._up[node] == link:
            found.append(self._tree.parent[node])
        if found or self.depths[node] >= depth:
            return found
        return [target for other, target in self._tree.shares[node] if other == link]

"""An order of a meaning's nodes that depends on its structure alone, so that isomorphism is a comparison of texts.

A tree is sorted from the leaves up (Aho, Hopcroft and Ullman). Any other graph is coloured: nodes that their labels and
neighbours tell apart get different colours. What stays alike falls into independent parts, each ordered by itself, and
only a part that is symmetric throughout needs a search (individualization and refinement, after McKay).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

from arcspeak_server.errors import LimitError
from arcspeak_server.meaning.parts import Graph

MAX_EFFORT = 500_000
"""Nodes and edges looked at in ordering one meaning: about half a second, and only puzzle graphs come near it."""

MAX_CHOICES = 50
"""Nested choices in the search. Each at least doubles the effort, so this only protects Python's stack."""

Colours = dict[int, int]
"""A colour is the position at which the nodes that have it start in the order, which leaves room to split it."""


class TreeForm(NamedTuple):
    key: str
    children: list[list[int]]
    """In canonical order."""


def tree_form(graph: Graph) -> TreeForm | None:
    """The canonical form of a graph in which no node is shared; None for any other."""
    concepts = graph.concepts
    if len(graph.edges) != len(concepts) - 1:
        return None
    neighbours: list[list[tuple[int, str]]] = [[] for _ in concepts]
    for source, role, target in graph.edges:
        neighbours[source].append((target, f">{len(role)}:{role}"))
        neighbours[target].append((source, f"<{len(role)}:{role}"))
    entries = {0: (0, "")}
    order = [0]
    for node in order:
        for other, link in neighbours[node]:
            if other not in entries:
                entries[other] = (node, link)
                order.append(other)
    return _sort_tree(graph, order, entries) if len(order) == len(concepts) else None


def _sort_tree(graph: Graph, order: list[int], entries: dict[int, tuple[int, str]]) -> TreeForm:
    below: list[list[tuple[str, int]]] = [[] for _ in order]
    children: list[list[int]] = [[]] * len(order)
    for node, role, value in graph.attributes:
        below[node].append((f"={len(role)}:{role}{len(value)}:{value}", -1))
    key = ""
    for node in reversed(order):
        parent, link = entries[node]
        concept = graph.concepts[node]
        inside = ""
        if items := below[node]:
            items.sort()
            inside = "".join([text for text, _ in items])
            children[node] = [child for _, child in items if child >= 0]
            items.clear()
        key = f"{link}({len(concept)}:{concept}{inside})"
        below[parent].append((key, node))
    return TreeForm(key, children)


def canonical_order(graph: Graph) -> list[int]:
    """The nodes, top first."""
    form = tree_form(graph)
    if form is None:
        return _Colouring(graph).whole_order()
    order = [0]
    for node in order:
        order += form.children[node]
    return order


def _cells(colours: Colours) -> dict[int, list[int]]:
    cells = defaultdict(list)
    for node, colour in colours.items():
        cells[colour].append(node)
    return cells


class _Colouring:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.effort = 0
        bundles: dict[tuple[int, int], list[tuple[str, bool]]] = defaultdict(list)
        for source, role, target in graph.edges:
            bundles[source, target].append((role, False))
            bundles[target, source].append((role, True))
        names = {pair: tuple(sorted(links)) for pair, links in bundles.items()}
        numbers = {name: number for number, name in enumerate(sorted(set(names.values())))}
        self.neighbours: list[dict[int, int]] = [{} for _ in graph.concepts]
        """For each node, its neighbours, each with a number for all the edges between the two."""
        for (node, other), name in names.items():
            self.neighbours[node][other] = numbers[name]

    def whole_order(self) -> list[int]:
        colours = dict.fromkeys(range(len(self.neighbours)), 0)
        cells = _cells(colours)
        self._split(0, self._labels(), colours, cells)
        self._refine(colours, colours)
        return self._order(colours, 0)

    def _labels(self) -> list[tuple[Any, int]]:
        """What can be said of each node by itself. Its distance from the top saves rounds of refinement."""
        distances = {0: 0}
        queue = [0]
        for node in queue:
            for other in self.neighbours[node]:
                if other not in distances:
                    distances[other] = distances[node] + 1
                    queue.append(other)
        attributes = defaultdict(list)
        for node, role, value in sorted(self.graph.attributes):
            attributes[node].append((role, value))
        far = len(self.neighbours)
        return [
            ((distances.get(node, far), concept, attributes[node], self.neighbours[node].pop(node, -1)), node)
            for node, concept in enumerate(self.graph.concepts)
        ]

    def _around(self, node: int, colours: Colours) -> list[tuple[int, int]]:
        """The node's neighbours among those being ordered, with their bundles of edges."""
        self.effort += 1 + len(self.neighbours[node])
        if self.effort > MAX_EFFORT:
            raise LimitError("the effort of comparing this highly symmetric meaning", MAX_EFFORT)
        return [(other, bundle) for other, bundle in self.neighbours[node].items() if other in colours]

    def _view(self, node: int, colours: Colours) -> list[tuple[int, int]]:
        return sorted([(colours[other], bundle) for other, bundle in self._around(node, colours)])

    @staticmethod
    def _split(colour: int, views: list[tuple[Any, int]], colours: Colours, cells: dict[int, list[int]]) -> list[int]:
        """Give the nodes of one colour a colour for each distinct view, and return those whose colour changed."""
        changed = []
        start = colour
        for _, alike in groupby(sorted(views), key=lambda view: view[0]):
            cells[start] = nodes = [node for _, node in alike]
            if start != colour:
                colours.update(dict.fromkeys(nodes, start))
                changed += nodes
            start += len(nodes)
        return changed

    def _refine(self, colours: Colours, changed: Iterable[int]) -> None:
        """Split colours until nodes of one colour have like neighbours."""
        cells = _cells(colours)
        while changed and len(cells) < len(colours):
            touched = {colours[other] for node in changed for other, _ in self._around(node, colours)}
            views = {
                colour: [(self._view(node, colours), node) for node in cells[colour]]
                for colour in touched
                if len(cells[colour]) > 1
            }
            changed = [node for colour in views for node in self._split(colour, views[colour], colours, cells)]

    def _order(self, colours: Colours, choices: int) -> list[int]:
        sizes = Counter(colours.values())
        settled = sorted((node for node in colours if sizes[colours[node]] == 1), key=colours.__getitem__)
        parts = self._parts({node: colour for node, colour in colours.items() if sizes[colour] > 1}, sizes)
        if not settled and len(parts) == 1:
            return self._search(colours, choices + 1)
        orders = [self._order(part, choices) for part in parts]
        orders.sort(key=lambda order: self._certificate(order, colours))
        return settled + [node for order in orders for node in order]

    def _parts(self, colours: Colours, sizes: Counter[int]) -> list[Colours]:
        """Connected parts. Edges to every node of a colour tell none of them apart, so they connect nothing."""
        parts = []
        seen = set()
        for first in colours:
            if first in seen:
                continue
            seen.add(first)
            part = [first]
            for node in part:
                around = self._around(node, colours)
                counts = Counter((colours[other], bundle) for other, bundle in around)
                for other, bundle in around:
                    colour = colours[other]
                    if other not in seen and counts[colour, bundle] < sizes[colour] - (colour == colours[node]):
                        seen.add(other)
                        part.append(other)
            parts.append({node: colours[node] for node in part})
        return parts

    def _search(self, colours: Colours, choices: int) -> list[int]:
        """Single out each node of the smallest colour in turn, but for those that a symmetry found makes alike."""
        if choices > MAX_CHOICES:
            raise LimitError("the nesting of symmetries in the meaning", MAX_CHOICES)
        _, colour, cell = min((len(cell), colour, cell) for colour, cell in _cells(colours).items())
        orders: dict[tuple[Any, ...], list[int]] = {}
        symmetries: list[dict[int, int]] = []
        tried: set[int] = set()
        for node in cell:
            if node in tried:
                continue
            trial = colours | {node: colour + len(cell) - 1}
            self._refine(trial, [node])
            order = self._order(trial, choices)
            twin = orders.setdefault(self._certificate(order, colours), order)
            if twin is not order:
                symmetries.append(dict(zip(twin, order, strict=True)))
            tried = _orbit(tried | {node}, symmetries)
        return orders[min(orders)]

    def _certificate(self, order: list[int], colours: Colours) -> tuple[Any, ...]:
        positions = {node: position for position, node in enumerate(order)}
        return tuple((colours[node], *self._view(node, positions)) for node in order)


def _orbit(nodes: set[int], symmetries: list[dict[int, int]]) -> set[int]:
    queue = list(nodes)
    for node in queue:
        images = {symmetry[node] for symmetry in symmetries} - nodes
        nodes |= images
        queue += images
    return nodes

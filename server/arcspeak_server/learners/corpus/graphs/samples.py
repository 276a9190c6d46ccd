"""Lessons as the learner takes them: each meaning a tree of nodes, each node given to a network.

There are two networks. A clause says something of something: it is a whole sentence, a modifier, or a node like
those. Every other node is a term. Nothing else about a node's kind is decided here; the tests find the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from zlib import crc32

from arcspeak_server.atn.phrases import TOP, member_role
from arcspeak_server.atn.routes import Routes
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Link, Meaning, Tree, unfold
from arcspeak_server.text import tidy

CLAUSE, TERM = "clause", "term"


class Node(NamedTuple):
    concept: str
    link: Link
    parent: int
    """-1 for the top."""
    attributes: tuple[tuple[str, str], ...]
    children: tuple[int, ...]
    shares: tuple[tuple[Link, tuple[Link, ...]], ...]
    """Each link to a node that is said elsewhere, with the route that leads there."""
    network: str = TERM


@dataclass(frozen=True, eq=False)
class Sample:
    sentence: str
    meaning: Meaning
    nodes: tuple[Node, ...]
    """Parents first. Empty if some shared node is too far away for a route."""

    def __str__(self) -> str:
        return f"{self.sentence}\t{self.meaning}\t{' '.join(f'{it.concept}={it.network}' for it in self.nodes)}"


def samples_of(lessons: Iterable[Lesson]) -> list[Sample]:
    """The distinct lessons, shuffled by a hash, so that their order depends on nothing but what they say."""
    distinct = {(tidy(lesson.sentence), lesson.meaning.key): lesson.meaning for lesson in lessons}
    uses = (Counter(attribute[:2] for attribute in it.attributes) for it in distinct.values())
    repeated = {role for own in uses for (_, role), count in own.items() if count > 1}
    samples = []
    for pair in sorted(distinct, key=lambda pair: (crc32(ascii(pair).encode()), pair)):
        meaning = distinct[pair].canonical()
        samples.append(Sample(pair[0], meaning, _nodes(meaning, repeated)))
    return _with_networks(samples)


def _nodes(meaning: Meaning, repeated: set[str]) -> tuple[Node, ...]:
    tree = unfold(meaning)
    places = {node: place for place, node in enumerate(tree.order)}
    links = {child: link for children in tree.children for link, child in children}
    nodes = []
    for node in tree.order:
        shares = []
        for link, other in tree.shares[node]:
            if (route := _route(tree, links, node, other)) is None:
                return ()
            shares.append((link, route))
        children = tuple(places[child] for _, child in tree.children[node])
        attributes = tuple(sorted(tree.attributes[node]))
        attributes = tuple((member_role(role, it) if role in repeated else role, it) for role, it in attributes)
        parent = places.get(tree.parent[node], -1)
        nodes.append(Node(meaning.concepts[node], links.get(node, TOP), parent, attributes, children, tuple(shares)))
    return tuple(nodes)


def _route(tree: Tree, links: dict[int, Link], start: int, end: int) -> tuple[Link, ...] | None:
    """The shortest that leads to the one node and no other."""
    routes = Routes(tree)
    queue: list[tuple[int, tuple[Link, ...]]] = [(start, ())]
    for node, route in queue:
        if node == end and routes.follow(start, route) == end:
            return route
        if len(route) < SETTINGS.longest_route and len(queue) < 1000:
            up = [(Link(links[node].role, not links[node].inverse), tree.parent[node])] if node else []
            steps = [*up, *tree.children[node], *(tree.shares[node] if node != start else ())]
            queue += [(other, (*route, link)) for link, other in steps]
    return None


def subject_link(trees: Iterable[Sequence[Node]]) -> Link | None:
    """The link by which most nodes hang from the top, which is taken to be the subject's."""
    links = Counter(node.link for nodes in trees for node in nodes if node.parent == 0)
    return max(sorted(links), key=links.__getitem__, default=None)


def _with_networks(samples: Sequence[Sample]) -> list[Sample]:
    kinds = _Kinds([sample.nodes for sample in samples if len(sample.nodes) > 1])
    return [replace(sample, nodes=kinds.sorted(sample.nodes)) for sample in samples]


class _Kinds:
    """Tells clauses from terms."""

    def __init__(self, trees: Sequence[Sequence[Node]]) -> None:
        stated = Counter(it.concept for nodes in trees for it in nodes if it.parent < 0 or it.link.inverse)
        uses = Counter(it.concept for nodes in trees for it in nodes)
        bare = Counter(it.concept for nodes in trees for it in nodes if it.parent >= 0 and _is_bare(it))
        self._predicates = {concept for concept, count in stated.items() if count >= bare[concept] / 4}
        subject = subject_link(trees)
        takers = [nodes[it.parent].concept for nodes in trees for it in nodes if it.link == subject]
        if sum(it in self._predicates for it in takers) >= 0.9 * len(takers):  # a verb that is met only inside others
            self._predicates.update(takers)
        self._terms = set(uses) - self._predicates
        fillers: dict[str, Counter[bool]] = defaultdict(Counter)
        for nodes in trees:
            for node in nodes[1:]:
                fillers[node.link.label][node.concept in self._predicates and not _is_bare(node)] += 1
        self._clausal = {label for label, seen in fillers.items() if seen[True] > 3 * seen[False]}
        self._joiners = self._concepts_that_join(trees)

    def _concepts_that_join(self, trees: Sequence[Sequence[Node]]) -> set[str]:
        """Those such as "and", whose children are all predicates if one is."""
        alike: dict[str, Counter[bool]] = defaultdict(Counter)
        for nodes in trees:
            for node in nodes:
                children = [it for it in map(nodes.__getitem__, node.children) if it.concept != node.concept]
                kinds = [it.concept in self._predicates and not _is_bare(it) for it in children if not it.link.inverse]
                if len(kinds) > 1 and any(kinds):
                    alike[node.concept][all(kinds)] += 1
        return {concept for concept, seen in alike.items() if seen[True] > seen[False]}

    def sorted(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        networks = [TERM] * len(nodes)
        for place, node in reversed(list(enumerate(nodes))):
            # A node such as "and" is of one kind with what it joins.
            joined = [networks[it] for it in node.children if not nodes[it].link.inverse]
            joins_terms = len(joined) > 1 and CLAUSE not in joined and self._joins(node)
            if node.parent < 0:
                is_clause = node.concept not in self._terms
            else:
                like_one = node.concept in self._predicates and not _is_bare(node) and not joins_terms
                is_clause = node.link.inverse or like_one or (node.link.label in self._clausal and not joins_terms)
            networks[place] = CLAUSE if is_clause else TERM
        return tuple(node._replace(network=network) for node, network in zip(nodes, networks, strict=True))

    def _joins(self, node: Node) -> bool:
        return node.concept in self._joiners and node.link.label not in self._clausal


def _is_bare(node: Node) -> bool:
    return not (node.children or node.shares or node.link.inverse)

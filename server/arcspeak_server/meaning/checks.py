"""What every meaning from outside must satisfy, whichever notation it came in."""

from collections.abc import Iterable

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import normalized, shown
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.tree import unfold

MAX_DEPTH = 500
MAX_NODES = 5_000
MAX_LINKS = 20_000
"""Edges and attributes together."""
MAX_CHARACTERS = 1_000_000


def too_deep() -> LimitError:
    return LimitError("the depth of the meaning", MAX_DEPTH)


def check_size(nodes: int, links: int) -> None:
    if nodes > MAX_NODES:
        raise LimitError("the number of nodes in the meaning", MAX_NODES)
    if links > MAX_LINKS:
        raise LimitError("the number of edges and attributes in the meaning", MAX_LINKS)


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError("the number of characters in the meaning", MAX_CHARACTERS)
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InvalidInputError("the meaning holds half of a surrogate pair, which is not text") from None


def check_shape(meaning: Meaning) -> Meaning:
    """Refuse a meaning that is in pieces, too deep, or too symmetric to be compared later."""
    tree = unfold(meaning)
    if len(tree.order) < len(meaning.concepts):
        apart = meaning.concepts[tree.parent.index(-1, 1)]
        raise InvalidInputError(f"the node {shown(apart)} is not connected to the top of the meaning")
    depths = [0] * len(tree.order)
    for node in tree.order:
        depths[node] = depths[tree.parent[node]] + 1 if node else 1
    if max(depths) > MAX_DEPTH:
        raise too_deep()
    return meaning


def make_meaning(concepts: Iterable[str], edges: Iterable[Edge] = (), attributes: Iterable[Attribute] = ()) -> Meaning:
    """Build a meaning from parts that cannot be trusted."""
    concepts, edges, attributes = tuple(concepts), tuple(edges), tuple(attributes)
    check_size(len(concepts), len(edges) + len(attributes))
    if not concepts:
        raise InvalidInputError("the meaning has no nodes")
    if "" in concepts:
        raise InvalidInputError(f"node {concepts.index('')} of the meaning has no concept")
    for node in [end for source, _, target in edges for end in (source, target)] + [node for node, _, _ in attributes]:
        if not 0 <= node < len(concepts):
            raise InvalidInputError(f"the meaning refers to node {node}, but its nodes are 0 to {len(concepts) - 1}")
    attributes = tuple([(node, role, normalized(value)) for node, role, value in attributes])
    check_text("".join([*concepts, *[role for _, role, _ in edges], *[role + value for _, role, value in attributes]]))
    return check_shape(Meaning(concepts, edges, attributes))

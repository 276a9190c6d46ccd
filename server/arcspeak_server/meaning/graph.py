"""A meaning: an immutable rooted graph, equal to any other that differs only in numbering and in the order of edges."""

from typing import Final

from arcspeak_server.meaning.canonical import canonical_order, tree_form
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.penman_writer import write_penman


class Meaning:
    """Nodes are positions in `concepts`, and node 0 is the top. Edges are stored forward.

    The constructor trusts its arguments, since the parser calls it for every reading: `make_meaning` checks them.
    """

    __slots__ = ("_key", "_ranks", "attributes", "concepts", "edges")

    def __init__(
        self, concepts: tuple[str, ...], edges: tuple[Edge, ...] = (), attributes: tuple[Attribute, ...] = ()
    ) -> None:
        self.concepts: Final = concepts
        self.edges: Final = edges
        self.attributes: Final = attributes
        self._key: str | None = None
        self._ranks: list[int] | None = None

    @property
    def key(self) -> str:
        """A text that equal meanings share and no others do, the same in every process."""
        if self._key is None:
            form = tree_form(self)
            if form is None:
                twin = self.canonical()
                self._key = ascii((twin.concepts, twin.edges, twin.attributes))
            else:
                self._key = form.key
        return self._key

    @property
    def ranks(self) -> list[int]:
        """The number that each node has in `canonical()`."""
        if self._ranks is None:
            ranks = [0] * len(self.concepts)
            for rank, node in enumerate(canonical_order(self)):
                ranks[node] = rank
            self._ranks = ranks
        return self._ranks

    def canonical(self) -> "Meaning":
        """The same meaning, numbered and sorted so that equal meanings come out identical."""
        ranks = self.ranks
        twin = Meaning(
            tuple([concept for _, concept in sorted(zip(ranks, self.concepts, strict=True))]),
            tuple(sorted([(ranks[source], role, ranks[target]) for source, role, target in self.edges])),
            tuple(sorted([(ranks[node], role, value) for node, role, value in self.attributes])),
        )
        twin._key = self._key
        twin._ranks = list(range(len(ranks)))
        return twin

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Meaning):
            return NotImplemented
        return len(self.concepts) == len(other.concepts) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return write_penman(self)[0]

    def __repr__(self) -> str:
        return f"<Meaning {self}>"

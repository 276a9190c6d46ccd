"""A meaning as a sequence of items, each of which fills one slot of a node, and the inventory of items in the lessons.

The sequence is depth first. A node's slots come in one fixed order, commonest first, so a meaning has one sequence.
`(c / capital :of (s / state :name "Ohio"))` is the items `^ capital`, `>of state` and `=name "Ohio"`, with a `CLOSE`
wherever a node could have had more.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.meaning import Attribute, Edge, Meaning, unfold

ATTRIBUTE, FORWARD, INVERSE, TOP = "=", ">", "<", "^"
"""A slot is one of these marks and a role. The top is the only slot of a node above the meaning, `ROOT`."""
ROOT = ""

Counts = Mapping[str, Mapping[str, Mapping[str, int]]]
"""How many lessons have each concept, slot and filler."""


class Item(NamedTuple):
    slot: str
    filler: str
    """A literal in an attribute's slot, and otherwise the concept of a new node, whose own items follow."""


CLOSE = Item("", "")
"""Leaves the rest of a node's slots empty. A node whose last slot is filled needs none."""

Fact = tuple[str, Item]
"""A concept, with an item of its node."""


def facts_by_node(meaning: Meaning) -> list[list[tuple[Item, int]]] | None:
    """Each node's items, with the nodes that they open (or -1). None if a node is shared: items make only trees."""
    tree = unfold(meaning)
    if any(tree.shares):
        return None
    return [
        [(Item(ATTRIBUTE + role, value), -1) for role, value in attributes]
        + [
            (Item((INVERSE if link.inverse else FORWARD) + link.role, meaning.concepts[child]), child)
            for link, child in children
        ]
        for attributes, children in zip(tree.attributes, tree.children, strict=True)
    ]


def facts_of(meaning: Meaning) -> list[Fact]:
    nodes = zip(meaning.concepts, facts_by_node(meaning) or (), strict=False)
    return [(ROOT, Item(TOP, meaning.concepts[0]))] + [(concept, item) for concept, own in nodes for item, _ in own]


@dataclass(frozen=True, eq=False)
class ItemInventory:
    """The slots that each concept takes, and what has filled them."""

    counts: Counts
    repeatable: frozenset[str]
    """The slots that one node may fill several times."""
    implied: Mapping[str, tuple[str, ...]]
    """By slot, the values that some lesson has without spelling them out."""

    @cached_property
    def slots(self) -> dict[str, list[str]]:
        """Those of each concept, commonest first."""
        return {
            concept: [slot for _, slot in sorted((-sum(fillers.values()), slot) for slot, fillers in slots.items())]
            for concept, slots in self.counts.items()
        }

    @cached_property
    def owners(self) -> dict[Item, dict[str, int]]:
        """For each item, how many lessons have it with each concept."""
        owners: dict[Item, dict[str, int]] = defaultdict(dict)
        for concept, slots in sorted(self.counts.items()):
            for slot, fillers in sorted(slots.items()):
                for filler, count in sorted(fillers.items()):
                    owners[Item(slot, filler)][concept] = count
        return dict(owners)

    @cached_property
    def by_label(self) -> dict[str, list[Item]]:
        """The items that may be anchored on a word or be silent."""
        by_label = defaultdict(list)
        for item, label in self._labels.items():
            by_label[label].append(item)
        return dict(by_label)

    @cached_property
    def _labels(self) -> dict[Item, str]:
        labels = {item: "/" + item.filler for item in self.owners if item.slot[0] != ATTRIBUTE}
        return labels | {
            Item(slot, it): f"{slot} {it}" for slot, values in sorted(self.implied.items()) for it in values
        }

    def label(self, item: Item) -> str:
        """The name under which weights are kept for it.

        A concept has one label in any slot. The values that are spelt out in one slot all share one.
        """
        return self._labels.get(item) or item.slot + " "

    def count(self, concept: str, item: Item) -> int:
        return self.counts.get(concept, {}).get(item.slot, {}).get(item.filler, 0)

    def after(self, free: Sequence[str], slot: str) -> Sequence[str]:
        """The slots that are still free once `slot` is filled."""
        return free[free.index(slot) + (slot not in self.repeatable) :]

    def sequence(self, meaning: Meaning) -> list[Item] | None:
        """None if the meaning shares a node, or uses a slot as no lesson does."""
        meaning = meaning.canonical()
        nodes = facts_by_node(meaning)
        if nodes is None:
            return None
        items = []
        pending = [(Item(TOP, meaning.concepts[0]), 0)]
        while pending:
            item, node = pending.pop()
            items.append(item)
            if node >= 0:
                free: Sequence[str] = self.slots.get(item.filler, [])
                if any(own.slot not in free for own, _ in nodes[node]):
                    return None
                entries = [entry for _, entry in sorted((free.index(entry[0].slot), entry) for entry in nodes[node])]
                for own, _ in entries:
                    if own.slot not in free:
                        return None
                    free = self.after(free, own.slot)
                pending += [(CLOSE, -1)] * bool(free) + entries[::-1]
        return items


def assemble(items: Iterable[tuple[int, Item]]) -> Meaning:
    """The meaning made by items, each with the number of its node. Nodes are numbered as they are opened."""
    concepts: list[str] = []
    edges: list[Edge] = []
    attributes: list[Attribute] = []
    for node, (slot, filler) in items:
        mark, role = slot[:1], slot[1:]
        if mark == ATTRIBUTE:
            attributes.append((node, role, filler))
        elif mark:
            if mark != TOP:
                edges.append((node, role, len(concepts)) if mark == FORWARD else (len(concepts), role, node))
            concepts.append(filler)
    return Meaning(tuple(concepts), tuple(edges), tuple(attributes))

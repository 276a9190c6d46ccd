"""A meaning as a sequence of items, each of which fills one slot of a node, and the inventory of items in the lessons.

The sequence is depth first. A node's slots come in one fixed order, commonest first, so a meaning has one sequence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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


class Inventory:
    """The slots that each concept takes, and what has filled them."""

    def __init__(self, counts: Counts, repeatable: Iterable[str], implied: Mapping[str, Sequence[str]]) -> None:
        self.counts = counts
        self.repeatable = frozenset(repeatable)
        """The slots that one node may fill several times."""
        self.slots: dict[str, list[str]] = {}
        self.totals: Counter[Item] = Counter()
        self.owners: dict[Item, list[str]] = defaultdict(list)
        for concept, slots in sorted(counts.items()):
            self.slots[concept] = [slot for _, slot in sorted((-sum(slots[s].values()), s) for s in slots)]
            for slot, fillers in sorted(slots.items()):
                for filler, count in sorted(fillers.items()):
                    self.totals[Item(slot, filler)] += count
                    self.owners[Item(slot, filler)].append(concept)
        self._labels = {item: "/" + item.filler for item in self.totals if item.slot[0] != ATTRIBUTE}
        self._labels |= {Item(slot, value): f"{slot} {value}" for slot in sorted(implied) for value in implied[slot]}
        self.by_label: dict[str, list[Item]] = defaultdict(list)
        for item, label in self._labels.items():
            self.by_label[label].append(item)

    def label(self, item: Item) -> str:
        """What the weights call it. A concept has one label in any slot; a slot's spelt-out values share one."""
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

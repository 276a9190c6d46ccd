"""What may fill each slot.

A slot takes any member of the classes seen in it. It is narrower only where the lessons show a division of labour:
sizes before colours, some adjectives before the noun and the rest after it, question words at the edge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from arcspeak_server.learners.corpus.gaps import HELD
from arcspeak_server.learners.corpus.phrases import FILLED, Is, Item, Label, Phrase, Use

SUSPICIOUS = 5.0
"""A concept that chance would have put in a modifier's slot so many times, and that is never there, cannot go there."""

Slot = tuple[str, Label]
"""A label in the phrases of one class."""

Limit = tuple[frozenset[str], bool]
"""For a narrow slot, a set of concepts, and whether they are the ones that it takes or that it refuses."""


def slot_name(style: str, label: Label, first: bool) -> str:
    """What a phrase knows of its place in its caller. Case and verb forms follow from it."""
    names = ["top" if label.kind is Is.TOP else label.link.label, "first" if first else label.side]
    if label.use:
        names.append(f"gap-{label.use.gap.place}" if label.use.gap else "clause" * label.marked)
    return "/".join(name.rstrip("-") for name in [*names, style and f"in-{style}"] if name)


TOP_SLOTS = frozenset([slot_name("", Label(Is.TOP), True)])


class Slots:
    def __init__(self, phrases: Sequence[Phrase], limits: dict[Slot, Limit] | None = None) -> None:
        """Limits that are given replace those that would be looked for."""
        free = _assign_layers(phrases) if limits is None else {}
        self.repeated: set[tuple[str, str]] = set()
        """The roles that some phrase of a class has twice."""
        self._fillers: dict[Slot, Counter[Use]] = defaultdict(Counter)
        self._concepts: dict[Slot, Counter[str]] = defaultdict(Counter)
        self._members: dict[str, Counter[str]] = defaultdict(Counter)
        for phrase in phrases:
            group = phrase.use.group
            self._members[group][phrase.concept] += 1
            roles = [(group, item.label.link.label) for item in phrase.items if item.label.kind in FILLED]
            self.repeated.update(role for number, role in enumerate(roles) if role in roles[:number])
            for index, item in enumerate(phrase.items):
                if item.child:
                    item.child.slot = slot_name(phrase.use.style, item.label, index == 0)
                    self._fillers[group, _anywhere(item.label)][item.child.use] += 1
                    self._concepts[group, item.label][item.child.concept] += 1
        if limits is None:
            self._pool_fillers()
        self.limits = dict(self._limits(free)) if limits is None else limits

    def fillers(self, group: str, label: Label) -> Counter[Use]:
        return self._fillers.get((group, _anywhere(label)), Counter())

    def roles(self, group: str, filler: str) -> list[str]:
        """The roles in phrases of one class that phrases of another fill."""
        return [
            label.link.role
            for (other, label), uses in self._fillers.items()
            if other == group and label.kind is Is.CHILD and label.use is None and Use(filler) in uses
        ]

    def _pool_fillers(self) -> None:
        """Slots that are mostly filled by the same class take the same classes: any clause can be embedded."""
        pools: dict[Use, list[Counter[Use]]] = defaultdict(list)
        for (_, label), uses in self._fillers.items():
            if label.use is None and label.kind in (Is.CHILD, Is.TOP):
                pools[uses.most_common(1)[0][0]].append(uses)
        for pool in pools.values():
            everything = dict.fromkeys(use for uses in pool for use in uses)
            for uses in pool:
                uses.update(use for use in everything if use not in uses)

    def _limits(self, free: dict[Slot, set[str]]) -> Iterator[tuple[Slot, Limit]]:
        placed = {concept for slot, counts in self._concepts.items() if not _is_edge(slot[1]) for concept in counts}
        edge = {concept for slot, counts in self._concepts.items() if _is_edge(slot[1]) for concept in counts}
        for slot, counts in self._concepts.items():
            members = {concept for use in self.fillers(*slot) for concept in self._members[use.group]}
            refused = (self._rivals(slot) - free[_run(*slot)]) | self._missing(slot) | (edge - placed)
            if _is_edge(slot[1]):
                yield slot, (frozenset(counts), True)
            elif refused & members:
                yield slot, (frozenset(refused & members), False)

    def _rivals(self, slot: Slot) -> set[str]:
        """The concepts that fill this role in another place, if few do so in both."""
        group, label = slot
        mine = self._concepts[slot]
        refused: set[str] = set()
        for (other_group, other), theirs in self._concepts.items():
            if other_group == group and other != label and _anywhere(other) == _anywhere(label):
                total, apart = mine.total() + theirs.total(), not mine.keys() & theirs.keys()
                if other.side == label.side or (apart and total >= 1.5 * len(mine | theirs) + 2):
                    refused |= theirs.keys() - mine.keys()
        return refused

    def _missing(self, slot: Slot) -> set[str]:
        group, label = slot
        if not label.link.inverse or label.use is None or label.use.gap:
            return set()
        seen, members = self._concepts[slot], self._members[label.use.group]
        anywhere = sum(
            (counts for (g, other), counts in self._concepts.items() if g == group and other.use == label.use),
            Counter[str](),
        )
        rate = seen.total() / members.total()
        return {concept for concept, count in members.items() if concept not in anywhere and count * rate >= SUSPICIOUS}


def _anywhere(label: Label) -> Label:
    return label._replace(side="", layer=0)


def _run(group: str, label: Label) -> Slot:
    return group, label._replace(layer=0)


def _is_edge(label: Label) -> bool:
    return label.kind is Is.HOLD and label.link.role == HELD


def _assign_layers(phrases: Sequence[Phrase]) -> dict[Slot, set[str]]:
    """Splits a slot whose fillers keep an order among themselves. Returns the concepts whose layer is not known."""
    items: dict[Slot, list[Item]] = defaultdict(list)
    orders: dict[Slot, Counter[tuple[str, str]]] = defaultdict(Counter)
    for phrase in phrases:
        children = [(item, item.child.concept) for item in phrase.items if item.child]
        for item, _ in children:
            items[phrase.use.group, item.label].append(item)
        for (one, first), (other, second) in combinations(children, 2):
            if one.label == other.label:
                orders[phrase.use.group, one.label][first, second] += 1
    free: dict[Slot, set[str]] = defaultdict(set)
    for slot, pairs in orders.items():
        if layers := _layers(pairs):
            usual = Counter(layers.values()).most_common(1)[0][0]
            for item in items[slot]:
                assert item.child
                item.label = item.label._replace(layer=layers.get(item.child.concept, usual))
                if item.child.concept not in layers:
                    free[slot].add(item.child.concept)
    return free


def _layers(pairs: Counter[tuple[str, str]]) -> dict[str, int]:
    """Each concept's place in the order, or nothing if there is no order or too little sign of one."""
    left = sorted({concept for pair in pairs for concept in pair})
    layers: dict[str, int] = {}
    depth = 0
    while left:
        depth += 1
        later = {second for first, second in pairs if first not in layers}
        if later.issuperset(left):
            return {}
        layers.update({concept: depth for concept in left if concept not in later})
        left = [concept for concept in left if concept in later]
    return layers if pairs.total() >= (2 if depth == 2 else len(layers) + 2) else {}

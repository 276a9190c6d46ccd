"""A lesson's bracketing: for each node a phrase, which is a row of items with strings of function words between them.

What the phrase means without a word for it is its tail. Where phrases would cross, the node that is out of place is
lifted to an ancestor, which holds it for the gap that it leaves.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from arcspeak_server.atn.networks import Act, Action
from arcspeak_server.learners.corpus.examples import Example, Part, Words
from arcspeak_server.meaning import Link

ROOT = ""
"""The class of the phrase that stands above each top node, for what is displaced to the edge of the sentence."""

CLAUSE = "-clause"
"""Ends the style of a modifier that function words set off."""


class Is(StrEnum):
    HEAD = "head"
    VALUE = "value"
    """An attribute. Its value heads a phrase of its own, which may have function words, as "in the kitchen" does."""
    CHILD = "child"
    HOLD = "hold"
    TOP = "top"


FILLED = (Is.CHILD, Is.VALUE)
"""The items that fill a role of their own phrase."""


class Gap(NamedTuple):
    """A role that a clause leaves unsaid, because its filler is said elsewhere."""

    act: Act
    """ATTACH if the filler is the caller's node, as in a relative clause; else SHARE or GAP."""
    role: str | None = None
    """None for any."""
    route: tuple[Link, ...] = ()
    place: str = ""
    """For a held filler: `first` in the clause, `later` in it or in a clause below, or `any`."""


class Use(NamedTuple):
    """A kind of phrase, which becomes a network."""

    group: str
    style: str = ""
    """Empty for the paths of whole phrases; else it names a set of paths found only in one kind of place."""
    gap: Gap | None = None


class Label(NamedTuple):
    """What an item is, for the purpose of ordering."""

    kind: Is
    link: Link = Link("")
    side: str = ""
    """`before` or `after` the head, if there is one."""
    use: Use | None = None
    """The kind of phrase that a child must be; None for any whole phrase that fills this role."""
    marked: bool = False
    """Whether function words set a modifier off, as they do a relative clause and not an adjective."""
    layer: int = 0


HEAD = Label(Is.HEAD)


class Silent(NamedTuple):
    action: Action
    below: tuple["Silent", ...] = ()
    """For ATTACH, all of the child."""


Tail = tuple[Silent, ...]


@dataclass(slots=True, eq=False)
class Item:
    label: Label
    start: int
    end: int
    """The first anchored word, and past the last."""
    child: "Phrase | None" = None
    """None also where the child is a gap."""


@dataclass(slots=True, eq=False)
class Phrase:
    example: Example
    concept: str
    """Or the literal, in the phrase of an attribute."""
    use: Use
    items: list[Item]
    tail: Tail = ()
    strings: list[Words] = field(default_factory=list)
    """Before each item, and after the last."""
    ends: list[int] = field(default_factory=list)
    """The position of the word that follows each string."""
    parent: "Phrase | None" = None
    link: Link = Link("")
    slot: str = ""

    @property
    def head(self) -> Words:
        """No words if it is silent."""
        return next((tuple(self.example.words[it.start : it.end]) for it in self.items if it.label == HEAD), ())

    def walk(self) -> Iterator["Phrase"]:
        """This phrase and all below it, parents first."""
        queue = [self]
        for phrase in queue:
            yield phrase
            queue += [item.child for item in phrase.items if item.child]


def value_group(role: str) -> str:
    """The class of an attribute's values."""
    return f":{role}"


def value_role(group: str) -> str | None:
    return group[1:] if group.startswith(":") else None


def bracket(example: Example) -> Phrase | None:
    """The root phrase, with no function words placed yet; None if the lesson cannot be bracketed."""
    tree = example.tree
    owners = [-1] * len(example.words)
    for (node, _), (start, end) in example.anchors.items():
        owners[start:end] = [node] * (end - start)
    parents = _uncrossed(example, owners)
    if parents is None:
        return None
    phrases: dict[int, Phrase] = {}
    for node in reversed(tree.order):
        phrases[node] = _phrase(example, node, parents, phrases)
    root = Phrase(example, "", Use(ROOT), [Item(Label(Is.TOP), 0, len(example.words), child=phrases[0])])
    for phrase in root.walk():
        for item in phrase.items:
            if item.child:
                item.child.parent, item.child.link = phrase, item.label.link
    return root


def _uncrossed(example: Example, owners: list[int]) -> list[int] | None:
    """Each node's parent, after lifting those that stand apart from the rest of their phrase."""
    parents = list(example.tree.parent)
    row = [owner for owner in owners if owner >= 0]
    for _ in example.tree.order:
        positions: list[list[int]] = [[] for _ in parents]
        for position, owner in enumerate(row):
            while owner >= 0:
                positions[owner].append(position)
                owner = parents[owner]
        broken = next((node for node in reversed(example.tree.order) if not _is_whole(positions[node])), None)
        if broken is None:
            return parents
        own = [position for position in positions[broken] if row[position] == broken] or positions[broken][-1:]
        strays = [
            child
            for child, parent in enumerate(parents)
            if parent == broken
            and positions[child]
            and not _is_whole([at for at in positions[broken] if _between(at, own[0], positions[child][0])])
        ]
        if not strays:
            return None
        for child in strays:
            parents[child] = parents[broken]
    return None


def _is_whole(positions: list[int]) -> bool:
    return not positions or positions[-1] - positions[0] < len(positions)


def _between(position: int, one: int, other: int) -> bool:
    return min(one, other) <= position <= max(one, other)


def _phrase(example: Example, node: int, parents: list[int], done: dict[int, Phrase]) -> Phrase:
    tree = example.tree
    items, tail, concept = [], [], example.meaning.concepts[node]
    if span := example.anchors.get((node, Part(None, concept))):
        items.append(Item(HEAD, *span))
    else:
        tail.append(Silent(Action(Act.CONCEPT, value=concept)))
    for role, value in tree.attributes[node]:
        if span := example.anchors.get((node, Part(role, value))):
            said = Phrase(example, value, Use(value_group(role)), [Item(HEAD, *span)])
            items.append(Item(Label(Is.VALUE, Link(role)), *span, said))
        else:
            tail.append(Silent(Action(Act.ATTRIBUTE, Link(role), value)))
    for link, child in tree.children[node]:
        if parents[child] != node:
            tail.append(Silent(Action(Act.GAP, link, _hold_name(example, parents[child], child))))
        elif below := done[child].items:
            items.append(Item(Label(Is.CHILD, link), below[0].start, below[-1].end, child=done[child]))
        else:
            tail.append(Silent(Action(Act.ATTACH, link), done[child].tail))
    for child, parent in enumerate(parents):
        if parent == node != tree.parent[child]:
            label, below = Label(Is.HOLD, Link(_hold_name(example, node, child))), done[child].items
            items.append(Item(label, below[0].start, below[-1].end, child=done[child]))
    tail += [Silent(Action(Act.SHARE, link, route=_route(example, node, other))) for link, other in tree.shares[node]]
    items.sort(key=lambda item: item.start)
    head = next((item.start for item in items if item.label.kind is Is.HEAD), None)
    for item in items:
        if head is not None and item.start != head:
            item.label = item.label._replace(side="before" if item.start < head else "after")
    return Phrase(example, concept, Use(example.groups[node]), items, tuple(sorted(tail)))


def _hold_name(example: Example, holder: int, held: int) -> str:
    return ".".join(link.label for link in _tree_route(example, holder, held))


def _route(example: Example, node: int, target: int) -> tuple[Link, ...]:
    """The way to a shared node: through the parent's own share if it has one, so that control nests to any depth."""
    parent = example.tree.parent[node]
    for link, other in example.tree.shares[parent] if parent >= 0 else ():
        if other == target:
            return (*_tree_route(example, node, parent), link)
    return _tree_route(example, node, target)


def _tree_route(example: Example, source: int, target: int) -> tuple[Link, ...]:
    tree = example.tree
    routes: dict[int, tuple[Link, ...]] = {source: ()}
    queue = [source]
    for node in queue:
        steps = list(tree.children[node])
        if (parent := tree.parent[node]) >= 0:
            steps += [(Link(link.role, not link.inverse), parent) for link, to in tree.children[parent] if to == node]
        for link, other in steps:
            if other not in routes:
                routes[other] = (*routes[node], link)
                queue.append(other)
    return routes[target]

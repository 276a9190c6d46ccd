"""Sorts the nodes of the meanings into classes, before any sentence is looked at.

A node's frame is the set of roles that it takes. Two frames are one class when largely the same concepts take them:
so a verb seen only with an agent joins the verbs that also take a theme, and adjectives stay apart from relations.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from arcspeak_server.learners.corpus.evidence import bits_saved
from arcspeak_server.learners.corpus.examples import Example
from arcspeak_server.meaning import LIST, OBJECT

LEAST_OVERLAP = 0.3
"""The share of the smaller frame's concepts that the other must have. Lower generalizes sooner, and more wrongly."""

STRAY = 2
"""Concepts that take no role, and are seen no more often than this, join the class that fills the same role."""

_Frame = tuple[str, ...]
_Cluster = tuple[list[_Frame], Counter[str]]


def governing_roles(examples: Sequence[Example]) -> frozenset[str]:
    """The attributes that do a concept's work in JSON objects, as an intent does: they decide the other keys."""
    objects: dict[str, list[tuple[dict[str, str], _Frame]]] = defaultdict(list)
    for example in examples:
        entries = _entries(example)
        for node, frame in enumerate(_frames(example, entries)):
            if example.meaning.concepts[node] == OBJECT:
                objects[entries[node]].append((dict(example.tree.attributes[node]), frame))
    governing = set()
    for rows in objects.values():
        counts = Counter(role for values, _ in rows for role in values)
        saved = {
            role: bits_saved((values[role], frame) for values, frame in rows)
            for role in sorted(counts)
            if counts[role] == len(rows)
        }
        if saved and saved[best := max(saved, key=saved.__getitem__)] > 0:
            governing.add(best)
    return frozenset(governing)


def assign_groups(examples: Sequence[Example], governing: frozenset[str]) -> None:
    heads: dict[_Frame, Counter[str]] = defaultdict(Counter)
    framed = []
    fills: dict[_Frame, set[str]] = defaultdict(set)
    for example in examples:
        entries = _entries(example)
        framed.append(_frames(example, entries))
        for node, frame in enumerate(framed[-1]):
            heads[frame][_head(example, node, entries[node], governing)] += 1
            fills[frame].add(entries[node])
    names: dict[_Frame, str] = {}
    links = {role for example in examples for _, role, _ in example.meaning.edges}
    for frames, members in _clusters(heads, links, fills):
        # Named for a member, by a rule that a further lesson seldom changes.
        shown = (
            sorted(members)
            if len(members) == 2
            else [min(it for it in members if 2 * members[it] >= max(members.values()))]
        )
        name = "+".join(re.sub(r"\W+", "-", head).strip("-") for head in shown) or "x"
        while name in names.values():
            name += "'"
        names.update(dict.fromkeys(frames, name))
    for example, frames in zip(examples, framed, strict=True):
        example.groups = [names[frame] for frame in frames]


def _entries(example: Example) -> list[str]:
    """The role by which each node is reached."""
    entries = [""] * len(example.meaning.concepts)
    for children in example.tree.children:
        for link, child in children:
            entries[child] = link.role
    return entries


def _frames(example: Example, entries: list[str]) -> list[_Frame]:
    """A node that takes no role is known by the role that it fills; so is a JSON object, which has no concept."""
    meaning = example.meaning
    roles: list[set[str]] = [set() for _ in entries]
    for node, role, _ in (*meaning.edges, *meaning.attributes):
        roles[node].add(role)
    return [
        (f"as {entry}" if not taken or concept == OBJECT else "", *sorted(taken))
        for concept, entry, taken in zip(meaning.concepts, entries, roles, strict=True)
    ]


def _head(example: Example, node: int, entry: str, governing: frozenset[str]) -> str:
    concept = example.meaning.concepts[node]
    if concept == OBJECT:
        values = [value for role, value in example.tree.attributes[node] if role in governing]
        return " ".join([entry, *values]).strip() or "object"
    return "list" if concept == LIST else concept


def _clusters(heads: dict[_Frame, Counter[str]], links: set[str], fills: dict[_Frame, set[str]]) -> list[_Cluster]:
    clusters = [([frame], Counter(heads[frame])) for frame in sorted(heads)]
    count = 0
    while count != len(clusters):
        count = len(clusters)
        merged: list[_Cluster] = []
        for frames, members in sorted(clusters, key=lambda cluster: (-len(cluster[1]), cluster[0])):
            home = max(merged, key=lambda other: len(members.keys() & other[1].keys()), default=None)
            shared = len(members.keys() & home[1].keys()) if home else 0
            if shared < LEAST_OVERLAP * len(members) or (shared == 1 and len(members) > 2):
                home = next((other for other in merged if _alike((frames, members), other, links)), None)
            if not home and members.total() <= STRAY and all(len(frame) == 1 for frame in frames):
                roles = set().union(*(fills[frame] for frame in frames)) - {""}
                home = next((other for other in merged if any(roles & fills[frame] for frame in other[0])), None)
            if home:
                home[0].extend(frames)
                home[1].update(members)
            else:
                merged.append((frames, members))
        clusters = merged
    return clusters


def _alike(cluster: _Cluster, other: _Cluster, links: set[str]) -> bool:
    """Whether both take the same two roles together, as "give" and "eat" do, or the same role and a same concept."""
    least = 2 if cluster[1].keys().isdisjoint(other[1]) else 1
    return any(
        len(links.intersection(one, two)) >= least for one in cluster[0] for two in other[0] if not one[0] + two[0]
    )

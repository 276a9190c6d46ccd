"""Draws meanings that are a small step from a lesson's: one concept, value or part is changed for another that is met.

A step is kept only if the lessons show that each node goes with its neighbours. So a probe is seldom nonsense.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Link, Meaning, unfold

MOST_LESSONS = 1000
"""Of a larger course, so many are drawn from, evenly spread."""

SHARED = 3
"""Two concepts take the same kind of filler if they share so many, or all that one of them has."""

PRUNED = 0.6
"""The share of the meanings that lose the modifiers which their step does not touch: a short no is easy to blame."""

FOR_ONE_NOVELTY = 3
"""Bold meanings that are drawn for one thing that no lesson has."""

MOST_NODES = 12
TRIES = 12
"""For each meaning that is wanted."""

_TOP = Link("")


class _Part(NamedTuple):
    """A node with all that hangs from it."""

    concept: str
    attributes: tuple[tuple[str, str], ...]
    children: tuple[tuple[Link, "_Part"], ...]

    @property
    def frame(self) -> tuple[Link, ...]:
        return tuple(sorted(link for link, _ in self.children))

    def walk(self, link: Link = _TOP, path: tuple[int, ...] = ()) -> Iterator[tuple[Link, tuple[int, ...], "_Part"]]:
        yield link, path, self
        for at, (own, child) in enumerate(self.children):
            yield from child.walk(own, (*path, at))

    def having(self, path: tuple[int, ...], part: "_Part") -> "_Part":
        if not path:
            return part
        link, child = self.children[at := path[0]]
        return self._replace(
            children=(*self.children[:at], (link, child.having(path[1:], part)), *self.children[at + 1 :])
        )


class _News(NamedTuple):
    """What a meaning has that no lesson does."""

    pairs: frozenset[tuple[str, str]]
    uses: frozenset[tuple[str, Hashable]]


def _part_of(meaning: Meaning) -> _Part | None:
    """None if it shares a node, or is too large to ask about."""
    if len(meaning.edges) >= len(meaning.concepts) or len(meaning.concepts) > MOST_NODES:
        return None
    tree, parts = unfold(meaning), dict[int, _Part]()
    for node in reversed(tree.order):
        children = tuple(sorted((link, parts[child]) for link, child in tree.children[node]))
        parts[node] = _Part(meaning.concepts[node], tuple(sorted(tree.attributes[node])), children)
    return parts[0]


def _meaning_of(top: _Part) -> Meaning:
    parts, edges = [top], []
    for node, part in enumerate(parts):
        for link, child in part.children:
            edges.append((len(parts), link.role, node) if link.inverse else (node, link.role, len(parts)))
            parts.append(child)
    attributes = tuple((node, *attribute) for node, part in enumerate(parts) for attribute in part.attributes)
    return Meaning(tuple(part.concept for part in parts), tuple(edges), attributes)


def _pairings(top: _Part) -> Iterator[Hashable]:
    """Each concept with each concept that hangs from it."""
    return ((part.concept, link, child.concept) for _, _, part in top.walk() for link, child in part.children)


def _habits(top: _Part) -> Iterator[Hashable]:
    """What must all have been met for a meaning to count as well formed."""
    for link, _, part in top.walk():
        roles = [role for role, _ in part.attributes]
        yield from ((part.concept, role) for role in roles)
        yield from ((link.inverse, part.frame, attribute) for attribute in part.attributes)
        yield from combinations(roles, 2)
        yield part.concept, bool(roles)


def _uses(top: _Part) -> Iterator[tuple[str, Hashable]]:
    """Each concept with its frame, and whether it is a modifier."""
    return ((part.concept, (link.inverse, part.frame)) for link, _, part in top.walk())


def _companions(top: _Part) -> Iterator[tuple[str, str]]:
    """Each two concepts that hang from one node by the same link, both ways round."""
    for _, _, part in top.walk():
        for (link, one), (same, other) in permutations(part.children, 2):
            yield from [(one.concept, other.concept)] * (link == same)


class Neighbours:
    def __init__(
        self, lessons: Sequence[Lesson], impossible: Sequence[Meaning] = (), refused: Iterable[Meaning] = ()
    ) -> None:
        """`refused` are the meanings that have had a no, and no yes."""
        parts = ((it, _part_of(it.meaning)) for it in lessons[:: 1 + len(lessons) // MOST_LESSONS])
        self._lessons = sorted((part, it.sentence) for it, part in parts if part and (part.children or part.attributes))
        self._by_link: dict[Link, list[_Part]] = defaultdict(list)
        self._fillers: dict[tuple[str, Link], set[str]] = defaultdict(set)
        self._habits: set[Hashable] = set()
        self._company: dict[str, set[str]] = defaultdict(set)
        self._frames: dict[str, set[Hashable]] = defaultdict(set)
        for top, _ in self._lessons:
            for concept, frame in _uses(top):
                self._frames[concept].add(frame)
            for one, other in _companions(top):
                self._company[one].add(other)
            self._habits.update(_habits(top), _pairings(top))
            for link, _, part in top.walk():
                self._by_link[link].append(part)
                for own, child in part.children:
                    self._fillers[part.concept, own].add(child.concept)
        tops = filter(None, map(_part_of, impossible))
        self._barred = {pairing for top in tops for pairing in _pairings(top)} - self._habits
        """The pairings that may be why a meaning was called impossible."""
        tops = filter(None, map(_part_of, [*impossible, *refused]))
        self._tried = {it for top in tops for it in (*_companions(top), *_uses(top))}
        """What bold meanings must not have again, unless a lesson has it."""

    def sample(self, count: int, seed: int = 0, bold: bool = False) -> dict[Meaning, str]:
        """Up to so many, each with the sentence of the lesson that it is a step from.

        `bold` ones take two steps, and may have one thing that no lesson has: two modifiers together, or a concept in
        the frame of another like it.
        """
        rng, known = random.Random(seed), {top for top, _ in self._lessons}
        found: dict[_Part, str] = {}
        drawn: Counter[_News | None] = Counter()
        concepts = sorted(self._frames)
        for _ in range(count * TRIES if self._lessons else 0):
            top, sentence = rng.choice(self._lessons)
            changed = top
            for _ in range(1 + bold):
                link, path, part = rng.choice(list(changed.walk()))
                other = rng.choice(self._by_link[link])
                if bold and rng.random() < 0.5:
                    other = other._replace(concept=rng.choice(concepts))
                changed = changed.having(path, _step(part, other, rng))
            changed = _pruned(changed, path) if rng.random() < PRUNED else changed
            if changed not in known and changed not in found and self._is_well_formed(changed):
                news = self._news(changed)
                most = FOR_ONE_NOVELTY * (bold and self._may_have_all(news)) if news else count / (1 + bold)
                if drawn[news] < most:
                    drawn[news], found[changed] = drawn[news] + 1, sentence
            if len(found) == count:
                break
        return {_meaning_of(top): sentence for top, sentence in found.items()}

    def _is_well_formed(self, top: _Part) -> bool:
        parts = [part for _, _, part in top.walk()]
        if len(parts) > MOST_NODES or not self._habits.issuperset(_habits(top)):
            return False
        if any(len(set(part.children)) < len(part.children) for part in parts):
            return False
        return self._barred.isdisjoint(_pairings(top)) and all(
            self._may_fill(part.concept, link, child.concept) for part in parts for link, child in part.children
        )

    def _news(self, top: _Part) -> _News | None:
        pairs = frozenset(it for it in _companions(top) if it[1] not in self._company[it[0]])
        uses = frozenset(it for it in _uses(top) if it[1] not in self._frames[it[0]])
        return _News(pairs, uses) if pairs or uses else None

    def _may_have_all(self, news: _News) -> bool:
        pairs, uses = news
        if len(pairs) + 2 * len(uses) > 2 or not self._tried.isdisjoint(pairs | uses):
            return False
        return not any(self._are_alike(*it) for it in pairs) and all(self._may_have(*it) for it in uses)

    def _are_alike(self, one: str, other: str) -> bool:
        """Whether they keep much the same company, as "red" and "green" do beside "large" and "small"."""
        mine, theirs = self._company[one], self._company[other]
        return one == other or 2 * len(mine & theirs) > max(len(mine), len(theirs))

    def _may_have(self, concept: str, frame: Hashable) -> bool:
        """If another concept has it, beside all the frames of this one."""
        return any(self._frames[concept] | {frame} <= others for others in self._frames.values())

    def _may_fill(self, parent: str, link: Link, child: str) -> bool:
        """If it does, or if it fills that role for a concept that takes the same kind of filler."""
        own = self._fillers[parent, link]
        return child in own or any(
            role == link and child in others and len(own & others) >= min(len(own), len(others), SHARED)
            for (_, role), others in self._fillers.items()
        )


def _pruned(part: _Part, kept: tuple[int, ...]) -> _Part:
    """Less its modifiers, apart from those on the way to one part, and that part's own."""
    children = [
        (link, child if kept == (at,) else _pruned(child, kept[1:] if kept[:1] == (at,) else (-1,)))
        for at, (link, child) in enumerate(part.children)
        if not link.inverse or kept[:1] in ((), (at,))
    ]
    return part._replace(children=tuple(sorted(children)))


def _step(part: _Part, other: _Part, rng: random.Random) -> _Part:
    """One part, made like another in some way."""
    steps = [other, part._replace(concept=other.concept), part._replace(attributes=other.attributes)]
    for role in sorted({role for role, _ in (*part.attributes, *other.attributes)}):
        kept = [it for it in part.attributes if it[0] != role] + [it for it in other.attributes if it[0] == role]
        steps.append(part._replace(attributes=tuple(sorted(kept))))
    for link in sorted({*part.frame, *other.frame}):
        children = [it for it in part.children if it[0] != link] + [it for it in other.children if it[0] == link]
        steps.append(part._replace(children=tuple(sorted(children))))
    return rng.choice([it for it in steps if it != part] or [part])

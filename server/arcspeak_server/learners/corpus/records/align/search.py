"""The cheapest cut of one lesson, given how the others are cut.

Each value has a few places where it might be said. A beam goes through them from left to right, and the words between
two places are shared out among the steps that the tree puts there, by dynamic programming.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nsmallest
from math import inf, log
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align import roles as kinds
from arcspeak_server.learners.corpus.records.align.layout import Layout, Segment, Step, Use
from arcspeak_server.learners.corpus.records.align.roles import Phrase
from arcspeak_server.learners.corpus.records.shapes import ITEM, Node, Sort

_RIVAL = 7.0
"""How much worse than a value's best phrase another may be, and still be tried."""
_IMPRECISE = 6.0
_WIDESPREAD = 2
"""A phrase that so many lessons have without a value is hardly that value's, if only one has both."""
_TELLING = 0.7
"""The share of a word's lessons that must have a value, for the word to be that value's own."""


class Alignment(NamedTuple):
    segments: list[Segment]
    unsaid: list[Use]


class Index:
    """Which lessons have which phrases and values, as bit masks."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        self._having: dict[Phrase | str, int] = defaultdict(int)
        for number, layout in enumerate(layouts):
            stems, bit = layout.stems, 1 << number
            phrases = {stems[a:b] for a in range(len(stems)) for b in range(a + 1, a + layout.longest + 1)}
            names = {f"in {node.shape}" for node in layout.paths} | {layout.value_label(it) for it in layout.keys}
            for phrase in phrases:
                self._having[phrase] |= bit
            for name in names:
                self._having[name] |= bit

    def doubt(self, layout: Layout, node: Node, phrase: Phrase) -> float:
        """A fee for a value's phrase that also comes where the value could be and is not, or has common words.

        One that all its object's lessons have is that object's, however well it would serve a usual value.
        """
        having = self._having
        value = having[layout.value_label(node)]
        scope = having[f"in {node.shape}"] | having[f"in {layout.paths[node][-2].shape}"]
        precision = (having[phrase] & value).bit_count() / (having[phrase] & (scope | value)).bit_count()
        common = sum((having[it,] & value).bit_count() < _TELLING * having[it,].bit_count() for it in phrase)
        is_chance = (having[phrase] & value).bit_count() == 1 and (having[phrase] & ~value).bit_count() >= _WIDESPREAD
        owners = having[f"in {layout.paths[node][-2].shape}"]
        is_owners = not owners & ~having[phrase] and (owners & ~value).bit_count() > 1
        fee = layout.word_cost * (common - (common == len(phrase)) + 2 * is_chance + 3 * is_owners)
        return fee - _IMPRECISE * log(precision)


class _Place(NamedTuple):
    step: Step
    start: int
    end: int
    cost: float


class Search:
    """Serves one lesson, again and again."""

    def __init__(self, layout: Layout, index: Index) -> None:
        self.layout, self._index = layout, index
        self.effort = 0
        example = layout.example
        self._leaves = [node for node in layout.keys if not node.parts]
        self._below = dict.fromkeys(layout.paths, 0)
        for number, leaf in enumerate(self._leaves):
            for node in layout.paths[leaf]:
                self._below[node] |= 1 << number
        self._unsaid = [self._silence(leaf) for leaf in self._leaves]
        wordy = [it for it in layout.keys if not it.parts or (it.shape.fixed and it.shape.sort == Sort.OBJECT)]
        unsure = [it for it in wordy if not any(it in layout.paths[leaf] for leaf in example.sure)]
        self._phrases = {node: self._spans(node) for node in unsure if not self._is_echo(node)}

    def use(self, segment: Segment) -> Use | None:
        step, start, end = segment
        use = self.layout.use(step, start, end)
        if use and step.kind == kinds.VALUE and not step.mode:
            if start == end:
                return None
            if step.node.shape.is_scalar:
                return use._replace(fee=self._index.doubt(self.layout, step.node, use.phrase))
        return use

    def best(self, greed: Mapping[str, float]) -> Alignment | None:
        """`greed` has fees for empty markers, which push the first cuts one way or another."""
        beam = self.layout.settings.beam
        return self._search(greed, beam) or self._search(greed, 8 * beam)

    def _silence(self, leaf: Node) -> Use:
        layout, settings = self.layout, self.layout.settings
        role = layout.roles[kinds.VALUE, layout.value_label(leaf)]
        is_plain = leaf in layout.example.sure or leaf.shape.fixed or layout.keys[leaf] == ITEM
        is_optional = leaf in layout.optional and leaf.code not in ("null", "[]") and not layout.keys[leaf].mark
        fee = settings.unsaid_heard if is_plain else settings.unsaid_optional * is_optional
        fee += settings.unsaid_value * (leaf.code not in kinds.PLAIN and not layout.keys[leaf].mark)
        return Use(role, (), layout.roles.base(role, ()), fee)

    def _is_echo(self, node: Node) -> bool:
        """A number that is said once for two keys is not said by a phrase for the other."""
        twins = [it for it in self._leaves if it.shape is node.shape and it.code == node.code]
        heard = node.shape.sort == Sort.NUMBER and self.layout.example.anchors[node]
        return bool(heard) and len(twins) > 1 and node.code not in kinds.PLAIN

    def _spans(self, node: Node) -> list[tuple[int, int, Use]]:
        step, anchors = self.layout.step(kinds.VALUE, node), self.layout.example.anchors.get(node, ())
        size = len(self.layout.stems)
        spans = [(a, b) for a in range(size) for b in range(a + 1, min(a + step.longest, size) + 1)]
        spans = [(a, b) for a, b in spans if not any(a <= it.start and it.end <= b for it in anchors)]
        self.effort += 3 * len(spans)
        return [(a, b, use) for a, b in spans if (use := self.use((step, a, b)))]

    def _places(self) -> list[_Place]:
        layout, places = self.layout, []
        for node, anchors in layout.example.anchors.items():
            for start, end, mode in anchors:
                step = layout.step(kinds.VALUE, node, mode)
                places.append(_Place(step, start, end, step.role.price((mode,), 0.3)))
        for node, spans in self._phrases.items():
            step, usual = layout.step(kinds.VALUE, node), layout.word_cost
            priced = [(step.role.price(use.phrase, use.base) + use.fee - usual * (b - a), a, b) for a, b, use in spans]
            best = nsmallest(layout.settings.candidates, priced)
            places += [_Place(step, a, b, it + usual * (b - a)) for it, a, b in best if it < best[0][0] + _RIVAL]
            self.effort += len(spans)
        return sorted(places, key=lambda place: (place.start, place.end))

    def _search(self, greed: Mapping[str, float], beam: int) -> Alignment | None:
        layout, places = self.layout, self._places()
        size, taken = len(layout.stems), layout.example.taken
        silences = [use.role.price((), use.base) + use.fee for use in self._unsaid if use.role]
        gaps = _Gaps(layout, greed)
        # For each place, by the leaves that can no longer be said: the cost, and the places that led there.
        reached: list[dict[int, tuple[float, tuple[_Place, ...]]]] = [{} for _ in places]
        best: tuple[float, tuple[_Place, ...]] = inf, ()
        for number in range(-1, len(places)):
            left, end = (places[number].step.node, places[number].end) if number >= 0 else (None, 0)
            paths = nsmallest(beam, reached[number].items(), key=lambda it: it[1][0]) if left else [(0, (0.0, ()))]
            if not paths:
                continue
            horizon = min((p for p in taken if p >= end), default=size)
            if horizon == size:
                cost, path = paths[0][1]
                best = min(best, (cost + gaps.split(left, None, end, size)[0], path), key=lambda it: it[0])
            for later in range(number + 1, len(places)):
                place = places[later]
                if place.start > horizon:
                    break
                right = place.step.node
                passed = self._passed(left, right) if place.start >= end else None
                fitting = [it for it in paths if not it[0] & self._below[right]] if passed is not None else []
                if passed is None or not fitting:
                    continue
                step = gaps.split(left, right, end, place.start)[0] + place.cost
                step -= 0 if right.parts else silences[self._leaves.index(right)]
                for closed, (cost, path) in fitting:
                    if cost + step < reached[later].get(closed | passed, (inf,))[0]:
                        reached[later][closed | passed] = cost + step, (*path, place)
        self.effort += gaps.effort
        return self._alignment(best[1], gaps) if best[0] < inf else None

    def _passed(self, left: Node | None, right: Node) -> int | None:
        """The leaves that cannot be said after going from one value to the next; None if that order cannot be."""
        paths, below = self.layout.paths, self._below
        up, down = paths[left] if left else (), paths[right]
        shared = sum(one is other for one, other in zip(up, down, strict=False))
        if left and shared in (len(up), len(down)):
            return None
        for depth in range(max(shared - 1, 0), len(down) - 1):
            if down[depth].shape.sort == Sort.LIST:
                items = [item for _, item in down[depth].parts]
                if items.index(down[depth + 1]) != (items.index(up[shared]) + 1 if depth < shared else 0):
                    return None
        return below[right] | (below[up[shared]] if left else 0)

    def _alignment(self, path: Sequence[_Place], gaps: "_Gaps") -> Alignment:
        segments: list[Segment] = []
        left, end = None, 0
        for place in path:
            segments += [*gaps.split(left, place.step.node, end, place.start)[1], place[:3]]
            left, end = place.step.node, place.end
        segments += gaps.split(left, None, end, len(self.layout.stems))[1]
        said = {place.step.node for place in path}
        return Alignment(
            segments, [use for leaf, use in zip(self._leaves, self._unsaid, strict=True) if leaf not in said]
        )


class _Gaps:
    """Shares out the words between two values. It serves while no count changes."""

    def __init__(self, layout: Layout, greed: Mapping[str, float]) -> None:
        self._layout, self._greed = layout, greed
        self._splits: dict[tuple[Node | None, Node | None, int, int], tuple[float, tuple[Segment, ...]]] = {}
        self._costs: dict[Step, dict[tuple[int, int], float]] = defaultdict(dict)
        self.effort = 0

    def split(self, left: Node | None, right: Node | None, start: int, end: int) -> tuple[float, tuple[Segment, ...]]:
        if (left, right, start, end) not in self._splits:
            self._splits[left, right, start, end] = self._split(self._layout.chain(left, right), start, end)
        return self._splits[left, right, start, end]

    def _split(self, chain: list[Step], start: int, end: int) -> tuple[float, tuple[Segment, ...]]:
        reached: dict[int, tuple[float, tuple[Segment, ...]]] = {start: (0.0, ())}
        room = sum(step.longest for step in chain)
        for step in chain:
            onward: dict[int, tuple[float, tuple[Segment, ...]]] = {}
            costs = self._costs[step]
            room -= step.longest
            for a, (so_far, segments) in reached.items():
                ends = range(max(a, end - room), min(end, a + step.longest) + 1)
                self.effort += len(ends)
                for b in ends:
                    cost = costs.get((a, b))
                    if cost is None:
                        cost = costs[a, b] = self._cost(step, a, b)
                    cost += so_far
                    if cost < (onward[b][0] if b in onward else inf):
                        onward[b] = cost, (*segments, (step, a, b))
            reached = onward
        return reached.get(end, (inf, ()))

    def _cost(self, step: Step, start: int, end: int) -> float:
        use = self._layout.use(step, start, end)
        if use is None:
            return inf
        nudge = self._greed.get(step.kind, 0.0) if start == end else 0.0
        return use.fee + nudge + (use.role.price(use.phrase, use.base) if use.role else 0.0)

"""One way of giving a lesson's words to its nodes, and the small changes that can be made to it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from arcspeak_server.learners.corpus.graphs.align.words import Worded


class Part(NamedTuple):
    """Of a phrase: one of its words, or a node below it."""

    number: int
    """Of the word or the node."""
    is_node: bool = False
    is_head: bool = False


Parts = tuple[tuple[Part, ...], ...]
"""For each node, what it says, in order. A displaced node is a part of the ancestor that holds it."""


class Analysis(NamedTuple):
    owners: tuple[int, ...]
    heads: tuple[bool, ...]
    """Both by word."""


def analysis_of(parts: Parts) -> Analysis:
    words = sorted((it.number, node, it.is_head) for node, own in enumerate(parts) for it in own if not it.is_node)
    return Analysis(tuple([node for _, node, _ in words]), tuple([is_head for _, _, is_head in words]))


class Shape:
    """A lesson's tree, as its sentence has it."""

    def __init__(self, lesson: Worded, children: Sequence[Sequence[int]]) -> None:
        self.lesson, self.children = lesson, children
        self._leaves = [node for node, own in enumerate(children) if node and not own]
        concepts = [node.concept for node in lesson.sample.nodes]
        self._twins = [(a, b) for a, b in combinations(range(len(concepts)), 2) if concepts[a] == concepts[b]]
        self._settled = {at for at, word in enumerate(lesson.words) if word.copy}
        self._settled |= {len(lesson.words) - 1} if not any(map(str.isalnum, lesson.words[-1].key)) else set()
        self._lines: list[tuple[int, ...]] = [(0,)] * len(children)
        """For each node, the way down to it."""
        for node, own in enumerate(children):
            for child in own:
                self._lines[child] = (*self._lines[node], child)

    def parts(self, analysis: Analysis) -> Parts | None:
        """None unless every phrase is one stretch of the sentence."""
        parts: list[list[Part]] = [[] for _ in self._lines]
        before: tuple[int, ...] = (0,)
        for at, (owner, is_head) in enumerate(zip(*analysis, strict=True)):
            line = self._lines[owner]
            for depth in range(1, len(line)) if line is not before else ():
                if depth >= len(before) or before[depth] != line[depth]:
                    if parts[line[depth]]:
                        return None
                    parts[line[depth - 1]].append(Part(line[depth], True))
            parts[owner].append(Part(at, False, is_head))
            before = line
        return tuple(map(tuple, parts))

    def entered(self, last: int | None, node: int) -> int | None:
        """The highest phrase that opens between a word of one node, or the start, and a word of another."""
        before = self._lines[last or 0]
        return next((it for it in self._lines[node] if it not in before), None)

    def _is_fixed(self, analysis: Analysis, at: int) -> bool:
        """A closing mark is the whole sentence's, and a value that is spelled out is its own node's."""
        return analysis.heads[at] or at in self._settled

    def shifts(self, analysis: Analysis, at: int) -> Iterator[tuple[int, bool, Analysis]]:
        """Each other node that a function word could belong to, whether that lies ahead, and the analysis if it did.

        Between two heads, the sentence climbs from the one and descends to the other. The words between are spread
        over the nodes on that way, in order, so moving one may push its neighbours along.
        """
        owners = analysis.owners
        if self._is_fixed(analysis, at):
            return
        start = next((it for it in range(at, -1, -1) if self._is_fixed(analysis, it)), -1)
        end = next((it for it in range(at, len(owners)) if self._is_fixed(analysis, it)), len(owners))
        up, down = (self._lines[owners[it] if 0 <= it < len(owners) else 0] for it in (start, end))
        shared = sum(one == other for one, other in zip(up, down, strict=False))
        way = [*up[: shared - 1 : -1], *down[shared - 1 :]]
        if not set(owners[start + 1 : end]) <= set(way):
            return
        places = [way.index(owner) for owner in owners[start + 1 : end]]
        for place, node in enumerate(way):
            if node != owners[at]:
                moved = [
                    min(it, place) if other < at else max(it, place) if other > at else place
                    for other, it in enumerate(places, start + 1)
                ]
                yield (
                    node,
                    place > places[at - start - 1],
                    analysis._replace(owners=(*owners[: start + 1], *(way[it] for it in moved), *owners[end:])),
                )

    def handed_over(self, analysis: Analysis, texts: Collection[str], giver: str, backwards: bool) -> Analysis:
        """Each of these words leaves a network for the first phrase of another that has none of them yet."""
        nodes, words = self.lesson.sample.nodes, self.lesson.words
        places = [at for at, word in enumerate(words) if word.text.lower() in texts and not analysis.heads[at]]
        for at in places[:: -1 if backwards else 1]:
            taken = {analysis.owners[it] for it in places}
            options = [
                shifted
                for node, _, shifted in self.shifts(analysis, at)
                if nodes[node].network != giver and node not in taken and self.parts(shifted)
            ]
            if options and nodes[analysis.owners[at]].network == giver:
                analysis = options[-1 if backwards else 0]
        return analysis

    def silenced(self, analysis: Analysis, node: int) -> Analysis | None:
        """If the node is one word, the analysis in which that is a function word of its parent."""
        if (
            node in self._leaves
            and analysis.owners.count(node) == 1
            and analysis.heads[at := analysis.owners.index(node)]
        ):
            return _with(analysis, at, self._lines[node][-2], False)
        return None

    def twins_swapped(self, analysis: Analysis) -> Iterator[Analysis]:
        """Two nodes of one concept exchange their words."""
        for one, other in self._twins:
            swap = {one: other, other: one}
            yield analysis._replace(owners=tuple([swap.get(it, it) for it in analysis.owners]))

    def other_heads(self, analysis: Analysis) -> Iterator[Analysis]:
        """A node takes another word as its head, or none. Its old head becomes a function word of a neighbour."""
        owners, heads = analysis
        loose = [at for at in range(len(owners)) if not self._is_fixed(analysis, at)]
        for node in range(len(self._lines)):
            old = next((at for at, owner in enumerate(owners) if owner == node and heads[at]), None)
            is_bare = node in self._leaves and owners.count(node) == (old is not None)
            rests = [analysis]
            if old is not None:
                neighbours = {self._lines[node][-2], *owners[max(old - 1, 0) : old + 2]} - {node} if is_bare else {node}
                rests = [_with(analysis, old, owner, False) for owner in sorted(neighbours)]
                yield from rests if is_bare or node not in self._leaves else ()
            for at in loose:
                if (is_bare or owners[at] == node) and not self.lesson.words[at].is_swallowed:
                    for changed in (_with(rest, at, node, True) for rest in rests):
                        yield changed
                        if old is not None and abs(old - at) == 1 and not is_bare:
                            yield from (it for _, _, it in self.shifts(changed, old))


def _with(analysis: Analysis, at: int, owner: int, is_head: bool) -> Analysis:
    owners, heads = analysis
    return Analysis((*owners[:at], owner, *owners[at + 1 :]), (*heads[:at], is_head, *heads[at + 1 :]))

"""Beam search for the best meanings, built from the top down, one item a step.

To an option's own score a step adds how well the item suits its node and the items before it, and where its anchor
lies from the node's anchor. Nothing has to be contiguous and no word has to be used: the weights decide.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.lenient.graphs.cues import Features, Part
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, CLOSE, ROOT, TOP, Item, assemble
from arcspeak_server.lenient.graphs.observation import GRADES
from arcspeak_server.lenient.graphs.options import ANCHORED, SILENT, Option, Options
from arcspeak_server.meaning import Meaning

VARIANTS = 2
"""The hypotheses kept that differ only in their anchors. More find better anchors, and crowd out other meanings."""
VALUES = 5
"""The values tried in each slot. More would crowd out other slots' values, and take longer."""
SPARE_STEPS = 20
"""A hypothesis may take two steps for each token, and so many more."""
FOLLOWED = 4
"""The hypotheses kept when the items are given."""

_CLOSING = Option(0, CLOSE, "close", "closing", 0, 0, ())
_score = itemgetter(0)


class Breadth(NamedTuple):
    """How widely a search looks."""

    hypotheses: int
    """How many are kept at each step."""
    options: int
    """How many are tried on each."""
    spread: int
    """How far behind the best a hypothesis may be."""


class Node(NamedTuple):
    """A node that may still take items."""

    number: int
    concept: str
    context: tuple[str, str]
    """The concept of its parent, and how it is expressed."""
    anchor: int
    """Its token, or for a silent node that of the nearest ancestor that has one, or -1."""
    free: Sequence[str]
    labels: tuple[str, ...]
    """Of the items that it has."""
    above: "Node | None"
    """The nearest ancestor that may still take items."""


class Hypothesis(NamedTuple):
    """A meaning as far as it is built, with the step that led to it."""

    score: int
    items: tuple[Item, ...]
    labels: tuple[str, ...]
    node: Node | None
    """None when the meaning is complete."""
    nodes: int
    """How many it has opened."""
    used: int
    """A bit for each token that is an anchor or is copied."""
    copied: int
    """A bit for each token that is copied."""
    option: Option
    """The last step, and the hypothesis that it extended."""
    before: "Hypothesis | None"

    def history(self) -> list[tuple["Hypothesis", Node, Option]]:
        """Each step, first to last: the hypothesis that it extended, at which node, and how."""
        steps = []
        hypothesis = self
        while hypothesis.before and hypothesis.before.node:
            steps.append((hypothesis.before, hypothesis.before.node, hypothesis.option))
            hypothesis = hypothesis.before
        return steps[::-1]

    def meaning(self) -> Meaning:
        return assemble((node.number, option.item) for _, node, option in self.history())


_START = Hypothesis(0, (), (), Node(-1, ROOT, ("", ""), -1, (TOP,), (), None), 0, 0, 0, _CLOSING, None)


class Search:
    """The search for the meanings of one sentence."""

    def __init__(self, options: Options, breadth: Breadth) -> None:
        self._breadth = breadth
        self._options = options
        self._observed = options.observed
        self._inventory = options.observed.cues.inventory
        self._total = options.observed.cues.total
        self._shortlists: dict[Features, list[tuple[int, Option]]] = {}
        self._placings: dict[tuple[object, ...], int] = {}
        self._fillers_of: dict[tuple[str, str], list[tuple[int, Option]]] = {}
        self._by_slot: dict[str, list[Option]] = defaultdict(list)

    def beams(self) -> Iterator[list[Hypothesis]]:
        """The best hypotheses after each step. Complete ones stay while they are among the best."""
        for option in self._options.likely():
            self._by_slot[option.item.slot].append(option)
        beam = [_START]
        for _ in range(2 * len(self._observed.words) + SPARE_STEPS):
            choices = [self._shortlist(hypothesis.node) if hypothesis.node else [] for hypothesis in beam]
            beam = self._kept(self._ranked(beam, choices), self._breadth.hypotheses, VARIANTS)
            yield beam
            if not any(hypothesis.node for hypothesis in beam):
                return

    def follow(self, items: Sequence[Item]) -> list[Hypothesis]:
        """The best hypothesis after each of the items that are given."""
        beam = [_START]
        best = []
        for item in items:
            options = [_CLOSING] if item == CLOSE else self._options.of(item)
            choices = [
                [(option.score + self._total(self._fit(hypothesis.node, option)), option) for option in options]
                for hypothesis in beam
                if hypothesis.node
            ]
            beam = self._kept(self._ranked(beam, choices), FOLLOWED, FOLLOWED)
            best.append(beam[0])
        return best

    def parts(self, hypothesis: Hypothesis) -> Iterator[Part]:
        """All that went into a hypothesis's score."""
        for before, node, option in hypothesis.history():
            yield from self._fit(node, option)
            if option is not _CLOSING:
                yield from option.parts
                yield from self._options.presence(option, before.labels.count(option.label))
            if option.end:
                yield from self._placing(node, option, _overlap(before, node, option))

    def _ranked(
        self, beam: list[Hypothesis], choices: list[list[tuple[int, Option]]]
    ) -> list[tuple[int, Hypothesis, Option]]:
        """Each hypothesis with each of its choices, and the score that it would then have. The best is first."""
        ranked: list[tuple[int, Hypothesis, Option]] = []
        placings = self._placings
        for hypothesis, options in zip(beam, choices, strict=True):
            node = hypothesis.node
            if node is None:
                ranked.append((hypothesis.score, hypothesis, _CLOSING))
                continue
            for score, option in options:
                if option.end:
                    overlap = _overlap(hypothesis, node, option)
                    key = node.concept, node.anchor, option.item, option.start, overlap
                    if key not in placings:
                        placings[key] = self._total(self._placing(node, option, overlap))
                    score += placings[key]
                if option.label in hypothesis.labels and option is not _CLOSING:
                    score += self._options.repetition(option, hypothesis.labels.count(option.label))
                ranked.append((hypothesis.score + score, hypothesis, option))
        ranked.sort(key=_score, reverse=True)
        return ranked

    def _kept(self, ranked: list[tuple[int, Hypothesis, Option]], width: int, variants: int) -> list[Hypothesis]:
        """The next beam. At most `variants` hypotheses have the same items."""
        kept: list[Hypothesis] = []
        seen: dict[tuple[Item, ...], int] = {}
        for score, hypothesis, option in ranked:
            if score < ranked[0][0] - self._breadth.spread:
                break
            items = (*hypothesis.items, option.item) if hypothesis.node else hypothesis.items
            seen[items] = rank = seen.get(items, 0) + 1
            if rank > variants:
                continue
            longer = self._extended(hypothesis, hypothesis.node, option, score) if hypothesis.node else hypothesis
            if longer.node or rank == 1:
                kept.append(longer)
                if len(kept) == width:
                    break
        return kept

    def _extended(self, hypothesis: Hypothesis, node: Node, option: Option, score: int) -> Hypothesis:
        item, nodes, current = option.item, hypothesis.nodes, node.above
        if item is not CLOSE:
            if free := self._inventory.after(node.free, item.slot):
                current = Node(*node[:4], free, (*node.labels, option.label), node.above)
            if item.slot[0] != ATTRIBUTE:
                if free := self._inventory.slots.get(item.filler, []):
                    anchor = option.start if option.end else node.anchor
                    current = Node(nodes, item.filler, (node.concept, option.how), anchor, free, (), current)
                nodes += 1
        span = (1 << option.end) - (1 << option.start)
        copied = hypothesis.copied if option.how == ANCHORED else hypothesis.copied | span
        return Hypothesis(
            score,
            (*hypothesis.items, item),
            (*hypothesis.labels, option.label),
            current,
            nodes,
            hypothesis.used | span,
            copied,
            option,
            hypothesis,
        )

    def _shortlist(self, node: Node) -> list[tuple[int, Option]]:
        """The best options for a node's free slots, and that of closing it, each scored for that node."""
        setting = _setting(node)
        key = (*setting, node.free[0])
        if key not in self._shortlists:
            fit = self._options.scores(setting).get
            ranked = [
                (score + fit(option.label, 0) + of_slot, option)
                for slot in node.free
                for of_slot in [fit(slot, 0)]
                for score, option in self._fillers(node.concept, slot)
            ]
            ranked.sort(key=_score, reverse=True)
            closing = [(fit(_CLOSING.label, 0), _CLOSING)] * (node.concept != ROOT)
            self._shortlists[key] = ranked[: self._breadth.options] + closing
        return self._shortlists[key]

    def _fillers(self, concept: str, slot: str) -> list[tuple[int, Option]]:
        """The options for one slot, scored by how often the concept has had each."""
        if (concept, slot) not in self._fillers_of:
            known, grade = self._options.observed.cues.weights, self._observed.frequency
            rows = [known.get(f"f{level}", {}) for level in range(GRADES)]
            ranked = [
                (option.score + rows[grade(concept, option.item)].get(slot[0] + option.how, 0), option)
                for option in self._by_slot[slot]
            ]
            self._fillers_of[concept, slot] = _best_values(ranked) if slot[0] == ATTRIBUTE else ranked
        return self._fillers_of[concept, slot]

    def _frequency(self, concept: str, option: Option) -> Part:
        return (f"f{self._observed.frequency(concept, option.item)}",), (option.item.slot[0] + option.how,)

    def _fit(self, node: Node, option: Option) -> list[Part]:
        """The features of how well an option suits its node."""
        if option is _CLOSING:
            return [(_setting(node), (option.label,))]
        return [(_setting(node), (option.label, option.item.slot)), self._frequency(node.concept, option)]

    def _placing(self, node: Node, option: Option, overlap: str) -> list[Part]:
        """The features of where an option's words lie from the node's anchor."""
        slot = option.item.slot
        path = self._observed.path(node.anchor, option.start)
        if slot[0] == ATTRIBUTE:
            return [(("o" + overlap[:2],), (slot, slot[0] + option.how)), (path[:2], (slot,))]
        return [
            (("o" + overlap[:2], "o" + overlap), (option.label, slot[0] + option.how)),
            (path, (option.label, slot, "from " + node.concept)),
            ((f"D{path[0]}{node.concept}",), (option.label,)),
        ]


def _best_values(scored: list[tuple[int, Option]]) -> list[tuple[int, Option]]:
    """Each value is tried in its best place only, unless it is copied."""
    best: dict[tuple[Item, int], tuple[int, Option]] = {}
    for score, option in sorted(scored, key=_score, reverse=True):
        best.setdefault((option.item, 0 if option.how in (SILENT, ANCHORED) else option.end), (score, option))
    return list(best.values())[:VALUES]


def _setting(node: Node) -> Features:
    """What a node is, where it hangs, and what it has so far."""
    concept = node.concept
    parent, how = node.context
    return (
        f"P{concept}",
        f"G{concept} {parent}",
        f"H{concept} {how}",
        *[f"S{concept} {label}" for label in node.labels],
        f"T{concept} {' '.join([label.partition(' ')[0] for label in node.labels[1:]])} {node.labels[:1]}",
    )


def _overlap(hypothesis: Hypothesis, node: Node, option: Option) -> str:
    """A code for how the option's words lie among those that are taken.

    First `c` if they are copied already, `u` if otherwise used, or else `-`. Then `=` if they start at the node's
    anchor. Otherwise `-x` if used words lie between or `--` if none do, and `+` or `-` for after or before the anchor.
    """
    start = option.start
    span = (1 << option.end) - (1 << start)
    low, high = (node.anchor, start) if node.anchor < start else (start, node.anchor)
    crossed = high > low and hypothesis.used & ((1 << high) - (1 << (low + 1)))
    taken = "c" if hypothesis.copied & span else "u" if hypothesis.used & span else "-"
    if start == node.anchor:
        return taken + "="
    return taken + ("-x" if crossed else "--") + ("+" if start > node.anchor else "-")

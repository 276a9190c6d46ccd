"""Beam search for the best meanings, built from the top down, one item a step.

To an option's own score a step adds how well the item suits its node and the items before it, and where its anchor
lies from the node's anchor. Nothing has to be contiguous and no word has to be used: the weights decide.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.lenient.graphs.cues import Features, Part
from arcspeak_server.lenient.graphs.evidence import GRADES
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, CLOSE, ROOT, TOP, Item, assemble
from arcspeak_server.lenient.graphs.options import ANCHORED, SILENT, Option, Options
from arcspeak_server.meaning import Meaning

VARIANTS = 2
"""The drafts kept that differ only in their anchors. More find better anchors, and crowd out other meanings."""
VALUES = 5
"""The values tried in each slot. More would crowd out other slots' values, and take longer."""
SPARE_STEPS = 20
"""A draft may take two steps for each token, and so many more."""
FOLLOWED = 4
"""The drafts kept when the items are given."""

_CLOSING = Option(0, CLOSE, "close", "closing", 0, 0, ())
_score = itemgetter(0)


class Breadth(NamedTuple):
    drafts: int
    """How many are kept at each step."""
    options: int
    """How many are tried on each."""
    spread: int
    """How far behind the best a draft may be."""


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


class Draft(NamedTuple):
    score: int
    items: tuple[Item, ...]
    labels: tuple[str, ...]
    node: Node | None
    """None when the meaning is complete."""
    nodes: int
    used: int
    """A bit for each token that is an anchor or is copied."""
    copied: int
    option: Option
    """The last step, and the draft that it extended."""
    before: "Draft | None"

    def history(self) -> list[tuple["Draft", Node, Option]]:
        """Each step, first to last: the draft that it extended, at which node, and how."""
        steps = []
        draft = self
        while draft.before and draft.before.node:
            steps.append((draft.before, draft.before.node, draft.option))
            draft = draft.before
        return steps[::-1]

    def meaning(self) -> Meaning:
        return assemble((node.number, option.item) for _, node, option in self.history())


_START = Draft(0, (), (), Node(-1, ROOT, ("", ""), -1, (TOP,), (), None), 0, 0, 0, _CLOSING, None)


class Search:
    def __init__(self, options: Options, breadth: Breadth) -> None:
        self._breadth = breadth
        self._options = options
        self._evidence = options.evidence
        self._inventory = options.evidence.cues.inventory
        self._total = options.evidence.cues.total
        self._shortlists: dict[Features, list[tuple[int, Option]]] = {}
        self._placings: dict[tuple[object, ...], int] = {}
        self._familiar: dict[tuple[str, str], list[tuple[int, Option]]] = {}
        self._by_slot: dict[str, list[Option]] = defaultdict(list)

    def beams(self) -> Iterator[list[Draft]]:
        """The best drafts after each step. Complete ones stay while they are among the best."""
        for option in self._options.likely():
            self._by_slot[option.item.slot].append(option)
        beam = [_START]
        for _ in range(2 * len(self._evidence.keys) + SPARE_STEPS):
            choices = [self._shortlist(draft.node) if draft.node else [] for draft in beam]
            beam = self._kept(self._ranked(beam, choices), self._breadth.drafts, VARIANTS)
            yield beam
            if not any(draft.node for draft in beam):
                return

    def follow(self, items: Sequence[Item]) -> list[Draft]:
        """The best draft after each of the items that are given."""
        beam = [_START]
        best = []
        for item in items:
            options = [_CLOSING] if item == CLOSE else self._options.of(item)
            choices = [
                [(option.score + self._total(self._fit(draft.node, option)), option) for option in options]
                for draft in beam
                if draft.node
            ]
            beam = self._kept(self._ranked(beam, choices), FOLLOWED, FOLLOWED)
            best.append(beam[0])
        return best

    def parts(self, draft: Draft) -> Iterator[Part]:
        """All that went into a draft's score."""
        for before, node, option in draft.history():
            yield from self._fit(node, option)
            if option is not _CLOSING:
                yield from option.parts
                yield from self._options.presence(option, before.labels.count(option.label))
            if option.end:
                yield from self._placing(node, option, _overlap(before, node, option))

    def _ranked(self, beam: list[Draft], choices: list[list[tuple[int, Option]]]) -> list[tuple[int, Draft, Option]]:
        ranked: list[tuple[int, Draft, Option]] = []
        placings = self._placings
        for draft, options in zip(beam, choices, strict=True):
            node = draft.node
            if node is None:
                ranked.append((draft.score, draft, _CLOSING))
                continue
            for score, option in options:
                if option.end:
                    overlap = _overlap(draft, node, option)
                    key = node.concept, node.anchor, option.item, option.start, overlap
                    if key not in placings:
                        placings[key] = self._total(self._placing(node, option, overlap))
                    score += placings[key]
                if option.label in draft.labels and option is not _CLOSING:
                    score += self._options.repetition(option, draft.labels.count(option.label))
                ranked.append((draft.score + score, draft, option))
        ranked.sort(key=_score, reverse=True)
        return ranked

    def _kept(self, ranked: list[tuple[int, Draft, Option]], width: int, variants: int) -> list[Draft]:
        kept: list[Draft] = []
        seen: dict[tuple[Item, ...], int] = {}
        for score, draft, option in ranked:
            if score < ranked[0][0] - self._breadth.spread:
                break
            items = (*draft.items, option.item) if draft.node else draft.items
            seen[items] = rank = seen.get(items, 0) + 1
            if rank > variants:
                continue
            longer = self._extended(draft, draft.node, option, score) if draft.node else draft
            if longer.node or rank == 1:
                kept.append(longer)
                if len(kept) == width:
                    break
        return kept

    def _extended(self, draft: Draft, node: Node, option: Option, score: int) -> Draft:
        item, nodes, current = option.item, draft.nodes, node.above
        if item is not CLOSE:
            if free := self._inventory.after(node.free, item.slot):
                current = Node(*node[:4], free, (*node.labels, option.label), node.above)
            if item.slot[0] != ATTRIBUTE:
                if free := self._inventory.slots.get(item.filler, []):
                    anchor = option.start if option.end else node.anchor
                    current = Node(nodes, item.filler, (node.concept, option.how), anchor, free, (), current)
                nodes += 1
        span = (1 << option.end) - (1 << option.start)
        copied = draft.copied if option.how == ANCHORED else draft.copied | span
        return Draft(
            score,
            (*draft.items, item),
            (*draft.labels, option.label),
            current,
            nodes,
            draft.used | span,
            copied,
            option,
            draft,
        )

    def _shortlist(self, node: Node) -> list[tuple[int, Option]]:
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
        if (concept, slot) not in self._familiar:
            known, grade = self._options.evidence.cues.weights, self._evidence.familiarity
            rows = [known.get(f"f{level}", {}) for level in range(GRADES)]
            ranked = [
                (option.score + rows[grade(concept, option.item)].get(slot[0] + option.how, 0), option)
                for option in self._by_slot[slot]
            ]
            self._familiar[concept, slot] = _best_values(ranked) if slot[0] == ATTRIBUTE else ranked
        return self._familiar[concept, slot]

    def _familiarity(self, concept: str, option: Option) -> Part:
        return (f"f{self._evidence.familiarity(concept, option.item)}",), (option.item.slot[0] + option.how,)

    def _fit(self, node: Node, option: Option) -> list[Part]:
        if option is _CLOSING:
            return [(_setting(node), (option.label,))]
        return [(_setting(node), (option.label, option.item.slot)), self._familiarity(node.concept, option)]

    def _placing(self, node: Node, option: Option, overlap: str) -> list[Part]:
        slot = option.item.slot
        path = self._evidence.path(node.anchor, option.start)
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


def _overlap(draft: Draft, node: Node, option: Option) -> str:
    """Whether the option's tokens are already copied or used, and whether it is reached across used ones."""
    start = option.start
    span = (1 << option.end) - (1 << start)
    low, high = (node.anchor, start) if node.anchor < start else (start, node.anchor)
    crossed = high > low and draft.used & ((1 << high) - (1 << (low + 1)))
    taken = "c" if draft.copied & span else "u" if draft.used & span else "-"
    if start == node.anchor:
        return taken + "="
    return taken + ("-x" if crossed else "--") + ("+" if start > node.anchor else "-")

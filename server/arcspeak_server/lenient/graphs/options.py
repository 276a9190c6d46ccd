"""The items that a sentence may express, each with where it does so, scored before any tree is built.

An item is anchored on one token, or copied from a span, or silent. Every score is a sum over parts, and a part is some
features with the labels that they are weighed for, so the learner can tell which weights made a choice.
"""

from collections.abc import Iterable, Iterator
from heapq import nlargest
from typing import NamedTuple

from arcspeak_server.lenient.copying import CASINGS, recased, scaled
from arcspeak_server.lenient.graphs.cues import WHOLE, Features, Part, Scores
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, Item
from arcspeak_server.lenient.graphs.observation import Observation
from arcspeak_server.lenient.sentences import words_of

PER_TOKEN = 4
UNSPOKEN = 40
SPANS = 3
LONGEST_VALUE = 16
"""The labels tried on each token and as silent, the spans tried as an open slot's value, and the tokens in one. More
miss fewer meanings, and take longer."""

ANY = ""
"""The label of weights that hold for every item."""
AGAIN = "'"
"""Marks the label of an item that the meaning already has."""

SILENT, ANCHORED, KNOWN, NUMBER, NEW = "silent", "anchored", "known", "number", "new"
"""How an item is expressed. The last three are copied: a value that the lessons have, a number, or other text."""


class Option(NamedTuple):
    """One way in which the sentence may express an item. A silent one has `start` and `end` 0."""

    score: int
    item: Item
    label: str
    how: str
    start: int
    end: int
    parts: tuple[Part, ...]


def copied(source: str | int | float, style: str) -> str:
    """The literal for some text in one of `CASINGS`, or for a number as `WHOLE` or `FRACTIONAL`."""
    return recased(source, style) if isinstance(source, str) else scaled(source, 1, style == WHOLE, True) or ""


class Options:
    """Scores hold for the weights as they are when this is made. `hints` are from the classifiers."""

    def __init__(self, observed: Observation, hints: Scores) -> None:
        self.observed = observed
        self._cues = observed.cues
        self._label = observed.cues.inventory.label
        self._scores: dict[Features, Scores] = {}
        self._whole = self.scores(observed.overall)
        for label, hint in hints.items():
            self._whole[label] = self._whole.get(label, 0) + hint
        self._again: dict[tuple[str, str, str, int], int] = {}
        self._copies = [*self._known_values(), *self._numbers()]

    def scores(self, features: Features) -> Scores:
        scores = self._scores.get(features)
        if scores is None:
            scores = self._scores[features] = self._cues.scores(features)
        return scores

    def total(self, parts: Iterable[Part]) -> int:
        total = 0
        for features, labels in parts:
            scores = self.scores(features)
            for label in labels:
                total += scores.get(label, 0)
        return total

    def likely(self) -> list[Option]:
        """Those worth trying: all copies, the best few items for each word, and the likeliest silent ones."""
        by_label = self._cues.inventory.by_label
        options = self._copies + [option for slot in self._cues.styles for option in self._new_values(slot)]
        for place, features in enumerate(self.observed.anchors):
            scores = self.scores(features)
            ranked = sorted([(-score, label) for label, score in scores.items() if score > 0 and label in by_label])
            options += [self._anchored(item, place) for _, label in ranked[:PER_TOKEN] for item in by_label[label]]
        return options + list(map(self._silent, self._unspoken()))

    def of(self, item: Item) -> list[Option]:
        """The ways in which the sentence may express an item that is given."""
        options = [option for option in self._copies if option.item == item]
        if not options and item.slot in self._cues.styles:
            options = list(self._new_values(item.slot, item))
        if any(option.how != KNOWN or "~exact" in option.parts[0][0] for option in options):
            return options
        label = self._label(item)
        places = [(self.scores(anchor).get(label, 0), place) for place, anchor in enumerate(self.observed.anchors)]
        options += [self._anchored(item, place) for score, place in nlargest(PER_TOKEN, places) if score > 0]
        return [*options, self._silent(item)]

    def presence(self, option: Option, before: int) -> list[Part]:
        """What the whole sentence says for an option, in a meaning that has its label `before` times already."""
        if not before:
            return [(self.observed.overall, (option.label, option.item.slot))]
        repeated = ("R", f"R{min(before, 3)}"), (option.how, option.label)
        return [(self.observed.overall, (option.label + AGAIN,)), repeated]

    def repetition(self, option: Option, before: int) -> int:
        """What that adds to the option's score, which is for the first time."""
        key = option.label, option.item.slot, option.how, before
        if key not in self._again:
            self._again[key] = self.total(self.presence(option, before)) - self.total(self.presence(option, 0))
        return self._again[key]

    def _unspoken(self) -> Iterator[Item]:
        """The items that the sentence as a whole suggests most, and at least one for each slot that takes a node."""
        by_label, whole, silent = self._cues.inventory.by_label, self._whole.get, self.scores(("s",)).get
        filled = set()
        for rank, label in enumerate(sorted(by_label, key=lambda label: -whole(label, 0) - silent(label, 0))):
            for item in by_label[label]:
                if rank < UNSPOKEN or (item.slot not in filled and item.slot[0] != ATTRIBUTE):
                    filled.add(item.slot)
                    yield item

    def _option(self, item: Item, how: str, start: int, end: int, *parts: Part) -> Option:
        label = self._label(item)
        score = self._whole.get(label, 0) + self._whole.get(item.slot, 0) + self.total(parts)
        return Option(score, item, label, how, start, end, parts)

    def _silent(self, item: Item) -> Option:
        return self._option(item, SILENT, 0, 0, (("s",), (self._label(item), item.slot, ANY)))

    def _anchored(self, item: Item, place: int) -> Option:
        return self._option(item, ANCHORED, place, place + 1, (self.observed.anchors[place], (self._label(item), ANY)))

    def _copied(self, item: Item, how: str, start: int, end: int, manner: Features) -> Option:
        """`manner` has the features of how the words match the value."""
        observed = self.observed
        groups = [manner, observed.openings[start], observed.endings[end - 1], *observed.insides[start:end]]
        return self._option(item, how, start, end, *[(features, (item.slot, ANY)) for features in groups])

    def _known_values(self) -> Iterator[Option]:
        for mention in self.observed.mentions:
            item, start, end, exact = mention
            manner = ["~", *["~exact"] * exact]
            manner += ["~nested"] * self.observed.is_nested(mention)
            manner += ["~written"] * (copied(self.observed.sentence.quote(start, end), "written") == item.filler)
            yield self._copied(item, KNOWN, start, end, tuple(manner))

    def _numbers(self) -> Iterator[Option]:
        for start, end, number, _ in self.observed.sentence.numbers:
            for slot, styles in self._cues.styles.items():
                for style in styles:
                    if style not in CASINGS:
                        yield self._copied(Item(slot, copied(number, style)), NUMBER, start, end, ("~" + style,))

    def _new_values(self, slot: str, wanted: Item | None = None) -> Iterator[Option]:
        """Spans that are copied into an open slot: the best few, or all that would give the `wanted` item."""
        styles = [style for style in self._cues.styles[slot] if style in CASINGS]
        if not styles:
            return
        spans = self._spans(slot)
        variants = {(it.item.slot, it.start, it.end) for it in self.observed.mentions}
        if wanted:
            length = len(words_of(wanted.filler, self.observed.sentence.spelling))
            spans = [(score, start, end) for score, start, end in spans if end - start == length]
        for _, start, end in spans if wanted else nlargest(SPANS, spans):
            text = self.observed.sentence.quote(start, end)
            ways: dict[Item, list[str]] = {}
            for style in styles:
                ways.setdefault(Item(slot, copied(text, style)), []).append("~" + style + "!")
            for item, manner in ways.items():
                if wanted in (None, item) and not self.observed.knows(item):
                    manner += ["~variant"] * ((slot, start, end) in variants)
                    yield self._copied(item, NEW, start, end, ("~new", f"~long{min(end - start, 4)}", *manner))

    def _spans(self, slot: str) -> list[tuple[int, int, int]]:
        """The score, start and end of every span as a value of the slot."""
        observed = self.observed
        openings, endings, insides = (
            [scores.get(slot, 0) + scores.get(ANY, 0) for scores in map(self.scores, groups)]
            for groups in (observed.openings, observed.endings, observed.insides)
        )
        spans = []
        for start, score in enumerate(openings):
            for last in range(start, min(start + LONGEST_VALUE, len(openings))):
                score += insides[last]
                spans.append((score + endings[last], start, last + 1))
        return spans

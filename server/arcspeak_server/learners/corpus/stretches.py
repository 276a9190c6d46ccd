"""The free words between two anchors, and the junctions of phrases that meet there and could own them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.examples import Words, is_punctuation
from arcspeak_server.learners.corpus.phrases import Is, Item, Phrase, value_role

SMALL_CLASS = 30
"""In a larger class, a word's own concept is not tried as what predicts its article. It would cost too much time."""

Owners = tuple[int, ...]
"""For each word of a stretch, the junction that it goes to."""

Share = tuple[Words, bool]
"""A junction's string, and whether punctuation or the sentence's end follows it, which may absorb a comma."""


class Site(NamedTuple):
    """A junction, in small numbers, which hash far more quickly than what they stand for."""

    key: int
    contexts: tuple[Hashable, ...]
    """What might predict the words here, cheapest first."""
    kind: str
    """`inner`, `opening`, `closing`, `before head` or `after head`; for a modifier, `marker` or `end marker`."""


@dataclass(slots=True, eq=False)
class Stretch:
    """All the stretches that have the same words and sites."""

    sites: tuple[Site, ...]
    words: Words
    final: bool
    places: list[tuple[int, list[tuple[Phrase, int]]]] = field(default_factory=list)
    """For each of them, its first word, and the phrase and the string that each site is."""

    def share(self, site: int, start: int, end: int) -> Share:
        stopped = is_punctuation(self.words[end]) if end < len(self.words) else self.final
        return self.words[start:end], stopped and self.sites[site].kind == "end marker"

    def shares(self, owners: Owners) -> Iterator[Share]:
        end = 0
        for site in range(len(self.sites)):
            start, end = end, end + owners.count(site)
            yield self.share(site, start, end)


def find_stretches(tops: Sequence[tuple[Phrase, int]], noisy: bool) -> list[Stretch]:
    """Given each top phrase, with the number of its sentence's words that are to be shared out. In noisy lessons an
    attribute's value is given none, since they would then follow it into phrases that mean something else."""
    sites = _Sites([phrase for top, _ in tops for phrase in top.walk()])
    stretches: dict[Hashable, Stretch] = {}
    for top, size in tops:
        for start, end, places in _between_anchors(top, size):
            owners = [place for place in places if not noisy or value_role(place[0].use.group) is None]
            found = [(site, place) for place in owners for site in sites.at(*place)]
            key = tuple(site for site, _ in found), tuple(top.example.words[start:end]), end == size
            if key not in stretches:
                stretches[key] = Stretch(*key)
            stretches[key].places.append((start, [place for _, place in found]))
    return list(stretches.values())


def _between_anchors(top: Phrase, size: int) -> Iterator[tuple[int, int, list[tuple[Phrase, int]]]]:
    start, places = 0, []
    stack = [(top, 0)]
    while stack:
        phrase, index = stack.pop()
        places.append((phrase, index))
        if index < len(phrase.items):
            item = phrase.items[index]
            stack.append((phrase, index + 1))
            if item.child:
                stack.append((item.child, 0))
            else:
                yield start, item.start, places
                start, places = item.end, []
    yield start, size, places


class _Sites:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._sizes = Counter(group for group, _ in {(phrase.use.group, phrase.concept) for phrase in phrases})
        self._labels = {item.child: item.label for phrase in phrases for item in phrase.items if item.child}
        self._modified = {
            (phrase.use.group, item.label.side)
            for phrase in phrases
            for item in phrase.items
            if item.label.link.inverse
        }
        self._numbers: dict[Hashable, int] = {}

    def at(self, phrase: Phrase, index: int) -> list[Site]:
        """The words between a modifier and its neighbour are the modifier's, or else keep to the head, as Turkish
        "bir" does: those are there whether or not the modifier is."""
        own, group, items = self._features(phrase), phrase.use.group, phrase.items
        left, right = items[index - 1] if index else None, items[index] if index < len(items) else None
        if left and right and not (left.label.link.inverse or right.label.link.inverse):
            contexts = own, (own, self._features(left.child)), (own, self._features(right.child))
            return [Site(self._number((group, left.label, right.label)), contexts, "inner")]
        concept = phrase.concept if self._sizes[group] <= SMALL_CLASS else ""
        place, beside = self._number(self._labels.get(phrase)), self._number((_look(left), _look(right)))
        edge = own, (own, concept), (own, beside), (own, place), (own, concept, place)
        # A modifier's edges are its own: a relative clause does not begin as a main clause does.
        role = self._labels[phrase] if phrase.link.inverse else None
        kinds = [] if left else ["marker" if role else "opening"]
        for item, side in ((left, "after"), (right, "before")):
            if item and item.label.kind is Is.HEAD and (group, side) in self._modified:
                kinds.append(f"{side} head")
        if left and not right:
            kinds.append("end marker" if role else "closing")
        return [Site(self._number((group, role, kind)), edge[:2] if "head" in kind else edge, kind) for kind in kinds]

    def _features(self, phrase: Phrase | None) -> int:
        tail = phrase.tail if phrase else ()
        return self._number(tail and tuple(silent.action for silent in tail if silent.action.act is not Act.SHARE))

    def _number(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))


def _look(item: Item | None) -> Hashable:
    return item and (item.label, item.child.use.group if item.child and item.label.link.inverse else "")

"""The CRF's labels, and what the lessons show of each: the values that it takes and the phrases that say them.

A label is the path of a value, with the depth at which it opens a new item of a list. In "a large pizza and a coke" the
second "a" has the path `("items", 0, "count")` and opens an item at depth 2, while "large" opens none.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.lenient.copying import type_of, usual_casing
from arcspeak_server.lenient.phrases import Entry, Phrases, Sense
from arcspeak_server.lenient.records.declared import Declared
from arcspeak_server.lenient.records.places import ITEM, Link, Path, Record, key_of, path_of
from arcspeak_server.lenient.records.survey import rival_keys
from arcspeak_server.lenient.sentences import Sentence, words_of
from arcspeak_server.meaning import literal

MOST_PATHS = 120
"""Only the commonest get labels. Records that nest without end have a path for every depth."""
COPIED = 0.6
"""A key takes new text if this share of its values is spelt out, and the schema or a value seen once allows it."""
VERBATIM = 0.97
"""A key is `verbatim` if this share of its values are just as the sentence wrote them."""
OUTSIDE = ""
"""The use of a word that is in no value."""


class Aligned(NamedTuple):
    """A lesson, with the words that say its values."""

    sentence: Sentence
    record: Record
    tag: str
    links: Sequence[Link]

    def entries(self) -> set[Entry]:
        """What it adds to the known phrases: each value's words here, and its own spelling."""
        return {
            (phrase, Sense(key_of(link.place), link.value))
            for link in self.links
            for phrase in (self.sentence.words[link.start : link.end], words_of(link.value, self.sentence.spelling))
        }

    def uses(self) -> set[tuple[str, str]]:
        """Each word, with the key of the value that it is in."""
        keys = {place: key_of(link.place) for link in self.links for place in range(link.start, link.end)}
        return {(word, keys.get(place, OUTSIDE)) for place, word in enumerate(self.sentence.words)}

    def steps(self) -> Iterator[tuple[Link, Path, int]]:
        """Each link with its label."""
        opened: set[Path] = set()
        for link in self.links:
            items = [link.place[: depth + 1] for depth, step in enumerate(link.place) if isinstance(step, int)]
            yield link, path_of(link.place), next((len(item) for item in items if item not in opened), 0)
            opened.update(items)


class Slot(NamedTuple):
    """What the values at one path are like."""

    key: str = ""
    types: frozenset[str] = frozenset()
    """The names of their Python types."""
    lenders: frozenset[str] = frozenset()
    """The keys whose phrases it can use. `not_style` takes those of `style`, since they have the same values."""
    longest: int = 0
    """The most words in a new value, or 0 if it takes none."""
    casing: str = "written"
    """How a new value is copied: one of `CASINGS`."""
    verbatim: bool = False
    """Whether nearly all are as they were written, so that "Martina" is not taken for a known "Martin"."""
    scale: int = 1
    """A number in the sentence is multiplied by it, as dollars are to give cents."""


class Label(NamedTuple):
    """What the CRF may call a span: the value at a path, in a new item of a list or in the current one."""

    path: Path
    opens: int
    """The length of the path of the list item that it opens, or 0."""
    slot: Slot = Slot()
    rivals: frozenset[Path] = frozenset()
    """It cannot join an object that has one of these."""

    @property
    def within(self) -> Path:
        """The list item that must be open already, if any."""
        items = [depth + 1 for depth, step in enumerate(self.path) if step == ITEM]
        return self.path[: max((depth for depth in items if not self.opens or depth < self.opens), default=0)]


END = Label((), 0)
"""Comes before the first value and after the last."""


@dataclass(frozen=True)
class LabelInventory:
    """The labels, and what the lessons show of the words that say their values."""

    labels: tuple[Label, ...]
    """The last is `END`."""
    counts: Mapping[str, tuple[int, ...]]
    """By the tag's value, how often the lessons have each label's path."""
    phrases: Phrases
    uses: Mapping[str, Mapping[str, int]]
    """By word and key, the lessons that have the word in a value of that key, or else `OUTSIDE`."""

    @cached_property
    def borrowers(self) -> dict[str, list[tuple[int, Slot]]]:
        """By key, the numbers and slots of the labels that can use its phrases."""
        found = defaultdict(list)
        for number, label in enumerate(self.labels):
            for key in label.slot.lenders:
                found[key].append((number, label.slot))
        return found


def take_inventory(
    lessons: Sequence[Aligned],
    vocabulary: Collection[Entry],
    named: Collection[Entry],
    scales: Mapping[str, int],
    declared: Mapping[str, Declared],
) -> LabelInventory:
    """`named` has the names of the schema's choices. Each counts as one more lesson."""
    phrases = Phrases.counted([*named, *(entry for lesson in lessons for entry in lesson.entries())], vocabulary)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    counts: dict[str, Counter[Path]] = {lesson.tag: Counter() for lesson in lessons}
    for lesson in lessons:
        counts[lesson.tag].update(path_of(link.place) for link in lesson.links)
        for word, key in sorted(lesson.uses()):
            uses[word][key] += 1
    listed = {sense for _, sense in (*vocabulary, *named)}
    for path in _paths_of_unused_keys(lessons, listed, declared):
        for own in counts.values():
            own[path] = 1
    paths = [path for path, _ in sum(counts.values(), Counter()).most_common(MOST_PATHS)]
    slots = _slots(lessons, paths, phrases, listed, scales, declared)
    rivals = rival_keys(lesson.record for lesson in lessons)
    labels = [
        Label(path, opens, slots[path], frozenset(_rival_paths(path, opens, rivals)))
        for path in paths
        for opens in [0] * (path[-1] != ITEM) + [depth + 1 for depth, step in enumerate(path) if step == ITEM]
    ] + [END]
    by_tag = {tag: tuple(own[label.path] for label in labels) for tag, own in counts.items()}
    return LabelInventory(tuple(labels), by_tag, phrases, dict(uses))


def _paths_of_unused_keys(
    lessons: Sequence[Aligned], listed: Collection[Sense], declared: Mapping[str, Declared]
) -> list[Path]:
    """A key that no sentence has goes where the schema says, or else beside most of the vocabulary's other keys."""
    keys = {sense.key for sense in listed}
    paths = dict.fromkeys(path_of(link.place) for lesson in lessons for link in lesson.links)
    homes = Counter(path[:-1] for path in paths if path[-1] in keys) or Counter(
        it[:-1] for it in paths if it[-1] != ITEM
    )
    home = max(homes, key=lambda path: (homes[path], -len(path)), default=())
    unused = sorted(keys.difference(map(key_of, paths)))
    return [declared[key].paths[0] if key in declared else (*home, key) for key in unused]


def _rival_paths(path: Path, opens: int, rivals: Mapping[str, set[str]]) -> Iterator[Path]:
    """Those of the keys that rival each key on the path, but for keys above the list item that is opened."""
    for depth, step in enumerate(path):
        if depth >= opens and isinstance(step, str):
            yield from ((*path[:depth], rival) for rival in rivals.get(step, ()))


def _slots(
    lessons: Sequence[Aligned],
    paths: Sequence[Path],
    phrases: Phrases,
    listed: Collection[Sense],
    scales: Mapping[str, int],
    declared: Mapping[str, Declared],
) -> dict[Path, Slot]:
    """What the values at each path are like. `listed` are those of the vocabulary and the schema's choices."""
    values: dict[str, set[str]] = defaultdict(set)
    for senses in phrases.senses.values():
        for key, value in senses:
            values[key].add(value)
    types = {key: frozenset(type_of(it) for it in own) for key, own in values.items()}
    numeric = {key for key, own in types.items() if own & {"int", "float"} and scales.get(key, 1) == 1}
    texts: dict[str, list[tuple[str, str]]] = defaultdict(list)
    copies: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for sentence, _, _, links in lessons:
        for start, end, place, value, _ in links:
            if own := words_of(value, sentence.spelling):
                texts[key_of(place)].append((sentence.quote(start, end), value))
                if own == sentence.words[start:end]:
                    copies[key_of(place)].append((sentence.quote(start, end), value, end - start))
    slots = {}
    for key in dict.fromkeys(map(key_of, paths)):
        lenders = {other for other in values if 2 * len(values[key] & values[other]) > len(values[key])}
        slot = Slot(
            key, types[key], frozenset(lenders | numeric if key in numeric else lenders), scale=scales.get(key, 1)
        )
        lone = [it for it, count in Counter(value for _, value in texts[key]).items() if count == 1]
        free = declared[key].free if key in declared else any(Sense(key, value) not in listed for value in lone)
        if free and len(copies[key]) > COPIED * len(texts[key]):
            slot = slot._replace(
                longest=max(length for _, _, length in copies[key]) * 3 // 2 + 2,
                casing=usual_casing(copy[:2] for copy in copies[key]),
                verbatim=sum(literal(text) == value for text, value in texts[key]) >= VERBATIM * len(texts[key]),
            )
        slots[key] = slot
    found: dict[Path, set[str]] = defaultdict(set)
    for link in (link for lesson in lessons for link in lesson.links):
        found[path_of(link.place)].add(type_of(link.value))
    return {it: slots[key_of(it)]._replace(types=frozenset(found[it] or types[key_of(it)])) for it in paths}

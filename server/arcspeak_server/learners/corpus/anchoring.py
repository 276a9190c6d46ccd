"""Ties each part of a lesson's meaning to its word, so that every phrase is one stretch of the sentence.

That is Anderson's graph deformation condition, used as a constraint: it tells which "square" is which. Where it leaves
a choice, the orders and neighbouring words seen in the lessons that leave none decide.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import log
from typing import NamedTuple

from arcspeak_server.learners.corpus.copies import Copies, is_constant
from arcspeak_server.learners.corpus.examples import Example, Part, Place, is_punctuation
from arcspeak_server.learners.corpus.lexicon import SURE, Lexicon
from arcspeak_server.learners.protocol import Progress

BEAM = 12
"""Ways kept of anchoring one phrase. Only a sentence that repeats its words needs more than one."""

HABIT_LESSONS = 1500
"""Lessons whose orders are counted. Beyond them, a lesson that leaves no choice is not searched."""

MOST_GRAMMATICAL = 2
"""An attribute with so few symbols for values, as number has, chooses among forms and has no word of its own."""

LEAST_VOICED = 0.6
"""The share of an attribute's values that must have a word of their own for any of them to be anchored."""

_Options = dict[Place, list[tuple[float, int, int]]]


class _Way(NamedTuple):
    """One way to anchor a phrase, or a single part."""

    score: float
    start: int
    end: int
    anchors: tuple[tuple[Place, int, int], ...]
    habits: tuple[tuple[Hashable, Hashable], ...] = ()
    """The choices made, each with its context."""


_SILENT = _Way(0.0, 0, 0, ())


def unworded(examples: Sequence[Example], governing: frozenset[str], structural: frozenset[str]) -> frozenset[Part]:
    """The parts that are never looked for in the sentence."""
    values: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for _, role, value in example.meaning.attributes:
            values[role].add(value)
    parts = {Part(None, concept) for concept in structural}
    for role, found in values.items():
        if role in governing or (len(found) <= MOST_GRAMMATICAL and all(map(is_constant, found))):
            parts.update(Part(role, value) for value in found)
    return frozenset(parts)


def anchor(examples: Sequence[Example], copies: Sequence[Copies], skipped: frozenset[Part], progress: Progress) -> None:
    free = [_free_words(example, copied) for example, copied in zip(examples, copies, strict=True)]
    sightings = [
        ([part for _, part in example.places() if part not in skipped and part not in copied], list(words.values()))
        for example, copied, words in zip(examples, copies, free, strict=True)
    ]
    lexicon = Lexicon(sightings, progress)
    options = [_options(*row, lexicon) for row in zip(examples, copies, free, strict=True)]
    _silence_doubtful_roles(examples, options)
    habits = _Habits()
    doubtful = []
    for example, choices in zip(examples, options, strict=True):
        progress("bracketing", example.number, len(examples))
        if example.number >= HABIT_LESSONS and _is_plain(choices):
            example.anchors = {place: found[0][1:] for place, found in choices.items()}
            continue
        ways = _search(example, choices, None)
        if len(ways) > 1 and ways[0].score - ways[1].score < SURE / 4:
            doubtful.append((example, choices))
            habits.count([way for way in ways if ways[0].score - way.score < SURE / 4])
        else:
            habits.count(ways[:1])
            _settle(example, choices, ways[0])
    for example, choices in doubtful:
        progress("bracketing", len(examples), len(examples))
        best = _search(example, choices, habits)[0]
        habits.count([best])
        _settle(example, choices, best)


def _is_plain(options: _Options) -> bool:
    """Whether each part has one sure word, of its own."""
    spans = {found[0][1:] for found in options.values() if len(found) == 1 and found[0][0] > SURE - 0.5}
    return len({position for span in spans for position in range(*span)}) == len(spans) == len(options)


def _free_words(example: Example, copies: Copies) -> dict[int, str]:
    taken = {position for spans in copies.values() for position in range(*spans[0])}
    return {at: word for at, word in enumerate(example.words) if at not in taken and not is_punctuation(word)}


def _options(example: Example, copies: Copies, free: dict[int, str], lexicon: Lexicon) -> _Options:
    options: _Options = {}
    for place in example.places():
        part = place[1]
        if part in copies:
            options[place] = [(SURE * (end - start + 1), start, end) for start, end in copies[part]]
        elif scores := lexicon.scores.get(part):
            found = [(scores.get(word) or lexicon.guess(part, word), at) for at, word in free.items()]
            options[place] = [(score, at, at + 1) for score, at in found if score > 0]
    return {place: found for place, found in options.items() if found}


def _silence_doubtful_roles(examples: Sequence[Example], options: list[_Options]) -> None:
    totals = Counter(role for example in examples for _, role, _ in example.meaning.attributes)
    voiced = Counter(part.role for choices in options for _, part in choices)
    for choices in options:
        for place in list(choices):
            if (role := place[1].role) is not None and voiced[role] < LEAST_VOICED * totals[role]:
                del choices[place]


class _Habits:
    def __init__(self) -> None:
        self._counts: dict[tuple[Hashable, Hashable], float] = defaultdict(float)
        self._totals: dict[Hashable, float] = defaultdict(float)

    def count(self, ways: list[_Way]) -> None:
        for way in ways:
            for habit in way.habits:
                self._counts[habit] += 1 / len(ways) ** 2
                self._totals[habit[0]] += 1 / len(ways) ** 2

    def score(self, habits: Sequence[tuple[Hashable, Hashable]]) -> float:
        """Scaled down, so that an odd order never outweighs a word."""
        return sum(log((self._counts[habit] + 0.05) / (self._totals[habit[0]] + 1)) for habit in habits) / 8


def _search(example: Example, options: _Options, habits: _Habits | None) -> list[_Way]:
    """The best ways to anchor the whole lesson, best first."""
    worth = [0.0] * len(example.words)
    for found in options.values():
        for score, start, end in found:
            for position in range(start, end):
                worth[position] = max(worth[position], score / (end - start))
    tree = example.tree
    ways: dict[int, list[_Way]] = {}
    for node in reversed(tree.order):
        parts = [Part(None, example.meaning.concepts[node]), *(Part(*pair) for pair in tree.attributes[node])]
        items: list[tuple[Hashable, list[_Way]]] = [
            (part.role, [_Way(score, start, end, (((node, part), start, end),)) for score, start, end in spans])
            for part in parts
            if (spans := options.get((node, part)))
        ]
        items += [(link, ways.pop(child)) for link, child in tree.children[node]]
        found_ways = [_phrase(example, node, chosen, habits) for chosen in _combinations(items, worth)]
        # A content word inside a phrase can serve no other, so a way that passes over one is the worse for it.
        found_ways.sort(key=lambda way: (sum(worth[way.start : way.end]) if node else 0) - 2 * way.score)
        ways[node] = found_ways[:BEAM]
    return ways[0]


def _combinations(
    items: list[tuple[Hashable, list[_Way]]], worth: list[float]
) -> list[tuple[tuple[Hashable, _Way], ...]]:
    """Choices of one way for each item, such that no two overlap. An item with no room is left silent."""
    partial: list[tuple[float, tuple[tuple[Hashable, _Way], ...]]] = [(0.0, ())]
    for label, ways in sorted(items, key=lambda item: len(item[1])):
        longer = []
        for rank, chosen in partial:
            fitting = [
                (rank + 2 * way.score - sum(worth[way.start : way.end]), (*chosen, (label, way)))
                for way in ways
                if way.anchors and all(way.end <= other.start or other.end <= way.start for _, other in chosen)
            ]
            longer += fitting or [(rank, chosen)]
        partial = sorted(longer, key=lambda entry: -entry[0])[: BEAM * BEAM]
    return [chosen for _, chosen in partial]


def _phrase(example: Example, node: int, chosen: tuple[tuple[Hashable, _Way], ...], habits: _Habits | None) -> _Way:
    if not chosen:
        return _SILENT
    ordered = sorted(chosen, key=lambda item: item[1].start)
    words, group = example.words, example.groups[node]
    start, end = ordered[0][1].start, ordered[-1][1].end
    order = tuple(dict.fromkeys(label for label, _ in ordered))
    head = next((words[way.start] for label, way in ordered if label is None), "")
    features = (group, *(pair for pair in example.tree.attributes[node] if is_constant(pair[1])))
    own: list[tuple[Hashable, Hashable]] = [
        ((group, frozenset(order)), order),
        ((head, frozenset(order)), order),
        (features, words[start - 1] if start else ""),
    ]
    for label, way in ordered:
        own.append(((group, label, "before"), words[way.start - 1] if way.start else ""))
        own.append(((group, label, "after"), words[way.end] if way.end < len(words) else ""))
    return _Way(
        sum(way.score for _, way in ordered) + (habits.score(own) if habits else 0.0),
        start,
        end,
        tuple(anchor for _, way in ordered for anchor in way.anchors),
        (*own, *(habit for _, way in ordered for habit in way.habits)),
    )


def _settle(example: Example, options: _Options, way: _Way) -> None:
    """Parts left silent take a sure word that is still free, though their phrases then cross."""
    example.anchors = {place: (start, end) for place, start, end in way.anchors}
    taken = example.anchored()
    for place, found in options.items():
        for score, start, end in found:
            if place not in example.anchors and score > SURE - 0.5 and taken.isdisjoint(range(start, end)):
                example.anchors[place] = start, end
                taken.update(range(start, end))

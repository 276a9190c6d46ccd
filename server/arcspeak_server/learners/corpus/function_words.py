"""Shares out the words between two anchors among the phrases that meet there.

Between "gave" and "cat" in "gave to the cat", the clause goes on and a noun phrase opens. Each word goes where it
makes the description shortest: "the" to the noun phrase, whose attributes predict it, and "to" to the clause. A move
shifts every like occurrence at once, since no single one would pay.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import NamedTuple

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.phrases import Phrase
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text.tokens import TERMINALS

STRING_BITS = 2.0
WORD_BITS = 5.0
"""What it costs to list a string, and each word in it, as an outcome of one junction."""

NEIGHBOUR_BITS = 2.0
"""The extra cost of a junction whose words depend on its concept, or on the attributes of the phrase beside it."""

SMALL_CLASS = 30
"""In a larger class, a word's own concept is not tried as what predicts its article. It would cost too much time."""

MOST_SWEEPS = 6


class _Junction(NamedTuple):
    key: Hashable
    contexts: tuple[Hashable, ...]
    """What might predict the words here, cheapest first."""
    inner: bool
    """Between two items, and not at the edge of a phrase."""


@dataclass(slots=True, eq=False)
class _Space:
    """All the stretches between anchors that have the same words and junctions."""

    junctions: tuple[_Junction, ...]
    words: Words
    places: list[tuple[int, list[tuple[Phrase, int]]]]
    owners: tuple[int, ...] = ()
    """The junction that each word goes to."""

    def strings(self, owners: tuple[int, ...]) -> list[Words]:
        strings: list[Words] = [()] * len(self.junctions)
        for word, owner in zip(self.words, owners, strict=True):
            strings[owner] += (word,)
        return strings


def place_function_words(roots: Sequence[Phrase], progress: Progress) -> None:
    spaces: dict[tuple[tuple[_Junction, ...], Words], _Space] = {}
    endings, junctions = [], _Junctions(roots)
    for root in roots:
        words = root.example.words
        size = len(words)
        while size and words[size - 1] in TERMINALS and all(end < size for _, end in root.example.anchors.values()):
            size -= 1
        endings.append(tuple(words[size:]))
        for phrase in root.walk():
            phrase.strings, phrase.ends = [()] * (len(phrase.items) + 1), [0] * (len(phrase.items) + 1)
        for start, end, places in _stretches(root, size):
            key = tuple(junctions.at(*place) for place in places), tuple(words[start:end])
            if key not in spaces:
                spaces[key] = _Space(*key, [])
            spaces[key].places.append((start, places))
    results = [_Search(list(spaces.values()), opening).run(progress) for opening in (True, False)]
    for space, owners in zip(spaces.values(), min(results)[1], strict=True):
        strings = space.strings(owners)
        for position, places in space.places:
            for (phrase, index), string in zip(places, strings, strict=True):
                position += len(string)
                phrase.strings[index], phrase.ends[index] = string, position
    for root, ending in zip(roots, endings, strict=True):
        top = root.items[0].child
        assert top
        top.strings[-1] += ending
        top.ends[-1] = root.ends[-1] = len(root.example.words)


def _stretches(root: Phrase, size: int) -> Iterator[tuple[int, int, list[tuple[Phrase, int]]]]:
    """The free words before, between and after the anchors, each with the junctions that they may go to."""
    top = root.items[0].child
    assert top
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


class _Junctions:
    """Describes junctions by small numbers, which the search hashes far more quickly than what they stand for."""

    def __init__(self, roots: Sequence[Phrase]) -> None:
        members = {(phrase.use.group, phrase.concept) for root in roots for phrase in root.walk()}
        self._sizes = Counter(group for group, _ in members)
        self._numbers: dict[Hashable, int] = {}

    def at(self, phrase: Phrase, index: int) -> _Junction:
        own, group = self._features(phrase), phrase.use.group
        if index in (0, len(phrase.items)):
            # A modifier's edges are its own: a relative clause does not begin as a main clause does.
            role = (phrase.link, _side(phrase)) if phrase.link.inverse else None
            contexts: tuple[Hashable, ...] = (own, (own, phrase.concept)) if self._sizes[group] <= SMALL_CLASS else (own,)
            return _Junction(self._number((group, role, bool(index))), contexts, False)
        left, right = phrase.items[index - 1 : index + 1]
        if left.label.link.inverse or right.label.link.inverse:
            return _Junction(None, (), True)
        contexts = own, (own, self._features(left.child)), (own, self._features(right.child))
        return _Junction(self._number((group, left.label, right.label)), contexts, True)

    def _features(self, phrase: Phrase | None) -> int:
        tail = phrase.tail if phrase else ()
        return self._number(tail and tuple(silent.action for silent in tail if silent.action.act is not Act.SHARE))

    def _number(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))


def _side(phrase: Phrase) -> str:
    assert phrase.parent
    return next(item.label.side for item in phrase.parent.items if item.child is phrase)


def _entropy_term(count: float) -> float:
    return count * log2(count) if count > 0 else 0.0


class _Tally:
    """The strings at one junction, and the bits that they take."""

    def __init__(self, contexts: int) -> None:
        self.strings: Counter[Words] = Counter()
        self.pairs: list[Counter[tuple[Hashable, Words]]] = [Counter() for _ in range(contexts)]
        self.listing = 0.0
        self.choosing = [NEIGHBOUR_BITS * bool(number) for number in range(contexts)]

    def add(self, contexts: tuple[Hashable, ...], string: Words, count: int) -> None:
        before = self.strings[string]
        self.strings[string] = before + count
        if not before or not before + count:
            self.listing += (STRING_BITS + WORD_BITS * len(string)) * (1 if count > 0 else -1)
        for number, context in enumerate(contexts):
            before = self.pairs[number][context, string]
            self.pairs[number][context, string] = before + count
            self.choosing[number] += _entropy_term(before) - _entropy_term(before + count)
            self.choosing[number] += bool(before + count) - bool(before)

    def close(self) -> None:
        """Add the part of the entropy that no move changes."""
        for number, pairs in enumerate(self.pairs):
            totals: Counter[Hashable] = Counter()
            for (context, _), count in pairs.items():
                totals[context] += count
            self.choosing[number] += sum(map(_entropy_term, totals.values())) - (0 if number else len(totals))

    def bits(self) -> float:
        return self.listing + min(self.choosing)


_Move = tuple[Hashable, int, Hashable, Hashable]
"""A word (or the outermost, or all), its direction, the junction that it leaves (or any), and the one that it goes to
(or any inner one)."""

_ANY, _OUTERMOST = ("any",), ("outermost",)


class _Search:
    def __init__(self, spaces: list[_Space], opening: bool) -> None:
        self.spaces = spaces
        self.tallies: dict[Hashable, _Tally] = {}
        for space in spaces:
            usable = [number for number, junction in enumerate(space.junctions) if junction.key is not None]
            space.owners = (usable[-1 if opening else 0],) * len(space.words)
            for junction, string in zip(space.junctions, space.strings(space.owners), strict=True):
                if junction.key is not None:
                    if junction.key not in self.tallies:
                        self.tallies[junction.key] = _Tally(len(junction.contexts))
                    self.tallies[junction.key].add(junction.contexts, string, len(space.places))
        for tally in self.tallies.values():
            tally.close()

    def run(self, progress: Progress) -> tuple[float, list[tuple[int, ...]]]:
        for sweep in range(MOST_SWEEPS):
            moves: dict[_Move, dict[_Space, None]] = defaultdict(dict)
            for space in self.spaces:
                for move in _moves(space):
                    moves[move][space] = None
            improved = False
            for move in sorted(moves, key=lambda move: -sum(len(space.places) for space in moves[move])):
                progress("placing function words", sweep, MOST_SWEEPS)
                improved |= self._try([(space, new) for space in moves[move] if (new := _moves(space).get(move))])
            if not improved:
                break
        return round(sum(tally.bits() for tally in self.tallies.values()), 6), [space.owners for space in self.spaces]

    def _try(self, changes: list[tuple[_Space, tuple[int, ...]]]) -> bool:
        undo = [(space, space.owners) for space, _ in changes]
        if sum(self._assign(*change) for change in changes) < -1e-6:
            return True
        for change in undo:
            self._assign(*change)
        return False

    def _assign(self, space: _Space, owners: tuple[int, ...]) -> float:
        difference = 0.0
        for junction, old, new in zip(space.junctions, space.strings(space.owners), space.strings(owners), strict=True):
            if old != new:
                tally = self.tallies[junction.key]
                difference -= tally.bits()
                tally.add(junction.contexts, old, -len(space.places))
                tally.add(junction.contexts, new, len(space.places))
                difference += tally.bits()
        space.owners = owners
        return difference


def _moves(space: _Space) -> dict[_Move, tuple[int, ...]]:
    """A word goes to another junction, and pushes on the words in its way."""
    moves: dict[_Move, tuple[int, ...]] = {}
    for position, (word, owner) in enumerate(zip(space.words, space.owners, strict=True)):
        source = space.junctions[owner].key
        for target, junction in enumerate(space.junctions):
            if target == owner or junction.key is None:
                continue
            if target > owner:
                owners = (*space.owners[:position], *(max(other, target) for other in space.owners[position:]))
            else:
                owners = (*(min(o, target) for o in space.owners[: position + 1]), *space.owners[position + 1 :])
            step = 1 if target > owner else -1
            moves[word, step, source, junction.key] = moves[word, step, _ANY, junction.key] = owners
            if junction.inner:
                moves[word, step, source, _ANY] = owners
            if space.owners[position + step : position + step + 1] != (owner,):
                moves[_OUTERMOST, step, source, junction.key] = owners
            if step < 0 or (None, step, source, junction.key) not in moves:
                moves[None, step, source, junction.key] = owners
    return moves

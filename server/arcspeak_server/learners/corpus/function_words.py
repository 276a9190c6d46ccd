"""Shares out the words between two anchors among the phrases that meet there.

Between "gave" and "cat" in "gave to the cat", the clause goes on and a noun phrase opens. Each word goes where it
makes the description shortest: "the" to the noun phrase, whose attributes predict it, and "to" to the clause. The
search starts from three sharings, and a move shifts every like occurrence at once, since no single one would pay.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from math import log2

from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.expectation import likeliest_owners
from arcspeak_server.learners.corpus.phrases import Phrase
from arcspeak_server.learners.corpus.stretches import Owners, Share, Site, Stretch, find_stretches
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text.tokens import TERMINALS

STRING_BITS = 2.0
WORD_BITS = 5.0
"""What it costs to list a string, and each word in it, as an outcome of one junction."""

CONTEXT_BITS = 2.0
CONTEXT_SHARE = 0.03
"""What each wider context adds to a junction's cost, outright and as a share: a tie goes to the narrower one."""

MOST_SWEEPS = 6
MOST_CHANGES = 100_000
"""Bounds on one search. Only lessons with no regular grammar come near the second."""


def place_function_words(roots: Sequence[Phrase], noisy: bool, progress: Progress) -> None:
    tops = []
    for root in roots:
        for phrase in root.walk():
            phrase.strings, phrase.ends = [()] * (len(phrase.items) + 1), [0] * (len(phrase.items) + 1)
        words, top = root.example.words, root.items[0].child
        assert top
        size = len(words)
        while size > (top.items[-1].end if top.items else 0) and words[size - 1] in TERMINALS:
            size -= 1
        tops.append((top, size))
    stretches = find_stretches(tops, noisy)
    likeliest = likeliest_owners(stretches, progress)
    best = dict(zip(stretches, likeliest, strict=True))
    if not noisy:
        latest = [(len(stretch.sites) - 1,) * len(stretch.words) for stretch in stretches]
        earliest = [(0,) * len(stretch.words) for stretch in stretches]
        results = [_Search(stretches, start).run(progress) for start in (likeliest, latest, earliest)]
        _, best = min(results, key=lambda result: result[0])
    for stretch, owners in best.items():
        strings = [string for string, _ in stretch.shares(owners)]
        for position, places in stretch.places:
            for (phrase, index), string in zip(places, strings, strict=True):
                position += len(string)
                phrase.strings[index] += string
                phrase.ends[index] = position
    for root, (top, size) in zip(roots, tops, strict=True):
        top.strings[-1] += tuple(root.example.words[size:])
        top.ends[-1] = root.ends[-1] = len(root.example.words)


@cache
def _spread(count: int) -> float:
    return count * log2(count) if count else 0.0


class _Tally:
    """The strings at one junction, and the bits that they take."""

    def __init__(self, contexts: int) -> None:
        self._strings: dict[Words, int] = defaultdict(int)
        self._counts: list[dict[Hashable, int]] = [defaultdict(int) for _ in range(contexts)]
        self._listing = 0.0
        self._choosing = [CONTEXT_BITS * bool(number) for number in range(contexts)]

    def add(self, site: Site, share: Share, count: int) -> None:
        string, stopped = share
        before = self._strings[string]
        after = self._strings[string] = before + count
        self._listing += (STRING_BITS + WORD_BITS * len(string)) * (bool(after) - bool(before))
        for number, (context, counts) in enumerate(zip(site.contexts, self._counts, strict=True)):
            before, total = counts[context, share], counts[context, stopped]
            counts[context, share], counts[context, stopped] = before + count, total + count
            change = _spread(total + count) - _spread(total) + _spread(before) - _spread(before + count)
            change += bool(before + count) - bool(before) - (0 if number else bool(total + count) - bool(total))
            self._choosing[number] += change * (1 + CONTEXT_SHARE * number)

    def bits(self) -> float:
        return self._listing + min(self._choosing)


_Move = tuple[Hashable, int, Hashable, Hashable]
"""A word (or the outermost, or all), its direction, the junction that it leaves (or any), and the one that it goes to
(or any of a kind)."""

_ANY, _OUTERMOST = ("any",), ("outermost",)


class _Search:
    def __init__(self, stretches: list[Stretch], start: list[Owners]) -> None:
        self._owners = dict(zip(stretches, start, strict=True))
        self._tallies: dict[int, _Tally] = {}
        self._changes = 0
        self._moves, self._differences = cache(_moves), cache(_differences)
        for stretch, owners in self._owners.items():
            for site, share in zip(stretch.sites, stretch.shares(owners), strict=True):
                if site.key not in self._tallies:
                    self._tallies[site.key] = _Tally(len(site.contexts))
                self._tallies[site.key].add(site, share, len(stretch.places))

    def run(self, progress: Progress) -> tuple[float, dict[Stretch, Owners]]:
        for sweep in range(MOST_SWEEPS):
            moves: dict[_Move, list[Stretch]] = defaultdict(list)
            for stretch, owners in self._owners.items():
                for move in self._moves(stretch, owners):
                    moves[move].append(stretch)
            sizes = Counter({move: sum(len(stretch.places) for stretch in found) for move, found in moves.items()})
            tried, improved = set(), False
            for move, _ in sizes.most_common():
                progress("placing function words", sweep, MOST_SWEEPS)
                if self._changes >= MOST_CHANGES:
                    break
                changes = tuple((it, new) for it in moves[move] if (new := self._moves(it, self._owners[it]).get(move)))
                if changes not in tried:
                    self._changes += len(changes)
                    tried.add(changes)
                    improved |= self._try(changes)
            if not improved or self._changes >= MOST_CHANGES:
                break
        return round(sum(tally.bits() for tally in self._tallies.values()), 6), self._owners

    def _try(self, changes: Sequence[tuple[Stretch, Owners]]) -> bool:
        counts: dict[tuple[Site, Share], int] = defaultdict(int)
        for stretch, owners in changes:
            for site, old, new in self._differences(stretch, self._owners[stretch], owners):
                counts[site, old] -= len(stretch.places)
                counts[site, new] += len(stretch.places)
        tallies = [self._tallies[key] for key in dict.fromkeys(site.key for site, _ in counts)]
        before = sum(map(_Tally.bits, tallies))
        self._add(counts, 1)
        if sum(map(_Tally.bits, tallies)) < before - 1e-6:
            self._owners.update(changes)
            return True
        self._add(counts, -1)
        return False

    def _add(self, counts: dict[tuple[Site, Share], int], sign: int) -> None:
        for (site, share), count in sorted(counts.items(), key=lambda entry: -sign * entry[1]):
            if count:
                self._tallies[site.key].add(site, share, sign * count)


def _differences(stretch: Stretch, before: Owners, after: Owners) -> list[tuple[Site, Share, Share]]:
    shares = zip(stretch.sites, stretch.shares(before), stretch.shares(after), strict=True)
    return [(site, old, new) for site, old, new in shares if old != new]


def _moves(stretch: Stretch, owners: Owners) -> dict[_Move, Owners]:
    """A word goes to another junction, and pushes on the words in its way."""
    moves: dict[_Move, Owners] = {}
    for position, (word, owner) in enumerate(zip(stretch.words, owners, strict=True)):
        source = stretch.sites[owner].key
        for target, site in enumerate(stretch.sites):
            if target == owner:
                continue
            if target > owner:
                step, moved = 1, (*owners[:position], *(max(other, target) for other in owners[position:]))
            else:
                step, moved = -1, (*(min(other, target) for other in owners[: position + 1]), *owners[position + 1 :])
            for place in (site.key, site.kind):
                moves[word, step, source, place] = moves[word, step, _ANY, place] = moved
            if owners[position + step : position + step + 1] != (owner,):
                moves[_OUTERMOST, step, source, site.key] = moved
            if step < 0 or (_ANY, step, source, site.key) not in moves:
                moves[_ANY, step, source, site.key] = moved
    return moves

"""Gives a modifier the words that only ever come with one, as "der" and "ist" do in "der Kreis, der rot ist".

The lessons are as well described with them in the noun's phrase. But a noun may have several modifiers, and then only
each modifier's own words can say which of them is the relative clause.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arcspeak_server.atn.phrases import HEAD, MODIFIER
from arcspeak_server.learners.corpus.graphs.bracket.holes import hole_fillers
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, phrases_of
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_Use = tuple[str, str, bool]
"""A network, a word, and whether it follows the head."""


def with_whole_modifiers(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    found, needed = list(lessons), hole_fillers(lessons)
    while True:
        sides: dict[_Use, Counter[int]] = defaultdict(Counter)
        plain = Counter(node.network for node, pieces in phrases_of(found) if all(it.slot != MODIFIER for it in pieces))
        for node, pieces in phrases_of(found):
            for at, use in _uses(node.network, pieces) if plain[node.network] > 1 else ():
                sides[use].update([0, *_modifiers_beside(pieces, at)])
        moving = {
            (use, side)
            for use, seen in sides.items()
            for side in (1, -1)
            if seen[side] >= max(2, SETTINGS.beside_modifier * seen[0] - (seen[0] > SETTINGS.free_cases))
            and use not in needed
        }
        if not moving:
            return found
        found = [_moved(lesson, moving) for lesson in found]


def _uses(network: str, pieces: Sequence[Piece]) -> Iterator[tuple[int, _Use]]:
    follows = False
    for at, piece in enumerate(pieces):
        follows |= piece.slot == HEAD
        if piece.is_loose and not piece.copy and any(map(str.isalnum, piece.text)):
            yield at, (network, piece.text, follows)


def _modifiers_beside(pieces: Sequence[Piece], at: int) -> list[int]:
    return [side for side in (1, -1) if 0 <= at + side < len(pieces) and pieces[at + side].slot == MODIFIER]


def _moved(lesson: Bracketed, moving: set[tuple[_Use, int]]) -> Bracketed:
    phrases = [list(pieces) for pieces in lesson.phrases]
    for node, pieces, old in zip(lesson.sample.nodes, phrases, lesson.phrases, strict=True):
        for at, use in list(_uses(node.network, pieces))[::-1] if any(it.slot == MODIFIER for it in old) else ():
            for side in [it for it in _modifiers_beside(pieces, at) if (use, it) in moving][:1]:
                modifier = phrases[pieces[at + side].node]
                modifier.insert(0 if side > 0 else len(modifier), pieces.pop(at))
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), lesson.placings)

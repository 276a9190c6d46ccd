"""Gives commas to the phrases that they set off. They are left out of the alignment, since they come and go.

A relative clause in German has a comma on each side, but the second is not written before a full stop or another comma.
It is then a word with no text, so that whether to write it is decided when the next word is known.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from arcspeak_server.atn.phrases import child_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

CLOSING_COMMA = "closing comma"


Commas = Mapping[int, str]
"""By the number of words before it, each comma of a sentence."""


class _Spans:
    """Where each phrase of a lesson starts and ends, in words."""

    def __init__(self, lesson: Bracketed) -> None:
        self.starts: dict[int, int] = {}
        self.ends: dict[int, int] = {}
        self._lesson, self.last = lesson, 0
        """`last` is the end of the last word that is not a mark."""
        self._walk(0, 0)

    def _walk(self, node: int, at: int) -> int:
        self.starts[node] = at
        for piece in self._lesson.phrases[node]:
            at = self._walk(piece.node, at) if piece.node >= 0 else at + 1
            self.last = at if any(map(str.isalnum, piece.text)) else self.last
        self.ends[node] = at
        return at

    def kind(self, node: int) -> Hashable:
        own, pieces = self._lesson.sample.nodes[node], self._lesson.phrases[node]
        return own.network, child_slot(own.link), pieces[0].is_loose, len(pieces) > 1


def with_commas(lessons: Sequence[Bracketed], commas: Sequence[Commas]) -> list[Bracketed]:
    if not any(commas):
        return list(lessons)
    spans = [_Spans(lesson) for lesson in lessons]
    before: dict[Hashable, Counter[str]] = defaultdict(Counter)
    after: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for own, marks in zip(spans, commas, strict=True):
        for node in own.starts.keys() - {0}:
            before[own.kind(node)][marks.get(own.starts[node], "")] += own.starts[node] > 0
            after[own.kind(node)][marks.get(own.ends[node], "")] += own.ends[node] < own.last
    opened = {kind for kind, seen in before.items() if _is_usual(seen)}
    closed = {kind for kind in opened if _is_usual(after[kind])}
    return [_placed(*it, opened, closed) for it in zip(lessons, spans, commas, strict=True)]


def _is_usual(marks: Counter[str]) -> bool:
    return marks.total() - marks[""] >= max(2, SETTINGS.beside_comma * marks.total())


def _placed(
    lesson: Bracketed, spans: _Spans, commas: Commas, opened: set[Hashable], closed: set[Hashable]
) -> Bracketed:
    """Of the phrases that meet at a comma, it goes to one that opens there, else to the outermost that closes there."""
    left, phrases = dict(commas), [list(pieces) for pieces in lesson.phrases]
    nodes = [node for node in spans.starts if node]
    for node in nodes:
        if spans.kind(node) in opened and spans.starts[node] in left:
            phrases[node].insert(0, Piece("", left.pop(spans.starts[node])))
    for node in nodes:
        if spans.kind(node) in closed and (spans.ends[node] in commas or spans.ends[node] >= spans.last):
            phrases[node].append(Piece(CLOSING_COMMA, left.pop(spans.ends[node], "")))
    for at, text in sorted(left.items(), reverse=True):
        node = [it for it in spans.starts if spans.starts[it] < at < spans.ends[it]][-1]
        position, index = (
            spans.starts[node],
            int(len(phrases[node]) > 0 and phrases[node][0] != lesson.phrases[node][0]),
        )
        for piece in lesson.phrases[node]:
            if position < at:
                position, index = spans.ends[piece.node] if piece.node >= 0 else position + 1, index + 1
        phrases[node].insert(index, Piece("", text))
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), lesson.placings)

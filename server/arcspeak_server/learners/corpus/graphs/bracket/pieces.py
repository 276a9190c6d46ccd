"""A lesson with its brackets: for each node of the meaning, the words and the other nodes that it says, in order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arcspeak_server.atn.phrases import HEAD, IN_PLACE, UNSAID, child_slot, held_slot
from arcspeak_server.learners.corpus.graphs.align.alignment import Aligned
from arcspeak_server.learners.corpus.graphs.align.copies import Copy
from arcspeak_server.learners.corpus.graphs.samples import Node, Sample
from arcspeak_server.text import Spelling


def is_mark(text: str) -> bool:
    """Whether a word, or the slot that is named for it, is punctuation."""
    return not any(map(str.isalnum, text.rpartition("”")[0] or text))


class Piece(NamedTuple):
    """A word, or a node below. A function word has no slot until it is given one."""

    slot: str
    text: str = ""
    node: int = -1
    copy: Copy | None = None
    is_swallowed: bool = False

    @property
    def is_loose(self) -> bool:
        return not self.slot

    @property
    def has_letters(self) -> bool:
        """Whether it is a written word, and not a mark."""
        return any(map(str.isalnum, self.text)) and not self.is_swallowed


Pieces = tuple[Piece, ...]


@dataclass(frozen=True, eq=False)
class Bracketed:
    sample: Sample
    phrases: tuple[Pieces, ...]
    placings: tuple[str, ...]
    """Both by node."""

    def __str__(self) -> str:
        return self._shown(0)

    def _shown(self, node: int) -> str:
        shown = [self._shown(it.node) if it.node >= 0 else f"{it.slot}:{it.text}" for it in self.phrases[node]]
        return f"[{' '.join(shown)}]"

    def rewritten(self, rewrite: Callable[[Node, Pieces], Sequence[Piece]]) -> "Bracketed":
        phrases = tuple(tuple(rewrite(*pair)) for pair in zip(self.sample.nodes, self.phrases, strict=True))
        return Bracketed(self.sample, phrases, self.placings)

    def words(self, node: int = 0) -> Iterator[tuple[int, int]]:
        """In the order of the sentence, each as its node and its position there."""
        for at, piece in enumerate(self.phrases[node]):
            yield from self.words(piece.node) if piece.node >= 0 else [(node, at)]


def phrases_of(lessons: Sequence[Bracketed]) -> Iterator[tuple[Node, Pieces]]:
    for lesson in lessons:
        yield from zip(lesson.sample.nodes, lesson.phrases, strict=True)


def pieces_of(aligned: Aligned) -> Bracketed:
    words, nodes = aligned.lesson.words, aligned.lesson.sample.nodes
    placings = [
        IN_PLACE if parts or node.children else UNSAID for node, parts in zip(nodes, aligned.parts, strict=True)
    ]
    phrases = []
    for owner, parts in enumerate(aligned.parts):
        pieces = []
        for index, is_node, is_head in parts:
            if not is_node:
                _, text, copy, is_swallowed = words[index]
                pieces.append(Piece(HEAD if is_head else "", text, -1, copy, is_swallowed))
            elif nodes[index].parent == owner:
                pieces.append(Piece(child_slot(nodes[index].link), node=index))
            else:
                line = [index]
                while nodes[line[0]].parent != owner:
                    line.insert(0, nodes[line[0]].parent)
                placings[index] = str(len(line))
                pieces.append(Piece(held_slot(" ".join(nodes[it].link.label for it in line)), node=index))
        phrases.append(tuple(pieces))
    return Bracketed(aligned.lesson.sample, tuple(phrases), tuple(placings))


def without_first_capitals(lessons: Sequence[Bracketed], spelling: Spelling) -> list[Bracketed]:
    """A sentence's first word is written as it is elsewhere. If it is nowhere else, only a name keeps a capital."""
    firsts = [_first_word(lesson) for lesson in lessons]
    inside: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    capitals: dict[str, Counter[bool]] = defaultdict(Counter)
    for lesson, first in zip(lessons, firsts, strict=True):
        for node, at in lesson.words():
            if (node, at) != first:
                piece, concept = lesson.phrases[node][at], lesson.sample.nodes[node].concept
                inside[*spelling.word_keys(piece.text)][piece.text] += 1
                if piece.slot == HEAD:
                    capitals[concept][piece.text[0].isupper()] += 1

    def restored(piece: Piece, concept: str) -> Piece:
        text, small = piece.text, ("ı" if spelling.dotless_i and piece.text[0] == "I" else piece.text[0].lower()[0])
        known, own = inside.get(tuple(spelling.word_keys(text))), capitals[concept]
        if piece.copy or text[1:] != text[1:].lower() and " " not in text:
            return piece
        if piece.slot == HEAD and own and not (known and len(known) == 1 and len(own) > 1):
            return piece if own[True] > own[False] else piece._replace(text=small + text[1:])
        if known:
            return piece._replace(text=max(sorted(known), key=known.__getitem__))
        is_name = piece.slot == HEAD and concept[0].isupper()
        return piece if is_name or not spelling.capital else piece._replace(text=small + text[1:])

    found = []
    for lesson, first in zip(lessons, firsts, strict=True):
        phrases = [list(pieces) for pieces in lesson.phrases]
        if first and spelling.capital:
            node, at = first
            phrases[node][at] = restored(phrases[node][at], lesson.sample.nodes[node].concept)
        found.append(Bracketed(lesson.sample, tuple(map(tuple, phrases)), lesson.placings))
    return found


def _first_word(lesson: Bracketed) -> tuple[int, int] | None:
    return next((it for it in lesson.words() if lesson.phrases[it[0]][it[1]].has_letters), None)

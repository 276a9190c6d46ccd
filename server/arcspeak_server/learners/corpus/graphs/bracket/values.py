"""Decides which of the values that lessons spell out are open, so that values never taught can be said and heard."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from arcspeak_server.atn.networks import OpenValue
from arcspeak_server.atn.phrases import copy_slot
from arcspeak_server.learners.corpus.graphs.align.copies import Copy
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, Pieces, phrases_of
from arcspeak_server.learners.corpus.graphs.samples import Node
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.text import Spelling

OpenValues = dict[tuple[str, str], OpenValue]
"""By network and role."""


def with_open_values(lessons: Sequence[Bracketed], spelling: Spelling) -> tuple[list[Bracketed], OpenValues]:
    """Any other value that is spelled out becomes a word, in its role's own slot if there is a list of them."""
    copies: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    own_words: set[str] = set()
    for node, pieces in phrases_of(lessons):
        for piece in pieces:
            if piece.copy:
                copies[node.network, piece.copy.role].append(piece.copy)
            else:
                own_words.update(spelling.word_keys(piece.text))
    opened, listed = {}, set()
    for place, found in copies.items():
        ways = sorted({way for copy in found for way in copy.how}, key=lambda it: (it.kind, it.casing))
        way = max(ways, key=lambda it: (sum(it in copy.how for copy in found), it.kind == "number"), default=None)
        values = Counter(copy.value for copy in found)
        if way and way.kind != "text":
            opened[place] = way
        elif (
            way
            and len(values) >= SETTINGS.least_texts
            and list(values.values()).count(1) >= SETTINGS.mostly_new * len(values)
        ):
            inside = {key for value in values for key in spelling.word_keys(value[1:-1])}
            opened[place] = way._replace(barred=frozenset(own_words - inside), token_weight=SETTINGS.text_token)
        elif len(values) >= SETTINGS.least_values:
            listed.add(place)

    def slotted(node: Node, pieces: Pieces) -> list[Piece]:
        found = []
        for piece in pieces:
            way = opened.get((node.network, piece.copy.role)) if piece.copy else None
            if piece.copy and way and OpenValue(way.kind, way.casing) in piece.copy.how:
                found.append(piece._replace(slot=copy_slot(piece.copy.role)))
            elif piece.copy and (node.network, piece.copy.role) in listed:
                found.append(Piece(f"“:{piece.copy.role}”", piece.text))
            else:
                found.append(piece._replace(copy=None))
        return found

    return [lesson.rewritten(slotted) for lesson in lessons], opened

"""Gives back to a node that was taken to be unsaid the word that it does have, such as Spanish "yo" or Italian "mi".

That word looks like a function word of the clause, since it comes only with one subject or object. So does an auxiliary
that agrees, such as "voglio". But a clause that says its subject has an auxiliary too, and has no word for the pronoun.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import lsqr

from arcspeak_server.atn.phrases import HEAD, IN_PLACE, UNSAID, child_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats, incidence
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link


class _Kind(NamedTuple):
    """Of an unsaid node."""

    link: Link
    concept: str


class _Phrase(NamedTuple):
    causes: list[Hashable]
    """What may bring it function words."""
    words: list[str]
    unsaid: dict[_Kind, int]


def with_unsaid_pronouns_heard(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    phrases = [_phrase(lesson, node) for lesson in lessons for node in range(len(lesson.phrases))]
    uses: dict[tuple[Hashable, str], list[int]] = defaultdict(list)
    for number, phrase in enumerate(phrases):
        for word in phrase.words:
            uses[phrase.causes[0], word].append(number)
    surpluses = {link: _surpluses(phrases, link) for link in {it.link for own in phrases for it in own.unsaid}}
    owners: dict[tuple[Hashable, str], list[_Kind]] = {}
    for key, rows in uses.items():
        kinds = Counter(kind for row in rows for kind in phrases[row].unsaid)
        concepts = set.intersection(*({it.concept for it in phrases[row].unsaid} for row in rows))
        own = [it for it, _ in kinds.most_common() if it.concept in concepts]
        if own and len(rows) > 1 and fmean(surpluses[own[0].link][rows]) > SETTINGS.surplus:
            owners[key] = [it for it in own if it.concept == own[0].concept]
    return [_restored(lesson, owners) for lesson in lessons] if owners else list(lessons)


def _phrase(lesson: Bracketed, number: int) -> _Phrase:
    nodes = lesson.sample.nodes
    node = nodes[number]
    return _Phrase(
        [
            node.network,
            (node.concept,),
            node.link,
            *node.attributes,
            *(child_slot(nodes[it].link) for it in node.children),
        ],
        [it.text for it in lesson.phrases[number] if it.is_loose and it.has_letters],
        dict(_unsaid(lesson, number)),
    )


def _surpluses(phrases: Sequence[_Phrase], link: Link) -> Floats:
    """How many more function words each phrase has than a regression expects of one that says its child by the link."""
    causes, _ = incidence([it.causes for it in phrases])
    counts = np.array([len(it.words) for it in phrases])
    rows = [row for row, it in enumerate(phrases) if all(kind.link != link for kind in it.unsaid)]
    found: Floats = np.round(counts - causes @ lsqr(causes[rows], counts[rows], SETTINGS.damping)[0], 3)
    return found


def _unsaid(lesson: Bracketed, parent: int) -> Iterator[tuple[_Kind, int]]:
    nodes = lesson.sample.nodes
    children = (it for it in nodes[parent].children if lesson.placings[it] == UNSAID)
    return ((_Kind(nodes[it].link, nodes[it].concept), it) for it in children)


def _restored(lesson: Bracketed, owners: dict[tuple[Hashable, str], list[_Kind]]) -> Bracketed:
    nodes, phrases, placings = lesson.sample.nodes, [list(it) for it in lesson.phrases], list(lesson.placings)
    for parent, pieces in enumerate(lesson.phrases):
        unsaid = dict(_unsaid(lesson, parent))
        for at, piece in enumerate(pieces):
            kinds = [it for it in owners.get((nodes[parent].network, piece.text), ()) if it in unsaid]
            if piece.is_loose and kinds:
                child = unsaid.pop(kinds[0])
                phrases[parent][at] = Piece(child_slot(nodes[child].link), node=child)
                phrases[child], placings[child] = [piece._replace(slot=HEAD)], IN_PLACE
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), tuple(placings))

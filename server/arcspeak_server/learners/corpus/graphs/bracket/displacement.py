"""Finds concepts that are said at the edge of the sentence whatever their role, as "what" is in "What did Emma eat?".

The top phrase holds such a node, and its own clause has a gap for it. So it can come from any role and any depth.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from arcspeak_server.atn.phrases import AT_TOP, HEAD, IN_PLACE, UNSAID, held_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, Pieces, phrases_of
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


def with_displacements(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    by_concept: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    by_role: dict[str, Counter[bool]] = defaultdict(Counter)
    for lesson in lessons:
        firsts = [_first_leaf(lesson) or 0]
        while firsts[-1]:
            firsts.append(lesson.sample.nodes[firsts[-1]].parent)
        for number, node in enumerate(lesson.sample.nodes[1:], 1):
            by_concept[node.concept].append((node.link.label, number in firsts))
    always = {concept for concept, uses in by_concept.items() if all(is_first for _, is_first in uses)}
    for concept in by_concept.keys() - always:
        for role, is_first in by_concept[concept]:
            by_role[role][is_first] += 1
    moving = set()
    for concept in always:
        roles = [role for role, _ in by_concept[concept]]
        moved = sum(
            by_role[role][True] < SETTINGS.seldom_first * by_role[role].total()
            or 0 < by_role[role][False] > by_role[role][True]
            for role in roles
        )
        if len(set(roles)) > 1 and moved >= SETTINGS.least_moved:
            moving.add(concept)
    lessons = [
        lesson.rewritten(lambda node, own: _headed(own) if node.concept in moving else own) for lesson in lessons
    ]
    followers: dict[Hashable, set[tuple[str, ...]]] = defaultdict(set)
    for node, pieces in phrases_of(lessons):
        followers[node.concept, node.attributes].add(tuple(it.text for it in _after_head(pieces)))
    words = {it.text for node, pieces in phrases_of(lessons) if node.parent < 0 for it in pieces if it.is_loose}
    loose = {key for key, own in followers.items() if len(own) > 1 or all(words.issuperset(it) for it in own)}
    return [_fronted(lesson, moving, loose) for lesson in lessons]


def _headed(pieces: Pieces) -> Pieces:
    """What stands first in the sentence is its head, if it has no other."""
    if not pieces or not pieces[0].is_loose or any(piece.slot == HEAD for piece in pieces):
        return pieces
    return pieces[0]._replace(slot=HEAD), *pieces[1:]


def _after_head(pieces: Pieces) -> Pieces:
    slots = [piece.slot for piece in pieces]
    return pieces[slots.index(HEAD) + 1 :] if HEAD in slots else ()


def _first_leaf(lesson: Bracketed) -> int | None:
    """The node without children that says the first word, marks aside."""
    for node, at in lesson.words():
        if any(map(str.isalnum, lesson.phrases[node][at].text)):
            return node if node and not lesson.sample.nodes[node].children else None
    return None


def _fronted(lesson: Bracketed, moving: set[str], loose: set[Hashable]) -> Bracketed:
    """Words that follow it only in some roles, as "did" follows "what", belong to the clause."""
    node = _first_leaf(lesson)
    if node is None or lesson.sample.nodes[node].concept not in moving or lesson.sample.nodes[node].link.inverse:
        return lesson
    phrases = [[piece for piece in pieces if piece.node != node] for pieces in lesson.phrases]
    start = next(at for at, piece in enumerate(lesson.phrases[0]) if piece.node >= 0)
    own = lesson.sample.nodes[node]
    left = _after_head(lesson.phrases[node]) if (own.concept, own.attributes) in loose else ()
    phrases[node] = phrases[node][: len(phrases[node]) - len(left)]
    phrases[0][start:start] = Piece(held_slot(AT_TOP), node=node), *left
    placings = (*lesson.placings[:node], AT_TOP, *lesson.placings[node + 1 :])
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), placings)


def without_stray_holds(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    """A node held in a way that hardly another lesson shows was misaligned. So was a silent node with children."""
    holds = [
        {it.slot for pieces in lesson.phrases for it in pieces if it.slot.startswith(held_slot(""))}
        for lesson in lessons
    ]
    counts = Counter(slot for own in holds for slot in own)
    return [
        lesson
        for lesson, own in zip(lessons, holds, strict=True)
        if all(counts[slot] > 1 + len(lessons) // 200 for slot in own)
        and all(pieces or placing == UNSAID for pieces, placing in zip(lesson.phrases, lesson.placings, strict=True))
        and lesson.placings[0] == IN_PLACE
    ]

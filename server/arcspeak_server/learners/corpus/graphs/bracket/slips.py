"""Mends or leaves out what the alignment got wrong, so that it does not become a rule.

A concept such as "be" whose words are mostly those of a slot has no head of its own. After that, a lesson is left out
if it alone gives a concept no head, or a function word as its head. It is then learned by rote.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence, Set
from itertools import pairwise

from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.bracket.holes import hole_fillers
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, Pieces, phrases_of
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, TERM, Node
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_STEM = 2


def _head(pieces: Pieces) -> str:
    return next((it.text for it in pieces if it.slot == HEAD), "")


def with_steady_heads(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    """Of a concept's own words, the same one is the head in every lesson.

    One that can stand alone comes first. So "who" is the head of "who did", and then "what" of "what did".
    """
    owners: dict[str, set[str]] = defaultdict(set)
    for node, pieces in phrases_of(lessons):
        for piece in pieces:
            owners[piece.text].add(node.concept)

    needed = {text for _, text, _ in hole_fillers(lessons)}

    def own_words(pieces: Pieces) -> list[str]:
        words = [it for it in pieces if it.has_letters and not it.copy and len(owners[it.text]) == 1]
        return [it.text for it in words if it.slot == HEAD or it.text not in needed]

    heads = Counter((node.concept, _head(pieces)) for node, pieces in phrases_of(lessons))
    uses = Counter(node.concept for node, _ in phrases_of(lessons))
    sets = Counter(tuple(own_words(pieces)) for _, pieces in phrases_of(lessons))
    counts = Counter(word for words in sets.elements() for word in words)
    stems = Counter(word[:3] for word in counts.elements())
    alone = {words[0] for words, count in sets.items() if len(words) == 1 < count}
    beside = {word for words in sets if alone.intersection(words) for word in words} - alone
    nameless = {node.concept for node, pieces in phrases_of(lessons) if pieces and not own_words(pieces)}

    def mended(node: Node, pieces: Pieces) -> Sequence[Piece]:
        head = _head(pieces)
        if node.concept not in nameless and uses[node.concept] > SETTINGS.rule_uses and pieces and head not in alone:
            head = max(own_words(pieces), key=lambda it: (it in alone, it not in beside, stems[it[:3]], counts[it]))
        elif not head:
            head = next(
                (it.text for it in pieces if it.is_loose and heads[node.concept, it.text] > SETTINGS.rule_uses), ""
            )
        if head == _head(pieces):
            return pieces
        place = [it.text for it in pieces].index(head)
        return [
            it._replace(slot=HEAD * (at == place)) if at == place or it.slot == HEAD else it
            for at, it in enumerate(pieces)
        ]

    return [lesson.rewritten(mended) for lesson in lessons]


def without_slips(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    loose = Counter((node.network, it.text) for node, pieces in phrases_of(lessons) for it in pieces if it.is_loose)
    heads = Counter(
        (node.network, node.concept, _head(pieces)) for node, pieces in phrases_of(lessons) if len(pieces) > 1
    )
    balance: Counter[tuple[str, str]] = Counter()
    for (network, concept, text), count in heads.items():
        balance[network, concept] += count if not text or loose[network, text] >= max(2, count / 2) else -count
    alone = {(node.network, node.concept) for node, pieces in phrases_of(lessons) if len(pieces) == 1 and _head(pieces)}
    headless = {key for key, count in balance.items() if count > 1} - alone

    def demoted(node: Node, pieces: Pieces) -> list[Piece]:
        return [
            it._replace(slot="") if it.slot == HEAD and (node.network, node.concept) in headless else it
            for it in pieces
        ]

    found = [lesson.rewritten(demoted) for lesson in lessons]
    texts = Counter((node.network, node.concept, _head(pieces)) for node, pieces in phrases_of(found) if pieces)
    uses = Counter((node.network, node.concept) for node, pieces in phrases_of(found) if pieces)

    loose = Counter((node.network, it.text) for node, pieces in phrases_of(found) for it in pieces if it.is_loose)

    def is_slip(node: Node, pieces: Pieces, lesson: Bracketed) -> bool:
        if not pieces:  # left unsaid, though its word is there
            strays = ((it.network, piece.text) for it, own in phrases_of([lesson]) for piece in own if piece.is_loose)
            return any(texts[node.network, node.concept, it[1]] > loose[it] for it in strays)
        text, key = _head(pieces), (node.network, node.concept)
        is_single = texts[*key, text] == 1 and uses[key] > (2 if text else SETTINGS.rule_uses)
        networks = (node.network, TERM) if len(pieces) > 1 else (CLAUSE,)
        return is_single and (not text or any(loose[it, text] >= SETTINGS.rule_uses for it in networks))

    return [it for it in found if not any(is_slip(*pair, it) for pair in phrases_of([it]))]


def without_oddities(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    """Leaves out a lesson whose meaning has nothing rare, and which alone has some slot or alone has two heads.

    One of the few that have a function word twice in a row is left out too: either could be either.
    """
    parts = [{it for node in own.sample.nodes for it in (node.concept, node.link, *node.attributes)} for own in lessons]
    slots = [{(node.network, it.slot) for node, own in phrases_of([lesson]) for it in own} for lesson in lessons]
    heads = [{(node.concept, _head(own)[:_STEM]) for node, own in phrases_of([lesson])} for lesson in lessons]
    common, slotted, headed = _counts(parts), _counts(slots), _counts(heads)
    doubled = {lesson for lesson in lessons if _has_double(lesson)}
    return [
        lesson
        for at, lesson in enumerate(lessons)
        if not (lesson in doubled and len(doubled) <= SETTINGS.few_doubles * len(lessons))
        and (min(common[at]) <= SETTINGS.common_part or (1 not in slotted[at] and headed[at].count(1) < 2))
    ]


def _has_double(lesson: Bracketed) -> bool:
    words = [lesson.phrases[node][at] for node, at in lesson.words()]
    return any(
        one.text and one.text == other.text and HEAD not in (one.slot, other.slot) for one, other in pairwise(words)
    )


def _counts(sets: Sequence[Set[Hashable]]) -> list[list[int]]:
    """For each member of each set, the number of sets that have it."""
    counts = Counter(thing for things in sets for thing in things)
    return [[counts[thing] for thing in things] for things in sets]

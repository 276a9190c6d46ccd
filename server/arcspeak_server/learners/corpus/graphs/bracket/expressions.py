"""Joins words that only ever go together into one: "bon marché", "to the left of", "ne … pas" aside, since it parts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from itertools import pairwise

from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.align.unspaced import is_unspaced
from arcspeak_server.learners.corpus.graphs.bracket.holes import hole_fillers
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, Pieces, phrases_of
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, Node
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.text import Spelling

_SAMPLE = 50

_Joint = tuple[str, str, str]
"""A network, and two neighbours in it: the texts of function words, or a head's concept after `_OF`."""

_OF = "\0"


def with_expressions(lessons: Sequence[Bracketed], spelling: Spelling) -> list[Bracketed]:
    found = list(lessons)
    if is_unspaced([spelling.tokens(lesson.sample.sentence) for lesson in lessons[:_SAMPLE]]):
        found = _with_endings(found)
    while joints := _joints(found):
        found = [lesson.rewritten(partial(_joined, joints=joints, spelling=spelling)) for lesson in found]
    return found


def _with_endings(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    """Without spaces, a head comes apart from its ending, and a suffix into pieces. They are put together again.

    The letters that only a few verbs add go to their stems. The function words after a head become one.
    """
    hosts: dict[str, set[str]] = defaultdict(set)
    clauses = [(node, pieces) for node, pieces in phrases_of(lessons) if node.network == CLAUSE]
    for node, pieces in clauses:
        for before, piece in pairwise(pieces):
            if before.slot == HEAD and piece.is_loose and len(piece.text) <= SETTINGS.longest_ending:
                hosts[piece.text].add(node.concept)
    most = SETTINGS.few_concepts * len({node.concept for node, _ in clauses})
    endings = {text for text, own in hosts.items() if len(own) <= most}

    def joined(node: Node, pieces: Pieces) -> list[Piece]:
        found = list(pieces[:1])
        for before, piece in pairwise(pieces):
            is_ending = node.network == CLAUSE and before.slot == HEAD and piece.text in endings
            if piece.is_loose and (is_ending or (found[-1].is_loose and any(it.slot == HEAD for it in found))):
                found[-1] = found[-1]._replace(text=found[-1].text + piece.text)
            else:
                found.append(piece)
        return found

    return [lesson.rewritten(joined) for lesson in lessons]


def _name(node: Node, piece: Piece) -> str:
    return _OF + node.concept if piece.slot == HEAD else piece.text if piece.is_loose and piece.has_letters else ""


def _joints(lessons: Sequence[Bracketed]) -> set[_Joint]:
    uses: Counter[tuple[str, str]] = Counter()
    pairs: Counter[_Joint] = Counter()
    causes: Counter[Hashable] = Counter()
    caused: dict[tuple[str, str], Counter[Hashable]] = defaultdict(Counter)
    for node, pieces in phrases_of(lessons):
        names = [_name(node, piece) for piece in pieces]
        uses.update((node.network, name) for name in names if name)
        pairs.update((node.network, *pair) for pair in zip(names, names[1:], strict=False) if all(pair))
        own = [
            (node.network, it) for it in (*node.attributes, *node.shares, *(it.slot for it in pieces if it.node >= 0))
        ]
        causes.update(own)
        for name in filter(None, names):
            caused[node.network, name].update(own)
        uses.update((node.network, it.text) for it in pieces if it.is_swallowed)
    concepts = Counter(network for network, name in uses if name[0] == _OF)
    beside: dict[tuple[str, str, int], list[_Joint]] = defaultdict(list)
    joints = set()
    for joint, count in pairs.items():
        network, *names = joint
        for side, name in enumerate(names):
            if name[0] == _OF:
                beside[network, names[1 - side], side].append(joint)
        if _OF not in names[0] + names[1] and 2 < count == uses[network, names[0]] == uses[network, names[1]]:
            joints.add(joint)
    standing_in = _standing_in(lessons, uses, causes, caused)
    sizes = Counter(network for network, name in uses.elements() if name[0] == _OF)
    needed = hole_fillers(lessons)
    for (network, word, side), heads in beside.items():
        if (network, word, not side) in needed:
            continue
        total = uses[network, word]
        meaningful = any(count == total == causes[cause] for cause, count in caused[network, word].items())
        if sum(map(pairs.__getitem__, heads)) == total and not meaningful and (network, word) not in standing_in:
            hosts = sum(uses[network, name] for joint in heads for name in joint[1:] if name[0] == _OF)
            is_few = len(heads) <= max(1, SETTINGS.few_concepts * concepts[network])
            is_own = len(heads) == 1 and (hosts / sizes[network]) ** (total - 1) < SETTINGS.own_word_chance
            joints.update(heads if (is_few and hosts == total) or is_own else ())
    return joints


def _standing_in(
    lessons: Sequence[Bracketed],
    uses: Counter[tuple[str, str]],
    causes: Counter[Hashable],
    caused: Mapping[tuple[str, str], Counter[Hashable]],
) -> set[tuple[str, str]]:
    """Words met once, where an attribute lacks the word that it has everywhere else: "small" for "little"."""
    voices = {
        cause: word
        for (_, word), own in sorted(caused.items())
        for cause, count in own.items()
        if word[0] != _OF and 1 < count == causes[cause] - 1
    }
    return {
        (node.network, piece.text)
        for node, pieces in phrases_of(lessons)
        if any(voices.get((node.network, it), "") not in ["", *(own.text for own in pieces)] for it in node.attributes)
        for piece in pieces
        if uses[node.network, piece.text] == 1
    }


def _joined(node: Node, pieces: Pieces, joints: set[_Joint], spelling: Spelling) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        if found and (node.network, _name(node, found[-1]), _name(node, piece)) in joints:
            found[-1] = Piece(found[-1].slot or piece.slot, spelling.spaced([found[-1].text, piece.text]))
        else:
            found.append(piece)
    return found

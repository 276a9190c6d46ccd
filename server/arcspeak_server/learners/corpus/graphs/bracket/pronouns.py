"""Gives back to a node that is mostly left unsaid the word that it sometimes has, such as Spanish "yo".

That word looks like a function word of the clause, since it comes only with one subject. But so does an auxiliary that
agrees, and the clause's attributes then say whether it is there. Nothing says whether a pronoun is.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from arcspeak_server.atn.phrases import HEAD, IN_PLACE, UNSAID, child_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece


def with_optional_pronouns(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    companions: dict[str, list[set[Hashable]]] = defaultdict(list)
    seen: dict[Hashable, dict[Hashable, list[set[str]]]] = defaultdict(lambda: defaultdict(list))
    for lesson in lessons:
        for parent, (node, pieces) in enumerate(zip(lesson.sample.nodes, lesson.phrases, strict=True)):
            words, kinds = {it.text for it in pieces if it.is_loose and it.has_letters}, dict(_unsaid(lesson, parent))
            for word in words:
                companions[word].append(set(kinds))
            for kind in kinds:
                seen[kind][node.attributes].append(words)
    owners: dict[str, Hashable] = {}
    for word, own in companions.items():
        for kind in set.intersection(*own) if len(own) > 1 else ():
            groups = [uses for uses in seen[kind].values() if any(word in words for words in uses)]
            if sum(word not in words for uses in groups for words in uses) >= len(own) / 2:
                owners[word] = kind
    return [_restored(lesson, owners) for lesson in lessons] if owners else list(lessons)


def _unsaid(lesson: Bracketed, parent: int) -> Iterator[tuple[Hashable, int]]:
    nodes = lesson.sample.nodes
    return (((nodes[it].link, nodes[it].concept), it) for it in nodes[parent].children if lesson.placings[it] == UNSAID)


def _restored(lesson: Bracketed, owners: dict[str, Hashable]) -> Bracketed:
    phrases, placings = [list(pieces) for pieces in lesson.phrases], list(lesson.placings)
    for parent, pieces in enumerate(lesson.phrases):
        unsaid = dict(_unsaid(lesson, parent))
        for at, piece in enumerate(pieces):
            if piece.is_loose and (child := unsaid.pop(owners.get(piece.text), None)):
                phrases[parent][at] = Piece(child_slot(lesson.sample.nodes[child].link), node=child)
                phrases[child], placings[child] = [piece._replace(slot=HEAD)], IN_PLACE
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), tuple(placings))

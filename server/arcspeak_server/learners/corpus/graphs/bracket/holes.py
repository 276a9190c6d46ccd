"""Finds the words that stand where like phrases always have some word, so that each is a form of that slot.

If a few lessons have "eine" only before "Ellipse", it could be a part of that noun's name, or of the adjective that
happens to follow. But every other noun has one word before it, and this one would then have none.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, phrases_of
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


def hole_fillers(lessons: Sequence[Bracketed]) -> set[tuple[str, str, bool]]:
    """Each as its network, its text, and whether it follows the head."""
    sides: dict[Hashable, Counter[tuple[str, ...]]] = defaultdict(Counter)
    """For phrases that are alike, the runs of words on one side of the head."""
    places: dict[tuple[str, str, bool], set[Hashable]] = defaultdict(set)
    for node, pieces in phrases_of(lessons):
        at = next((at for at, it in enumerate(pieces) if it.slot == HEAD), None)
        for follows, side in enumerate(() if at is None else (pieces[:at], pieces[at + 1 :])):
            words = tuple(it.text for it in side if it.is_loose and it.has_letters)
            sides[place := (node.network, node.attributes, follows)][words] += 1
            for word in words:
                places[node.network, word, bool(follows)].add(place)

    def fills(word: str, alike: set[Hashable]) -> bool:
        runs = sum((sides[it] for it in alike), Counter[tuple[str, ...]]())
        others = runs.total() - runs[word,]
        is_alone = all(len(run) == 1 for run in runs if word in run)
        return is_alone and others >= SETTINGS.rule_uses and runs[()] <= SETTINGS.free_share * others

    return {use for use, alike in places.items() if fills(use[1], alike)}

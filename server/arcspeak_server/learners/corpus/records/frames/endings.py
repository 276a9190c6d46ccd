"""Guesses the forms of a word that no lesson has, from endings that other words show: rote/roten, so blaue/blauen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations

from arcspeak_server.learners.corpus.records.frames.usage import Phrase
from arcspeak_server.learners.corpus.records.likeness import alike, bare
from arcspeak_server.text import shared_start

Change = tuple[str, str]
"""An ending, and one that may take its place."""

_MOST_CHANGES = 40
_SHORTEST_STEM = 3


def changes_among(words: Iterable[str], least: int = 1) -> list[Change]:
    """The commonest changes between forms of one word, of those that at least so many pairs show."""
    groups = defaultdict(list)
    for word in sorted(set(words)):
        groups[bare(word)[:_SHORTEST_STEM]].append(word)
    pairs = [pair for group in groups.values() for pair in permutations(group, 2) if alike(*pair)]
    counts = Counter((a[stem:], b[stem:]) for a, b in pairs if (stem := shared_start([a, b])) >= _SHORTEST_STEM)
    return [change for change, count in counts.most_common(_MOST_CHANGES) if count >= least]


def other_forms(phrase: Phrase, changes: Iterable[Change]) -> Iterator[Phrase]:
    """The phrase with the ending of one word changed."""
    for old, new in changes:
        for position, word in enumerate(phrase):
            if word.isalpha() and word.endswith(old) and len(word) - len(old) >= _SHORTEST_STEM:
                yield (*phrase[:position], word.removesuffix(old) + new, *phrase[position + 1 :])

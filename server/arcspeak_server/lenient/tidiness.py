"""How well a grammar's networks cover its own lessons, which tells controlled language from people's own words."""

from weakref import WeakKeyDictionary

from arcspeak_server.atn import Atn

TIDY = 0.02
"""A grammar is tidy if it knows no more than this share of its lessons only by rote."""

_counts: WeakKeyDictionary[Atn, tuple[int, int]] = WeakKeyDictionary()
"""For each grammar, the number of sentences that it knows by rote, and of words that it was taught alone."""


def rote_share(atn: Atn, lesson_count: int) -> float:
    """The share that it knows only by rote, of the lessons that are sentences. No amount of vocabulary changes it."""
    if (counts := _counts.get(atn)) is None:  # a grammar of graphs knows by rote each word that is taught alone
        alone = [it.sentence for it in atn.rote if atn.choices and not (it.meaning.edges or it.meaning.attributes)]
        named = {it.text for it in atn.vocabulary}
        counts = _counts[atn] = len(atn.rote) - len(alone), len(atn.vocabulary) + sum(it not in named for it in alone)
    sentences, words = counts
    return sentences / max(lesson_count - words, 1)


def is_tidy(atn: Atn, lesson_count: int) -> bool:
    return rote_share(atn, lesson_count) <= TIDY

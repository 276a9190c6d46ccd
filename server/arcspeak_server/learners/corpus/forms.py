"""Settles which of the words that a part of the meaning was matched with are really its forms."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from arcspeak_server.text import shared_start

LEAST_SHARE = 0.3
"""How much of a word's use, beyond what other parts explain, a part must explain to own it."""

REDUNDANT = 0.8
"""A word is no form of a part if another of its forms stands idle in this share of the word's lessons."""

EXACT = 0.97
MOST_RIVALS = 4
LEAST_USES = 8
"""Forms that fail to match a part's occurrences one for one, in this share of so many lessons or more, give way to so
few others that do."""


class Use(NamedTuple):
    """A part in one lesson."""

    times: int
    taken: list[str]
    left: list[str]
    """The words that no part took."""


def forms_of(uses: list[Use], leftovers: Counter[str], rate: float) -> dict[str, int]:
    """Each form, with how often it is there for the part to take. `rate` is the share of lessons that have the part."""
    taken = Counter(word for use in uses for word in use.taken)
    there = taken + Counter(word for use in uses for word in use.left)
    own = {word: count for word, count in there.items() if count >= (1 + rate) / 2 * (taken[word] + leftovers[word])}
    forms = {word: count for word, count in own.items() if taken[word] >= LEAST_SHARE * (taken[word] + leftovers[word])}
    # An article that only one noun takes is no form of that noun: the noun's own word is there too.
    for word in sorted(forms, key=lambda word: (forms[word], sum(likeness(word, it) for it in forms), word)):
        rivals = [any(other != word and other in forms for other in use.left) for use in uses if word in use.taken]
        if sum(rivals) >= REDUNDANT * len(rivals):
            del forms[word]
    # "did" is in most questions with "who" or "what", and only there. But those two are in all of them, once each.
    if forms and len(uses) >= LEAST_USES and not _is_exact(uses, forms):
        others = sorted(own.keys() - {max(forms, key=forms.__getitem__)}, key=lambda word: (-own[word], word))
        for size in range(1, MOST_RIVALS + 1):
            if _is_exact(uses, others[:size]):
                return {word: own[word] for word in others[:size]}
    return forms


def _is_exact(uses: list[Use], forms: Collection[str]) -> bool:
    matching = sum(sum(word in forms for word in (*use.taken, *use.left)) == use.times for use in uses)
    return matching >= EXACT * len(uses)


def begin_alike(one: str, other: str) -> bool:
    """Whether two different words could be forms of one short stem, as articles are."""
    if one[:2] != other[:2] or one == other or abs(len(one) - len(other)) > 3:
        return False
    return 5 * shared_start([one, other]) >= len(one + other) > 5


@lru_cache(maxsize=1 << 16)
def likeness(one: str, other: str) -> float:
    """The share of two words that is a common beginning or ending, if it could be a stem."""
    shared = max(shared_start([one, other]), 0.8 * shared_start([one[::-1], other[::-1]]))
    likeness = 2 * shared / (len(one) + len(other))
    return likeness if likeness >= 0.5 and (shared > 2 or one == other) else 0.0

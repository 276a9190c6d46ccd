"""Whether two spellings look like forms of one word, as "onion" and "onions" do."""

import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

from arcspeak_server.text import shared_start

_SHORTEST_STEM, _LONGEST_ENDING, _STEM_SHARE = 3, 2, 0.6


@lru_cache(maxsize=65536)
def bare(word: str) -> str:
    """Without case, accents or punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if letter.isalnum())


def shared_end(one: str, other: str) -> int:
    return shared_start([one[::-1], other[::-1]])


def alike(one: str, other: str) -> bool:
    """They are the same but for accents, or have a long stem in common and short endings.

    In the smallest words, an accent makes another word: "e" and "é".
    """
    is_same, one, other = one.lower() == other.lower(), bare(one), bare(other)
    if one == other:
        return bool(one) and (is_same or len(one) >= _SHORTEST_STEM)
    stem, longer = shared_start([one, other]), max(len(one), len(other))
    return stem >= max(_SHORTEST_STEM, _STEM_SHARE * longer, longer - _LONGEST_ENDING) and not one.isdecimal()


def stems_of(counts: Counter[str]) -> dict[str, str]:
    """For each word, the commonest word that is like it."""
    stems: dict[str, str] = {}
    heads: dict[str, list[str]] = defaultdict(list)
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        fellows = heads[bare(word)[:_SHORTEST_STEM]]
        stems[word] = next((head for head in fellows if alike(head, word)), word)
        if stems[word] == word:
            fellows.append(word)
    return stems

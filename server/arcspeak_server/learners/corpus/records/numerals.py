"""Finds the words for numbers where no language gives them, by the lessons that have them.

"due" is in five lessons, and each has a 2 that no digits say: two tickets, two nights, two guests. A word that goes
with one number under several keys is that number's, and is then as good an anchor as a digit.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.shapes import Node, Sort
from arcspeak_server.text.tokens import is_word

_FEWEST = 3
"""Keys, and lessons. "half" may be 30 under two keys, as a part of longer phrases."""
_MOSTLY = 0.6
"""The share of a word's lessons that must have its number. The rest have it within a larger one, or in a name."""


def numerals_in(trees: Sequence[Node], sentences: Sequence[Sentence]) -> dict[str, str]:
    """Each word with its literal. A lesson counts only for the likeliest word that it has for a number."""
    uses = Counter(word for it in sentences for word in set(it.words))
    lessons: dict[tuple[str, str], set[int]] = defaultdict(set)
    keys: dict[tuple[str, str], set[str]] = defaultdict(set)
    for number, (tree, sentence) in enumerate(zip(trees, sentences, strict=True)):
        heard = {it.value for it in sentence.numbers}
        for _, key, node in tree.walk():
            if node.shape.sort == Sort.NUMBER and Decimal(node.code) > 1 and Decimal(node.code) not in heard:
                for word in filter(is_word, sentence.words):
                    lessons[word, node.code].add(number)
                    keys[word, node.code].add(key.name)
    found: dict[str, str] = {}
    explained: dict[str, set[int]] = defaultdict(set)
    for word, code in sorted(lessons, key=lambda it: (-(len(lessons[it]) ** 2) / uses[it[0]], it)):
        own = lessons[word, code] - explained[code]
        if min(len(keys[word, code]), len(own)) >= _FEWEST and len(own) >= _MOSTLY * uses[word] and word not in found:
            found[word] = code
            explained[code] |= own
    return found

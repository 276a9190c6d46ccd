"""Finds the words that only ever lead up to others, so that a sentence which is cut short after one is refused.

The cuts may leave "to" in a carrier, in a marker or in a value's phrase, and each of these may otherwise come last.
"""

from collections import Counter, defaultdict

from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.frames.usage import Usage
from arcspeak_server.text.tokens import is_word

_SMALL_WORD, _OFTEN = 4, 3


def leading_words(usage: Usage) -> frozenset[str]:
    """No lesson ends with one. It is a marker just before a value, or a small word that seldom comes where a lesson
    might have ended, or one that always has the same word after it."""
    uses, stops, followers = Counter[str](), Counter[str](), defaultdict(set)
    finals = set()
    for sentence in usage.sentences:
        finals.update([word for p, word in enumerate(sentence.words) if not sentence.is_pause(p)][-1:])
    for cut in usage.best:
        sentence, found = cut.example.sentence, list(cut.top.walk())
        values = {it.end - 1 for it in found if it.mode}
        marked = {it.start for said in found for it in said.slots if it.start < it.value.start or it.value.slots}
        marked -= {it.start for it in found if it.mode and it.mode != PHRASE}
        for position, word in enumerate(sentence.words[:-1]):
            uses[word] += 1
            stops[word] += position in values or position + 1 in marked or sentence.is_pause(position + 1)
            followers[word].add(sentence.words[position + 1])
    markers = {word for found in usage.slots.values() for use in found for word in use.before[-1:]}
    small = {it for it, count in uses.items() if len(it) <= _SMALL_WORD and count >= _OFTEN and 2 * stops[it] < count}
    bound = {it for it, count in uses.items() if count > 1 and len(followers[it]) == 1 and not stops[it]}
    return frozenset(it for it in (markers | small | bound) - finals if is_word(it) and it.isalpha())

"""Which attributes take values that no lesson contained."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from arcspeak_server.atn.networks import OpenValue
from arcspeak_server.learners.corpus.copies import is_number, is_text
from arcspeak_server.learners.corpus.phrases import Phrase, value_role
from arcspeak_server.meaning import value_of
from arcspeak_server.text import Spelling

LEAST_TEXTS = 3
LEAST_NOVELTY = 0.25
"""Text is open if it has so many values, and this share of its uses brought a new one. Lower guesses at more."""

MANY_TEXTS = 10
"""Fewer values than this are a closed list, unless a third of them were seen only once."""

FREE_TEXT = 0.4
"""If this share of a slot's values hold a function word, it takes free text. Else it takes names, which have none."""

TOKEN_WEIGHT = log(0.01)
"""For each token copied, so that a reading which knows a word beats one that copies it."""


class Opening(NamedTuple):
    value: OpenValue
    weight: float


def open_values(phrases: Sequence[Phrase], noisy: bool, spelling: Spelling) -> dict[str, list[Opening]]:
    said: dict[str, list[tuple[str, str]]] = defaultdict(list)
    function_words: set[str] = set()
    for phrase in phrases:
        function_words.update(*phrase.strings)
        if (role := value_role(phrase.use.group)) is not None:
            said[role].append((phrase.concept, phrase.example.text(phrase.items[0].start, phrase.items[0].end)))
    return {
        role: [*_numbers(uses, spelling), *_texts(uses, function_words, noisy, spelling)] for role, uses in said.items()
    }


def _numbers(uses: list[tuple[str, str]], spelling: Spelling) -> list[Opening]:
    copied = [
        (value, number)
        for value, text in uses
        if is_number(value) and (number := spelling.read_number(text)) and value_of(number) == value_of(value)
    ]
    if not copied:
        return []
    kind = "float" if any(value != number for value, number in copied) else "number"
    return [Opening(OpenValue(kind), log(0.5 / (len(uses) + 1)) - 1)]


def _texts(uses: list[tuple[str, str]], function_words: set[str], noisy: bool, spelling: Spelling) -> list[Opening]:
    pairs = [(str(value_of(value)), text) for value, text in uses if is_text(value)]
    pairs = [(value, text) for value, text in pairs if spelling.word_keys(value) == spelling.word_keys(text)]
    values = Counter(value for value, _ in pairs)
    once = list(values.values()).count(1)
    if len(values) < max(LEAST_TEXTS, LEAST_NOVELTY * len(uses)) or 3 * once < len(values) < MANY_TEXTS:
        return []
    right = {
        "": sum(value == text for value, text in pairs),
        "lower": sum(value == text.lower() for value, text in pairs) - 1,
        "title": sum(value == text.title() for value, text in pairs) - 1,
    }
    keys = [set(spelling.word_keys(value)) for value in values]
    free = sum(not function_words.isdisjoint(found) for found in keys) >= FREE_TEXT * len(keys)
    barred = frozenset(function_words if noisy else () if free else function_words.difference(*keys))
    opening = OpenValue("text", max(right, key=right.__getitem__), barred, round(TOKEN_WEIGHT, 3))
    return [Opening(opening, log(len(values) / (len(uses) + 1)))]

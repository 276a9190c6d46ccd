"""An ATN's words, indexed by first token for the parser and by meaning for the generator.

Tokens that no arc can tell apart share a category, so what the parser works out for one noun serves all that decline
like it, and no text of a user's is ever a key of its tables.
"""

from collections.abc import Mapping
from typing import NamedTuple

from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.networks import Registers, Word
from arcspeak_server.text import Spelling

END_BIT, NUMBER_BIT, TEXT_BIT = 1, 2, 4
"""In a set of word classes: the end of the sentence, and the two sorts of open value."""

_SIGNS = frozenset("+-")


class Entry:
    """A word with its token keys. `tests` is the set of its lookaheads."""

    __slots__ = ("cost", "keys", "meaning", "tests", "text", "width", "word")

    def __init__(self, word: Word, keys: list[str], tests: int = 0) -> None:
        self.word = word
        self.text, self.meaning = word.text, word.meaning
        self.cost = cost_of(word.weight)
        self.keys = keys
        self.width = len(keys)
        self.tests = tests


class WordClass:
    def __init__(self, bit: int, entries: list[Entry]) -> None:
        self.bit = bit
        self.entries = entries
        self.silent = [entry for entry in entries if not entry.keys]
        self.registers = {name for entry in entries for name, _ in entry.word.registers}
        self.spoken: dict[str, list[Entry]] = {}
        self.by_registers: dict[Registers, dict[str, int]] = {}
        """The texts that are ever said, with their costs."""
        for entry in entries:
            if entry.keys and entry.word.spoken:
                self.by_registers.setdefault(entry.word.registers, {})[entry.text] = entry.cost
            if entry.word.spoken:
                self.spoken.setdefault(entry.meaning, []).append(entry)


class Category(NamedTuple):
    classes: int
    """The word classes that have a word beginning with the token."""
    fails: int
    """The lookaheads that the token does not satisfy."""
    words: tuple[tuple[int, Registers], ...]
    """The class and the registers of each of those words."""


ANY_TOKEN = Category(-1, 0, ())
"""Keeps every path open and matches no word, which shows what could have come at a position."""


class Lexicon:
    def __init__(self, classes: Mapping[str, tuple[Word, ...]], spelling: Spelling) -> None:
        self._numbers = spelling.numbers if spelling.language else None
        self._tests: dict[frozenset[str], int] = {}
        self.classes: dict[str, WordClass] = {}
        self.beginning: dict[str, list[tuple[int, Entry]]] = {}
        """By key, the words that begin with it, each with its class."""
        keys = {word.text: spelling.word_keys(word.text) for words in classes.values() for word in words}
        self.vocabulary = {key for found in keys.values() for key in found}
        for number, name in enumerate(sorted(classes), 1):
            bit = TEXT_BIT << number
            entries = [Entry(word, keys[word.text], self._tests_of(word)) for word in classes[name]]
            self.classes[name] = WordClass(bit, entries)
            for entry in entries:
                if entry.keys:
                    self.beginning.setdefault(entry.keys[0], []).append((bit, entry))
        self._beginnings = [(tuple(texts - {""}), "" in texts, bit) for texts, bit in self._tests.items()]
        self.taught = {key for words in classes.values() for it in words if not it.guessed for key in keys[it.text]}
        """The keys of the words that are no guesses."""
        self.case_twins = {
            key for key, words in self.beginning.items() if len({it.text[0].isupper() for _, it in words}) > 1
        }
        """The keys that begin one word with a capital and another without."""

    def _tests_of(self, word: Word) -> int:
        """Each list of beginnings has two bits: one for wanting it, and the next for refusing it."""
        tests = 0
        for beginnings, wanted in word.lookaheads:
            bit = self._tests.setdefault(beginnings, 1 << 2 * len(self._tests))
            tests |= bit if wanted else bit << 1
        return tests

    def fails(self, key: str) -> int:
        """The key of the sentence's end is empty, and an empty beginning matches it alone."""
        failed = 0
        for beginnings, at_end, bit in self._beginnings:
            failed |= bit << 1 if (key.startswith(beginnings) if key else at_end) else bit
        return failed

    def category(self, key: str) -> Category:
        words = self.beginning.get(key, ())
        is_number = key.isdecimal() or key in _SIGNS or bool(self._numbers and self._numbers.may_begin(key))
        classes = TEXT_BIT | NUMBER_BIT * is_number if key else END_BIT
        for bit, _ in words:
            classes |= bit
        return Category(classes, self.fails(key), tuple([(bit, entry.word.registers) for bit, entry in words]))

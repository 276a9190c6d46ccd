"""A half-typed sentence as text: which words could carry it on, and how it is then written. What was typed is kept."""

from bisect import bisect_left
from collections.abc import Iterator

from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.complete.openings import Ending
from arcspeak_server.atn.networks import Word
from arcspeak_server.errors import LimitError
from arcspeak_server.text import Spelling
from arcspeak_server.text.tokens import is_word

MAX_CHARACTERS = 2_000
_HYPHEN = "-"


class NamedEntry(Entry):
    """A name, which may be parsed as another word. A hyphen in it is as a space."""

    __slots__ = ("name",)

    def __init__(self, word: Word, keys: list[str], text: str) -> None:
        super().__init__(word, keys)
        self.name = text


class Typed:
    def __init__(self, text: str, spelling: Spelling, most_tokens: int) -> None:
        if len(text) > MAX_CHARACTERS:
            raise LimitError("the number of characters in the prefix", MAX_CHARACTERS)
        self.text, self.unended = text, f"{text} {_HYPHEN}"
        """With a token more, so that a last full stop is kept: it may be that of "15.", or of a first sentence."""
        self._spelling, self._tokens = spelling, spelling.tokens(self.unended)[:-1]
        if len(self._tokens) > most_tokens:
            raise LimitError("the number of words and marks in the prefix", most_tokens)
        self.keys = [token.key for token in self._tokens]
        last = self._tokens[-1] if self._tokens else None
        is_open = last is not None and last.end == len(text) and (is_word(last.key) or last.key.isdecimal())
        self._part_start = last.start if last and is_open else len(text)
        self.part = "".join(spelling.word_keys(text[self._part_start :]))
        """The last token, if it may have more letters to come."""
        self.whole_tokens = sum(token.start < self._part_start for token in self._tokens)

    def rests(self, start: int) -> Iterator[tuple[list[str], str]]:
        """The ways to take what was typed from a token on: as whole tokens, and the beginning of one more."""
        if self.part and start <= self.whole_tokens:
            yield self.keys[start : self.whole_tokens], self.part
        yield self.keys[start:], ""

    def carried_on(self, start: int, entry: Entry) -> list[tuple[str, bool]]:
        """With a word that starts at a token, if that agrees with what is typed and adds to it.

        Each says whether the word's end is contracted with a word to follow, as "de" is in "du".
        """
        is_name = isinstance(entry, NamedEntry)
        text = entry.name if isinstance(entry, NamedEntry) else entry.text
        found = [(it, False) for it in self._with(start, text, entry.keys, is_name)]
        for full, short in self._spelling.contractions:
            first, second, *_ = (*self._spelling.word_keys(full), "")
            if entry.keys[0] == second and start == len(self.keys) and self.keys[-1:] == [first] and self.part:
                return []
            if entry.keys[-1] == first and text.lower().endswith(first):
                joined = text[: -len(first)] + short
                found += [(it, True) for it in self._with(start, joined, self._spelling.word_keys(joined), is_name)]
        return found

    def _with(self, start: int, text: str, keys: list[str], is_name: bool) -> Iterator[str]:
        places = [at for at, key in enumerate(keys) if key != _HYPHEN or not is_name]
        own = [keys[at] for at in places] if is_name else keys
        for typed, part in self.rests(start):
            typed = [it for it in typed if it != _HYPHEN] if is_name else typed
            count = len(typed)
            if len(own) <= count or own[:count] != typed or not own[count].startswith(part) or own[count] == part:
                continue
            if not count and not part:
                yield self.followed_by(text)
                continue
            tokens = self._spelling.word_tokens(text)
            token = tokens[places[count]]
            if part:
                yield self.text + text[token.start + len(self.text) - self._part_start :]
            elif self.text[-1].isspace() or (is_name and self.keys[-1] == _HYPHEN):
                yield self.text + text[token.start :]
            else:
                yield self.text + text[tokens[places[count - 1]].end :]

    def followed_by(self, text: str) -> str:
        spelling = self._spelling
        if not self.keys:
            return self.text + (spelling.unstopped.join([text]) if spelling.capital else text)
        return self.text + text if self.text[-1].isspace() else self.ended(self.text, (text,))

    def ended(self, sentence: str, ending: Ending) -> str:
        return self._spelling.spaced([sentence, *ending]) if ending else sentence

    def is_finished_by(self, sentence: str) -> bool:
        """Whether an offer goes on with the word that was being typed."""
        return bool(self.part) and sentence[len(self.text)].isalnum()

    def end_of(self, sentence: str) -> str:
        return sentence[self._part_start if self.is_finished_by(sentence) else len(self.text) :].strip()

    def begun(self, lessons: list[tuple[str, str]]) -> Iterator[str]:
        """Of sentences in the order of their tokens, one for each token that follows the text."""
        start = " ".join([*self.keys, ""] if not self.part else self.keys)
        at = bisect_left(lessons, (start, ""))
        while at < len(lessons) and lessons[at][0].startswith(start):
            keys, sentence = lessons[at]
            yield sentence
            end = keys.find(" ", len(start) + 1)
            at = bisect_left(lessons, (keys[:end] + " \U0010ffff", ""), at + 1) if end > 0 else at + 1

    def towards(self, lesson: str) -> tuple[str, str] | None:
        """If a lesson begins as the text does: the text with its next token, and the rest of it."""
        keys = self._spelling.word_keys(lesson)
        for sentence in self._with(0, lesson, keys, False):
            tokens = self._spelling.word_tokens(sentence)
            if token := next((it for it in tokens if it.end > len(self.text)), None):
                is_stop = token is tokens[-1] and len(self._spelling.keys(lesson)) < len(keys)
                return None if is_stop else (sentence[: token.end], sentence[token.end :].strip())
        return None

"""How each run of keys is written: the lessons vote, and a capital that only starts a sentence does not count."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from arcspeak_server.learners.corpus.examples import Example, Words, is_punctuation
from arcspeak_server.learners.corpus.phrases import Is, Phrase
from arcspeak_server.text import Spelling


class Surfaces:
    def __init__(self, phrases: Sequence[Phrase], spelling: Spelling) -> None:
        self._spelling = spelling
        self._inside: dict[tuple[str, Words], Counter[str]] = defaultdict(Counter)
        self._opening: dict[tuple[str, Words], Counter[str]] = defaultdict(Counter)
        peers: dict[tuple[str, Words], Counter[bool]] = defaultdict(Counter)
        self._peers: dict[str, Counter[bool]] = {}
        for phrase in phrases:
            example = phrase.example
            for string, end in zip(phrase.strings, phrase.ends, strict=True):
                if string and tuple(example.words[end - len(string) : end]) == string:
                    self._vote("", example, end - len(string), end)
            for item in phrase.items:
                if item.label.kind is Is.HEAD:
                    tally = peers[phrase.use.group, phrase.strings[0]]
                    self._peers.setdefault(phrase.concept, tally)
                    if self._vote(phrase.concept, example, item.start, item.end):
                        tally[example.text(item.start, item.end)[0].isupper()] += 1

    def text(self, meaning: str, words: Words) -> str:
        if not words:
            return ""
        if inside := self._inside.get((meaning, words)):
            return _winner(inside)
        if not (opening := self._opening.get((meaning, words))):
            return self._spelling.layout(["", *words]).sentence.removesuffix(self._spelling.full_stop).lower()
        text = _winner(opening)
        peers = self._peers.get(meaning, Counter())
        if meaning.strip('"')[:2] == text[:2] or peers[True] > peers[False] or text[1:2].isupper():
            return text
        return self._lowered(text)

    def _vote(self, meaning: str, example: Example, start: int, end: int) -> bool:
        """Returns whether the case of the first letter is the word's own."""
        inside = not all(map(is_punctuation, example.words[:start])) or not self._spelling.capital
        (self._inside if inside else self._opening)[meaning, tuple(example.words[start:end])][
            example.text(start, end)
        ] += 1
        return inside

    def _lowered(self, text: str) -> str:
        at = next((at for at, letter in enumerate(text) if letter.isalpha()), 0)
        letter = {"İ": "i", "I": "ı" if self._spelling.dotless_i else "i"}.get(text[at], text[at].lower())
        return text[:at] + letter + text[at + 1 :]


def _winner(votes: Counter[str]) -> str:
    return max(votes, key=lambda text: (votes[text], text))

"""The phrases that are known to say a value, and where a sentence has them, even inflected or misspelt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.lenient.sentences import KnownWords, Words

LISTED = 9
"""A vocabulary entry counts as so many lessons."""


class Sense(NamedTuple):
    """What a phrase may say: a value of some key."""

    key: str
    value: str
    """A literal."""


Entry = tuple[Words, Sense]
"""A phrase, with one of its senses."""


class Mention(NamedTuple):
    """Words of a sentence that are a known phrase: `exact`ly, or inflected or misspelt."""

    start: int
    end: int
    phrase: Words
    exact: bool


@dataclass(frozen=True)
class Phrases:
    senses: Mapping[Words, Mapping[Sense, int]]
    """How many lessons give each sense to each phrase."""

    @classmethod
    def counted(cls, taught: Iterable[Entry], listed: Iterable[Entry] = ()) -> "Phrases":
        """From the entries of the lessons, and those `listed` as vocabulary."""
        senses: dict[Words, Counter[Sense]] = defaultdict(Counter)
        for entries, weight in (taught, 1), (listed, LISTED):
            for phrase, sense in sorted(entries):
                if phrase:
                    senses[phrase][sense] += weight
        return cls(dict(senses))

    def mentions(self, words: Words) -> Iterator[Mention]:
        forms = [list(self._known.like(word)) for word in words]
        for start in range(len(words)):
            begun: list[Words] = [()]
            for end in range(start + 1, len(words) + 1):
                begun = [it for old in begun for form in forms[end - 1] if (it := (*old, form)) in self._beginnings]
                if not begun:
                    break
                yield from (Mention(start, end, it, it == words[start:end]) for it in begun if it in self.senses)

    @cached_property
    def _beginnings(self) -> set[Words]:
        return {phrase[: length + 1] for phrase in self.senses for length in range(len(phrase))}

    @cached_property
    def _known(self) -> KnownWords:
        return KnownWords(word for phrase in self.senses for word in phrase)

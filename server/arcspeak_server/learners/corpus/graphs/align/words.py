"""Cuts sentences into the words that the learner works with.

A word is what stands between spaces, less its punctuation. One with an apostrophe or a hyphen inside is cut in two
where that leaves a clitic, as in "l'" + "aime" and "Mia" + "'s". A value that the sentence spells out is one word,
however long. Text without spaces is cut by `unspaced`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import name

from arcspeak_server.learners.corpus.graphs.align.copies import Copy, find_copies
from arcspeak_server.learners.corpus.graphs.align.unspaced import cut_unspaced, is_unspaced
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.text import Spelling, Token

_JOINERS = ("'", "-")


class Word(NamedTuple):
    key: str
    """The same for words that a grammar cannot tell apart, and for all values of one attribute that are spelled out."""
    text: str
    copy: Copy | None = None
    is_swallowed: bool = False
    """Whether it is not written, since the next word stands for both."""


@dataclass(frozen=True, eq=False)
class Worded:
    sample: Sample
    words: tuple[Word, ...]
    commas: dict[int, str]
    """They are not among the words. Each goes by the number of words before it."""

    def __str__(self) -> str:
        return " | ".join(word.text for word in self.words)


def cut_into_words(samples: Sequence[Sample], spelling: Spelling) -> list[Worded]:
    tokens = [spelling.tokens(sample.sentence) for sample in samples]
    copies = [find_copies(sample, own, spelling) for sample, own in zip(samples, tokens, strict=True)]
    if is_unspaced(tokens):
        taken = [{at for it in found for at in range(it.start, it.end)} for found in copies]
        starts = cut_unspaced(samples, tokens, taken)
    else:
        clitics = _Clitics(tokens)
        starts = [clitics.starts(own) for own in tokens]
    return [_worded(it[0], list(_words(*it))) for it in zip(samples, tokens, starts, copies, strict=True)]


def _worded(sample: Sample, found: Sequence[Word]) -> Worded:
    words: list[Word] = []
    commas: dict[int, str] = {}
    for at, word in enumerate(found):
        is_comma = len(word.key) == 1 and name(word.key, "").endswith("COMMA")
        if is_comma and words and at + 1 < len(found) and len(words) not in commas:
            commas[len(words)] = word.text
        else:
            words.append(word)
    return Worded(sample, tuple(words), commas)


def _words(sample: Sample, tokens: Sequence[Token], starts: set[int], copies: Sequence[Copy]) -> Iterator[Word]:
    for copy in copies:
        starts = starts - set(range(copy.start, copy.end)) | {copy.start, copy.end}
    by_start = {copy.start: copy for copy in copies}
    cuts = sorted(starts | {0, len(tokens)})
    for start, end in zip(cuts, cuts[1:], strict=False):
        text = _text(tokens[start:end])
        copied = by_start.get(start)
        yield Word(f"={copied.role}" if copied else "".join(it.key for it in tokens[start:end]), text, copied)


def _text(tokens: Sequence[Token]) -> str:
    """The halves of a contraction share its place in the sentence, and do not touch."""
    gaps = ["", *(" " * (one.end != other.start) for one, other in zip(tokens, tokens[1:], strict=False))]
    return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=True))


def _joints(tokens: Sequence[Token]) -> Iterator[int]:
    """The positions of apostrophes and hyphens inside words."""
    for at in range(1, len(tokens) - 1):
        before, joiner, after = tokens[at - 1 : at + 2]
        touching = before.end == joiner.start and joiner.end == after.start
        if joiner.key in _JOINERS and touching and before.key[-1].isalnum() and after.key[0].isalnum():
            yield at


class _Clitics:
    """A joiner goes with the much shorter pieces, else those never met alone, else those with more hosts."""

    def __init__(self, sentences: Sequence[Sequence[Token]]) -> None:
        self._hosts: dict[tuple[str, int, str], set[str]] = defaultdict(set)
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._alone: set[str] = set()
        """The words that are also met with no joiner."""
        for tokens in sentences:
            joints = list(_joints(tokens))
            for at in joints:
                before, joiner, after = (it.key for it in tokens[at - 1 : at + 2])
                self._pairs[before, after] += 1
                self._hosts[joiner, 0, before].add(after)
                self._hosts[joiner, 1, after].add(before)
            self._alone |= {it.key for at, it in enumerate(tokens) if at - 1 not in joints and at + 1 not in joints}
        bound = Counter(key[:2] for key in self._hosts if key[2] not in self._alone)
        sides = Counter(key[:2] for key in self._hosts)

        letters = Counter(key[:2] for key in self._hosts for _ in key[2])

        def clitic_likeness(joiner: str, side: int) -> tuple[bool, bool, int, int]:
            own, other = (joiner, side), (joiner, 1 - side)
            is_short = 2 * letters[own] * sides[other] < letters[other] * sides[own]
            return is_short, 2 * bound[own] > sides[own], -sides[own], bound[own]

        self._sides = {it: int(clitic_likeness(it, 1) >= clitic_likeness(it, 0)) for it in _JOINERS}

    def starts(self, tokens: Sequence[Token]) -> set[int]:
        starts = set(range(len(tokens)))
        for at in _joints(tokens):
            before, joiner, after = (it.key for it in tokens[at - 1 : at + 2])
            side = self._sides[joiner]
            clitic, host = (after, before) if side else (before, after)
            starts.discard(at + side)
            varied = len(self._hosts[joiner, side, clitic]) > 1
            varied |= joiner == "'" and len(self._hosts[joiner, 1 - side, host]) > 1  # but "est-ce" stays whole
            if not varied and (host not in self._alone or (joiner == "-" and self._pairs[before, after] > 2)):
                starts.discard(at + 1 - side)
        return starts

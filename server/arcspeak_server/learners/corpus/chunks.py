"""Finds words in text that is written without spaces.

A run of characters that betrays a part of the meaning becomes one word. The clearest go first and leave the field, so
that a word which is also a piece of another (円 in 楕円) stands out in the next pass.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from arcspeak_server.learners.corpus.copies import Copies
from arcspeak_server.learners.corpus.examples import Example, Part, Words, is_punctuation
from arcspeak_server.text.tokens import is_word

LONGEST = 6
"""Characters in a run that is searched for. Longer ones cost time; a run that is found grows to its full length."""

SHORTEST_SPELLED = 3
"""In an alphabet, a shorter piece of a word is too often found by accident."""

LEAST_PRECISION = 0.95
"""The share of a run's lessons that must have the part."""

PASSES = (0.9, 0.9, 0.4, 0.4, 0.15, 0.15)
"""In each pass, the share of a part's lessons that a run must cover."""

SETTLED = 5
"""Uses of a run that show the characters always beside it to be part of it."""

MOST_LESSONS = 2000
"""Lessons searched for runs. More would find only rarer words."""


class _Text:
    """A sentence's characters, and the stretches of them that no word has claimed."""

    def __init__(self, example: Example, copies: Copies) -> None:
        self.example = example
        self.claims: dict[int, int] = {}
        self.said: set[Part] = set()
        taken = {at for spans in copies.values() for span in spans for at in range(*span)}
        self.free = [at not in taken and not is_punctuation(word) for at, word in enumerate(example.words)]
        self.touching = [one[1] == other[0] for one, other in pairwise(example.spans)] + [False]

    def runs(self) -> dict[Words, list[int]]:
        runs: dict[Words, list[int]] = defaultdict(list)
        for start in range(len(self.free)):
            for end in range(start + 1, start + LONGEST + 1):
                if not self.is_open(start, end):
                    break
                runs[tuple(self.example.words[start:end])].append(start)
        return runs

    def is_open(self, start: int, end: int) -> bool:
        return 0 <= start < end <= len(self.free) and all(self.free[start:end]) and all(self.touching[start : end - 1])

    def claim(self, run: Words, part: Part) -> None:
        for start, word in enumerate(self.example.words):
            end = start + len(run)
            if word == run[0] and tuple(self.example.words[start:end]) == run and self.is_open(start, end):
                self.claims[start] = end
                self.free[start:end] = [False] * len(run)
                self.said.add(part)

    def join(self) -> None:
        example, words, spans = self.example, [], []
        start = 0
        while start < len(example.words):
            end = self.claims.get(start, start + 1)
            words.append("".join(example.words[start:end]))
            spans.append((example.spans[start][0], example.spans[end - 1][1]))
            start = end
        example.words, example.spans = words, spans


def join_chunks(examples: Sequence[Example], skipped: frozenset[Part], copies: Sequence[Copies]) -> bool:
    """Returns whether the text needed it. Values that are copied from the sentence are left as they are."""
    texts = [_Text(*pair) for pair in zip(examples, copies, strict=True)]
    sample = texts[:MOST_LESSONS]
    if 2 * sum(any(text.is_open(at, at + 2) for at in range(len(text.free))) for text in sample) <= len(sample):
        return False
    lessons: dict[Part, list[_Text]] = defaultdict(list)
    for text in texts:
        for part in dict.fromkeys(part for _, part in text.example.places() if part not in skipped):
            lessons[part].append(text)
    for least in PASSES:
        runs = {text: text.runs() for text in sample}
        totals = Counter(run for found in runs.values() for run in found)
        for part, having in lessons.items():
            found = {text: runs[text] for text in having if text in runs}
            if len(found) < len(sample) and (run := _telltale(part, found, totals, least)):
                for text in having:
                    text.claim(run, part)
    for text in texts:
        text.join()
    return True


def _telltale(part: Part, found: dict[_Text, dict[Words, list[int]]], totals: Counter[Words], least: float) -> Words:
    """The run, found nowhere else, that most of the part's lessons still without a word for it have."""
    counts = Counter(run for runs in found.values() for run in runs)
    gains = Counter(run for text, runs in found.items() if part not in text.said for run in runs)
    # A long run is less likely to be an accident, once it has been seen often enough not to be one itself.
    worth = {
        run: gain * len(run) ** (0.5 if gain >= SETTLED else -0.01)
        for run, gain in gains.items()
        if gain >= 2 and counts[run] >= LEAST_PRECISION * totals[run]
    }
    run = min(worth, key=lambda run: (-worth[run], totals[run], run), default=())
    # It gives way to a commoner piece of itself, which leaves out what only often stands beside the word.
    shortest = SHORTEST_SPELLED if run and is_word(run[0]) else 1
    pieces = [run[start:end] for start in range(len(run)) for end in range(start + shortest, len(run) + 1)]
    run = max(
        [run, *(piece for piece in pieces if piece in worth)],
        key=lambda piece: sum(len(runs.get(piece, ())) for runs in found.values()),
    )
    if counts[run] < least * len(found):
        return ()
    uses = [(text, start) for text, runs in found.items() for start in runs.get(run, ())]
    return _grown(run, uses) if len(uses) >= SETTLED else run


def _grown(run: Words, uses: list[tuple[_Text, int]]) -> Words:
    start, end = 0, len(run)
    for before, after in ((0, 1), (1, 0)):
        while True:
            wider = {
                tuple(text.example.words[span[0] : span[1]]) if text.is_open(*span) else ()
                for text, at in uses
                for span in [(at + start - before, at + end + after)]
            }
            if len(wider) > 1 or wider == {()}:
                break
            run, start, end = wider.pop(), start - before, end + after
    return run

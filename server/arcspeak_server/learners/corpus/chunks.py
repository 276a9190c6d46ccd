"""Finds words in text that is written without spaces.

For each part of the meanings, the shortest runs of characters that betray it become single words. That is enough to
anchor it; the rest of its word is added later, as it is for an expression of several words.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from arcspeak_server.learners.corpus.copies import Copies
from arcspeak_server.learners.corpus.examples import Example, Part, Words, is_punctuation

LONGEST = 6
"""Characters in a run. Longer runs cost time, and are needed only where few letters make up all the words."""

LEAST_PRECISION = 0.95
"""The share of a run's lessons that must have the part."""

MOST_LESSONS = 2000
"""Lessons searched for runs. More would find only rarer words."""


def join_chunks(examples: Sequence[Example], skipped: frozenset[Part], copies: Sequence[Copies]) -> bool:
    """Returns whether any words were joined. Values that are copied from the sentence are left as they are."""
    bonds = [_bonds(example, copied) for example, copied in zip(examples, copies, strict=True)]
    if not any(map(any, bonds)):
        return False
    sample = examples[:MOST_LESSONS]
    runs = [
        {run for start in range(len(it.words)) for run in _runs(it, tight, start)}
        for it, tight in zip(sample, bonds, strict=False)
    ]
    totals = Counter(run for found in runs for run in found)
    lessons: dict[Part, list[int]] = defaultdict(list)
    for number, example in enumerate(sample):
        for part in {part for _, part in example.places()} - skipped:
            lessons[part].append(number)
    chunks: set[Words] = set()
    for numbers in lessons.values():
        if len(numbers) < len(sample):
            chunks.update(_cover([runs[number] for number in numbers], totals))
    for example, tight in zip(examples, bonds, strict=True):
        _join(example, tight, chunks)
    return True


def _bonds(example: Example, copies: Copies) -> list[bool]:
    """For each word, whether it and the next are letters with no space between them."""
    apart = {at for spans in copies.values() for span in spans for at in range(*span)}
    apart.update(at for at, word in enumerate(example.words) if is_punctuation(word) or word.isdigit())
    touching = [one[1] == other[0] for one, other in pairwise(example.spans)]
    return [touches and at not in apart and at + 1 not in apart for at, touches in enumerate(touching)] + [False]


def _runs(example: Example, tight: list[bool], start: int) -> list[Words]:
    """Shortest first."""
    runs = []
    for end in range(start + 1, start + LONGEST + 1):
        runs.append(tuple(example.words[start:end]))
        if not tight[end - 1]:
            break
    return runs


def _cover(lessons: list[set[Words]], totals: Counter[Words]) -> list[Words]:
    """A few runs, found nowhere else, of which each of the lessons has one."""
    counts = Counter(run for runs in lessons for run in runs)
    precise = {run for run, count in counts.items() if count >= max(2, LEAST_PRECISION * totals[run])}
    left, cover = [runs & precise for runs in lessons], []
    while counts := Counter(run for runs in left for run in runs):
        best = min(counts, key=lambda run: (-counts[run], len(run), run))
        if counts[best] < 2:
            break
        cover.append(best)
        left = [runs for runs in left if best not in runs]
    return cover


def _join(example: Example, tight: list[bool], chunks: set[Words]) -> None:
    words, spans = [], []
    start = 0
    while start < len(example.words):
        end = start + max([len(run) for run in _runs(example, tight, start) if run in chunks], default=1)
        words.append("".join(example.words[start:end]))
        spans.append((example.spans[start][0], example.spans[end - 1][1]))
        start = end
    example.words, example.spans = words, spans

"""Finds words that have swallowed the word before them, as "au" has swallowed "à".

Such a word starts like the other, never follows it, and comes only where the other usually does. The swallowed word is
put back with no text. It then has its slot like any other, and a test says when it is not written.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn.phrases import word_registers
from arcspeak_server.learners.corpus.graphs.align.analyses import Analysis, Shape
from arcspeak_server.learners.corpus.graphs.align.words import Word
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


class _Run(NamedTuple):
    """The function words before a phrase's first head."""

    lesson: int
    start: int
    keys: tuple[str, ...]
    places: tuple[Hashable, ...]
    """What kind of phrase they lead into, most exactly first."""
    entered: int
    """The node of that phrase."""


def _runs(number: int, shape: Shape, analysis: Analysis) -> Iterator[_Run]:
    nodes, words = shape.lesson.sample.nodes, shape.lesson.words
    start, last = 0, None
    for at, (owner, is_head) in enumerate(zip(*analysis, strict=True)):
        if is_head or words[at].copy:
            entered = shape.entered(last, owner)
            if entered is not None:
                node = nodes[entered]
                place = node.link, last == node.parent
                places = (place, node.attributes, nodes[node.parent].concept), (place, node.attributes), place
                modifiers = (
                    it
                    for it in range(start, at)
                    if analysis.owners[it] >= entered and nodes[analysis.owners[it]].link.inverse
                )
                own = range(start, next(modifiers, at))
                yield _Run(number, start, tuple(words[it].key for it in own), places, entered)
            start, last = at + 1, owner


def with_swallowed_words(shapes: Sequence[Shape], analyses: Sequence[Analysis]) -> dict[int, tuple[Shape, Analysis]]:
    """By position, the lessons that change."""
    runs = [run for number, pair in enumerate(zip(shapes, analyses, strict=True)) for run in _runs(number, *pair)]
    texts = {word.key: word.text.lower() for shape in shapes for word in shape.lesson.words}
    swallowed = _swallowed(runs)
    changed: dict[int, tuple[Shape, Analysis]] = {}
    for run in reversed(runs):
        if run.keys and (key := swallowed.get(run.keys[-1])):
            shape, (owners, heads) = changed.get(run.lesson, (shapes[run.lesson], analyses[run.lesson]))
            lesson, at = shape.lesson, run.start + len(run.keys) - 1
            words = (*lesson.words[:at], Word(key, texts[key], is_swallowed=True), *lesson.words[at:])
            commas = {place + (place > at): text for place, text in lesson.commas.items()}
            owner = max(owners[at], run.entered)  # what is left of "du" is the article, which is in the phrase
            analysis = Analysis((*owners[: at + 1], owner, *owners[at + 1 :]), (*heads[: at + 1], *heads[at:]))
            changed[run.lesson] = Shape(replace(lesson, words=words, commas=commas), shape.children), analysis
    return changed


def _swallowed(runs: Sequence[_Run]) -> dict[str, str]:
    pairs = Counter(run.keys[-2:] for run in runs if len(run.keys) > 1)
    by_last: dict[str, list[_Run]] = defaultdict(list)
    by_place: dict[Hashable, list[_Run]] = defaultdict(list)
    for run in runs:
        by_last[run.keys[-1] if run.keys else ""].append(run)
        for place in run.places:
            by_place[place].append(run)
    found = {}
    for word, own in by_last.items():
        options = []
        for first in sorted(
            {first for first, _ in pairs if first.isalpha() and word.isalpha() and _could_swallow(word, first)}
        ):
            if not any(first in run.keys for run in own):
                shares = {
                    run.places: _share(first, word, run, by_place) for run in {it.places: it for it in own}.values()
                }
                if sum(
                    shares[run.places] >= SETTINGS.swallowed_share for run in own
                ) >= SETTINGS.contraction_share * len(own):
                    options.append((sum(shares[run.places] for run in own), first))
        if options:
            found[word] = max(options)[1]
    return found


def _could_swallow(word: str, first: str) -> bool:
    start = word_registers(word)["start"]
    return len(word) >= len(first) and word != first and start in (word_registers(first)["start"], first[-1])


def _share(first: str, word: str, run: _Run, by_place: dict[Hashable, list[_Run]]) -> float:
    """Of the runs in the same place that do not end in this word, the most that have the first before their last."""
    shares = [0.0]
    for place in run.places:
        others = [it.keys for it in by_place[place] if it.keys[-1:] != (word,)]
        if any(keys[-2:-1] == (first,) for keys in others):
            shares.append(sum(first in keys[-2:] for keys in others) / (len(others) + 0.5))
    return max(shares)

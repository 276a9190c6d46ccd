"""Parts the words of each run into cues, which tell its object from others, and idle words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from arcspeak_server.learners.corpus.records.frames.leeway.runs import Run, Runs
from arcspeak_server.learners.corpus.records.frames.usage import Phrase
from arcspeak_server.learners.corpus.records.shapes import Shape, Shapes

LONGEST_IDLE = 5
_NEARLY = 0.75
"""How nearly a word must be as telling as the best of its lesson, to be a cue too."""
_WORDLESS = 0.25
"""An object that so many of its lessons say with no word of its own needs none."""
_OPENING = 4
"""The first words of a run, among which a negation would stand."""

Cues = Mapping[Shape, Sequence[frozenset[str]]]
"""For each run."""


def cues_in(runs: Runs, shapes: Shapes, spread: Mapping[str, int], clues: Set[str]) -> Cues:
    """`spread` has the number of lessons with each stem. The `clues` to unsaid values are cues in any case."""
    wordings = {shape: {frozenset(it for it, _ in run.marked) for run in found} for shape, found in runs.items()}
    slots = {shape: {it.label for it in shapes.slots[shape].values()} for shape in runs}
    needs = {shape: _always_said(found, shapes) for shape, found in runs.items()}
    cues = {}
    for shape, found in runs.items():
        own = {frozenset(run.stems) for run in found}
        others = (it for it in runs if it is not shape and needs[shape] <= slots[it] and needs[it] <= slots[shape])
        foreign = [it for other in others for it in wordings[other]]
        best = _most_telling(found, spread)
        cues[shape] = [
            _distinctive(best[frozenset(it.stems)].union(clues & set(it.stems)), it.stems, own, foreign) for it in found
        ]
    return cues


def _always_said(runs: Sequence[Run], shapes: Shapes) -> set[str]:
    """The labels of the slots that an object must have. They tell it from any object that cannot have them."""
    slots = shapes.slots[runs[0].use.said.node.shape]
    keys = set.intersection(*({it.key for it in run.use.said.slots} for run in runs))
    return {slots[key].label for key in keys if slots[key].required}


def _most_telling(runs: Sequence[Run], spread: Mapping[str, int]) -> dict[frozenset[str], frozenset[str]]:
    """Of each run's words, those that are most nearly this object's alone.

    A word is no cue beside one that is as telling, and that does without it elsewhere.
    """
    having: dict[str, set[int]] = defaultdict(set)
    for run in runs:
        for stem, _ in run.marked:
            having[stem].add(id(run.sentence))
    shares = {stem: len(lessons) / max(spread[stem], len(lessons)) for stem, lessons in having.items()}
    best = {
        words: frozenset(it for it in words if shares[it] >= _NEARLY * max(map(shares.__getitem__, words)))
        for words in {frozenset(run.stems) for run in runs}
    }
    is_wordless = sum(not run.marked for run in runs) >= _WORDLESS * len(runs)
    for stem in sorted(having, key=lambda it: (shares[it], len(having[it]), it)):
        others = {it for it in having if shares[it] >= shares[stem] and having[it] - having[stem]}
        best = {words: cues - {stem} if is_wordless or cues & others else cues for words, cues in best.items()}
    return best


def _distinctive(
    cues: frozenset[str], stems: Phrase, own: Set[frozenset[str]], foreign: Sequence[frozenset[str]]
) -> frozenset[str]:
    """With the words that tell it from another object which has all its cues, as "off" does after "turn".

    If that object has all the words of some lesson of this one, it is the slots that tell the two apart.
    """
    rivals = [it for it in foreign if cues and cues <= it and not any(cues <= mine <= it for mine in own)]
    while rivals:
        best = min(stems, key=lambda stem: (sum(stem in it for it in rivals), -len(stem)))
        cues, rivals = cues | {best}, [it for it in rivals if best in it]
    return cues


def telling_words(runs: Runs, cues: Cues) -> set[str]:
    """Those that are cues as often as not."""
    balance: Counter[str] = Counter()
    for shape, found in runs.items():
        for run, own in zip(found, cues[shape], strict=True):
            balance.update({it: 1 if it in own else -1 for it in run.stems})
    return {stem for stem, count in balance.items() if count >= 0}


def reversing_words(runs: Runs, cues: Cues) -> set[str]:
    """Those that come before the cue with which another object opens, as "don't" does in "don't play"."""
    openings = {
        shape: {run.stems[0] for run, own in zip(found, cues[shape], strict=True) if own & set(run.stems[:1])}
        for shape, found in runs.items()
    }
    reversing: set[str] = set()
    for found in runs.values():
        foreign = set[str]().union(*openings.values()) - {it.stems[0] for it in found if it.stems}
        for run in found:
            reversing.update(*(run.stems[:end] for end, it in enumerate(run.stems[:_OPENING]) if it in foreign))
    return reversing


def idle_phrases(runs: Sequence[Run], cues: Sequence[Set[str]], barred: Set[str]) -> Iterator[Phrase]:
    """Stretches of whole words that are not their lesson's cues."""
    for run, own in zip(runs, cues, strict=True):
        sentence = run.sentence
        idle = {p for p, stem in zip(run.positions, run.stems, strict=True) if stem not in barred and stem not in own}
        for start in (p for p in idle if not sentence.touches(p) and sentence.words[p][0].isalpha()):
            for end in range(start + 1, start + LONGEST_IDLE + 1):
                if end - 1 not in idle:
                    break
                if not sentence.touches(end) or sentence.is_pause(end):
                    yield sentence.words[start:end]

"""What is read when a sentence has only taught words, but joins them as no lesson does.

An author who writes "block my card" and "please freeze the card" also expects "freeze my card". So each lesson's words
are parted into cues, which tell its object from others, and idle words. Idle words may be left out or put in; a cue
may only give way to another from the same place. The outer words of markers count as the carrier's here, since a few
lessons cannot show whose they are.

Lessons that repeat their wordings, as those of messages do, have shown all that there is, and get no leeway.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import combinations, pairwise
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align.layout import FENCES
from arcspeak_server.learners.corpus.records.anchors import COPY
from arcspeak_server.learners.corpus.records.cuts import Placed
from arcspeak_server.learners.corpus.records.frames.carriers import END, START, substitutions
from arcspeak_server.learners.corpus.records.frames.usage import ObjectUse, Phrase, Usage
from arcspeak_server.learners.corpus.records.likeness import stems_of
from arcspeak_server.learners.corpus.records.sentences import Sentence
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort

_CUE = 0.75
"""How nearly a word must be as telling as the best of its lesson, to be a cue too."""
_SELDOM = 0.3
_LONGEST_IDLE = 5
_SMALL_WORD = 4


class Leeway(NamedTuple):
    """Of one object. Its words are known by their stems."""

    forms: Mapping[str, tuple[str, ...]]
    onward: Mapping[str, Mapping[str, bool]]
    """For each word, those that may follow, and whether no lesson has them next."""
    texts: Mapping[str, frozenset[Key]]
    """The slots of text with no marker that may follow each word."""
    cues: frozenset[str]
    """One must be said, unless there are none."""
    needs: Mapping[str, Key]
    """Words that are only read with the slot that they mark."""
    idle: tuple[Phrase, ...]
    finals: frozenset[str]
    """The words, as they are spelled, that it may end with."""


class _Run(NamedTuple):
    """The words of one use of an object that are not beside a value in its marker."""

    use: ObjectUse
    positions: tuple[int, ...]
    stems: Phrase
    marked: frozenset[tuple[str, Key | None]]
    """These and the inner words of markers, each with the slot that it marks."""


def inner_edges(placed: Placed, sentence: Sentence) -> tuple[int, int]:
    """Where a slot begins and ends if each of its markers keeps only one word, and any quotes."""
    start, end = placed.value.start, placed.value.end
    while start > placed.start and (start == placed.value.start or _joins(sentence, start)):
        start -= 1
    while end < placed.end and (end == placed.value.end or _joins(sentence, end)):
        end += 1
    return start, end


def _joins(sentence: Sentence, position: int) -> bool:
    return sentence.touches(position) or sentence.words[position] in FENCES


def leeways_in(
    usage: Usage, clues: Set[str], fillers: Sequence[Phrase], settings: Settings
) -> tuple[dict[Shape, Leeway], tuple[Phrase, ...]]:
    """`clues` are the words that values are implied by. Also gives the fillers that hold no cue."""
    if _novelty(usage) < settings.varied:
        return {}, tuple(fillers)
    stems = {word: word for it in usage.sentences for word in it.words} | stems_of(usage.spread)
    margins = Counter(
        (label, *it)
        for label, uses in usage.slots.items()
        for use in uses
        for it in enumerate(_margins(use.placed, use.sentence))
    )
    runs = {
        shape: [_run(use, stems, usage, margins) for use in uses]
        for shape, uses in usage.objects.items()
        if shape.sort == Sort.OBJECT and (shape.fixed or shape in usage.shapes.tops) and not _is_wrapper(shape, usage)
    }
    spread: Counter[str] = Counter()
    for word, count in usage.spread.items():
        spread[stems[word]] += count
    cues = {shape: _cues(found, spread, {stems[it] for it in clues}) for shape, found in runs.items()}
    wordings = {shape: {frozenset(it for it, _ in run.marked) for run in found} for shape, found in runs.items()}
    for shape, found in runs.items():
        foreign = [it for other in runs if other is not shape for it in wordings[other]]
        cues[shape] = [_distinctive(own, run.stems, foreign) for own, run in zip(cues[shape], found, strict=True)]
    telling = _telling(runs, cues)
    free = {it for found in runs.values() for run in found for it, key in run.marked if key is None}
    needs = {shape: _needs(shape, found, free, usage) for shape, found in runs.items()}
    idle = {shape: set(_idle(found, cues[shape], telling.union(needs[shape]))) for shape, found in runs.items()}
    neutral = _neutral(runs, idle, stems, spread)
    fillers = [it for it in fillers if telling.union(*needs.values()).isdisjoint(map(stems.get, it))]
    finals = _finals(usage, runs)
    forms = defaultdict(list)
    for word in sorted(usage.spread):
        forms[stems[word]].append(word)
    leeways = {}
    for shape, found in runs.items():
        own = {run.use.cut.example.sentence.words[p] for run in found for p in run.positions}
        onward = _onward(found, cues[shape])
        told = frozenset[str]().union(*cues[shape])
        leeways[shape] = Leeway(
            {
                it: tuple(word for word in forms[it] or [it] if word in own or it not in told)
                for it in onward
                if it != START
            },
            onward,
            _texts(found),
            told if all(cues[shape]) else frozenset(),
            needs[shape],
            tuple(sorted(idle[shape].union(neutral, fillers))),
            finals,
        )
    return leeways, tuple(fillers)


def _is_wrapper(shape: Shape, usage: Usage) -> bool:
    """Whether its lessons have no words but those of the objects that it holds."""
    return not shape.fixed and all(not use.carrier for use in usage.objects[shape] if use.cut in usage.best)


def _margins(placed: Placed, sentence: Sentence) -> tuple[Phrase, Phrase]:
    """All a slot's words before its first value, and after its last."""
    values = [it for it in placed.value.walk() if not it.slots or it.node.shape.fixed]
    return sentence.words[placed.start : values[0].start], sentence.words[max(it.end for it in values) : placed.end]


def _run(use: ObjectUse, stems: Mapping[str, str], usage: Usage, margins: Counter[tuple[str, int, Phrase]]) -> _Run:
    """A slot gives up all its words on one side if it seldom has them, and mostly has none there."""
    sentence = use.cut.example.sentence
    marked: dict[int, Key | None] = {p: None for gap in use.said.between() for p in gap}
    inner: set[tuple[str, Key | None]] = set()
    for placed in use.said.slots:
        label, sides = usage.shapes.slots[use.said.node.shape][placed.key].label, _margins(placed, sentence)
        is_stray = [
            FENCES.isdisjoint(it) and margins[label, side, it] < _SELDOM * margins[label, side, ()]
            for side, it in enumerate(sides)
        ]
        start, end = inner_edges(placed, sentence)
        start = placed.start + len(sides[0]) if is_stray[0] else start
        end = placed.end - len(sides[1]) if is_stray[1] else end
        marked |= dict.fromkeys([*range(placed.start, start), *range(end, placed.end)], placed.key)
        inner |= {(stems[word], placed.key) for side in sides for word in side}
    words = {p: stems[sentence.words[p]] for p in sorted(marked) if not sentence.is_pause(p)}
    return _Run(use, tuple(words), tuple(words.values()), frozenset(inner | {(words[p], marked[p]) for p in words}))


def _novelty(usage: Usage) -> float:
    """The share of lessons with two words side by side, outside their values, that no other lesson has so."""
    pairs = []
    for cut in usage.best:
        valued = {p for it in cut.top.walk() if it.mode for p in range(it.start, it.end)}
        words = [START, *(END if p in valued else word for p, word in enumerate(cut.example.sentence.words))]
        pairs.append({it for it in pairwise(words) if END not in it})
    counts = Counter(it for found in pairs for it in found)
    return sum(any(counts[it] == 1 for it in found) for found in pairs) / max(len(pairs), 1)


def _cues(runs: Sequence[_Run], spread: Mapping[str, int], clues: Set[str]) -> list[frozenset[str]]:
    """For each run, the words that are most nearly this object's alone.

    A word is no cue if all its lessons have one that is as telling, and that does without it elsewhere.
    """
    having: dict[str, set[int]] = defaultdict(set)
    for run in runs:
        for stem, _ in run.marked:
            having[stem].add(id(run.use.cut.example))
    shares = {stem: len(lessons) / max(spread[stem], len(lessons)) for stem, lessons in having.items()}
    wordings = {frozenset(run.stems) for run in runs}
    best = {it: {stem for stem in it if shares[stem] >= _CUE * max(map(shares.__getitem__, it))} for it in wordings}
    is_wordless = 4 * sum(not run.stems for run in runs) >= len(runs)
    for stem in sorted(having, key=lambda it: (shares[it], len(having[it]), it)):
        others = {it for it in having if shares[it] >= shares[stem] and having[it] - having[stem]}
        if is_wordless or all(cues & others for cues in best.values() if stem in cues):
            best = {it: cues - {stem} for it, cues in best.items()}
    return [frozenset(best[frozenset(run.stems)]).union(clues & set(run.stems)) for run in runs]


def _distinctive(cues: frozenset[str], stems: Phrase, foreign: Sequence[frozenset[str]]) -> frozenset[str]:
    """With the words that tell it from another object which has all its cues, as "off" does after "turn"."""
    rivals = [it for it in foreign if cues and cues <= it and not it.issuperset(stems)]
    while rivals:
        best = min(stems, key=lambda stem: sum(stem in it for it in rivals))
        cues, rivals = cues | {best}, [it for it in rivals if best in it]
    return cues


def _telling(runs: Mapping[Shape, Sequence[_Run]], cues: Mapping[Shape, Sequence[Set[str]]]) -> set[str]:
    """The words that are cues as often as not."""
    balance: Counter[str] = Counter()
    for shape, found in runs.items():
        for run, own in zip(found, cues[shape], strict=True):
            balance.update({it: 1 if it in own else -1 for it in run.stems})
    return {stem for stem, count in balance.items() if count >= 0}


def _needs(shape: Shape, runs: Sequence[_Run], free: Set[str], usage: Usage) -> dict[str, Key]:
    """A word that some carrier has is no sign of its slot, unless another slot takes the same values."""
    marking = defaultdict(set)
    for stem, key in (it for run in runs for it in run.marked):
        marking[stem].add(key)
    return {
        stem: key
        for stem, (key, *others) in sorted(marking.items())
        if key
        and not others
        and (usage.shapes.rivals(shape, key) or not (stem in free or usage.shapes.slots[shape][key].required))
    }


def _idle(runs: Sequence[_Run], cues: Sequence[Set[str]], barred: Set[str]) -> Iterator[Phrase]:
    """Runs of whole words that are not their lesson's cues."""
    for run, own in zip(runs, cues, strict=True):
        sentence = run.use.cut.example.sentence
        idle = {p for p, stem in zip(run.positions, run.stems, strict=True) if stem not in barred and stem not in own}
        for start in (p for p in idle if not sentence.touches(p) and sentence.words[p][0].isalpha()):
            for end in range(start + 1, start + _LONGEST_IDLE + 1):
                if end - 1 not in idle:
                    break
                if not sentence.touches(end) or sentence.is_pause(end):
                    yield sentence.words[start:end]


def _neutral(
    runs: Mapping[Shape, Sequence[_Run]],
    idle: Mapping[Shape, Set[Phrase]],
    stems: Mapping[str, str],
    spread: Mapping[str, int],
) -> set[Phrase]:
    """The phrases that are idle in several objects, and so in all.

    Like a cue, a word is telling if it comes before the words that open another object, as "don't" does.
    """
    telling: set[str] = set()
    openings = {shape: {it.stems[0] for it in found if it.stems} for shape, found in runs.items()}
    for shape, found in runs.items():
        foreign = set[str]().union(*openings.values()) - openings[shape]
        for run in found:
            telling.update(*(run.stems[:end] for end, it in enumerate(run.stems[:_SMALL_WORD]) if it in foreign))
    places = {(id(it.use.cut.example), stem) for found in runs.values() for it in found for stem in it.stems}
    uses = Counter(stem for _, stem in places)
    homes = Counter(it for found in idle.values() for it in found)
    return {
        phrase
        for phrase, count in homes.items()
        if count > 1
        and telling.isdisjoint(map(stems.get, phrase))
        and any(2 * uses[stems[it]] >= spread[stems[it]] for it in phrase)
    }


def _onward(runs: Sequence[_Run], cues: Sequence[Set[str]]) -> dict[str, dict[str, bool]]:
    follows: dict[str, dict[str, float]] = defaultdict(dict)
    skips = defaultdict(set)
    for stems, own in {(run.stems, frozenset(it)) for run, it in zip(runs, cues, strict=True)}:
        words = [START, *stems, END]
        for word, follower in pairwise(words):
            follows[word][follower] = 1
        for first, second in combinations(range(len(words)), 2):
            if second - first <= _LONGEST_IDLE + 1 and own.isdisjoint(words[first + 1 : second]):
                skips[words[first]].add(words[second])
    return {
        word: {it: it not in follows[word] for it in sorted(skips[word] | more)}
        for word, more in substitutions(follows).items()
    }


def _texts(runs: Sequence[_Run]) -> dict[str, frozenset[Key]]:
    found: dict[str, frozenset[Key]] = defaultdict(frozenset)
    for run in runs:
        for placed in (it for it in run.use.said.slots if it.value.mode == COPY):
            earlier = [stem for p, stem in zip(run.positions, run.stems, strict=True) if p < placed.value.start]
            found[earlier[-1] if earlier else START] |= {placed.key}
    return dict(found)


def _finals(usage: Usage, runs: Mapping[Shape, Sequence[_Run]]) -> frozenset[str]:
    """Words that end a lesson's object, and long ones that only ever have small words after them, as nouns do."""
    finals = set()
    for run in (it for found in runs.values() for it in found if it.positions):
        sentence, last = run.use.cut.example.sentence, run.positions[-1]
        if all(map(sentence.is_pause, range(last + 1, run.use.said.end))):
            finals.add(sentence.words[last])
    followers = defaultdict(set)
    for cut in usage.best:
        words = cut.example.sentence.words
        starts = {it.start for it in cut.top.walk() if it.mode}
        for position, word in enumerate(words[:-1]):
            followers[word].add(END if position + 1 in starts else words[position + 1])
    return frozenset(finals).union(
        word
        for word, found in followers.items()
        if len(word) > _SMALL_WORD and len(found) > 1 and all(it != END and len(it) <= _SMALL_WORD for it in found)
    )

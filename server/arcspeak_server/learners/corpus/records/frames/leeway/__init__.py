"""What is read when a sentence has only taught words, but joins them as no lesson does.

An author who writes "block my card" and "please freeze the card" also expects "freeze my card". So each lesson's words
are parted into cues, which tell its object from others, and idle words. Idle words may be left out or put in; a cue
may only give way to another from the same place. The outer words of markers count as the carrier's here, since a few
lessons cannot show whose they are.

Lessons that repeat their wordings have shown all that there is, and get no leeway.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import combinations, pairwise
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import COPY
from arcspeak_server.learners.corpus.records.frames.carriers import END, START, is_bare_text, substitutions
from arcspeak_server.learners.corpus.records.frames.fillers import polite_phrases
from arcspeak_server.learners.corpus.records.frames.leeway import cues as cueing
from arcspeak_server.learners.corpus.records.frames.leeway.runs import Run, Runs, runs_in
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, Usage
from arcspeak_server.learners.corpus.records.likeness import stems_of
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape

_SMALL_WORD = 4


class Leeway(NamedTuple):
    """Of one object. Its words are known by their stems."""

    forms: Mapping[str, tuple[str, ...]]
    onward: Mapping[str, Mapping[str, bool]]
    """For each word, those that may follow, and whether no lesson has them next."""
    texts: Mapping[str, frozenset[Key]]
    """The slots of text that may follow each word with no marker."""
    cues: tuple[frozenset[str | Key], ...]
    """All of one set must be said. Where a lesson's only words are markers, their slots are its cues."""
    idle: tuple[Phrase, ...]
    finals: frozenset[str]
    """The words, as they are spelled, that it may end with."""


def leeways_in(
    usage: Usage, clues: Set[str], fillers: Sequence[Phrase], settings: Settings
) -> tuple[dict[Shape, Leeway], tuple[Phrase, ...]]:
    """`clues` are the words that values are implied by. Also gives the fillers that need no leeway."""
    if _novelty(usage) < settings.varied:
        return {}, tuple(fillers)
    stems = {word: word for it in usage.sentences for word in it.words} | stems_of(usage.spread)
    spread: Counter[str] = Counter()
    forms = defaultdict(list)
    for word, count in sorted(usage.spread.items()):
        spread[stems[word]] += count
        forms[stems[word]].append(word)
    polite = [it for it in polite_phrases(usage) if clues.isdisjoint(it)]
    runs = runs_in(usage, stems, polite)
    cues = cueing.cues_in(runs, usage.shapes, spread, {stems[it] for it in clues})
    telling = cueing.telling_words(runs, cues)
    idle = {it: set(cueing.idle_phrases(found, cues[it], telling)) for it, found in runs.items()}
    finals = _finals(usage, runs).union(it[-1] for it in polite)
    reversing = cueing.reversing_words(runs, cues) - {stems[it] for it in finals}
    neutral = {it for it in _neutral(runs, idle, stems, spread) if reversing.isdisjoint(map(stems.get, it))}
    barred = telling | reversing
    fillers = [it for it in fillers if barred.isdisjoint(map(stems.get, it))]
    leeways = {}
    for shape, found in runs.items():
        own = {run.sentence.words[p] for run in found for p in run.positions}
        onward, told = _onward(found, cues[shape]), frozenset[str]().union(*cues[shape])
        leeways[shape] = Leeway(
            {stem: tuple(it for it in forms[stem] or [stem] if it in own or stem not in told) for stem in onward},
            onward,
            _texts(found),
            _fewest(
                [own or {key for _, key in run.marked if key} for run, own in zip(found, cues[shape], strict=True)]
            ),
            tuple(sorted(idle[shape].union(neutral, polite, fillers))),
            finals,
        )
    return leeways, tuple(it for it in fillers if it in neutral or it in polite)


def _novelty(usage: Usage) -> float:
    """The share of lessons with two words side by side, outside their values, that no other lesson has so."""
    pairs = []
    for cut in usage.best:
        valued = {p for it in cut.top.walk() if it.mode for p in range(it.start, it.end)}
        words = [START, *(END if p in valued else word for p, word in enumerate(cut.example.sentence.words))]
        pairs.append({it for it in pairwise(words) if END not in it})
    counts = Counter(it for found in pairs for it in found)
    return sum(any(counts[it] == 1 for it in found) for found in pairs) / max(len(pairs), 1)


def _fewest(cues: Sequence[Set[str | Key]]) -> tuple[frozenset[str | Key], ...]:
    distinct = set(map(frozenset, cues))
    kept = (it for it in distinct if not any(other < it for other in distinct))
    return tuple(sorted(kept, key=lambda it: sorted(map(str, it))))


def _neutral(
    runs: Runs, idle: Mapping[Shape, Set[Phrase]], stems: Mapping[str, str], spread: Mapping[str, int]
) -> list[Phrase]:
    """The phrases that are idle in several objects, and so in all, unless they are mostly markers or values."""
    places = {(id(run.sentence), stem) for found in runs.values() for run in found for stem in run.stems}
    uses = Counter(stem for _, stem in places)
    homes = Counter(it for found in idle.values() for it in found)
    return [it for it in homes if homes[it] > 1 and any(2 * uses[stems[word]] >= spread[stems[word]] for word in it)]


def _onward(runs: Sequence[Run], cues: Sequence[frozenset[str]]) -> dict[str, dict[str, bool]]:
    follows: dict[str, dict[str, float]] = defaultdict(dict)
    skips = defaultdict(set)
    for stems, own in {(run.stems, it) for run, it in zip(runs, cues, strict=True)}:
        words = [START, *stems, END]
        for word, follower in pairwise(words):
            follows[word][follower] = 1
        for first, second in combinations(range(len(words)), 2):
            if second - first <= cueing.LONGEST_IDLE + 1 and own.isdisjoint(words[first + 1 : second]):
                skips[words[first]].add(words[second])
    return {
        word: {it: it not in follows[word] for it in sorted(skips[word] | more)}
        for word, more in substitutions(follows).items()
    }


def _texts(runs: Sequence[Run]) -> dict[str, frozenset[Key]]:
    """A name is set off by its capitals, and so may follow any word."""
    found: dict[str, frozenset[Key]] = defaultdict(frozenset)
    copies = [it for run in runs for it in run.use.said.slots if it.value.mode == COPY]
    plain = {it.key for it in copies if not it.value.node.value[:1].isupper()}
    for run in runs:
        for placed in (it for it in run.use.said.slots if it.value.mode == COPY):
            earlier = [stem for p, stem in zip(run.positions, run.stems, strict=True) if p < placed.value.start]
            places = (earlier[-1:] or [START]) if is_bare_text(placed) else []
            for word in [*places, *(earlier if placed.key not in plain else ())]:
                found[word] |= {placed.key}
    return dict(found)


def _finals(usage: Usage, runs: Runs) -> frozenset[str]:
    """Words that end a lesson's object, and long ones that have only optional slots or small words after them."""
    finals = set()
    for shape, run in ((shape, it) for shape, found in runs.items() for it in found if it.positions):
        last, slots = run.positions[-1], usage.shapes.slots[shape]
        later = [it for it in run.use.said.slots if it.end > last]
        are_extras = all(last < it.start < it.value.start and not slots[it.key].required for it in later)
        if run.is_last or (are_extras and len(run.sentence.words[last]) > _SMALL_WORD):
            finals.add(run.sentence.words[last])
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

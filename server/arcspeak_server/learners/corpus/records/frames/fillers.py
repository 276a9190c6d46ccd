"""Phrases that lessons have with and without, to no effect, such as "please". They may stand anywhere."""

from collections import defaultdict
from itertools import combinations, islice

from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.frames.carriers import END
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, Usage
from arcspeak_server.learners.corpus.records.shapes import Shape, Sort

_LONGEST_FILLER, _LONGEST_POLITE, _SET_PHRASE = 3, 5, 3


def fillers_of(usage: Usage) -> tuple[Phrase, ...]:
    """A word that tells one object from another, marks a slot or says a value is no filler."""
    carriers = {it: {use.carrier for use in uses} for it, uses in usage.objects.items() if it.sort == Sort.OBJECT}
    homes: dict[str, set[Shape]] = defaultdict(set)
    without: dict[Phrase, set[tuple[Shape, Phrase]]] = defaultdict(set)
    for shape, found in carriers.items():
        for carrier in found:
            for start, word in enumerate(carrier):
                homes[word].add(shape)
                without[carrier[:start] + carrier[start + 1 :]].add((shape, (word,)))
            without[carrier].add((shape, ()))
    telling = {
        it
        for rest, cuts in without.items()
        for shape, it in cuts
        if rest and any(s is not shape and p != it for s, p in cuts)
    }
    marking: dict[str, float] = defaultdict(float)
    for use in (use for uses in usage.slots.values() for use in uses):
        for word in {*use.before[-1:], *use.after[:1], *(use.phrase[-1:] if use.way == PHRASE else ())}:
            marking[word] += use.weight
    telling |= {(word,) for word, weight in marking.items() if 2 * weight >= usage.spread[word] or weight >= 2}
    fillers = set()
    for found in carriers.values():
        for carrier in found:
            for start, end in combinations(range(len(carrier) + 1), 2):
                phrase, rest = carrier[start:end], carrier[:start] + carrier[end:]
                if end - start <= _LONGEST_FILLER and rest in found and phrase[-1:] not in telling:
                    is_common = all(len(homes[word]) > 1 for word in phrase)
                    fillers |= {phrase} if is_common or (rest and (start == 0 or end == len(carrier))) else set()
    return tuple(sorted(fillers))


def polite_phrases(usage: Usage) -> list[Phrase]:
    """Those that come before a lesson's usual first word, and also at the end of another, as "please" does.

    So is a set phrase of several words that ends one intent and stands within another.
    """
    lessons = []
    for cut in usage.best:
        sentence, valued = (
            cut.example.sentence,
            {p for it in cut.top.walk() if it.mode for p in range(it.start, it.end)},
        )
        words = tuple(END if p in valued else it for p, it in enumerate(sentence.words) if not sentence.is_pause(p))
        lessons.append((next((it.node.shape for it in cut.top.walk() if it.node.shape.fixed), None), words))
    openings = {(shape, words[0]) for shape, words in lessons if words and words[0] != END}
    leading = {
        words[:end]
        for shape, words in lessons
        for end in range(1, min(_LONGEST_POLITE + 1, len(words)))
        if (shape, words[end]) in openings and END not in words[:end]
    }
    ends = [(shape, _last_words(cut)) for (shape, _), cut in zip(lessons, usage.best, strict=True)]
    found = {it for it in leading if any(words[-len(it) :] == it != words for _, words in ends)}
    inner = defaultdict(set)
    for shape, words in lessons:
        for start, end in combinations(range(1, len(words)), 2):
            if end - start <= _LONGEST_POLITE and END not in words[start:end]:
                inner[words[start:end]].add(shape)
    for shape, words in ends:
        longest = (words[-size:] for size in range(min(_LONGEST_POLITE, len(words) - 1), _SET_PHRASE - 1, -1))
        found.update(islice((it for it in longest if inner.get(it, set()) - {shape}), 1))
    return sorted(found)


def _last_words(cut: Cut) -> Phrase:
    """Those after its last free text."""
    sentence, start = cut.example.sentence, max((it.end for it in cut.top.walk() if it.mode == COPY), default=0)
    return (END,) * bool(start) + tuple(
        it for p, it in enumerate(sentence.words) if p >= start and not sentence.is_pause(p)
    )

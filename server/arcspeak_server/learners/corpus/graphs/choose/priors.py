"""What the tests know before any is learned: classes of concepts and of letters, found in the lessons themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from arcspeak_server.atn.phrases import word_registers
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import IN_SENTENCES, Division, Knowledge


def first_knowledge(
    classes: Sequence[frozenset[str]],
    heads: Mapping[str, str],
    used: frozenset[str],
    words: Iterable[str],
    modifiers: frozenset[str],
) -> Knowledge:
    """`heads` gives each concept's usual word. `used` are the concepts of sentences, as opposed to vocabulary.

    Vocabulary gets its chances from the others, and has no say in theirs.
    """
    spelled = {word: "".join(word_registers(it)["start"] or " " for it in word) for word in words}
    letters = frozenset(letter for word in spelled.values() for letter in word if letter.isalpha())
    vowels = _vowels(spelled.values())
    by_letter = [Division(vowels, letters - vowels)] if vowels else []
    names = frozenset(concept for concept, word in heads.items() if word[0].isupper()) & used
    classes = [*classes, names] if 1 < len(names) < len(used) - 1 else classes
    divisions = {"concept": [Division(it, used - it) for it in classes], "start": by_letter, "end": by_letter}
    spellings: dict[object, set[str]] = defaultdict(set)
    for concept, word in heads.items():
        for mark in word[-1:], word[-2:], word[0].isupper():
            spellings[mark].add(concept)
    alike = [frozenset(it) for it in spellings.values() if len(it & used) > 2]
    return Knowledge(
        {"concept": used | set(heads), IN_SENTENCES: used, "start": letters, "end": letters},
        divisions,
        alike,
        (),
        modifiers,
    )


def _vowels(words: Iterable[str]) -> frozenset[str]:
    """By Sukhotin's method: vowels are the letters that most often stand beside letters that are not."""
    beside: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        for one, other in zip(word, word[1:], strict=False):
            if one != other and (one + other).isalpha() and one and other:
                beside[one][other] += 1
                beside[other][one] += 1
    scores = {letter: beside[letter].total() for letter in sorted(beside)}
    vowels = set()
    while scores and scores[best := max(scores, key=scores.__getitem__)] > 0:
        vowels.add(best)
        scores = {letter: score - 2 * beside[letter][best] for letter, score in scores.items() if letter != best}
    return frozenset(vowels)

"""Takes a pair that was judged wrong as evidence against the narrowest choice that explains it.

Only a choice that no lesson makes can be blamed. A no to "mist the melons" bars melons from misting, and leaves
"water the melons" alone. If several choices could be to blame, only the pair itself is refused, until further verdicts
single one of them out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn import Act, Answer, Atn, Pair, Result, Word
from arcspeak_server.learners.corpus.records.verification import attempted_reading, attempted_wording
from arcspeak_server.learners.protocol import Lesson, Progress
from arcspeak_server.meaning import to_json

_WORDINGS = 8
_MOST_READINGS = 30
_DOUBTED, _NEW_VALUE, _GUESSED = range(3)
"""Kinds of choice, the likeliest to be at fault first."""


class _Choice(NamedTuple):
    network: str
    arc: int
    """-1 for every arc of the network that takes a word."""
    word: Word | None = None
    meaning: str = ""
    """Stands for all the words that have it."""


def repaired(
    atn: Atn,
    lessons: Sequence[Lesson],
    familiar: Set[str],
    refused: Sequence[Lesson],
    meaningless: Sequence[str],
    progress: Progress,
) -> Atn:
    """A lesson outweighs a verdict against the very same pair.

    The `familiar` literals, which an author has taught in sentences, are never barred from a slot: a no to "my agenda
    on Monday" is likelier to be about the wording than about Mondays.
    """
    taught = {(tuple(atn.spelling.keys(it.sentence)), it.meaning) for it in lessons}
    pairs = [Pair(it.sentence, it.meaning) for it in sorted(set(refused), key=lambda it: (it.sentence, it.meaning.key))]
    for sentence in sorted(set(meaningless)):
        pairs += [Pair(sentence, it.meaning) for it in _results(attempted_reading(atn, sentence))]
    pairs = [it for it in dict.fromkeys(pairs) if (tuple(atn.spelling.keys(it.sentence)), it.meaning) not in taught]
    if not pairs:
        return atn
    attested: set[_Choice] = set()
    for number, lesson in enumerate(lessons):
        progress("weighing verdicts", number, len(lessons))
        attested |= {choice for _, choice in _choices(atn, Pair(lesson.sentence, lesson.meaning))}
    suspects, vocabulary = [], {key for it in lessons for key in atn.spelling.keys(it.sentence)}
    for number, pair in enumerate(pairs):
        progress("weighing verdicts", number, len(pairs))
        found = {it for it in _choices(atn, pair) if it[1] not in attested and it[1].meaning not in familiar}
        if atn.outlines:  # of a command, it is mostly the mixture that is wrong, and no one taught piece
            found = {(kind, it) for kind, it in found if kind != _GUESSED or not _is_taught(it, atn, vocabulary)}
        suspects.append({choice for kind, choice in found if kind == min(found, key=lambda it: it[0])[0]})
    counts = Counter(choice for found in suspects for choice in found)
    likeliest = ([it for it in found if counts[it] == max(map(counts.__getitem__, found))] for found in suspects)
    atn = replace(_without(atn, {found[0] for found in likeliest if len(found) == 1}), refuted=tuple(pairs))
    for sentence in sorted(set(meaningless)):  # once its best reading is refuted, the next must not take its place
        for _ in range(_MOST_READINGS):
            more = [Pair(sentence, it.meaning) for it in _results(attempted_reading(atn, sentence))]
            if not (more := [it for it in more if (tuple(atn.spelling.keys(sentence)), it.meaning) not in taught]):
                break
            atn = replace(atn, refuted=(*atn.refuted, *more))
    return atn


def _is_taught(choice: _Choice, atn: Atn, vocabulary: Set[str]) -> bool:
    return choice.word is None or vocabulary >= set(atn.spelling.word_keys(choice.word.text))


def _results(answer: Answer) -> tuple[Result, ...]:
    return answer.results or (answer.failure.unsure if answer.failure else ())


def _choices(atn: Atn, pair: Pair) -> Iterator[tuple[int, _Choice]]:
    """Those by which the grammar reads the sentence so, and says the meaning so, each with its kind.

    A sentence that Speak made by a guess at a word's form is no evidence against reading it.
    """
    keys = atn.spelling.keys(pair.sentence)
    readings = [
        it for it in _results(attempted_reading(atn, pair.sentence)) if to_json(it.meaning) == to_json(pair.meaning)
    ]
    wordings = [
        it for it in _results(attempted_wording(atn, pair.meaning, _WORDINGS)) if atn.spelling.keys(it.sentence) == keys
    ]
    for result, is_spoken in [*((it, False) for it in readings), *((it, True) for it in wordings)]:
        for network, index, _, _, _, word in result.steps:
            arc = atn.networks[network][index]
            word = None if arc.open_value else word
            if word and word.meaning and not is_spoken and arc.action.act is Act.ATTRIBUTE:
                yield _NEW_VALUE, _Choice(network, -1, meaning=word.meaning)
            if word and (word.doubt or word.guessed):
                yield _DOUBTED if word.doubt else _GUESSED, _Choice(network, index, word)
            if (arc.doubt or arc.guessed) and (is_spoken or not wordings):
                yield _DOUBTED if arc.doubt else _GUESSED, _Choice(network, index)


def _without(atn: Atn, choices: set[_Choice]) -> Atn:
    """An arc that loses words gets a class of its own, since others may share the one that it had."""
    networks, classes = dict(atn.networks), dict(atn.classes)
    barred, listed = dict(atn.barred), {it.value for it in atn.vocabulary}
    for name in sorted({it.network for it in choices}):
        arcs = []
        for index, arc in enumerate(networks[name]):
            here = [it for it in choices if it.network == name and it.arc in (index, -1)]
            if _Choice(name, index) in here:
                continue
            words = classes.get(arc.label, ()) if arc.kind == "word" else ()
            kept = tuple(word for word in words if not any(_is_barred(word, it) for it in here))
            names = frozenset(it.meaning for it in here if words and arc.action.act is Act.ATTRIBUTE) & listed
            if kept != words or names:
                arc = replace(arc, label=f"{arc.label}, as judged in {name} {index}")
                classes[arc.label] = kept
                barred |= {arc.label: names} if names else {}
            arcs.append(arc)
        networks[name] = tuple(arcs)
    return replace(atn, networks=networks, classes=classes, barred=barred)


def _is_barred(word: Word, choice: _Choice) -> bool:
    """A wording that is barred in some cell is barred there whatever its weight. A doubt is no bar to a sure guess."""
    if choice.word is None:
        return bool(choice.meaning) and word.meaning == choice.meaning
    is_alike = word[:2] == choice.word[:2] and bool(word.doubt) == bool(choice.word.doubt)
    return word.guessed and is_alike and set(word.registers) >= set(choice.word.registers)

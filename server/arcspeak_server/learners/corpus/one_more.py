"""The quick way to add one lesson to a large grammar: learn its new concepts as words, and failing that, by rote."""

from collections import Counter
from dataclasses import replace

from arcspeak_server.atn import understand
from arcspeak_server.atn.networks import Act, Atn, Kind, Pair, Word
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.coverage import covers
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.text import tidy

MOST_NEW_WORDS = 3
MOST_READINGS = 20
"""Bounds on the search for the classes of the new words. A lesson past them is learned by rote."""


def extend(atn: Atn, lesson: Lesson) -> Atn:
    sentence, meaning = tidy(lesson.sentence), lesson.meaning.canonical()
    if covers(atn, sentence, meaning):
        return atn
    try:
        wider = _with_new_words(atn, Pair(sentence, meaning))
    except LimitError:
        wider = atn
    if wider is not atn and covers(wider, sentence, meaning):
        return wider
    return replace(atn, rote=(*atn.rote, Pair(sentence, meaning)))


def _with_new_words(atn: Atn, lesson: Pair) -> Atn:
    """Tries each unknown word as each new concept, in the manner of every kind of head, and keeps what fits."""
    heads = dict.fromkeys(
        arc.label
        for arcs in atn.networks.values()
        for arc in arcs
        if arc.kind is Kind.WORD and arc.action.act is Act.CONCEPT
    )
    concepts = set(lesson.meaning.concepts).difference(word.meaning for name in heads for word in atn.classes[name])
    failure = understand(atn, lesson.sentence).failure
    texts = failure.unknown_words if failure else ()
    if not 0 < len(concepts) == len(texts) <= MOST_NEW_WORDS:
        return atn
    pairs = [(_cased(atn, lesson.sentence, text, concept), concept) for text in texts for concept in sorted(concepts)]
    trials = {
        name: [
            model._replace(text=text, meaning=concept)
            for model in _manners(atn.classes[name])
            for text, concept in pairs
        ]
        for name in heads
    }
    trial = _adding(atn, trials)
    for reading in understand(trial, lesson.sentence, limit=MOST_READINGS, explain=True).results:
        if reading.meaning == lesson.meaning:
            kept: dict[str, list[Word]] = {}
            for step in reading.steps:
                if step.word and step.word.meaning in concepts:
                    kept.setdefault(trial.networks[step.network][step.arc].label, []).append(step.word)
            return _adding(atn, kept)
    return atn


def _manners(words: tuple[Word, ...]) -> list[Word]:
    """One word for each way in which the members of a class agree."""
    counts = Counter((word.registers, word.lookaheads) for word in words if word.spoken)
    rarest = min(word.weight for word in words if word.spoken)
    return [Word("", "", *manner, rarest - rank) for rank, (manner, _) in enumerate(counts.most_common())]


def _cased(atn: Atn, sentence: str, text: str, concept: str) -> str:
    opens = atn.spelling.capital and sentence.startswith(text) and not concept[0].isupper()
    return text.lower() if opens else text


def _adding(atn: Atn, words: dict[str, list[Word]]) -> Atn:
    return replace(atn, classes={name: (*members, *words.get(name, ())) for name, members in atn.classes.items()})

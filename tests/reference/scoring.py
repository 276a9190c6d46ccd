"""Scores a grammar of the shapes world against the reference wordings."""

import random
from functools import cache
from typing import NamedTuple

from arcspeak_server.atn import speak, understand
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.corpus import learn
from arcspeak_server.meaning import read_meaning
from tests.reference import shapes

OFFERED = 20


class Score(NamedTuple):
    first_reading: float
    first_sentence: float
    precision: float
    """The share of the sentences offered that are right."""
    coverage: float
    """The share of the right wordings, up to OFFERED a meaning, that are offered."""


def grammar(pairs):
    """What the default learner makes of sentences paired with meanings in PENMAN or JSON text."""
    return learn(Course(tuple(Lesson(sentence, read_meaning(meaning)) for sentence, meaning in pairs))).atn


@cache
def shapes_grammar(language, count, seed):
    return grammar(shapes.lessons(language, count, seed))


def score_shapes(language, atn, count, depth=2):
    rng = random.Random(0)
    read = said = offered = right = wanted = 0
    for meaning in shapes.meanings(count, "unseen", depth):
        wordings = shapes.wordings(language, meaning)
        sentence = rng.choice(wordings)
        read += any(sentence in shapes.wordings(language, str(it.meaning)) for it in understand(atn, sentence).results)
        sentences = [result.sentence for result in speak(atn, read_meaning(meaning), limit=OFFERED).results]
        said += bool(sentences) and sentences[0] in wordings
        offered += len(sentences)
        right += len(set(sentences).intersection(wordings))
        wanted += min(OFFERED, len(wordings))
    return Score(read / count, said / count, right / max(1, offered), right / wanted)

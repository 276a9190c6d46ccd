"""Learns a grammar of graph meanings, and counts its right, wrong and refused answers."""

import json
import random
from dataclasses import astuple, dataclass
from functools import cache

from arcspeak_server.atn import speak, understand
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.corpus import learn
from arcspeak_server.meaning import read_meaning
from tests.reference import shapes


@dataclass
class Tally:
    """Counts of first answers."""

    right: int = 0
    wrong: int = 0
    refused: int = 0

    def add(self, answers, right):
        outcome = "refused" if not answers else "right" if answers[0] in right else "wrong"
        setattr(self, outcome, getattr(self, outcome) + 1)

    @property
    def percents(self):
        return [100 * count / sum(astuple(self)) for count in astuple(self)]

    def meets(self, least_right, most_wrong):
        return self.percents[0] >= least_right and self.percents[1] <= most_wrong

    def __add__(self, other):
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self):
        return " / ".join(f"{percent:.1f}" for percent in self.percents)


def grammar(pairs):
    """What the default learner makes of sentences paired with meanings in PENMAN or JSON text."""
    return learn(Course(tuple(Lesson(sentence, read_meaning(meaning)) for sentence, meaning in pairs))).atn


@cache
def shapes_grammar(language, count, seed):
    return grammar(shapes.lessons(language, count, seed))


def shapes_rows(language, count):
    """Unseen meanings, each with one of its wordings and the rest under `also`."""
    rng, wordings = random.Random(0), {it: shapes.wordings(language, it) for it in shapes.meanings(count, "unseen", 2)}
    return [{"sentence": rng.choice(own), "meaning": meaning, "also": own} for meaning, own in wordings.items()]


def rows_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def readings(atn, sentence):
    """A sentence that is past a limit counts as refused."""
    try:
        return understand(atn, sentence).results
    except LimitError:
        return ()


def tallies(atn, rows):
    """Of Understand and of Speak. A row may list other right `readings`, and other right sentences under `also`."""
    heard, said = Tally(), Tally()
    for row in rows:
        meanings = [read_meaning(it) for it in (row["meaning"], *row.get("readings", ()))]
        heard.add([it.meaning for it in readings(atn, row["sentence"])], meanings)
        said.add([it.sentence for it in speak(atn, meanings[0]).results], [row["sentence"], *row.get("also", ())])
    return heard, said

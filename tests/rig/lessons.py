"""Lesson files as a learner takes them, and where the bundled ones are."""

from pathlib import Path

from arcspeak_server.files import read_lessons
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import read_meaning

GRAMMARS = Path(__file__).parents[2] / "grammars"


def lessons_in(path):
    return [Lesson(row.sentence, read_meaning(row.meaning)) for row in read_lessons(path)]

"""Adds a lesson to a grammar without learning it again: as a new word if that explains it, and otherwise by rote."""

from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn import Atn, Pair
from arcspeak_server.atn.networks import digest_of
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.attempts import Attempts
from arcspeak_server.learners.corpus.graphs import one_more as graphs
from arcspeak_server.learners.corpus.graphs.report import word_changes
from arcspeak_server.learners.corpus.records import one_more as records
from arcspeak_server.learners.corpus.vocabulary import vocabulary_changes
from arcspeak_server.learners.protocol import Change, Course, Lesson
from arcspeak_server.text import tidy


class Extended(NamedTuple):
    atn: Atn
    changes: tuple[Change, ...]
    misread: bool = False
    missaid: bool = False
    """Whether the grammar had given another meaning for the lesson's sentence, or another sentence for its meaning."""


def extended(atn: Atn, lesson: Lesson, course: Course) -> Extended | None:
    """None if the learner would refuse the lesson, and so has to say why."""
    kind, attempts = records if atn.schema else graphs, Attempts()
    try:
        if with_word := kind.with_vocabulary(atn, lesson, course):
            return Extended(with_word, _changes(atn, with_word))
    except InvalidInputError:
        return None
    pair, keys = Pair(tidy(lesson.sentence), lesson.meaning.canonical()), atn.spelling.keys(lesson.sentence)
    read = [it.meaning for it in attempts.readings(atn, pair.sentence)]
    is_free = bool(atn.outlines)  # a command has so many wordings that it would hardly be said in this one
    said = [] if is_free else [atn.spelling.keys(it.sentence) for it in attempts.wordings(atn, pair.meaning)]
    misread, missaid = read not in ([], [pair.meaning]), is_free or said not in ([], [keys])
    new = atn if read == [pair.meaning] else None if read else kind.with_new_word(atn, pair, course, attempts)
    if new is None:  # a pair that is known by rote would hide the other lessons of its sentence
        alike = (Pair(*it[:2]) for it in course.lessons if atn.spelling.keys(it.sentence) == keys) if read else ()
        new = replace(atn, rote=(*atn.rote, *dict.fromkeys([pair, *alike])))
    elif said != [keys]:
        new = replace(new, taught={digest_of(pair.meaning): pair.sentence, **new.taught})
    return Extended(new, _changes(atn, new), misread, missaid)


def _changes(old: Atn, new: Atn) -> tuple[Change, ...]:
    return *word_changes(old, new), *(vocabulary_changes(new, old) if new.vocabulary is not old.vocabulary else ())

"""Adds a word to a grammar of JSON meanings without learning it again. It becomes a name, beside the networks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from arcspeak_server.atn import Atn, Name, Pair, with_names
from arcspeak_server.atn.compiled.places import key_of
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.attempts import Attempts
from arcspeak_server.learners.corpus.records.vocabulary import has_place, names_among
from arcspeak_server.learners.corpus.size import MOST_SENTENCES
from arcspeak_server.learners.corpus.vocabulary import in_order
from arcspeak_server.learners.protocol import Course, Lesson
from arcspeak_server.meaning import is_json, to_json, value_of
from arcspeak_server.meaning.schema import read_schema

MOST_CONSULTED = 2000
"""Lessons that are looked at to tell whether a meaning is a whole one or a word's."""
MOST_NAMES_TRIED = 4


def with_vocabulary(atn: Atn, lesson: Lesson, course: Course) -> Atn | None:
    """None if the lesson is a sentence. One that the grammar cannot have raises `InvalidInputError`."""
    if not is_json(lesson.meaning):
        raise InvalidInputError("the meaning is no JSON object")
    schema, name = read_schema(course.schema, checked=True) if course.schema else None, None
    if len(lesson.meaning.attributes) <= 2:
        words = {it.text for it in atn.vocabulary}
        others = islice((it for it in course.lessons if it.sentence not in words), MOST_CONSULTED)
        name = names_among([(it.sentence.strip(), to_json(it.meaning)) for it in (lesson, *others)], schema).get(0)
    if schema and (not has_place(name, schema) if name else schema.fault(to_json(lesson.meaning))):
        raise InvalidInputError("the meaning breaks the schema")
    if not name and len(course.lessons) - len(atn.vocabulary) > MOST_SENTENCES:
        raise InvalidInputError("the grammar is at its limit")
    return _with_name(atn, name) if name else None


def with_new_word(atn: Atn, lesson: Pair, course: Course, attempts: Attempts) -> Atn | None:
    """The grammar with a name by which it reads the lesson, if one will do."""
    for name in islice(dict.fromkeys(_names_in(atn, lesson)), MOST_NAMES_TRIED):
        if [it.meaning for it in attempts.readings(with_names(atn, [name]), lesson.sentence)] == [lesson.meaning]:
            new = _with_name(atn, name)
            return replace(new, rote=(*new.rote, lesson))  # a name gives way where the lessons' words have a reading
    return None


def _with_name(atn: Atn, name: Name) -> Atn:
    return replace(atn, vocabulary=in_order([*atn.vocabulary, name]))


def _names_in(atn: Atn, pair: Pair) -> Iterator[Name]:
    """Each run of unknown words, and each value as the sentence spells it, for each value that it might say."""
    sentence, meaning = pair
    tables, tokens = tables_of(atn), atn.spelling.tokens(sentence)
    runs: Sequence[str] = [
        sentence[run[0].start : run[-1].end]
        for is_known, own in groupby(tokens, lambda it: it.key in tables.lexicon.taught)
        if not is_known and (run := list(own))
    ]
    for node, role, value in meaning.attributes:
        key = key_of(meaning, node, role)
        if value.startswith('"') and (place := tables.places.of(key)) and value not in place.taught:
            spelt = str(value_of(value)).replace("_", " ")
            texts = [spelt] * bool(spelt.strip() and spelt in sentence) + list(runs[:2])
            yield from (Name(key, text, value) for text in texts)

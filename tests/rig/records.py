"""Learns and runs grammars of JSON meanings in process."""

import json
from functools import cache
from pathlib import Path

from arcspeak_server.atn import speak, understand
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.corpus import records
from arcspeak_server.meaning import from_json, to_json

CORPORA = Path(__file__).parents[1] / "corpora"


def lessons(pairs):
    return tuple(Lesson(sentence, from_json(meaning)) for sentence, meaning in pairs)


def course(pairs, schema=None, language="", refused=(), meaningless=()):
    text = json.dumps(schema) if schema else ""
    return Course(lessons(pairs), schema=text, language=language, refused=lessons(refused), meaningless=meaningless)


def grammar(pairs, **settings):
    return records.learn(course(pairs, **settings)).atn


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def pairs_in(path):
    return [(row["sentence"], row["meaning"]) for row in rows(path)]


@cache
def written(name):
    """The grammar of one of the model-written sets, with its schema and language."""
    folder = CORPORA / "written" / name
    schema = json.loads((folder / "schema.json").read_bytes())
    return grammar(pairs_in(folder / "train.jsonl"), schema=schema, language=name.rpartition("-")[2])


def read(atn, sentence):
    """The first meaning, or None."""
    results = understand(atn, sentence).results
    return to_json(results[0].meaning) if results else None


def said(atn, meaning):
    """The first sentence, or None."""
    results = speak(atn, from_json(meaning)).results
    return results[0].sentence if results else None

"""Orgren's lessons, the bundled dictionary, and a way to read a learned grammar as his figures show it."""

import json

from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning.cd import meaning_of, read_dictionary, read_event
from tests.rig.lessons import GRAMMARS

DICTIONARY_TEXT = (GRAMMARS / "synner-en" / "dictionary.txt").read_text(encoding="utf-8")
DICTIONARY = read_dictionary(DICTIONARY_TEXT)
MALEVOLENT = (3, 1, 7, 4, 2, 6, 9, 8, 5, 10, 13, 15, 11, 12, 14)


def lesson(sentence, event, forced=False):
    return Lesson(sentence, meaning_of(sentence, read_event(event), DICTIONARY, forced=forced), event, forced)


def bundled(name):
    lines = (GRAMMARS / name / "lessons.jsonl").read_text(encoding="utf-8").splitlines()
    return [lesson(**json.loads(line)) for line in lines]


def course(lessons, generalized_after=(), options=()):
    return Course(tuple(lessons), DICTIONARY_TEXT, tuple(generalized_after), frozenset(options))


def hitting(actor="boy1", target="girl1", weapon="hand1", *facts):
    """By default the event of figure 5: a boy hits a girl with his hand."""
    act = f"PROPEL: actor {actor}, object {weapon}, to {target}, result {weapon} contact {target}"
    return "; ".join([act, *facts, *([f"hand1: part-of {actor}"] if weapon == "hand1" else [])])


def figure(atn, network):
    """Each arc as `source label target`, with a word class spelled out as its taught words."""
    arcs = []
    for arc in atn.networks[network]:
        words = atn.classes[arc.label] if arc.kind == "word" else ()
        label = "|".join(dict.fromkeys(word.text for word in words if not word.guessed)) or arc.label or arc.kind
        arcs.append(f"{arc.source} pop" if arc.kind == "pop" else f"{arc.source} {label} {arc.target}")
    return ", ".join(dict.fromkeys(arcs))


def figures(atn):
    return {name: figure(atn, name) for name in atn.networks}

"""Conceptual Dependency: events in Schank's primitives, and the dictionary that relates them to words and meanings."""

from arcspeak_server.meaning.cd.claims import STATE, role_of
from arcspeak_server.meaning.cd.descriptions import Description, describe
from arcspeak_server.meaning.cd.dictionary import Category, Definition, Dictionary, Keys, keys_of
from arcspeak_server.meaning.cd.dictionary_reader import is_dictionary, read_dictionary
from arcspeak_server.meaning.cd.equivalents import equivalents
from arcspeak_server.meaning.cd.events import Act, Event, Fact, Range, make_event
from arcspeak_server.meaning.cd.expansion import expand
from arcspeak_server.meaning.cd.matching import (
    Referent,
    Term,
    groups,
    has_main_verb,
    match,
    meaning_of,
    plausible,
    settle,
    settled_meaning,
)
from arcspeak_server.meaning.cd.notation import display, read_event, write_event
from arcspeak_server.meaning.cd.scenes import Path

__all__ = [
    "STATE",
    "Act",
    "Category",
    "Definition",
    "Description",
    "Dictionary",
    "Event",
    "Fact",
    "Keys",
    "Path",
    "Range",
    "Referent",
    "Term",
    "describe",
    "display",
    "equivalents",
    "expand",
    "groups",
    "has_main_verb",
    "is_dictionary",
    "keys_of",
    "make_event",
    "match",
    "meaning_of",
    "plausible",
    "read_dictionary",
    "read_event",
    "role_of",
    "settle",
    "settled_meaning",
    "write_event",
]

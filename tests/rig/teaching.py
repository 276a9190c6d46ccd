"""Writes made straight to a store, with an ATN that shows which lessons it was made from."""

import math

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Word
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.store import Settings


def lesson(word):
    return Lesson(word, Meaning((word,)))


def atn_of(words):
    """As in a learned ATN, every weight moves when a word is added."""
    arcs = (Arc(0, Kind.WORD, 1, "words", Action(Act.CONCEPT)), Arc(1, Kind.POP))
    members = tuple(Word(word, word, weight=round(-math.log(len(words)), 4)) for word in words)
    return Atn("S", {"S": arcs}, {"words": members})


def write(store, name, *events, guard=None, **options):
    """A string stands for the lesson of that one word."""
    events = [lesson(event) if isinstance(event, str) else event for event in events]
    with store.write(name, create=Settings("corpus", "about words", ("an-option",)), **options) as writer:
        atn = atn_of([it.sentence for it in writer.after(events).course.lessons])
        return writer.commit(events, atn, f"{len(events)} events", guard=guard, reply=b"reply %d" % writer.number)


def words(revision):
    return [word.text for word in revision.atn.classes["words"]]


def sentences(store, name, number=0):
    return {id_: it.sentence for id_, it in store.taught(store.entry(name, number)).lessons.items()}

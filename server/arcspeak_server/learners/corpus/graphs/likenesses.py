"""Words that are taught as being like a known one, as `owl` is with (x / owl :@like cat). They need no learning."""

from collections.abc import Sequence
from dataclasses import replace

from arcspeak_server.atn import Atn, Name
from arcspeak_server.atn.names import LIKE
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.vocabulary import in_order
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import tidy


def is_likeness(lesson: Lesson) -> bool:
    return len(lesson.meaning.concepts) == 1 and [role for _, role, _ in lesson.meaning.attributes] == [LIKE]


def with_likenesses(atn: Atn, lessons: Sequence[Lesson], known: int) -> Atn:
    """Each is like a concept, or like the concept of a word. One past the first `known` lessons must have its model."""
    if not any(map(is_likeness, lessons)):
        return atn
    words = [word for own in atn.classes.values() for word in own if word.meaning and word.text]
    concepts = {it.text.lower(): it.meaning for it in words if not it.guessed} | {
        it.meaning: it.meaning for it in words
    }
    names = []
    for position, lesson in enumerate(lessons):
        if is_likeness(lesson):
            like = str(value_of(lesson.meaning.attributes[0][2]))
            model = concepts.get(like) or concepts.get(like.lower())
            if model is None and position >= known > 0:
                raise InvalidInputError(f"cannot learn {shown(lesson.sentence)}: no lesson has the word {shown(like)}")
            names.append(Name(model or like, tidy(lesson.sentence), literal(lesson.meaning.concepts[0])))
    return replace(atn, vocabulary=in_order(names))

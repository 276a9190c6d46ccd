"""Words that are taught as being like a known one, as `owl` is with (x / owl :@like cat). They need no learning.

A further wording of a concept, as `ring` is with (x / circle), is like the concept's own word. It is never said.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arcspeak_server.atn import Atn, Name, Word
from arcspeak_server.atn.names import LIKE
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.vocabulary import in_order
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import tidy


def is_likeness(lesson: Lesson) -> bool:
    return len(lesson.meaning.concepts) == 1 and [role for _, role, _ in lesson.meaning.attributes] == [LIKE]


def is_word(lesson: Lesson) -> bool:
    return len(lesson.meaning.concepts) == 1 and not (lesson.meaning.attributes or lesson.meaning.edges)


def with_likenesses(atn: Atn, lessons: Sequence[Lesson], known: int) -> Atn:
    """Each is like a concept, or like the concept of a word. One past the first `known` lessons must have its model."""
    if not any(is_likeness(it) or is_word(it) for it in lessons):
        return atn
    words = [word for own in atn.classes.values() for word in own if word.meaning and word.text]
    concepts = {it.text.lower(): it.meaning for it in words if not it.guessed} | {
        it.meaning: it.meaning for it in words
    }
    names = list(_wordings(atn, words, lessons))
    for position, lesson in enumerate(lessons):
        if is_likeness(lesson):
            like = str(value_of(lesson.meaning.attributes[0][2]))
            model = concepts.get(like) or concepts.get(like.lower())
            if model is None and position >= known > 0:
                raise InvalidInputError(f"cannot learn {shown(lesson.sentence)}: no lesson has the word {shown(like)}")
            names.append(Name(model or like, tidy(lesson.sentence), literal(lesson.meaning.concepts[0])))
    return replace(atn, vocabulary=in_order(names))


def _wordings(atn: Atn, words: Sequence[Word], lessons: Sequence[Lesson]) -> Iterator[Name]:
    """Those that the networks lack. One of several tokens is a name in any case, so that a hyphen may join them."""
    concepts, keys = {it.meaning for it in words}, atn.spelling.keys
    own = {(it.meaning, *atn.spelling.word_keys(it.text)) for it in words if it.spoken or not it.guessed}
    for text, concept in ((tidy(it.sentence), it.meaning.concepts[0]) for it in lessons if is_word(it)):
        if concept in concepts and (tokens := keys(text)) and (tokens[1:] or (concept, *tokens) not in own):
            yield Name(concept, text, literal(concept))

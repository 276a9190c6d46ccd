"""Takes the lessons in order: each is bracketed, and then fitted into the networks."""

from dataclasses import replace
from functools import partial

from arcspeak_server.atn.networks import Atn
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.bracket import Order, bracket, write_brackets
from arcspeak_server.learners.las.export import export
from arcspeak_server.learners.las.learnmore import Grammar
from arcspeak_server.learners.las.levels import sentence_level
from arcspeak_server.learners.las.lexicon import Lexicon
from arcspeak_server.learners.las.word_list import read_word_list
from arcspeak_server.learners.protocol import Change, Course, Learned, Progress, no_progress
from arcspeak_server.learners.synonyms import with_synonyms
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import learn_spelling

GUESS_MAIN = "guess-main"
"""The option for scenes whose top is arbitrary, and not the main proposition."""


def learn(course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress) -> Learned:
    if unknown := sorted(course.options - {GUESS_MAIN}):
        raise InvalidInputError(f"the las learner has no option {shown(unknown[0])}; its one option is {GUESS_MAIN}")
    words = read_word_list(course.dictionary)
    spelling = learn_spelling(lesson.sentence for lesson in course.lessons)
    spelling = replace(spelling, contractions=tuple(words.contractions))
    lexicon = Lexicon(words, spelling, course.lessons)
    grammar = Grammar()
    familiar: set[Order] = set()
    for number, lesson in enumerate(course.lessons):
        check = partial(progress, "learning", number, len(course.lessons))
        terms = lexicon.terms(lesson.sentence)
        try:
            found = bracket(
                terms, lesson.meaning, words.nouns, familiar, guess_main=GUESS_MAIN in course.options, check=check
            )
        except InvalidInputError as error:
            hint = "; the word meanings had to be guessed, so a word list may help" if lexicon.guessed else ""
            raise InvalidInputError(f"cannot learn {shown(lesson.sentence)}: {error}{hint}") from None
        familiar |= found.orders
        grammar.changes.append(Change("bracketed", write_brackets(found.phrase), number))
        if found.left_out:
            grammar.changes.append(
                Change("left out", f"the sentence does not say: {', '.join(found.left_out)}", number)
            )
        grammar.learn_more(sentence_level(found.phrase), number)
    changes = tuple(change for change in grammar.changes if (change.lesson or 0) >= known)
    return Learned(with_synonyms(export(grammar, spelling), course.dictionary), changes)

"""Takes the lessons in order: MATCH, PARSE and LEARN for each, and Generalize where the teacher asked for it."""

from collections.abc import Callable
from functools import partial

from arcspeak_server.atn.networks import Atn
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.protocol import Change, Course, Learned, Lesson, Progress, no_progress
from arcspeak_server.learners.synner.differences import parse
from arcspeak_server.learners.synner.export import Taught, export
from arcspeak_server.learners.synner.loops import form_loops
from arcspeak_server.learners.synner.networks import Grammar, Token
from arcspeak_server.learners.synner.table_one import DIFFERENCE, Account, add_path, described, modify
from arcspeak_server.learners.synonyms import with_synonyms
from arcspeak_server.meaning.cd import (
    Dictionary,
    Term,
    expand,
    has_main_verb,
    match,
    plausible,
    read_dictionary,
    read_event,
    settle,
)
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import learn_spelling

FORCED = "forced"
"""The option that turns the thesis's brief option off: every lesson is forced."""

NOT_LEARNED = "not learned"


def learn(course: Course, *, known: int = 0, previous: Atn | None = None, progress: Progress = no_progress) -> Learned:
    if unknown := sorted(course.options - {FORCED}):
        raise InvalidInputError(f"the synner learner has no option {shown(unknown[0])}; its one option is {FORCED}")
    pupil = _Pupil(read_dictionary(course.dictionary))
    total = len(course.lessons)
    changes = []
    for number, lesson in enumerate(course.lessons):
        check = partial(progress, "learning", number, total)
        check()
        try:
            account = list(pupil.hear(lesson._replace(forced=lesson.forced or FORCED in course.options), number, check))
        except InvalidInputError as error:
            raise InvalidInputError(f"cannot learn {shown(lesson.sentence)}: {error}") from None
        changes += [Change(kind, description, number) for kind, description in account if number >= known]
        for _ in range(course.generalized_after.count(number + 1)):
            loops = [Change("loop formed", description) for description in form_loops(pupil.grammar)]
            if number >= known:
                changes += loops
            elif known == total == number + 1 and previous is None:
                changes = loops
    spelling = learn_spelling(lesson.sentence for lesson in course.lessons)
    atn = export(pupil.grammar, pupil.taught, spelling, progress)
    return Learned(with_synonyms(atn, course.dictionary), tuple(changes))


class _Pupil:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.grammar = Grammar()
        self.taught: list[Taught] = []

    def hear(self, lesson: Lesson, number: int, check: Callable[[], None]) -> Account:
        event = read_event(lesson.event) if lesson.event else expand(lesson.meaning, self.dictionary)
        terms = plausible(match(lesson.sentence, event, self.dictionary), forced=lesson.forced)
        if not has_main_verb(settle(terms)):
            yield NOT_LEARNED, "the sentence has no action verb, and Synner ignores sentences about states alone"
            return
        moves = parse(self.grammar, terms, check)
        if moves is None and self.taught:
            yield DIFFERENCE, "no parse: the sentence differs from the grammar in more than one large way"
        loose = next((move for move in moves or () if not move.related), None)
        if self.taught and (moves is None or loose) and not lesson.forced:
            yield from [(DIFFERENCE, f"{described(loose)}, and those words are not related")] if loose else []
            yield NOT_LEARNED, "nothing was learned; lead up to the sentence in smaller steps, or force it"
            return
        tokens = _settled([term for move in moves for term in move.terms] if moves else terms)
        account = list(modify(self.grammar, moves, tokens) if moves else add_path(self.grammar, tokens))
        yield from account or [("parsed", "the grammar already allows the sentence")]
        self.taught.append(Taught(number, lesson.sentence, tokens))


def _settled(terms: list[Term]) -> list[Token]:
    return [Token(term, referent) for term, referent in zip(terms, settle(terms), strict=True)]

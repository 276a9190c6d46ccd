"""Lessons and verdicts between their protobuf messages and plain data."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from arcspeak.v1 import meaning_pb2
from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.atn.networks import IMPOSSIBLE, Atn
from arcspeak_server.atn.unsettled import fault_in
from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Refusal, refusal_for, shortened
from arcspeak_server.service.notations import given, meaning_message, read_meaning
from arcspeak_server.store import AnyLesson, Meaningless, Verdict

ORIGIN_CHARACTERS = 200
"""So much of a lesson's origin is quoted in an error."""
_CHECK_EVERY = 100


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    """Starts the message of any error with where it is."""
    try:
        yield
    except ArcspeakError as error:
        cause, origin = refusal_for(error), shortened(where, ORIGIN_CHARACTERS)
        details = cause.details | {"origin": origin}
        raise Refusal(cause.code, f"{origin}: {cause.message}", cause.reason, details) from error


def origin_of(message: pb.Lesson, position: int) -> str:
    return message.origin or f"lesson {position + 1}"


@contextmanager
def traced_to(messages: Sequence[pb.Lesson]) -> Iterator[None]:
    """A learner names a lesson that it cannot learn by its sentence. This adds where the lesson came from."""
    try:
        yield
    except InvalidInputError as error:
        for position, message in enumerate(messages):
            if str(error).startswith(f"cannot learn {shown(message.sentence.strip())}"):
                with _blaming(origin_of(message, position)):
                    raise
        raise


def read_lessons(messages: Sequence[pb.Lesson], dictionary: str, check: Callable[[], None]) -> list[AnyLesson]:
    lessons = []
    for position, message in enumerate(messages):
        if position % _CHECK_EVERY == 0:
            check()
        with _blaming(origin_of(message, position)):
            lessons.append(_lesson(message, dictionary))
    return lessons


def _lesson(message: pb.Lesson, dictionary: str) -> AnyLesson:
    sentence = _sentence(message.sentence)
    if message.meaningless:
        return Meaningless(sentence)
    notation, value = given(message.meaning)
    if notation != "cd":
        return Lesson(sentence, read_meaning(notation, value), "", message.forced)
    from arcspeak_server.meaning import cd
    from arcspeak_server.service.events import read_event

    event = read_event(value)
    meaning = cd.meaning_of(sentence, event, cd.read_dictionary(dictionary), forced=message.forced)
    return Lesson(sentence, meaning, cd.write_event(event), message.forced)


def _sentence(text: str) -> str:
    limits.within(len(text), limits.LESSON_CHARACTERS, "the number of characters in the sentence")
    if not text.strip():
        raise InvalidInputError("the sentence is empty")
    return text.strip()


def read_meanings(messages: Sequence[meaning_pb2.Meaning], check: Callable[[], None]) -> list[Meaning]:
    """The caller's sample meanings, for the guard to ask about."""
    limits.within(len(messages), limits.MEANINGS, "the number of meanings")
    meanings = []
    for position, message in enumerate(messages):
        if position % _CHECK_EVERY == 0:
            check()
        with _blaming(f"meaning {position + 1}"):
            meanings.append(read_meaning(*given(message)))
    return meanings


def check_meanings(meanings: Sequence[Meaning], atn: Atn) -> None:
    """For a grammar that was given its schema. A meaning that breaks it could not be taught, whatever the answer."""
    for position, meaning in enumerate(meanings, 1):
        if fault := fault_in(atn, meaning):
            raise InvalidInputError(f"meaning {position} breaks the schema {fault}")


def read_verdicts(messages: Sequence[pb.Verdict], most: int = limits.PROBES) -> tuple[list[Verdict], list[Lesson]]:
    """The verdicts that do not abstain, and the lessons that their corrections make.

    A no to the empty sentence is how an impossible meaning is stored, so only `impossible` may ever make one.
    """
    limits.within(len(messages), most, "the number of verdicts")
    verdicts, corrections = [], []
    for position, message in enumerate(messages, 1):
        with _blaming(f"verdict {position}"):
            meaning = read_meaning(*given(message.meaning))
            if message.impossible:
                if message.correct or message.correction:
                    raise InvalidInputError("a meaning that is impossible has no right wording")
                verdicts.append(Verdict(IMPOSSIBLE, meaning, False))
            elif message.HasField("correct") and (message.sentence or not message.correction):
                verdicts.append(Verdict(_sentence(message.sentence), meaning, message.correct))
            if message.correction:
                corrections.append(Lesson(_sentence(message.correction), meaning, forced=True))
    return verdicts, corrections


def lesson_message(lesson: AnyLesson, number: int) -> pb.Lesson:
    if isinstance(lesson, Meaningless):
        return pb.Lesson(sentence=lesson.sentence, meaningless=True, id=number)
    message = pb.Lesson(
        sentence=lesson.sentence, meaning=meaning_message(lesson.meaning), forced=lesson.forced, id=number
    )
    if lesson.event:
        from arcspeak_server.meaning import cd
        from arcspeak_server.service.events import event_message

        message.meaning.cd.CopyFrom(event_message(cd.read_event(lesson.event)))
    return message


def verdict_message(verdict: Verdict, number: int = 0) -> pb.Verdict:
    return pb.Verdict(
        sentence=verdict.sentence,
        meaning=meaning_message(verdict.meaning),
        correct=verdict.correct,
        id=number,
        impossible=verdict.sentence == IMPOSSIBLE,
    )

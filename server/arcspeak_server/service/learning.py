"""The writes that change what a grammar is taught: create, learn, forget, generalize and restore."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arcspeak.v1 import grammar_pb2, teaching_pb2
from arcspeak.v1 import language_pb2 as pb
from arcspeak_server import learners
from arcspeak_server.atn import understand
from arcspeak_server.errors import AlreadyExistsError, ConflictError, InvalidInputError
from arcspeak_server.learners import Lesson, Progress
from arcspeak_server.meaning.literals import shown
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.grammars import grammar_message
from arcspeak_server.service.lessons import blaming, origin_of, read_lessons
from arcspeak_server.service.writing import Plan, counted, publish
from arcspeak_server.store import (
    Event,
    Forget,
    Generalize,
    Restore,
    SetDictionary,
    Settings,
    Store,
    Writer,
    bundled,
)

STEPWISE = "synner"
"""The learner that needs a Conceptual Dependency dictionary, and that may pass over a lesson until it is ready."""
CD_DICTIONARY_OF = "synner-en"
"""The bundled grammar whose dictionary serves a grammar that needs one and was given none."""


def create_grammar(
    store: Store, request: grammar_pb2.CreateGrammarRequest, call: Call
) -> grammar_pb2.CreateGrammarResponse:
    limits.within(len(request.description), limits.LABEL_CHARACTERS, "the number of characters in the description")
    empty = pb.LearnRequest(
        grammar=request.grammar, learner=request.learner, dictionary=request.dictionary, options=request.options
    )

    def plan(writer: Writer) -> Plan:
        if writer.head:
            raise AlreadyExistsError(f"there is already a grammar {request.grammar!r}")
        return Plan(lesson_events(writer, empty, call), "created")

    update = publish(store, empty, call, plan, create=settings_of(empty)._replace(description=request.description))
    return grammar_pb2.CreateGrammarResponse(grammar=grammar_message(store.entry(update.grammar, update.revision)))


def learn(store: Store, request: pb.LearnRequest, call: Call) -> pb.LearnResponse:
    return pb.LearnResponse(update=_learn(store, joined([request]), call, call.progress()))


def stream_learn(store: Store, requests: Iterator[pb.StreamLearnRequest], call: Call) -> pb.StreamLearnResponse:
    request = joined(message.chunk for message in call.received(requests))
    return pb.StreamLearnResponse(update=_learn(store, request, call, call.progress(pb.StreamLearnResponse)))


def joined(chunks: Iterable[pb.LearnRequest]) -> pb.LearnRequest:
    """The first chunk, with the lessons of all."""
    chunks = iter(chunks)
    whole = pb.LearnRequest()
    whole.CopyFrom(next(chunks))
    for chunk in chunks:
        whole.lessons.extend(chunk.lessons)
    limits.within(len(whole.lessons), limits.LESSONS, "the number of lessons")
    return whole


def _learn(store: Store, request: pb.LearnRequest, call: Call, progress: Progress) -> teaching_pb2.Update:
    def plan(writer: Writer) -> Plan:
        events = lesson_events(writer, request, call)
        return Plan(events, summary_of(events))

    create = settings_of(request) if request.lessons or request.dictionary else None
    try:
        return publish(store, request, call, plan, create=create, progress=progress)
    except InvalidInputError as error:
        raise_at_origin(error, request.lessons)
        raise


def raise_at_origin(error: InvalidInputError, lessons: Sequence[teaching_pb2.Lesson]) -> None:
    """A learner names the lesson that it cannot learn by its sentence. Say also where that lesson came from."""
    for position, lesson in enumerate(lessons):
        if str(error).startswith(f"cannot learn {shown(lesson.sentence.strip())}"):
            with blaming(origin_of(lesson, position)):
                raise error


def summary_of(events: Sequence[Event]) -> str:
    lessons = [event for event in events if isinstance(event, Lesson)]
    parts = [f"learned {shown(lessons[0].sentence) if len(lessons) == 1 else counted(len(lessons), 'lesson')}"]
    return ", ".join(parts[: len(lessons)] + ["set the dictionary" for it in events if isinstance(it, SetDictionary)])


def settings_of(request: pb.LearnRequest) -> Settings:
    name = request.learner or learners.DEFAULT
    if name not in learners.NAMES:
        raise InvalidInputError(f"there is no learner {shown(name)}; choose from {', '.join(learners.NAMES)}")
    if request.options and name == learners.DEFAULT and request.learner:
        raise InvalidInputError(f"the {name} learner has no options")
    return Settings(name, options=tuple(sorted(set(request.options))))


def lesson_events(writer: Any, request: pb.LearnRequest, call: Call) -> list[Event]:
    """What a request adds to the history: a dictionary if it differs, and the lessons that are new."""
    settings, taught = writer.settings, writer.taught
    if request.learner not in ("", settings.learner):
        raise ConflictError(f"the grammar {request.grammar!r} uses the {settings.learner} learner, and cannot change")
    if request.options and set(request.options) != set(settings.options):
        raise ConflictError(f"the options of the grammar {request.grammar!r} were fixed when it was created")
    dictionary = _dictionary(request, settings.learner, taught.dictionary)
    events: list[Event] = [SetDictionary(dictionary)] if dictionary != taught.dictionary else []
    return events + list(new_lessons(writer, read_lessons(request.lessons, dictionary, call.check)))


def _dictionary(request: pb.LearnRequest, learner: str, current: str) -> str:
    limits.within(len(request.dictionary), limits.DICTIONARY_CHARACTERS, "the number of characters in the dictionary")
    if request.dictionary and learner == learners.DEFAULT:
        from arcspeak_server.meaning.cd import read_dictionary

        read_dictionary(request.dictionary)
    if given := request.dictionary or current:
        return given
    if learner == STEPWISE or any(lesson.meaning.HasField("cd") for lesson in request.lessons):
        return next(it.text for it in bundled.read_source(CD_DICTIONARY_OF)[1] if isinstance(it, SetDictionary))
    return ""


def new_lessons(writer: Any, lessons: Iterable[Lesson]) -> Iterator[Lesson]:
    """Leave out those that the grammar has already, unless its learner passed them over."""
    had: dict[str, list[Lesson]] = defaultdict(list)
    for lesson in writer.taught.lessons.values():
        had[lesson.sentence].append(lesson)
    for lesson in lessons:
        if lesson not in had[lesson.sentence] or _passed_over(writer, lesson):
            had[lesson.sentence].append(lesson)
            yield lesson


def _passed_over(writer: Any, lesson: Lesson) -> bool:
    if writer.settings.learner != STEPWISE:
        return False
    return not writer.head or not understand(writer.head.atn, lesson.sentence).results


def forget_lessons(
    store: Store, request: grammar_pb2.ForgetLessonsRequest, call: Call
) -> grammar_pb2.ForgetLessonsResponse:
    events = [Forget(number) for number in dict.fromkeys(request.ids)]
    plan = Plan(events, f"forgot {counted(len(events), 'lesson')}")
    return grammar_pb2.ForgetLessonsResponse(update=publish(store, request, call, lambda writer: plan))


def generalize(store: Store, request: grammar_pb2.GeneralizeRequest, call: Call) -> grammar_pb2.GeneralizeResponse:
    plan = Plan([Generalize()], "generalized")
    return grammar_pb2.GeneralizeResponse(update=publish(store, request, call, lambda writer: plan))


def restore_revision(
    store: Store, request: grammar_pb2.RestoreRevisionRequest, call: Call
) -> grammar_pb2.RestoreRevisionResponse:
    if not request.revision:
        raise InvalidInputError("name the revision to restore")

    def plan(writer: Writer) -> Plan:
        old = store.entry(request.grammar, request.revision)
        return Plan([Restore(old.position)], f"restored revision {old.number}")

    return grammar_pb2.RestoreRevisionResponse(update=publish(store, request, call, plan))

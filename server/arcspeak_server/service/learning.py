"""The writes that change what a grammar is taught: create, learn, forget, generalize and restore."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from arcspeak.v1 import grammar_pb2, teaching_pb2
from arcspeak.v1 import language_pb2 as pb
from arcspeak_server import learners
from arcspeak_server.atn import understand
from arcspeak_server.errors import AlreadyExistsError, ConflictError, InvalidInputError
from arcspeak_server.learners import Course, Lesson, Progress
from arcspeak_server.meaning.literals import shown
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import guarded_of, read_settled
from arcspeak_server.service.grammars import grammar_message
from arcspeak_server.service.lessons import read_lessons, traced_to
from arcspeak_server.service.overlaps import overlaps, replaced
from arcspeak_server.service.summaries import counted, summary_of
from arcspeak_server.service.writing import STEPWISE, Plan, Standing, publish
from arcspeak_server.store import (
    AnyLesson,
    Event,
    Forget,
    Generalize,
    Restore,
    SetDictionary,
    SetLanguage,
    SetSchema,
    Settings,
    Store,
    Taught,
    Writer,
    bundled,
)

L = TypeVar("L", bound=AnyLesson)

CD_DICTIONARY_OF = "synner-en"
"""The bundled grammar whose dictionary serves a grammar that needs one and was given none."""


def create_grammar(
    store: Store, request: grammar_pb2.CreateGrammarRequest, call: Call
) -> grammar_pb2.CreateGrammarResponse:
    limits.within(len(request.description), limits.LABEL_CHARACTERS, "the number of characters in the description")
    empty = pb.LearnRequest(
        grammar=request.grammar, learner=request.learner, dictionary=request.dictionary, options=request.options
    )
    empty.schema, empty.language = request.schema, request.language

    def plan(writer: Writer) -> Plan:
        if writer.head:
            raise AlreadyExistsError(f"there is already a grammar {request.grammar!r}")
        return lesson_plan(writer, empty, call)._replace(summary="created")

    update = publish(store, request, call, plan, create=settings_in(empty)._replace(description=request.description))
    return grammar_pb2.CreateGrammarResponse(
        grammar=grammar_message(store, store.entry(update.grammar, update.revision))
    )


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
        return lesson_plan(writer, request, call)

    with traced_to(request.lessons):
        create, probes = settings_if_new(request), probes_wanted(request)
        return publish(store, request, call, plan, create=create, progress=progress, probes=probes)


def probes_wanted(request: pb.LearnRequest) -> int | None:
    return limits.within(request.probes, limits.PROBES, "the number of probes") if request.HasField("probes") else None


def settings_if_new(request: pb.LearnRequest) -> Settings | None:
    """A request with nothing to teach makes no grammar."""
    return settings_in(request) if request.lessons or request.dictionary or request.schema or request.language else None


def settings_in(request: pb.LearnRequest) -> Settings:
    name = request.learner or learners.DEFAULT
    if name not in learners.NAMES:
        raise InvalidInputError(f"there is no learner {shown(name)}; choose from {', '.join(learners.NAMES)}")
    return Settings(name, options=tuple(sorted(set(request.options))))


def lesson_plan(grammar: Writer | Standing, request: pb.LearnRequest, call: Call) -> Plan:
    """What a request adds to the history: a dictionary, schema or language that differs, and the lessons' changes."""
    settings, taught = grammar.settings, grammar.taught
    check_learner(request, settings)
    dictionary = dictionary_after(request, settings.learner, taught.dictionary)
    events: list[Event] = [SetDictionary(dictionary)] if dictionary != taught.dictionary else []
    events += declarations_in(request, settings.learner, taught)
    lessons = read_lessons(request.lessons, dictionary, call.check)
    forgotten = [
        Forget(it) for it in dict.fromkeys([*request.forget, *(replaced(taught, lessons) if request.replace else ())])
    ]
    rest = Standing(settings, grammar.head, taught.after(forgotten) if forgotten else taught)
    added = list(new_lessons(rest, lessons))
    events += [*forgotten, *added]
    remarks = overlaps(rest.taught, request.lessons, lessons, added)
    if request.trace:
        remarks.trace = _trace(settings.learner, taught.after(events).course, request.trace)
    return Plan(events, summary_of(events), remarks=remarks)


def _trace(learner: str, course: Course, stage: str) -> str:
    from arcspeak_server.learners.corpus import trace

    if learner != learners.DEFAULT:
        raise InvalidInputError(f"the {learner} learner has no stages to trace; the {learners.DEFAULT} learner has")
    text, most = trace(course, stage), limits.TRACE_CHARACTERS
    return text[:most] + f"\n… and {len(text) - most:,} more characters" * (len(text) > most)


def check_learner(request: pb.LearnRequest, settings: Settings) -> None:
    if request.learner not in ("", settings.learner):
        raise ConflictError(f"the grammar {request.grammar!r} uses the {settings.learner} learner, and cannot change")
    if request.options and set(request.options) != set(settings.options):
        raise ConflictError(f"the options of the grammar {request.grammar!r} were fixed when it was created")
    if request.options and settings.learner == learners.DEFAULT:
        raise InvalidInputError(f"the {settings.learner} learner has no options")


def declarations_in(request: pb.LearnRequest, learner: str, taught: Taught) -> Iterator[Event]:
    """A schema or a language that differs from the grammar's. The learner checks what they say."""
    limits.within(len(request.schema), limits.SCHEMA_CHARACTERS, "the number of characters in the schema")
    limits.within(len(request.language), limits.LANGUAGE_CHARACTERS, "the number of characters in the language tag")
    given = {
        "a schema": request.schema,
        "a language": request.language,
        "lessons with a null meaning": any(lesson.meaningless for lesson in request.lessons),
    }
    if learner != learners.DEFAULT and (what := next(filter(given.get, given), None)):
        raise InvalidInputError(f"the {learner} learner cannot use {what}; the {learners.DEFAULT} learner can")
    if request.HasField("schema") and request.schema != taught.schema:
        yield SetSchema(request.schema)
    if request.HasField("language") and request.language != taught.language:
        yield SetLanguage(request.language)


def dictionary_after(request: pb.LearnRequest, learner: str, current: str) -> str:
    """The request's dictionary, or else the grammar's, or else the bundled one if the learner or a lesson needs any."""
    limits.within(len(request.dictionary), limits.DICTIONARY_CHARACTERS, "the number of characters in the dictionary")
    if request.dictionary and learner == learners.DEFAULT:
        from arcspeak_server.meaning.cd import read_dictionary

        read_dictionary(request.dictionary)
    if given := request.dictionary or current:
        return given
    if learner == STEPWISE or any(lesson.meaning.HasField("cd") for lesson in request.lessons):
        return next(it.text for it in bundled.read_source(CD_DICTIONARY_OF)[1] if isinstance(it, SetDictionary))
    return ""


def new_lessons(grammar: Writer | Standing, lessons: Sequence[L]) -> Iterator[L]:
    """Leave out those that the grammar has already, unless its learner passed them over."""
    taught = grammar.taught
    had = {sentence: list(taught.lessons_saying(sentence).values()) for sentence in {it.sentence for it in lessons}}
    for lesson in lessons:
        if lesson not in had[lesson.sentence] or _passed_over(grammar, lesson):
            had[lesson.sentence].append(lesson)
            yield lesson


def _passed_over(grammar: Writer | Standing, lesson: AnyLesson) -> bool:
    """Whether Synner had the lesson, and was not ready to learn it."""
    if grammar.settings.learner != STEPWISE:
        return False
    return not grammar.head or not understand(grammar.head.atn, lesson.sentence).results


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
        old = read_settled(store, request.grammar, request.revision, call)
        then = store.taught(old)
        events: list[Event] = [Restore(old.position), *map(Forget, _refuted_since(then, writer.taught))]
        same = len(events) == 1 and then.verdicts.keys() == writer.taught.verdicts.keys()
        return Plan(events, f"restored revision {old.number}", learned=guarded_of(old) if same else None)

    return grammar_pb2.RestoreRevisionResponse(update=publish(store, request, call, plan))


def _refuted_since(then: Taught, now: Taught) -> list[int]:
    """The old lessons that were forgotten and then judged wrong. To bring one back would undo its verdict."""
    from arcspeak_server.guard import contradictions

    standing = {verdict[:2]: verdict for verdict in now.verdicts.values()}.values()
    gone = {
        number: lesson
        for number, lesson in then.lessons.items()
        if number not in now.lessons and isinstance(lesson, Lesson)
    }
    denials = contradictions(Course(tuple(gone.values())), standing)
    return [number for number, lesson in gone.items() if denials and contradictions(Course((lesson,)), denials)]

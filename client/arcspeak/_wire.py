"""Between plain values and protobuf. Replies are read by their descriptors, so no field is copied by hand."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from arcspeak import values
from arcspeak.errors import InvalidRequestError, error_for
from arcspeak.v1 import meaning_pb2, teaching_pb2

T = TypeVar("T")
M = TypeVar("M", bound=Message)

CHUNK_ITEMS = 250
"""The most items in one message: enough to hide the cost of a call, and few enough for one deadline."""
CHUNK_BYTES = 1 << 20
"""A message is closed at about this size, far below what servers and proxies accept."""


def build(kind: type[M], **fields: Any) -> M:
    try:
        return kind(**fields)
    except (TypeError, ValueError) as error:
        raise InvalidRequestError(f"cannot make a {kind.__name__} of these arguments: {error}") from error


def encode_meaning(meaning: values.MeaningLike) -> meaning_pb2.Meaning:
    return build(meaning_pb2.Meaning, **_meaning_fields(meaning))


def encode_meanings(meanings: Iterable[values.MeaningLike]) -> list[meaning_pb2.Meaning]:
    if isinstance(meanings, str | Mapping) or not isinstance(meanings, Iterable):
        raise InvalidRequestError(f"expected a list of meanings, not {meanings!r:.80}")
    return [encode_meaning(meaning) for meaning in meanings]


def _meaning_fields(meaning: object) -> dict[str, Any]:
    if isinstance(meaning, str):
        return {"json" if meaning.lstrip().startswith("{") else "penman": meaning}
    if isinstance(meaning, values.Meaning):
        return _meaning_fields(meaning.penman or meaning.graph or meaning.ham or meaning.cd or meaning.json)
    if isinstance(meaning, values.Graph | values.Ham | values.Cd):
        return {type(meaning).__name__.lower(): asdict(meaning)}
    if not isinstance(meaning, Mapping):
        raise InvalidRequestError(f"a meaning is PENMAN text, a JSON object or a typed form, not {meaning!r:.80}")
    return {"json": _json_text(meaning, "meaning")}


def encode_schema(schema: str | Mapping[str, Any] | None) -> str | None:
    return _json_text(schema, "schema") if isinstance(schema, Mapping) else schema


def encode_names(names: str | Mapping[str, Any] | None) -> str | None:
    return _json_text(names, "list of names") if isinstance(names, Mapping) else names


def _json_text(value: Mapping[str, Any], what: str) -> str:
    try:
        return json.dumps(dict(value), allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidRequestError(f"the {what} is not a JSON object: {error}") from error


def encode_lesson(lesson: values.LessonLike) -> teaching_pb2.Lesson:
    if isinstance(lesson, tuple | list) and len(lesson) == 2:
        lesson = values.Lesson(*lesson)
    if not isinstance(lesson, values.Lesson):
        raise InvalidRequestError(f"a lesson is a Lesson or a (sentence, meaning) pair, not {lesson!r:.80}")
    meaning = None if lesson.meaning is None else encode_meaning(lesson.meaning)
    return build(teaching_pb2.Lesson, **{**vars(lesson), "meaning": meaning, "meaningless": meaning is None or None})


def encode_verdict(verdict: values.Verdict) -> teaching_pb2.Verdict:
    if not isinstance(verdict, values.Verdict):
        raise InvalidRequestError(f"a verdict is a Verdict, as probe.verdict() makes one, not {verdict!r:.80}")
    return build(teaching_pb2.Verdict, **{**vars(verdict), "meaning": encode_meaning(verdict.meaning)})


def encode_notations(notations: Iterable[values.Notation]) -> list[str]:
    return [f"NOTATION_{name.upper()}" for name in ([notations] if isinstance(notations, str) else notations)]


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    """Split strings or messages into runs that each fit one message. There is always at least one run."""
    run: list[T] = []
    size = 0
    for item in items:
        if len(run) == CHUNK_ITEMS or size > CHUNK_BYTES:
            yield run
            run, size = [], 0
        run.append(item)
        size += item.ByteSize() if isinstance(item, Message) else len(str(item))
    yield run


def decode(kind: type[T], message: Message, **extra: Any) -> T:
    for field, value in message.ListFields():
        name, read = _reader(field)
        extra[name] = read(value) if read else value
    return kind(**extra)


@cache
def _reader(field: Any) -> tuple[str, Callable[[Any], Any] | None]:
    """The name that a field has in its plain value, and how to convert it."""
    if field.full_name == "arcspeak.v1.Meaning.json":
        return field.name, json.loads
    if field.full_name == "arcspeak.v1.Lesson.meaningless":
        return "meaning", lambda _: None
    if field.full_name == "arcspeak.v1.BatchItem.status":
        return "error", lambda status: error_for(status.code, status.message)
    if field.full_name == "arcspeak.v1.Failure.kind":
        kinds = {kind.number: kind.name.removeprefix("FAILURE_KIND_").lower() for kind in field.enum_type.values}
        return field.name, lambda number: kinds.get(number, "")
    if field.message_type is None:
        return field.name, tuple if field.is_repeated else None
    kind = getattr(values, field.message_type.name)
    if field.is_repeated:
        return field.name, lambda messages: tuple([decode(kind, message) for message in messages])
    return field.name, lambda message: decode(kind, message)

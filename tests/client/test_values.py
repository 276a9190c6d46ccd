"""The client's values against the protos, and the protos' oneofs against the released ones."""

import dataclasses
import typing
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import FieldDescriptor as Field

import arcspeak
from arcspeak import values
from arcspeak.v1 import grammar_pb2, guard_pb2, language_pb2, meaning_pb2, teaching_pb2

MESSAGES = {
    name: message
    for module in (grammar_pb2, guard_pb2, language_pb2, meaning_pb2, teaching_pb2)
    for name, message in module.DESCRIPTOR.message_types_by_name.items()
}
VALUES = {name: kind for name, kind in vars(values).items() if dataclasses.is_dataclass(kind)}
REPLIES = {
    "Completion": ["CompleteResponse"],
    "Answer": ["UnderstandResponse", "SpeakResponse", "ParaphraseResponse", "TranslateResponse", "BatchItem"],
    "Comparison": ["CompareRevisionsResponse"],
}
RENAMED = {"Lesson.meaningless": "meaning", "BatchItem.status": "error"}
SCALARS = {Field.TYPE_STRING: str, Field.TYPE_ENUM: str, Field.TYPE_BOOL: bool, Field.TYPE_DOUBLE: float}
SCALARS |= {Field.TYPE_UINT32: int, Field.TYPE_UINT64: int}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_has_the_fields_types_and_defaults_of_its_message(name):
    own = {it.name: it for it in dataclasses.fields(VALUES[name])}
    theirs = {f"{reply}.{it.name}": it for reply in REPLIES.get(name, [name]) for it in MESSAGES[reply].fields}
    assert own.keys() == {RENAMED.get(path, field.name) for path, field in theirs.items()}
    assert name in arcspeak.__all__
    for path in theirs.keys() - RENAMED.keys() - {"Meaning.json"}:
        field, mirror = theirs[path], own[theirs[path].name]
        kind = VALUES[field.message_type.name] if field.message_type else SCALARS[field.type]
        if field.is_repeated:
            assert (mirror.type, mirror.default) == (tuple[kind, ...], ()), path
        elif field.message_type:
            assert kind in (mirror.type, *typing.get_args(mirror.type)), path
        else:
            assert (mirror.type, mirror.default) == ((kind | None, None) if field.has_presence else (kind, kind())), (
                path
            )


def test_only_fields_that_were_never_set_together_have_joined_a_oneof():
    released = descriptor_pb2.FileDescriptorSet.FromString(
        (Path(__file__).parents[2] / "proto/released.binpb").read_bytes()
    )
    moved = set()
    for message in (message for file in released.file for message in file.message_type):
        for field in message.field:
            before = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else None
            now = MESSAGES[message.name].fields_by_name[field.name].containing_oneof
            if before != (now and now.name):
                moved.add(f"{message.name}.{field.name}")
    assert moved == {"Lesson.meaning", "BatchItem.failure", "BatchItem.status"}

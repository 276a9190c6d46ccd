"""Schemas: read as people and tools write them, enforced, and induced from lessons."""

import json
import random

import jsonschema
import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.schema import Choice, Field, Number, Record, Ref, Text, induce_schema, read_schema


def read(source):
    return read_schema(json.dumps(source))


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


HOUR = {"type": "integer", "minimum": 0, "exclusiveMaximum": 24}
COMMANDS = {
    "oneOf": [{"$ref": "#/$defs/Alarm"}, {"$ref": "#/$defs/Both"}],
    "discriminator": {"propertyName": "do"},
    "$defs": {
        "Alarm": record(
            ["do", "hour"],
            do={"const": "alarm", "type": "string"},
            hour=HOUR,
            tone={"anyOf": [{"type": "string", "pattern": "^[a-z]+$"}, {"type": "null"}], "default": None},
        ),
        "Both": record(["do"], do={"enum": ["both"]}, of={"type": "array", "items": {"$ref": "#"}, "minItems": 2}),
    },
}


def test_a_recursive_union_as_pydantic_writes_it():
    schema = read(COMMANDS)
    alarm, both = schema.options(schema.root)
    assert alarm.field("do") == Field("do", Choice(('"alarm"',)), required=True)
    assert schema.options(alarm.field("tone").type) == (Text("^[a-z]+$"), Choice(("null",)))
    assert alarm.field("tone").default == "null"
    assert schema.options(both.field("of").type.item) == (alarm, both)
    assert schema.option_for(schema.root, {"do": "both"}) == both


def test_inheritance_and_nullable_as_openapi_writes_them():
    base = {"type": "object", "properties": {"id": {"type": "number", "minimum": 0, "exclusiveMinimum": True}}}
    more = {"properties": {"note": {"type": "string", "nullable": True}}, "required": ["id"]}
    source = {"allOf": [{"$ref": "#/components/schemas/Base"}, more], "components": {"schemas": {"Base": base}}}
    schema = read(source)
    assert [(it.name, it.required) for it in schema.root.fields] == [("id", True), ("note", False)]
    assert schema.accepts({"id": 0.5, "note": None})
    assert not schema.accepts({"id": 0})


def test_keywords_beside_a_union_belong_to_each_option():
    schema = read({"properties": {"n": HOUR}, "oneOf": [{"properties": {"do": {"const": it}}} for it in "ab"]})
    assert [[field.name for field in it.fields] for it in schema.options(schema.root)] == [["do", "n"]] * 2


def test_a_lone_reference_in_allof_keeps_its_name():
    schema = read(
        record(at={"allOf": [{"$ref": "#/definitions/hour"}], "default": 7}) | {"definitions": {"hour": HOUR}}
    )
    assert schema.root == Record((Field("at", Ref("hour"), default="7"),), closed=True)
    assert isinstance(schema.definitions["hour"], Number)


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ({"do": "alarm", "hour": 24}, "at /hour: 24 is greater"),
        ({"do": "alarm"}, "at the top: 'hour' is a required"),
        ({"do": "both", "of": [{"do": "both"}, {"do": "alarm", "hour": "7"}]}, "at /of/1/hour: '7' is not of type"),
        ({"do": "snooze"}, "at /do: 'snooze' is not one of"),
    ],
)
def test_a_fault_names_its_path(value, fault):
    assert read(COMMANDS).fault(value).startswith(fault)


def test_a_keyword_that_guides_nothing_is_enforced():
    schema = read(record(n={"type": "integer", "multipleOf": 5}) | {"minProperties": 1})
    assert [schema.accepts(it) for it in ({"n": 10}, {"n": 7}, {})] == [True, False, False]


def test_the_types_judge_as_the_library_does():
    rng, schema = random.Random(0), read(COMMANDS)

    def value(depth):
        keys = {
            "do": rng.choice(["alarm", "both"]),
            "hour": rng.choice([0, 7, 7.0, 7.5, 24, True, "7"]),
            "tone": rng.choice(["bell", "Bell", None, 1]),
            "of": [value(depth - 1) for _ in range(rng.randrange(3) * depth)],
        }
        return {key: it for key, it in keys.items() if rng.random() < (0.9 if key == "do" else 0.5)}

    values = [value(1) for _ in range(400)]
    verdicts = list(map(jsonschema.Draft202012Validator(COMMANDS).is_valid, values))
    assert schema.complete and 10 < sum(verdicts) < 390
    assert list(map(schema.accepts, values)) == verdicts


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (record(a={"$ref": "https://example.invalid/a.json"}), "only references within it"),
        (record() | {"not": {"$ref": "other.json#/a"}}, "only references within it"),
        (record(a={"$ref": "#/$defs/missing"}), "does not define"),
        ({"$ref": "#"}, "refers to itself"),
        (record(a={"type": "text"}), "malformed at /properties/a/type"),
        (record(a={"type": "string", "pattern": "("}), "malformed at /properties/a/pattern"),
        ({"type": "array"}, "must describe an object"),
        ([], "must be a JSON object"),
    ],
)
def test_an_unusable_schema_is_refused(source, message):
    with pytest.raises(InvalidInputError, match=message):
        read(source)


LESSONS = [
    *[(f"go {way}", {"do": "go", "way": way}) for way in ("north", "south", "east")],
    *[(f"label it {it}", {"do": "label", "text": it}) for it in ("Early Reds", "Basil", "Spring Trial")],
    *[(f"wait {n}", {"do": "wait", "for": [{"minutes": n}]}) for n in (1, 5, 20)],
]


@pytest.mark.parametrize(
    ("value", "accepted"),
    [
        ({"do": "label", "text": "Purple Sage"}, True),
        ({"do": "wait", "for": [{"minutes": 90}, {"minutes": 2}]}, True),
        ({"do": "go", "way": "help"}, False),
        ({"do": "go", "text": "Basil"}, False),
        ({"do": "wait", "for": [{"minutes": "5"}]}, False),
    ],
)
def test_an_induced_schema_opens_a_slot_only_on_plain_evidence(value, accepted):
    assert induce_schema(LESSONS).accepts(value) is accepted


DRINKS = [(f"einen {word}", {"do": "order", "it": it}) for word, it in [("Tee", "tea"), ("Saft", "juice")]]
CLIENTS = ["Dumont", "Dumont", "Orbis", "Orbis", "Vidal", "Vidal", "Sirius", "Sirius", "Cabinet Morel"]


@pytest.mark.parametrize(
    ("sentences", "others", "is_open"),
    [
        ({'save "beach"': "beach", 'keep "beach"': "beach", 'save "sea"': "sea"}, [], True),
        ({"播放林小雨的歌": "林小雨", "我想听陈大海": "陈大海"}, DRINKS, True),
        ({"eine pizza": "pizza", "eine pasta": "pasta"}, DRINKS, False),
        ({f"bill {it} {number}": it for number, it in enumerate(CLIENTS)}, [], True),
        ({f"bill {it} {number}": it for number, it in enumerate(CLIENTS[:-1])}, [], False),
        ({f"bill {it} {number}": it for number, it in enumerate([*CLIENTS[:4] * 5, "Vidal"])}, [], True),
        ({f"say {it} {number}": it for number, it in enumerate(["we will be late", "soon"] * 5)}, [], True),
        ({f"do {it} {number}": it for number, it in enumerate(["pay the rent", "feed my cat"] * 5)}, [], True),
    ],
)
def test_quotes_copies_among_codes_and_a_rare_long_name_are_evidence(sentences, others, is_open):
    schema = induce_schema([*others, *((sentence, {"do": "x", "name": it}) for sentence, it in sentences.items())])
    assert schema.accepts({"do": "x", "name": "New"}) is is_open


def test_an_induced_schema_admits_its_lessons_in_any_order_and_can_be_read_again():
    lessons = [*LESSONS, ("odd", {}), ("odder", {"for": None, "a/b": [[1, "x"], []], "way": {"way": True}})]
    schema = induce_schema(lessons)
    assert all(read_schema(str(schema)).accepts(value) for _, value in lessons)
    assert str(induce_schema(lessons[::-1])) == str(schema)

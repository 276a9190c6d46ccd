import json
import random
from dataclasses import fields, replace

import pytest

from arcspeak_server.atn import Act, Arc, Atn, Kind, Pair, Word, from_data, speak, to_data, understand, validate
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import read_penman
from arcspeak_server.text import learn_spelling
from tests.reference.small_atns import ENGLISH, atn, commands, copy, head, jump, pop, push, words

SEEING = read_penman("(v / see :agent (a / cat) :theme (b / owl))")

FULL = replace(
    ENGLISH,
    networks={
        **ENGLISH.networks,
        "SET": commands("text", "title", frozenset(["the", "a"]), -4.5).networks["S"][2:4],
        "WH": (head(0, 1, "WH", biases={"what": -0.5}, support=7, lessons=(0, 3)), pop(1)),
    },
    classes={**ENGLISH.classes, "WH": (Word("what", "what", weight=-0.25, guessed=True),)},
    spelling=learn_spelling(["L'étoile, c'est 1,5."]),
    rote=(Pair("Whoo!", SEEING),),
    refuted=(Pair("a cat sees an owl", SEEING),),
)


def test_every_field_survives_json():
    text = json.dumps(to_data(FULL))
    again = from_data(json.loads(text))
    assert all(getattr(again, field.name) == getattr(FULL, field.name) for field in fields(Atn))
    assert json.dumps(to_data(again)) == text


@pytest.mark.parametrize(
    ("arc", "fault"),
    [
        (push(0, 1, "NP"), "missing network 'NP'"),
        (Arc(0, Kind.WORD, 1, "V"), "missing word class 'V'"),
        (jump(0, 1, Act.ATTACH, "agent"), "cannot have the action attach"),
        (jump(0, 1, Act.CONCEPT), "empty concept"),
        (jump(0, 1, Act.ATTRIBUTE, "name", "two words"), "not how a literal is written"),
        (jump(0, 1, weight=float("nan")), "weight"),
        (copy(0, 1, "when", "date"), "open value"),
        (jump(0, -1), "negative state"),
    ],
)
def test_validation_names_the_arc_and_its_fault(arc, fault):
    with pytest.raises(InvalidInputError, match=f"arc 1 of the network 'S' .*{fault}"):
        validate(Atn("S", {"S": (pop(1), arc)}, {}))


def test_other_formats_and_missing_parts_are_named():
    data = to_data(atn({"S": [head(0, 1, "N"), pop(1)]}, {"N": words("x")}))
    for bad, message in [
        ([], "not an ATN"),
        (data | {"format": 3}, "format '3'"),
        (data | {"start": "T"}, "no network 'T'"),
        (data | {"classes": {"N": [{}]}}, "word class 'N': 'text' is missing"),
        (data | {"networks": {"S": [{"source": "0", "kind": "pop"}]}}, "network 'S': expected int, found str"),
    ]:
        with pytest.raises(InvalidInputError, match=message):
            from_data(bad)


def test_damaged_data_is_refused_or_runs():
    rng, text, refused = random.Random(0), json.dumps(to_data(FULL)), 0
    for _ in range(400):
        data = place = json.loads(text)
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (place[key] and isinstance(place[key], dict | list)) or rng.random() < 0.1:
                break
            place = place[key]
        place[key] = rng.choice([None, 0, -1, 10**400, 1.5, "", "NP", "\ud800", True, [], [[]], ["a", "b"], {}])
        try:
            grammar = from_data(data)
        except InvalidInputError:
            refused += 1
            continue
        for answer in understand(grammar, "what cats see"), speak(grammar, SEEING, limit=2):
            assert answer.results or answer.failure
    assert 200 < refused < 400

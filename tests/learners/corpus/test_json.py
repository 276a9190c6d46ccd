"""JSON meanings, open values and vocabulary."""

import itertools
import json
import random
from functools import cache

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.meaning import from_json, write_json
from tests.reference import scoring
from tests.rig.lessons import GRAMMARS


def grammar(pairs):
    return scoring.grammar((sentence, json.dumps(meaning)) for sentence, meaning in pairs)


@cache
def bundled(language):
    return home(language)


def home(language, *more):
    rows = map(json.loads, (GRAMMARS / f"home-{language}/lessons.jsonl").read_bytes().splitlines())
    return grammar([*((row["sentence"], row["meaning"]) for row in rows), *more])


def read(atn, sentence):
    return [json.loads(write_json(result.meaning)) for result in understand(atn, sentence).results]


def said(atn, meaning):
    return [result.sentence for result in speak(atn, from_json(meaning), limit=5).results]


def assert_both_ways(atn, sentence, meaning):
    assert json.dumps(read(atn, sentence), sort_keys=True) == json.dumps([meaning], sort_keys=True)
    assert said(atn, meaning) == [sentence]


@pytest.mark.parametrize(
    ("english", "french", "meaning"),
    [
        (
            "turn off the radio in the hall",
            "éteins la radio dans l'entrée",
            {"intent": "turn_off", "device": "radio", "room": "hall"},
        ),
        ("close the shutter", "ferme le volet", {"intent": "close", "cover": "shutter"}),
        (
            "set the temperature to -2.5 degrees in the garage",
            "règle la température à -2,5 degrés dans le garage",
            {"intent": "set_temperature", "degrees": -2.5, "room": "garage"},
        ),
        (
            "dim the lights to 35% in the office",
            "tamise les lumières à 35 % dans le bureau",
            {"intent": "dim", "percent": 35, "room": "office"},
        ),
        ("start a timer for 1 hour", "lance un minuteur de 1 heure", {"intent": "start_timer", "hours": 1}),
        ("start a timer for 90 minutes", "lance un minuteur de 90 minutes", {"intent": "start_timer", "minutes": 90}),
        (
            "what is the temperature in the bedroom?",
            "quelle est la température dans la chambre ?",
            {"intent": "get_temperature", "room": "bedroom"},
        ),
        ("play the playlist Été 85", "joue la playlist Été 85", {"intent": "play", "playlist": "Été 85"}),
    ],
)
def test_the_bundled_commands(english, french, meaning):
    assert_both_ways(bundled("en"), english, meaning)
    assert_both_ways(bundled("fr"), french, meaning)


def test_a_closed_list_stays_closed_until_a_word_is_added():
    assert not read(home("en"), "turn on the fan in the attic")
    atn = home("en", ("attic", {"room": "attic"}))
    assert_both_ways(atn, "turn on the fan in the attic", {"intent": "turn_on", "device": "fan", "room": "attic"})
    assert list(atn.networks) == list(bundled("en").networks)


def test_a_new_wording_taught_once_is_understood_everywhere_but_not_said_first():
    atn = home("en", ("switch on the fan", {"intent": "turn_on", "device": "fan"}))
    meaning = {"intent": "turn_on", "device": "radio", "room": "office"}
    assert read(atn, "switch on the radio in the office") == [meaning]
    assert said(atn, meaning)[0] == "turn on the radio in the office"


def test_a_list_keeps_its_order_at_any_length():
    def lesson(*items):
        words = ", ".join(items[:-1]) + " and " * (len(items) > 1) + items[-1]
        return f"buy {words}", {"intent": "buy", "items": list(items)}

    rng = random.Random(0)
    goods = ["tea", "rice", "milk", "soap", "figs", "oil"]
    atn = grammar(lesson(*rng.sample(goods, size)) for size in [1, 2, 3, 4] * 5)
    assert_both_ways(atn, *lesson("oil", "tea", "figs", "milk", "soap", "rice"))
    assert_both_ways(atn, *lesson("oil", "oil"))


def test_nested_objects_booleans_and_null_keep_their_types():
    def lesson(start, end, urgent):
        meaning = {"from": {"stop": start}, "to": {"stop": end}, "urgent": urgent, "note": None, "tags": []}
        return f"go from {start} to {end}" + " now" * urgent, meaning

    stops = ["Alder", "Birch", "Cedar", "Elm"]
    atn = grammar(lesson(start, end, start < end) for start, end in itertools.permutations(stops, 2))
    assert_both_ways(atn, *lesson("Alder", "Birch", False))
    assert_both_ways(atn, *lesson("Elm", "Elm", True))


def test_numbers_beside_a_unit_or_a_bracket():
    atn = grammar((f"mass ({number}kg)", {"kg": number}) for number in (3, 12.5, 40))
    assert_both_ways(atn, "mass (-0.25kg)", {"kg": -0.25})


def test_free_text_may_hold_any_word():
    notes = ["call the vet", "buy a lamp", "go to bed", "remind me later", "pay the rent", "talk to Bo"]
    lessons = [(f"remind me to {note}", {"intent": "remind", "text": note}) for note in notes]
    atn = grammar([*lessons, ("stop the alarm", {"intent": "stop"})])
    assert_both_ways(atn, "remind me to stop the alarm", {"intent": "remind", "text": "stop the alarm"})

"""The model-written sets, learned with their schemas and languages: their scores, and the promises on each."""

import json
import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.codec import from_data, to_data
from arcspeak_server.meaning import from_json
from arcspeak_server.meaning.schema import read_schema
from tests.benchmarks.records import outcomes, shares
from tests.rig.records import CORPORA, pairs_in, read, rows, said, written

COMMANDS, MESSAGES = ["calendar-de", "music-fr", "tickets-en", "trip-tr"], ["bulletins-nl", "library-fr"]


def file_of(name, part):
    return CORPORA / "written" / name / f"{part}.jsonl"


@pytest.mark.parametrize("name", COMMANDS + MESSAGES)
def test_nearly_all_is_right_but_for_the_commands_that_speak_refuses(name):
    counts = Counter(it[:2] for it in outcomes(written(name), rows(file_of(name, "dev"))))
    for task in ("understand", "speak"):
        right, wrong, _ = shares(counts, task)
        is_free = task == "speak" and name in COMMANDS
        assert right >= (70 if is_free else 95), task
        assert wrong <= 3 * is_free, task


@pytest.mark.parametrize("name", ["tickets-en", "library-fr"])
def test_the_networks_themselves_give_each_lesson_as_it_was_taught(name):
    atn, lessons = written(name), pairs_in(file_of(name, "train"))
    assert not atn.rote
    for sentence, meaning in lessons:
        assert read(atn, sentence) == meaning
        assert said(atn, meaning) in [other for other, it in lessons if it == meaning]


@pytest.mark.parametrize("name", ["music-fr", "tickets-en"])
def test_no_reading_of_a_spliced_sentence_breaks_the_schema_or_drops_a_number(name):
    atn, order = written(name), random.Random(0)
    schema, sentences = read_schema(atn.schema), [it.split() for it, _ in pairs_in(file_of(name, "train"))]
    readings = []
    for _ in range(150):
        first, second = order.sample(sentences, 2)
        words = first[: order.randint(1, len(first))] + second[order.randrange(len(second)) :]
        if meaning := read(atn, " ".join(words)):
            readings.append(meaning)
            assert schema.fault(meaning) is None
            numbers = [it for it in words if it.isdecimal()]
            assert {"minutes", "seconds"} & meaning.keys() or all(it in json.dumps(meaning) for it in numbers), words
    assert 0 < len(readings) < 40


@pytest.mark.parametrize("name", ["tickets-en", "bulletins-nl"])
def test_what_is_said_of_a_mixed_meaning_reads_back_and_is_never_said_of_another(name):
    atn, order = written(name), random.Random(0)
    meanings, spoken = [it for _, it in pairs_in(file_of(name, "train"))], {}
    for _ in range(40):
        meaning = order.choice(meanings)
        other = order.choice([it for it in meanings if next(iter(it.items())) == next(iter(meaning.items()))])
        mixed = {key: order.choice([value, other.get(key, value)]) for key, value in meaning.items()}
        if sentence := said(atn, mixed):
            assert read(atn, sentence) == spoken.setdefault(sentence, mixed) == mixed
    assert len(spoken) > 25


@pytest.mark.parametrize(
    ("name", "sentence", "meaning"),
    [
        ("tickets-en", "log 9 hours on 12", {"command": "log", "id": 12, "minutes": 540}),
        ("tickets-en", "please reopen 7", {"command": "reopen", "ids": [7]}),
        ("tickets-en", "31", None),
        ("tickets-en", "assign tickets 101, 102", None),
        ("tickets-en", "remove the bug label to #72", None),
        ("music-fr", "monte le volume", {"intent": "louder"}),
        ("music-fr", "monte le volume de", None),
        ("music-fr", "monte le son baisse le son", None),
        ("music-fr", "éteins dans deux heures", {"intent": "sleep", "minutes": 120}),
        ("calendar-de", "Timer für hundert Sekunden", {"intent": "timer", "seconds": 100}),
        ("calendar-de", "erinnere mich nicht an den Müll", None),
        ("calendar-de", "stell einen Wecker", None),
        ("calendar-de", "starte einen Timer für 45", None),
        ("calendar-de", "weck mich um Viertel vor", None),
    ],
)
def test_leeway_recombines_idle_words_and_never_drops_a_telling_one(name, sentence, meaning):
    assert read(written(name), sentence) == meaning


def test_a_reading_with_leeway_is_less_sure_than_one_without():
    first, second = (understand(written("music-fr"), it).results[0] for it in ("monte le son", "monte le volume"))
    assert first.meaning == second.meaning
    assert first.confidence > second.confidence


def test_of_many_wordings_one_is_said_whose_words_go_together_in_lessons():
    answer = speak(written("music-fr"), from_json({"intent": "playlist", "name": "années 80", "room": "living_room"}))
    assert answer.results[0].sentence == "lance la playlist années 80 dans le salon"


def test_the_grammar_is_stored_whole_and_does_not_depend_on_the_hash_seed():
    data = json.loads(json.dumps(to_data(written("music-fr"))))
    assert all(data[it] for it in ("outlines", "forms"))
    assert to_data(from_data(data)) == data
    script = "from tests.rig.records import *; from arcspeak_server.atn.codec import *; "
    script += "print(json.dumps(to_data(written('music-fr'))))"
    other = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert json.loads(other) == data

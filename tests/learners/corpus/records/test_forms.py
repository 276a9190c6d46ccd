"""A message's forms are told by the features that decide them, and none is coined without need."""

from arcspeak_server.atn import speak
from arcspeak_server.meaning import from_json
from tests.rig.records import CORPORA, grammar, pairs_in, said, written


def test_a_feature_that_parts_no_two_forms_leaves_no_doubt():
    assert said(written("quest-ru"), {"type": "found", "item": "arrow", "count": 40}) == "Вы нашли 40 стрел."


def test_a_number_that_the_language_treats_as_one_is_not_worded_as_the_others():
    assert speak(written("quest-ru"), from_json({"type": "deadline", "minutes": 21})).failure.unsure


def test_a_word_that_has_all_its_forms_is_given_no_other():
    atn = grammar(pairs_in(CORPORA / "written/quest-ru/train.jsonl"))
    assert speak(atn, from_json({"type": "found", "item": "potion", "count": 2, "place": "forest"})).failure.unsure

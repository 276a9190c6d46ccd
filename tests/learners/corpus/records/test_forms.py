"""Forms are told by the features that decide them, and no form or sense is made up without need."""

from arcspeak_server.atn import speak
from arcspeak_server.learners.corpus import records
from arcspeak_server.meaning import from_json
from tests.rig.records import CORPORA, course, grammar, pairs_in, read, said, written


def test_a_feature_that_parts_no_two_forms_leaves_no_doubt():
    assert said(written("quest-ru"), {"type": "found", "item": "arrow", "count": 40}) == "Вы нашли 40 стрел."


def test_a_number_that_the_language_treats_as_one_is_not_worded_as_the_others():
    assert speak(written("quest-ru"), from_json({"type": "deadline", "minutes": 21})).failure.unsure


def test_a_word_that_has_all_its_forms_is_given_no_other():
    atn = grammar(pairs_in(CORPORA / "written/quest-ru/train.jsonl"))
    assert speak(atn, from_json({"type": "found", "item": "potion", "count": 2, "place": "forest"})).failure.unsure


def test_with_no_language_an_offset_teaches_no_wrong_word_for_a_number():
    lessons = pairs_in(CORPORA / "written/calendar-en/train.jsonl")
    atn, time = grammar(lessons), {"hour": 6, "minute": 45}
    assert read(atn, "wake me up at half past nine") is None
    assert "quarter to six" not in (said(atn, {"intent": "alarm", "time": time}) or "")
    assert read(atn, "set an alarm for quarter to nine") == dict(lessons)["set an alarm for quarter to nine"]


def test_the_report_names_the_first_number_that_has_no_word():
    lessons = [(f"wait {word} days", {"days": n}) for n, word in enumerate(["one", "two", "three", "four"], 1)]
    reports = [str(records.learn(course(lessons, language=it)).changes) for it in ("", "en")]
    assert ["no lesson has a word for 5" in it for it in reports] == [True, False]

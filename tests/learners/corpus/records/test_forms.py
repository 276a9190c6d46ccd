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
    assert said(atn, {"type": "found", "item": "potion", "count": 2, "place": "forest"}) == "Вы нашли 2 зелья в лесу."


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


def test_with_no_language_counts_share_a_form_if_every_system_that_fits_the_lessons_says_so():
    forms = {1: "", 21: "", 2: "a", 3: "a", 24: "a", 22: "a", 5: "ov", 7: "ov", 12: "ov", 30: "ov"}
    atn = grammar([(f"{n} fajl{ending} gotovo.", {"files": n}) for n, ending in forms.items()])
    assert [said(atn, {"files": n}) for n in (8, 43)] == ["8 fajlov gotovo.", "43 fajla gotovo."]


def test_an_ordinal_s_ending_is_not_taken_for_a_plural_or_foretold_by_another_number():
    dates = [(3, "1st"), (9, "2nd"), (12, "26th"), (7, "24th"), (7, "9th"), (11, "24th"), (11, "16th"), (12, "5th")]
    names = {3: "March", 7: "July", 9: "September", 11: "November", 12: "December"}
    atn = grammar([(f"Due on {names[m]} {day}.", {"month": m, "day": int(day[:-2])}) for m, day in dates])
    assert said(atn, {"month": 3, "day": 16}) == "Due on March 16th."
    assert [said(atn, {"month": 7, "day": it}) for it in (3, 21)] == [None, None]


def test_an_amount_below_one_is_scaled_as_the_others_are():
    atn = grammar([it for it in pairs_in(CORPORA / "written/charging-hr/train.jsonl") if it[1]["type"] == "billed"])
    assert said(atn, {"type": "billed", "cents": 35, "method": "card"}) == "Naplatili smo 0,35 € s vaše kartice."


def test_a_word_for_a_number_that_was_cut_amiss_is_not_said_and_minutes_end_at_the_hour():
    atn = grammar(pairs_in(CORPORA / "written/flights-de/train.jsonl"))
    assert said(atn, {"type": "delay", "to": "oslo", "minutes": 75}) is None
    assert said(atn, {"type": "delay", "to": "oslo", "minutes": 60}).endswith("um eine Stunde.")


def test_a_second_word_for_a_number_gives_away_an_offset():
    times = {"sju": (7, 0), "nio": (9, 0), "tre": (3, 0), "halv åtta": (7, 30), "halv elva": (10, 30)}
    lessons = [
        (f"{verb} klockan {words}", {"do": verb, "time": {"hour": hour, "minute": minute}})
        for words, (hour, minute) in times.items()
        for verb in ("boka", "avboka")
    ]
    atn = grammar(lessons[1:])
    assert read(atn, "boka klockan halv nio") is None
    assert read(atn, "boka klockan sju") == lessons[0][1]


def test_a_word_that_goes_with_one_number_under_several_keys_is_its_numeral():
    lessons = pairs_in(CORPORA / "written/travel-it/train.jsonl")
    found = records.trace(course(lessons), "anchors")
    assert 'per due persone: Assisi = "Assisi"; due = 2' in found
    assert "persone = " not in found

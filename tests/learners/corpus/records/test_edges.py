"""What stands at the edges of free text and of messages is neither swallowed nor lost."""

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.meaning import from_json
from tests.rig.records import CORPORA, grammar, pairs_in, read, said, written

NOTES = [(f"remind me to {it}", {"text": it}) for it in ("buy stamps", "water the plants", "renew my passport")]


@pytest.mark.parametrize(
    ("sentence", "doubt"),
    [
        ("напомни купить перчатки не в субботу", "whether “не” is part of the text"),
        ("напомни покрасить лавку и полей розу", "whether “полей розу” is a command of its own"),
    ],
)
def test_free_text_that_may_hold_more_than_itself_is_unsure(sentence, doubt):
    assert doubt in understand(written("garden-ru"), sentence).failure.message


def test_a_word_where_a_marker_should_stand_is_not_taken_for_text():
    pairs = [("pay rent", "friday"), ("call mom", "monday"), ("book a cab", "friday"), ("feed the cat", "sunday")]
    atn = grammar(
        [(f"remind me to {text} on {day.title()}", {"text": text, "day": day}) for text, day in pairs] + NOTES
    )
    assert read(atn, "remind me to wash the car on Monday") == {"text": "wash the car", "day": "monday"}
    assert read(atn, "remind me to call dad on Sunday") == {"text": "call dad", "day": "sunday"}
    assert read(atn, "remind me to wash socks not on Friday") is None
    assert read(atn, "remind me to wash socks before Friday") is None
    assert read(atn, "remind me to pay rent except on Friday") is None
    assert read(atn, "remind me to wash socks on Easter") is None


def test_a_number_that_may_be_another_slots_does_not_end_a_text():
    atn = grammar([(f"{it} at {n}", meaning | {"hour": n}) for n, (it, meaning) in enumerate(NOTES, 5)] + NOTES)
    assert read(atn, "remind me to buy 2 tickets") == {"text": "buy 2 tickets"}
    assert "whether “before 10” is part" in understand(atn, "remind me to pay the bill before 10").failure.message
    assert read(grammar(NOTES), "remind me to pay the bill before 10") == {"text": "pay the bill before 10"}


@pytest.mark.parametrize(
    ("name", "sentence"),
    [("workshop-de", "notiere Holz holen nicht für Freitag"), ("calendar-de", "erinnere mich nicht an den Müll")],
)
def test_a_new_negation_at_either_end_of_a_text_is_unsure_with_no_schema(name, sentence):
    atn = grammar(pairs_in(CORPORA / "written" / name / "train.jsonl"))
    assert "whether “nicht” is part of the text" in understand(atn, sentence).failure.message


def test_free_text_alone_is_no_command():
    assert read(written("depot-pl"), "nie ładuj beczek") is None


def trains(city, hour=None):
    return {"type": "train", "to": city.lower()} | ({"hour": hour} if hour else {})


def test_a_full_stop_that_only_some_messages_end_with_is_kept():
    lessons = [(f"Train to {it}", trains(it)) for it in ("Bern", "Oslo", "Rome", "Graz")]
    lessons += [(f"Train to {it} at {n} p.m.", trains(it, n)) for it, n in [("Bern", 3), ("Oslo", 5), ("Rome", 11)]]
    lessons += [(f"Gate {n} is shut.", {"type": "shut", "gate": n}) for n in (4, 12)]
    lessons += [(f"Track {n}", {"type": "track", "track": n}) for n in (2, 7, 15)]
    atn = grammar(lessons)
    assert said(atn, trains("Graz", 8)) == "Train to Graz at 8 p.m."
    assert said(atn, {"type": "shut", "gate": 9}) == "Gate 9 is shut."
    assert said(atn, {"type": "track", "track": 9}) == "Track 9"


def test_a_space_that_parts_items_in_a_script_without_spaces_is_kept():
    names = {"rome": "โรม", "oslo": "ออสโล", "prague": "ปราก", "vienna": "เวียนนา"}

    def route(*via):
        *firsts, last = (names[it] for it in via)
        return "บินผ่าน" + " ".join(firsts) + "และ" * bool(firsts) + last, {"via": list(via)}

    lessons = [route(it) for it in names] + [route("rome", "oslo"), route("vienna", "prague"), route("oslo", "rome")]
    lessons += [route("oslo", "prague", "rome"), route("prague", "rome", "vienna")]
    sentence, meaning = route("vienna", "oslo", "prague")
    [result] = speak(grammar(lessons), from_json(meaning), explain=True).results
    assert result.sentence == sentence
    assert [sentence[it.start : it.end] for it in result.steps if it.word and it.word.meaning] == [
        "เวียนนา",
        "ออสโล",
        "ปราก",
    ]


def test_a_sentence_that_must_be_refused_shows_a_word_that_no_text_ends_with():
    lessons = [it for it in pairs_in(CORPORA / "written/free/aquarium-en/train.jsonl") if it[1]["do"] == "note"]
    sentence = "remind me to dose iron except on Monday"
    assert read(grammar(lessons), sentence)
    atn = grammar(lessons, meaningless=("remind me to buy salt except on Saturday",))
    assert read(atn, sentence) is None
    assert read(atn, "remind me to dose iron tablets on Monday")["text"] == "dose iron tablets"


def test_a_marker_that_says_its_intent_serves_no_other():
    assert read(written("farm-it"), "annaffia l'orto chiudi l'acqua") is None

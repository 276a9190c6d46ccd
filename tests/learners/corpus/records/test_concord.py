"""Commands are said with words that agree as they do in lessons, or are refused."""

import pytest

from arcspeak_server.atn import speak
from arcspeak_server.meaning import from_json
from tests.rig.records import CORPORA, grammar, pairs_in, said, written


@pytest.mark.parametrize(
    ("name", "meaning", "words"),
    [
        ("workshop-de", {"intent": "broken", "tool": "drill", "size": "large"}, "der große Bohrer"),
        ("workshop-de", {"intent": "borrow", "tool": "knife", "size": "new", "days": 5}, "das neue Messer"),
        ("bakery-it", {"intent": "price", "item": "cake", "size": "small"}, "la torta piccola"),
        ("post-tr", {"intent": "send", "from": "izmir", "to": "ankara", "item": "parcel", "count": 3}, "İzmir'den"),
    ],
)
def test_words_agree_with_a_value_that_no_lesson_has_them_with(name, meaning, words):
    assert words in said(written(name), meaning)


def test_a_revised_sentence_is_explained_by_its_own_words():
    meaning = from_json({"intent": "broken", "tool": "drill", "size": "large"})
    [result] = speak(written("workshop-de"), meaning, explain=True).results
    words = [it for it in result.steps if it.word and it.word.text]
    assert any(it.word.guessed for it in words)
    assert [result.sentence[it.start : it.end] for it in words] == [it.word.text for it in words]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("garden-ru", {"intent": "plant", "plant": "apple", "count": 8}),
        ("garden-ru", {"intent": "plant", "plant": "peony", "count": 5}),
        ("bakery-it", {"intent": "order", "item": "focaccia", "count": 3, "size": "medium"}),
    ],
)
def test_a_form_that_no_lesson_shows_is_refused_and_its_words_named(name, meaning):
    failure = speak(written(name), from_json(meaning)).failure
    assert failure.unsure
    assert "goes with" in failure.message


def test_a_word_that_lessons_always_have_after_a_marker_is_not_said_without_one():
    meaning = dict(pairs_in(CORPORA / "written/clinic-cs/dev.jsonl"))["zruš očkování ve čtvrtek"]
    failure = speak(grammar(pairs_in(CORPORA / "written/clinic-cs/train.jsonl")), from_json(meaning)).failure
    assert failure.unsure


def test_a_unit_keeps_to_the_value_that_decides_it():
    meaning = {"azione": "alert", "measure": "humidity", "op": "above", "value": 75, "field": "greenhouse"}
    assert said(written("farm-it"), meaning).endswith("75%")


def test_a_word_keeps_what_always_follows_it_where_all_of_its_kind_do():
    atn = grammar(pairs_in(CORPORA / "written/flats-de/train.jsonl"))
    assert said(atn, {"field": "rooms", "op": "lt", "value": 3.5}) == "weniger als 3,5 Zimmer"


def test_a_part_of_one_value_s_name_is_no_marker_for_another():
    atn = grammar(pairs_in(CORPORA / "written/expenses-fr/train.jsonl"))
    assert "semaine" not in (said(atn, {"intent": "total", "period": "yesterday"}) or "")

"""Commands are said with words that agree, though their lessons are too varied for any table to show which."""

from dataclasses import replace

import pytest

from arcspeak_server.atn import speak
from arcspeak_server.meaning import from_json
from tests.rig.records import said, written


def order(item, qty, size):
    return {"intent": "order", "items": [{"item": item, "qty": qty, "size": size}]}


@pytest.mark.parametrize(
    ("meaning", "words"),
    [
        (order("beer", 1, "medium"), "una cerveza mediana"),
        (order("beer", 7, "small"), "cervezas pequeñas"),
        ({"intent": "price", "item": "coffee", "size": "small"}, "café pequeño"),
    ],
)
def test_a_form_that_no_lesson_has_is_made_to_agree(meaning, words):
    atn = written("bar-es")
    assert words in said(atn, meaning)
    assert words not in (said(replace(atn, clashes={}), meaning) or "")


def test_a_suffix_agrees_across_its_apostrophe():
    assert said(written("post-tr"), {"intent": "price", "to": "konya", "item": "letter"}).startswith("Konya'ya ")


def test_a_revised_sentence_is_explained_by_its_own_words():
    [result] = speak(written("bar-es"), from_json(order("beer", 1, "medium")), explain=True).results
    words = [it for it in result.steps if it.word and it.word.text]
    assert [result.sentence[it.start : it.end] for it in words] == [it.word.text for it in words]
    assert result.confidence < 1


def test_a_clash_that_no_form_cures_is_refused_and_named():
    atn = written("bar-es")
    forms = {key: it._replace(guesses=(), others=()) for key, it in atn.forms.items()}
    clashes = {f"cerveza {it}": 3.0 for it in ("mediano", "medianas")}
    failure = speak(replace(atn, forms=forms, clashes=clashes), from_json(order("beer", 1, "medium"))).failure
    assert "unsure whether “cerveza” goes with “median" in failure.message

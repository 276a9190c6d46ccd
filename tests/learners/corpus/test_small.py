"""A few dozen lessons of languages that inflect, as an author writes them."""

from pathlib import Path

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.learners.corpus.graphs.align.words import _Clitics
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Analogy
from arcspeak_server.meaning import read_meaning
from arcspeak_server.text import Spelling
from tests.reference.scoring import Tally, grammar, rows_in, tallies

SMALL = Path(__file__).parents[2] / "corpora/small"


def learned(name):
    return grammar((row["sentence"], row["meaning"]) for row in rows_in(SMALL / name / "train.jsonl"))


def said(atn, meaning):
    return [it.sentence for it in speak(atn, read_meaning(meaning)).results]


def test_a_preposition_and_a_number_do_not_take_the_place_of_an_article():
    atn = learned("castle-nb")
    [reading] = understand(atn, "Heksen åpnet døren med en nøkkel.").results
    assert ":with (x3 / key :definite -)" in str(reading.meaning)
    heard, spoken = tallies(atn, rows_in(SMALL / "castle-nb/dev.jsonl"))
    assert heard.meets(75, 0) and spoken.meets(60, 4), (heard, spoken)


def test_an_adjective_agrees_with_its_noun_and_is_never_taken_for_one():
    atn = learned("kitchen-it")
    nouns = {"soup": ("una zuppa", "a"), "pizza": ("una pizza", "a"), "plate": ("un piatto", "o")}
    tally = Tally()
    for noun, (words, ending) in nouns.items():
        for adjective, stem in {"cold": "fredd", "hot": "cald", "clean": "pulit", "dirty": "sporc"}.items():
            meaning = f"(e / bring :agent (m / Marco) :patient (n / {noun} :definite - :mod (a / {adjective})))"
            tally.add(said(atn, meaning), [f"Marco porta {words} {stem}{ending}."])
    assert tally.meets(50, 0), tally
    assert not understand(atn, "Marco porta il pulito.").results
    assert not said(atn, "(e / work :agent (m / Marco) :in (c / cold))")
    heads = {word.text for words in atn.classes.values() for word in words}
    assert {"l'", "insalata", "arrosto"} <= heads


@pytest.mark.parametrize(("lexeme", "form"), [("wait", "warten"), ("print", "drucken")])
def test_a_guess_keeps_to_the_letters_that_go_together(lexeme, form):
    he = {"seek": "sucht", "work": "arbeitet", "wait": "wartet", "print": "druckt", "drink": "trinke"}
    we = {"seek": "suchen", "work": "arbeiten"}
    guesses = Analogy([he, we], (), {}).guesses(we, [lexeme])[lexeme]
    assert max(guesses, key=guesses.get) == form and guesses[form] > 3 * sorted(guesses.values())[-2]


def test_a_known_form_is_guessed_for_a_cell_whose_words_end_as_it_does():
    cell, endings = {"heavy": "tungt"}, {("heavy", "tungt"): "t", ("big", "stort"): "t", ("big", "stor"): ""}
    guesses = Analogy([cell, {"big": "stor"}, {"big": "stort"}], (), endings).guesses(cell, ["big"])
    assert list(guesses["big"]) == ["stort"]


def test_words_come_apart_at_the_short_side_of_an_apostrophe_and_not_at_a_fixed_hyphen():
    sentences = ["l'insalata", "un'insalata", "l'arrosto", *["est-ce que"] * 3, "est-il", "dort-il", "mange-il"]
    tokens = [Spelling().tokens(it) for it in sentences]
    starts = [sorted(_Clitics(tokens).starts(it)) for it in tokens]
    assert starts[:4] == [[0, 2], [0, 2], [0, 2], [0, 3]]


def test_no_value_is_made_up_on_the_strength_of_a_doubt():
    meaning = "(e / buy :agent (n / Eleni) :patient (h / hive :number plural :count 2))"
    [reading] = understand(learned("garden-el"), "Η Ελένη αγοράζει δύο κυψέλες.").results
    assert reading.meaning == read_meaning(meaning)

"""The shapes world: the bundled grammars, and grammars learned from random lessons."""

import json
import random

import pytest

from arcspeak_server.atn import from_data, speak, understand
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.corpus import learn
from arcspeak_server.meaning import read_meaning
from tests.reference import shapes
from tests.reference.scoring import shapes_grammar, shapes_rows, tallies
from tests.rig.lessons import GRAMMARS

BUNDLED = {name: from_data(json.loads((GRAMMARS / f"shapes-{name}/atn.json").read_bytes())) for name in ("en", "fr")}


def chain(rng, depth):
    """A meaning whose relative clauses nest exactly so deep."""
    text = ""
    for level in range(depth + 1):
        mine, theirs = rng.sample(["subject", "object"], 2)
        clause = text and f":{mine}-of (r{level} / {rng.choice(shapes.RELATIONS)} :{theirs} {text})"
        quality = f":subject-of (q{level} / {rng.choice(shapes.PROPERTIES)})"
        text = f"(s{level} / {rng.choice(shapes.SHAPES)} :definite {rng.choice('+-')} {quality} {clause})"
    return f"(p / red :subject {text})"


@pytest.mark.parametrize(("source", "target"), [("en", "fr"), ("fr", "en")])
def test_bundled_translation_is_right_to_depth_5_in_every_wording_offered(source, target):
    rng = random.Random(1)
    assert len((GRAMMARS / f"shapes-{source}/lessons.jsonl").read_bytes().splitlines()) <= 80
    for meaning in shapes.meanings(60, 1, depth=2) + [chain(rng, depth) for depth in (3, 4, 5) for _ in range(5)]:
        (reading,) = understand(BUNDLED[source], rng.choice(shapes.wordings(source, meaning)), limit=5).results
        assert reading.meaning == read_meaning(meaning)
        offered = speak(BUNDLED[target], reading.meaning, limit=50, mention=reading.mention).results
        right = shapes.wordings(target, meaning)
        assert offered and {result.sentence for result in offered} <= set(right)


@pytest.mark.parametrize(
    "sentence",
    [
        "Le étoile est petite.",
        "L'étoile est petit.",
        "La croix est au-dessus de le carré.",
        "Un croix est rouge.",
        "Le carré grand est rouge.",
        "Le carré qui est verte est grand.",
    ],
)
def test_french_that_breaks_agreement_is_refused(sentence):
    assert not understand(BUNDLED["fr"], sentence).results


@pytest.mark.parametrize(
    "sentence",
    ["A oval is red.", "An star is red.", "The red small star is red.", "The star is above.", "Star is red."],
)
def test_english_that_breaks_a_rule_is_refused(sentence):
    assert not understand(BUNDLED["en"], sentence).results


@pytest.mark.parametrize("language", shapes.LANGUAGES)
def test_a_hundred_random_lessons_are_enough(language):
    for tally in tallies(shapes_grammar(language, 100, 0), shapes_rows(language, 60)):
        assert tally.meets(90, 3), tally


EXAMPLE = """(p / above :object (s / star :definite + :subject-of (m / small))
    :subject (o / oval :definite -
        :object-of (q / right-of :subject (c / square :definite + :subject-of (g / green)))))"""


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "The small star is below an oval which is to the left of the green square."),
        ("fr", "La petite étoile est au-dessous d'un ovale qui est à gauche du carré vert."),
        ("de", "Der kleine Stern ist unter einer Ellipse, die links von dem grünen Quadrat ist."),
        ("ja", "その小さい星はその緑の四角の左にある一つの楕円の下にあります。"),
        ("ru", "Эта маленькая звезда под одним овалом, который слева от этого зелёного квадрата."),
    ],
)
def test_the_reference_words_a_meaning(language, sentence):
    assert sentence in shapes.wordings(language, EXAMPLE)
    assert not shapes.wordings(language, EXAMPLE.replace("star", "red"))


def test_a_sentence_needs_the_verb_that_a_modifier_can_do_without():
    assert not understand(BUNDLED["en"], "The square red.").results


@pytest.mark.parametrize(
    ("language", "seed", "meaning"),
    [
        ("de", 1, "(p / blue :subject (s / oval :definite -))"),
        ("ru", 4, "(r / above :subject (s / star :definite -) :object {circle})"),
        ("ja", 13, "(r / above :subject {circle} :object (s / cross :definite +))"),
    ],
)
def test_a_function_word_that_few_lessons_have_with_one_neighbour_keeps_its_slot(language, seed, meaning):
    """These have "eine" only before an adjective, "одна" only with one noun, and the cross only as the topic."""
    meaning = meaning.format(circle="(c / circle :definite +)")
    atn = learn(Course(tuple(Lesson(it, read_meaning(own)) for it, own in shapes.lessons(language, 40, seed)))).atn
    said = [it.sentence for it in speak(atn, read_meaning(meaning), limit=4).results]
    assert said and set(said) == set(shapes.wordings(language, meaning))

"""What lowers a lenient reading's confidence, and how the grammar's own readings are weighed against it."""

import copy
from dataclasses import replace
from itertools import product

import pytest

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Pair, Word, understand
from arcspeak_server.learners import Learned, Lesson
from arcspeak_server.lenient import understand_leniently
from arcspeak_server.lenient.model import Performance
from arcspeak_server.meaning import OBJECT, Link, from_json, to_json
from tests.reference.loose_lessons import Reading, drink, made

PLAIN = "um cancel the coffee for Ana thanks"


@pytest.mark.parametrize(
    "sentence",
    [
        "don't cancel the coffee for Ana",
        "cancelma the coffee for Ana",
        "never get 3 tea for Ana",
        "get 3 tea or coffee for Ana",
        "cancel the 4 coffee for Ana",
        "get 3 tea for Ana , cancel",
        "get 3 tea for",
        "get < 3 tea for Ana",
        "what is the capital of Peru",
    ],
)
def test_a_near_miss_has_a_low_confidence(drinks, sentence):
    assert drinks.confidence(sentence) < 0.5 < 0.9 < drinks.confidence(PLAIN)


def test_a_sentence_with_no_known_word_gets_the_strict_failure(drinks):
    assert drinks.answer("zorp blick").failure.unknown_words == ("zorp", "blick")


def test_readings_are_distinct_and_their_confidences_fall_and_add_up_to_less_than_one(drinks):
    results = drinks.answer("cancel 3 tea or coffee for Bo", limit=3).results
    confidences = [result.confidence for result in results]
    assert len({result.meaning for result in results}) == len(results) > 1
    assert confidences == sorted(confidences, reverse=True) and sum(confidences) < 1


def test_a_lesson_is_no_guess_and_has_spans(drinks):
    sentence, meaning, *_ = drinks.course.lessons[0]
    result = drinks.first(sentence)
    assert (result.meaning, result.guesses, result.confidence) == (meaning, (), 1)
    assert to_json(meaning)["who"] in [sentence[span.start : span.end] for span in result.spans]


def test_null_lessons_and_noes_reach_sentences_like_them(drinks):
    wrong = Lesson("Ana wants no tea", drinks.first("Ana wants no tea").meaning)
    taught = Reading(drinks.course.lessons, meaningless=("don't cancel the tea for Ana",), refused=(wrong,))
    assert drinks.answer("don't get 2 coffee for Boro").results
    assert "taught as meaning nothing" in taught.answer("don't get 2 coffee for Boro").failure.message
    assert wrong.meaning not in [result.meaning for result in taught.answer(wrong.sentence, limit=20).results]
    before = drinks.first("Boro wants no coffee")
    (after,) = [it for it in taught.answer(before.sentence, limit=20).results if it.meaning == before.meaning]
    assert after.confidence < before.confidence / 2 and "was judged not to mean that" in after.guesses[-1]
    assert taught.confidence(PLAIN) == drinks.confidence(PLAIN)


def cancelling(does):
    """A learner whose one network reads "[filler] cancel the DRINK for NAME [filler]", and says that it `does` that."""

    def learn(course, **_):
        def word(state, name, role=""):
            return Arc(state, Kind.WORD, state + 1, name, Action(Act.ATTRIBUTE, Link(role)) if role else Action())

        names = {to_json(lesson.meaning)["who"] for lesson in made(drink, 90, 1)}
        classes = {
            "FILLER": tuple(map(Word, ["", "please", "um", "okay", "thanks", "right away"])),
            "DO": (Word("cancel the", f'"{does}"'), Word("scrap that", f'"{does}"')),
            "DRINK": tuple(Word(it, f'"{it}"') for it in ("tea", "coffee", "hot chocolate")),
            "FOR": (Word("for"), Word(", it was for")),
            "WHO": tuple(Word(it, f'"{it}"') for it in sorted(names)),
        }
        arcs = [
            word(1, "FILLER"),
            word(2, "DO", "do"),
            word(3, "DRINK", "drink"),
            word(4, "FOR"),
            word(5, "WHO", "who"),
        ]
        start = Arc(0, Kind.JUMP, 1, action=Action(Act.CONCEPT, value=OBJECT))
        return Learned(Atn("S", {"S": (start, *arcs, word(6, "FILLER"), Arc(7, Kind.POP))}, classes))

    return learn


def with_grammar(reading, atn, performance):
    other = copy.copy(reading)
    other.atn, other.model = atn, replace(reading.model, performance=performance)
    return other


def test_a_strict_reading_comes_first_unless_the_trials_show_it_to_be_wrong_more_often(drinks):
    muddled = Reading(drinks.course.lessons, cancelling("Order"))
    assert to_json(understand(muddled.atn, PLAIN).results[0].meaning)["do"] == "Order"
    assert muddled.json(PLAIN)["do"] == "Cancel" and muddled.first(PLAIN).guesses
    lesson = next(it for it in drinks.course.lessons if understand(muddled.atn, it.sentence).results)
    assert muddled.model.performance.outdone and not muddled.first(lesson.sentence).guesses
    untried = with_grammar(drinks, muddled.atn, Performance()).first(PLAIN)
    assert (to_json(untried.meaning)["do"], untried.guesses) == ("Order", ()) and untried.confidence < 0.9
    sound = with_grammar(drinks, cancelling("Cancel")(None).atn, Performance()).first(PLAIN)
    assert (sound.guesses, sound.confidence) == ((), 1)
    assert [PLAIN[span.start : span.end] for span in sound.spans] == ["cancel the", "coffee", "Ana"]


def test_a_refusal_tells_against_a_guess_if_the_grammar_reads_nearly_everything(drinks):
    order = "get 3 tea for Ana"
    trusted = with_grammar(drinks, cancelling("Cancel")(None).atn, Performance())
    assert trusted.json(order) == drinks.json(order) and trusted.confidence(order) < 0.9 < drinks.confidence(order)


def test_a_tidy_grammar_does_not_ask_for_its_model_to_read_strictly():
    atn = cancelling("Cancel")(None).atn
    assert understand_leniently(atn, PLAIN, pytest.fail, tidy=True).results


def test_a_mended_reading_keeps_to_the_schema_and_to_the_verdicts(drinks):
    slip = "cancel teh tea for Ana"
    assert "read" in with_grammar(drinks, cancelling("Cancel")(None).atn, Performance()).first(slip).guesses[0]
    juggling = with_grammar(drinks, cancelling("Juggle")(None).atn, Performance())
    juggling.model = replace(juggling.model, schema_text='{"properties": {"do": {"enum": ["Order", "Cancel"]}}}')
    assert [to_json(it.meaning)["do"] for it in juggling.answer(slip, limit=9).results].count("Juggle") == 0
    assert juggling.json(slip)["do"] == "Cancel"
    refuted = Pair(slip, from_json({"do": "Cancel", "drink": "tea", "who": "Ana"}))
    judged = with_grammar(drinks, replace(cancelling("Cancel")(None).atn, refuted=(refuted,)), Performance())
    assert refuted.meaning not in [result.meaning for result in judged.answer(slip, limit=9).results]


def test_a_word_that_only_ever_denied_a_topping_is_doubted_before_anything_else():
    toppings, lessons = ["ham", "olives", "onions", "tuna", "corn"], []
    for number, (size, one, other) in enumerate(product(["small", "large"], toppings, toppings[1:] + toppings[:1])):
        sentence, meaning = f"i want a {size} pizza with {one}", {"do": "order", "size": size, "with": one}
        if number % 6 == 1 and one != other:
            sentence, meaning = f"{sentence} but i do not want {other}", meaning | {"without": other}
        elif number % 6 == 2:
            sentence, meaning = f"{sentence} but i do not want it thin", meaning | {"not_crust": "thin"}
        lessons.append(Lesson(f"{sentence} {['please', 'thanks', 'now', 'ok'][number % 4]}", from_json(meaning)))
    pizzas = Reading(lessons)
    assert pizzas.confidence("i do not want a large pizza with ham please") < 0.5
    assert pizzas.confidence("i want a large pizza with ham but i do not want corn please") > 0.7

"""Reading loosely worded sentences into JSON records."""

import copy
import json
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from arcspeak_server.learners import Lesson
from arcspeak_server.lenient.records.forward_backward import Batch, Potentials
from arcspeak_server.lenient.records.lattices import ROWS_PER_WORD, Lattice, Source
from arcspeak_server.meaning import from_json, to_json
from arcspeak_server.meaning.json_notation import pointer_to
from arcspeak_server.meaning.schema import induce_schema
from tests.reference.loose_lessons import FILLINGS, Reading, drink, lunch, made

WORDS = {
    "tuna": {"with": "tuna"},
    "jumbo": {"size": "large"},
    "rye": {"bread": "rye"},
    "sour dough": {"bread": "sourdough"},
}


@pytest.fixture(scope="module")
def lunches():
    return Reading(made(lunch, 90, 1) + tuple(Lesson(text, from_json(it)) for text, it in WORDS.items()))


def test_flat_records_are_found_in_new_sentences(drinks):
    assert drinks.share_right(made(drink, 60, 2)) >= 0.95


def test_nested_records_are_found_in_new_sentences(lunches):
    assert lunches.share_right(made(lunch, 60, 2)) >= 0.9


def test_any_jumble_is_read_into_the_shape_of_the_lessons(lunches):
    rng = random.Random(1)
    words = " ".join(lesson.sentence for lesson in lunches.course.lessons).split() + ["zorp", "2.5", "-"] * 20
    types = {"item": str, "count": int, "size": str, "bread": str, "with": list, "without": list}
    answers = [lunches.answer(" ".join(rng.choices(words, k=rng.randint(1, 9))), limit=3) for _ in range(60)]
    records = [to_json(result.meaning) for answer in answers for result in answer.results]
    assert len(records) > 60 and all(record.keys() == {"items"} for record in records)
    for item in (item for record in records for item in record["items"]):
        assert item.keys() >= {"item", "count"} and all(type(value) is types[key] for key, value in item.items())


def test_a_script_without_spaces_is_learned_as_well():
    def unspaced(lesson):
        def written(text):
            return "".join(w if w.isdigit() else "".join(chr(0x4E00 + ord(c)) for c in w[:3]) for w in text.split())

        meaning = to_json(lesson.meaning)
        return Lesson(written(lesson.sentence), from_json(meaning | {"who": written(meaning["who"].split()[0])}))

    taught, new = ([unspaced(it) for it in made(drink, n, n) if "son" not in it.sentence] for n in (70, 40))
    assert Reading(taught).share_right(new) >= 0.85


def test_new_names_and_numbers_are_copied_and_every_guess_is_named(drinks):
    result = drinks.first("get 250 coffees for Zoé Quill thanks")
    assert to_json(result.meaning) == {"do": "Order", "count": 250, "drink": "coffee", "who": "Zoé Quill"}
    assert {"took 'Zoé Quill' as a new value of :who", 'guessed :do "Order"'} <= set(result.guesses)
    assert "skipped 'jack-o-lantern'" in drinks.first("jack-o-lantern cancel the tea for Ana").guesses


def test_a_new_name_is_not_taken_for_a_known_one_that_is_spelt_like_it(drinks):
    assert drinks.json("cancel the tea for Dovisa")["who"] == "Dovisa"


def test_a_negation_with_nothing_to_negate_lowers_the_confidence(lunches):
    assert lunches.confidence("i want 2 wrap but no ham") > 0.9 > 0.5 > lunches.confidence("i want no wrap")


def test_each_value_has_its_span(lunches):
    sentence = "2 Subs with ham and egg and 3 wrap but no red  onion"
    result = lunches.first(sentence)
    assert {pointer_to(result.meaning, node, role): sentence[start:end] for start, end, node, role in result.spans} == {
        "/items/0/count": "2",
        "/items/0/item": "Subs",
        "/items/0/with/0": "ham",
        "/items/0/with/1": "egg",
        "/items/1/count": "3",
        "/items/1/item": "wrap",
        "/items/1/without/0": "red  onion",
    }


@pytest.mark.parametrize(
    ("sentence", "more"),
    [
        ("2 wrap with tuna", {"with": ["tuna"]}),
        ("2 wrap without tuna", {"without": ["tuna"]}),
        ("2 jumbo wrap", {"size": "large"}),
        ("2 sour dough wrap with ham", {"bread": "sourdough", "with": ["ham"]}),
    ],
)
def test_vocabulary_serves_its_key_and_those_like_it_even_if_no_sentence_has_the_key(lunches, sentence, more):
    assert lunches.json(sentence) == {"items": [{"item": "wrap", "count": 2} | more]}


def test_a_schema_and_a_language_add_values_and_set_bounds():
    fillings = {"type": "array", "items": {"enum": [*FILLINGS, "smoked_salmon"]}}
    properties = {"item": {"enum": ["roll", "wrap"]}, "count": {"type": "integer", "minimum": 1, "maximum": 30}}
    properties |= {"with": fillings, "without": fillings, "size": {"enum": ["small", "large"]}}
    item = {"type": "object", "properties": properties, "required": ["item", "count"]}
    schema = {"type": "object", "properties": {"items": {"type": "array", "items": item}}, "required": ["items"]}
    reading = Reading(made(lunch, 50, 1), schema=json.dumps(schema), language="en")
    wanted = {"items": [{"item": "wrap", "count": 21, "with": ["smoked_salmon"]}]}
    assert reading.json("twenty-one wrap with smoked salmon") == wanted
    for sentence in "99 wrap with ham", "0 roll", "ham", "2 wrap with jam":
        results = reading.answer(sentence, limit=9).results
        assert all(reading.model.schema.accepts(to_json(it.meaning)) and it.confidence < 0.5 for it in results)


def test_a_key_that_takes_only_taught_values_copies_no_new_one():
    schema = {"type": "object", "properties": {"who": {"type": "string", "x-vocabulary": True}}}
    reading = Reading(made(drink, 20, 1), schema=json.dumps(schema))
    assert reading.answer("get 2 tea for Ana").results and not reading.answer("get 2 tea for Zoé").results


def test_a_whole_amount_with_decimals_is_a_whole_number():
    paid = {"3.00": 3, "4.50": 4.5, "12.00": 12, "0.99": 0.99, "7.25": 7.25}
    reading = Reading(Lesson(f"i paid {text}", from_json({"do": "log", "sum": it})) for text, it in paid.items())
    assert reading.first("i paid 8.00").meaning == from_json({"do": "log", "sum": 8})


def test_an_amount_is_read_in_the_unit_that_the_lessons_keep():
    prices = {"3": 300, "4.50": 450, "12": 1200, "0.99": 99, "7": 700, "20": 2000}
    frames = ["i paid {} today", "that was {}", "log {} please"]
    reading = Reading(
        Lesson(it.format(text), from_json({"do": "log", "cents": prices[text]})) for it in frames for text in prices
    )
    assert reading.json("i paid 8.15 please") == {"do": "log", "cents": 815}


def test_the_chances_are_those_of_counting_every_path():
    rng, labels = random.Random(1), 3
    lattices, arcs = [], []
    for length in 4, 2:
        own = [
            (start, end, label) for start in range(length) for end in range(start + 1, length + 1) for label in (0, 1)
        ]
        arcs.append(sorted(rng.sample(own, len(own) * 2 // 3)))
        columns = (
            *np.array(arcs[-1]).T[:2],
            np.arange(len(arcs[-1])),
            np.array(arcs[-1])[:, 2],
            np.zeros(len(arcs[-1]), int),
        )
        lattices.append(Lattice(length, [[]] * (ROWS_PER_WORD * length + len(arcs[-1])), *columns, {}, []))
    sizes = sum(len(it.rows) for it in lattices), len(Source), labels
    scores = Potentials(*(np.random.default_rng(size).normal(size=(size, labels)).astype(np.float32) for size in sizes))
    batch = Batch(lattices, labels)
    arc_scores = iter(batch.arc_scores(scores))
    chances, totals = batch.chances(scores, batch.arc_scores(scores))

    def paths(own, done):
        yield []
        yield from ([arc, *rest] for arc in own if arc[0] >= done for rest in paths(own, arc[1]))

    expected, skips = [], iter(scores.rows[::ROWS_PER_WORD])
    for lattice, own, total in zip(lattices, arcs, totals, strict=True):
        worth, skip = {arc: next(arc_scores) for arc in own}, np.array([next(skips) for _ in range(lattice.length)])
        weights = {}
        for path in paths(own, 0):
            steps = pairwise([(0, 0, -1), *path, (lattice.length, 0, -1)])
            between = sum(scores.moves[old[2], new[2]] + skip[old[1] : new[0], new[2]].sum() for old, new in steps)
            weights[tuple(path)] = np.exp(between + sum(map(worth.get, path)) - total)
        assert sum(weights.values()) == pytest.approx(1, abs=1e-4)
        expected += [sum(weight for path, weight in weights.items() if arc in path) for arc in own]
    assert chances.arcs == pytest.approx(expected, abs=1e-4)


def test_with_no_schema_given_a_guess_keeps_to_the_induced_one_but_for_new_names(drinks):
    induced = induce_schema((it.sentence, to_json(it.meaning)) for it in drinks.course.lessons)
    learned = copy.copy(drinks)
    learned.atn = replace(drinks.atn, schema=json.dumps(induced.source), induced=True)
    rng, words = random.Random(1), " ".join(it.sentence for it in drinks.course.lessons).split()
    jumbles = [" ".join(rng.choices(words, k=rng.randint(2, 8))) for _ in range(60)]

    def fits(reading):
        return [induced.accepts(to_json(it.meaning)) for own in jumbles for it in reading.answer(own, limit=3).results]

    assert not all(fits(drinks))
    assert len(fits(learned)) > 40 and all(fits(learned))
    assert learned.json("um get 3 tea for Zoé")["who"] == "Zoé"

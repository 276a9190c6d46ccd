"""Cues, learned from lessons of our own that are worded as loosely as people's, and lenient understanding by them."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from arcspeak_server.atn import Arc, Atn, Kind, Pair, from_data, to_data, understand
from arcspeak_server.atn.lenient import understand_leniently
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus import learn
from arcspeak_server.learners.cues import learn_cues
from arcspeak_server.learners.protocol import Course, Lesson
from arcspeak_server.meaning import from_json, read_penman, to_json
from arcspeak_server.text import learn_spelling
from tests.reference import shapes
from tests.reference.random_meanings import random_json, random_meaning

DRINKS = {"tea": ["tea", "cuppa"], "coffee": ["coffee", "espresso"], "hot chocolate": ["hot chocolate", "cocoa"]}
NAMES = [start + end for start in ("An", "Bor", "Cyd", "Dov", "El", "Fen") for end in ("a", "o", "is", "ek")]
ORDERS = ["get {n} {d} for {w}", "{w} wants {d} , make it {n}", "could we have {d} times {n} for {w}"]
CANCELS = ["cancel the {d} for {w}", "{w} no longer wants {d}", "scrap that {d} , it was for {w}"]
FILLERS = ["", "", "", "please", "um", "okay", "thanks", "right away"]


def order(rng):
    drink, count, who = rng.choice(sorted(DRINKS)), rng.randint(1, 9), rng.choice(NAMES)
    who += f" {rng.choice(NAMES)}son" * (rng.random() < 0.3)
    frame = rng.choice(ORDERS + CANCELS)
    words = frame.format(n=count, d=rng.choice(DRINKS[drink]), w=who)
    meaning = {"do": "Order", "count": count} if frame in ORDERS else {"do": "Cancel"}
    sentence = f"{rng.choice(FILLERS)} {words} {rng.choice(FILLERS)}".strip()
    return Lesson(sentence, from_json(meaning | {"drink": drink, "who": who}))


def person(rng, depth):
    """Relations are worded in either order, and no word says `member`."""
    if not depth:
        name = rng.choice(NAMES[:6])
        return name, f'(p / member :name "{name}")'
    words, inner = person(rng, depth - 1)
    relation, noun = rng.choice([("boss", "boss"), ("boss", "manager"), ("friend", "pal"), ("doctor", "doctor")])
    words = f"{words}'s {noun}" if depth == 1 and rng.random() < 0.5 else f"the {noun} of {words}"
    return words, f"(r{depth} / {relation} :whose {inner})"


def question(rng, depth=None):
    words, inner = person(rng, rng.randint(0, 2) if depth is None else depth)
    concept, frame = rng.choice([("age", "how old is {}"), ("age", "tell me the age of {}"), ("home", "where is {}")])
    return Lesson(f"{frame.format(words)} {rng.choice(FILLERS)}".strip(), read_penman(f"(q / {concept} :who {inner})"))


def made(maker, count, seed):
    rng = random.Random(seed)
    return [maker(rng) for _ in range(count)]


def by_rote(lessons):
    """A grammar whose networks have learned nothing."""
    spelling = learn_spelling(lesson.sentence for lesson in lessons)
    return Atn("S", {"S": (Arc(0, Kind.POP),)}, {}, spelling, tuple(Pair(*lesson[:2]) for lesson in lessons))


def cued(lessons):
    atn = by_rote(lessons)
    return replace(atn, cues=learn_cues(lessons, atn))


def first(atn, sentence):
    return understand_leniently(atn, sentence).results[0]


def share_right(atn, lessons):
    answers = [(understand_leniently(atn, lesson.sentence).results, lesson.meaning) for lesson in lessons]
    return sum(bool(results) and results[0].meaning == meaning for results, meaning in answers) / len(lessons)


@pytest.fixture(scope="module")
def orders():
    return from_data(json.loads(json.dumps(to_data(cued(made(order, 90, 1))))))


@pytest.fixture(scope="module")
def questions():
    return cued(made(question, 80, 1))


def test_flat_meanings_are_found_in_new_sentences(orders):
    assert share_right(orders, made(order, 60, 2)) >= 0.9


def test_trees_are_found_in_new_sentences_and_at_depths_never_taught(questions):
    assert share_right(questions, made(question, 40, 2)) >= 0.9
    assert share_right(questions, made(lambda rng: question(rng, 3), 20, 3)) >= 0.7


def test_a_script_without_spaces_is_learned_as_well():
    def unspaced(lesson):
        def written(text):
            return "".join(w if w.isdigit() else "".join(chr(0x4E00 + ord(c)) for c in w[:3]) for w in text.split())

        meaning = to_json(lesson.meaning)
        return Lesson(written(lesson.sentence), from_json(meaning | {"who": written(meaning["who"].split()[0])}))

    taught, new = ([unspaced(it) for it in made(order, n, n) if "son" not in it.sentence] for n in (80, 40))
    assert share_right(cued(taught), new) >= 0.8


def test_new_names_and_numbers_are_copied_and_every_guess_is_named(orders):
    result = first(orders, "get 250 coffees for Zoé Quill kindly thanks")
    assert to_json(result.meaning)["count"] == 250
    assert "read 'coffees' as :drink \"coffee\"" in result.guesses
    result = first(orders, "blimey cancel the tea for Zoé")
    assert to_json(result.meaning) == {"do": "Cancel", "drink": "tea", "who": "Zoé"}
    assert "took 'Zoé' as a new value of :who" in result.guesses
    assert "skipped 'blimey'" in result.guesses
    assert result.confidence <= 0.8


def test_confidence_tells_a_plain_request_from_one_about_something_else(orders):
    assert first(orders, "um cancel the coffee for Ana thanks").confidence > 0.5
    for sentence in ("what is the capital of Peru", "open the pod bay doors"):
        assert all(result.confidence < 0.3 for result in understand_leniently(orders, sentence).results)
    assert understand_leniently(orders, "zorp blick").failure.unknown_words == ("zorp", "blick")


def test_readings_are_distinct_and_their_confidences_fall_and_add_up_to_less_than_one(orders):
    results = understand_leniently(orders, "tea for Bo", limit=5).results
    confidences = [result.confidence for result in results]
    assert len({result.meaning for result in results}) == 5
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) < 1


def test_a_lesson_is_no_guess_and_a_refuted_pair_is_never_given(orders):
    sentence, meaning = orders.rote[0]
    assert first(orders, sentence)[1:] == understand(orders, sentence).results[0][1:]
    sentence = "do cancel the coffee for Ana"
    meaning = first(orders, sentence).meaning
    judged = replace(orders, refuted=(Pair(sentence, meaning),))
    assert meaning not in [result.meaning for result in understand_leniently(judged, sentence, limit=20).results]


def test_a_strict_reading_is_unmarked_but_does_not_win_against_the_cues(questions):
    def networks(asking):
        taught = [
            Lesson(f"{frame} {name}", read_penman(f'(q / {concept} :who (p / member :name "{name}"))'))
            for frame, concept in asking.items()
            for name in NAMES[:6]
        ]
        return replace(learn(Course(tuple(taught))).atn, cues=questions.cues)

    sound = first(networks({"how old is": "age", "where is": "home"}), "where is Ana")
    assert (sound.meaning.concepts[0], sound.guesses) == ("home", ())
    muddled = networks({"how old is": "home", "where is": "age"})
    assert understand(muddled, "where is Ana").results[0].meaning.concepts[0] == "age"
    assert first(muddled, "where is Ana").meaning == sound.meaning
    assert first(muddled, "where is Ana").guesses
    newer = networks({"how old is": "age", "where is": "whereabouts"})
    assert first(newer, "where is Ana").meaning.concepts[0] == "whereabouts"


def test_tidy_lessons_need_no_cues():
    lessons = tuple(Lesson(sentence, read_penman(meaning)) for sentence, meaning in shapes.lessons("en", 80, 1))
    assert learn(Course(lessons)).atn.cues == {}


def test_cues_depend_only_on_the_set_of_lessons():
    lessons = made(order, 6, 4) + made(question, 6, 4)
    script = (
        "import json, runpy, sys; t = runpy.run_path(sys.argv[1]);"
        "print(json.dumps(t['cued']((t['made'](t['order'], 6, 4) + t['made'](t['question'], 6, 4))[::-1]).cues))"
    )
    env = {"PYTHONHASHSEED": "7", "PYTHONPATH": ":".join(sys.path)}
    other = subprocess.run([sys.executable, "-c", script, __file__], env=env, capture_output=True, check=True)
    assert other.stdout.decode().strip() == json.dumps(cued(lessons).cues) != "{}"


def test_learning_can_be_cancelled_in_every_stage():
    lessons = made(order, 8, 4)
    stages = {}
    learn_cues(lessons, by_rote(lessons), lambda stage, done, total: stages.setdefault(stage, done <= total))
    assert len(stages) >= 5 and all(stages.values())
    for last in stages:

        def cancel(stage, done, total, last=last):
            if stage == last:
                raise TimeoutError

        with pytest.raises(TimeoutError):
            learn_cues(lessons, by_rote(lessons), cancel)


@pytest.mark.parametrize("seed", range(2))
def test_lessons_of_any_shape_are_learned_and_give_well_formed_meanings(seed):
    rng = random.Random(seed)
    words = ["a", "b", "cc", "1", "-", "2.5", "猫", "É", '"', "_", "x y"]

    def sentence():
        return " ".join(rng.choices(words, k=rng.randint(1, 6)))

    meanings = [from_json({"it": random_json(rng, 1)}) for _ in range(6)]
    meanings += [random_meaning(rng, rng.randint(1, 4), extra_edges=number % 4 // 3) for number in range(8)]
    atn = cued([Lesson(sentence(), meaning) for meaning in meanings])
    assert atn.cues
    for _ in range(8):
        for result in understand_leniently(atn, sentence(), limit=3).results:
            assert read_penman(str(result.meaning)) == result.meaning == from_json(to_json(result.meaning))


@pytest.mark.parametrize(
    "damage",
    [
        {"counts": {}},
        {"counts": {"": {"^": {"x": "many"}}}},
        {"weights": {"*": [10**6, 1]}},
        {"weights": {"*": [0, "heavy"]}},
        {"styles": {"=who": ["shouted"]}},
        {"implied": {"=who": ['"unclosed']}},
        {"words": []},
    ],
)
def test_damaged_cues_get_a_clear_error(orders, damage):
    with pytest.raises(InvalidInputError, match="cues are malformed|bad escape"):
        understand_leniently(replace(orders, cues=orders.cues | damage), "tea for Bo")

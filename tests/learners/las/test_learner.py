import itertools
import random

import pytest

from arcspeak_server.atn import speak, understand, validate
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.bracket import Sense
from arcspeak_server.learners.las import learn, read_word_list
from arcspeak_server.meaning import read_penman, unfold
from tests.reference.random_meanings import damaged, random_meaning

NAMES = "nouns: John, Mary, Fred, Jane, Alice\n" + "".join(
    f"{name} = {name}\n" for name in ("John", "Mary", "Fred", "Jane", "Alice")
)
WORDS = NAMES + "kicked = kick\namused = amuse\nran = run\nquickly = quick"
TWO = [
    ("John kicked Mary", "(p / kick :subject (a / John) :object (b / Mary))"),
    ("Fred amused Jane", "(p / amuse :subject (a / Fred) :object (b / Jane))"),
]
WORD_LIST = """# French
Nouns: star, "ice cream"
étoile, astre = star   # synonyms
glace = "ice cream"
glace = mirror
la = :definite +
units: qui est
spelling: de le = du
"""


def learned(lessons, words=""):
    return learn(Course(tuple(Lesson(sentence, read_penman(text)) for sentence, text in lessons), words))


def accepted(atn, words, length):
    sentences = map(" ".join, itertools.product(words.split(), repeat=length))
    return {sentence for sentence in sentences if understand(atn, sentence).results}


def test_two_three_word_sentences_give_eight():
    expected = set(map(" ".join, itertools.product(["John", "Fred"], ["kicked", "amused"], ["Mary", "Jane"])))
    assert accepted(learned(TWO, WORDS).atn, "John Fred kicked amused Mary Jane", 3) == expected


def test_alice_ran_quickly_gets_its_own_path():
    atn, changes = learned(
        [*TWO, ("Alice ran quickly", "(p / run :subject (a / Alice) :subject-of (q / quick))")], WORDS
    )
    sentences = accepted(atn, "John Fred Alice kicked amused ran Mary Jane quickly", 3)
    assert len(sentences) == 9
    assert "Alice ran quickly" in sentences
    assert "class widened" not in [change.kind for change in changes if change.lesson == 2]


@pytest.mark.parametrize("meaning", ["(x / {} :subject-of (p / {}))", "(p / {1} :subject (x / {0}))"])
def test_the_latin_pair_overgeneralizes(meaning):
    words = "nouns: farmer, lieutenant\nagricola = farmer\nlegatus = lieutenant\nlonga = tall\nbonus = good"
    lessons = [
        ("agricola longa", meaning.format("farmer", "tall")),
        ("legatus bonus", meaning.format("lieutenant", "good")),
    ]
    atn = learned(lessons, words).atn
    assert speak(atn, read_penman(meaning.format("farmer", "good"))).results[0].sentence == "agricola bonus"
    assert speak(atn, read_penman(meaning.format("lieutenant", "tall"))).results[0].sentence == "legatus longa"


@pytest.mark.parametrize("words", ["", NAMES + "borrowed = borrow\nreturned = return\nmower = mower"])
def test_a_respectively_lesson_is_refused_with_its_sentence(words):
    scene = "(b / borrow :subject (j / John) :object (m / mower :object-of (r / return :subject (f / Fred))))"
    lessons = [
        ("John borrowed the mower", "(b / borrow :subject (j / John) :object (m / mower))"),
        ("Fred returned the mower", "(b / return :subject (j / Fred) :object (m / mower))"),
        ("Fred borrowed the mower", "(b / borrow :subject (j / Fred) :object (m / mower))"),
        ("John and Fred borrowed and returned, respectively, the mower", scene),
    ]
    with pytest.raises(InvalidInputError, match="John and Fred.*graph deformation condition"):
        learned(lessons, words)


def test_only_the_prototype_structure_is_learned_and_the_rest_is_reported():
    atn, changes = learned([("John ran", "(p / run :speed 3 :subject (a / John :subject-of (t / tall)))")], WORDS)
    assert understand(atn, "John ran").results[0].meaning == read_penman("(p / run :subject (a / John))")
    assert [c.description for c in changes if c.kind == "left out"] == ["the sentence does not say: tall, :speed 3"]


def test_words_may_name_attributes_or_have_two_meanings_in_text_without_spaces():
    words = "这 = :near +\n那 = :near -\n老鼠 = mouse\n猫 = cat\n大 = big\n大 = old"
    atn = learned(
        [
            ("这老鼠很大", "(p / big :subject (x / mouse :near +))"),
            ("那猫很大", "(p / old :subject (x / cat :near -))"),
        ],
        words,
    ).atn
    assert speak(atn, read_penman("(p / old :subject (x / mouse :near -))")).results[0].sentence == "那老鼠很大"
    assert len(understand(atn, "这猫很大", limit=5).results) == 2


def test_a_grammar_with_no_lessons_is_valid_and_understands_nothing():
    atn = learned([], WORDS).atn
    validate(atn)
    assert understand(atn, "John").failure


def test_any_lesson_that_keeps_the_condition_is_understood_and_spoken_whatever_is_merged_later():
    def wording(meaning, tree, node):
        parts = [wording(meaning, tree, child) for _, child in tree.children[node]] + [meaning.concepts[node]]
        parts += ["yes" for _ in tree.attributes[node]] + rng.sample(["um", "er"], rng.random() < 0.2)
        return " ".join(rng.sample(parts, len(parts)))

    rng = random.Random(1)
    words = "nouns: a, b\na = a\nb = b\nc = c\nd = d\nyes = :subject +"
    for _ in range(25):
        meanings = [random_meaning(rng, rng.randint(1, 4), 0, "abcd", ["subject"], ["+"]) for _ in range(8)]
        lessons = [Lesson(wording(meaning, unfold(meaning), 0), meaning) for meaning in meanings]
        atn = learn(Course(tuple(lessons), words)).atn
        validate(atn)
        for sentence, meaning, _, _ in lessons:
            assert meaning in [result.meaning for result in understand(atn, sentence, limit=100).results]
            assert speak(atn, meaning).results


def test_the_word_list():
    words = read_word_list("\ufeff" + WORD_LIST.replace("\n", "\r\n"))
    assert words.nouns == {"star", "ice cream"}
    assert words.contractions == [("de le", "du")]
    assert words.senses == {
        "étoile": [Sense("star")],
        "astre": [Sense("star")],
        "glace": [Sense("ice cream"), Sense("mirror")],
        "la": [Sense("+", "definite")],
        "qui est": [],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = b\nrouge red", "line 2: expected 'word = concept'"),
        ("a =", "line 1: expected"),
        ("= b", "a word is missing"),
        ("a = ice cream", "not one concept"),
        ("nouns: square circle", "not one concept"),
        ("nouns: sqare\nsquare = square", "no word names the noun concept 'sqare'"),
    ],
)
def test_a_bad_word_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_word_list(text)


def test_a_damaged_word_list_is_refused_cleanly_or_gives_a_valid_grammar():
    rng = random.Random(2)
    lessons = [("La glace du astre", '(x / "ice cream" :definite + :owner (s / star))')]
    sound = 0
    for _ in range(600):
        try:
            atn = learned(lessons, damaged(rng, WORD_LIST)).atn
        except (InvalidInputError, LimitError):
            continue
        validate(atn)
        sound += 1
    assert 50 < sound < 550

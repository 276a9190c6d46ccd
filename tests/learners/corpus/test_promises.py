"""What the learner promises of any lessons."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from arcspeak_server.atn import Pair, speak, to_data, understand
from arcspeak_server.learners import Course, Lesson, corpus
from arcspeak_server.learners.corpus.one_more import extended
from arcspeak_server.meaning import from_json, read_meaning
from tests.reference import shapes
from tests.reference.random_meanings import random_json, random_meaning, shuffled
from tests.reference.scoring import grammar

RED_STAR = "(p / red :subject (s / star :definite +))"
SHORT_FRENCH = shapes.lessons("fr", 70, 0, depth=0)
ODD = {
    "scrambled": ("Rouge l'étoile est.", RED_STAR),
    "wrong agreement": ("L'étoile est vert.", "(p / green :subject (s / star :definite +))"),
    "wrong article": ("La carré est rouge.", "(p / red :subject (s / square :definite +))"),
    "another meaning": ("Le petit carré est à gauche du cercle.", RED_STAR),
    "idiom": ("Quelle merveille !", RED_STAR),
    "interjection": ("Ma foi, l'étoile est rouge.", RED_STAR),
    "doubled": ("L'étoile est est rouge.", RED_STAR),
}


def assert_taught(atn, sentence, meaning):
    assert meaning in [result.meaning for result in understand(atn, sentence, limit=50).results]
    assert speak(atn, meaning).results


@pytest.mark.parametrize("kind", ODD)
def test_one_odd_lesson_is_learned_and_damages_nothing(kind):
    atn = grammar([*SHORT_FRENCH, ODD[kind]])
    assert_taught(atn, ODD[kind][0], read_meaning(ODD[kind][1]))
    unseen = set(map(read_meaning, shapes.meanings(40, "unseen", 0))) - {read_meaning(ODD[kind][1])}
    offered = {meaning: {it.sentence for it in speak(atn, meaning, limit=50).results} for meaning in unseen}
    assert all(own <= set(shapes.wordings("fr", str(meaning))) for meaning, own in offered.items())
    assert sum(map(bool, offered.values())) >= 0.9 * len(unseen)


@pytest.mark.parametrize("seed", range(10))
def test_nonsense_lessons_are_all_understood_and_whatever_is_said_reads_back(seed):
    rng = random.Random(seed)
    words = ["ba", "Di", "go", "l'", "ku-ku", "3", "4,5", "猫", "é", ",", "?", "a", "b", "c"]
    lessons = []
    for _ in range(rng.randint(1, 14)):
        meaning = (
            from_json({"it": random_json(rng)})
            if seed % 3 == 0
            else random_meaning(rng, rng.randint(1, 5), rng.randint(0, 2))
        )
        said = [*rng.choices(words, k=rng.randint(1, 4)), *(it for it in meaning.concepts if it.isalpha() and seed % 2)]
        lessons.append(Lesson(" ".join(rng.sample(said, len(said))), meaning))
    atn = corpus.learn(Course(tuple(lessons))).atn
    for sentence, meaning, *_ in lessons:
        assert_taught(atn, sentence, meaning)
        for result in speak(atn, meaning, limit=3).results:
            readings = [it.meaning for it in understand(atn, result.sentence, limit=100).results]
            assert meaning in readings or len(readings) == 100


def test_the_grammar_depends_only_on_the_set_of_lessons():
    rng = random.Random(0)
    lessons = [Lesson(sentence, read_meaning(meaning)) for sentence, meaning in shapes.lessons("de", 40, 3)]
    again = [Lesson(sentence, shuffled(rng, meaning)) for sentence, meaning, *_ in lessons + lessons[:5]]
    rng.shuffle(again)
    assert to_data(corpus.learn(Course(tuple(lessons))).atn) == to_data(corpus.learn(Course(tuple(again))).atn)


def test_the_grammar_does_not_depend_on_the_hash_seed():
    script = (
        "from arcspeak_server.atn import to_data; from tests.reference import scoring, shapes, structures;"
        "print([to_data(scoring.grammar(it)) for it in (shapes.lessons('ja', 15, 0), structures.lessons(40))])"
    )
    runs = [
        subprocess.run(
            [sys.executable, "-c", script],
            env={**os.environ, "PYTHONHASHSEED": seed, "PYTHONUTF8": "1"},
            cwd=Path(__file__).parents[3],
            capture_output=True,
            check=True,
        )
        for seed in "12"
    ]
    assert runs[0].stdout == runs[1].stdout


def test_one_more_lesson_teaches_its_new_word_without_relearning():
    lessons = [Lesson(sentence, read_meaning(meaning)) for sentence, meaning in shapes.lessons("fr", 60, 0)]
    before = corpus.learn(Course(tuple(lessons))).atn
    more = Lesson("La flèche est verte.", read_meaning("(p / green :subject (s / arrow :definite +))"))
    atn, changes, *_ = extended(before, more, Course((*lessons, more)))
    assert ("new words", "flèche") in [change[:2] for change in changes]
    assert atn.networks is before.networks
    said = speak(atn, read_meaning("(p / small :subject (s / arrow :definite -))")).results
    assert [result.sentence for result in said] == ["Une flèche est petite."]

    word = Lesson("losange", read_meaning("(x / rhombus)"))
    [reading] = understand(extended(before, word, Course((*lessons, word))).atn, "Le losange est vert.").results
    assert reading.meaning == read_meaning("(p / green :subject (s / rhombus :definite +))")

    odd = Lesson(ODD["idiom"][0], read_meaning(RED_STAR))
    assert_taught(extended(before, odd, Course((*lessons, odd))).atn, *odd[:2])


def test_no_lessons_make_a_grammar_that_refuses_everything():
    atn = grammar([])
    assert not understand(atn, "hello").results
    assert not speak(atn, read_meaning(RED_STAR)).results


def test_a_word_is_said_with_the_characters_that_it_was_taught_in():
    fresh = "ता\u095bा"  # a letter that Unicode's normal forms take apart
    words = {"fresh": fresh, "warm": "गरम", "wine": "मदिरा", "fish": "मछली", "cheese": "पनीर"}
    pairs = [(noun, quality) for noun in ("wine", "fish", "cheese") for quality in ("fresh", "warm")]
    atn = grammar((f"{words[n]} {words[q]} है", f"(q / {q} :subject (n / {n}))") for n, q in pairs[1:])
    assert speak(atn, read_meaning("(q / fresh :subject (n / wine))")).results[0].sentence == f"मदिरा {fresh} है"


def test_a_lesson_kept_by_rote_keeps_its_letter_case():
    verbs = {"warten": "wait", "lesen": "read", "singen": "sing", "essen": "eat"}
    pairs = [
        (f"{word} {it}", f"(v / {verb} :agent (p / {who}))")
        for word, verb in verbs.items()
        for it, who in (("Sie", "you"), ("sie", "they"))
    ]
    atn = replace(grammar(pairs), rote=(Pair(pairs[0][0], read_meaning(pairs[0][1])),))
    assert [understand(atn, sentence).results[0].meaning for sentence, _ in pairs[:2]] == [
        read_meaning(it) for _, it in pairs[:2]
    ]

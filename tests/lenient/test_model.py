"""Learning the lenient model, and storing it."""

import hashlib
import os
import random
import subprocess
import sys

import pytest

from arcspeak_server.learners import Course, Lesson
from arcspeak_server.lenient.codec import from_bytes, to_bytes
from arcspeak_server.lenient.learning import learn_model
from arcspeak_server.meaning import from_json, read_penman, to_json
from tests.reference.loose_lessons import Reading, by_rote, drink, lunch, made, question
from tests.reference.random_meanings import random_json, random_meaning

WORDS = ["a", "b", "cc", "1", "-", "2.5", "猫", "É", '"', "_", "x y", ":", "9" * 40]


def digests(order):
    courses = [Course(made(maker, 8, 4)[::order]) for maker in (drink, lunch, question)]
    return [hashlib.sha256(to_bytes(learn_model(course, by_rote))).hexdigest() for course in courses]


def test_a_model_depends_only_on_the_set_of_lessons():
    script = "import runpy, sys; print(*runpy.run_path(sys.argv[1])['digests'](-1))"
    env = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run([sys.executable, "-c", script, __file__], env=env, capture_output=True, check=True)
    assert other.stdout.decode().split() == digests(1)


def test_a_tidy_grammar_of_graphs_has_no_statistics():
    assert learn_model(Course(made(question, 20, 1)), pytest.fail, tidy=True).statistics is None


def test_a_grammar_that_reads_few_of_its_own_lessons_is_not_learned_again(monkeypatch):
    monkeypatch.setattr("arcspeak_server.lenient.learning.MOST_RELEARNED", 20)
    monkeypatch.setattr("arcspeak_server.lenient.trials.MOST_RELEARNED", 20)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))  # the second process imports the learner from here
    course = Course(made(drink, 30, 1))
    assert learn_model(course, pytest.fail, rote=0.9).performance.hopeless
    assert not learn_model(course, by_rote, rote=0.3).performance.hopeless


@pytest.mark.parametrize("maker", [drink, question])
def test_learning_reports_its_progress_and_can_be_cancelled(maker):
    stages = {}

    def progress(stage, done, total):
        stages[stage] = done <= total
        if stage == "trying the reader":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        learn_model(Course(made(maker, 8, 4)), by_rote, progress=progress)
    assert len(stages) >= 4 and all(stages.values())


@pytest.mark.parametrize("seed", range(4))
def test_lessons_of_any_shape_give_well_formed_meanings_and_the_same_ones_once_stored(seed):
    rng = random.Random(seed)

    def sentence():
        return " ".join(rng.choices(WORDS, k=rng.randint(1, 6)))

    def record():
        return from_json(
            {rng.choice("ab"): random_json(rng, 2), "c": rng.choice([*WORDS, 1, 2.5, ["a", "b"], {"a": "b"}])}
        )

    meanings = [record() for _ in range(9 if seed % 2 else 3)]
    meanings += [random_meaning(rng, rng.randint(1, 4), extra_edges=n % 4 // 3) for n in range(3 if seed % 2 else 9)]
    reading = Reading([Lesson(sentence(), meaning) for meaning in meanings], meaningless=(sentence(),))
    sentences = [sentence() for _ in range(12)]
    answers = [reading.answer(it, limit=3) for it in sentences]
    for result in (result for answer in answers for result in answer.results):
        assert read_penman(str(result.meaning)) == result.meaning == from_json(to_json(result.meaning))
        assert all(0 <= it.start < it.end <= len(result.sentence) for it in result.spans)
        assert 0 <= result.confidence <= 1
    assert any(answer.results for answer in answers)
    reading.model = from_bytes(to_bytes(reading.model))
    assert [reading.answer(it, limit=3) for it in sentences] == answers

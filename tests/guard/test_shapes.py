"""The guard with the default learner, in the shapes world."""

import random
from dataclasses import replace

import pytest

from arcspeak_server import guard
from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.atn.effort import no_check
from arcspeak_server.guard import learning
from arcspeak_server.guard.blame import ban_of
from arcspeak_server.guard.derivations import derived
from arcspeak_server.guard.evidence import Evidence, sample_of
from arcspeak_server.guard.repairs import repaired
from arcspeak_server.guard.selection import sample
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning import read_penman
from tests.benchmarks.probes import Trial
from tests.reference import shapes

WORDS = [("cat", "big"), ("cat", "old"), ("dog", "big"), ("dog", "wet"), ("hen", "old"), ("hen", "wet")]
EXAMPLE = """(p / above :object (s / star :definite + :subject-of (m / small))
    :subject (o / oval :definite -
        :object-of (q / right-of :subject (c / square :definite + :subject-of (g / green)))))"""


def understands(atn, sentence, meaning):
    return meaning in [result.meaning for result in understand(atn, sentence, limit=10).results]


@pytest.fixture(scope="module")
def french():
    course = Trial("fr", 1, 0).course
    return course, guard.learn("corpus", course, []).atn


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


def test_questions_make_forty_lessons_precise_and_keep_coverage():
    trial = Trial("fr", 1, 80)
    (plain, _), (atn, verdicts) = trial.guarded([0, 40])
    before, after = trial.scores(plain), trial.scores(atn)
    assert after.precision >= 0.98 and after.first_sentence >= 0.95 and after.first_reading >= 0.93
    assert after.coverage >= before.coverage - 0.01
    assert all(understands(atn, *lesson[:2]) for lesson in trial.course.lessons)
    assert all(understands(atn, sentence, meaning) == correct for sentence, meaning, correct in verdicts)
    assert to_data(guard.learn("corpus", trial.course, verdicts).atn) == to_data(atn)


def test_a_ban_removes_its_sentence_and_no_lesson(french):
    course, atn = french
    evidence, rng = Evidence(atn, sample_of(course), [], no_check), random.Random(0)
    doubtful = [it for it in sample(evidence, 30, no_check) if len(evidence.doubts(it)) > 2]
    for derivation in rng.sample(doubtful, 20):
        doubts = rng.sample(list(evidence.doubts(derivation)), rng.randint(1, 3))
        mended = from_data(to_data(repaired(evidence.deriver.facts, [ban_of(derivation, doubts)])))
        assert not derived(mended, derivation.pair)
        assert derivation.pair.sentence not in [
            it.sentence for it in speak(mended, derivation.pair.meaning, limit=20).results
        ]
        assert all(derived(mended, it.pair) for it in evidence.derivations)


@pytest.mark.parametrize("large", [False, True])
def test_careless_noes_lose_no_lesson(french, monkeypatch, large):
    course, atn = french
    if large:
        monkeypatch.setattr(learning, "LARGE", 10)
        monkeypatch.setattr("arcspeak_server.guard.evidence.SAMPLE", 4)
        monkeypatch.setattr("arcspeak_server.guard.evidence.KINDRED", 1)
    noes = [(probe.sentence, probe.meaning, False) for probe in guard.Guard(atn, course, []).probes(15)]
    mended, _, state = guard.learn("corpus", course, noes, known=len(course.lessons), previous=guard.Guarded(atn))
    assert state and not any(understands(mended, sentence, meaning) for sentence, meaning, _ in noes)
    for sentence, meaning, *_ in course.lessons:
        assert understands(mended, sentence, meaning) and speak(mended, meaning).results


def test_a_yes_lifts_a_repair_of_a_large_grammar(french, monkeypatch):
    course, atn = french
    monkeypatch.setattr(learning, "LARGE", 10)
    _, sentence, meaning, *_ = guard.Guard(atn, course, []).probes(1)[0]
    verdicts = [(sentence, meaning, False), (sentence, meaning, True)]
    refusing = guard.learn("corpus", course, verdicts[:1], known=40, previous=guard.Guarded(atn))
    assert not understands(refusing.atn, sentence, meaning)
    assert understands(guard.learn("corpus", course, verdicts, known=40, previous=refusing).atn, sentence, meaning)


def test_a_no_holds_on_a_grammar_that_has_moved_on_until_it_is_taught(french):
    course, atn = french
    _, sentence, meaning, *_ = guard.Guard(atn, course, []).probes(1)[0]
    verdicts = [(sentence, meaning, False)]
    other = Trial("fr", 2, 0).course
    refusing = guard.learn("corpus", other, verdicts)
    assert not understands(refusing.atn, sentence, meaning)
    more = replace(other, lessons=(*other.lessons, Lesson(sentence, meaning)))
    assert understands(guard.learn("corpus", more, verdicts, known=40, previous=refusing).atn, sentence, meaning)


def test_a_correction_becomes_a_lesson():
    lessons = [Lesson(f"{n} {a}", read_penman(f"(x / {n} :mod (y / {a}))")) for n, a in WORDS]
    session = guard.Session("corpus", Course(tuple(lessons)), [])
    probe = session.ask(1)[0]
    session.tell([(probe.sentence, probe.meaning, False)], [Lesson("quite otherwise", probe.meaning)])
    said = [it.sentence for it in speak(session.guarded.atn, probe.meaning, limit=20).results]
    assert "quite otherwise" in said and probe.sentence not in said


def test_an_empty_grammar_raises_no_probes():
    session = guard.Session("corpus", Course(), [])
    assert session.ask(10) == guard.Guard(session.guarded.atn, Course(), []).probes(10) == []

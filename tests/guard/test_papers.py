"""The overgeneralizations of LAS and Synner are found by asking, and their rules repaired."""

import random

import pytest

from arcspeak_server import guard
from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning import read_penman
from tests.reference import table2, thesis
from tests.reference.small_courses import LATIN_WORDS
from tests.rig.lessons import GRAMMARS

TWO_SIZES = "The small large red square is blue."


def said(atn, meaning):
    return [result.sentence for result in speak(atn, meaning, limit=100).results]


def readings(atn, sentence):
    return [result.meaning for result in understand(atn, sentence, limit=10).results]


def guarded(learner, course, oracle, budget=100):
    session, asked = guard.session(learner, course, []), []
    while probes := session.ask(budget - len(asked)):
        asked += probes
        session.tell([(probe.sentence, probe.meaning, oracle(probe)) for probe in probes])
    return session.guarded, asked


def lesson_of(sentence):
    return Lesson(table2.english(sentence), read_penman(table2.penman(sentence)))


def in_table_2(probe):
    sentence = table2.read_english(probe.sentence)
    return bool(sentence) and lesson_of(sentence).meaning == probe.meaning


@pytest.fixture(scope="module")
def english():
    words = (GRAMMARS / "las-en" / "dictionary.txt").read_text(encoding="utf-8")
    return Course(tuple(map(lesson_of, table2.STUDIED)), words)


@pytest.fixture(scope="module")
def plain(english):
    return guard.learn("las", english, []).atn


@pytest.fixture(scope="module")
def two_sizes(plain):
    return TWO_SIZES, readings(plain, TWO_SIZES)[0]


@pytest.mark.parametrize("form", ["(x / {} :subject-of (p / {}))", "(p / {1} :subject (x / {0}))"])
def test_the_latin_crossings_are_probed_refused_and_gone(form):
    def meaning(noun, adjective):
        return read_penman(form.format(noun, adjective))

    lessons = (
        Lesson("agricola longa", meaning("farmer", "tall")),
        Lesson("legatus bonus", meaning("lieutenant", "good")),
    )
    (atn, changes, _), asked = guarded("las", Course(lessons, LATIN_WORDS), lambda probe: " " not in probe.sentence)
    for sentence, wrong in [("agricola bonus", ("farmer", "good")), ("legatus longa", ("lieutenant", "tall"))]:
        assert sentence in [probe.sentence for probe in asked]
        assert not readings(atn, sentence) and not said(atn, meaning(*wrong))
    assert [change.kind for change in changes].count("repair") == 2
    for lesson in lessons:
        assert said(atn, lesson.meaning) == [lesson.sentence] and readings(atn, lesson.sentence) == [lesson.meaning]


def test_two_sizes_go_and_table_2_stays(english):
    (atn, *_), asked = guarded("las", english, in_table_2, 30)
    assert [probe.generalization.kind for probe in asked if not in_table_2(probe)] == ["loop"]
    assert not readings(atn, TWO_SIZES)
    rng = random.Random(1)
    deep = [table2.random_sentence(rng, 2) for _ in range(200)]
    for sentence, meaning, *_ in map(lesson_of, [*table2.plain_sentences(), *table2.relation_sentences(), *deep]):
        assert meaning in readings(atn, sentence)


def test_one_no_withdraws_the_loop_and_withdrawing_the_no_restores_it(english, plain, two_sizes):
    sibling = "A large small circle is above the square."
    repaired = guard.learn("las", english, [(*two_sizes, False)])
    assert readings(plain, sibling) and not readings(repaired.atn, sibling)
    assert [change.description for change in repaired.changes if change.kind == "repair"] == [
        "no longer allows the arc ADJP 2→1 (push ADJP) (loop)"
    ]
    assert to_data(guard.learn("las", english, []).atn) == to_data(plain)


def test_a_later_verdict_overrules_an_earlier_one(english, two_sizes):
    assert readings(guard.learn("las", english, [(*two_sizes, False), (*two_sizes, True)]).atn, TWO_SIZES)
    assert not readings(guard.learn("las", english, [(*two_sizes, True), (*two_sizes, False)]).atn, TWO_SIZES)


def test_a_no_to_a_lesson_is_reported_and_not_applied(english, two_sizes):
    sentence, meaning, *_ = english.lessons[0]
    denial = sentence.upper().rstrip("."), meaning, False
    assert guard.contradictions(english, [denial, (*two_sizes, False), (sentence, meaning, True)]) == [denial]
    assert readings(guard.learn("las", english, [denial]).atn, sentence) == [meaning]


def test_probes_are_spoken_new_and_the_same_every_time(english, plain):
    probes = guard.review(plain, english, []).probes(10)
    assert probes == guard.review(from_data(to_data(plain)), english, []).probes(10)
    assert len({probe.id for probe in probes}) == 10
    assert "loop" in [probe.generalization.kind for probe in probes[:5]]
    taught = [lesson.sentence for lesson in english.lessons]
    for probe in probes:
        assert probe.sentence in said(plain, probe.meaning) and probe.sentence not in taught
        assert probe.generalization.state == "untested" and set() < set(probe.generalization.lessons) <= set(taught)


@pytest.mark.parametrize(("correct", "state"), [(True, "confirmed"), (False, "refuted")])
def test_a_verdict_settles_the_generalization_behind_a_result(english, plain, two_sizes, correct, state):
    def untested(review, atn, sentence):
        return [it for result in understand(atn, sentence, explain=True).results for it in review.untested(result)]

    before = guard.review(plain, english, [])
    loop = untested(before, plain, TWO_SIZES)[0]
    assert loop.kind == "loop" and loop in before.generalizations()
    assert not untested(before, plain, english.lessons[-1].sentence)
    verdicts = [(*two_sizes, correct)]
    atn, _, kept = guard.learn("las", english, verdicts)
    after = guard.review(atn, english, verdicts, kept)
    assert [it.state for it in after.generalizations() if it.id == loop.id] == [state]
    assert not untested(after, atn, TWO_SIZES)


@pytest.mark.parametrize("junk", [7, "text", {"a": 1}, [None, [1, 2, 3, 4, 5], ["a"]]])
def test_a_state_of_another_shape_is_passed_over(english, plain, junk):
    assert guard.learn("las", english, [], previous=guard.Guarded(plain, state=junk)).state is None
    assert {it.state for it in guard.review(plain, Course(), [], junk).generalizations()} == {"untested"}


def test_an_abstention_is_not_asked_again_and_changes_nothing(english, plain):
    session = guard.session("las", english, [])
    rounds = [session.ask(5), session.tell([]), session.ask(5)]
    assert len({probe.id for probes in rounds for probe in probes}) == 10
    assert to_data(session.guarded.atn) == to_data(plain)


def test_her_hand_is_not_said_of_a_boy_after_one_no():
    course = thesis.course(thesis.bundled("synner-en"), [7, 15])
    meaning = "(h / hit :actor (a / {}) :to (b / {}) :object (x / hand))"
    wrong = read_penman(meaning.format("boy", "girl"))
    atn = guard.learn("synner", course, [("The boy hit the girl with her hand.", wrong, False)]).atn
    assert not any(
        " her " in it for it in said(atn, wrong) + said(atn, read_penman(meaning.format("boy :state big", "girl")))
    )
    assert "A girl hit the boy with her hand." in said(atn, read_penman(meaning.format("girl", "boy")))


def test_the_self_check_finds_a_sentence_with_two_meanings(plain):
    lessons = [Lesson("the bank", read_penman(f"(b / {it})")) for it in ("shore", "lender")]
    [finding] = guard.self_check((guard.learn("corpus", Course(tuple(lessons)), []).atn, Course(tuple(lessons))))
    assert finding.sentence == "the bank" and finding.kind in ("split", "changed")
    assert guard.self_check((plain, Course()), (plain, Course())) == guard.self_check((plain, Course()))


def test_the_self_check_finds_what_only_one_grammar_can_say(english, plain, two_sizes):
    narrow = guard.learn("las", english, [(*two_sizes, False)]).atn
    for pair, who in [((plain, narrow), "the other grammar"), ((narrow, plain), "this grammar")]:
        findings = [it for it in guard.self_check(*((it, english) for it in pair)) if it.kind == "unsayable"]
        assert findings
        assert all(it.description.startswith(who) and not said(narrow, it.meaning) for it in findings)

"""The guard with the default learner, on graph meanings."""

from dataclasses import replace
from pathlib import Path

import pytest

from arcspeak_server import guard
from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.guard.choices import learning, precedents
from arcspeak_server.guard.choices.neighbours import Neighbours
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning import read_penman
from tests.benchmarks.probes import Trial
from tests.reference import everyday, shapes
from tests.rig.lessons import lessons_in

CLAUSES = {read_penman(str(it)): it for it in everyday.clauses(400, "guard")}


def understands(atn, sentence, meaning):
    return meaning in [result.meaning for result in understand(atn, sentence, limit=10).results]


def said(atn, meaning):
    return [result.sentence for result in speak(atn, meaning).results]


@pytest.fixture(scope="module")
def french():
    course = Course(tuple(lessons_in(Path(__file__).parents[1] / "corpora/written/everyday-fr/train.jsonl")))
    return course, guard.learn("corpus", course, [])


def amended(french, verdicts):
    course, plain = french
    return guard.learn("corpus", course, verdicts, known=len(course.lessons), previous=plain)


def guesses(atn, right):
    """The best guesses of Speak that are right, or else wrong, where it is unsure of one thing."""
    for meaning, clause in CLAUSES.items():
        failure = speak(atn, meaning).failure
        for guess in failure.unsure[:1] if failure else ():
            if len(guess.doubts) == 1 and (guess.sentence == clause.french()) == right:
                yield guess


def test_questions_make_forty_lessons_precise_and_raise_coverage():
    trial = Trial("fr", 2, 60)
    (plain, _), (atn, verdicts) = trial.guarded([0, 18])
    before, after = trial.scores(plain), trial.scores(atn)
    assert after.precision >= 0.97 and after.first_sentence >= 0.95 and after.first_reading >= 0.93
    assert after.coverage > before.coverage
    assert all(understands(atn, *lesson[:2]) for lesson in trial.course.lessons)
    assert all(understands(atn, sentence, meaning) == correct for sentence, meaning, correct in verdicts)
    assert to_data(guard.learn("corpus", trial.course, verdicts).atn) == to_data(atn)
    assert to_data(from_data(to_data(atn))) == to_data(atn)


def test_a_no_to_a_sure_choice_is_blamed_on_what_is_new_and_spares_the_lessons():
    """No lesson has an adjective with the one feminine noun in the dative."""
    course = Trial("de", 8, 0).course
    plain = guard.learn("corpus", course, [])

    def above(colour):
        oval = f"(o / oval :definite - :subject-of (c / {colour}))"
        return read_penman(f"(r / above :subject (s / star :definite +) :object {oval})")

    colours = {"red": "rote", "green": "grüne", "blue": "blaue"}
    noes = [(f"Der Stern ist über einer {word} Ellipse.", above(it), False) for it, word in colours.items()]
    assert all(sentence in [it.sentence for it in speak(plain.atn, it, limit=4).results] for sentence, it, _ in noes)
    guarded = amended((course, plain), noes)
    assert not any("“einer”" in it.description for it in guarded.changes)
    probes = guard.review(guarded.atn, course, noes, guarded.state).probes(6)
    right = next(it for it in probes if any(f"einer {word}n Ellipse" in it.sentence for word in colours.values()))
    mended, changes, _ = amended((course, plain), [*noes, (right.sentence, right.meaning, True)])
    assert any(f"“{word}”" in it.description for it in changes for word in colours.values())
    assert all(understands(mended, *lesson[:2]) for lesson in [*course.lessons, (right.sentence, right.meaning)])


@pytest.mark.parametrize(("astray", "learns"), [(0.1, True), (-1, False)])
def test_a_small_course_learns_from_its_yeses_unless_that_goes_astray(monkeypatch, astray, learns):
    monkeypatch.setattr(learning, "ASTRAY", astray)

    def pair(noun, word, colour):
        return f"The {word} is {colour}.", read_penman(f"(p / {colour} :subject (s / {noun}))")

    pairs = [pair(it, it, colour) for it in ("star", "oval", "cross") for colour in ("red", "blue", "green")]
    course = Course(tuple(Lesson(*it) for it in pairs[2:]))
    verdicts = [(*pair("star", "oval", "red"), False), (*pairs[0], True), (*pairs[1], True)]
    plain, taught = (
        guard.learn("corpus", Course(tuple(Lesson(*it) for it in own)), []).atn for own in (pairs[2:], pairs)
    )
    frames = guard.learn("corpus", course, verdicts).atn.choices["term"].frames
    assert plain.choices["term"].frames != taught.choices["term"].frames
    assert frames == (taught if learns else plain).choices["term"].frames


def test_right_verdicts_answer_more_and_spoil_nothing(french):
    course, plain = french
    session = guard.session(
        "corpus", course, [], meanings=list(CLAUSES)[:200], known=len(course.lessons), previous=plain
    )
    for _ in range(4):
        probes = [it for it in session.ask(12) if it.sentence]
        session.tell([(it.sentence, it.meaning, it.sentence == CLAUSES[it.meaning].french()) for it in probes])
    before, after = (
        {meaning for meaning in list(CLAUSES)[200:] if said(it.atn, meaning) == [CLAUSES[meaning].french()]}
        for it in (plain, session.guarded)
    )
    assert len(after) > len(before) + 5 and len(before - after) <= 0.01 * len(before)


def test_a_yes_settles_its_choice_for_other_meanings_too(french):
    unsure = list(guesses(french[1].atn, True))
    guarded = amended(french, [(it.sentence, it.meaning, True) for it in unsure[:5]])
    assert all(said(guarded.atn, it.meaning) == [it.sentence] for it in unsure[:5])
    assert sum(said(guarded.atn, it.meaning) == [it.sentence] for it in unsure[5:]) >= 3
    assert guarded.atn.networks is french[1].atn.networks and guarded.atn.rote == french[1].atn.rote


def test_a_no_changes_the_guess_and_says_so_in_the_lessons_words(french):
    with_one_doubt = (it for it in guesses(french[1].atn, False) if it.confidence == it.doubts[0].belief < 0.7)
    guess = next(it for it in with_one_doubt if " or " in it.doubts[0].description)
    atn, changes, _ = amended(french, [(guess.sentence, guess.meaning, False)])
    assert speak(atn, guess.meaning).failure.unsure[0].sentence != guess.sentence
    [repair] = changes
    assert repair.kind == "repair" and any(
        f"“{word}”" in repair.description for word in guess.sentence.lower().strip(".?").split()
    )


@pytest.mark.parametrize("lessons_read", [200, 5])
def test_careless_noes_lose_no_lesson(french, monkeypatch, lessons_read):
    course, plain = french
    monkeypatch.setattr(precedents, "MOST_LESSONS", lessons_read)
    noes = [(probe.sentence, probe.meaning, False) for probe in guard.review(plain.atn, course, []).probes(15)]
    atn = amended(french, noes).atn
    assert len(noes) == 15 and not any(understands(atn, sentence, meaning) for sentence, meaning, _ in noes)
    for sentence, meaning, *_ in course.lessons:
        assert understands(atn, sentence, meaning) and said(atn, meaning) == [sentence]


@pytest.mark.parametrize("large", [False, True])
def test_a_no_holds_until_a_yes_or_a_lesson_outranks_it(french, monkeypatch, large):
    course, plain = french
    if large:
        monkeypatch.setattr(learning, "LARGE", 10)
    _, sentence, meaning, *_ = guard.review(plain.atn, course, []).probes(1)[0]
    verdicts = [(sentence, meaning, False), (sentence, meaning, True)]
    refusing, known = amended(french, verdicts[:1]), len(course.lessons)
    assert not understands(refusing.atn, sentence, meaning)
    assert understands(guard.learn("corpus", course, verdicts, known=known, previous=refusing).atn, sentence, meaning)
    more = replace(course, lessons=(*course.lessons, Lesson(sentence, meaning)))
    assert understands(guard.learn("corpus", more, verdicts[:1], known=known, previous=refusing).atn, sentence, meaning)


def test_a_yes_for_a_wording_that_the_grammar_lacks_is_learned(french):
    meaning = read_penman("(v / eat :ARG0 (s / we) :ARG1 (o / cake :definite +) :tense present)")
    assert said(amended(french, [("Nous mangeons le gâteau.", meaning, True)]).atn, meaning) == [
        "Nous mangeons le gâteau."
    ]


def test_a_meaning_judged_impossible_is_neither_said_heard_nor_asked_about(french):
    course, plain = french
    meaning = read_penman("(v / eat :ARG0 (s / Paul) :ARG1 (o / car :definite +) :tense past)")
    verdicts = [(guard.IMPOSSIBLE, meaning, False)]
    assert understands(plain.atn, "Paul a mangé la voiture.", meaning)
    atn = amended(french, verdicts).atn
    assert speak(atn, meaning).failure.refuted and understand(atn, "Paul a mangé la voiture.").failure.refuted
    assert understand(atn, "Marie a trouvé la voiture.").results and atn.choices == plain.atn.choices

    def eat_cars(impossible):
        meanings = Neighbours(course.lessons, impossible).sample(3000)
        return any(
            (it.concepts[one], it.concepts[other]) == ("eat", "car") for it in meanings for one, _, other in it.edges
        )

    assert eat_cars([]) and not eat_cars([meaning])


def test_a_callers_meaning_with_no_wording_is_asked_with_no_sentence(french):
    course, plain = french
    meaning = read_penman("(v / swim :ARG0 (s / Paul) :tense present)")
    [probe] = guard.review(plain.atn, course, []).probes(5, meanings=[meaning, course.lessons[0].meaning])
    assert (probe.sentence, probe.meaning, probe.wants_correction) == ("", meaning, True)
    assert probe.generalization.description == "how to say swim"


def test_probes_are_on_meanings_that_the_world_has():
    course = Trial("en", 1, 0).course
    meanings = Neighbours(course.lessons).sample(200)
    assert len(meanings) == 200 and not meanings.keys() & {lesson.meaning for lesson in course.lessons}
    assert sum(bool(shapes.wordings("en", str(meaning))) for meaning in meanings) >= 190


def test_a_correction_becomes_a_lesson(french):
    course, plain = french
    session = guard.session("corpus", course, [], known=len(course.lessons), previous=plain)
    probe = session.ask(1)[0]
    session.tell([(probe.sentence, probe.meaning, False)], [Lesson("quite otherwise", probe.meaning)])
    offered = [it.sentence for it in speak(session.guarded.atn, probe.meaning, limit=20).results]
    assert "quite otherwise" in offered and probe.sentence not in offered


def test_an_empty_grammar_raises_no_probes():
    session = guard.session("corpus", Course(), [])
    assert session.ask(10) == guard.review(session.guarded.atn, Course(), []).probes(10) == []

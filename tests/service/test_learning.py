import pytest

from arcspeak import AlreadyExistsError, Cd, Client, ConflictError, InvalidRequestError, Lesson, NotFoundError
from arcspeak_server.service import hosting, local_client
from tests.reference import thesis
from tests.reference.small_courses import ANIMALS, LATIN, LATIN_WORDS, MANY, OWL


def understands(client, name, sentence):
    return bool(client.understand(name, sentence).results)


def test_learn_creates_the_grammar_and_reports_what_changed(client, name):
    stages = []
    update = client.learn(name, ANIMALS, on_progress=stages.append)
    assert (update.grammar, update.revision, update.lessons_added) == (name, 1, len(ANIMALS))
    assert stages and any("fox" in change.description for change in update.changes)
    assert understands(client, name, "the fox sees the dog")
    assert name in [grammar.name for grammar in client.list_grammars()]


def test_a_grammar_survives_a_restart(tmp_path):
    store = str(tmp_path / "store.db")
    with hosting.start(store) as server, Client(server.address) as client:
        client.learn("mine", ANIMALS)
        before = client.understand("mine", "the fox sees the dog")
    with local_client(store) as client:
        assert before.results and client.understand("mine", "the fox sees the dog") == before


def test_a_repeated_request_is_applied_once(client, name):
    first = client.learn(name, ANIMALS, request_id="once")
    client.forget_lessons(name, [1])
    assert client.learn(name, ANIMALS, request_id="once") == first
    assert len(client.list_lessons(name)) == len(ANIMALS) - 1
    with pytest.raises(ConflictError, match="request id"):
        client.learn(name, [OWL], request_id="once")


def test_known_lessons_make_no_revision(client, name):
    client.learn(name, ANIMALS * 2)
    again = client.learn(name, [(ANIMALS[0][0], "(x / see :patient (y / dog) :agent (z / cat))")])
    assert (again.revision, again.lessons_added) == (1, 0)
    assert len(client.list_lessons(name)) == len(ANIMALS)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Lesson("the owl", "(x / owl", origin="owls.csv, line 7"), r"owls.csv, line 7: .*'\)'"),
        (Lesson(" ", "(x / owl)"), "lesson 2: the sentence is empty"),
    ],
)
def test_one_bad_lesson_stops_them_all(client, name, bad, message):
    with pytest.raises(InvalidRequestError, match=message):
        client.learn(name, [OWL, bad])
    with pytest.raises(NotFoundError):
        client.get_grammar(name)


def test_a_lesson_that_the_learner_refuses_is_traced_to_its_origin(client, name):
    words = "al = Al\nbo = Bo\nrun = run\nsit = sit\nand = and\nnouns: Al, Bo"
    meaning = "(c / and :subject (r / run :subject (a / Al)) :object (s / sit :subject (b / Bo)))"
    lesson = Lesson("al bo and run sit", meaning, origin="pairs.jsonl, line 3")
    with pytest.raises(InvalidRequestError, match="pairs.jsonl, line 3: .*graph deformation"):
        client.learn(name, [lesson], learner="las", dictionary=words)


def test_cancelling_changes_nothing(client, name):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        client.learn(name, MANY, on_progress=interrupt)
    assert client.learn(name, ANIMALS).revision == 1


def test_vocabulary_needs_no_whole_sentence(client, name):
    client.learn(name, ANIMALS)
    client.learn(name, [("owl", "(x / owl)")])
    assert client.speak(name, OWL[1]).results[0].sentence == OWL[0]


def test_settings_are_fixed_at_creation(client, name):
    made = client.create_grammar(name, learner="las", dictionary=LATIN_WORDS, description="Two words")
    assert (made.learner, made.description, made.lesson_count) == ("las", "Two words", 0)
    client.learn(name, LATIN)
    assert understands(client, name, "agricola bonus")
    assert client.get_grammar(name).dictionary == LATIN_WORDS
    with pytest.raises(AlreadyExistsError):
        client.create_grammar(name)
    with pytest.raises(ConflictError, match="uses the las learner"):
        client.learn(name, LATIN, learner="corpus")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learner": "neural"}, "choose from corpus, las, synner"),
        ({"learner": "las", "options": ["fast"]}, "fast"),
        ({"options": ["fast"]}, "no options"),
        ({"dictionary": "what is this"}, "dictionary"),
    ],
)
def test_wrong_settings_are_refused(client, name, settings, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        client.learn(name, LATIN, **settings)


@pytest.mark.parametrize("learner", ["synner", "corpus"])
def test_events_are_lessons_under_the_bundled_dictionary(client, name, learner):
    client.learn(name, [("The boy hit the girl", Cd(thesis.hitting()))], learner=learner)
    assert client.speak(name, Cd(thesis.hitting())).results[0].sentence == "The boy hit the girl"
    assert client.list_lessons(name)[0].meaning.cd.acts[0].actor == "boy1"
    with pytest.raises(InvalidRequestError, match="rock"):
        client.learn(name, [("The boy hit the rock", Cd(thesis.hitting()))])


def test_synner_names_its_edits_and_forms_loops_on_request(client, name):
    lessons = [Lesson(it.sentence, Cd(it.event), it.forced) for it in thesis.bundled("synner-en")[:7]]
    changes = client.learn(name, lessons, learner="synner").changes
    assert {change.sentence for change in changes} == {lesson.sentence for lesson in lessons}
    assert "loop formed" in [change.kind for change in client.generalize(name).changes]


def test_forget_compare_and_restore(client, name):
    client.learn(name, ANIMALS)
    client.learn(name, [OWL])
    networks = client.get_grammar(name, networks=True).networks
    owl = client.list_lessons(name)[-1]
    forgotten = client.forget_lessons(name, [owl.id])
    assert not understands(client, name, OWL[0])
    comparison = client.compare_revisions(name)
    assert (comparison.before, comparison.after, comparison.lessons_removed) == (2, 3, (owl,))
    for changes in (comparison.changes, forgotten.changes):
        assert any("lost “owl”" in change.description for change in changes)
    assert client.restore_revision(name, 2).revision == 4
    assert client.get_grammar(name, networks=True).networks == networks
    assert [revision.lesson_count for revision in client.list_revisions(name)] == [5, 6, 5, 6]
    with pytest.raises(NotFoundError, match="no lesson 99"):
        client.forget_lessons(name, [1, 99])


def test_export_import_copy_and_delete(client, name):
    client.copy_grammar("las-en", name)
    client.learn(name, [("The square is square.", "(p / square :subject (s / square))")])
    data = client.export_grammar(name)
    with pytest.raises(AlreadyExistsError):
        client.import_grammar(name, data)
    with pytest.raises(InvalidRequestError, match="cut short"):
        client.import_grammar(f"{name}-2", data[:-100])
    client.import_grammar(f"{name}-2", data)
    assert client.list_lessons(f"{name}-2") == client.list_lessons(name)
    assert client.get_grammar("las-en").lesson_count == 11
    client.delete_grammar(name)
    with pytest.raises(NotFoundError):
        client.understand(name, "The square is red.")
    assert client.learn(name, ANIMALS).revision == 3

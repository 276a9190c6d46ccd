"""One more lesson or verdict: it is in use at once, and its revision is learned afterwards."""

import json

import pytest

from arcspeak import Client, InvalidRequestError, Verdict
from arcspeak_server.atn import to_data, understand
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.guard.choices import learning
from arcspeak_server.meaning import to_json
from arcspeak_server.service import background, hosting, local_client, models
from arcspeak_server.store import open_store
from tests.reference import shapes
from tests.reference.loose_lessons import drink, made
from tests.rig.databases import KINDS, new_store
from tests.rig.lessons import GRAMMARS
from tests.rig.programs import eventually
from tests.rig.records import pairs_in

SHAPES = list(shapes.lessons("en", 26, 0))
HOME = pairs_in(GRAMMARS / "home-en/lessons.jsonl")[:52:2]
ARROW = "The arrow is red.", "(p / red :subject (s / arrow :definite +))"
ATTIC = "turn on the fan in the attic", {"intent": "turn_on", "device": "fan", "room": "attic"}


def is_draft(url, name, number=0):
    store = open_store(url)
    try:
        return bool(store.read(name, number).draft)
    finally:
        store.close()


def networks(client, name, revision=0):
    return json.loads(client.get_grammar(name, revision=revision, networks=True).networks)


@pytest.fixture
def url(tmp_path):
    return str(tmp_path / "store.db")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    url = str(tmp_path_factory.mktemp("drafts") / "store.db")
    with hosting.start(url, isolated=True) as server, Client(server.address) as client:
        yield client, url


@pytest.mark.parametrize(("kind", "lessons"), list(zip(KINDS, [SHAPES, HOME], strict=True)), ids=KINDS)
def test_lessons_taught_one_at_a_time_by_programs_that_end_give_the_grammar_of_all_at_once(kind, lessons, tmp_path):
    url = new_store(kind, tmp_path)
    with local_client(url) as client:
        client.learn("slow", lessons[:22])
    for number, lesson in enumerate(lessons[22:], 2):
        with local_client(url) as client:
            update, answer = client.learn("slow", [lesson]), client.understand("slow", lesson[0])
            assert (update.revision, update.provisional, answer.provisional) == (number, True, True)
            assert client.speak("slow", answer.results[0].meaning).results[0].sentence == lesson[0]
    assert is_draft(url, "slow")
    with local_client(url) as client:
        assert not client.understand("slow", "none of the lessons").provisional
        assert not is_draft(url, "slow") and is_draft(url, "slow", 2)
        client.learn("all", lessons)
        client.learn("some", lessons[:23])
        client.import_grammar("moved", client.export_grammar("slow"))
        assert not is_draft(url, "moved")
        assert networks(client, "slow") == networks(client, "moved") == networks(client, "all")
        assert networks(client, "moved", 2) == networks(client, "some")
        assert len(client.list_revisions("slow")) == len(lessons) - 21


@pytest.mark.parametrize("large", [23, 500])
def test_a_revision_does_not_depend_on_when_the_ones_before_it_were_settled(url, monkeypatch, large):
    monkeypatch.setattr(learning, "LARGE", large)
    wrong = Verdict("The star is a red.", "(p / red :subject (s / star :definite +))", False)
    with local_client(url) as client:
        client.learn("hasty", SHAPES[:22])
        client.copy_grammar("hasty", "patient")
        for name, probes in ("hasty", 0), ("patient", 1):
            for lesson in SHAPES[22], ARROW, ("The star is.", None):
                assert client.learn(name, [lesson], probes=probes).provisional == (not probes)
            assert client.judge_probes(name, [wrong]).provisional == (not probes)
        assert networks(client, "hasty") == networks(client, "patient")


@pytest.mark.parametrize(
    ("name", "lesson", "other"),
    [("shapes-en", ARROW, "A small arrow is green."), ("home-en", ATTIC, "turn off the light in the attic")],
)
def test_a_server_uses_a_new_word_at_once_and_waits_rather_than_refuse(served, monkeypatch, name, lesson, other):
    client, url = served
    monkeypatch.setattr(background, "QUIET_SECONDS", 60)
    update = client.learn(name, [lesson])
    assert "new words" in [it.kind for it in update.changes]
    early = client.understand(name, other)
    assert early.provisional and early.results and is_draft(url, name)
    refusal = client.understand(name, "zorp")
    assert refusal.failure and not refusal.provisional and not is_draft(url, name)
    late = client.understand(name, other, revision=update.revision)
    assert not late.provisional and late.results[0].meaning == early.results[0].meaning


def test_a_server_settles_a_draft_unasked_even_one_that_another_process_left(served):
    client, url = served
    client.learn("own", HOME[:22])
    client.copy_grammar("own", "left")
    assert client.learn("own", [ATTIC]).provisional
    with local_client(url) as other:
        other.learn("left", [ATTIC])
    assert client.understand("left", ATTIC[0]).provisional
    eventually(lambda: not is_draft(url, "own") and not is_draft(url, "left"))


def test_a_call_with_little_time_takes_the_drafts_refusal(served):
    client, url = served
    client.learn("busy", HOME[:22])
    store = open_store(url)
    with store.settling("busy", lambda: None):
        client.learn("busy", [ATTIC])
        answer = client.understand("busy", "zorp", timeout=1)
    store.close()
    assert answer.provisional and answer.failure.unknown_words == ("zorp",)


def test_a_reader_builds_a_draft_on_the_networks_that_it_has_compiled(url):
    reader = open_store(url)
    before = reader.read("home-en").atn
    assert not understand(before, ATTIC[0]).results
    with local_client(url) as client:
        client.learn("home-en", [ATTIC])
        after, fresh = reader.read("home-en").atn, open_store(url)
        assert tables_of(after).states is tables_of(before).states and understand(after, ATTIC[0]).results
        assert to_data(after) == to_data(fresh.read("home-en").atn)
        client.generalize("home-en")
        assert reader.read("home-en").atn.classes != before.classes
    reader.close()
    fresh.close()


def test_a_lesson_that_cannot_be_learned_is_refused_by_its_write(url):
    with local_client(url) as client:
        for meaning in {"intent": "fly"}, {"cover": "hatch"}, "(x / fly)":
            with pytest.raises(InvalidRequestError, match="schema|JSON object"):
                client.learn("home-en", [("fly", meaning)])
        assert client.get_grammar("home-en").revision == 1


@pytest.mark.parametrize(("lessons", "lesson"), [(SHAPES, ARROW), (HOME, ATTIC)])
def test_a_large_grammar_takes_each_kind_of_step_without_being_learned_again(url, monkeypatch, lessons, lesson):
    monkeypatch.setattr(learning, "LARGE", 20)
    with local_client(url) as client:
        client.learn("g", lessons[:23])
        monkeypatch.setattr(learning, "named", pytest.fail)
        (confirmed, meaning), (refuted, other), (nonsense, _) = lessons[23:26]
        updates = [
            client.learn("g", [lesson]),
            client.judge_probes("g", [Verdict(f"oh {confirmed}", meaning, True)]),
            client.judge_probes("g", [Verdict(refuted, other, False)]),
            client.learn("g", [(nonsense, None)]),
            client.learn("g", [(lessons[0][0], other)]),
        ]
        assert not any(it.provisional for it in updates)
        answers = client.understand_batch(
            "g", [lesson[0], f"oh {confirmed}", refuted, nonsense, lessons[0][0]], limit=3
        )
        assert [len(it.results) for it in answers] == [1, 1, 0, 0, 2]


@pytest.mark.parametrize("lessons", [SHAPES[:18], HOME[:18]])
def test_a_sentence_that_means_nothing_is_refused_though_the_networks_could_read_it(url, lessons):
    with local_client(url) as client:
        client.learn("g", lessons)
        sentence = next(it.sentence for it in client.list_probes("g") if client.understand("g", it.sentence).results)
        client.learn("g", [(sentence, None)])
        assert client.understand("g", sentence).failure.kind == "refuted"


def test_the_last_lenient_model_serves_until_the_next_is_learned(served, monkeypatch):
    client, _ = served
    monkeypatch.setattr(models, "_learned_in_a_child", lambda *it: models._learned(*it, lambda *stage: None))
    monkeypatch.setattr(background, "QUIET_SECONDS", 60)
    client.learn("loose", [(it.sentence, to_json(it.meaning)) for it in made(drink, 30, 1)])
    sentence, odd = "Zoé wants tea right away , erm , make it 12", "blorf the tea for Ana"
    before = client.understand("loose", sentence, lenient=True)
    client.learn("loose", [(odd, {"do": "Cancel", "drink": "tea", "who": "Ana"})])
    client.learn("loose", [("don't get tea for Ana", None)])
    answers = client.understand_batch("loose", [sentence, odd, "don't get 2 coffee for Boro"], lenient=True)
    assert answers[0].provisional and answers[0].results[0].meaning == before.results[0].meaning
    assert answers[1].results[0].meaning.json["do"] == "Cancel" and not answers[2].results
    learned = client.understand("loose", "blorf the coffee for Boro um", lenient=True)
    assert not learned.provisional and learned.results[0].meaning.json["do"] == "Cancel"

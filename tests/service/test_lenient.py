"""When a revision's lenient model is learned, and how long it is kept."""

import pytest

from arcspeak import Verdict
from arcspeak_server.learners import no_progress
from arcspeak_server.meaning import to_json
from arcspeak_server.service import models
from arcspeak_server.service.local import local_client
from tests.reference.loose_lessons import drink, made
from tests.rig.databases import KINDS, execute, new_store

LESSONS = [(lesson.sentence, to_json(lesson.meaning)) for lesson in made(drink, 30, 1)]
SENTENCE = "Zoé wants tea right away , erm , make it 12"


def stored(url):
    return execute(url, "SELECT COUNT(*) FROM arcspeak_derived")[0][0]


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_lenient_call_learns_the_model_and_an_erasure_removes_it(kind, tmp_path, monkeypatch):
    url = new_store(kind, tmp_path)
    if kind != "sqlite":  # one real child is enough
        monkeypatch.setattr(models, "_learned_in_a_child", lambda *it: models._learned(*it, no_progress))
    with local_client(url) as client:
        client.learn("g", [*LESSONS, ("don't cancel the tea for Ana", None)])
        client.judge_probes(
            "g", [Verdict("a brew for Ana is off", {"do": "Cancel", "drink": "tea", "who": "Ana"}, True)]
        )
        assert stored(url) == 0
        answer = client.understand("g", SENTENCE, lenient=True)
        said = {it.pointer: it.text for it in answer.results[0].alignment}
        assert (said["/who"], said["/count"], stored(url)) == ("Zoé", "12", 1)
        models._models.cache_clear()
        monkeypatch.setattr(models, "_learned_in_a_child", pytest.fail)
        assert client.understand("g", SENTENCE, lenient=True) == answer
        assert not client.understand("g", "don't get 2 coffee for Boro", lenient=True).results
        assert '"Cancel"' in client.understand("g", "a brew for Boro is off um", lenient=True).results[0].meaning.penman
        client.erase_lessons("g", [LESSONS[0][0]])
        assert stored(url) == 0


def test_a_write_of_many_loose_lessons_learns_it_at_once_and_only_the_latest_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "MANY_LESSONS", 2)
    monkeypatch.setattr(models, "LOOSE", 0)
    monkeypatch.setattr(models, "_learned_in_a_child", pytest.fail)
    url = new_store("sqlite", tmp_path)
    with local_client(url) as client:
        for start in range(0, 8, 2):
            assert not client.learn("g", LESSONS[start : start + 2]).probes
        assert stored(url) == 3
        assert client.understand("g", SENTENCE, lenient=True).results

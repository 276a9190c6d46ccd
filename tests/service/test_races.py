"""Writes that meet a delete, or their own deadline."""

import time

import pytest

from arcspeak import Client, ConflictError, DeadlineError, NotFoundError
from arcspeak_server.service import calls, hosting
from arcspeak_server.store import writer
from tests.reference.small_courses import ANIMALS, LATIN, LATIN_WORDS, OWL

LAS = {"learner": "las", "dictionary": LATIN_WORDS}


@pytest.mark.parametrize("lessons", [(), LATIN])
@pytest.mark.parametrize("recreated", [False, True])
def test_teach_is_a_conflict_if_its_grammar_is_deleted_while_it_waits(client, name, lessons, recreated):
    client.learn(name, LATIN, **LAS)
    steps = [lambda: client.delete_grammar(name), lambda: client.copy_grammar("las-en", name)][: 1 + recreated]

    def oracle(probe):
        while steps:
            steps.pop(0)()
        return False

    with pytest.raises(ConflictError, match="was deleted"):
        client.teach(name, lessons, oracle=oracle)
    if recreated:
        assert not client.list_verdicts(name)
    else:
        assert name not in [it.name for it in client.list_grammars()]


def test_teach_is_a_conflict_if_its_new_name_is_taken_for_another_learner(client, name):
    steps = [lambda: client.copy_grammar("las-en", name)]
    with pytest.raises(ConflictError, match="other settings"):
        client.teach(name, ANIMALS, oracle=lambda probe: bool(steps and steps.pop()()))
    assert not client.list_verdicts(name)


def test_a_retry_after_a_delete_is_a_conflict(client, name):
    client.learn(name, ANIMALS, request_id="learn")
    client.forget_lessons(name, [1], request_id="forget")
    client.delete_grammar(name)
    for _ in ("deleted", "made again"):
        with pytest.raises(ConflictError, match="deleted"):
            client.learn(name, ANIMALS, request_id="learn")
        with pytest.raises(ConflictError, match="deleted"):
            client.forget_lessons(name, [1], request_id="forget")
        client.learn(name, [OWL])


def test_a_deadline_that_passes_while_the_revision_is_packed_changes_nothing(client, name, monkeypatch):
    client.learn(name, ANIMALS)
    with monkeypatch.context() as patch, pytest.raises(DeadlineError):
        patch.setattr("arcspeak_server.store.snapshots.validate", lambda atn: time.sleep(0.6))
        client.learn(name, [OWL], probes=0, timeout=0.5)
    assert client.learn(name, []).revision == 1  # it waits for the late write's turn to end


def test_the_id_in_an_error_finds_out_what_became_of_the_write(client, name, monkeypatch):
    commit = writer.Writer.commit
    with monkeypatch.context() as patch, pytest.raises(DeadlineError) as late:
        patch.setattr(writer.Writer, "commit", lambda *given, **more: (commit(*given, **more), time.sleep(1)))
        client.learn(name, [OWL], probes=0, timeout=1)
    update = client.learn(name, [OWL], probes=0, request_id=late.value.request_id)
    assert (update.revision, update.lessons_added) == (1, 1)


def test_a_child_process_commits_nothing_without_time_to_reply(tmp_path, monkeypatch):
    monkeypatch.setattr("grpc._server._Context.time_remaining", lambda context: calls.COMMIT_SECONDS / 2)
    with hosting.start(str(tmp_path / "store.db"), isolated=True) as server, Client(server.address) as client:
        for write in (lambda: client.learn("late", [OWL]), lambda: client.copy_grammar("las-en", "late")):
            with pytest.raises(DeadlineError, match="nothing changed"):
                write()
        with pytest.raises(NotFoundError):
            client.get_grammar("late")

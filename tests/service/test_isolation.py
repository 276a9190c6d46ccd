"""Long calls in child processes, as `arcspeak serve` runs them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from arcspeak import Client, InvalidRequestError, NotFoundError
from arcspeak_server.service import hosting, isolation
from tests.reference.small_courses import ANIMALS, LATIN, LATIN_WORDS, MANY


@pytest.fixture(scope="module")
def isolated(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        hosting.start(str(tmp_path_factory.mktemp("isolated") / "store.db"), isolated=True) as server,
        Client(server.address) as client,
    ):
        patch.setattr(isolation, "NICENESS", 0)
        yield client


def test_every_shape_of_call_is_relayed(isolated):
    isolated.teach("latin", LATIN, learner="las", dictionary=LATIN_WORDS, oracle=lambda probe: False)
    isolated.import_grammar("copy", isolated.export_grammar("latin"))
    assert [lesson.sentence for lesson in isolated.list_lessons("copy")] == [sentence for sentence, _ in LATIN]
    assert isolated.understand("copy", "agricola longa").results
    assert not isolated.understand("copy", "agricola bonus").results
    with pytest.raises(InvalidRequestError, match="lesson 1"):
        isolated.learn("latin", [("a", "(x")])


def test_reads_go_on_during_a_learn_and_cancelling_frees_the_grammar(isolated):
    def read_then_cancel(progress):
        assert isolated.understand("las-en", "The square is red.").results
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isolated.learn("cancelled", MANY, on_progress=read_then_cancel)
    with pytest.raises(NotFoundError):
        isolated.get_grammar("cancelled")
    assert isolated.learn("cancelled", ANIMALS).revision == 1


def test_a_learn_whose_process_dies_is_retried(isolated, monkeypatch):
    run, killed = isolation._Child.run, []

    def die_once(child, *arguments):
        if not killed:
            killed.append(child.process.pid)
            child.process.kill()
        return run(child, *arguments)

    monkeypatch.setattr(isolation._Child, "run", die_once)
    assert isolated.learn("retried", ANIMALS).revision == 1
    assert killed


def test_cheap_reads_start_no_process(isolated, monkeypatch):
    monkeypatch.setattr(isolation.Children, "_take", None)
    reads = [isolated.list_lessons, isolated.list_verdicts, isolated.compare_revisions, isolated.export_grammar]
    with ThreadPoolExecutor(40) as pool:
        replies = list(pool.map(lambda read: read("las-en"), reads * 10))
    assert replies == replies[:4] * 10 and len(replies[0]) == 11

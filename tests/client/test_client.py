import asyncio
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest

import arcspeak
from arcspeak import AsyncClient, Client
from arcspeak_server.service import Service, local_client
from tests.reference.small_courses import ANIMALS, LATIN, LATIN_WORDS


@contextmanager
def serving(tmp_path, wrap):
    """A real server whose methods are wrapped in some fault."""
    service = Service(str(tmp_path / "store.db"))
    server = grpc.server(ThreadPoolExecutor(4), service.handlers(wrap))
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0).wait()
        service.close()


def test_only_what_is_safe_is_retried(tmp_path):
    seen = []

    def lose_first_reply(path, method):
        def run(request, context):
            response = method.run(request, context)
            response = list(response) if method.streams_out else response
            seen.append((path.rpartition("/")[2], dict(context.invocation_metadata())["x-request-id"]))
            if seen.count(seen[-1]) == 1:
                context.abort(grpc.StatusCode.UNAVAILABLE, "the reply was lost")
            return iter(response) if method.streams_out else response

        return run

    with serving(tmp_path, lose_first_reply) as address, Client(address) as client:
        assert client.learn("mine", ANIMALS).lessons_added == len(ANIMALS)
        assert client.forget_lessons("mine", [1]).revision == 2
        assert len(client.list_revisions("mine")) == 2
        client.create_grammar("new")
        client.copy_grammar("mine", "twin")
        client.delete_grammar("twin")
        with pytest.raises(arcspeak.UnavailableError, match="the reply was lost") as caught:
            client.teach("mine", oracle="new", budget=0)
    assert [name for name, _ in seen] == [
        *["StreamLearn"] * 2,
        *["ForgetLessons"] * 2,
        *["ListRevisions"] * 2,
        *["CreateGrammar"] * 2,
        *["CopyGrammar"] * 2,
        *["DeleteGrammar"] * 2,
        "Teach",
    ]
    assert caught.value.request_id == seen[-1][1]


def test_calls_have_a_deadline_and_carry_the_token(tmp_path):
    tokens = []

    def hang(path, method):
        def run(request, context):
            tokens.append(dict(context.invocation_metadata())["authorization"])
            while context.is_active():
                time.sleep(0.01)

        return run

    with (
        serving(tmp_path, hang) as address,
        Client(address, token="sesame", timeout=0.5) as client,
        pytest.raises(arcspeak.DeadlineError),
    ):
        client.list_grammars()
    assert tokens == ["Bearer sesame"]


def test_a_server_that_is_not_there_is_named():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with Client(address, retries=1) as client, pytest.raises(arcspeak.UnavailableError, match=address):
            client.list_grammars()


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.understand("las-en", 5),
        lambda client: client.understand("las-en", "half a pair: \ud800"),
        lambda client: client.understand("las-en", "a", limit=-1),
        lambda client: client.understand("las-en", "a", notations=["amr"]),
        lambda client: client.understand_batch("las-en", "one string"),
        lambda client: client.speak("las-en", {"when": object()}),
        lambda client: client.speak("las-en", {"size": float("nan")}),
        lambda client: client.learn("mine", ["no meaning"]),
        lambda client: client.judge_probes("mine", [True]),
        lambda client: client.teach("mine", ANIMALS, oracle=None),
        lambda client: client.import_grammar("mine", "a path"),
    ],
)
def test_wrong_arguments_raise_under_the_one_root(client, call):
    with pytest.raises(arcspeak.InvalidRequestError):
        call(client)


def test_the_async_client_is_a_twin(server, client, name):
    async def oracle(probe):
        await asyncio.sleep(0)
        return False

    async def main():
        async with AsyncClient(server.address) as twin:
            await twin.teach(name, LATIN, learner="las", dictionary=LATIN_WORDS, oracle=oracle)
            await twin.import_grammar(f"{name}-2", await twin.export_grammar(name))
            await twin.learn(f"{name}-3", ANIMALS)
            with pytest.raises(arcspeak.NotFoundError):
                await twin.export_grammar("nowhere")
            with pytest.raises(arcspeak.OracleError, match="in time"):
                await twin.teach(f"{name}-3", oracle=lambda probe: asyncio.sleep(60), oracle_timeout=0.05)
            return await asyncio.gather(
                *(twin.understand(f"{name}-2", it) for it in ("agricola longa", "agricola bonus"))
            )

    taught, refuted = asyncio.run(main())
    assert taught == client.understand(name, "agricola longa")
    assert taught.results and not refuted.results


def test_the_local_client_answers_as_a_remote_one_does(client, tmp_path):
    with local_client(str(tmp_path / "store.db")) as local:
        for each in (local, client):
            with pytest.raises(arcspeak.NotFoundError, match="nowhere"):
                each.export_grammar("nowhere")
        arguments = "las-en", "las-fr", "The square is red."
        assert local.translate(*arguments) == client.translate(*arguments)
        local.teach("latin", LATIN, learner="las", dictionary=LATIN_WORDS, oracle=lambda probe: False)
        assert not local.understand("latin", "agricola bonus").results
        with pytest.raises(arcspeak.DeadlineError):
            local.learn("late", ANIMALS, timeout=0)
    (tmp_path / "notes.txt").write_text("not a store" * 100)
    with pytest.raises(arcspeak.ArcspeakError, match="notes.txt"):
        local_client(str(tmp_path / "notes.txt"))


def test_the_example_in_the_manual_runs(server):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example.replace("localhost:50051", server.address), {})


def test_an_infinite_timeout_never_passes(server, name):
    forever = float("inf")
    with arcspeak.Client(server.address, timeout=forever, write_timeout=1e300) as client:
        assert client.get_grammar("las-en").bundled
        client.copy_grammar("las-en", name)
        update = client.teach(name, oracle=lambda probe: True, budget=1, oracle_timeout=forever, timeout=forever)
        assert update.verdicts_added == 1
        with pytest.raises(arcspeak.InvalidRequestError, match="NaN"):
            client.get_grammar("las-en", timeout=float("nan"))

"""What surrounds a call: its log line, its request id, the limit on calls in flight, and stopping its work."""

import os
import queue
import threading
from contextlib import ExitStack, closing

import grpc
import pytest

from arcspeak import Client, DeadlineError, LimitError, NotFoundError, ServerError
from arcspeak.v1 import language_pb2, language_pb2_grpc
from arcspeak_server.service.hosting import Options, Server, logs
from arcspeak_server.service.hosting.metrics import Metrics
from tests.rig.programs import eventually
from tests.rig.trials import SENTENCE, lessons_about


@pytest.fixture
def hosted():
    """Makes a server, and gives it with a client and a queue of what it logs."""
    with ExitStack() as stack:

        def host(metrics=None, **options):
            lines = queue.SimpleQueue()

            def log(level, event, **fields):
                lines.put({"level": level, **fields})

            options = Options(listen="127.0.0.1:0", **options)
            server = stack.enter_context(Server(options, isolated=False, log=log, metrics=metrics))
            return server, stack.enter_context(Client(server.address)), lambda: lines.get(timeout=30)

        yield host


def test_each_call_is_logged_without_users_text(hosted):
    _, client, next_line = hosted()
    client.translate("las-en", "las-fr", SENTENCE)
    client.learn("mine", [("the secret runs", "(v / run :agent (x / secret))")])
    with pytest.raises(NotFoundError) as refusal:
        client.understand("secret", "a secret")
    lines = sorted((next_line() for _ in range(3)), key=lambda line: line["method"])
    assert [(line["method"], line["status"]) for line in lines] == [
        ("StreamLearn", "OK"),
        ("Translate", "OK"),
        ("Understand", "NOT_FOUND"),
    ]
    assert (lines[1]["source"], lines[2]["request_id"]) == ("las-en", refusal.value.request_id)
    assert "secret" not in str(lines) and "square" not in str(lines)


def test_text_is_logged_on_request(hosted):
    _, client, next_line = hosted(log_text=True)
    with pytest.raises(NotFoundError):
        client.understand("nowhere", SENTENCE)
    line = next_line()
    assert SENTENCE in line["request"] and line["error"] == "there is no grammar 'nowhere'"


def test_a_request_id_is_echoed_or_made(hosted):
    server, _, next_line = hosted()
    request = language_pb2.UnderstandRequest(grammar="las-en", sentence=SENTENCE)
    with grpc.insecure_channel(server.address) as channel:
        understand = language_pb2_grpc.LanguageServiceStub(channel).Understand
        for given, kept in (("order-17", True), ('"} a forged line', False), ("x" * 500, False)):
            _, call = understand.with_call(request, metadata=[("x-request-id", given)])
            echoed = dict(call.trailing_metadata())["x-request-id"]
            assert (echoed == given, next_line()["request_id"]) == (kept, echoed)
        with pytest.raises(grpc.RpcError) as refusal:
            understand(language_pb2.UnderstandRequest())
        assert dict(refusal.value.trailing_metadata())["x-request-id"] == next_line()["request_id"]


def test_a_fault_of_ours_is_logged_and_not_shown(hosted, monkeypatch):
    server, client, next_line = hosted()
    monkeypatch.setattr(server.service.store, "read", lambda name, number: int(name))
    with pytest.raises(ServerError) as failure:
        client.understand("secret", SENTENCE)
    line = next_line()
    assert (line["level"], line["status"], line["exception"]) == ("error", "INTERNAL", "ValueError")
    assert line["request_id"] in str(failure.value) and __file__ in line["traceback"][-1]
    assert "secret" not in f"{line} {failure.value}"


def test_calls_past_the_limit_are_refused_and_cancelled_ones_make_room(hosted):
    metrics, never = Metrics(), threading.Event()
    server, client, next_line = hosted(metrics, max_calls=2)
    with grpc.insecure_channel(server.address) as channel:
        learn = language_pb2_grpc.LanguageServiceStub(channel).StreamLearn
        silent = [learn(iter(never.wait, True)) for _ in range(2)]
        eventually(lambda: metrics.registry.get_sample_value("arcspeak_calls_in_flight") == 2)
        with pytest.raises(LimitError, match="calls in flight is past the limit of 2"):
            client.understand("las-en", SENTENCE)
        for call in silent:
            call.cancel()
        *ended, refused = sorted(next_line()["status"] for _ in range(3))
        # gRPC may report the end of a stream a moment before its cancellation, and an empty stream is invalid.
        assert refused == "RESOURCE_EXHAUSTED" and set(ended) <= {"CANCELLED", "INVALID_ARGUMENT"}
    never.set()
    assert client.understand("las-en", SENTENCE).results


def test_a_deadline_takes_a_write_out_of_the_queue(hosted):
    server, client, next_line = hosted()
    with server.service.store.write("las-en"):
        with pytest.raises(DeadlineError):
            client.learn("las-en", lessons_about(1), timeout=0.3)
        assert next_line()["status"] in ("DEADLINE_EXCEEDED", "CANCELLED")
    assert client.generalize("las-en").revision == 2


def test_a_log_that_nobody_reads_holds_up_no_call(monkeypatch):
    reading, writing = os.pipe()
    monkeypatch.setattr(logs, "_STANDARD_ERROR", writing)
    monkeypatch.setattr(logs, "BACKLOG", 100)
    with open(reading, "rb") as pipe, open(writing, "wb"), closing(logs.Log()) as log:
        for _ in range(2_000):
            log("info", "call", padding="x" * 2_000)
        lines = iter(pipe.readline, b"")
        assert any(b"log lines dropped" in next(lines) for _ in range(300))
        threading.Thread(target=pipe.raw.readall, daemon=True).start()

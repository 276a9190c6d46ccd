"""Real server processes: workers, signals, and databases that fail."""

import os
import resource
import signal
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from arcspeak import ArcspeakError, Client, LimitError, UnavailableError
from arcspeak_server.errors import ConflictError
from arcspeak_server.service.hosting import Options, serve, start
from arcspeak_server.store import open_store
from tests.rig.databases import KINDS, execute, new_store, shared_postgres
from tests.rig.programs import eventually
from tests.rig.servers import ServerProcess, listens
from tests.rig.trials import SENTENCE, check_whole, kills_while_learning, lessons_about


def serving(address):
    with grpc.insecure_channel(address) as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    return reply.status == health_pb2.HealthCheckResponse.SERVING


def scraped(server):
    address = server.awaited("listening")["metrics"]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{address}/metrics") as page:
        return page.read().decode()


def understand_on_a_new_connection(server):
    with Client(grpc.insecure_channel(server.address, [("grpc.use_local_subchannel_pool", 1)])) as client:
        assert client.understand("las-en", SENTENCE).results


def test_workers_share_a_port_add_up_their_metrics_are_replaced_and_drain(tmp_path):
    url = new_store("sqlite", tmp_path)
    with ServerProcess(url, workers=2, metrics="127.0.0.1:0") as server, Client(server.address) as client:
        for _ in range(30):
            understand_on_a_new_connection(server)
        eventually(lambda: len(server.logged("call")) == 30)
        workers = {line["pid"] for line in server.logged("call")}
        assert len(workers) == 2
        assert 'arcspeak_calls_total{method="Understand",status="OK"} 30.0' in scraped(server)
        with pytest.raises(ConflictError, match="already in use"):
            serve(Options(listen=server.address, workers=2))

        os.kill(min(workers), signal.SIGKILL)
        server.awaited("worker died", worker=min(workers))
        eventually(lambda: understand_on_a_new_connection(server) or server.logged("call")[-1]["pid"] not in workers)

        with closing(open_store(url)) as store, ThreadPoolExecutor() as pool:
            with store.write("las-en"):
                held_up = pool.submit(client.generalize, "las-en")
                eventually(lambda: "arcspeak_calls_in_flight 1.0" in scraped(server))
                server.process.terminate()
                eventually(lambda: not listens(server.address))
                assert server.process.poll() is None
            assert held_up.result().revision == 2
        assert server.process.wait(60) == 0


def test_a_drain_ends_at_its_limit(tmp_path):
    url = new_store("sqlite", tmp_path)
    with (
        ServerProcess(url, drain_seconds=0.2, metrics="127.0.0.1:0") as server,
        Client(server.address, retries=0) as client,
        closing(open_store(url)) as store,
        ThreadPoolExecutor() as pool,
        store.write("las-en"),
    ):
        held_up = pool.submit(client.generalize, "las-en")
        eventually(lambda: "arcspeak_calls_in_flight 1.0" in scraped(server))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert isinstance(held_up.exception(), UnavailableError)
        assert server.logged("stopped") and "Traceback" not in server.log_text()


@pytest.mark.parametrize("kind", KINDS)
def test_sigkill_during_learning_loses_no_acknowledged_lesson(kind, tmp_path):
    acknowledged, _ = kills_while_learning(new_store(kind, tmp_path), kills=2)
    assert acknowledged >= 3


def test_a_file_that_cannot_grow_is_a_clear_error_until_it_can(tmp_path):
    url, many = new_store("sqlite", tmp_path), [lesson for number in range(1, 30) for lesson in lessons_about(number)]
    with start(url) as server, Client(server.address, retries=0) as client:
        client.learn("kept", lessons_about(0))
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(f"{url}-wal"), limits[1]))
        try:
            with pytest.raises(ArcspeakError, match="disk"):
                client.learn("kept", many)
            assert client.understand("kept", "the zoa runs").revision == 1
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        client.learn("kept", lessons_about(1))
        check_whole(client, "kept", [0, 1])


def test_postgresql_reporting_a_full_disk_is_a_clear_error_until_it_stops(tmp_path):
    url = new_store("postgresql", tmp_path)
    with start(url) as server, Client(server.address) as client:
        client.learn("kept", lessons_about(0))
        execute(url, "CREATE FUNCTION no_room() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql")
        execute(url, "CREATE TRIGGER no_room BEFORE INSERT ON arcspeak_requests EXECUTE FUNCTION no_room()")
        with pytest.raises(LimitError, match="disk .* is full"):
            client.learn("kept", lessons_about(1))
        execute(url, "DROP TRIGGER no_room ON arcspeak_requests")
        assert client.learn("kept", lessons_about(2)).revision == 2
        check_whole(client, "kept", [0, 2])


@pytest.mark.parametrize("kind", KINDS)
def test_a_lost_database_is_a_clear_error_until_it_is_back(kind, tmp_path):
    home, away = Path(tmp_path / "home"), tmp_path / "away"
    url = new_store(kind, home)
    with start(url, isolated=True) as server, Client(server.address, retries=0) as client:
        client.learn("kept", lessons_about(0))
        home.rename(away) if kind == "sqlite" else shared_postgres().crash()
        try:
            with pytest.raises(UnavailableError, match="cannot be used"):
                client.learn("kept", lessons_about(1))
            eventually(lambda: not serving(server.address))
            with pytest.raises(UnavailableError, match="cannot be used"):
                client.understand("kept", "the zoa runs")
        finally:
            away.rename(home) if kind == "sqlite" else shared_postgres().start()
        assert client.learn("kept", lessons_about(2)).revision == 2
        check_whole(client, "kept", [0, 2])
        eventually(lambda: serving(server.address))

import queue
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from arcspeak import AccessError, Client, UnavailableError
from arcspeak._channels import options_for
from arcspeak_server.errors import ConflictError, InvalidInputError
from arcspeak_server.service import SERVICE_NAMES
from arcspeak_server.service.hosting import Options, Server, addresses, serve, start
from arcspeak_server.service.hosting.addresses import Address, reserved
from tests.rig.programs import free_port, program
from tests.rig.servers import ROOT
from tests.rig.trials import SENTENCE, lessons_about


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return certificate(tmp_path_factory.mktemp("tls"), "ec -pkeyopt ec_paramgen_curve:P-256")


def certificate(folder, key):
    files = {"tls_cert": str(folder / "cert.pem"), "tls_key": str(folder / "key.pem")}
    request = f"req -x509 -nodes -newkey {key} -subj /CN=x"
    more = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files["tls_cert"], "-keyout", files["tls_key"]]
    subprocess.run([program("openssl"), *request.split(), *more], check=True, capture_output=True)
    return files


def test_beyond_loopback_needs_tls_and_a_token_or_the_flag(tls):
    """Only the check is run: nothing listens."""
    token = {"write_tokens": ("secret",)}
    for listen in ("0.0.0.0:1", "[::]:1"):
        for lacking in ({}, tls, token):
            with pytest.raises(InvalidInputError, match="--insecure"):
                Options(listen=listen, **lacking).check()
        Options(listen=listen, **tls, **token).check()
        Options(listen=listen, insecure=True).check()
    for listen in (Options().listen, "localhost:1", "[::1]:1"):
        Options(listen=listen).check()


def test_wrong_options_are_named(tls, tmp_path):
    swapped = {"tls_cert": tls["tls_key"], "tls_key": shutil.copy(tls["tls_cert"], tmp_path)}
    for options, cause in [
        ({"listen": "50051"}, "HOST:PORT"),
        ({"listen": "127.0.0.1:65536"}, "HOST:PORT"),
        ({"workers": -1}, "--workers"),
        ({"tls_cert": tls["tls_cert"]}, "both"),
        ({**tls, "tls_key": str(tmp_path / "gone.pem")}, "gone.pem: No such file"),
        (swapped, "not a PEM certificate"),
        ({"write_tokens": ("a",), "read_tokens": ("a",)}, "same token"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            serve(Options(**options))


def test_a_taken_port_is_an_error_even_if_its_holder_would_share_it():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        taken = f"127.0.0.1:{holder.getsockname()[1]}"
        for attempt in (
            lambda: start("", taken),
            lambda: serve(Options(listen=taken)),
            lambda: serve(Options(listen=taken, workers=2)),
            lambda: serve(Options(listen="127.0.0.1:0", metrics=taken)),
        ):
            with pytest.raises(ConflictError, match=f"{taken}: the port is already in use"):
                attempt()


def test_a_port_is_taken_even_before_its_workers_listen():
    with reserved(Address("127.0.0.1", 0)) as address, pytest.raises(ConflictError), reserved(address):
        pass


def test_tokens_over_tls(tls, monkeypatch):
    monkeypatch.setenv("ARCSPEAK_TOKEN", "old-key, new-key")
    monkeypatch.setenv("ARCSPEAK_READ_TOKEN", "reader")
    with Server(Options(listen="127.0.0.1:0", **tls), isolated=False) as server:

        def connect(token):
            return Client(server.address, token=token, tls=tls["tls_cert"], retries=0)

        for token, cause in ((None, "needs a token"), ("new", "is wrong")):
            with connect(token) as client, pytest.raises(AccessError, match=cause):
                client.export_grammar("las-en")
        for number, token in enumerate(("old-key", "new-key"), 1):
            with connect(token) as client:
                assert client.learn("mine", lessons_about(number)).revision == number
        with connect("reader") as client:
            assert client.understand("las-en", SENTENCE).results
            for write in (
                lambda: client.learn("mine", lessons_about(3)),
                lambda: client.delete_grammar("mine"),
                lambda: client.import_grammar("other", client.export_grammar("mine")),
                lambda: client.teach("mine", oracle="las-en"),
            ):
                with pytest.raises(AccessError, match="read-only"):
                    write()
            assert client.get_grammar("mine").revision == 2
        with Client(server.address, token="new-key", retries=0) as plain, pytest.raises(UnavailableError):
            plain.list_grammars()


def test_reflection_lists_the_services(server):
    with grpc.insecure_channel(server.address) as channel:
        assert {*SERVICE_NAMES, "grpc.health.v1.Health"} <= set(
            ProtoReflectionDescriptorDatabase(channel).get_services()
        )


@pytest.mark.parametrize("key", ["rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-384"])
def test_a_key_that_passes_the_check_can_be_connected_to(tmp_path, key):
    files = certificate(tmp_path, key)
    with (
        Server(Options(listen="127.0.0.1:0", **files), isolated=False) as server,
        Client(server.address, tls=files["tls_cert"], retries=0) as client,
    ):
        assert client.understand("las-en", SENTENCE).results


@pytest.mark.parametrize("key", ["ed25519", "ed448", "ec -pkeyopt ec_paramgen_curve:P-521"])
def test_a_key_that_no_client_could_connect_to_is_refused(tmp_path, key):
    with pytest.raises(InvalidInputError, match="cannot serve with this kind of key; use one of RSA"):
        Options(**certificate(tmp_path, key)).check()


def test_the_systems_authorities_are_those_that_openssl_finds(tls, tmp_path, monkeypatch):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"):
        monkeypatch.delenv(variable, raising=False)
    shutil.copy(tls["tls_cert"], tmp_path / "0a1b2c3d.0")
    with Server(Options(listen="127.0.0.1:0", **tls), isolated=False) as server:
        with Client(server.address, tls=True, retries=0) as client, pytest.raises(UnavailableError):
            client.get_grammar("las-en")
        for variable, place in (("SSL_CERT_FILE", tls["tls_cert"]), ("SSL_CERT_DIR", str(tmp_path))):
            with monkeypatch.context() as patch:
                patch.setenv(variable, place)
                with Client(server.address, tls=True, retries=0) as client:
                    assert client.get_grammar("las-en").bundled


def test_loopback_is_never_reached_through_a_proxy(server, monkeypatch):
    for variable in ("no_proxy", "no_grpc_proxy", "grpc_proxy", "https_proxy"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    port = server.address.rpartition(":")[2]
    for address in (server.address, f"localhost:{port}", f"dns:///localhost:{port}"):
        with Client(address, retries=0) as client:
            assert client.get_grammar("las-en").bundled
    subprocess.run([sys.executable, ROOT / "deploy" / "healthcheck.py", server.address], check=True)
    proxied = [dict(options_for(it))["grpc.enable_http_proxy"] for it in ("[::1]:1", "127.1.2.3", "example.org:1")]
    assert proxied == [0, 0, 1]


def test_a_drain_does_not_wait_for_a_health_watch_or_for_reflection():
    server, questions = start(""), queue.SimpleQueue()
    with grpc.insecure_channel(server.address) as channel, ThreadPoolExecutor(1) as pool:
        watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        questions.put(reflection_pb2.ServerReflectionRequest(list_services=""))
        answers = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(iter(questions.get, None))
        assert next(answers) and next(watch).status == health_pb2.HealthCheckResponse.SERVING
        pool.submit(server.stop, 60).result(timeout=30)
        assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
        questions.put(None)


def test_only_linux_holds_the_port_and_windows_is_told_what_it_needs(monkeypatch):
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform="darwin"))
    with reserved(Address("127.0.0.1", 0)) as address, socket.socket() as unshared:
        unshared.bind(address)
    monkeypatch.delattr(socket, "SO_REUSEPORT")
    with pytest.raises(ConflictError, match="on Windows"):
        serve(Options())


def test_the_image_listens_where_a_published_port_reaches_it_but_not_unprotected(monkeypatch):
    """Only the check is run: nothing listens."""
    (listen,) = re.findall("ENV ARCSPEAK_LISTEN=(.*)", (ROOT / "deploy" / "Dockerfile").read_text())
    monkeypatch.setenv("ARCSPEAK_LISTEN", listen)
    assert Options().listen == "0.0.0.0:50051"
    with pytest.raises(InvalidInputError, match="--insecure"):
        Options().check()

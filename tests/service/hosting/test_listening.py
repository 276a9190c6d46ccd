import shutil
import socket
import subprocess

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from arcspeak import AccessError, Client, UnavailableError
from arcspeak_server.errors import ConflictError, InvalidInputError
from arcspeak_server.service import SERVICE_NAMES
from arcspeak_server.service.hosting import Options, Server, serve, start
from arcspeak_server.service.hosting.addresses import Address, reserved
from tests.rig.programs import program
from tests.rig.trials import SENTENCE, lessons_about


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    files = {"tls_cert": str(folder / "cert.pem"), "tls_key": str(folder / "key.pem")}
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=x"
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

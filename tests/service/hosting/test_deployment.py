"""docker-compose.yml, and its topology as plain processes: PostgreSQL, two replicas, and nginx with its real file."""

import json
import os
import subprocess
import sys

import pytest

from arcspeak import Client, LimitError, UnavailableError
from tests.rig.databases import new_store
from tests.rig.programs import program
from tests.rig.servers import ROOT, ServerProcess, nginx
from tests.rig.trials import SENTENCE, reads_across_a_kill, writers_through_replicas


def compose_config(**variables):
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


def healthy(address):
    return not subprocess.run(
        [sys.executable, ROOT / "deploy" / "healthcheck.py", address], capture_output=True
    ).returncode


def test_the_compose_file_has_no_default_password():
    refused = compose_config()
    assert refused.returncode and "POSTGRES_PASSWORD" in refused.stderr


def test_the_compose_file_publishes_only_nginx_and_only_on_loopback():
    services = json.loads(compose_config(POSTGRES_PASSWORD="chosen").stdout)["services"]
    published = [(name, port["host_ip"]) for name, it in services.items() for port in it.get("ports", [])]
    assert published == [("nginx", "127.0.0.1")]
    assert all("healthcheck" in service for service in services.values())
    template = (ROOT / "deploy" / "nginx.conf.template").read_text()
    assert all(f"${{{variable}}}" in template for variable in services["nginx"]["environment"])


def test_two_replicas_behind_nginx(tmp_path):
    url = new_store("postgresql", tmp_path)
    with (
        ServerProcess(url) as first,
        ServerProcess(url) as second,
        nginx(first.address, second.address) as front,
        Client(front) as client,
    ):
        assert healthy(first.address)
        writers_through_replicas(front, [first.address, second.address], writes_each=2)
        with pytest.raises(LimitError, match="characters"):  # the service's own refusal, past nginx's default 1 MB
            client.understand("las-en", SENTENCE * 100_000)

        reads_across_a_kill(front, first, reads_each=150)
        assert client.import_grammar("copy", client.export_grammar("shared")).lesson_count == 48

        second.kill()
        assert not healthy(front)
        with Client(front, retries=0) as impatient, pytest.raises(UnavailableError, match="no replica answered"):
            impatient.understand("las-en", SENTENCE)

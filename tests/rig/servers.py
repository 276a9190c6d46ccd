"""Server processes on loopback, and nginx in front of them with the configuration that is deployed."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.rig.programs import eventually, free_port, program

ROOT = Path(__file__).parents[2]


class ServerProcess:
    """Started at once; `address` waits until it listens."""

    def __init__(self, store, listen="127.0.0.1:0", **options):
        self._log = tempfile.NamedTemporaryFile("ab", suffix=".log")  # noqa: SIM115
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in {"listen": listen, **options}.items()]
        command = [sys.executable, "-m", "arcspeak_server.cli", "serve", *flags]
        self.process = subprocess.Popen(command, stderr=self._log, env={**os.environ, "ARCSPEAK_STORE": store})

    @property
    def address(self):
        return self.awaited("listening")["address"]

    def log_text(self):
        return Path(self._log.name).read_text()

    def logged(self, event, **fields):
        lines = [json.loads(line) for line in self.log_text().split("\n")[:-1] if line.startswith("{")]
        return [line for line in lines if line["event"] == event and fields.items() <= line.items()]

    def awaited(self, event, **fields):
        def lines():
            ended = self.process.poll() is not None
            found = self.logged(event, **fields)
            assert found or not ended, self.log_text()
            return found

        return eventually(lines)[0]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self._log.close()


@contextmanager
def nginx(first, second):
    """Gives the address of an nginx in front of two replicas."""
    executable, port = program("nginx"), free_port()
    values = {"LISTEN": f"127.0.0.1:{port}", "REPLICA_1": first, "REPLICA_2": second}
    template = (ROOT / "deploy" / "nginx.conf.template").read_text()
    site = re.sub(r"\$\{ARCSPEAK_(\w+)\}", lambda match: values[match[1]], template)
    with tempfile.TemporaryDirectory() as folder:
        paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; master_process off; pid pid; error_log log; events {}"
        Path(folder, "nginx.conf").write_text(f"{main} http {{ {paths}\n{site} }}")
        with subprocess.Popen([executable, "-p", folder, "-e", "log", "-c", "nginx.conf"]) as process:
            try:
                eventually(lambda: process.poll() is not None or listens(f"127.0.0.1:{port}"))
                assert process.poll() is None, Path(folder, "log").read_text()
                yield f"127.0.0.1:{port}"
            finally:
                process.kill()


def listens(address):
    host, _, port = address.rpartition(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0

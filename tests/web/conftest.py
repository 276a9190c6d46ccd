"""The real `arcspeak web`, over the shared server."""

import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def site(server):
    command = [
        sys.executable,
        "-m",
        "arcspeak_server.cli",
        "web",
        "--listen",
        "127.0.0.1:0",
        "--server",
        server.address,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announced = process.stderr.readline()
            assert announced.startswith("The workbench is at"), announced + process.stderr.read()
            yield announced.split()[-1]
        finally:
            process.terminate()

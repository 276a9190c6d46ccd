"""Outside programs that some tests need."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

_PLACES = ["/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]


def program(name, package=""):
    """Its path. Without it the test is skipped, saying so; under `ARCSPEAK_TEST_ALL`, as in CI, it fails."""
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *_PLACES])):
        return path
    message = f"{package or name} is not installed"
    return pytest.fail(message) if os.environ.get("ARCSPEAK_TEST_ALL") else pytest.skip(message)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """Wait for the condition to give something true, and give that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value

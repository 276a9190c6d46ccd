"""Fixtures for tests that go through the real service."""

import itertools

import pytest

from arcspeak import Client

_numbers = itertools.count(1)


def pytest_xdist_auto_num_workers(config):
    """The whole suite runs on every core. Tests that are named run in this process, which starts sooner."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


@pytest.fixture(autouse=True)
def _own_store(monkeypatch, tmp_path_factory):
    """No test touches the user's store or server."""
    monkeypatch.setenv("ARCSPEAK_STORE", str(tmp_path_factory.getbasetemp() / f"default-{next(_numbers)}.db"))
    for variable in ("ARCSPEAK_SERVER", "ARCSPEAK_TOKEN", "ARCSPEAK_READ_TOKEN"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server on loopback, shared by all tests: teach only grammars named by `name`."""
    from arcspeak_server.service import hosting

    with hosting.start(str(tmp_path_factory.mktemp("server") / "store.db")) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def name():
    """A grammar name that no other test uses."""
    return f"grammar-{next(_numbers)}"

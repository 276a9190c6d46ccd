"""One suite, on both databases."""

from contextlib import closing

import pytest

from arcspeak_server.store import open_store
from tests.rig.databases import KINDS, new_store


@pytest.fixture(params=KINDS)
def url(request, tmp_path):
    return new_store(request.param, tmp_path)


@pytest.fixture
def store(url):
    with closing(open_store(url)) as opened:
        yield opened


@pytest.fixture
def replica(url, store):
    """The same database, with other connections and another cache."""
    with closing(open_store(url)) as opened:
        yield opened

"""PostgreSQL as it is really run: behind a pooler, and with the timeouts that administrators set."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arcspeak_server.errors import UnavailableError
from arcspeak_server.store import open_store
from tests.rig.databases import execute, new_store, pooled_store
from tests.rig.programs import eventually
from tests.rig.teaching import atn_of, lesson, words, write

WAITING = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"


@pytest.fixture
def url(tmp_path):
    return new_store("postgresql", tmp_path)


def test_more_writers_than_a_pooler_has_connections_all_finish():
    with pooled_store(pool_size=3) as url:
        open_store(url).close()

        def write_as_a_process_does(number):
            with closing(open_store(url, create=False)) as store:
                return write(store, ("pets", "las-en")[number % 2], f"word{number}").number

        with ThreadPoolExecutor(24) as pool:
            numbers = list(pool.map(write_as_a_process_does, range(24)))
    assert (sorted(numbers[::2]), sorted(numbers[1::2])) == (list(range(1, 13)), list(range(2, 14)))


def test_a_cancelled_writer_leaves_the_queue(url, store, replica):
    def give_up():
        raise KeyboardInterrupt

    write(store, "pets", "cat")
    with store.write("pets"):
        for _ in range(3):
            with pytest.raises(KeyboardInterrupt):
                write(replica, "pets", "dog", check=give_up)
        eventually(lambda: execute(url, WAITING) == [(0,)], seconds=10)


def test_the_servers_timeouts_end_neither_a_turn_nor_the_wait_for_it(url, store):
    write(store, "pets", "cat")
    timeouts = "".join(f"%20-c{name}_timeout%3D200" for name in ("idle_session", "statement", "lock"))
    with closing(open_store(url + timeouts)) as strict, ThreadPoolExecutor(1) as pool:
        with strict.write("pets") as writer:
            queued = pool.submit(write, strict, "pets", "eel")
            time.sleep(0.6)
            assert not queued.done()
            writer.commit([lesson("dog")], atn_of(["cat", "dog"]), "slow")
        assert words(queued.result()) == ["cat", "dog", "eel"]


def test_a_writer_whose_lock_is_lost_cannot_commit(url, store):
    write(store, "pets", "cat")
    with pytest.raises(UnavailableError), store.write("pets") as writer:
        execute(url, "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'")
        writer.commit([lesson("dog")], atn_of(["cat", "dog"]), "late")
    assert words(write(store, "pets", "eel")) == ["cat", "eel"]

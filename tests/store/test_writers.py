import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest

from arcspeak_server.errors import ConflictError, UnavailableError
from arcspeak_server.store import open_store
from tests.rig.teaching import atn_of, lesson, words, write


class GaveUp(Exception):
    pass


def give_up():
    raise GaveUp


def test_a_request_is_applied_once(store, replica):
    write(store, "pets", "cat", request_id="r", fingerprint=b"cat")
    with replica.write("pets", request_id="r", fingerprint=b"cat") as writer:
        assert writer.reply == b"reply 1"
    with pytest.raises(ConflictError, match="different write"):
        write(replica, "pets", "dog", request_id="r", fingerprint=b"dog")
    with store.write("pets", request_id="idle") as writer:
        assert writer.reply is None
        writer.commit_nothing(b"nothing new")
    with replica.write("pets", request_id="idle") as writer:
        assert (writer.reply, writer.number) == (b"nothing new", 2)


def test_writers_of_one_grammar_lose_nothing(store, replica):
    with ThreadPoolExecutor(8) as pool:
        numbers = pool.map(lambda n: write((store, replica)[n % 2], "pets", f"word{n}").number, range(32))
        assert sorted(numbers) == list(range(1, 33))
    assert sorted(words(store.read("pets"))) == sorted(f"word{n}" for n in range(32))


def test_a_waiting_writer_is_not_starved_by_a_stream_of_short_ones(store, replica):
    done, numbers = threading.Event(), itertools.count()

    def hurry():
        while not done.is_set() and (number := next(numbers)) < 500:
            write(replica, "pets", f"word{number}")

    before = write(store, "pets", "cat").number
    with ThreadPoolExecutor(3) as pool:
        hurried = [pool.submit(hurry) for _ in range(3)]
        number = write(store, "pets", "tortoise").number
        done.set()
        assert [it.result() for it in hurried] == [None] * 3
    assert number - before < 100


def test_a_turn_holds_up_only_that_grammars_writers(store, replica):
    write(store, "pets", "cat")
    with store.write("pets"), store.write("las-en"):
        assert words(replica.read("pets")) == ["cat"]
        assert replica.read("las-en").bundled
        assert write(replica, "other", "dog").number == 1
        with pytest.raises(GaveUp):
            write(replica, "pets", "eel", check=give_up)
    assert words(write(replica, "pets", "fox")) == ["cat", "fox"]


def test_a_killed_writer_gives_up_its_turn(url, store):
    write(store, "pets", "cat")
    holder = (
        "import sys; from arcspeak_server.store import *\nwith open_store(sys.argv[1]).write('pets'): input('held')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", holder, url], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.read(4) == b"held"
        with pytest.raises(GaveUp):
            write(store, "pets", "dog", check=give_up)
        process.kill()
        assert words(write(store, "pets", "eel")) == ["cat", "eel"]


@pytest.mark.parametrize("meanwhile", [lambda it: write(it, "pets", "dog"), lambda it: it.delete("pets")])
def test_a_writer_that_lost_its_turn_unawares_cannot_commit(store, replica, monkeypatch, meanwhile):
    write(store, "pets", "cat")
    monkeypatch.setattr(replica._database, "turn", lambda name, check: nullcontext())
    with store.write("pets") as writer:
        meanwhile(replica)
        with pytest.raises(UnavailableError):
            writer.commit([lesson("eel")], atn_of(["cat", "eel"]), "late")
    assert "late" not in [entry.summary for entry in store.grammars()]


def test_many_can_open_a_new_store_at_once(url):
    def first_read(_):
        with closing(open_store(url)) as store:
            return store.read("las-en").stamp

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(first_read, range(8)))) == 1

"""Who can read a store's files, and what is left in them."""

import gzip
import os
import random
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arcspeak_server.errors import ConflictError, InvalidInputError
from arcspeak_server.store import Settings, open_store
from tests.rig.programs import free_port
from tests.rig.teaching import atn_of, lesson, write


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    return [path.name for path in folder.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_store_and_its_side_files_are_private(tmp_path, usual_umask):
    (tmp_path / "old.db").write_bytes(
        gzip.decompress(Path(__file__).with_name("format-1").joinpath("store.db.gz").read_bytes())
    )
    for name in ("data/new.db", "old.db"):
        with closing(open_store(str(tmp_path / name))) as store:
            write(store, "more", "cat")
            assert (tmp_path / f"{name}-wal").exists()
            assert set(open_to_others(tmp_path)) <= {"old.db"} - {name}


def test_a_deleted_grammar_is_in_no_file_while_the_store_is_open(tmp_path):
    rng, url = random.Random(1), str(tmp_path / "store.db")
    with closing(open_store(url)) as store, closing(open_store(url)) as replica:
        for number in range(120):
            name = rng.choice(("kept", "private"))
            words = [rng.randbytes(rng.randrange(1, 400)).hex() for _ in range(rng.randrange(3))]
            with store.write(name, create=Settings("corpus")) as writer:
                writer.commit([*map(lesson, words)], atn_of(["cat"]), f"{name} matter {number}")
        replica.read("private")

        def traces(text):
            return sum(Path(url + end).read_bytes().count(text) for end in ("", "-wal"))

        assert traces(b"private matter")
        store.delete("private")
        assert traces(b"kept matter") and not traces(b"private matter")


@pytest.mark.parametrize(
    "url",
    [
        "host=127.0.0.1 password=sesame",
        "Server=127.0.0.1;Password=sesame",
        "password=sesame options=a://b",
        "postgresql:/me:sesame@127.0.0.1/x",
        "postgresql//me:sesame@127.0.0.1/x",
        "me:sesame@127.0.0.1/x",
        "jdbc:postgresql://127.0.0.1/x?password=sesame",
        "'postgresql://me:sesame@127.0.0.1/x'",
        "postgresql://me:open@sesame@127.0.0.1:{port}/x",
        "postgresql://me:sesame/open@127.0.0.1:{port}/x",
    ],
)
def test_a_mistyped_url_makes_no_file_and_its_password_is_not_shown(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInputError, match="postgresql://") as refusal:
        open_store(url.format(port=free_port()))
    assert "sesame" not in str(refusal.value) and not list(tmp_path.iterdir())


def test_a_path_may_still_hold_such_characters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in ("./v=1.db", "runs/12:30.db", str(tmp_path / "me:a@b.db")):
        open_store(path).close()
        assert Path(path).exists()


def test_a_system_that_cannot_hold_a_store_is_told_what_it_needs(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 22, 0))
    with pytest.raises(ConflictError, match="needs SQLite 3.24"):
        open_store()
    monkeypatch.setitem(sys.modules, "fcntl", None)
    with pytest.raises(ConflictError, match="on Windows, use WSL"):
        open_store()

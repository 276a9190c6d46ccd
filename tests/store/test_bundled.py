import shutil

import pytest

from arcspeak_server.atn import understand
from arcspeak_server.cli import bundle
from arcspeak_server.errors import ConflictError
from arcspeak_server.store import bundled
from tests.rig.teaching import words, write


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the bundled grammars that a test may change."""
    monkeypatch.setattr(bundled, "FOLDER", shutil.copytree(bundled.FOLDER, tmp_path / "grammars"))
    return bundled.FOLDER


def drop_the_last_lesson(package, name):
    path = package / name / "lessons.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))


def test_every_bundled_grammar_is_in_a_new_store_and_knows_its_lessons(store):
    listed = store.grammars()
    assert {entry.name for entry in listed} == {path.parent.name for path in bundled.FOLDER.glob("*/grammar.toml")}
    for entry in listed:
        assert entry.bundled and entry.number == 1
        assert understand(store.read(entry.name).atn, store.taught(entry).course.lessons[0].sentence).results


def test_an_upgrade_changes_no_grammar_until_it_is_deleted(store, replica, package):
    write(store, "las-en", "mine")
    count = store.entry("las-fr").lesson_count
    for name in ("las-en", "las-fr"):
        drop_the_last_lesson(package, name)
    assert words(replica.read("las-en"))[-1] == "mine"
    assert not replica.entry("las-en").bundled
    assert replica.entry("las-fr").lesson_count == count
    replica.delete("las-fr")
    assert (store.entry("las-fr").lesson_count, store.entry("las-fr").number) == (count - 1, 2)
    with pytest.raises(ConflictError, match="no changes to delete"):
        store.delete("las-fr")


def test_the_bundle_command_finds_and_mends_a_stale_atn(package, capsys):
    assert bundle.bundle(["las-en"]) == bundle.bundle(["las-en"], check=True) == 0
    drop_the_last_lesson(package, "las-en")
    before = (package / "las-en" / "atn.json").read_bytes()
    assert bundle.bundle(["las-en"], check=True) == 1
    assert "las-en: stale" in capsys.readouterr().out
    assert (package / "las-en" / "atn.json").read_bytes() == before
    assert bundle.bundle(["las-en"]) == bundle.bundle(["las-en"], check=True) == 0

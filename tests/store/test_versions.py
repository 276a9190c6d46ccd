"""format-1/ holds a store and an export as the first release wrote them. Never remake them: they must still open."""

import gzip
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arcspeak_server.atn import understand
from arcspeak_server.errors import ConflictError, InvalidInputError, UnavailableError
from arcspeak_server.meaning import read_meaning
from arcspeak_server.store import Meaningless, SetLanguage, open_store, schema
from tests.rig.databases import execute
from tests.rig.programs import free_port
from tests.rig.teaching import sentences, words, write

FORMAT_1 = Path(__file__).with_name("format-1")


def check_pets(store):
    assert [entry.lesson_count for entry in store.revisions("pets")] == [4, 3, 5]
    assert list(sentences(store, "pets").values())[::4] == ["the cat runs", "the eel sings"]
    assert [it.sentence for it in store.taught(store.entry("pets")).verdicts.values()] == ["the cat run"]
    for number in (1, 2, 3):
        (result,) = understand(store.read("pets", number).atn, "the dog sings").results
        assert result.meaning == read_meaning("(v / sing :agent (x / dog))")


def test_a_format_1_store_opens(tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FORMAT_1 / "store.db.gz").read_bytes()))
    with closing(open_store(str(tmp_path / "old.db"))) as store:
        check_pets(store)
        assert execute(str(tmp_path / "old.db"), "SELECT version FROM arcspeak_schema") == [(2,)]
        with store.write("pets", request_id="first") as writer:
            assert writer.reply == b"the first reply"
        write(store, "pets", SetLanguage("en"), Meaningless("hello"))
        store.import_("again", b"".join(store.export("pets")))
        assert [store.read("again", number).language for number in (3, 4)] == ["", "en"]


def test_a_format_1_export_imports(store):
    store.import_("pets", (FORMAT_1 / "pets.jsonl").read_bytes())
    check_pets(store)


def test_a_migration_runs_whole_or_not_at_all(url, store, monkeypatch):
    write(store, "pets", "cat")
    released, added = schema.MIGRATIONS, "ALTER TABLE arcspeak_grammars ADD COLUMN owner TEXT"
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, (added, "NOT SQL")])
    with pytest.raises(UnavailableError):
        open_store(url)
    assert execute(url, "SELECT version FROM arcspeak_schema") == [(len(released),)]
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, (added,)])
    with closing(open_store(url)) as upgraded:
        assert words(upgraded.read("pets")) == ["cat"]
    assert execute(url, "SELECT version, owner FROM arcspeak_schema, arcspeak_grammars") == [(len(released) + 1, None)]


def test_a_newer_store_is_refused_even_by_a_server_that_has_it_open(url, store):
    write(store, "pets", "cat")
    execute(url, "UPDATE arcspeak_schema SET version = 99")
    for attempt in (lambda: open_store(url), lambda: write(store, "pets", "dog"), lambda: store.delete("pets")):
        with pytest.raises(ConflictError, match=r"newer version of Arcspeak \(format 99"):
            attempt()
    assert execute(url, "SELECT version, number FROM arcspeak_schema, arcspeak_revisions") == [(99, 1)]


def test_a_refused_file_is_left_untouched(tmp_path):
    newer, foreign, text = (str(tmp_path / name) for name in ("newer.db", "foreign.db", "notes.txt"))
    execute(newer, "CREATE TABLE arcspeak_schema AS SELECT 99 AS version")
    execute(foreign, "CREATE TABLE invoices (total)")
    Path(text).write_text("Buy milk.\n" * 100)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for url, cause in ((newer, "newer version"), (foreign, "another program"), (text, "not an Arcspeak store")):
        with pytest.raises(ConflictError, match=cause):
            open_store(url)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_unusable_place_is_named_and_a_password_is_not(tmp_path):
    with pytest.raises(UnavailableError, match=str(tmp_path)):
        open_store(str(tmp_path))
    with pytest.raises(InvalidInputError, match="not a mysql:// URL"):
        open_store("mysql://127.0.0.1/x")
    for url in (f"postgresql://me:sesame@127.0.0.1:{free_port()}/x", "postgresql://me:sesame%zz@127.0.0.1/x"):
        with pytest.raises((UnavailableError, InvalidInputError)) as refusal:
            open_store(url)
        assert "sesame" not in str(refusal.value)


def test_the_default_store_is_in_the_data_folder_and_reading_it_is_light(tmp_path):
    script = "import sys; from arcspeak_server.store import *; open_store().read('las-en'); print(*sys.modules)"
    environment = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()
    assert list(tmp_path.rglob("arcspeak/store.db"))
    assert not {"psycopg", "grpc", "arcspeak_server.learners.las", "arcspeak_server.learners.corpus"} & set(loaded)

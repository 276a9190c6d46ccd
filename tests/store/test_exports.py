import base64
import hashlib
import json
import random
from contextlib import closing

import pytest
import zstandard

from arcspeak_server.errors import AlreadyExistsError, ArcspeakError, ConflictError, InvalidInputError, LimitError
from arcspeak_server.store import Forget, Generalize, Restore, SetDictionary, Verdict, Withdraw, open_store, packing
from tests.rig.teaching import lesson, words, write

ODD_VALUES = (None, True, -1, 0, 7, 2**70, 1.5, "", " ", "x", "\ud800", [], [[]], {}, ["restore", 0], ["forget", 1])


def export_of_everything(store):
    verdict = Verdict("dog dog", lesson("dog").meaning, False)
    write(store, "pets", SetDictionary("words"), "cat", "dog", Generalize())
    write(store, "pets", Forget(1), verdict, verdict._replace(correct=True), guard={"asked": 2})
    write(store, "pets", Restore(0), Withdraw(2), "eel")
    return b"".join(store.export("pets"))


@pytest.fixture
def sqlite(tmp_path):
    with closing(open_store(str(tmp_path / "other.db"))) as store:
        yield store


def signed(values):
    lines = [json.dumps(value).encode() for value in values]
    return b"\n".join([*lines, json.dumps({"sha256": hashlib.sha256(b"".join(lines)).hexdigest()}).encode()])


def values_in(data):
    return [json.loads(line) for line in data.splitlines()[:-1]]


def test_an_export_holds_everything(store, sqlite):
    data = export_of_everything(store)
    assert sqlite.import_("moved", data).number == 3
    for number in (1, 2, 3):
        old, new = store.read("pets", number), sqlite.read("moved", number)
        assert (words(old), old.guard, old.settings, old.created) == (words(new), new.guard, new.settings, new.created)
        assert store.taught(old) == sqlite.taught(new)
    assert b"".join(sqlite.export("moved")) == data


def test_an_import_takes_no_used_name_or_number(store):
    data = export_of_everything(store)
    with pytest.raises(AlreadyExistsError):
        store.import_("pets", data)
    store.delete("pets")
    store.import_("pets", data)
    assert [entry.number for entry in store.revisions("pets")] == [4, 5, 6]
    assert words(write(store, "pets", Restore(1))) == ["dog"]


def test_an_export_that_windows_has_saved_again_imports(sqlite):
    data = b"\xef\xbb\xbf" + export_of_everything(sqlite).replace(b"\n", b"\r\n") + b"\r\n"
    assert sqlite.import_("again", data).lesson_count == 3


def test_what_is_not_a_whole_export_of_this_version_is_refused(sqlite):
    data = export_of_everything(sqlite)
    lines = data.splitlines(keepends=True)
    for wrong, error, cause in [
        (b"", InvalidInputError, "not an export"),
        (b'{"sentence": "a lesson", "meaning": {}}', InvalidInputError, "not an export"),
        (b"[" * 100_000, InvalidInputError, "not an export"),
        (b"".join(lines[:-1]), InvalidInputError, "cut short"),
        (b"".join(lines[:2] + lines[3:]), InvalidInputError, "altered"),
        (data.replace(b"eel", b"elk"), InvalidInputError, "altered"),
        (data.replace(b'"format":2', b'"format":3'), ConflictError, "newer version"),
    ]:
        with pytest.raises(error, match=cause):
            sqlite.import_("new", wrong)
    assert [entry.name for entry in sqlite.grammars() if not entry.bundled] == ["pets"]


def test_a_small_file_cannot_unpack_to_a_huge_one(sqlite, monkeypatch):
    header, first, *_ = values_in(export_of_everything(sqlite))
    monkeypatch.setattr(packing, "MAX_BYTES", 1_000_000)
    first["snapshot"] = base64.b64encode(zstandard.compress(b" " * 1_000_001)).decode()
    with pytest.raises(LimitError, match="limit of 1000000"):
        sqlite.import_("new", signed([header, first]))


def altered(rng, value):
    if not value or not isinstance(value, list | dict) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    value = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = altered(rng, value[key])
    return value


def test_fuzzed_exports_with_a_right_checksum_are_refused_or_usable(sqlite):
    rng, refused = random.Random(5), 0
    values = values_in(export_of_everything(sqlite))
    snapshot = packing.value_in(packing.unpack(base64.b64decode(values[1]["snapshot"])))
    for number in range(600):
        if number % 3:
            fuzzed = list(values)
            line = rng.randrange(len(values))
            fuzzed[line] = altered(rng, values[line])
        else:
            packed = packing.pack(packing.laid_out(altered(rng, snapshot)))
            fuzzed = [values[0], values[1] | {"snapshot": base64.b64encode(packed).decode()}]
        try:
            sqlite.import_(f"fuzzed-{number}", signed(fuzzed))
        except ArcspeakError:
            refused += 1
            continue
        for entry in sqlite.revisions(f"fuzzed-{number}"):
            assert sqlite.taught(sqlite.read(entry.name, entry.number)).course.options <= set(entry.settings.options)
    assert 300 < refused < 600

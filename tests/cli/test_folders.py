"""`sync` and `dump`: a grammar kept as a folder in git."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.rig.lessons import GRAMMARS

PAIRS = [(device, room) for device in ("fan", "lamp", "radio") for room in ("hall", "den", "attic")]
SHEET = "Our commands,,,,\nsentence,intent,device,room,# note\n" + "".join(
    f"{verb} the {device} in the {room},{verb},{device},{room},\n"
    for verb, pairs in (("start", PAIRS[:7]), ("stop", PAIRS[3:8]))
    for device, room in pairs
)
TESTS = """sentence,intent,device,room
stop the fan in the den,stop,fan,den
start the heater in the hall,start,heater,hall
sing,null
"""
ORACLE = """import json, sys
for line in sys.stdin:
    print(json.dumps({"correct": "radio in the attic" not in (json.loads(line)["sentence"] or "")}), flush=True)
"""


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def sentences(run, grammar):
    return [it["sentence"] for it in run("lessons", grammar, "--json").records]


@pytest.fixture
def sheet(run):
    """The lesson file of the folder `home`, which has been synced to the grammar `home`."""
    Path("home").mkdir()
    (path := Path("home/lessons.csv")).write_text(SHEET)
    assert run("sync", "home", "home").out.startswith("home, revision 1: added 12 lessons.")
    return path


def test_the_daily_loop_in_a_git_repository(run, sheet):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout

    Path("home/test.csv").write_text(TESTS)
    git("init", "home")
    git("-C", "home", "add", ".")
    git("-C", "home", "commit", "-m", "First lessons")
    gate = ["home", "home/test.csv", "--max-wrong", 0, "--min-right", 100]
    assert run("evaluate", *gate).status == 1

    heaters = "".join(f"{verb} the heater in the den,{verb},heater,den,new\n" for verb in ("start", "stop"))
    sheet.write_text(SHEET + heaters)
    assert "revision 2: added 2 lessons" in run("sync", "home", "home").out
    (scores,) = (ran := run("evaluate", *gate, "--against", 1, "--json")).records
    assert ran.status == 0
    assert {(it["line"], it["before"]["state"], it["after"]["state"]) for it in scores["changed"]} == {
        (3, "refused", "right")
    }

    Path("oracle.py").write_text(ORACLE)
    assert run("probe", "home", "--oracle", shlex.join([sys.executable, "oracle.py"]), "--budget", 5).status == 0
    run("judge", "home", "stop the radio in the attic", '{"intent": "stop", "device": "radio", "room": "attic"}', "no")
    assert run("dump", "home", "home").status == 0
    assert git("-C", "home", "status", "--short").split() == [
        "M",
        "lessons.csv",
        "??",
        "grammar.toml",
        "??",
        "verdicts.jsonl",
    ]
    assert sheet.read_text() == SHEET + heaters
    git("-C", "home", "add", ".")
    git("-C", "home", "commit", "-m", "Heaters")
    assert "nothing changed" in run("sync", "home", "home").out and "up to date" in run("dump", "home", "home").out

    git("clone", "home", "clone")
    assert run("sync", "home", "clone", "--store", "fresh.db").status == 0
    asked = "".join(f"{verb} the {device} in the {room}\n" for verb in ("start", "stop") for device, room in PAIRS)
    ours, theirs = (
        [it | {"revision": 0} for it in run("paraphrase", "home", "--json", *store, stdin=asked).records]
        for store in ([], ["--store", "fresh.db"])
    )
    assert ours == theirs and ours[0]["results"] and ours[-1]["error"]["kind"] == "refuted"


def test_an_edited_lesson_keeps_only_its_new_meaning(run, sheet):
    sheet.write_text(SHEET.replace(",fan,den", ",fan,study"))
    assert "would add 1 lesson; would remove 1 lesson" in run("sync", "home", "home", "--dry-run").out
    assert run("sync", "home", "home", "--expected-revision", 2).status == 2
    (done,) = run("sync", "home", "home", "--json").records
    assert done["update"]["revision"] == 2
    assert [done[side]["lessons"][0]["meaning"]["room"] for side in ("added", "removed")] == ["study", "den"]
    assert [it["id"] for it in run("lessons", "home", "--json").records] == [1, 13, *range(3, 13)]
    assert run("export", "home", "all").status == run("import", "twin", "all").status == 0
    assert run("erase", "twin", "start the fan in the den").status == 0 and len(sentences(run, "twin")) == 11


def test_what_was_taught_elsewhere_is_never_dropped_unasked(run, sheet):
    run("add", "home", "cellar", "room=cellar")
    run("learn", "home", "--language", "en")
    sheet.write_text(SHEET + "start the oven in the den,start,oven,den,\n")
    refused = run("sync", "home", "home")
    assert refused.status == 2 and "! cellar" in refused.err and "! the language" in refused.err
    assert run("sync", "home", "home", "--dry-run").status == 1
    assert "! start the oven" not in refused.err and len(run("history", "home", "--json").records) == 3
    assert run("sync", "home", "home", "--keep").status == 0 and len(sentences(run, "home")) == 14
    assert run("sync", "home", "home").status == 2
    assert run("sync", "home", "home", "--force").status == 0 and "cellar" not in sentences(run, "home")


def test_what_was_dumped_is_the_folders_to_remove(run, sheet):
    run("add", "home", "cellar", "room=cellar")
    run("dump", "home", "home")
    sheet.write_text(SHEET)
    assert "removed 1 lesson" in run("sync", "home", "home").out


def test_dump_edits_only_the_lines_that_differ(run, sheet):
    def saved(text):
        return ("\ufeff" + text.replace(",", ";").replace("\n", "\r\n")).encode("utf-16-le")

    sheet.write_bytes(saved(SHEET))
    run("forget", "home", "start the fan in the den")
    run("add", "home", "cellar", "room=cellar")
    run("add", "home", "sing", "null")
    assert run("dump", "home", "home").status == 0
    edited = saved(SHEET.replace("start the fan in the den,start,fan,den,\n", "") + "cellar,,,cellar,\nsing,null,,,\n")
    assert sheet.read_bytes() == edited
    for sentence, meaning in (("=1+1", "room=sum"), ("loudly", "volume=11")):  # a formula; a key with no column
        run("add", "home", sentence, meaning)
        assert run("dump", "home", "home").status == 0 and sheet.read_bytes() == edited
    assert [json.loads(it)["sentence"] for it in Path("home/taught.jsonl").read_text().splitlines()] == [
        "=1+1",
        "loudly",
    ]
    assert "nothing changed" in run("sync", "home", "home").out


def test_dump_never_undoes_edits_unasked(run, sheet):
    sheet.write_text(SHEET + "start the oven in the den,start,oven,den,\n")
    before = files_in("home")
    refused = run("dump", "home", "home")
    assert refused.status == 2 and "! start the oven" in refused.err and files_in("home") == before
    assert run("dump", "home", "home", "--force").status == 0 and sheet.read_text() == SHEET


def test_dump_never_changes_the_type_of_a_column(run, sheet):
    sheet.write_text("sentence,room\nten,10\nhall,hall\n")
    run("sync", "home", "home")
    run("forget", "home", "hall")
    assert "would read differently" in run("dump", "home", "home").err


def test_a_folder_of_every_kind_of_file(run):
    Path("all").mkdir()
    book = openpyxl.Workbook()
    for line in SHEET.splitlines():
        book.active.append(line.split(","))
    book.save("all/lessons.xlsx")
    Path("all/vocabulary.json").write_text('[{"sentence": "cellar", "meaning": {"room": "cellar"}}]')
    Path("all/verdicts.csv").write_text("sentence,room,correct\nhall,den,no\n")
    Path("all/schema.json").write_text('{"type": "object"}\n')
    Path("all/grammar.toml").write_text('# Ours\nlanguage = "en"\ndescription = "Home"\n')
    assert "added 13 lessons and 1 verdict and the schema and the language" in run("sync", "all", "all").out
    run("add", "all", "porch", "room=porch")
    run("forget", "all", "cellar")
    run("learn", "all", "--language", "en-GB")
    assert run("dump", "all", "all").status == 0 and "nothing changed" in run("sync", "all", "all").out
    assert [it["sentence"] for it in json.loads(Path("all/vocabulary.json").read_text())] == ["porch"]
    assert Path("all/grammar.toml").read_text().startswith('# Ours\nlanguage = "en-GB"')
    run("forget", "all", "start the fan in the den")
    assert "delete its rows 4" in run("dump", "all", "all").err


@pytest.mark.parametrize("name", ["home-en", "las-fr", "synner-en", "synner-fr"])
def test_a_bundled_folder_and_its_dump_give_the_bundled_grammar(run, name):
    assert "nothing changed" in run("sync", name, GRAMMARS / name).out
    assert run("dump", name, "first").status == run("sync", "again", "first").status == 0
    assert run("dump", "again", "second").status == 0 and files_in("first") == files_in("second")
    assert run("show", name).out.splitlines()[1:] == run("show", "again").out.splitlines()[1:]
    own, dumped = (
        json.loads((it / "lessons.jsonl").read_text().splitlines()[0]) for it in (GRAMMARS / name, Path("first"))
    )
    assert {key: type(value) for key, value in own.items()} == {key: type(value) for key, value in dumped.items()}


def test_synner_is_taught_in_the_folders_order(run):
    shutil.copytree(GRAMMARS / "synner-en", "paper")
    run("sync", "paper", "paper")
    lines = Path("paper/lessons.jsonl").read_text().splitlines(keepends=True)
    Path("paper/lessons.jsonl").write_text("".join(lines[:2] + lines[3:]))
    Path("paper/grammar.toml").write_text('learner = "synner"\ngeneralize = [6]\n')
    assert "removed 1 lesson." in run("sync", "paper", "paper").out and run("sync", "fresh", "paper").status == 0
    assert run("show", "paper").out.splitlines()[1:] == run("show", "fresh").out.splitlines()[1:]
    assert [it["generalized"] for it in run("lessons", "paper", "--json").records] == [it == 5 for it in range(14)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("grammar.toml", 'lerner = "las"', "no setting 'lerner'"),
        ("grammar.toml", "language = 5", "language must be text"),
        ("grammar.toml", "language =", "grammar.toml: Invalid value"),
        ("grammar.toml", 'learner = "las"', "created with the corpus learner"),
        ("verdicts.csv", "sentence,room\nhall,den", "verdicts.csv, line 2"),
        ("schema.json", "", "schema.json, line 1"),
        ("Schema.JSON", "{}", "rename it schema.json"),
        ("lessons.csv", "", "hold no lessons"),
        ("lessons-2.csv", "sentence,meaning\na,(b", "lessons-2.csv, line 2"),
    ],
)
def test_a_bad_folder_changes_nothing(run, sheet, name, content, message):
    Path("home", name).write_text(content)
    ran = run("sync", "home", "home")
    assert ran.status == 2 and message in ran.err and len(run("history", "home", "--json").records) == 1


def test_a_folder_with_no_lesson_file_is_refused(run, sheet):
    sheet.rename("home/test.csv")
    assert "no lesson file" in run("sync", "home", "home").err
    assert "absent: No such file" in run("sync", "home", "absent").err

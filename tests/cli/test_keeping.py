"""Learning, vocabulary, history, and moving grammars about."""

import os
import pty
import resource
import termios
from pathlib import Path

import pytest

from arcspeak import Progress
from arcspeak_server.cli import progress
from arcspeak_server.cli.files import write_file
from tests.reference.small_courses import OWL


def test_a_bad_lesson_in_any_file_stops_them_all(run, lesson_file):
    bad = lesson_file([OWL, ("the cat", "(a / cat")], "bad.jsonl")
    ran = run("learn", "mine", lesson_file([OWL]), bad)
    assert ran.status == 2 and "bad.jsonl, line 2" in ran.err
    assert "mine" not in [grammar["name"] for grammar in run("list", "--json").records]
    assert "missing.csv" in run("learn", "mine", "missing.csv").err


def test_a_lesson_that_the_learner_refuses_is_named_by_its_line(run, lesson_file):
    lessons = [{"sentence": "The girl hit the rock.", "event": "PROPEL: actor boy1, object hand1, to boy2"}]
    ran = run("learn", "mine", lesson_file(lessons), "--learner", "synner")
    assert ran.status == 2 and "lessons.jsonl, line 1" in ran.err


def test_a_word_is_added_without_a_sentence(run, pets):
    assert run("add", pets, "wolf", "wolf").status == 0
    assert run("speak", pets, "(v / see :agent (a / wolf) :patient (b / cat))").out == "the wolf sees the cat\n"
    assert run("add", "home-en", "wine cellar", "room=cellar").status == 0
    found = run("understand", "home-en", "turn on the fan in the wine cellar", "--as", "json").records
    assert found == [{"intent": "turn_on", "device": "fan", "room": "cellar"}]


def test_history_compare_forget_and_restore(run, pets):
    def knows_owls(*flags):
        return run("understand", pets, OWL[0], *flags).status == 0

    assert run("add", pets, *OWL, "--json").records[0]["revision"] == 2
    assert knows_owls() and not knows_owls("--revision", 1)
    assert f"+ lesson 12: {OWL[0]}" in run("compare", pets).out
    assert run("forget", pets, "the owl flies").status == 2
    assert run("forget", pets, OWL[0]).status == 0 and not knows_owls()
    assert run("restore", pets, 2).status == 0 and knows_owls()
    assert run("forget", pets, 12).status == 0 and not knows_owls()
    assert [it["lesson_count"] for it in run("history", pets, "--json").records] == [11, 12, 11, 12, 11]
    assert "no difference" in run("compare", pets, 2, 4).out


def test_export_import_copy_and_delete(run, pets):
    assert run("export", pets, "pets.arcspeak").status == 0
    assert run("import", "again", "pets.arcspeak").status == run("copy", "again", "third").status == 0
    assert run("lessons", "third").out == run("lessons", pets).out
    assert run("import", "again", "pets.arcspeak").status == run("import", "other", "lessons.jsonl").status == 2
    assert "no/such/folder" in run("export", pets, "no/such/folder").err
    assert run("delete", "third").status == 0 and run("lessons", "third").status == 2


@pytest.mark.parametrize(("grammar", "learner"), [("home-en", "corpus"), ("synner-en", "synner")])
def test_listed_lessons_can_be_learned_again(run, grammar, learner):
    Path("all.jsonl").write_text(run("lessons", grammar, "--json").out)
    assert run("learn", "again", "all.jsonl", "--learner", learner).status == 0
    listed = [run("lessons", name, "--json").records for name in (grammar, "again")]
    taught = [
        {(it["sentence"], str(it["meaning"]), it.get("event"), it["forced"]) for it in records} for records in listed
    ]
    assert taught[0] == taught[1]


def test_long_work_shows_a_bar_at_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with open(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr("sys.stderr", stderr)
        patch.setattr(progress, "DELAY_SECONDS", 0)
        patch.setattr(progress, "REDRAW_SECONDS", 0)
        with progress.progress_bar() as advance:
            advance(Progress("aligning", 1, 4))
        seen = b""
        while b"aligning:  25%" not in seen and len(seen) < 150:
            seen += os.read(screen, 1000)
    os.close(screen)
    assert b"aligning:  25%" in seen


def test_no_file_of_a_store_is_written_over(run, pets):
    store = os.environ["ARCSPEAK_STORE"]
    os.symlink(store, "link.dot")
    for target in (store, f"{store}-wal", f"{store}-shm", f"{store}-locks/lock", "link.dot"):
        ran = run("export", pets, target)
        assert ran.status == 2 and "is a store" in ran.err
    assert run("show", pets, "--output", "link.dot").status == 2
    assert len(run("lessons", pets, "--json").records) == 11


def test_an_export_is_private_and_a_failed_one_keeps_the_last(run, pets, tmp_path):
    os.symlink("real", "link")
    assert run("export", pets, "link").status == 0 and Path("link").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600
    good, limits = Path("real").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large: 'real'"):
            write_file("real", good + b"more")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path("real").read_bytes() == good
    assert sorted(it.name for it in tmp_path.iterdir()) == ["lessons.jsonl", "link", "real"]
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        assert run("export", pets, f"/dev/fd/{writing}").status == 0
        os.close(writing)
        assert pipe.read() == good


def test_forget_refuses_what_is_both_an_id_and_a_sentence_and_names_what_it_forgot(run, lesson_file):
    run("learn", "g", lesson_file([("one", "(x / one)"), ("1", "(x / digit)"), ("2", "(x / two)")]))
    ran = run("forget", "g", 1)
    assert ran.status == 2 and "id of “one” and the sentence of lesson 2" in ran.err
    assert "- lesson 2: 1" in run("forget", "g", 1, "--by", "sentence").out
    assert run("forget", "g", 1, "--json").records[0]["forgotten"][0]["sentence"] == "one"
    assert "erased 1 lesson and 0 verdicts" in run("erase", "g", "one").out
    assert "one" not in run("lessons", "g", "--revision", 1).out


def test_refused_and_unjudged_pairs_are_not_taken_for_lessons(run, latin):
    Path("probes.jsonl").write_text(run("probe", latin, "--list", "--json").out)
    run("judge", latin, "agricola bonus", "(x / farmer :subject-of (p / good))", "no")
    Path("verdicts.jsonl").write_text(run("verdicts", latin, "--json").out)
    Path("sheet.csv").write_text("sentence,meaning,correct\na,(x / a),yes\nb,(x / b),\nc,(x / c),FALSE\n")
    for file, cause in [
        ("probes.jsonl", "line 1: this is a probe"),
        ("verdicts.jsonl", "line 1: this is a verdict"),
        ("sheet.csv", "line 4: this is a verdict"),
    ]:
        ran = run("learn", "mine", file)
        assert ran.status == 2 and cause in ran.err


def test_a_label_that_names_a_charset_is_drawn_as_text(run):
    assert (
        run(
            "show",
            "las-en",
            "--meaning",
            '(x / y :charset "a charset=\\"x\\"" :b (z / "charset=\\"x\\""))',
            "--output",
            "x.svg",
        ).status
        == 0
    )
    assert "charset=&quot;x&quot;" in Path("x.svg").read_text()

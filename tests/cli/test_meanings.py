"""`probe --meanings`, probes that have no sentence, and meanings that are impossible."""

import json
import shlex
import sys
from pathlib import Path

import pytest

OWL = "(v / see :agent (a / owl) :patient (b / cat))"
FOX = "(v / chase :agent (a / fox) :patient (b / dog))"


@pytest.fixture
def probe(run, pets, lesson_file):
    """Probes on the owl, for which the grammar has no word. The oracle is a command with one answer, or a person."""
    file = lesson_file([{"meaning": OWL}], "meanings.jsonl")

    def ask(answer=None, *flags, stdin=""):
        script = f"while True: open('asked', 'a').write(input() + '\\n'); print({json.dumps(answer)!r}, flush=True)"
        oracle = ["--oracle", shlex.join([sys.executable, "-Sc", script]) + " 2>/dev/null"] * bool(answer)
        return run("probe", pets, "--meanings", file, *oracle, *flags, stdin=stdin)

    return ask


def verdicts(run, grammar="pets"):
    return [(it["sentence"], it["impossible"]) for it in run("verdicts", grammar, "--json").records]


def refusal(run, *arguments):
    return run(*arguments, "--json").records[0].get("error", {}).get("kind")


@pytest.mark.parametrize("correct", [{}, {"correct": False}, {"correct": True}, {"correct": None}])
def test_a_command_gives_the_sentence_that_the_grammar_lacks(run, probe, correct):
    assert probe({**correct, "sentence": "the owl sees the cat"}).status == 0
    assert json.loads(Path("asked").read_text())["sentence"] is None
    assert run("speak", "pets", OWL.replace("see", "chase")).out == "the owl chases the cat\n"
    assert verdicts(run) == []


def test_a_yes_or_a_no_to_no_sentence_is_no_verdict(run, probe):
    assert probe(None, "--list", "--json").records[0]["sentence"] is None
    for ran in probe({"correct": False}), probe({"correct": True}), probe(stdin="n\n"), probe(stdin="c\n\n"):
        assert ran.status == 0 and "nothing new" in ran.out
    assert "the sentence is empty" in run("judge", "pets", "", OWL, "no").err
    assert "1 new lesson." in run("judge", "pets", "", OWL, "no", "--correction", "the owl sees the cat").out
    assert verdicts(run) == []


def test_a_person_or_another_grammar_gives_the_sentence(run, probe):
    run("copy", "pets", "before")
    assert "1 new lesson." in probe(stdin="y\nthe owl sees the cat\n").out
    assert "1 new lesson." in run("probe", "before", "--meanings", "meanings.jsonl", "--oracle-grammar", "pets").out
    assert run("speak", "before", OWL).out == "the owl sees the cat\n"
    assert verdicts(run, "before") == []


@pytest.mark.parametrize("answer", [{"impossible": True}, {"correct": False, "impossible": True}, None])
def test_an_impossible_meaning_is_not_asked_about_again(run, probe, answer):
    assert "1 new verdict." in probe(answer, stdin="i\n").out
    assert verdicts(run) == [("", True)]
    assert probe(None, "--list").out == "None.\n"


def test_an_impossible_meaning_cannot_have_a_wording(run, probe):
    assert "nothing changed" in probe({"impossible": True, "sentence": "the owl sees the cat"}).err
    assert "no right wording" in run("judge", "pets", "", OWL, "impossible", "--correction", "owl").err


def test_an_impossible_meaning_is_refused_until_a_later_yes_or_a_lesson(run, pets):
    sentence = "the fox chases the dog"
    for answer, kind in ("impossible", "refuted"), ("yes", None), ("impossible", "refuted"), ("yes", None):
        assert "1 new verdict" in run("judge", pets, sentence, FOX, answer).out
        assert refusal(run, "speak", pets, FOX) == refusal(run, "understand", pets, sentence) == kind
    run("judge", pets, "", FOX, "impossible")
    assert "is impossible" in run("compare", pets).out and "impossible" in run("verdicts", pets).out
    assert "a lesson overrules the verdict: (" in run("add", pets, sentence, FOX).out
    assert refusal(run, "speak", pets, FOX) is None


@pytest.mark.parametrize("sheet", ["", "sentence,meaning,correct\n", "sentence,meaning,correct,impossible\n"])
def test_an_impossible_meaning_goes_through_folders_and_exports(run, pets, sheet):
    run("dump", pets, "folder")
    if sheet:
        Path("folder/verdicts.csv").write_text(sheet)
    run("judge", pets, "", FOX, "impossible")
    assert run("dump", pets, "folder").status == 0
    assert Path("folder/verdicts.jsonl").exists() == ("impossible" not in sheet)
    assert "nothing changed" in run("sync", pets, "folder").out
    assert "is impossible" in run("sync", "synced", "folder").out
    run("export", pets, "pets.arcspeak")
    run("import", "imported", "pets.arcspeak")
    for grammar in "synced", "imported":
        assert verdicts(run, grammar) == [("", True)] and refusal(run, "speak", grammar, FOX) == "refuted"


def test_a_verdict_whose_sentence_was_left_out_of_its_file_is_an_error(run, pets):
    run("dump", pets, "folder")
    Path("folder/verdicts.jsonl").write_text(json.dumps({"sentence": "", "meaning": FOX, "correct": False}))
    assert "no sentence" in run("sync", pets, "folder").err


def test_erasing_a_lesson_takes_the_impossible_meanings_that_name_it(run, pets):
    run("add", pets, "the owl sees the cat", OWL)
    for meaning in OWL.replace("see", "chase"), FOX:
        run("judge", pets, "", meaning, "impossible")
    assert run("erase", pets, "").status == 2
    assert "1 lesson and 1 verdict" in run("erase", pets, "the owl sees the cat").out
    assert ["owl" in it["meaning"] for it in run("verdicts", pets, "--json").records] == [False]


def test_a_meaning_that_breaks_the_given_schema_is_refused_before_any_question(run, lesson_file):
    file = lesson_file([{"meaning": {"intent": "start_timer", "minutes": 3}}, {"meaning": {"intent": "dance"}}])
    for flags in ["--list"], []:
        assert "meaning 2 breaks the schema at /intent" in run("probe", "home-en", "--meanings", file, *flags).err

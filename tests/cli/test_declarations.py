"""A schema, a language and lessons with a `null` meaning go from the user to the learner, and stay with the grammar."""

import json
from contextlib import closing
from pathlib import Path

import pytest

import arcspeak
from arcspeak_server.learners.corpus import records
from arcspeak_server.store import Taught, bundled, open_store

SCHEMA = {"type": "object", "properties": {"intent": {"const": "Wait"}, "minutes": {"type": "integer"}}}
WAITS = [(f"wait {n} minutes", {"intent": "Wait", "minutes": n}) for n in (3, 12, 40)]


def declared(name):
    with closing(open_store()) as store:
        course = store.taught(store.entry(name)).course
    return course.schema and json.loads(course.schema), course.language, course.meaningless, len(course.lessons)


def test_they_are_kept_changed_restored_copied_and_exported(run, lesson_file):
    Path("schema.json").write_text(json.dumps(SCHEMA), encoding="utf-8-sig")
    lessons = lesson_file([("hello there", None), *WAITS])
    assert "4 new lessons" in run("learn", "t", lessons, "--schema", "schema.json", "--language", "en").out
    assert "nothing new" in run("learn", "t", lessons).out
    first = (SCHEMA, "en", ("hello there",), 3)
    assert declared("t") == first
    assert run("learn", "t", "--schema", "", "--language", "en-GB").status == 0
    assert "the schema changed\n  the language changed" in run("compare", "t").out
    assert run("forget", "t", "hello there").status == run("add", "t", "good night", "null").status == 0
    assert declared("t") == ("", "en-GB", ("good night",), 3)
    for command in (("restore", "t", 1), ("copy", "t", "c"), ("export", "t", "x"), ("import", "i", "x")):
        assert run(*command).status == 0
    assert declared("t") == declared("c") == declared("i") == first
    assert run("show", "i", "--json").records[0]["language"] == "en"
    assert run("lessons", "i").out.splitlines()[1].split() == ["1", "hello", "there", "null"]
    assert run("learn", "again", lesson_file(run("lessons", "i", "--json").records)).status == 0
    assert declared("again")[2:] == first[2:]


def test_a_schema_for_an_existing_grammar_brings_the_learners_report(run, lesson_file):
    run("learn", "t", lesson_file([(f"go {it}", {"way": it}) for it in ("north", "south")]))
    Path("schema.json").write_text(json.dumps({"properties": {"way": {"enum": ["north", "south", "east"]}}}))
    report = run("learn", "t", "--schema", "schema.json").out
    assert "teach next: no lesson has “way” as “east”" in report
    assert "network" not in report


def test_evaluate_counts_the_refusal_of_a_null_line_as_right(run, lesson_file):
    run("learn", "t", lesson_file([("hello there", None), *WAITS]))
    Path("test.csv").write_text("sentence,meaning\nsing a song,null\nwait 3 minutes,null\n")
    (scores,) = run("evaluate", "t", "test.csv", "--json").records
    assert (scores["understand"]["right"], scores["understand"]["wrong"], scores["speak"]["wrong"]) == (1, 1, 0)
    assert run("evaluate", "t", "test.csv").status == run("evaluate", "t", "--folds", 2).status == 0


def test_the_client_takes_them_and_the_papers_learners_refuse_them(client, name):
    client.create_grammar(name, schema=SCHEMA, language="en")
    client.learn(name, [*WAITS, ("hello there", None)], probes=0)
    assert json.loads(client.get_grammar(name).schema) == SCHEMA
    assert client.list_lessons(name)[-1] == arcspeak.Lesson("hello there", None, id=4)
    for learner in ("las", "synner"):
        for lessons, given in (([], {"schema": SCHEMA}), ([], {"language": "en"}), ([("hello", None)], {})):
            with pytest.raises(arcspeak.InvalidRequestError, match=f"the {learner} learner cannot use"):
                client.learn(f"{name}-paper", lessons, learner=learner, **given)
    with pytest.raises(arcspeak.LimitError, match="schema.*1000000"):
        client.learn(name, [], schema=" " * 1_000_001)


def test_a_bundled_folder_may_have_them(tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "FOLDER", tmp_path.parent)
    (tmp_path / "grammar.toml").write_text('learner = "corpus"\ndescription = ""\nlanguage = "fr"\n')
    (tmp_path / "schema.json").write_text("{}")
    (tmp_path / "lessons.jsonl").write_text('{"sentence": "salut", "meaning": null}\n')
    course = Taught().after(bundled.read_source(tmp_path.name)[1]).course
    assert (course.schema, course.language, course.meaningless, course.lessons) == ("{}", "fr", ("salut",), ())


def test_a_stage_is_traced_and_a_wrong_name_learns_nothing(run, lesson_file):
    lessons = lesson_file(WAITS)
    assert "are schema, shapes, anchors, cuts" in run("learn", "t", lessons, "--trace", "words").err
    traced = run("learn", "t", lessons, "--trace", "anchors").out
    assert "revision 1: 3 new lessons" in traced
    assert "wait 12 minutes: 12 = 12" in traced
    for stage in records.STAGES:
        (update,) = run("learn", "t", "--trace", stage, "--json").records
        assert (update["revision"], bool(update["trace"]), "object at 0x" in update["trace"]) == (1, True, False)
    assert json.loads(run("learn", "t", "--trace", "schema", "--json").records[0]["trace"])["required"]
    assert "no stages" in run("learn", "paper", lessons, "--learner", "las", "--trace", "cuts").err

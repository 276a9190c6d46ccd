"""probe with each oracle, verdicts by hand, the terminal dialogue, and the demo."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from arcspeak_server.cli import oracles
from arcspeak_server.meaning import read_meaning

GOOD_FARMER = "(x / farmer :subject-of (p / good))"


def script(body):
    Path("oracle.py").write_text(f"import json, sys, time\nopen('started', 'a').write('.')\n{body}\n")
    return f"{shlex.quote(sys.executable)} -S oracle.py"


def answering(answer):
    return script(f"for line in sys.stdin:\n open('asked', 'a').write(line)\n print({answer!r}, flush=True)")


def understood(run, *sentences):
    return [bool(it["results"]) for it in run("understand", "latin", "--json", stdin="\n".join(sentences)).records]


def revisions(run):
    return len(run("history", "latin", "--json").records)


def test_a_command_refuses_and_the_rule_is_repaired(run, latin):
    assert understood(run, "agricola bonus", "legatus longa") == [True, True]
    assert run("probe", latin, "--oracle", answering('{"correct": false}')).status == 0
    assert understood(run, "agricola bonus", "legatus longa", "agricola longa") == [False, False, True]
    assert Path("started").read_text() == "."
    assert set(json.loads(Path("asked").read_text().splitlines()[0])) == {"id", "sentence", "meaning", "json"}


def test_a_command_is_given_json_meanings_as_they_were_taught(run):
    assert run("probe", "home-en", "--budget", 1, "--oracle", answering('{"correct": null}')).status == 0
    question = json.loads(Path("asked").read_text())
    assert "intent" in question["json"]
    assert read_meaning(json.dumps(question["json"])) == read_meaning(question["meaning"])


def test_the_budget_is_kept_and_abstaining_changes_nothing(run):
    assert run("probe", "las-en", "--budget", 3, "--oracle", answering('{"correct": null}')).status == 0
    assert len(Path("asked").read_text().splitlines()) == 3
    assert run("verdicts", "las-en", "--json").records == []


def test_a_right_wording_becomes_a_lesson(run, latin):
    right = (
        '{"farmer": "agricola bona", "lieutenant": "legatus longus"}["farmer" if "farmer" in line else "lieutenant"]'
    )
    oracle = script(f"for line in sys.stdin: print(json.dumps(dict(correct=False, sentence={right})), flush=True)")
    assert run("probe", latin, "--budget", 1, "--oracle", oracle, "--json").records[0]["lessons_added"] == 1
    assert run("lessons", latin, "--json").records[-1]["sentence"] in ("agricola bona", "legatus longus")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("sys.exit(3)", "ended"),
        ("print('maybe', flush=True)", "maybe"),
        ("print('{\"correct\": 1}', flush=True)", "answered"),
        ("print('[true]', flush=True)", "answered"),
        ("time.sleep(600)", "in time"),
    ],
)
def test_a_broken_oracle_changes_nothing(run, latin, body, cause, monkeypatch):
    monkeypatch.setattr(oracles, "EXIT_SECONDS", 0.05)
    ran = run("probe", latin, "--oracle", script(body), "--oracle-timeout", 1 if "sleep" in body else 30)
    assert ran.status == 2 and cause in ran.err and "nothing changed" in ran.err
    assert revisions(run) == 1


def test_a_person_is_asked_again_after_a_slip_and_keeps_their_answers_on_leaving(run, latin):
    ran = run("probe", latin, stdin="what\nn\n")
    assert ran.status == 0 and ran.out.count("Is it right?") >= 2
    assert [it["correct"] for it in run("verdicts", latin, "--json").records] == [False]


def test_a_verdict_is_given_by_hand_and_withdrawn(run, latin):
    assert "agricola bonus" in run("probe", latin, "--list").out
    assert (
        "a lesson overrules the verdict: no to “agricola longa”"
        in run("judge", latin, "agricola longa", GOOD_FARMER.replace("good", "tall"), "no").out
    )
    assert run("judge", latin, "agricola bonus", GOOD_FARMER, "no").status == 0
    assert understood(run, "agricola bonus") == [False]
    assert "refuted" in run("generalizations", latin).out
    assert run("withdraw", latin, run("verdicts", latin, "--json").records[0]["id"]).status == 0
    assert understood(run, "agricola bonus") == [True]


def test_the_self_check_reports_what_only_one_of_a_pair_can_say(run, latin):
    assert run("probe", latin, "--self-check")[:2] == (0, "The self-check found nothing.\n")
    ran = run("probe", latin, "--against", "las-en", "--json")
    assert ran.status == 1 and all(finding["description"] for finding in ran.records)


def test_the_dialogue_learns_tries_probes_and_undoes(run, latin):
    lines = ["/probe", "n", "q", "/try agricola bonus", "/undo", f"/say {GOOD_FARMER}", "/undo", "/nonsense"]
    ran = run("teach", latin, stdin="\n".join([*lines, "legatus", "(x / broken", "/show"]) + "\n")
    assert ran.status == 0
    for said in (
        "1 new verdict",
        "back to revision 1",
        "\nagricola bonus\n",
        "nothing of this",
        "the lesson:",
        "START",
    ):
        assert said in ran.out
    assert run("verdicts", latin, "--json").records == []


def test_the_dialogue_starts_a_grammar_and_undoes_lesson_by_lesson(run):
    lines = ["Mia naps", "(v / nap :agent (x / Mia))", "Al sings", "(v / sing :agent (x / Al))", "/undo"]
    run("teach", "new", stdin="\n".join([*lines, "Al naps", "(v / nap :agent (x / Al))", "/undo", "/quit"]))
    assert [it["sentence"] for it in run("lessons", "new", "--json").records] == ["Mia naps"]
    run("teach", "new", stdin="\n".join([*lines[2:4], "Bo naps", "(v / nap :agent (x / Bo))", "/undo", "/undo"]))
    assert [it["sentence"] for it in run("lessons", "new", "--json").records] == ["Mia naps"]


def test_the_demo_does_the_whole_job_and_leaves_no_store(run):
    ran = run("demo")
    assert ran.status == 0
    for said in (
        "→ Est-ce que les livres lui plaisent ?\n  ← Does she like the books?",
        "→ Ils ne la regarderont pas.",
        "main p1 node",
        "is below the star.",
        "Le carré est au-dessous du cercle rouge.",
        "Before:\n    The small large red square is blue. → understood",
        "right? No.",
        "After:\n    The small large red square is blue. → refused\n    The small red square is blue. → understood",
    ):
        assert said in ran.out
    assert ran.out.count("the two grammars agree") == 4
    assert not os.path.exists(os.environ["ARCSPEAK_STORE"])

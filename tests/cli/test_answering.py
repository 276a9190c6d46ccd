"""understand, speak, paraphrase and translate: their JSON lines, their text and their exit status."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from arcspeak_server.cli.lines import LINE_BYTES
from arcspeak_server.meaning import read_penman

COMMAND = [sys.executable, "-m", "arcspeak_server.cli"]
RED_SQUARE = "(p / red :subject (s / square))"


def test_each_line_gets_one_json_line_whatever_is_wrong_with_it(run):
    lines = [b"\xef\xbb\xbfThe square is red\r", b"The zorp is blick", b"", b"\xff", b"the " * 100_000]
    lines += [b"x" * (LINE_BYTES + 200_000), "a\u2028b\x1b[2J".encode(), b"The circle is small"]
    ran = run("understand", "las-en", "--json", stdin=b"\n".join(lines))
    first, unknown, empty, undecoded, long, longer, odd, last = ran.records
    assert ran.status == 1
    assert read_penman(first["results"][0]["meaning"]) == read_penman(RED_SQUARE)
    assert last["results"][0]["sentence"] == "The circle is small"
    assert unknown["error"]["unknown_words"] == ["zorp", "blick"]
    assert "UTF-8" in undecoded["error"]["message"]
    assert "limit" in long["error"]["message"] and "limit" in longer["error"]["message"]
    assert empty["results"] == odd["results"] == [] and empty["error"]["message"]


def test_a_failure_points_at_the_word_and_control_characters_are_not_obeyed(run):
    ran = run("understand", "las-en", "The square \x1b[2J red")
    assert (ran.status, ran.out) == (1, "")
    assert "\x1b" not in ran.err
    assert ran.err.splitlines()[-1] == " " * len("  The square ") + "^"


def test_plain_output_keeps_a_line_for_each_input(run):
    ran = run("translate", "las-en", "las-fr", stdin="The square is red\nzorp\nThe circle is small\n")
    assert ran.out.splitlines() == ["Le carré est rouge.", "", "Le cercle est petit."]
    assert ran.err.startswith("line 2: unknown word")


@pytest.mark.parametrize(
    ("grammar", "sentence", "notation", "flags"),
    [
        ("las-en", "The circle is small.", "penman", []),
        ("las-en", "The circle is small.", "ham", ["--from", "ham"]),
        ("home-en", "turn on the fan in the bedroom", "json", []),
        ("synner-en", "Mary hit John.", "cd", ["--from", "cd"]),
    ],
)
def test_speak_reads_what_understand_writes(run, grammar, sentence, notation, flags):
    meaning = run("understand", grammar, "--as", notation, sentence).out
    assert run("speak", grammar, *flags, stdin=meaning)[:2] == (0, sentence + "\n")


def test_a_json_meaning_is_an_object_with_its_types(run):
    meaning = {"intent": "start_timer", "minutes": 17}
    sentence = run("speak", "home-en", json.dumps(meaning)).out.strip()
    found = run("understand", "home-en", sentence, "--as", "json", "--json").records[0]["results"][0]["meaning"]
    assert found == meaning and type(found["minutes"]) is int


def test_paraphrase_gives_several_by_default_and_translate_comes_back(run):
    sentence = "The square is above the circle."
    wordings = run("paraphrase", "las-en", sentence).out.splitlines()
    assert "The circle is below the square." in wordings
    assert run("paraphrase", "las-en", "-n", 1, "--", sentence).out.splitlines() == wordings[:1]
    assert "  -n\n" in run("paraphrase", "las-en", "-n", 1, "--", "-n").err
    result = run("translate", "las-en", "las-fr", sentence, "--round-trip", "--json").records[0]["results"][0]
    assert result["sentence"] == "Le carré est au-dessus du cercle."
    assert result["round_trip"] == {"sentence": sentence, "survived": True}


def test_explain_says_whether_a_result_rests_on_an_untested_generalization(run, latin):
    ran = run("understand", latin, "--explain", "--json", stdin="agricola longa\nagricola bonus")
    assert [record["results"][0]["untested"] for record in ran.records] == [False, True]
    assert "untested" in run("understand", latin, "--explain", "agricola bonus").err


def test_lenient_says_what_it_skipped(run):
    assert run("understand", "home-en", "please turn on the fan").status == 1
    result = run("understand", "home-en", "please turn on the fan", "--lenient", "--json").records[0]["results"][0]
    assert "please" in " ".join(result["guesses"]) and result["confidence"] < 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["understand", "nowhere", "--json"], "nowhere"),
        (["translate", "las-en", "nowhere", "The square is red"], "nowhere"),
        (["speak", "las-en", RED_SQUARE, "--revision", "99"], "99"),
        (["speak", "las-en", RED_SQUARE, "-n", "0"], "-n"),
        (["speak", "las-en", RED_SQUARE, "-n", "5000"], "limit"),
        (["understand", "las-en", "--as", "cd"], "dictionary"),
        (["list", "--server", "localhost:1", "--store", "a.db"], "not both"),
        ([], "COMMAND"),
    ],
)
def test_a_wrong_call_ends_with_2_and_names_the_cause(run, arguments, cause):
    ran = run(*arguments)
    assert (ran.status, ran.out) == (2, "") and cause in ran.err


def test_the_server_is_named_by_a_flag_or_the_environment(run, server, client, name, monkeypatch):
    client.copy_grammar("las-en", name)
    assert run("speak", name, RED_SQUARE).status == 2
    assert run("speak", name, RED_SQUARE, "--server", server.address).status == 0
    assert run("--server", server.address, "speak", name, RED_SQUARE).status == 0
    monkeypatch.setenv("ARCSPEAK_SERVER", server.address)
    assert run("speak", name, RED_SQUARE).out == "The square is red.\n"


def test_a_pipe_is_answered_line_by_line_and_may_be_closed_early():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "translate", "las-en", "las-fr", "--json"], bufsize=0, **pipes) as process:
        for english, french in (("red", "rouge"), ("small", "petit")):
            process.stdin.write(f"The square is {english}\n".encode())
            assert json.loads(process.stdout.readline())["results"][0]["sentence"] == f"Le carré est {french}."
        process.stdout.close()
        process.stdin.write(b"The square is red\n")
        assert process.stderr.read() == b""


def test_help_loads_neither_grpc_nor_the_engine():
    ran = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    assert ran.returncode == 0 and "translate" in ran.stdout
    assert "cli.arguments" in ran.stderr and "grpc" not in ran.stderr and "arcspeak_server.atn" not in ran.stderr


def test_a_refusal_names_the_choice_in_the_users_words_and_its_command_settles_it(run):
    lessons = Path(__file__).parents[1] / "corpora/written/everyday-fr"
    run("learn", "fr", lessons / "train.jsonl")
    meanings = [json.loads(line)["meaning"] for line in (lessons / "dev.jsonl").read_text().splitlines()]
    answers = run("speak", "fr", "--json", stdin="\n".join(meanings)).records
    unsure = [it["error"] for it in answers if it.get("error", {}).get("kind") == "unsure"]
    for error in unsure:
        choice, _, remedy = error["message"].partition(". Teach")
        assert "“" in choice and f"“{error['probe']['sentence']}”" in remedy
        assert not re.search(r"[#>^<]|\b(head|concept|feature|slot)\b", choice), choice
    sentence, meaning = unsure[0]["probe"]["sentence"], unsure[0]["probe"]["meaning"]
    guess = run("speak", "fr", meaning, "--lenient")
    assert guess.out == f"{sentence}\n" and "unsure " in guess.err and "confidence 0." in guess.err
    assert run(*shlex.split(run("speak", "fr", meaning).err.splitlines()[-1], comments=True)[1:]).status == 0
    assert run("speak", "fr", meaning).out == f"{sentence}\n"
    assert "the tests of network" in run("compare", "fr").out

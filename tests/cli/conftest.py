"""Runs the command in this process, which is ten times as quick as starting it."""

import io
import json
from typing import NamedTuple

import pytest

from arcspeak_server.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Ran(status, *capsys.readouterr())

    return command


@pytest.fixture
def lesson_file(tmp_path):
    def write(lessons, name="lessons.jsonl"):
        records = [it if isinstance(it, dict) else {"sentence": it[0], "meaning": it[1]} for it in lessons]
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return name

    return write


@pytest.fixture
def pets(run, lesson_file):
    """A grammar of all but one of the ways that three animals can see or chase one another."""
    animals = ("cat", "dog", "fox")
    lessons = [
        (f"the {one} {verb}s the {other}", f"(v / {verb} :agent (a / {one}) :patient (b / {other}))")
        for verb in ("see", "chase")
        for one in animals
        for other in animals
        if one != other and (one, verb, other) != ("fox", "chase", "dog")
    ]
    assert run("learn", "pets", lesson_file(lessons)).status == 0
    return "pets"


@pytest.fixture
def latin(run, lesson_file, tmp_path):
    """Anderson's pair, from which LAS wrongly learns to say "agricola bonus" and "legatus longa"."""
    words = "nouns: farmer, lieutenant\nagricola = farmer\nlegatus = lieutenant\nlonga = tall\nbonus = good\n"
    (tmp_path / "words.txt").write_text(words)
    lessons = [
        ("agricola longa", "(x / farmer :subject-of (p / tall))"),
        ("legatus bonus", "(x / lieutenant :subject-of (p / good))"),
    ]
    assert run("learn", "latin", lesson_file(lessons), "--learner", "las", "--dictionary", "words.txt").status == 0
    return "latin"

"""The manual's examples are run, a page at a time, in an empty folder with a new store.

In a `console` fence, `$ ` starts a command, and the lines after it are all that it writes. `...` stands for any text.
A fence with `title="NAME"` is first saved under that name. The folder has a link to `grammars`.
"""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import pytest

from arcspeak_server.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```console" in page.read_text()]
FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
NEEDS_NO_SHELL = re.compile(r"""arcspeak(?:[\w\s.,=/:-]|'[^']*'|"[^"$`\\]*")*""")


def output_of(command):
    if not NEEDS_NO_SHELL.fullmatch(command):
        merged = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(["bash", "-c", command], encoding="utf-8", timeout=120, **merged).stdout
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(output), suppress(SystemExit):
        main(shlex.split(command)[1:])
    return output.getvalue()


def matches(expected, output):
    pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", expected.strip())))
    return re.fullmatch(pattern, output.strip(), re.DOTALL) is not None


def test_only_an_ellipsis_matches_loosely():
    assert matches("a\n...\nd (1.0)\n", "a\nb\nc\nd (1.0)\n")
    assert not matches("a\nd", "a\nb\nd") and not matches("1.0", "100") and not matches("a ... c", "a b c d")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_give_what_the_page_says(page, tmp_path, monkeypatch):
    (tmp_path / "grammars").symlink_to(ROOT / "grammars")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    wrong = []
    for info, body in FENCE.findall(page.read_text()):
        if title := re.search(r'title="(.+)"', info):
            Path(title[1]).write_text(body)
        elif info == "console":
            assert body.startswith("$ ")
            for command, expected in EXAMPLE.findall(body):
                if not matches(expected, output := output_of(command)):
                    wrong.append(f"$ {command}\n{output}--- the page says:\n{expected}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)

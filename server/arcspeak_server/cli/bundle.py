"""Learns the bundled grammars from their lessons: `python -m arcspeak_server.cli.bundle [NAME...] [--check]`."""

import json
import sys
from collections.abc import Sequence
from typing import Any

import click

from arcspeak_server import guard
from arcspeak_server.atn import to_data
from arcspeak_server.cli.files import write_file
from arcspeak_server.store import Taught, bundled

_LEVELS_SPREAD = 3
"""Each arc and each word gets a line of its own, so that a change reads well in a diff."""


def learned_text(name: str) -> str:
    settings, events = bundled.read_source(name)
    taught = Taught(frozenset(settings.options)).after(events)
    return _spread(to_data(guard.learn(settings.learner, taught.course, tuple(taught.verdicts.values())).atn)) + "\n"


def _spread(value: Any, level: int = 0) -> str:
    if level == _LEVELS_SPREAD or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        ends, items = "{}", [f"{_spread(key)}: {_spread(item, level + 1)}" for key, item in value.items()]
    else:
        ends, items = "[]", [_spread(item, _LEVELS_SPREAD) for item in value]
    margin = "\n" + " " * level
    return f"{ends[0]}{margin} " + f",{margin} ".join(items) + margin + ends[1]


@click.command()
@click.argument("names", nargs=-1)
@click.option("--check", is_flag=True, help="write nothing, and fail if an ATN is stale")
def command(names: tuple[str, ...], check: bool) -> None:
    """Learn the bundled grammars from their lessons: those named, or else all."""
    every = sorted(path.parent.name for path in bundled.FOLDER.glob("*/grammar.toml"))
    if unknown := [name for name in names if name not in every]:
        raise click.UsageError(f"no bundled grammar is named {', '.join(unknown)}")
    sys.exit(bundle(names or every, check=check))


def bundle(names: Sequence[str], *, check: bool = False) -> int:
    """Gives 1 if `check` finds a stale ATN."""
    stale = False
    for name in names:
        path, text = bundled.FOLDER / name / bundled.ATN_FILE, learned_text(name).encode()
        if path.exists() and path.read_bytes() == text:
            print(f"{name}: up to date")
        elif check:
            print(f"{name}: stale; run `python -m arcspeak_server.cli.bundle {name}`")
            stale = True
        else:
            write_file(path, text)
            print(f"{name}: written")
    return int(stale)


if __name__ == "__main__":
    command()

"""Writes to the terminal. Users' text stays text: a control character in it is shown as an escape, never obeyed."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def harmless(text: str) -> str:
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(*lines: str) -> None:
    """Results, on standard output."""
    if lines:
        print(harmless("\n".join(lines)))


def note(*lines: str) -> None:
    """Remarks and errors, on standard error, after the results so far."""
    sys.stdout.flush()
    print(harmless("\n".join(lines)), file=sys.stderr)


def ask(prompt: str) -> str | None:
    """A line from the person, or None at the end of their input."""
    try:
        line = input(harmless(prompt))
    except (EOFError, UnicodeDecodeError):
        print()
        return None
    if not sys.stdin.isatty():
        say(line)
    return line.strip()


def json_line(value: object) -> str:
    return _encode(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def width(text: str) -> int:
    """How many columns the text takes."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.category(character) in ("Mn", "Me") for character in text)


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [[str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = ((cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)) for row in cells)
    return ["  ".join(row).rstrip() for row in padded]

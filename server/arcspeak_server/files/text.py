"""A file's text, the rows that each format makes of it, and errors that name the file and the line."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from arcspeak_server.errors import InvalidInputError

AnyPath = str | os.PathLike[str]


class Row(NamedTuple):
    """One lesson or verdict of a file, not yet checked, with the first and the last line that it takes."""

    line: int
    last_line: int
    fields: Mapping[str, Any]


class LineError(Exception):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


@contextmanager
def naming(path: AnyPath) -> Iterator[None]:
    """Puts the file's name before the cause of any failure to read it."""
    try:
        yield
    except LineError as error:
        raise InvalidInputError(f"{path}, {error}") from None
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror or error}") from None


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding: UTF-8, or what a byte-order mark says, as in a spreadsheet's "Unicode text"."""
    try:
        text, encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LineError(line, "this is not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise LineError(text.count("\n", 0, text.index("\0")) + 1, "a NUL character; save the file as UTF-8 text")
    return text, encoding.name


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: AnyPath) -> str:
    with naming(path):
        return with_newlines(decoded(Path(path).read_bytes())[0])


def read_schema_text(path: AnyPath) -> str:
    return read_json_text(path, "schema")


def read_json_text(path: AnyPath, what: str) -> str:
    """The service checks what it says. Broken JSON is caught here, where the file's name is known."""
    text = read_text(path)
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"{path}, line {error.lineno}: the {what} is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InvalidInputError(f"{path}: the {what} is too deep, or has too long a number") from None
    return text

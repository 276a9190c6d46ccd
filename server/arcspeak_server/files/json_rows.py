"""Lessons as JSON objects: one on each line, or all in one list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from arcspeak_server.errors import ArcspeakError
from arcspeak_server.files.text import LineError, Row
from arcspeak_server.meaning.json_notation import parse_json

_BETWEEN = re.compile(r"\s*([\[,\]]?)\s*")


def json_lines(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            hint = " (a lesson is one JSON object on one line; a list of them belongs in a .json file)"
            yield _row(number, number, line.strip().removeprefix("\ufeff"), hint)


def json_list(text: str) -> Iterator[Row]:
    line, counted = 1, 0
    for start, end in item_spans(text):
        line, counted = line + text.count("\n", counted, start), start
        yield _row(line, line + text.count("\n", start, end), text[start:end], "")


def item_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each item of a JSON list starts and ends, so that an error can name its line."""
    position, wanted, decoder = 0, "[", json.JSONDecoder()
    if not text.strip():
        return
    while True:
        gap = _BETWEEN.match(text, position)
        assert gap
        if (gap[1], wanted) == ("]", ",") and gap.end() == len(text):
            return
        if gap[1] != wanted:
            cause = "a .json file is one list of lessons, with commas between them; name JSON Lines .jsonl"
            raise LineError(text.count("\n", 0, gap.start(1)) + 1, cause)
        if wanted == "[" and text[gap.end() :].strip() == "]":
            return
        try:
            position, wanted = decoder.raw_decode(text, gap.end())[1], ","
        except json.JSONDecodeError as error:
            raise LineError(error.lineno, f"bad JSON at character {error.colno}: {error.msg}") from None
        except (ValueError, RecursionError):
            raise LineError(text.count("\n", 0, gap.end()) + 1, "the JSON is too deep, or a number too long") from None
        yield gap.end(), position


def _row(line: int, last_line: int, text: str, hint: str) -> Row:
    try:
        record: Any = parse_json(text)
    except ArcspeakError as error:
        raise LineError(line, f"{error}{hint}") from None
    if not isinstance(record, dict):
        raise LineError(line, f"a lesson is a JSON object with a sentence and a meaning{hint}")
    return Row(line, last_line, {name.strip().casefold(): value for name, value in record.items()} | record)

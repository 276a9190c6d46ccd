"""Reads lesson files: JSON Lines, CSV or TSV, and PENMAN as AMR corpora are written.

The content tells the format. A bad lesson stops the whole file, with its name, the line and the cause.
"""

import codecs
import csv
import io
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.meaning import read_meaning
from arcspeak_server.meaning.json_notation import parse_json
from arcspeak_server.meaning.literals import shown

NULL = "null"
"""The meaning of a sentence that is to be refused."""
_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 50
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
_SENTENCE_LINE = re.compile(r"^[ \t]*#.*?::(?:snt|tok)(?:[ \t]|$)", re.IGNORECASE | re.MULTILINE)
_METADATA = re.compile(r"::(snt|tok)(?=\s|$)(.*?)(?=\s::\w|$)", re.IGNORECASE)
_CELL_CHARACTERS = 2**31 - 1
"""The most that `csv` can be allowed. Sentences and meanings have limits of their own, with messages that name them."""
_FIELDS = ("sentence", "meaning", "event", "forced", "case", "also", "readings")
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "none": False, "": False}


class FileLesson(NamedTuple):
    sentence: str
    meaning: str
    """PENMAN or JSON text, already checked; empty if the lesson has an event instead, or its meaning is `null`."""
    line: int
    event: str = ""
    """Conceptual Dependency text."""
    forced: bool = False
    case: str = ""
    """The group that the lesson is scored in."""
    also: tuple[str, ...] = ()
    """Other right sentences for the meaning."""
    readings: tuple[str, ...] = ()
    """Every right meaning of an ambiguous sentence."""


class _LineError(Exception):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


_Records = Iterator[tuple[int, Mapping[str, Any]]]


def read_text(path: str | os.PathLike[str]) -> str:
    """UTF-8, or the UTF-16 with a byte-order mark that spreadsheets save as "Unicode text", with any line ends."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror}") from None
    if data.startswith(_WORKBOOK_MARKS):
        raise InvalidInputError(f"{path}: this is a workbook or an archive, not text; save the sheet as CSV in UTF-8")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(f"{path}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def read_lessons(path: str | os.PathLike[str]) -> list[FileLesson]:
    text = read_text(path)
    try:
        lessons = [_lesson(line, fields) for line, fields in _records(text)]
    except _LineError as error:
        raise InvalidInputError(f"{path}, {error}") from None
    if not lessons:
        raise InvalidInputError(f"{path}: the file holds no lessons")
    return lessons


def _records(text: str) -> _Records:
    start = text.lstrip()[:1]
    if "\0" in text:
        raise _LineError(text.count("\n", 0, text.index("\0")) + 1, "a NUL character; save the file as UTF-8 text")
    if start in ("{", ""):
        return _json_lines(text)
    lines = io.StringIO(text).readlines()
    for position, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for separator in _SEPARATORS:
            names = _names([cell.strip().strip('"') for cell in line.split(separator)])
            if "sentence" in names and ("meaning" in names or "event" in names):
                return _table(lines, position, separator)
    if start == "(" or _SENTENCE_LINE.search(text):
        return _graphs(lines)
    if start == "[":
        raise _LineError(1, "this is a JSON list; write one lesson a line, with no brackets or commas between them")
    if any(line.startswith("{") for line in lines[:_LINES_ABOVE_HEADER]):
        return _json_lines(text)
    raise _LineError(
        1, "expected JSON Lines, a table with columns headed sentence and meaning, or graphs under '# ::snt' lines"
    )


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _json_lines(text: str) -> _Records:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                record = parse_json(line.strip().removeprefix("\ufeff"))
            except ArcspeakError as error:
                raise _LineError(number, f"{error} (a lesson is one JSON object on one line)") from None
            if not isinstance(record, dict):
                raise _LineError(number, "a lesson is a JSON object with a sentence and a meaning")
            yield number, dict(zip(_names(list(record)), record.values(), strict=True)) | record


def _table(lines: list[str], header: int, separator: str) -> _Records:
    (_, cells), *rows = _rows(lines, header, separator, csv.QUOTE_MINIMAL)
    names = _names(cells)
    for name in _FIELDS:
        if names.count(name) > 1:
            raise _LineError(header + 1, f"two columns are headed {name}")
    width = max(column for column, name in enumerate(names, 1) if name or column == 1)
    for number, cells in rows:
        if "".join(cells[width:]).strip():
            raise _LineError(number, f"more cells than headings; put a cell that holds {separator!r} in double quotes")
        if "".join(cells).strip() and _names(cells) != names:
            yield number, dict(zip(names, cells, strict=False))


def _rows(lines: list[str], header: int, separator: str, quoting: Any) -> list[tuple[int, list[str]]]:
    """Each row with the line that it starts on."""
    reader = csv.reader(lines[header:], delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    csv.field_size_limit(_CELL_CHARACTERS)
    rows: list[tuple[int, list[str]]] = []
    number = header + 1
    try:
        for cells in reader:
            spanned = lines[number - 1 : header + reader.line_num]
            if rows and len(spanned) > 1 and sum(_is_lesson(line, rows[0][1], separator) for line in spanned) > 1:
                raise csv.Error(f"a quote runs on to line {header + reader.line_num}, over other lessons")
            rows.append((number, cells))
            number = header + reader.line_num + 1
    except csv.Error as error:
        if separator == "\t" and quoting != csv.QUOTE_NONE:  # only spreadsheets quote the cells of a TSV file
            return _rows(lines, header, separator, csv.QUOTE_NONE)
        raise _LineError(number, f"{error}; a quoted cell must be closed, and quotes inside it doubled") from None
    return rows


def _is_lesson(line: str, headings: list[str], separator: str) -> bool:
    """Whether the line would be a whole row if quotes meant nothing. Two such lines are never parts of one cell."""
    row = dict(zip(_names(headings), (cell.strip(' "\n') for cell in line.split(separator)), strict=False))
    has_meaning = row.get("meaning", "").startswith(("(", "{", NULL)) or (separator == "\t" and bool(row.get("event")))
    return has_meaning and row.get("sentence", "")[:1] not in "({[:"


def _graphs(lines: list[str]) -> _Records:
    """A graph's sentence is its `::snt`, or else its `::tok`, which is all that aligned corpora give."""
    start = 0
    texts: dict[str, str] = {}
    graph: list[str] = []

    def record() -> tuple[int, Mapping[str, Any]]:
        return start, {"sentence": texts.get("snt", texts.get("tok")), "meaning": "".join(graph)}

    for number, line in enumerate(lines, 1):
        if _SENTENCE_LINE.match(line):
            found = {key.lower(): text for key, text in _METADATA.findall(line)}
            if graph or found.keys() & texts.keys():
                yield record()
                texts, graph = {}, []
            start = start if texts else number
            texts |= found
        elif line.strip() and not line.lstrip().startswith("#"):
            if not start:
                raise _LineError(number, "a graph needs a '# ::snt' line above it, with its sentence")
            graph.append(line)
    yield record()


def _lesson(line: int, fields: Mapping[str, Any]) -> FileLesson:
    try:
        _check_vouched_for(fields)
        sentence, event = _text(fields.get("sentence"), "sentence"), _text(fields.get("event"), "event")
        given = fields.get("meaning", "")
        is_null = given is None or (isinstance(given, str) and given.strip() == NULL)
        meaning = "" if is_null else _meaning(given)
        if not sentence or not (meaning or event or is_null):
            raise InvalidInputError(f"the lesson has no {'meaning' if sentence else 'sentence'}")
        also = tuple(_text(other, "sentence in also") for other in _several(fields.get("also")))
        readings = tuple(map(_meaning, _several(fields.get("readings"))))
        case = "" if fields.get("case") is None else _text(str(fields["case"]), "case")
        return FileLesson(sentence, meaning, line, event, _switch(fields.get("forced")), case, also, readings)
    except ArcspeakError as error:
        raise _LineError(line, error) from None


def _check_vouched_for(fields: Mapping[str, Any]) -> None:
    """`verdicts --json` and `probe --list --json` also write sentences with meanings, which may be wrong pairs."""
    correct = str(fields.get("correct", "")).strip().casefold()
    if correct and _SWITCHES.get(correct) is False:
        raise InvalidInputError("this is a verdict that does not confirm its pair, not a lesson; use `arcspeak judge`")
    if "wants_correction" in fields and not _SWITCHES.get(correct):
        raise InvalidInputError("this is a probe that nobody has judged, not a lesson; use `arcspeak judge`")


def _text(value: object, name: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InvalidInputError(f"the {name} must be a string")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise InvalidInputError(f"the {name} holds half of a surrogate pair, which is not text")
    return value.strip()


def _meaning(value: object) -> str:
    if isinstance(value, dict):
        text = json.dumps(value, ensure_ascii=False)
    elif value is None or isinstance(value, str):
        text = (value or "").strip()
    else:
        raise InvalidInputError("the meaning must be a PENMAN string or a JSON object")
    if text:
        read_meaning(text)
    return text


def _several(value: object) -> list[object]:
    """A list; in a cell of a table, one item or a JSON list."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = parse_json(value)
    return value if isinstance(value, list) else [value] if value else []


def _switch(value: object) -> bool:
    text = str(value).strip().casefold()
    if text not in _SWITCHES:
        raise InvalidInputError(f"forced must be true or false, not {shown(text)}")
    return _SWITCHES[text]

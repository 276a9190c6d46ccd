"""Reads a file of lessons, of verdicts or of meanings, in the format that its extension names.

A bad lesson stops the whole file, with its name, the line and the cause.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.files.columns import NULL, Known, table_rows
from arcspeak_server.files.corpora import corpus_rows, graph_rows
from arcspeak_server.files.json_rows import json_lines, json_list
from arcspeak_server.files.tables import NO_HEADINGS, delimited_table
from arcspeak_server.files.text import AnyPath, LineError, Row, decoded, naming, with_newlines
from arcspeak_server.meaning import read_meaning
from arcspeak_server.meaning.json_notation import parse_json
from arcspeak_server.meaning.literals import shown

JSON_LINES, JSON_LIST, TABLE, CORPUS, TEXT, WORKBOOK = range(6)
FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), TABLE),
    **dict.fromkeys((".xlsx", ".ods"), WORKBOOK),
    **dict.fromkeys((".jsonl", ".ndjson"), JSON_LINES),
    ".json": JSON_LIST,
    **dict.fromkeys((".amr", ".penman"), CORPUS),
    ".txt": TEXT,
}
"""Both a spreadsheet's "Unicode text" and the AMR corpora are named .txt: it is a table if it has the headings."""
_BARE_MEANING = re.compile(r"(?:\s*+#.*+)*+\s*+[({]")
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


class FileVerdict(NamedTuple):
    sentence: str
    """Empty if the verdict is that the meaning is impossible."""
    meaning: str
    line: int
    correct: bool


def read_lessons(path: AnyPath, known: Callable[[], Known] = Known, data: bytes | None = None) -> list[FileLesson]:
    """`known` is called only for a sheet with a column for each key. With `data`, the path is only the file's name."""
    with naming(path):
        lessons = [lesson_in(row) for row in read_rows(path, known, data)]
    if not lessons:
        raise InvalidInputError(f"{path}: the file holds no lessons")
    return lessons


def read_verdicts(path: AnyPath, known: Callable[[], Known] = Known) -> list[FileVerdict]:
    """A file of verdicts is a lesson file whose rows also say whether they are `correct`."""
    with naming(path):
        return [verdict_in(row) for row in read_rows(path, known)]


def read_meanings(path: AnyPath, known: Callable[[], Known] = Known) -> list[str]:
    """The meanings of a lesson file, apart from `null`. Its sentences may be missing, and are not read."""
    with naming(path):
        meanings = [it for row in read_rows(path, known, needs_sentence=False) if (it := _meaning_in(row))]
    if not meanings:
        raise InvalidInputError(f"{path}: the file holds no meanings")
    return meanings


def format_of(path: AnyPath) -> int:
    if (kind := FORMATS.get(Path(path).suffix.lower())) is None:
        raise InvalidInputError(f"{path}: the name of a lesson file ends in its format: {', '.join(FORMATS)}")
    return kind


def read_rows(
    path: AnyPath, known: Callable[[], Known], data: bytes | None = None, needs_sentence: bool = True
) -> Iterable[Row]:
    kind = format_of(path)
    data = Path(path).read_bytes() if data is None else data
    if kind != WORKBOOK:
        return rows_in(with_newlines(decoded(data)[0]), kind, known, needs_sentence)
    from arcspeak_server.files.workbooks import workbook_table

    return table_rows(workbook_table(path, data, needs_sentence), known)


def rows_in(text: str, kind: int, known: Callable[[], Known], needs_sentence: bool = True) -> Iterable[Row]:
    if kind == TEXT and not needs_sentence and _BARE_MEANING.match(text):
        kind = CORPUS
    if kind in (TABLE, TEXT) and (table := delimited_table(text, needs_sentence)):
        return table_rows(table, known)
    if kind == TABLE and text.strip():
        raise LineError(1, NO_HEADINGS if needs_sentence else "expected a column headed meaning, or one for each key")
    return {JSON_LINES: json_lines, JSON_LIST: json_list}.get(kind, corpus_rows if needs_sentence else graph_rows)(text)


def verdict_in(row: Row) -> FileVerdict:
    correct, impossible = (str(row.fields.get(name)).strip().casefold() for name in ("correct", "impossible"))
    if impossible not in _SWITCHES:
        raise LineError(row.line, f"impossible must be true or false, not {shown(impossible)}")
    if _SWITCHES[impossible]:
        if _SWITCHES.get(correct, True) or not (meaning := _meaning_in(row)):
            raise LineError(row.line, "a verdict of `impossible` needs a meaning, and cannot also be `correct`")
        return FileVerdict("", meaning, row.line, False)
    if correct in ("", "none") or correct not in _SWITCHES:
        raise LineError(row.line, "a verdict says under `correct` whether it is true or false")
    lesson = lesson_in(row._replace(fields={name: row.fields.get(name, "") for name in ("sentence", "meaning")}))
    if not lesson.meaning:
        raise LineError(row.line, "a verdict needs a meaning; a sentence that means nothing is a lesson")
    return FileVerdict(lesson.sentence, lesson.meaning, row.line, _SWITCHES[correct])


def _meaning_in(row: Row) -> str:
    """Empty for `null`."""
    given = row.fields.get("meaning", "")
    if _is_null(given):
        return ""
    try:
        meaning = _meaning(given)
    except ArcspeakError as error:
        raise LineError(row.line, error) from None
    if not meaning:
        raise LineError(row.line, "the row has no `meaning`" + "; an event will not do" * bool(row.fields.get("event")))
    return meaning


def _is_null(given: object) -> bool:
    return given is None or (isinstance(given, str) and given.strip() == NULL)


def lesson_in(row: Row) -> FileLesson:
    line, _, fields = row
    try:
        _check_vouched_for(fields)
        sentence, event = _text(fields.get("sentence"), "sentence"), _text(fields.get("event"), "event")
        given = fields.get("meaning", "")
        is_null = _is_null(given)
        meaning = "" if is_null else _meaning(given)
        if not sentence or not (meaning or event or is_null):
            raise InvalidInputError(f"the lesson has no {'meaning' if sentence else 'sentence'}")
        also = tuple(_text(other, "sentence in also") for other in _several(fields.get("also")))
        readings = tuple(map(_meaning, _several(fields.get("readings"))))
        case = "" if fields.get("case") is None else _text(str(fields["case"]), "case")
        return FileLesson(sentence, meaning, line, event, _switch(fields.get("forced")), case, also, readings)
    except ArcspeakError as error:
        raise LineError(line, error) from None


def _check_vouched_for(fields: Mapping[str, Any]) -> None:
    """`verdicts --json` and `probe --list --json` also write sentences with meanings, which may be wrong pairs."""
    correct, impossible = (str(fields.get(name, "")).strip().casefold() for name in ("correct", "impossible"))
    if (correct and _SWITCHES.get(correct) is False) or _SWITCHES.get(impossible):
        advice = "use `arcspeak judge`, or sync it in a folder's verdicts.jsonl"
        raise InvalidInputError(f"this is a verdict that does not confirm its pair, not a lesson; {advice}")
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

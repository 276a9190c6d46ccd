"""Lessons that were pasted or typed, and so have no file name to give their format.

They are JSON, an AMR corpus, a table with headings, or else bare rows of a sentence and its meaning:

    lights on, {"intent": "on"}
"""

import re
from collections.abc import Callable, Iterable

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files.columns import Known, table_rows
from arcspeak_server.files.lessons import CORPUS, JSON_LINES, JSON_LIST, FileLesson, lesson_in, rows_in
from arcspeak_server.files.tables import Cells, delimited_table, tab_rows, table_of
from arcspeak_server.files.text import LineError, Row, naming, with_newlines

PASTED = "the pasted rows"
"""Stands for the file's name in a message."""
_BEFORE_MEANING = re.compile(r'[,;| ] ?(?="?\{ *"|"?\([^\s/()]+ */)|[,;|] ?(?=null *$)')


def read_pasted(text: str, known: Callable[[], Known] = Known) -> list[FileLesson]:
    with naming(PASTED):
        lessons = [lesson_in(row) for row in _rows(with_newlines(text).removeprefix("\ufeff"), known)]
    if not lessons:
        raise InvalidInputError(f"{PASTED} hold no lessons")
    return lessons


def _rows(text: str, known: Callable[[], Known]) -> Iterable[Row]:
    if kind := re.match(r"\s*(?:(\{)|(\[\s*\{)|#.*::)", text):
        return rows_in(text, JSON_LINES if kind[1] else JSON_LIST if kind[2] else CORPUS, known)
    if table := delimited_table(text):
        return table_rows(table, known)
    lines = [line if "\t" in line else _BEFORE_MEANING.sub("\t", line, 1) for line in text.split("\n")]
    rows = list(tab_rows("\n".join(lines), 1))
    for row in rows:
        if "".join(row.cells[2:]).strip():
            raise LineError(row.line, "more than two cells need a first row of headings: sentence, and each key")
    return table_rows(table_of([Cells(0, 0, ["sentence", "meaning"]), *rows]), known)

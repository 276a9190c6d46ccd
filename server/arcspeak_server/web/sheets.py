"""Lessons and tests in from a file or pasted rows, and lessons out to a file.

The page sends `text`: pasted rows, or with the name of a `file` its bytes in base64.
"""

import base64
import re

from arcspeak import Client
from arcspeak_server.authoring import known_to, lesson_fields
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.files import NULL, FileLesson, Known, read_lessons
from arcspeak_server.files.editing import Draft
from arcspeak_server.files.lessons import JSON_LINES, TABLE
from arcspeak_server.files.pasted import read_pasted
from arcspeak_server.files.tables import delimited_table
from arcspeak_server.web.snapshots import Reply, snapshot
from arcspeak_server.web.trials import TESTS

PREVIEWED = 3
_HAS_MEANINGS = re.compile(r'\t|\{\s*"|\([^\s/()]+\s*/|[,;|] ?null *$', re.MULTILINE)


def rows_given(client: Client, grammar: str, file: str, text: str) -> list[FileLesson]:
    known = known_to(client, grammar)
    if not file:
        return read_pasted(text, known)
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise InvalidInputError(f"{file}: the contents are not in base64") from None
    return read_lessons(file, known, data)


def preview(client: Client, grammar: str, file: str, text: str) -> Reply:
    rows = rows_given(client, grammar, file, text)
    shown = [{"sentence": it.sentence, "meaning": it.meaning or it.event or NULL} for it in rows[:PREVIEWED]]
    return {"count": len(rows), "rows": shown}


def read_tests(client: Client, grammar: str, file: str, text: str) -> Reply:
    """As lessons, or bare sentences, one on each line."""
    if file or _HAS_MEANINGS.search(text) or delimited_table(text):
        rows = rows_given(client, grammar, file, text)
        tests = [{"sentence": it.sentence, "meaning": it.meaning or NULL * (not it.event)} for it in rows]
    else:
        tests = [{"sentence": line.strip(), "meaning": ""} for line in text.splitlines() if line.strip()]
    if len(tests) > TESTS:
        raise LimitError("the number of test sentences", TESTS)
    return {"count": len(tests), "rows": tests}


def download(client: Client, grammar: str, revision: int, extension: str) -> Reply:
    """The text of a `.csv` file, or else of a `.jsonl` one, which `learn` reads back as the same lessons."""
    now = snapshot(client, grammar, revision)
    rows = [lesson_fields(it, now.about.learner) for it in now.lessons]
    headings = ["sentence", "meaning", *(it for it in ("event", "forced") if any(it in row for row in rows))]
    empty = Draft(TABLE, ",".join(headings) + "\r\n") if extension == "csv" else Draft(JSON_LINES)
    if not (draft := empty.followed_by(rows, Known())):
        raise InvalidInputError("a spreadsheet would run a sentence as a formula; download JSON Lines instead")
    return {"text": "\ufeff" * (extension == "csv") + draft.text}

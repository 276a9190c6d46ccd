"""Takes rows out of a lesson file and adds others, leaving the rest of it as its author saved it.

Title rows, notes, the separator, the encoding and the line ends all stay, so that a diff shows only the change.
"""

import csv
import io
import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arcspeak_server.files.columns import Known, cells_for
from arcspeak_server.files.json_rows import item_spans
from arcspeak_server.files.lessons import JSON_LINES, JSON_LIST, TABLE, TEXT, format_of, rows_in
from arcspeak_server.files.tables import delimited_table
from arcspeak_server.files.text import Row, decoded, with_newlines

_FORMULA_STARTS = ("=", "+", "-", "@")

Fields = Mapping[str, Any]


class Draft(NamedTuple):
    """A text file that is being edited. Each edit gives a new draft."""

    kind: int
    text: str = ""
    """With its own line ends."""
    encoding: str = "utf-8"
    mark: bytes = b""
    """The byte-order mark, if it has one."""

    @classmethod
    def of(cls, path: Path) -> "Draft":
        data = path.read_bytes() if path.exists() else b""
        text, encoding = decoded(data)
        return cls(format_of(path), text, encoding, data[: len(data) - len(text.encode(encoding))])

    def data(self) -> bytes:
        return self.mark + self.text.encode(self.encoding)

    def rows(self, known: Known) -> list[Row]:
        return list(rows_in(with_newlines(self.text), self.kind, lambda: known))

    def without(self, positions: Collection[int], known: Known) -> "Draft":
        """Positions count the file's rows from 0."""
        if not positions:
            return self
        if self.kind == JSON_LIST:
            return self._listing([item for position, item in enumerate(self._items()) if position not in positions])
        rows = self.rows(known)
        gone = {line for it in positions for line in range(rows[it].line, rows[it].last_line + 1)}
        lines = io.StringIO(self.text, newline="").readlines()
        return self._replace(text="".join(line for number, line in enumerate(lines, 1) if number not in gone))

    def followed_by(self, rows: Sequence[Fields], known: Known) -> "Draft | None":
        """None if the format cannot take them. A table may also lack a column: read the draft back to find out."""
        if not rows:
            return self
        lines = [json.dumps(row, ensure_ascii=False) for row in rows]
        if self.kind == JSON_LIST:
            return self._listing(self._items() + lines)
        if self.kind == JSON_LINES:
            return self._extended("".join(line + self._line_end() for line in lines))
        if self.kind not in (TABLE, TEXT) or not (table := delimited_table(with_newlines(self.text))):
            return None
        cells = [cells_for(row, table, known) for row in rows]
        if any(_is_formula(cell) for row in cells for cell in row):
            return None
        written = io.StringIO(newline="")
        csv.writer(written, delimiter=table.separator, lineterminator=self._line_end()).writerows(cells)
        return self._extended(written.getvalue())

    def _line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _extended(self, more: str) -> "Draft":
        ended = not self.text or self.text.endswith(("\n", "\r"))
        return self._replace(text=self.text + self._line_end() * (not ended) + more)

    def _items(self) -> list[str]:
        return [self.text[start:end] for start, end in item_spans(self.text)]

    def _listing(self, items: list[str]) -> "Draft":
        end = self._line_end()
        return self._replace(text="[" + ",".join(f"{end}  {item}" for item in items) + f"{end}]{end}")


def _is_formula(cell: str) -> bool:
    """A spreadsheet would run it when the file is opened."""
    return cell.startswith(_FORMULA_STARTS) and not cell[1:].replace(".", "", 1).isdecimal()

"""The table in an .xlsx or .ods workbook, with each cell as the text that a CSV file would hold."""

import datetime
import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files.tables import NO_HEADINGS, ROWS_ABOVE_HEADINGS, Cells, Table, heading_row, table_of
from arcspeak_server.files.text import AnyPath, LineError

SHEET = "lessons"
"""Of several sheets with lessons, the one that is read. Another may hold tests, which must not be learned."""


def workbook_table(path: AnyPath, data: bytes, needs_sentence: bool = True) -> Table:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            merged = str(path).lower().endswith(".xlsx")  # the library does not read the merged cells of .ods
            sheets = {
                it: _rows(workbook.get_sheet_by_name(it, load_merged_cells=merged), merged)
                for it in workbook.sheet_names
            }
    except CalamineError as error:
        raise InvalidInputError(f"{path}: this is not a workbook that can be read: {error}") from None
    starts = {
        name: heading_row([it.cells for it in rows[:ROWS_ABOVE_HEADINGS]], needs_sentence)
        for name, rows in sheets.items()
    }
    names = [name for name, start in starts.items() if start is not None]
    if not names:
        raise LineError(1, NO_HEADINGS)
    name, *others = [name for name in names if name.strip().casefold() == SHEET] or names
    if others:
        raise InvalidInputError(f"{path}: the sheets {', '.join(names)} all hold lessons; name the one to read {SHEET}")
    return table_of(sheets[name][starts[name] :])


def _rows(sheet: Any, has_merged: bool) -> list[Cells]:
    """A cell that is merged down over several rows counts in each of them."""
    top, left = sheet.start or (0, 0)
    grid = [[_text(value) for value in row] for row in sheet.to_python(preserve_errors=True)]
    for (first, column), (last, _) in (has_merged and sheet.merged_cell_ranges) or ():
        if first >= top and column >= left:
            merged = [row for row in grid[first - top : last - top + 1] if column - left < len(row)]
            for row in merged:
                row[column - left] = merged[0][column - left]
    return [Cells(number, number, cells) for number, cells in enumerate(grid, top + 1)]


def _text(value: object) -> str:
    """A workbook keeps 5 as 5.0, and 0.1 + 0.2 to more digits than it shows."""
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    return value.isoformat() if isinstance(value, datetime.date) else str(value)

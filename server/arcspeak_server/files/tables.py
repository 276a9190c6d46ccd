"""Finds the headings of a table, under any title rows, and splits delimited text into the rows below them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.files.text import LineError

ROWS_ABOVE_HEADINGS = 50
NO_HEADINGS = "expected a table with columns headed sentence and meaning, or sentence and each key of the meanings"
_SEPARATORS = ",\t;|"
_CELL_CHARACTERS = 2**31 - 1
"""The most that `csv` can be allowed. Sentences and meanings have limits of their own, with messages that name them."""
_QUOTED_CELL = re.compile(r' *"((?:[^"\n]|"")*+|(?:[^"\t\n]|""|\n[ \t]*+)*+)" *(?=[\t\n]|\Z)')
"""Between tabs. A cell of several lines has tabs only as indentation, so a stray quote never joins two rows."""
_PLAIN_CELL = re.compile(r"([^\t\n]*)")


class Cells(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


class Table(NamedTuple):
    line: int
    """That of the headings."""
    headings: list[str]
    rows: list[Cells]
    """Each has a cell for each heading."""
    separator: str = ""


def folded(cells: Iterable[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def heading_row(candidates: Sequence[Sequence[str]], needs_sentence: bool = True) -> int | None:
    """The first with a sentence and a meaning, or else the first with a sentence and anything beside it.

    A table of meanings alone may have no sentence. Then it is the first with a meaning, or else the first with several
    keys, or else the first with one.
    """
    rows = {position: set(folded(cells)) - {""} for position, cells in enumerate(candidates)}
    possible = [position for position, names in rows.items() if "sentence" in names and len(names) > 1]
    if not (possible or needs_sentence):
        return _meanings_heading_row(rows)
    return min(possible, key=lambda position: rows[position].isdisjoint({"meaning", "event"}), default=None)


def _meanings_heading_row(rows: Mapping[int, set[str]]) -> int | None:
    filled = [position for position, names in rows.items() if names]
    if named := [position for position in filled if "meaning" in rows[position]]:
        return named[0]
    first = min(filled, key=lambda position: len(rows[position]) == 1, default=None)
    return None if first is None or any(name.startswith(("(", "{")) for name in rows[first]) else first


def delimited_table(text: str, needs_sentence: bool = True) -> Table | None:
    """The separator is the one that divides the headings. None if there are no headings."""
    lines = io.StringIO(text).readlines()
    tried = [(start, separator) for start in range(len(lines[:ROWS_ABOVE_HEADINGS])) for separator in _SEPARATORS]
    found = heading_row(
        [[cell.strip().strip('"') for cell in lines[start].split(it)] for start, it in tried], needs_sentence
    )
    if found is None:
        return None
    start, separator = tried[found]
    separator = separator if separator in lines[start] else "\t"  # in a lone column, a comma divides nothing
    rows = tab_rows("".join(lines[start:]), start + 1) if separator == "\t" else _csv_rows(lines, start, separator)
    return table_of(rows, separator)


def table_of(rows: Iterable[Cells], separator: str = "") -> Table:
    """The first row is the headings. Empty rows and repeats of the headings are left out."""
    (line, _, headings), *rest = rows
    names = folded(headings)
    width = max(column for column, name in enumerate(names, 1) if name or column == 1)
    table = Table(line, [it.strip() for it in headings[:width]], [], separator)
    for row in rest:
        if "".join(row.cells[width:]).strip():
            advice = f"; put a cell that holds {separator!r} in double quotes" * bool(separator)
            raise LineError(row.line, f"more cells than headings{advice}")
        if "".join(row.cells).strip() and folded(row.cells) != names:
            table.rows.append(row._replace(cells=[it.strip() for it in [*row.cells, *[""] * width][:width]]))
    return table


def tab_rows(text: str, line: int) -> Iterator[Cells]:
    """Only spreadsheets quote the cells of a TSV file, so a quote counts only if it encloses a whole cell."""
    position = start = 0
    cells = []
    while position <= len(text):
        cell = _QUOTED_CELL.match(text, position) or _PLAIN_CELL.match(text, position)
        assert cell
        cells.append(cell[1].replace('""', '"') if cell.re is _QUOTED_CELL else cell[1])
        position = cell.end() + 1
        if not text.startswith("\t", cell.end()):
            last_line = line + text.count("\n", start, cell.end())
            yield Cells(line, last_line, cells)
            line, start, cells = last_line + 1, position, []


def _csv_rows(lines: list[str], start: int, separator: str) -> list[Cells]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    csv.field_size_limit(_CELL_CHARACTERS)
    rows: list[Cells] = []
    line = start + 1
    try:
        for cells in reader:
            last_line = start + reader.line_num
            spanned = lines[line - 1 : last_line]
            if rows and len(spanned) > 1 and sum(_is_lesson(it, rows[0].cells, separator) for it in spanned) > 1:
                raise csv.Error(f"a quote runs on to line {last_line}, over other lessons")
            rows.append(Cells(line, last_line, cells))
            line = last_line + 1
    except csv.Error as error:
        raise LineError(line, f"{error}; a quoted cell must be closed, and quotes inside it doubled") from None
    return rows


def _is_lesson(line: str, headings: list[str], separator: str) -> bool:
    """Whether the line would be a whole row if quotes meant nothing. Two such lines are never parts of one cell."""
    cells = [cell.strip(' "\n') for cell in line.split(separator)]
    row = dict(zip(folded(headings), cells, strict=False))
    if {"meaning", "event"}.isdisjoint(folded(headings)):
        whole = len(cells) == len(headings)
    else:
        whole = row.get("meaning", "").startswith(("(", "{", "null"))
    return whole and row.get("sentence", "")[:1] not in "({[:"

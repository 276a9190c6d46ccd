"""Turns a table into lessons. It has a `meaning` column, or else a column for each key of its JSON meanings.

sentence,     intent, time.hour
wake me at 7, alarm,  7             is    {"intent": "alarm", "time": {"hour": 7}}
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.files.cells import check_cell, is_text_column, plain_value, typed_value, types_at
from arcspeak_server.files.tables import Table, folded
from arcspeak_server.files.text import LineError, Row
from arcspeak_server.meaning import MAX_DEPTH
from arcspeak_server.meaning.literals import shown
from arcspeak_server.meaning.schema import Schema, read_schema

NULL = "null"
"""The meaning of a sentence that is to be refused."""
FIELDS = ("sentence", "meaning", "event", "forced", "case", "also", "readings", "correct", "impossible")
"""A key with one of these names is headed `meaning.case`."""

KeyPath = tuple[str | int, ...]


class Known(NamedTuple):
    """What helps to type a sheet's columns: the text of the grammar's schema, and the records that it was taught."""

    schema: str = ""
    records: Sequence[Mapping[str, Any]] = ()


def table_rows(table: Table, known: Callable[[], Known]) -> Iterator[Row]:
    names = folded(table.headings)
    for name in FIELDS:
        if names.count(name) > 1:
            raise LineError(table.line, f"two columns are headed {name}")
    columns = _typed_columns(table, known()) if has_key_columns(table) else None
    for line, last_line, cells in table.rows:
        fields: dict[str, Any] = dict(zip(names, cells, strict=True))
        if columns is not None and not fields.get("meaning"):
            fields["meaning"] = _record(line, cells, columns)
        yield Row(line, last_line, fields)


def has_key_columns(table: Table) -> bool:
    """A `meaning` column beside them may only mark some rows as `null`."""
    names = folded(table.headings)
    if "meaning" in names:
        return {row.cells[names.index("meaning")] for row in table.rows} == {"", NULL} and "event" not in names
    return "event" not in names


def key_paths(table: Table, known: Known) -> dict[int, KeyPath]:
    """By column. A heading that starts with # is for notes."""
    paths: dict[int, KeyPath] = {}
    schema = read_schema(known.schema) if known.schema else None
    for column, heading in enumerate(table.headings):
        if not heading and (row := next((row for row in table.rows if row.cells[column]), None)):
            raise LineError(
                row.line, f"column {column + 1} has no heading; head it with a key, or # if it is for notes"
            )
        if heading and not heading.startswith("#") and heading.casefold() not in FIELDS:
            steps = [step.strip() for step in heading.split(".")]
            steps = steps[steps[0].casefold() == "meaning" :]
            if not all(steps) or len(steps) > MAX_DEPTH:
                raise LineError(table.line, f"{shown(heading)} is not a key, or keys joined by dots")
            path: KeyPath = ()
            for step in steps:
                is_place = path and step.isdecimal() and len(step) < 5
                path += (int(step) if is_place else _as_known(step, path, schema, known),)
            if path in paths.values():
                raise LineError(table.line, f"two columns are headed {heading}")
            paths[column] = path
    return paths


def _as_known(key: str, within: KeyPath, schema: Schema | None, known: Known) -> str:
    """The key in the letter case that the schema or the other lessons give it."""
    names = [field.name for it in (types_at(schema, within) if schema else ()) for field in getattr(it, "fields", ())]
    names += [name for it in known.records if isinstance(inner := value_at(it, within), Mapping) for name in inner]
    return key if key in names else next((name for name in names if name.casefold() == key.casefold()), key)


class _Column(NamedTuple):
    heading: str
    path: KeyPath
    read: Callable[[str], Any]


def _typed_columns(table: Table, known: Known) -> dict[int, _Column]:
    schema = read_schema(known.schema) if known.schema else None
    columns = {}
    for column, path in key_paths(table, known).items():
        taught = {type(value_at(record, path)) for record in known.records} - {type(None)}
        as_text = taught == {str} or is_text_column([row.cells[column] for row in table.rows])
        read: Callable[[str], Any] = _text if as_text else partial(plain_value, separator=table.separator)
        if schema and (types := types_at(schema, path)):
            read = partial(typed_value, separator=table.separator, schema=schema, types=types, as_text=as_text)
        columns[column] = _Column(table.headings[column], path, read)
    return columns


def _text(cell: str) -> str | None:
    return None if cell == NULL else cell


def _record(line: int, cells: list[str], columns: Mapping[int, _Column]) -> dict[str, Any] | None:
    """None if one cell says `null` and the others are empty."""
    filled = [column for column in columns if cells[column]]
    if not filled:
        raise LineError(line, "the lesson has no meaning; if it is to be refused, write null under one key")
    if len(filled) == 1 and cells[filled[0]].casefold() == NULL:
        return None
    record = _Branch()
    for column in filled:
        heading, path, read = columns[column]
        try:
            check_cell(cells[column])
            record.put(path, read(cells[column]))
        except ArcspeakError as error:
            raise LineError(line, f"under {shown(heading)}, {error}") from None
    return {str(key): _finished(value) for key, value in record.items()}


class _Branch(dict[str | int, Any]):
    """An object or a list that is being put together from several cells."""

    def put(self, path: KeyPath, value: Any) -> None:
        step, rest = path[0], path[1:]
        mixed = self and type(next(iter(self))) is not type(step)
        if mixed or (step in self and not (rest and isinstance(self[step], _Branch))):
            raise InvalidInputError("another cell of the row has given this key a value")
        if rest:
            self.setdefault(step, _Branch()).put(rest, value)
        else:
            self[step] = value


def _finished(value: Any) -> Any:
    if not isinstance(value, _Branch):
        return value
    if isinstance(next(iter(value)), int):
        return [_finished(value[place]) for place in sorted(value)]
    return {key: _finished(item) for key, item in value.items()}


def value_at(value: Any, path: KeyPath) -> Any:
    """None if the record has nothing there."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, Mapping) else None
    return value


def cells_for(fields: Mapping[str, Any], table: Table, known: Known) -> list[str]:
    """A new row of the table. It may not hold all of the fields: read it back to find out."""
    names = folded(table.headings)
    values = [fields.get(name) for name in names]
    paths = key_paths(table, known) if has_key_columns(table) else {}
    for column, path in paths.items():
        values[column] = value_at(fields.get("meaning"), path)
    is_null = fields.get("meaning", "") is None
    if "meaning" in names and (paths or is_null):
        values[names.index("meaning")] = NULL if is_null else None
    elif is_null and paths:
        values[min(paths)] = NULL
    return ["" if it is None else it if isinstance(it, str) else json.dumps(it, ensure_ascii=False) for it in values]

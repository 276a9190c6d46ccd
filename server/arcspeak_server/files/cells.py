"""Gives the cells of a sheet their JSON types: those that the schema allows, or else the type of the whole column.

A column of `5` and `12` holds numbers. One of `5` and `hall` holds text, so that room 5 is the string "5".
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.json_notation import parse_json
from arcspeak_server.meaning.literals import shown
from arcspeak_server.meaning.schema import Anything, Choice, ListOf, Number, Record, Schema, Text, Type

Step = str | int
"""A key, or a place in a list."""

_NUMBER = re.compile(r"[-+−]?(0|[1-9][0-9]{0,99})([.,][0-9]+)?([eE][-+]?[0-9]{1,2})?")
_GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2}([,.'’ \u00a0\u202f][0-9]{3})+([.,][0-9]+)?")
_WIDE = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_FAILED_FORMULA = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")
_TRUTHS = {"true": True, "false": False}
_ANSWERS = {"yes": True, "no": False, "1": True, "0": False}


def types_at(schema: Schema, path: Sequence[Step]) -> list[Type]:
    """What the schema allows there. Empty if it says nothing."""
    types = list(schema.options(schema.root))
    for step in path:
        if isinstance(step, int):
            inner = [it.item for it in types if isinstance(it, ListOf)]
        else:
            inner = [field.type for it in types if isinstance(it, Record) and (field := it.field(step))]
        types = [option for it in inner for option in schema.options(it)]
    return [it for it in types if not isinstance(it, Anything)]


def check_cell(cell: str) -> None:
    if _FAILED_FORMULA.fullmatch(cell):
        raise InvalidInputError(f"{cell} is a spreadsheet's error, not a value")


def is_text_column(cells: Sequence[str]) -> bool:
    """Unless its cells are all numbers, all true or false, or all JSON lists and objects."""
    filled = [cell.translate(_WIDE) for cell in cells if cell not in ("", "null")]
    return not (
        all(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell) for cell in filled)
        or all(cell.casefold() in _TRUTHS for cell in filled)
        or all(cell[0] + cell[-1] in ("[]", "{}") for cell in filled)
    )


def plain_value(cell: str, separator: str) -> Any:
    """What a cell spells: a number, a truth value, null, a JSON list or object, or else text.

    Programs save a 7 in a sparse column as 7.0, and a workbook cannot tell them apart, so both are 7.
    """
    if cell == "null" or cell[0] + cell[-1] in ("[]", "{}"):
        return parse_json(cell)
    digits = cell.translate(_WIDE)
    # Where cells are divided by semicolons, the decimal mark is usually a comma, and a point may divide thousands.
    if _GROUPED.fullmatch(digits) and ("." not in digits or separator == ";" or not _NUMBER.fullmatch(digits)):
        raise InvalidInputError(
            f"{shown(cell)} may have a thousands mark; write it without, or add a 0 to its decimals"
        )
    if _NUMBER.fullmatch(digits):
        number = json.loads(digits.replace(",", ".").replace("−", "-").removeprefix("+"))
        return int(number) if number == int(number) and abs(number) < 2**53 else number
    return _TRUTHS.get(cell.casefold(), cell)


def typed_value(cell: str, separator: str, schema: Schema, types: Sequence[Type], *, as_text: bool) -> Any:
    """The first reading of the cell that the schema allows. `as_text` says which to try first."""
    lists = [it for it in types if isinstance(it, ListOf)]
    wants_text = any(isinstance(it, Text | Choice) and schema.admits(it, cell) for it in types)
    if wants_text and cell != "null" and (as_text or not any(isinstance(it, Number) for it in types)):
        return cell
    if lists and len(lists) == len(types) and not cell.startswith("["):
        items = [it for it in schema.options(lists[0].item) if not isinstance(it, Anything)]
        if not items:
            return [cell if as_text else plain_value(cell, separator)]
        return [typed_value(cell, separator, schema, items, as_text=as_text)]
    value = plain_value(re.sub(r"^0+(?=[0-9])", "", cell), separator)
    spellings = [unicodedata.normalize(form, cell) for form in ("NFC", "NFD")]  # an accent can be saved in two ways
    for reading in (value, cell, *spellings, _ANSWERS.get(cell.casefold(), cell)):
        if any(schema.admits(it, reading) for it in types):
            return reading
    raise InvalidInputError(f"the schema does not allow {shown(cell)}")

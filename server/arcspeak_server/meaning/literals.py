"""Literals, the values of attributes, are kept as they are written: `"Living Room"`, `5`, `5.0`, `true`, `+`.

Strings, numbers, `true`, `false` and `null` are written as in JSON, each value in one way only. The rest are symbols.
"""

import json
import math
import re

from arcspeak_server.errors import InvalidInputError

Scalar = str | int | float | bool | None

SYMBOL = re.compile(r'[^\s"()/:~\x00-\x1f]+')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,4299})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_CONSTANTS = {"true": True, "false": False, "null": None}
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_SHOWN = 40
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def shown(text: str) -> str:
    """A piece of the user's input, short and safe enough to quote in a message."""
    return repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "…")


def literal(value: Scalar) -> str:
    if isinstance(value, str):
        written = _encode(value)
        return written if written.isascii() else written.translate(_LINE_BREAKS)
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidInputError(f"a number in a meaning must be finite, not {value}")
    try:
        return _encode(value)
    except ValueError:
        raise InvalidInputError("a number in the meaning has too many digits") from None


def value_of(literal: str) -> Scalar:
    """The value that a literal stands for. A symbol stands for its own text."""
    if literal.startswith('"'):
        return unquoted(literal)
    if number := _NUMBER.fullmatch(literal):
        return float(literal) if number.lastindex else int(literal)
    return _CONSTANTS.get(literal, literal)


def is_symbol(literal: str) -> bool:
    return not (literal.startswith('"') or literal in _CONSTANTS or _NUMBER.fullmatch(literal))


def unquoted(text: str) -> str:
    try:
        value: str = json.loads(text, strict=False)
    except ValueError:
        raise InvalidInputError(f"the string {shown(text)} has a bad escape or quote") from None
    return value


def normalized(text: str) -> str:
    """The one way of writing the literal that `text` is: `1.5` for `1.50`."""
    if text.isalpha() or (is_symbol(text) and SYMBOL.fullmatch(text)):
        return text
    if is_symbol(text):
        raise InvalidInputError(f"the value {shown(text)} must be in double quotes")
    return literal(value_of(text))

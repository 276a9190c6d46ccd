"""Takes JSON values that should be of one type, and raises `TypeError` or `ValueError` if they are not."""

from typing import Any, TypeVar

_T = TypeVar("_T")


def of(kind: type[_T], value: Any) -> _T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def text(value: Any) -> str:
    found = of(str, value)
    if not found.isascii():
        found.encode()
    return found


def texts(values: Any) -> frozenset[str]:
    return frozenset(map(text, of(list, values)))


def weight(value: Any) -> float:
    return float(value) if type(value) is int else of(float, value)

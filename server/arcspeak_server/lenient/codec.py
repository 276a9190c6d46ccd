"""A model as bytes: a NumPy archive of its arrays, with the rest as JSON. The types' annotations say how to read it.

A stored model is only a cache. One that another edition of this package wrote is not read, but learned again.
"""

import hashlib
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from arcspeak_server.lenient.model import Model

_SCALARS = (str, int, float, bool, NoneType)
_Arrays = Mapping[str, Any]
_Read = Callable[[Any, _Arrays], Any]


@cache
def edition() -> str:
    """A digest of this package's source, since weights mean nothing under other features."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return hashlib.sha256(b"".join(sources)).hexdigest()[:16]


def to_bytes(model: Model) -> bytes:
    arrays: dict[str, Any] = {}
    text = json.dumps(_data(model, arrays), separators=(",", ":"))
    archive = io.BytesIO()
    np.savez_compressed(archive, model=np.frombuffer(text.encode(), np.uint8), **arrays)
    return archive.getvalue()


def from_bytes(data: bytes) -> Model:
    with np.load(io.BytesIO(data)) as arrays:
        model: Model = _reader(Model)(json.loads(arrays["model"].tobytes()), arrays)
    return model


def _data(value: Any, arrays: dict[str, Any]) -> Any:
    """A dataclass is its name and its fields, a mapping its keys and its values, and an array a name in the archive."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return name
    if is_dataclass(value):
        return [type(value).__name__, *[_data(getattr(value, field.name), arrays) for field in fields(value)]]
    if isinstance(value, Mapping):
        return [_data(tuple(value), arrays), _data(tuple(value.values()), arrays)]
    return [_data(item, arrays) for item in (sorted(value, key=str) if isinstance(value, frozenset) else value)]


@cache
def _reader(kind: Any) -> _Read:
    origin, arguments = get_origin(kind), get_args(kind)
    if _is_scalar(kind):
        return lambda data, arrays: data
    if origin is np.ndarray or "NDArray" in str(origin):
        return lambda data, arrays: arrays[data]
    if origin is UnionType:
        options = {getattr(it, "__name__", ""): _reader(it) for it in arguments if it is not NoneType}
        only = next(iter(options)) if len(options) == 1 else None
        return lambda data, arrays: None if data is None else options[only or data[0]](data, arrays)
    if origin in (Mapping, dict):
        keys, values = (_sequence_reader(it, tuple) for it in arguments)
        return lambda data, arrays: dict(zip(keys(data[0], arrays), values(data[1], arrays), strict=True))
    if origin is frozenset or (origin is tuple and arguments[-1] is ...):
        return _sequence_reader(arguments[0], origin)
    parts = [_reader(it) for it in arguments or get_type_hints(kind).values()]
    make, skipped = (lambda *items: items) if origin else kind, int(is_dataclass(kind))
    return lambda data, arrays: make(*[read(it, arrays) for read, it in zip(parts, data[skipped:], strict=True)])


def _sequence_reader(item: Any, make: Callable[[Any], Any]) -> _Read:
    if _is_scalar(item):
        return lambda data, arrays: make(data)
    read = _reader(item)
    return lambda data, arrays: make([read(it, arrays) for it in data])


def _is_scalar(kind: Any) -> bool:
    return kind in _SCALARS or (get_origin(kind) is UnionType and all(it in _SCALARS for it in get_args(kind)))

"""A cache that drops the least recently used values once they take too much memory, and the memory it may take."""

import os
import threading
from collections import OrderedDict
from typing import Generic, TypeVar

from arcspeak_server.errors import InvalidInputError

V = TypeVar("V")

VARIABLE = "ARCSPEAK_CACHE_MB"
DEFAULT_MB = 1024


def budget() -> int:
    """The bytes that all the caches of one process may take."""
    text = os.environ.get(VARIABLE, "").strip() or str(DEFAULT_MB)
    if not (text.isdecimal() and len(text) < 10):
        raise InvalidInputError(f"{VARIABLE} is a whole number of megabytes, such as {DEFAULT_MB}")
    return int(text) << 20


class Cache(Generic[V]):
    """The two newest values stay whatever their size, since a translation needs two grammars. Safe between threads."""

    def __init__(self, share: float) -> None:
        """It takes that share of the `budget`, by the sizes in bytes that `put` is given."""
        self._capacity = share * budget()
        self._values: OrderedDict[str, tuple[V, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> V | None:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def put(self, key: str, value: V, size: int) -> V:
        with self._lock:
            self._size += size - self._values.pop(key, (value, 0))[1]
            self._values[key] = (value, size)
            while self._size > self._capacity and len(self._values) > 2:
                self._size -= self._values.popitem(last=False)[1][1]
        return value

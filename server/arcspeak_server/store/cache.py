"""A cache that drops the least recently used values once their sizes add up to too much."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """The two newest values stay whatever their size, since a translation needs two grammars. Safe between threads."""

    def __init__(self, capacity: int, most_values: int) -> None:
        self._capacity = capacity
        self._least_size = capacity // most_values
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
        size = max(size, self._least_size)
        with self._lock:
            self._size += size - self._values.pop(key, (value, 0))[1]
            self._values[key] = (value, size)
            while self._size > self._capacity and len(self._values) > 2:
                self._size -= self._values.popitem(last=False)[1][1]
        return value

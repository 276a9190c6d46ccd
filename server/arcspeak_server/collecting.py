"""How often the garbage collector runs, in objects made between two collections.

At Python's 700, walking the grammars' tables takes a third of the time of parsing, and more of learning.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SERVING, _LEARNING = 50_000, 500_000


def collect_seldom() -> None:
    """For the rest of a server's or a worker's life."""
    gc.set_threshold(_SERVING)


@contextmanager
def hardly_collecting() -> Iterator[None]:
    """For work that makes many objects and little garbage. Of threads that overlap, the first one in ends it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_LEARNING)
    try:
        yield
    finally:
        if thresholds[0] != _LEARNING:
            gc.set_threshold(*thresholds)

"""A list in a message, cut short where it is long."""

from collections.abc import Iterable


def first_few(texts: Iterable[str], most: int) -> str:
    """The first few and a count of the rest: "red, green and 3 more"."""
    every = list(texts)
    return ", ".join(every[:most]) + f" and {len(every) - most} more" * (len(every) > most)

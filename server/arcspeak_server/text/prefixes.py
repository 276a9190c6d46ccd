"""What several words, or other sequences, begin with."""

from collections.abc import Iterable, Sequence


def shared_start(sequences: Iterable[Sequence[object]]) -> int:
    """The length of their longest common prefix: 4 for "walks" and "walked", and 0 if there are none."""
    length = 0
    for column in zip(*sequences, strict=False):
        if column.count(column[0]) < len(column):
            break
        length += 1
    return length

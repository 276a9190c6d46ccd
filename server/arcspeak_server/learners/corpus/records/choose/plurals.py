"""Works out which counts take the same forms, where no language says so.

Lessons with "2 minute", "3 minute", "7 minuta" and "12 minuta" do not show the form after 8. But languages part their
counts in only a few ways, and in every one that fits these lessons, 8 goes with 7.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from arcspeak_server.atn.value_rules import DIGITS
from arcspeak_server.learners.corpus.records.choose.tables import Cell, Table

_ALL = ("1", *"23456789", "teen", *(f"…{it}" for it in range(10)))
_SYSTEMS = (
    "1 …1 | 2 3 4 …2 …3 …4",
    "1 | 2 3 4 …2 …3 …4",
    "1 | 2 3 4",
    "1 | 2 | 3 4",
    "1 | 2 | 3 4 5 6 7 8 9",
    "1 | 2 3 4 5 6 7 8 9 teen",
    "1 …1 | 2 3 4 5 6 7 8 9 …2 …3 …4 …5 …6 …7 …8 …9",
    "1 …1 | 2 …2 | 3 …3",
)
"""The common ways of CLDR's rules with three forms or more, by the values of `DIGITS`. The rest are one more class."""
_CONFIRMED = 3
"""The times that some system must be right about two counts, for any to be believed."""


def alike_counts(tables: Iterable[Table]) -> dict[str, set[str]]:
    """For each value of `DIGITS`, those that go with it in every system that the tables leave possible."""
    lines: dict[tuple[int, int, Cell], dict[str, str]] = defaultdict(dict)
    for number, table in enumerate(tables):
        for axis in (n for n, it in enumerate(table.features) if it.aspect == DIGITS):
            for cell, counts in table.cells.items():
                if cell[axis] in _ALL and len(counts) == 1:
                    lines[number, axis, cell[:axis] + cell[axis + 1 :]][cell[axis]] = min(counts)
    systems = [{it: n for n, own in enumerate(text.split("|"), 1) for it in own.split()} for text in _SYSTEMS]
    scores = [(it, score) for it in systems if (score := _confirmations(it, lines.values())) is not None]
    if all(score < _CONFIRMED for _, score in scores):
        return {}
    return {one: {it for it in _ALL if all(own.get(it) == own.get(one) for own, _ in scores)} for one in _ALL}


def _confirmations(system: Mapping[str, int], lines: Iterable[Mapping[str, str]]) -> int | None:
    """None if it is ever wrong. That 24 goes with 4 confirms nothing, since a suffix may follow the last digit too."""
    total = 0
    for line in lines:
        classes = {system.get(it) for it in line}
        if len({(system.get(it), outcome) for it, outcome in line.items()}) > len(classes):
            return None
        total += len({(system.get(it), it[-1]) for it in line}) - len(classes)
    return total

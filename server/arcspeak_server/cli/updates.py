"""What a write did, and the other values of the client, as JSON and as lines for a person."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from typing import Any

from arcspeak import Change, Meaning, Update
from arcspeak_server.cli.terminal import counted, json_line, say, table

CHANGES_SHOWN = 20


def record(value: Any) -> Any:
    """A meaning is its PENMAN, with any event beside it, so that listed lessons can be learned again."""
    if isinstance(value, Meaning):
        return value.penman
    if isinstance(value, tuple):
        return [record(item) for item in value]
    if not is_dataclass(value):
        return value
    fields = {name: record(item) for name, item in vars(value).items() if name != "origin"}
    event = getattr(getattr(value, "meaning", None), "cd", None)
    return fields | {"event": event.text} if event else fields


def report(options: Namespace, value: object, *lines: str) -> None:
    say(*([json_line(record(value))] if options.json else lines))


def report_all(options: Namespace, values: Sequence[object], headings: str, rows: Iterable[Sequence[object]]) -> None:
    if options.json:
        say(*[json_line(record(value)) for value in values])
    else:
        say(*(table([headings.split(), *rows]) if values else ["None."]))


def report_update(options: Namespace, update: Update, did: str = "") -> None:
    hint = f"Some of its generalizations are untested: try `arcspeak probe {update.grammar}`."
    report(options, update, *update_lines(update, did), *[hint][: len(update.probes)])


def update_lines(update: Update, did: str = "") -> list[str]:
    added = {"lesson": update.lessons_added, "verdict": update.verdicts_added}
    did = did or " and ".join(counted(number, f"new {noun}") for noun, number in added.items() if number)
    lines = [f"{update.grammar}, revision {update.revision}: {did or 'nothing new'}.", *change_lines(update.changes)]
    return lines + [f"  not applied, as it contradicts a lesson: “{it.sentence}”" for it in update.contradictions]


def change_lines(changes: Sequence[Change]) -> list[str]:
    named = len({change.sentence for change in changes}) > 1
    lines = [
        f"  {change.kind}: {change.description}" + f" (“{change.sentence}”)" * (named and bool(change.sentence))
        for change in changes[:CHANGES_SHOWN]
    ]
    more = len(changes) - CHANGES_SHOWN
    return lines + [f"  and {counted(more, 'more change')}"] * (more > 0)

"""What a write did, and the other values of the client, as JSON and as lines for a person."""

from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from typing import Any

from arcspeak import Change, Grammar, Lesson, Meaning, Probe, Update, Verdict
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import counted, json_line, note, say, table
from arcspeak_server.meaning.notations import familiar

CHANGES_SHOWN = 20
REPEATS_SHOWN = 5


def record(value: Any) -> Any:
    """A meaning is its PENMAN. That of a lesson or a verdict is as in a lesson file: a record stays JSON."""
    if isinstance(value, Meaning):
        return value.penman
    if isinstance(value, tuple):
        return [record(item) for item in value]
    if not is_dataclass(value):
        return value
    fields = {name: record(item) for name, item in vars(value).items() if name != "origin" or item}
    if isinstance(value, Probe):
        fields["sentence"] = value.sentence or None
    if isinstance(value, Lesson | Verdict) and isinstance(meaning := value.meaning, Meaning):
        fields |= {"meaning": meaning.json} if meaning.json is not None else {}
        fields |= {"event": meaning.cd.text} if meaning.cd else {}
    return fields


def report(options: Options, value: object, *lines: str) -> None:
    say(*([json_line(record(value))] if options.json else lines))


def report_all(options: Options, values: Sequence[object], headings: str, rows: Iterable[Sequence[object]]) -> None:
    if options.json:
        say(*[json_line(record(value)) for value in values])
    else:
        say(*(table([headings.split(), *rows]) if values else ["None."]))


def report_update(options: Options, update: Update, did: str = "") -> None:
    report(options, update, *update_lines(update, did), *probe_hint(update), *update.trace.splitlines())


def probe_hint(update: Update) -> list[str]:
    return [f"Some of its generalizations are untested: try `arcspeak probe {update.grammar}`."] * bool(update.probes)


def update_lines(update: Update, did: str = "") -> list[str]:
    added = {"lesson": update.lessons_added, "verdict": update.verdicts_added}
    parts = [counted(number, f"new {noun}") for noun, number in added.items() if number]
    did = did or " and ".join(parts + [f"{update.lessons_removed:,} replaced"] * bool(update.lessons_removed))
    lines = [f"{update.grammar}, revision {update.revision}: {did or 'nothing new'}."]
    lines += overlap_lines(update) + change_lines(update.changes) + contradiction_lines(update)
    return lines + outdated_lines(update.grammar, update.outdated)


def outdated_lines(grammar: str, outdated: bool) -> list[str]:
    remedy = f"Its next change, or `arcspeak generalize {grammar}`, learns it again."
    return [f"This revision of {grammar} was learned by an older learner. {remedy}"] * outdated


def note_if_outdated(grammar: Grammar) -> None:
    if grammar.outdated:
        note(*outdated_lines(grammar.name, True))


def contradiction_lines(update: Update) -> list[str]:
    """Either may have come first, the verdict or the lesson."""
    return [f"  a lesson overrules the verdict: {verdict_text(it)}" for it in update.contradictions]


def verdict_text(verdict: Verdict) -> str:
    if verdict.impossible:
        return f"{familiar(verdict.meaning)} is impossible"
    return f"{'yes' if verdict.correct else 'no'} to “{verdict.sentence}”"


def overlap_lines(update: Update) -> list[str]:
    """Repeats of what the grammar had are only counted, since learning a longer file again is no mistake."""
    lines = [
        f"  another meaning: “{it.lesson.sentence}” is {familiar(it.lesson.meaning)}, but {_place(it.known)} has "
        f"{familiar(it.known.meaning)}; both stand"
        for it in update.ambiguities[:CHANGES_SHOWN]
    ]
    if (more := update.lessons_ambiguous - len(lines)) > 0:
        lines.append(f"  and {counted(more, 'more sentence')} with another meaning")
    repeats = (
        update.repeats if len(update.repeats) <= REPEATS_SHOWN else [it for it in update.repeats if not it.known.id]
    )
    lines += [f"  repeat: “{it.lesson.sentence}” repeats {_place(it.known)}" for it in repeats[:REPEATS_SHOWN]]
    if update.lessons_repeated > len(repeats[:REPEATS_SHOWN]):
        lines.append(f"  skipped {counted(update.lessons_repeated, 'repeated lesson')}")
    return lines


def _place(lesson: Lesson) -> str:
    return f"lesson {lesson.id}" if lesson.id else lesson.origin


def change_lines(changes: Sequence[Change]) -> list[str]:
    named = len({change.sentence for change in changes}) > 1
    lines = [
        f"  {change.kind}: {change.description}" + f" (“{change.sentence}”)" * (named and bool(change.sentence))
        for change in changes[:CHANGES_SHOWN]
    ]
    more = len(changes) - CHANGES_SHOWN
    return lines + [f"  and {counted(more, 'more change')}"] * (more > 0)

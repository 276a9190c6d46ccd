"""Grammars and their history: listing, comparing, restoring, forgetting, copying, deleting, export and import."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from arcspeak import Comparison, Grammar, Lesson
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.terminal import counted
from arcspeak_server.cli.updates import report, report_all, report_update
from arcspeak_server.errors import InvalidInputError, NotFoundError
from arcspeak_server.meaning.notations import familiar


def grammars(options: Namespace) -> None:
    with connect(options) as client:
        found = client.list_grammars()
    rows = ((it.name, it.learner, it.revision, it.lesson_count, it.description) for it in found)
    report_all(options, found, "GRAMMAR LEARNER REVISION LESSONS DESCRIPTION", rows)


def lessons(options: Namespace) -> None:
    with connect(options) as client:
        found = client.list_lessons(options.grammar, revision=options.revision)
    report_all(options, found, "ID SENTENCE MEANING", ((it.id, it.sentence, familiar(it.meaning)) for it in found))


def history(options: Namespace) -> None:
    with connect(options) as client:
        found = client.list_revisions(options.grammar)
    rows = ((it.number, it.created[:19].replace("T", " "), it.lesson_count, it.summary) for it in found)
    report_all(options, found, "REVISION UTC LESSONS WHAT", rows)


def compare(options: Namespace) -> None:
    with connect(options) as client:
        found = client.compare_revisions(options.grammar, options.before, options.after)
    report(options, found, *comparison_lines(options.grammar, found))


def comparison_lines(grammar: str, found: Comparison) -> list[str]:
    lines = []
    for sign, taught in (("+", found.lessons_added), ("-", found.lessons_removed)):
        lines += [f"  {sign} lesson {it.id}: {it.sentence}" for it in taught]
    for sign, judged in (("+", found.verdicts_added), ("-", found.verdicts_removed)):
        lines += [f"  {sign} verdict {it.id}: {'yes' if it.correct else 'no'} to “{it.sentence}”" for it in judged]
    lines += [f"  {change.description}" for change in found.changes]
    start = f"revision {found.before}" if found.before else "nothing"
    return [f"{grammar}, from {start} to revision {found.after}:", *(lines or ["  no difference"])]


def restore(options: Namespace) -> None:
    with connect(options) as client:
        update = client.restore_revision(options.grammar, options.revision)
    report_update(options, update, f"restored revision {options.revision}")


def forget(options: Namespace) -> None:
    with connect(options) as client:
        known = client.list_lessons(options.grammar)
        ids = {_lesson_id(known, name) for name in options.lessons}
        update = client.forget_lessons(options.grammar, sorted(ids))
    report_update(options, update, f"forgot {counted(len(ids), 'lesson')}")


def _lesson_id(known: Sequence[Lesson], name: str) -> int:
    ids = [it.id for it in known if str(it.id) == name] or [it.id for it in known if it.sentence == name.strip()]
    if not ids:
        raise NotFoundError(f"no lesson has the id or the sentence {name!r}; `arcspeak lessons` lists them")
    if len(ids) > 1:
        raise InvalidInputError(f"several lessons say {name!r}; give one of their ids: {', '.join(map(str, ids))}")
    return ids[0]


def copy(options: Namespace) -> None:
    with connect(options) as client:
        _report_new(options, client.copy_grammar(options.source, options.target), f"copied from {options.source}")


def delete(options: Namespace) -> None:
    with connect(options) as client:
        client.delete_grammar(options.grammar)
        bundled = any(grammar.name == options.grammar for grammar in client.list_grammars())
    outcome = "is as it came with Arcspeak again" if bundled else "is deleted"
    report(options, {"deleted": options.grammar}, f"{options.grammar} {outcome}.")


def export(options: Namespace) -> None:
    with connect(options) as client:
        data = client.export_grammar(options.grammar)
    Path(options.file).write_bytes(data)
    done = {"grammar": options.grammar, "file": options.file, "bytes": len(data)}
    report(options, done, f"Exported {options.grammar} to {options.file}.")


def import_(options: Namespace) -> None:
    data = Path(options.file).read_bytes()
    with connect(options) as client:
        _report_new(options, client.import_grammar(options.grammar, data), f"imported from {options.file}")


def _report_new(options: Namespace, grammar: Grammar, how: str) -> None:
    size = counted(grammar.lesson_count, "lesson")
    report(options, grammar, f"{grammar.name}, revision {grammar.revision}: {size}, {how}.")

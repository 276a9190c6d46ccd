"""Grammars and their history: list, compare, restore, forget, erase, copy, delete, export and import."""

from collections.abc import Sequence
from pathlib import Path

from arcspeak import Comparison, Grammar, Lesson
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.files import write_file
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import counted, note
from arcspeak_server.cli.updates import (
    note_if_outdated,
    record,
    report,
    report_all,
    report_update,
    update_lines,
    verdict_text,
)
from arcspeak_server.errors import InvalidInputError, NotFoundError
from arcspeak_server.meaning.notations import familiar


def grammars(options: Options) -> None:
    with connect(options) as client:
        found = client.list_grammars()
    rows = (
        (it.name, it.learner + " (older)" * it.outdated, it.revision, it.lesson_count, it.description) for it in found
    )
    report_all(options, found, "GRAMMAR LEARNER REVISION LESSONS DESCRIPTION", rows)
    if any(it.outdated for it in found) and not options.json:
        note(
            "An older learner learned those marked. A grammar's next change, or `arcspeak generalize`, learns it again."
        )


def lessons(options: Options) -> None:
    with connect(options) as client:
        found = client.list_lessons(options.grammar, revision=options.revision)
    report_all(options, found, "ID SENTENCE MEANING", ((it.id, it.sentence, familiar(it.meaning)) for it in found))


def history(options: Options) -> None:
    with connect(options) as client:
        found = client.list_revisions(options.grammar)
        note_if_outdated(client.get_grammar(options.grammar))
    rows = ((it.number, it.created[:19].replace("T", " "), it.lesson_count, it.summary) for it in found)
    report_all(options, found, "REVISION UTC LESSONS WHAT", rows)


def compare(options: Options) -> None:
    with connect(options) as client:
        found = client.compare_revisions(options.grammar, options.before, options.after)
    report(options, found, *comparison_lines(options.grammar, found))


def comparison_lines(grammar: str, found: Comparison) -> list[str]:
    lines = []
    for sign, taught in (("+", found.lessons_added), ("-", found.lessons_removed)):
        lines += [f"  {sign} lesson {it.id}: {it.sentence}" for it in taught]
    for sign, judged in (("+", found.verdicts_added), ("-", found.verdicts_removed)):
        lines += [f"  {sign} verdict {it.id}: {verdict_text(it)}" for it in judged]
    lines += [f"  {change.description}" for change in found.changes]
    start = f"revision {found.before}" if found.before else "nothing"
    return [f"{grammar}, from {start} to revision {found.after}:", *(lines or ["  no difference"])]


def restore(options: Options) -> None:
    with connect(options) as client:
        update = client.restore_revision(options.grammar, options.revision)
    report_update(options, update, f"restored revision {options.revision}")


def forget(options: Options) -> None:
    with connect(options) as client:
        known = client.list_lessons(options.grammar)
        chosen = {it.id: it for it in (_named(known, name.strip(), options.by) for name in options.lessons)}
        update = client.forget_lessons(options.grammar, sorted(chosen))
    heading, *changes = update_lines(update, f"forgot {counted(len(chosen), 'lesson')}")
    named = [f"  - lesson {it.id}: {it.sentence}" for it in chosen.values()]
    report(options, record(update) | {"forgotten": record(tuple(chosen.values()))}, heading, *named, *changes)


def _named(known: Sequence[Lesson], name: str, by: str | None) -> Lesson:
    numbered = [it for it in known if by != "sentence" and str(it.id) == name]
    saying = [it for it in known if by != "id" and it.sentence == name and it not in numbered]
    if not numbered and not saying:
        raise NotFoundError(f"no lesson has the {by or 'id or the sentence'} {name!r}; `arcspeak lessons` lists them")
    ids = ", ".join(str(it.id) for it in saying)
    if numbered and saying:
        raise InvalidInputError(
            f"{name!r} is the id of “{numbered[0].sentence}” and the sentence of lesson {ids}; "
            "say which with --by id or --by sentence"
        )
    if len(saying) > 1:
        raise InvalidInputError(f"several lessons say {name!r}; give one of their ids: {ids}")
    return (numbered or saying)[0]


def erase(options: Options) -> None:
    with connect(options) as client:
        done = client.erase_lessons(options.grammar, options.sentences)
    what = f"{counted(done.lessons, 'lesson')} and {counted(done.verdicts, 'verdict')}"
    report(options, done, f"{done.grammar}, revision {done.revision}: erased {what} from every revision.")


def copy(options: Options) -> None:
    with connect(options) as client:
        _report_new(options, client.copy_grammar(options.source, options.target), f"copied from {options.source}")


def delete(options: Options) -> None:
    with connect(options) as client:
        client.delete_grammar(options.grammar)
        bundled = any(grammar.name == options.grammar for grammar in client.list_grammars())
    outcome = "is as it came with Arcspeak again" if bundled else "is deleted"
    report(options, {"deleted": options.grammar}, f"{options.grammar} {outcome}.")


def export(options: Options) -> None:
    with connect(options) as client:
        data = client.export_grammar(options.grammar)
    write_file(options.file, data, private=True)
    done = {"grammar": options.grammar, "file": options.file, "bytes": len(data)}
    report(options, done, f"Exported {options.grammar} to {options.file}.")


def import_(options: Options) -> None:
    data = Path(options.file).read_bytes()
    with connect(options) as client:
        _report_new(options, client.import_grammar(options.grammar, data), f"imported from {options.file}")


def _report_new(options: Options, grammar: Grammar, how: str) -> None:
    size = counted(grammar.lesson_count, "lesson")
    report(options, grammar, f"{grammar.name}, revision {grammar.revision}: {size}, {how}.")
    note_if_outdated(grammar)

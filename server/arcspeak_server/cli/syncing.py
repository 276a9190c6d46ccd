"""`sync`: sends a folder to the service, and says what the grammar gained and lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from arcspeak import Client, Contents, Sync, TaughtElsewhereError, Verdict
from arcspeak_server.authoring import lesson_of
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.progress import progress_bar
from arcspeak_server.cli.terminal import counted
from arcspeak_server.cli.updates import (
    CHANGES_SHOWN,
    contradiction_lines,
    outdated_lines,
    overlap_lines,
    probe_hint,
    report,
    verdict_text,
)
from arcspeak_server.errors import ConflictError, InvalidInputError
from arcspeak_server.files.folders import Folder, read_folder
from arcspeak_server.meaning.notations import familiar

_CHOICES = "Sync with --keep and then dump, to bring that into the folder, or with --force to drop it."


def sync(options: Options) -> int:
    if options.keep and options.force:
        raise InvalidInputError("give --keep or --force, not both")
    folder = read_folder(Path(options.folder))
    if not folder.lessons:
        raise InvalidInputError(f"{options.folder}: the folder has no lesson file, such as lessons.csv")
    if not (any(folder.lessons.values()) or options.force):
        raise InvalidInputError(f"{options.folder}: its files hold no lessons; --force syncs an empty grammar")
    elsewhere = "keep" if options.keep else "drop" if options.force else "refuse"
    with connect(options) as client, progress_bar() as advance:
        send = partial(sender(client, options.grammar, folder), expected_revision=options.expected_revision)
        try:
            done = send(elsewhere=elsewhere, dry_run=options.dry_run, on_progress=advance)
        except TaughtElsewhereError as error:
            listed = content_lines("!", send(dry_run=True).elsewhere)
            raise ConflictError("\n".join([str(error), *listed, _CHOICES])) from None
    would_stop = bool(done.elsewhere) and elsewhere == "refuse"
    lines = _lines(done, options)
    if done.elsewhere:
        fate = {"keep": "Kept", "drop": "Dropped", "refuse": "Sync would stop at"}[elsewhere]
        lines += [f"{fate} what was taught elsewhere:", *content_lines("!", done.elsewhere), *[_CHOICES] * would_stop]
    report(options, done, *lines, *probe_hint(done.update))
    return int(would_stop)


def sender(client: Client, grammar: str, folder: Folder) -> Callable[..., Sync]:
    """`Client.sync_grammar`, with all that the folder says."""
    lessons = [lesson_of(it, str(path)) for path, rows in folder.lessons.items() for it in rows]
    for count in folder.generalize:
        lessons[count - 1] = replace(lessons[count - 1], generalized=True)
    verdicts = [
        Verdict(it.sentence, it.meaning, it.correct, impossible=not it.sentence)
        for rows in folder.verdicts.values()
        for it in rows
    ]
    names = ("learner", "description", "options", "language", "schema", "dictionary", "dumped")
    return partial(client.sync_grammar, grammar, lessons, verdicts, **{name: getattr(folder, name) for name in names})


def _lines(done: Sync, options: Options) -> list[str]:
    update = done.update
    removed = replace(done.removed, settings=tuple(it for it in done.removed.settings if it not in done.added.settings))
    verbs = ("would add", "would remove") if options.dry_run else ("added", "removed")
    parts = [f"{verb} {_counts(it)}" for verb, it in zip(verbs, (done.added, removed), strict=True) if it]
    what = "; ".join(parts) or ("the same lessons, in a new arrangement" if done.changed else "nothing changed")
    place = f"revision {update.revision}" if update.revision else "a new grammar"
    changes = content_lines("+", done.added) + content_lines("-", removed)
    changes += overlap_lines(update) + contradiction_lines(update)
    return [f"{update.grammar}, {place}: {what}.", *changes, *outdated_lines(update.grammar, update.outdated)]


def _counts(contents: Contents) -> str:
    numbers = (("lesson", contents.lesson_count), ("verdict", contents.verdict_count))
    parts = [counted(number, noun) for noun, number in numbers if number]
    return " and ".join(parts + [f"the {name}" for name in contents.settings])


def content_lines(sign: str, contents: Contents) -> list[str]:
    lines = [f"{it.sentence}  {familiar(it.meaning)}" for it in contents.lessons[:CHANGES_SHOWN]]
    lines += [verdict_text(it) for it in contents.verdicts[:CHANGES_SHOWN]]
    more = contents.lesson_count + contents.verdict_count - len(lines)
    lines += [f"and {more:,} more"] * (more > 0) + [f"the {name}" for name in contents.settings]
    return [f"  {sign} {line}" for line in lines]

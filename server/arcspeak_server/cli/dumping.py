"""`dump`: makes a folder say what the grammar holds, by changing as few of its lines as it can.

A lesson that the grammar has lost is taken out of its file. A new one goes at the end of the last lesson file, or into
`taught.jsonl` if that file cannot hold it. Every change is worked out before any file is written.
"""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import tomlkit

from arcspeak import Grammar, Lesson, Verdict
from arcspeak_server.authoring import lesson_fields
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.files import write_file
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.syncing import content_lines, sender
from arcspeak_server.cli.updates import record, report
from arcspeak_server.errors import ArcspeakError, ConflictError
from arcspeak_server.files import FileLesson, FileVerdict, Known, read_text
from arcspeak_server.files.editing import Draft, Fields
from arcspeak_server.files.folders import (
    DICTIONARY_FILE,
    OVERFLOW_FILE,
    SCHEMA_FILE,
    SETTINGS_FILE,
    Folder,
    known_from,
    read_folder,
)
from arcspeak_server.files.lessons import WORKBOOK, format_of, lesson_in, verdict_in
from arcspeak_server.files.text import LineError, Row, with_newlines
from arcspeak_server.meaning import read_meaning

Files = dict[Path, bytes | None]
"""The new contents of the files that change. None removes one."""


def dump(options: Options) -> None:
    path = Path(options.folder)
    folder = read_folder(path) if path.exists() else Folder()
    with connect(options) as client:
        grammar = client.get_grammar(options.grammar, revision=options.revision, digest=True)
        lessons = client.list_lessons(grammar.name, revision=grammar.revision)
        verdicts = client.list_verdicts(grammar.name, revision=grammar.revision)
        files, loses = _changes(path, folder, grammar, lessons, verdicts)
        if loses and not options.force:
            same = folder.learner == grammar.learner
            if not same or (edits := sender(client, grammar.name, folder)(dry_run=True).edits):
                listed = content_lines("!", edits) if same else [f"  ! the {folder.learner} learner"]
                heading = f"{path} has edits that were never synced to {grammar.name!r}; nothing was written"
                advice = "Sync first, with --keep if need be, or dump with --force to undo them."
                raise ConflictError("\n".join([heading, *listed, advice]))
    path.mkdir(parents=True, exist_ok=True)
    for file, data in files.items():
        if data is None:
            file.unlink()
        else:
            write_file(file, data)
    names = [file.name for file in files]
    done = {"grammar": grammar.name, "revision": grammar.revision, "folder": str(path), "files": names}
    what = f"changed {', '.join(names)} in {path}" if files else f"{path} is up to date"
    report(options, done, f"{grammar.name}, revision {grammar.revision}: {what}.")


def _changes(
    path: Path, folder: Folder, grammar: Grammar, lessons: Sequence[Lesson], verdicts: Sequence[Verdict]
) -> tuple[Files, bool]:
    """Also says whether the folder would lose anything that it has."""
    stepwise = grammar.learner == "synner"
    rows = [lesson_fields(it, grammar.learner) for it in lessons]
    overflow = path / (OVERFLOW_FILE if folder.lessons else "lessons.jsonl")
    files, lost_lessons = _Rows(lesson_in, stepwise, folder.schema, grammar.schema).changes(
        folder.lessons, rows, overflow
    )
    if not folder.lessons:
        files.setdefault(overflow, b"")
    names = {False: ("sentence", "meaning", "correct"), True: ("meaning", "impossible")}
    rows = [{name: record(it)[name] for name in names[it.impossible]} for it in verdicts]
    more, loses = _Rows(verdict_in, stepwise, folder.schema, grammar.schema).changes(
        folder.verdicts, rows, path / "verdicts.jsonl"
    )
    files |= more
    for name, file in (("schema", path / SCHEMA_FILE), ("dictionary", path / DICTIONARY_FILE)):
        old, new = getattr(folder, name), with_newlines(getattr(grammar, name))
        if old.splitlines() != new.splitlines():
            files |= {file: new.encode() or None} if new or file.exists() else {}
            loses = loses or bool(old)
    generalize = tuple(count for count, it in enumerate(lessons, 1) if it.generalized and stepwise)
    if (settings := _settings(path, folder, grammar, generalize, bool(files))) is not None:
        files[path / SETTINGS_FILE] = settings
    return files, lost_lessons or loses or folder.language not in ("", grammar.language)


def _settings(
    path: Path, folder: Folder, grammar: Grammar, generalize: tuple[int, ...], others_change: bool
) -> bytes | None:
    """`grammar.toml` with its comments and layout kept, or None if it can stay as it is."""
    own = {name: getattr(grammar, name) for name in ("learner", "language")}
    own |= {"description": grammar.description or folder.description, "generalize": generalize}
    own["options"] = folder.options if set(folder.options) == set(grammar.options) else grammar.options
    differing = {name: value for name, value in own.items() if value != getattr(folder, name)}
    new_dictionary = folder.dictionary.splitlines() != grammar.dictionary.splitlines()
    if not (differing or others_change or new_dictionary):
        return None
    file = path / SETTINGS_FILE
    document = tomlkit.parse(read_text(file) if file.exists() else "")
    for name, value in (
        differing | {"dumped": grammar.digest} | ({"dictionary": ""} if new_dictionary else {})
    ).items():
        if value:
            document[name] = list(value) if isinstance(value, tuple) else value
        else:
            document.pop(name, None)
    return tomlkit.dumps(document).encode()


class _Rows(NamedTuple):
    """Brings the files of lessons, or those of verdicts, into line with the grammar's."""

    read: Callable[[Row], FileLesson | FileVerdict]
    stepwise: bool
    old_schema: str
    new_schema: str
    """They type the columns of a sheet, before the dump and after it."""

    def changes(
        self, held: Mapping[Path, Sequence[FileLesson | FileVerdict]], wanted: Sequence[Fields], overflow: Path
    ) -> tuple[Files, bool]:
        keys = [self._key(self.read(Row(0, 0, it))) for it in wanted]
        standing, missing = set(keys), Counter(keys)
        drafts: dict[Path, Draft] = {}

        def known(file: Path, schema: str) -> Known:
            return known_from(schema, (held[it] for it in takewhile(lambda it: it != file, held)))

        for file, rows in held.items():
            own = [self._key(it) for it in rows]
            missing.subtract(own)
            if gone := {position for position, key in enumerate(own) if key not in standing}:
                if format_of(file) == WORKBOOK:
                    lines = ", ".join(str(rows[position].line) for position in sorted(gone))
                    raise ConflictError(f"{file}: dump cannot edit a workbook. Sync it, or delete its rows {lines}")
                drafts[file] = Draft.of(file).without(gone, known(file, self.old_schema))
                if self._keys(drafts[file], known(file, self.new_schema)) != [it for it in own if it in standing]:
                    cause = "the other rows would read differently without the forgotten ones"
                    raise ConflictError(f"{file}: {cause}; give the columns' types in a schema, or edit the file")
        loses, new = bool(drafts), []
        for key, fields in reversed(list(zip(keys, wanted, strict=True))):
            missing[key] -= 1
            new += [fields] * (missing[key] >= 0)
        new.reverse()
        for file in [*list(held)[-1:], overflow] if new else ():
            if format_of(file) != WORKBOOK and (
                draft := self._extended(drafts.get(file) or Draft.of(file), new, known(file, self.new_schema))
            ):
                drafts[file] = draft
                break
        else:
            if new:
                raise ConflictError(f"{overflow} cannot hold {json.dumps(new[0], ensure_ascii=False)}")
        return {file: draft.data() for file, draft in drafts.items()}, loses

    def _extended(self, draft: Draft, new: Sequence[Fields], known: Known) -> Draft | None:
        """None unless the new rows read back as they are, and leave the types of the old ones alone."""
        if (old := self._keys(draft, known)) is None or not (longer := draft.followed_by(new, known)):
            return None
        return (
            longer if self._keys(longer, known) == old + [self._key(self.read(Row(0, 0, it))) for it in new] else None
        )

    def _keys(self, draft: Draft, known: Known) -> list[Hashable] | None:
        """None if the draft cannot be read."""
        try:
            return [self._key(self.read(row)) for row in draft.rows(known)]
        except (ArcspeakError, LineError):
            return None

    def _key(self, row: FileLesson | FileVerdict) -> Hashable:
        """Equal for rows that teach the same."""
        if isinstance(row, FileVerdict):
            return row.sentence, read_meaning(row.meaning), row.correct
        if not row.event:
            return row.sentence, row.meaning and read_meaning(row.meaning), row.forced and self.stepwise
        from arcspeak_server.meaning import cd

        return row.sentence, cd.write_event(cd.read_event(row.event)), row.forced and self.stepwise

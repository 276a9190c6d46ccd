"""A grammar as a folder: its lesson files, and perhaps `grammar.toml`, `schema.json`, a dictionary and verdicts.

`sync` and the bundled grammars both read folders here. Other files, such as `test.csv`, are never learned.
"""

import json
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files.columns import Known
from arcspeak_server.files.lessons import FORMATS, FileLesson, FileVerdict, lesson_in, read_rows, read_verdicts
from arcspeak_server.files.text import naming, read_schema_text, read_text

SETTINGS_FILE, SCHEMA_FILE, DICTIONARY_FILE = "grammar.toml", "schema.json", "dictionary.txt"
OVERFLOW_FILE = "taught.jsonl"
"""Where `dump` puts the lessons that the folder's own files cannot hold. It is read last."""
_FIXED_NAMES = (SETTINGS_FILE, SCHEMA_FILE, DICTIONARY_FILE, OVERFLOW_FILE)
_NOT_LESSONS = ("test", "dev", "verdicts", "vocabulary", "taught", "schema", "dictionary", "atn", "names", "readme")
_SETTINGS = {
    "learner": "text", "description": "text", "language": "text", "dictionary": "text", "dumped": "text",
    "options": "a list of names", "generalize": "true, or a list of numbers of lessons",
}  # fmt: skip


@dataclass(frozen=True)
class Folder:
    learner: str = "corpus"
    description: str = ""
    options: tuple[str, ...] = ()
    language: str = ""
    schema: str = ""
    dictionary: str = ""
    generalize: tuple[int, ...] = ()
    """For each of Synner's generalize calls, how many lessons come before it."""
    dumped: str = ""
    """The digest of the grammar that `dump` last wrote here."""
    lessons: Mapping[Path, list[FileLesson]] = field(default_factory=dict)
    verdicts: Mapping[Path, list[FileVerdict]] = field(default_factory=dict)
    """Both are by file, in the order of teaching."""


def read_folder(path: Path) -> Folder:
    with naming(path):
        files = sorted((it for it in path.iterdir() if not it.name.startswith((".", "~"))), key=lambda it: it.name)
    for file in files:
        if (name := file.name.lower()) in _FIXED_NAMES and name != file.name:
            raise InvalidInputError(f"{file}: rename it {name}, in lower case, so that it is read on every system")
    settings = _settings(path / SETTINGS_FILE)
    schema = read_schema_text(path / SCHEMA_FILE) if (path / SCHEMA_FILE).exists() else ""
    named = settings.pop("dictionary", "")
    dictionary = read_text(path / named) if named else _optional_text(path / DICTIONARY_FILE)
    lessons: dict[Path, list[FileLesson]] = {}

    def known() -> Known:
        return known_from(schema, lessons.values())

    for file in [*_main_files(files), *_named(files, "vocabulary"), *[it for it in files if it.name == OVERFLOW_FILE]]:
        with naming(file):
            lessons[file] = [lesson_in(row) for row in read_rows(file, known)]
    verdicts = {file: read_verdicts(file, known) for file in _named(files, "verdicts")}
    count, generalize = sum(map(len, lessons.values())), settings.pop("generalize", False)
    places = tuple([count] * bool(generalize and count) if isinstance(generalize, bool) else generalize)
    if not all(0 < place <= count for place in places):
        raise InvalidInputError(f"{path / SETTINGS_FILE}: generalize counts lessons, from 1 to {count}")
    settings["options"] = tuple(settings.get("options", ()))
    return Folder(
        **settings, schema=schema, dictionary=dictionary, generalize=places, lessons=lessons, verdicts=verdicts
    )


def known_from(schema: str, earlier: Iterable[Sequence[FileLesson | FileVerdict]]) -> Known:
    """A sheet is typed in the light of the files that are read before it."""
    return Known(schema, [json.loads(it.meaning) for rows in earlier for it in rows if it.meaning.startswith("{")])


def _named(files: list[Path], start: str) -> list[Path]:
    return [it for it in files if it.name.casefold().startswith(start) and it.suffix.lower() in FORMATS]


def _main_files(files: list[Path]) -> list[Path]:
    """Those named `lessons...`, or else the one sheet or JSON Lines file that could be meant."""
    others = [it for it in _named(files, "") if not it.name.casefold().startswith(_NOT_LESSONS)]
    others = [it for it in others if it.suffix.lower() not in (".json", ".txt")]
    if (found := _named(files, "lessons")) or len(others) < 2:
        return found or others
    names = ", ".join(it.name for it in others)
    raise InvalidInputError(
        f"{others[0].parent}: start the names of the lesson files with `lessons`; there are {names}"
    )


def _optional_text(path: Path) -> str:
    return read_text(path) if path.exists() else ""


def _settings(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(_optional_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InvalidInputError(f"{path}: {error}") from None
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise InvalidInputError(f"{path}: there is no setting {name!r}; choose from {', '.join(_SETTINGS)}")
        if item := {"options": str, "generalize": int}.get(name):
            fits = (
                all(type(it) is item for it in value) if isinstance(value, list) else (item, type(value)) == (int, bool)
            )
        else:
            fits = isinstance(value, str)
        if not fits:
            raise InvalidInputError(f"{path}: {name} must be {_SETTINGS[name]}")
    return settings

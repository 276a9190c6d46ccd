"""`learn`, `add` and `generalize`."""

from typing import Any

from arcspeak import Lesson
from arcspeak_server.authoring import known_to, lesson_of, like_word, taught_meaning
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.oracles import oracle_for
from arcspeak_server.cli.progress import progress_bar
from arcspeak_server.cli.updates import report_update
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import read_lessons, read_text
from arcspeak_server.files.text import read_schema_text


def learn(options: Options) -> None:
    if (
        not (options.files or options.dictionary or options.trace)
        and options.schema is None
        and options.language is None
    ):
        raise InvalidInputError("name a lesson file, or give --schema, --language or --dictionary")
    common: dict[str, Any] = _common(options) | {"trace": options.trace or ""}
    with connect(options) as client, oracle_for(options) as oracle, progress_bar() as advance:
        known = known_to(client, options.grammar, schema=common["schema"])
        lessons = [lesson_of(it, path, options.force) for path in options.files for it in read_lessons(path, known)]
        if oracle:
            update = client.teach(options.grammar, lessons, on_progress=advance, **oracle, **common)
        else:
            update = client.learn(options.grammar, lessons, on_progress=advance, **common)
    report_update(options, update, "" if update.lessons_added or update.verdicts_added else _declared(options))


def _declared(options: Options) -> str:
    given = [name for name in ("dictionary", "schema", "language") if getattr(options, name) is not None]
    return f"no new lessons; the {' and the '.join(given)} as given" if given else ""


def add(options: Options) -> None:
    meaning = like_word(options.meaning, options.like) if options.like else taught_meaning(options.meaning)
    lesson = Lesson(options.words, meaning, options.force)
    with connect(options) as client, progress_bar() as advance:
        update = client.learn(options.grammar, [lesson], on_progress=advance, **_common(options))
    report_update(options, update)


def generalize(options: Options) -> None:
    with connect(options) as client:
        report_update(options, client.generalize(options.grammar), "generalized")


def _common(options: Options) -> dict[str, Any]:
    return settings(options) | {"replace": options.replace, "expected_revision": options.expected_revision}


def settings(options: Options) -> dict[str, Any]:
    return {
        "learner": options.learner or "",
        "dictionary": _contents(options.dictionary) if options.dictionary else "",
        "schema": options.schema and read_schema_text(options.schema),
        "language": options.language,
        "options": options.switches,
    }


def _contents(path: str) -> str:
    text = read_text(path)
    if not text.strip():
        raise InvalidInputError(f"{path}: the file is empty")
    return text

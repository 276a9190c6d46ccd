"""Between lessons as people type and keep them, and the client's values. The command and the page share it."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from arcspeak import Cd, Client, Lesson, Meaning, MeaningLike, NotFoundError
from arcspeak_server.atn.names import LIKE
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import NULL, FileLesson, Known
from arcspeak_server.meaning import is_json, literal, make_meaning, read_meaning, to_json

_ROLE_AND_VALUE = re.compile(r"([^\s:=]+)\s*=\s*(.+)")
_CONCEPT = re.compile(r"[^\s:=]+")
_JSON_SCALAR = re.compile(r'-?(0|[1-9]\d{0,17})(\.\d+)?|true|false|null|"[^"\\]*"')


def known_to(client: Client, grammar: str, revision: int = 0, schema: str | None = None) -> Callable[[], Known]:
    """What types a sheet's columns. The grammar is asked only if a sheet needs it."""

    @cache
    def known() -> Known:
        try:
            own = client.get_grammar(grammar, revision=revision).schema
            meanings = [it.meaning for it in client.list_lessons(grammar, revision=revision)]
        except NotFoundError:
            return Known(schema or "")
        records = [it.json for it in meanings if isinstance(it, Meaning) and it.json]
        return Known(own if schema is None else schema, records)

    return known


def lesson_of(lesson: FileLesson, path: str, force: bool = False) -> Lesson:
    meaning = Cd(lesson.event) if lesson.event else lesson.meaning or None
    return Lesson(lesson.sentence, meaning, lesson.forced or force, f"{path}, line {lesson.line}")


def taught_meaning(text: str) -> MeaningLike | None:
    """As `typed_meaning`, or `null` for a sentence that means nothing."""
    return None if text.strip() == NULL else typed_meaning(text)


def typed_meaning(text: str) -> MeaningLike:
    """PENMAN, JSON or an event. For vocabulary, `shark` is `(x / shark)` and `room=attic` is `{"room": "attic"}`."""
    text = text.strip()
    if not text or text.startswith(("(", "{")):
        return text
    if found := _ROLE_AND_VALUE.fullmatch(text):
        return {found[1]: json.loads(found[2], strict=False) if _JSON_SCALAR.fullmatch(found[2]) else found[2]}
    return f"(x / {text})" if _CONCEPT.fullmatch(text) else Cd(text)


def like_word(text: str, like: str) -> MeaningLike:
    """The meaning of a word that behaves like a known one."""
    typed = typed_meaning(text)
    meaning = (
        read_meaning(typed if isinstance(typed, str) else json.dumps(typed)) if not isinstance(typed, Cd) else None
    )
    if meaning is None or meaning.edges or len(meaning.attributes) != is_json(meaning):
        raise InvalidInputError("only a word can be like another: give its meaning as a concept, or as ROLE=VALUE")
    if is_json(meaning):
        return to_json(meaning) | {LIKE: like}
    return str(make_meaning(meaning.concepts, (), [(0, LIKE, literal(like))]))


def lesson_fields(lesson: Lesson, learner: str) -> dict[str, Any]:
    """A lesson of a grammar as a row of a lesson file. A record stays JSON, and only Synner heeds `forced`."""
    fields: dict[str, Any] = {"sentence": lesson.sentence, "meaning": None}
    if isinstance(meaning := lesson.meaning, Meaning):
        if meaning.cd:
            fields = {"sentence": lesson.sentence, "event": meaning.cd.text}
        else:
            fields["meaning"] = meaning.penman if meaning.json is None else meaning.json
    return fields | ({"forced": True} if lesson.forced and learner == "synner" else {})

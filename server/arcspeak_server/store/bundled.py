"""The grammars that come with the package: their settings, their lessons, and the ATN that was learned from them.

A store copies one in when it is first used. From then on it is a grammar like any other, which no upgrade touches.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import from_json, read_meaning
from arcspeak_server.store.event_codec import events_data
from arcspeak_server.store.history import (
    AnyLesson,
    Event,
    Generalize,
    Meaningless,
    SetDictionary,
    SetLanguage,
    SetSchema,
    Taught,
)
from arcspeak_server.store.packing import json_bytes, pack
from arcspeak_server.store.revisions import Given, Record, Settings, snapshot_of

_PACKAGES = Path(__file__).parents[2]
_INSTALLED = _PACKAGES / "arcspeak_grammars"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGES.parent / "grammars"
"""Beside the package once it is installed; at the top of a checkout."""
ATN_FILE = "atn.json"


@cache
def names() -> frozenset[str]:
    return frozenset(path.parent.name for path in FOLDER.glob(f"*/{ATN_FILE}"))


def read_source(name: str) -> tuple[Settings, list[Event]]:
    import tomllib

    folder = FOLDER / name
    about = tomllib.loads((folder / "grammar.toml").read_text(encoding="utf-8"))
    path = folder / about.get("dictionary", "dictionary.txt")
    dictionary = path.read_text(encoding="utf-8") if "dictionary" in about or path.exists() else ""
    lines = (folder / "lessons.jsonl").read_bytes().splitlines()
    generalize = about.get("generalize", [])
    events: list[Event] = [SetDictionary(dictionary)] if dictionary else []
    if (schema := folder / "schema.json").exists():
        events.append(SetSchema(schema.read_text(encoding="utf-8")))
    if "language" in about:
        events.append(SetLanguage(about["language"]))
    for count, line in enumerate(lines, 1):
        events.append(_lesson(json.loads(line), dictionary))
        if count in ([len(lines)] if generalize is True else generalize):
            events.append(Generalize())
    return Settings(about["learner"], about["description"], tuple(about.get("options", ()))), events


def _lesson(fields: dict[str, Any], dictionary: str) -> AnyLesson:
    sentence, forced = fields["sentence"], fields.get("forced", False)
    if "event" not in fields:
        meaning = fields["meaning"]
        if meaning is None:
            return Meaningless(sentence)
        return Lesson(sentence, read_meaning(meaning) if isinstance(meaning, str) else from_json(meaning), "", forced)
    from arcspeak_server.meaning import cd

    event = cd.read_event(fields["event"])
    meaning = cd.meaning_of(sentence, event, cd.read_dictionary(dictionary), forced=forced)
    return Lesson(sentence, meaning, cd.write_event(event), forced)


def first_record(name: str) -> tuple[Settings, Record]:
    settings, events = read_source(name)
    taught = Taught().after(events)
    atn = json.loads((FOLDER / name / ATN_FILE).read_bytes())
    snapshot = snapshot_of(atn, Given.of(taught), None)
    history = json_bytes(events_data(events))
    return settings, Record("", "came with Arcspeak", len(taught.lessons), pack(history), pack(snapshot))

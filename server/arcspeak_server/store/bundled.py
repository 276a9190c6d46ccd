"""The grammars that come with the package: each is a folder as `sync` reads it, with the ATN that was learned from it.

A store copies one in when it is first used. From then on it is a grammar like any other, which no upgrade touches.
"""

import json
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import read_meaning
from arcspeak_server.store.event_codec import events_data
from arcspeak_server.store.history import (
    SETTERS,
    AnyLesson,
    Event,
    Generalize,
    Meaningless,
    Taught,
    Verdict,
)
from arcspeak_server.store.packing import json_bytes, pack
from arcspeak_server.store.revisions import Given, Record, Settings
from arcspeak_server.store.snapshots import layout_of

if TYPE_CHECKING:
    from arcspeak_server.files import FileLesson

_PACKAGES = Path(__file__).parents[2]
_INSTALLED = _PACKAGES / "arcspeak_grammars"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGES.parent / "grammars"
"""Beside the package once it is installed; at the top of a checkout."""
ATN_FILE = "atn.json"


@cache
def names() -> frozenset[str]:
    return frozenset(path.parent.name for path in FOLDER.glob(f"*/{ATN_FILE}"))


def read_source(name: str) -> tuple[Settings, list[Event]]:
    from arcspeak_server.files.folders import read_folder

    folder = read_folder(FOLDER / name)
    events: list[Event] = [setter(text) for field, setter in SETTERS.items() if (text := getattr(folder, field))]
    for count, lesson in enumerate(chain(*folder.lessons.values()), 1):
        events += [_lesson(lesson, folder.dictionary), *[Generalize()] * (count in folder.generalize)]
    events += [Verdict(it.sentence, read_meaning(it.meaning), it.correct) for it in chain(*folder.verdicts.values())]
    return Settings(folder.learner, folder.description, folder.options), events


def _lesson(lesson: "FileLesson", dictionary: str) -> AnyLesson:
    sentence, forced = lesson.sentence, lesson.forced
    if not lesson.event:
        return Lesson(sentence, read_meaning(lesson.meaning), "", forced) if lesson.meaning else Meaningless(sentence)
    from arcspeak_server.meaning import cd

    event = cd.read_event(lesson.event)
    meaning = cd.meaning_of(sentence, event, cd.read_dictionary(dictionary), forced=forced)
    return Lesson(sentence, meaning, cd.write_event(event), forced)


def first_record(name: str) -> tuple[Settings, Record]:
    settings, events = read_source(name)
    taught = Taught().after(events)
    atn = json.loads((FOLDER / name / ATN_FILE).read_bytes())
    snapshot = layout_of(atn, Given.of(taught), None)
    history = json_bytes(events_data(events))
    return settings, Record("", "came with Arcspeak", len(taught.lessons), pack(history), pack(snapshot))

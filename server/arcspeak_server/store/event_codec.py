"""Events as JSON values, and back. A meaning is kept as its flat parts: no parsing, and the same numbering."""

from collections.abc import Iterable
from typing import Any

from arcspeak_server.atn.networks import IMPOSSIBLE
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Meaning, make_meaning
from arcspeak_server.store.history import (
    Arrange,
    Erased,
    Event,
    Forget,
    Generalize,
    Meaningless,
    Restore,
    SetDictionary,
    SetLanguage,
    SetSchema,
    Verdict,
    Withdraw,
)

_MEANING = ([str], [(int, str, int)], [(int, str, str)])
_KINDS: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "lesson": (Lesson, (str, _MEANING, str, bool)),
    "meaningless": (Meaningless, (str,)),
    "verdict": (Verdict, (str, _MEANING, bool)),
    "forget": (Forget, (int,)),
    "withdraw": (Withdraw, (int,)),
    "dictionary": (SetDictionary, (str,)),
    "schema": (SetSchema, (str,)),
    "language": (SetLanguage, (str,)),
    "generalize": (Generalize, ()),
    "restore": (Restore, (int,)),
    "arrange": (Arrange, ([int], [int], [int])),
    "erased": (Erased, (bool,)),
}
"""Each kind of event with its type and the shape of its fields, as `fits` takes it."""
_NAMES = {kind: name for name, (kind, _) in _KINDS.items()}


def events_data(events: Iterable[Event]) -> list[list[Any]]:
    return [[_NAMES[type(event)], *map(_field_data, event)] for event in events]


def _field_data(value: Any) -> Any:
    return (value.concepts, value.edges, value.attributes) if isinstance(value, Meaning) else value


def read_events(data: Any) -> list[Event]:
    """Trusts its input: `check_events` is for what the store did not write."""
    events = []
    for name, *fields in data:
        if name in ("lesson", "verdict"):
            concepts, edges, attributes = fields[1]
            fields[1] = Meaning(tuple(concepts), tuple(map(tuple, edges)), tuple(map(tuple, attributes)))
        events.append(_KINDS[name][0](*fields))
    return events


def check_events(data: list[Any]) -> None:
    for number, event in enumerate(data, 1):
        known = isinstance(event, list) and event and isinstance(event[0], str) and event[0] in _KINDS
        if not known or not fits(event[1:], _KINDS[event[0]][1]):
            raise InvalidInputError(f"event {number} is malformed")
        if event[0] in ("lesson", "verdict"):
            _check_pair(number, *event[1:4])
        elif event[0] == "meaningless" and not event[1].strip():
            raise InvalidInputError(f"event {number} has an empty sentence")


def _check_pair(number: int, sentence: str, meaning: Any, cd_event: str | bool) -> None:
    """In the place of a lesson's event, a verdict says whether it is correct."""
    is_impossible = sentence == IMPOSSIBLE and cd_event is False
    concepts, edges, attributes = meaning
    as_given = tuple(map(tuple, attributes))
    if make_meaning(concepts, map(tuple, edges), as_given).attributes != as_given or not (
        sentence.strip() or is_impossible
    ):
        raise InvalidInputError(f"event {number} has an empty sentence or a malformed literal")
    if cd_event and isinstance(cd_event, str):
        from arcspeak_server.meaning.cd import read_event

        read_event(cd_event)


def fits(value: Any, shape: Any) -> bool:
    """A shape is a type, `[shape]` for a list of any length, a tuple for a fixed one, or a dict of required fields."""
    if isinstance(shape, type):
        return type(value) is shape and (not isinstance(value, str) or _is_text(value))
    if isinstance(shape, dict):
        return type(value) is dict and all(name in value and fits(value[name], part) for name, part in shape.items())
    if type(value) is not list:
        return False
    if isinstance(shape, list):
        return all(fits(item, shape[0]) for item in value)
    return len(value) == len(shape) and all(map(fits, value, shape))


def _is_text(text: str) -> bool:
    """JSON can hold half a surrogate pair, which no reply could carry."""
    return text.isascii() or text.encode(errors="replace").decode() == text

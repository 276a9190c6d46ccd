"""Conceptual Dependency events between their protobuf message and plain data."""

import math
from functools import lru_cache
from typing import Any

from arcspeak.v1 import meaning_pb2 as pb
from arcspeak_server.meaning import cd


@lru_cache(maxsize=16)
def dictionary_in(text: str) -> cd.Dictionary | None:
    """None if the text is empty, or is a word list for LAS."""
    return cd.read_dictionary(text) if cd.is_dictionary(text) else None


def read_event(message: pb.Cd) -> cd.Event:
    if message.text:
        return cd.read_event(message.text)
    return cd.make_event(map(_act, message.acts), message.things, map(_fact, message.facts))


def _act(act: pb.Act) -> cd.Act:
    time = _range(act.time) if act.HasField("time") else None
    results = tuple(map(_fact, act.results))
    return cd.Act(act.name, act.actor, act.object, act.goal, act.source, act.instrument, time, results)


def _fact(fact: pb.Fact) -> cd.Fact:
    return cd.Fact(fact.thing, fact.name, fact.other, _range(fact.value) if fact.HasField("value") else None)


def _range(ends: pb.Range) -> cd.Range:
    return cd.Range(**{field.name: value for field, value in ends.ListFields()})


def event_message(event: cd.Event) -> pb.Cd:
    return pb.Cd(text=cd.write_event(event), display=cd.display(event), **_fields(event))


def _fields(value: Any) -> Any:
    """The event's parts and their messages have the same field names. An open end is left unset."""
    if hasattr(value, "_asdict"):
        return {name: _fields(part) for name, part in value._asdict().items() if part not in (math.inf, -math.inf)}
    return [_fields(part) for part in value] if isinstance(value, tuple) else value

"""What a write did, in words for the user: the line in the list of revisions, and the changes in the reply."""

from collections.abc import Iterable, Sequence

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.learners import Change, Lesson
from arcspeak_server.meaning.literals import shown
from arcspeak_server.store import SETTERS, AnyLesson, Event, Forget, Verdict


def change_messages(changes: Iterable[Change], lessons: Sequence[Lesson]) -> list[pb.Change]:
    return [
        pb.Change(kind=kind, description=description, sentence="" if lesson is None else lessons[lesson].sentence)
        for kind, description, lesson in changes
    ]


def summary_of(events: Sequence[Event]) -> str:
    """Such as "set the schema, learned 3 lessons"."""
    lessons = [event for event in events if isinstance(event, AnyLesson)]
    verdicts = sum(isinstance(event, Verdict) for event in events)
    parts = [f"set the {name}" for event in events for name, setter in SETTERS.items() if isinstance(event, setter)]
    if forgotten := sum(isinstance(event, Forget) for event in events):
        parts.append(f"forgot {counted(forgotten, 'lesson')}")
    if lessons:
        parts.append(f"learned {shown(lessons[0].sentence) if len(lessons) == 1 else counted(len(lessons), 'lesson')}")
    if verdicts:
        parts.append(f"took {counted(verdicts, 'verdict')}")
    return ", ".join(parts)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"

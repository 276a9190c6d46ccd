"""Lessons whose sentences are known already: those that repeat another, and those that give it a second meaning.

"Lights off" and "lights off." are one sentence here, as they are when they are understood.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.service.lessons import lesson_message, origin_of
from arcspeak_server.store import AnyLesson, Taught, plain_form

LISTED = 100
"""Of each kind, in one reply."""


class _Known(NamedTuple):
    """An earlier lesson: one of the grammar's, which has an id, or one of the same request, which has an origin."""

    lesson: AnyLesson
    id: int = 0
    origin: str = ""

    def message(self) -> pb.Lesson:
        message = lesson_message(self.lesson, self.id)
        message.origin = self.origin
        return message


def _meaning(lesson: AnyLesson) -> Meaning | None:
    return lesson.meaning if isinstance(lesson, Lesson) else None


def replaced(taught: Taught, lessons: Sequence[AnyLesson]) -> list[int]:
    """The ids of the lessons that give one of these sentences a meaning which none of these lessons gives it."""
    alike = defaultdict(list)
    for lesson in lessons:
        alike[plain_form(lesson.sentence)].append(lesson)
    return [
        number
        for group in alike.values()
        for number, old in taught.lessons_saying(group[0].sentence).items()
        if _meaning(old) not in map(_meaning, group)
    ]


def overlaps(
    taught: Taught, messages: Sequence[pb.Lesson], lessons: Sequence[AnyLesson], added: Sequence[AnyLesson]
) -> pb.Update:
    """The part of a reply that reports them. `lessons` were read from `messages`, and `added` are the ones kept."""
    known: dict[str, list[_Known]] = {}
    kept = set(map(id, added))
    update = pb.Update()
    for position, lesson in enumerate(lessons):
        if (form := plain_form(lesson.sentence)) not in known:
            known[form] = [_Known(old, number) for number, old in taught.lessons_saying(lesson.sentence).items()]
        earlier, new = known[form], _Known(lesson, origin=origin_of(messages[position], position))
        alike = (it for it in earlier if _meaning(it.lesson) == _meaning(lesson))
        if id(lesson) not in kept:
            update.lessons_repeated += 1
            if len(update.repeats) < LISTED:
                same = next(it for it in alike if it.lesson.sentence == lesson.sentence)
                update.repeats.add(lesson=new.message(), known=same.message())
            continue
        if earlier and not any(alike):
            update.lessons_ambiguous += 1
            if len(update.ambiguities) < LISTED:
                update.ambiguities.add(lesson=new.message(), known=earlier[0].message())
        earlier.append(new)
    return update

"""Lessons whose sentences are known already: those that repeat another, and those that give it a second meaning.

"Lights off" and "lights off." are one sentence here, as they are when they are understood.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from arcspeak.v1 import teaching_pb2 as pb
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.service.lessons import lesson_message, origin_of
from arcspeak_server.store import AnyLesson, Taught

LISTED = 100
"""Of each kind, in one reply."""


def _wording(lesson: AnyLesson) -> str:
    return " ".join(unicodedata.normalize("NFC", lesson.sentence).casefold().replace("’", "'").split()).rstrip(" .。")


def _meaning(lesson: AnyLesson) -> Meaning | None:
    return lesson.meaning if isinstance(lesson, Lesson) else None


def replaced(taught: Taught, lessons: Sequence[AnyLesson]) -> list[int]:
    """The ids of the lessons that give one of these sentences a meaning which none of these lessons gives it."""
    meanings = defaultdict(list)
    for lesson in lessons:
        meanings[_wording(lesson)].append(_meaning(lesson))
    return [
        number
        for number, old in taught.lessons.items()
        if (wanted := meanings.get(_wording(old))) and _meaning(old) not in wanted
    ]


def overlaps(
    taught: Taught, messages: Sequence[pb.Lesson], lessons: Sequence[AnyLesson], added: Sequence[AnyLesson]
) -> pb.Update:
    """The part of a reply that reports them. `lessons` were read from `messages`, and `added` are the ones kept."""
    known: dict[str, list[tuple[AnyLesson, int, str]]] = {_wording(lesson): [] for lesson in lessons}
    for number, old in taught.lessons.items():
        if (wording := _wording(old)) in known:
            known[wording].append((old, number, ""))
    kept = set(map(id, added))
    update = pb.Update()
    for position, lesson in enumerate(lessons):
        earlier, origin = known[_wording(lesson)], origin_of(messages[position], position)
        if id(lesson) not in kept:
            update.lessons_repeated += 1
            if len(update.repeats) < LISTED:
                same = next(
                    it for it in earlier if (it[0].sentence, _meaning(it[0])) == (lesson.sentence, _meaning(lesson))
                )
                update.repeats.add(lesson=_message(lesson, 0, origin), known=_message(*same))
            continue
        if earlier and all(_meaning(it[0]) != _meaning(lesson) for it in earlier):
            update.lessons_ambiguous += 1
            if len(update.ambiguities) < LISTED:
                update.ambiguities.add(lesson=_message(lesson, 0, origin), known=_message(*earlier[0]))
        earlier.append((lesson, 0, origin))
    return update


def _message(lesson: AnyLesson, number: int, origin: str) -> pb.Lesson:
    message = lesson_message(lesson, number)
    message.origin = origin
    return message

"""A grammar's history as it would be if some sentences had never been taught.

Forgetting "call Ada Byron" adds an event, and the lesson stays in older revisions. Erasing it takes it out of them. So
that the name is gone too, the verdicts go with it that have a word of no other lesson, such as "text Ada Byron". A
verdict that a meaning is impossible has no words, and goes if it has a concept or a value of no other lesson.
"""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from arcspeak_server.atn.networks import IMPOSSIBLE
from arcspeak_server.errors import NotFoundError
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown
from arcspeak_server.store.history import AnyLesson, Erased, Event, Forget, Verdict, Withdraw
from arcspeak_server.text import Spelling


class Erasure(NamedTuple):
    history: list[list[Event]]
    """The events of each revision."""
    lessons: int
    verdicts: int
    """How many of each were taken out."""


def without(history: Sequence[Sequence[Event]], sentences: Collection[str], spelling: Spelling) -> Erasure:
    """Sentences are matched as they are understood: letter case and a final full stop do not count."""

    @cache
    def keys(sentence: str) -> tuple[str, ...]:
        return tuple(spelling.keys(sentence))

    events = [event for revision in history for event in revision]
    taught = {keys(it.sentence) for it in events if isinstance(it, AnyLesson)}
    known = taught | {keys(it.sentence) for it in events if isinstance(it, Verdict) and it.sentence != IMPOSSIBLE}
    for sentence in sentences:
        if keys(sentence) not in known:
            raise NotFoundError(f"no lesson or verdict of any revision says {shown(sentence)}")
    unwanted = set(map(keys, sentences))
    their_words = set[str]().union(*unwanted).difference(*taught - unwanted)
    pairs = [it for it in events if isinstance(it, Lesson | Verdict)]
    their_parts = {part for it in pairs if keys(it.sentence) in unwanted for part in _parts(it.meaning)}
    others = (it for it in pairs if isinstance(it, Lesson) and keys(it.sentence) not in unwanted)
    their_parts.difference_update(*(_parts(it.meaning) for it in others))

    def tells_of_them(verdict: Verdict) -> bool:
        if verdict.sentence == IMPOSSIBLE:
            return not their_parts.isdisjoint(_parts(verdict.meaning))
        return keys(verdict.sentence) in unwanted or not their_words.isdisjoint(keys(verdict.sentence))

    lesson_ids, verdict_ids = count(1), count(1)
    lessons: set[int] = set()
    verdicts: set[int] = set()

    def replacement(event: Event) -> Event | None:
        if isinstance(event, Erased):
            next(verdict_ids if event.verdict else lesson_ids)
        elif isinstance(event, AnyLesson):
            number = next(lesson_ids)
            if keys(event.sentence) in unwanted:
                lessons.add(number)
                return Erased(verdict=False)
        elif isinstance(event, Verdict):
            number = next(verdict_ids)
            if tells_of_them(event):
                verdicts.add(number)
                return Erased(verdict=True)
        elif isinstance(event, Forget | Withdraw) and event[0] in (lessons if isinstance(event, Forget) else verdicts):
            return None
        return event

    kept = [[event for event in map(replacement, revision) if event is not None] for revision in history]
    return Erasure(kept, len(lessons), len(verdicts))


def _parts(meaning: Meaning) -> list[str]:
    return [*meaning.concepts, *(literal for _, _, literal in meaning.attributes)]

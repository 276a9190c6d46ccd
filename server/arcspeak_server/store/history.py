"""The events of a grammar's history, and what a grammar has been taught once they are replayed.

Lessons and verdicts are each numbered from 1 in the order in which they entered the history, so an id is never reused.
"""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.collecting import hardly_collecting
from arcspeak_server.errors import NotFoundError
from arcspeak_server.learners.protocol import Course, Lesson
from arcspeak_server.meaning import Meaning


class Verdict(NamedTuple):
    sentence: str
    meaning: Meaning
    correct: bool


class Meaningless(NamedTuple):
    """A lesson with a `null` meaning: the sentence is to be refused."""

    sentence: str


class Forget(NamedTuple):
    lesson: int


class Withdraw(NamedTuple):
    verdict: int


class SetDictionary(NamedTuple):
    text: str


class SetSchema(NamedTuple):
    text: str


class SetLanguage(NamedTuple):
    tag: str


class Generalize(NamedTuple):
    """The generalize call: a step of Synner's learning, and for any other learner a cause to learn from nothing."""


class Restore(NamedTuple):
    """Brings back all that an earlier revision had been taught, apart from verdicts, which stay as they are."""

    position: int
    """That revision's `Entry.position`, which survives a copy or an import, as its number may not."""


class Arrange(NamedTuple):
    """Ends a sync: puts the lessons and the verdicts in the folder's order, and says where it generalizes."""

    lessons: Sequence[int]
    verdicts: Sequence[int]
    """Ids. Those not listed follow in the order that they had."""
    generalized_at: Sequence[int]


class Erased(NamedTuple):
    """Stands where a lesson or a verdict was erased, so that the later ones keep their ids."""

    verdict: bool


AnyLesson = Lesson | Meaningless
Setter = SetDictionary | SetSchema | SetLanguage
Event = AnyLesson | Verdict | Forget | Withdraw | Setter | Generalize | Restore | Arrange | Erased
SETTERS: Mapping[str, type[Setter]] = {"dictionary": SetDictionary, "schema": SetSchema, "language": SetLanguage}
"""The event that sets each of these fields of `Taught`."""


def plain_form(sentence: str) -> str:
    """What is left when letter case, spacing and a final full stop are set aside: "Lights off." gives "lights off"."""
    return " ".join(unicodedata.normalize("NFC", sentence).casefold().replace("’", "'").split()).rstrip(" .。")


@dataclass(frozen=True)
class Taught:
    """What stands after some revisions. Lessons and verdicts are by id, in the order of teaching."""

    options: frozenset[str] = frozenset()
    lessons: Mapping[int, AnyLesson] = field(default_factory=dict)
    verdicts: Mapping[int, Verdict] = field(default_factory=dict)
    dictionary: str = ""
    schema: str = ""
    language: str = ""
    generalized_at: tuple[int, ...] = ()
    """For each generalize call, the id of the last lesson before it."""
    last_lesson: int = 0
    last_verdict: int = 0

    @property
    def size(self) -> int:
        return len(self.lessons) + len(self.verdicts)

    @cached_property
    def course(self) -> Course:
        lessons = {number: it for number, it in self.lessons.items() if isinstance(it, Lesson)}
        return Course(
            tuple(lessons.values()),
            self.dictionary,
            tuple(sum(number <= last for number in lessons) for last in self.generalized_at),
            self.options,
            self.schema,
            self.language,
            tuple(it.sentence for it in self.lessons.values() if isinstance(it, Meaningless)),
        )

    def lessons_saying(self, sentence: str) -> dict[int, AnyLesson]:
        """The lessons whose sentences have the same `plain_form` as this one, by id, in the order of teaching."""
        return {number: self.lessons[number] for number in self._ids_by_form.get(plain_form(sentence), ())}

    @cached_property
    def _ids_by_form(self) -> dict[str, tuple[int, ...]]:
        with hardly_collecting():
            return _indexed({}, self.lessons.items())

    def after(self, events: Sequence[Event], earlier: Mapping[int, "Taught"] | None = None) -> "Taught":
        """What would stand after more events. `earlier` gives, by position, each revision that they restore."""
        later = self._replayed(events, earlier or {})
        if only_adds(events):
            self._pass_on(later, [it for it in events if isinstance(it, AnyLesson)])
        return later

    def _pass_on(self, later: "Taught", added: Sequence[AnyLesson]) -> None:
        """Fill in the cached properties of `later` from this one's, so that one more lesson need not go through all."""
        cached, passed = vars(self), vars(later)
        if "course" in cached:
            passed["course"] = replace(
                self.course,
                lessons=self.course.lessons + tuple(it for it in added if isinstance(it, Lesson)),
                meaningless=self.course.meaningless + tuple(it.sentence for it in added if isinstance(it, Meaningless)),
            )
        if "_ids_by_form" in cached:
            passed["_ids_by_form"] = _indexed(self._ids_by_form.copy(), enumerate(added, self.last_lesson + 1))

    def _replayed(self, events: Iterable[Event], earlier: Mapping[int, "Taught"]) -> "Taught":
        lessons, verdicts = dict(self.lessons), dict(self.verdicts)
        dictionary, generalized_at = self.dictionary, list(self.generalized_at)
        schema, language = self.schema, self.language
        last_lesson, last_verdict = self.last_lesson, self.last_verdict
        for event in events:
            match event:
                case Lesson() | Meaningless():
                    last_lesson += 1
                    lessons[last_lesson] = event
                case Verdict():
                    last_verdict += 1
                    verdicts[last_verdict] = event
                case Erased():
                    last_lesson += not event.verdict
                    last_verdict += event.verdict
                case Forget():
                    if lessons.pop(event.lesson, None) is None:
                        raise NotFoundError(f"the grammar has no lesson {event.lesson}")
                case Withdraw():
                    if verdicts.pop(event.verdict, None) is None:
                        raise NotFoundError(f"the grammar has no verdict {event.verdict}")
                case SetDictionary():
                    dictionary = event.text
                case SetSchema():
                    schema = event.text
                case SetLanguage():
                    language = event.tag
                case Generalize():
                    generalized_at.append(last_lesson)
                case Arrange():
                    lessons = {it: lessons[it] for it in event.lessons if it in lessons} | lessons
                    verdicts = {it: verdicts[it] for it in event.verdicts if it in verdicts} | verdicts
                    generalized_at = list(event.generalized_at)
                case Restore():
                    old = earlier[event.position]
                    lessons, dictionary, generalized_at = dict(old.lessons), old.dictionary, list(old.generalized_at)
                    schema, language = old.schema, old.language
        return replace(
            self,
            lessons=lessons,
            verdicts=verdicts,
            dictionary=dictionary,
            schema=schema,
            language=language,
            generalized_at=tuple(generalized_at),
            last_lesson=last_lesson,
            last_verdict=last_verdict,
        )


def _indexed(ids: dict[str, tuple[int, ...]], lessons: Iterable[tuple[int, AnyLesson]]) -> dict[str, tuple[int, ...]]:
    """The ids by `plain_form`, with those of these lessons added."""
    for number, lesson in lessons:
        form = plain_form(lesson.sentence)
        ids[form] = (*ids.get(form, ()), number)
    return ids


def only_adds(events: Iterable[Event]) -> bool:
    """Whether they are all lessons and verdicts, and so take nothing back and change no setting."""
    return all(isinstance(event, AnyLesson | Verdict) for event in events)


def restored(events: Iterable[Event]) -> set[int]:
    """The positions of the revisions that these events bring back."""
    return {event.position for event in events if isinstance(event, Restore)}


def replay(options: frozenset[str], revisions: Sequence[Sequence[Event]]) -> Taught:
    """What stands after a history from its first revision. Only the revisions that a later one restores are kept."""
    wanted = restored(event for events in revisions for event in events)
    earlier: dict[int, Taught] = {}
    taught = Taught(options)
    pending: list[Event] = []
    for position, events in enumerate(revisions):
        pending += events
        if position in wanted:
            taught = earlier[position] = taught.after(pending, earlier)
            pending = []
    return taught.after(pending, earlier)

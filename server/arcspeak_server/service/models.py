"""The lenient model of a revision: learned when it is first needed, and then kept in the store and in memory.

A write that brings many loosely worded lessons learns it at once. Otherwise the first lenient call does, in a child
process, so that other calls are not slowed, and so that it goes on if that call's deadline passes. From then on, a
server learns it after each write.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from arcspeak_server import learners
from arcspeak_server.atn import Answer, Atn
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.errors import StorageFullError, UnavailableError
from arcspeak_server.learners import Course, Lesson, Progress, no_progress
from arcspeak_server.meaning import OBJECT
from arcspeak_server.service.drafts import FEWEST_LESSONS
from arcspeak_server.store import Derived, Entry, Revision, Store, Taught, Verdict, only_adds
from arcspeak_server.store.cache import Cache
from arcspeak_server.text import Spelling

if TYPE_CHECKING:
    from arcspeak_server.lenient.carrying import Carried
    from arcspeak_server.lenient.model import Model

MANY_LESSONS, LOOSE = 100, 0.1
"""A write learns the model if it adds so many lessons, and the grammar knows such a share of all only by rote."""
MODELS_SHARE, CARRIED_SHARE = 0.15, 0.04
"""Of the memory for caches."""
MOST_CARRIED = 1000
"""An earlier revision's model is carried over so many later ones at most."""
CARRIED_BYTES = 10_000_000
"""A carried model is small, but keeps alive the one that it came from."""
BYTES_IN_USE = 20
"""For each byte of a stored model."""
POLL_SECONDS = 0.05
NICENESS = 19
"""A child that learns a model takes two cores for many seconds, and gives way to reads and to the next lesson."""

_loading: dict[str, "Future[Model]"] = {}
_lock = threading.Lock()
_one_at_a_time = threading.Lock()


@cache
def _models() -> "Cache[Model]":
    return Cache(MODELS_SHARE)


@cache
def _carried() -> "Cache[Carried]":
    return Cache(CARRIED_SHARE)


def read_leniently(
    revision: Revision, sentence: str, model: "Callable[[], Model | None]", limit: int, explain: bool, check: Check
) -> Answer:
    """`model` is called only if one is needed. Grammars of LAS and Synner have none."""
    from arcspeak_server.lenient import is_tidy, understand_leniently

    tidy, own = is_tidy(revision.atn, revision.lesson_count), revision.settings.learner == learners.DEFAULT
    return understand_leniently(
        revision.atn, sentence, model if own else None, tidy=tidy, limit=limit, explain=explain, check=check
    )


def earlier_model(store: Store, revision: Revision) -> "Carried | None":
    """For a revision that has no statistics yet: an earlier one's, if lessons and verdicts are all that came since."""
    if _models().get(revision.stamp) or revision.lesson_count <= FEWEST_LESSONS:
        return None
    source = store.last_derived(revision)
    if source is None or not 0 < revision.number - source.number <= MOST_CARRIED:
        return None
    if carried := _carried().get(revision.stamp):
        return carried
    from arcspeak_server.lenient.carrying import carried_over

    events = [it for own in store.events(revision, revision.number - source.number) for it in own]
    if not (only_adds(events) and (model := _stored(store, source)) and model.statistics):
        return None
    added = [it.sentence for it in events if isinstance(it, Lesson) or (isinstance(it, Verdict) and it.correct)]
    return _carried().put(
        revision.stamp, carried_over(model, _course_with_verdicts(store.taught(revision)), added), CARRIED_BYTES
    )


def model_for_write(learner: str, taught: Taught, atn: Atn, added: int, progress: Progress) -> Derived | None:
    """The model to store with a write that adds so many lessons. None if it can wait for the first lenient call.

    It can for a grammar with tests, which follow most lessons. What that keeps by rote is mostly ambiguous sentences.
    """
    if learner != learners.DEFAULT or added < MANY_LESSONS or atn.choices:
        return None
    from arcspeak_server.lenient import rote_share

    if (rote := rote_share(atn, len(taught.lessons))) < LOOSE:
        return None
    from arcspeak_server.lenient.codec import edition

    return Derived(edition(), _learned(_course_with_verdicts(taught), False, rote, progress))


def model_of(store: Store, revision: Revision, check: Check) -> "Model":
    """Callers who come for the same model wait for one thread to get it."""
    with _lock:
        if model := _models().get(revision.stamp):
            return model
        future = _loading.get(revision.stamp)
        if future is None:
            future = _loading[revision.stamp] = Future()
            threading.Thread(target=_load, args=(store, revision, future), daemon=True).start()
    while not wait([future], POLL_SECONDS).done:
        check()
    return future.result()


def _load(store: Store, revision: Revision, future: "Future[Model]") -> None:
    try:
        future.set_result(_stored(store, revision) or _new_model(store, revision))
    except Exception as error:
        future.set_exception(error)
    finally:
        with _lock:
            del _loading[revision.stamp]


def _stored(store: Store, entry: Entry) -> "Model | None":
    from arcspeak_server.lenient.codec import edition

    if model := _models().get(entry.stamp):
        return model
    data = store.derived(entry, edition())
    return _cached(entry, data) if data else None


def _new_model(store: Store, revision: Revision) -> "Model":
    from arcspeak_server.lenient import is_tidy, rote_share
    from arcspeak_server.lenient.codec import edition

    course, size = _course_with_verdicts(store.taught(revision)), revision.lesson_count
    tidy, rote = is_tidy(revision.atn, size), rote_share(revision.atn, size)
    only_mends = tidy and all(lesson.meaning.concepts[0] != OBJECT for lesson in course.lessons)
    data = _learned(course, tidy, rote, no_progress) if only_mends else _learned_in_a_child(course, tidy, rote)
    with suppress(StorageFullError, UnavailableError):  # it still serves this process
        store.keep_derived(revision, Derived(edition(), data))
    return _cached(revision, data)


def _cached(entry: Entry, data: bytes) -> "Model":
    from arcspeak_server.lenient.codec import from_bytes

    return _models().put(entry.stamp, from_bytes(data), BYTES_IN_USE * len(data))


def _course_with_verdicts(taught: Taught) -> Course:
    """The course with each yes as one more lesson, and the noes as `refused`."""
    from arcspeak_server.guard.verdicts import judged

    course = taught.course
    confirmed, refused, *_ = judged(course, tuple(taught.verdicts.values()), Spelling())
    lessons = (*course.lessons, *(Lesson(*pair) for pair in confirmed))
    return replace(course, lessons=lessons, refused=tuple(Lesson(*pair) for pair in refused))


def _learned(course: Course, tidy: bool, rote: float, progress: Progress) -> bytes:
    """The model, as the bytes that are stored."""
    from arcspeak_server.lenient.codec import to_bytes
    from arcspeak_server.lenient.learning import learn_model

    return to_bytes(learn_model(course, learners.named(learners.DEFAULT), tidy=tidy, rote=rote, progress=progress))


def _learned_in_a_child(course: Course, tidy: bool, rote: float) -> bytes:
    from arcspeak_server.lenient.apart import apart

    with _one_at_a_time, apart(partial(_learned_at_low_priority, course, tidy, rote)) as result:
        return result(no_check)


def _learned_at_low_priority(course: Course, tidy: bool, rote: float) -> bytes:
    os.nice(NICENESS)
    return _learned(course, tidy, rote, no_progress)

"""The lenient model of a revision: learned when it is first needed, and then kept in the store and in memory.

A write that brings many loosely worded lessons learns it at once. Otherwise the first lenient call does, in a child
process, so that other calls are not slowed, and so that it goes on if that call's deadline passes.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from arcspeak_server import learners
from arcspeak_server.atn import Answer, Atn
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import StorageFullError, UnavailableError
from arcspeak_server.learners import Course, Lesson, Progress, no_progress
from arcspeak_server.meaning import OBJECT
from arcspeak_server.store import Derived, Revision, Store, Taught
from arcspeak_server.store.cache import Cache
from arcspeak_server.text import Spelling

if TYPE_CHECKING:
    from arcspeak_server.lenient.model import Model

MANY_LESSONS, LOOSE = 100, 0.1
"""A write learns the model if it adds so many lessons, and the grammar knows such a share of all only by rote."""
MODELS_SHARE = 0.2
"""Of the memory for caches."""
BYTES_IN_USE = 20
"""For each byte of a stored model."""
POLL_SECONDS = 0.05

_loading: dict[str, "Future[Model]"] = {}
_lock = threading.Lock()
_one_at_a_time = threading.Lock()


@cache
def _models() -> "Cache[Model]":
    return Cache(MODELS_SHARE)


def read_leniently(store: Store, revision: Revision, sentence: str, limit: int, explain: bool, check: Check) -> Answer:
    """The papers' learners have no model."""
    from arcspeak_server.lenient import is_tidy, understand_leniently

    tidy = is_tidy(revision.atn, revision.lesson_count)
    model = (lambda: _model_of(store, revision, tidy, check)) if revision.settings.learner == learners.DEFAULT else None
    return understand_leniently(revision.atn, sentence, model, tidy=tidy, limit=limit, explain=explain, check=check)


def model_for_write(learner: str, taught: Taught, atn: Atn, added: int, progress: Progress) -> Derived | None:
    """None if it can wait for the first lenient call."""
    if learner != learners.DEFAULT or added < MANY_LESSONS or len(atn.rote) < LOOSE * len(taught.lessons):
        return None
    from arcspeak_server.lenient import rote_share
    from arcspeak_server.lenient.codec import edition

    return Derived(edition(), _learned(_course(taught), False, rote_share(atn, len(taught.lessons)), progress))


def _model_of(store: Store, revision: Revision, tidy: bool, check: Check) -> "Model":
    """Callers who come for the same model wait for one thread to get it."""
    with _lock:
        if model := _models().get(revision.stamp):
            return model
        future = _loading.get(revision.stamp)
        if future is None:
            future = _loading[revision.stamp] = Future()
            threading.Thread(target=_load, args=(store, revision, tidy, future), daemon=True).start()
    while not wait([future], POLL_SECONDS).done:
        check()
    return future.result()


def _load(store: Store, revision: Revision, tidy: bool, future: "Future[Model]") -> None:
    try:
        from arcspeak_server.lenient import rote_share
        from arcspeak_server.lenient.codec import edition, from_bytes

        data = store.derived(revision, edition())
        if data is None:
            course, rote = _course(store.taught(revision)), rote_share(revision.atn, revision.lesson_count)
            only_mends = tidy and all(lesson.meaning.concepts[0] != OBJECT for lesson in course.lessons)
            data = _learned(course, tidy, rote, no_progress) if only_mends else _learned_in_a_child(course, tidy, rote)
            with suppress(StorageFullError, UnavailableError):  # it still serves this process
                store.keep_derived(revision, Derived(edition(), data))
        future.set_result(_models().put(revision.stamp, from_bytes(data), BYTES_IN_USE * len(data)))
    except Exception as error:
        future.set_exception(error)
    finally:
        with _lock:
            del _loading[revision.stamp]


def _course(taught: Taught) -> Course:
    """A yes counts as a lesson."""
    from arcspeak_server.guard.verdicts import judged

    course = taught.course
    confirmed, refused, *_ = judged(course, tuple(taught.verdicts.values()), Spelling())
    lessons = (*course.lessons, *(Lesson(*pair) for pair in confirmed))
    return replace(course, lessons=lessons, refused=tuple(Lesson(*pair) for pair in refused))


def _learned(course: Course, tidy: bool, rote: float, progress: Progress) -> bytes:
    from arcspeak_server.lenient.codec import to_bytes
    from arcspeak_server.lenient.learning import learn_model

    return to_bytes(learn_model(course, learners.named(learners.DEFAULT), tidy=tidy, rote=rote, progress=progress))


def _learned_in_a_child(course: Course, tidy: bool, rote: float) -> bytes:
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
    with _one_at_a_time:
        child = subprocess.run(command, input=pickle.dumps((course, tidy, rote)), capture_output=True)
    if child.returncode < 0:
        raise UnavailableError("the process that learns the lenient model ended unexpectedly; try again")
    if child.returncode:
        raise RuntimeError(child.stderr.decode(errors="replace"))
    return child.stdout


def _end_with_parent(stage: str, done: int, total: int) -> None:
    if os.getppid() != int(sys.argv[1]):
        sys.exit(1)


if __name__ == "__main__":
    course, tidy, rote = pickle.load(sys.stdin.buffer)
    sys.stdout.buffer.write(_learned(course, tidy, rote, _end_with_parent))

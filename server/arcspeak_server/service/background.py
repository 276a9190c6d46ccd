"""What a server does after it has replied to a write: it settles the draft, and then learns the lenient model.

Nothing here has to finish. A draft stays a draft in the store until it is settled, and whoever next reads it, in any
process, sets the work going again.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress

from grpc import StatusCode

from arcspeak.v1 import grammar_pb2
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ArcspeakError
from arcspeak_server.service.calls import Call, Refusal
from arcspeak_server.service.models import model_of
from arcspeak_server.store import Entry, Revision, Store

QUIET_SECONDS = 0.3
"""Work that no caller waits for starts after this long, since the next lesson may be on its way."""
POLL_SECONDS = 0.02


class _Job:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.outcome: Future[None] = Future()
        self.is_wanted = threading.Event()
        """Set once a caller has waited for it. Until then, a further write makes it useless."""


class Background:
    def __init__(self, store: Store, settle: Callable[[grammar_pb2.GetGrammarRequest, Call], object]) -> None:
        self._store, self._settle = store, settle
        self._jobs: dict[str, _Job] = {}
        """By the revision's stamp. One that met a fault of ours stays, so that each read does not start it again."""
        self._modelling: set[str] = set()
        self._lock = threading.Lock()
        self._is_open = True

    def notice(self, entry: Entry) -> None:
        """Start on whatever the latest revision of a grammar still lacks."""
        self._job(entry)

    def wait_for(self, draft: Revision, check: Check, until: float = math.inf) -> bool:
        """Whether it was settled by that time."""
        while True:
            job = self._job(draft, is_wanted=True)
            if not _ended(job, check, until):
                return False
            job.outcome.result()
            if not self._store.read(draft.name, draft.number).draft:  # the job may just have been dropped
                return True

    def wait_for_latest(self, draft: Revision, check: Check, until: float) -> Revision | None:
        """This revision or a later one, settled. Callers go on together, so a stream of writes piles up no work."""
        for job in list(self._jobs.values()):
            if job.entry.name == draft.name and job.entry.number < draft.number and job.is_wanted.is_set():
                _ended(job, check, until)
        latest = self._store.read(draft.name)
        if latest.draft and not self.wait_for(latest, check, until):
            return None
        return self._store.read(draft.name, latest.number)

    def close(self) -> None:
        self._is_open = False

    def _job(self, entry: Entry, is_wanted: bool = False) -> _Job:
        with self._lock:
            if (job := self._jobs.get(entry.stamp)) is None:
                job = self._jobs[entry.stamp] = _Job(entry)
                threading.Thread(target=self._run, args=(job,), daemon=True).start()
            if is_wanted:
                job.is_wanted.set()
            return job

    def _run(self, job: _Job) -> None:
        try:
            self._settle_if_of_use(job)
        except Exception as error:
            if isinstance(error, ArcspeakError):
                del self._jobs[job.entry.stamp]
            job.outcome.set_exception(error)
        else:
            del self._jobs[job.entry.stamp]
            job.outcome.set_result(None)
            with suppress(ArcspeakError):
                self._keep_model(job.entry.name)

    def _settle_if_of_use(self, job: _Job) -> None:
        name, number = job.entry.name, job.entry.number

        def is_of_use() -> bool:
            return self._is_open and (job.is_wanted.is_set() or self._store.entry(name).number == number)

        job.is_wanted.wait(QUIET_SECONDS)
        try:
            if is_of_use() and self._store.read(name, number).draft:
                call = Call(lambda: self._is_open, lambda: math.inf if is_of_use() else 0)
                self._settle(grammar_pb2.GetGrammarRequest(grammar=name, revision=number), call)
        except Refusal as refusal:
            if refusal.code is not StatusCode.DEADLINE_EXCEEDED:
                raise

    def _keep_model(self, name: str) -> None:
        """Only a grammar that has been read leniently has one. One is learned at a time, for the latest revision."""
        with self._lock:
            if name in self._modelling or not self._is_open:
                return
            self._modelling.add(name)
        try:
            done = ""
            while self._is_open and (had := self._store.last_derived(self._store.entry(name))):
                latest = self._store.read(name)
                if latest.draft or latest.stamp in (had.stamp, done):
                    return
                model_of(self._store, latest, Call(lambda: self._is_open).check)
                done = latest.stamp
        finally:
            with self._lock:
                self._modelling.remove(name)


def _ended(job: _Job, check: Check, until: float) -> bool:
    while not wait([job.outcome], POLL_SECONDS).done:
        check()
        if time.monotonic() >= until:
            return False
    return True

"""Long calls run whole in a child process, so that they never hold the interpreter lock that reads need.

The parent only relays messages. To cancel, it kills the child, and the store rolls back whatever was unfinished.
A child asks its parent how much time is left before it commits, so that it commits nothing for a caller who has gone.
Children are kept for the next call, with the lessons and grammars that they have loaded.
"""

import os
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from typing import Any

import grpc

from arcspeak_server.collecting import collect_seldom
from arcspeak_server.cores import fork_despite_threads
from arcspeak_server.errors import ArcspeakError, LimitError
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call, Refusal, refusal_for
from arcspeak_server.service.methods import CHILD_OPERATIONS
from arcspeak_server.store import open_store

IDLE_SECONDS = 600
"""A child ends after this long without work: its memory, against a second or so to start another."""
TENDING_SECONDS = 5
POLL_SECONDS = 0.05
"""How soon a cancelled call is noticed."""
NICENESS = 10
"""Added to the server's. On a busy machine reads come first, and learning still gets about a tenth of a core."""
_LEARNING = ("arcspeak_server.guard", "arcspeak_server.learners.corpus.one_more")
"""What a child imports before it is asked for anything."""


class Children:
    def __init__(self, store_url: str, *, keeps_one_ready: bool = False) -> None:
        """A child takes a second to start, which is longer than one more lesson takes."""
        self._store_url = store_url
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        if keeps_one_ready:
            threading.Thread(target=self._keep_one_ready, daemon=True).start()

    def _keep_one_ready(self) -> None:
        while not self._closed.is_set():
            with self._lock, suppress(OSError):  # a call that needs a child will report it
                self._stop_spent()
                if not (self._idle or self._busy or self._closed.is_set()):
                    self._idle.append(_Child(self._store_url))
            self._closed.wait(TENDING_SECONDS)

    def _stop_spent(self) -> None:
        for spent in [child for child in self._idle if not child.usable()]:
            self._idle.remove(spent)
            spent.stop()

    def run(self, name: str, request: Any, call: Call) -> Any:
        child = self._take()
        try:
            return child.run(name, request, call)
        finally:
            with self._lock:
                self._busy.remove(child)
                if child.idle_since is not None:
                    self._idle.append(child)
            if child.idle_since is None:
                child.stop()

    def _take(self) -> "_Child":
        with self._lock:
            if len(self._busy) >= limits.WORKER_PROCESSES:
                raise LimitError("the number of long calls under way", limits.WORKER_PROCESSES)
            self._stop_spent()
            child = self._idle.pop() if self._idle else _Child(self._store_url)
            self._busy.add(child)
            return child

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for child in self._busy:
                child.process.kill()
            while self._idle:
                self._idle.pop().stop()


class _Child:
    def __init__(self, store_url: str) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            # In a session of its own, a signal to the server's group leaves it to finish while the server drains.
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], start_new_session=True
            )
        os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + NICENESS)
        self._pipe.send(store_url)
        self.idle_since: float | None = time.monotonic()

    def usable(self) -> bool:
        """Alive, and not about to end of idleness."""
        return self.process.poll() is None and time.monotonic() - (self.idle_since or 0) < 0.9 * IDLE_SECONDS

    def run(self, name: str, request: Any, call: Call) -> Any:
        self.idle_since = None
        rpc = CHILD_OPERATIONS[name].rpc
        try:
            self._pipe.send((name, None if rpc.streams_in else request.SerializeToString()))
            kind, data = self._relay(request, rpc.response, call)
        except (EOFError, OSError) as error:
            raise Refusal(grpc.StatusCode.UNAVAILABLE, "the process doing the work ended unexpectedly") from error
        if kind == "fault":
            raise RuntimeError(data)
        self.idle_since = time.monotonic()
        if kind == "refusal":
            raise Refusal(*data)
        return None if data is None else rpc.response.FromString(data)

    def _relay(self, requests: Any, response_type: Any, call: Call) -> tuple[str, Any]:
        """Pass messages both ways until the child gives its outcome."""
        while True:
            call.check()
            if not self._pipe.poll(POLL_SECONDS):
                continue
            kind, data = self._pipe.recv()
            if kind == "receive":
                message = next(requests, None)
                call.check()
                self._pipe.send(None if message is None else message.SerializeToString())
            elif kind == "remaining":
                call.check()
                self._pipe.send(call.remaining())
            elif kind == "send":
                call.send(response_type.FromString(data))
            else:
                return kind, data

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    """The child's life."""
    store_url = pipe.recv()
    store = None
    collect_seldom()
    fork_despite_threads()
    for module in _LEARNING:
        import_module(module)

    def ask(question: str) -> Any:
        pipe.send((question, None))
        return pipe.recv()

    receive = partial(ask, "receive")
    call = Call(lambda: True, partial(ask, "remaining"), lambda it: pipe.send(("send", it.SerializeToString())))

    while pipe.poll(IDLE_SECONDS):
        name, data = pipe.recv()
        operation = CHILD_OPERATIONS[name]
        parse = operation.rpc.request.FromString
        try:
            store = store or open_store(store_url, create=False)
            response = operation.function(store, map(parse, iter(receive, None)) if data is None else parse(data), call)
            pipe.send(("response", None if response is None else response.SerializeToString()))
        except ArcspeakError as error:
            refusal = refusal_for(error)
            pipe.send(("refusal", (refusal.code, refusal.message, refusal.reason, refusal.details)))
        except Exception:
            pipe.send(("fault", traceback.format_exc()))
        if store:
            store.close()  # an idle child would keep others from its place in the database's pool


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _serve(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        sys.exit(1)

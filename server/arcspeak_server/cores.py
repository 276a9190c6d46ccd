"""Does the shares of a long piece of learning side by side, each in a fork of this process.

The results are the same as if they were done in turn, which is what happens where a fork is not safe.
"""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn, TypeVar

_Share = TypeVar("_Share")
_Result = TypeVar("_Result")
_Progress = Callable[[str, int, int], None]

WORTH_DIVIDING = 100
"""The lessons from which the work on them takes much longer than a fork does."""

_PATIENCE = 4
"""A fork that takes so many times as long as this process did, and a second more, is given up. It may be waiting for a
lock that another thread held."""

_POLL_SECONDS = 0.05
_despite_threads = False


def fork_despite_threads() -> None:
    """For a process in which gRPC runs no threads of its own. Its handlers would stop them at each fork."""
    global _despite_threads
    _despite_threads = True


def _may_fork() -> bool:
    """The system libraries of macOS are not safe in a fork."""
    is_safe = _despite_threads or threading.active_count() == 1
    return sys.platform == "linux" and is_safe and len(os.sched_getaffinity(0)) > 1


def halves(count: int) -> list[range]:
    """The even and the odd positions, which take about as long as each other."""
    return [range(0, count, 2), range(1, count, 2)]


def divided(
    work: Callable[[_Share, _Progress], _Result], shares: Sequence[_Share], lessons: int, progress: _Progress
) -> list[_Result]:
    """This process does the first share, and only that one reports progress. `work` must change nothing."""
    if lessons < WORTH_DIVIDING or not _may_fork():
        return [work(share, progress) for share in shares]
    latest = "", 0, 1

    def watched(stage: str, done: int, total: int) -> None:
        nonlocal latest
        latest = stage, done, total
        progress(*latest)

    forks: list[tuple[int, Connection]] = []
    try:
        for share in shares[1:]:
            forks.append(_fork(work, share))
        start = time.monotonic()
        results = [work(shares[0], watched)]
        deadline = start + _PATIENCE * (time.monotonic() - start) + 1
        for share, (_, pipe) in zip(shares[1:], forks, strict=True):
            data = _received(pipe, deadline, lambda: progress(*latest))
            results.append(pickle.loads(data) if data else work(share, progress))  # which raises what the fork met
        return results
    finally:
        for process, pipe in forks:
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
            pipe.close()


def _received(pipe: Connection, deadline: float, check: Callable[[], None]) -> bytes:
    """Empty if the fork has failed, or is late."""
    while not pipe.poll(_POLL_SECONDS):
        check()
        if time.monotonic() > deadline:
            return b""
    try:
        return pipe.recv_bytes()
    except (EOFError, OSError):
        return b""


def _fork(work: Callable[[_Share, _Progress], _Result], share: _Share) -> tuple[int, Connection]:
    parent, (reader, writer) = os.getpid(), Pipe(duplex=False)
    with writer, warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about threads
        return os.fork() or _live(work, share, parent, writer), reader


def _live(work: Callable[[_Share, _Progress], _Result], share: _Share, parent: int, pipe: Connection) -> NoReturn:
    """A fork's life. It lets go of its parent's files and connections, and ends when its parent does."""

    def end_if_orphaned(stage: str, done: int, total: int) -> None:
        if os.getppid() != parent:
            os._exit(0)

    try:
        os.closerange(0, pipe.fileno())
        os.closerange(pipe.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        pipe.send_bytes(pickle.dumps(work(share, end_if_orphaned)))
    finally:
        os._exit(0)

"""Runs one function in a process of its own, for a second core's sake or so as not to slow this one's threads.

`multiprocessing` would either fork beside gRPC's threads, or run the user's own main module again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import UnavailableError

T = TypeVar("T")

POLL_SECONDS = 0.05


@contextmanager
def apart(work: Callable[[], T]) -> Iterator[Callable[[Check], T]]:
    """Starts the work, which must pickle, and gives a function that waits for it. The process ends with this block."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as child, ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(_exchange, child, pickle.dumps(work))

        def result(check: Check) -> T:
            while not wait([outcome], POLL_SECONDS).done:
                check()
            value: T | Exception = outcome.result()
            if isinstance(value, Exception):
                raise value
            return value

        try:
            yield result
        finally:
            child.kill()


def _exchange(child: "subprocess.Popen[bytes]", work: bytes) -> Any:
    assert child.stdin and child.stdout
    try:
        while work:
            work = work[os.write(child.stdin.fileno(), work) :]
        return pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return UnavailableError("the process that learns the lenient model ended unexpectedly; try again")


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and decides
    work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        value = work()
    except Exception:
        value = RuntimeError(traceback.format_exc())
    pickle.dump(value, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()

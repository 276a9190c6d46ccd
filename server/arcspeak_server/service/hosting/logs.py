"""JSON lines on standard error. A thread writes them, so a slow reader of the log never holds up a call."""

import contextlib
import os
import queue
import select
import threading
import time
import traceback
from datetime import UTC, datetime
from typing import Any

import structlog

BACKLOG = 10_000
"""Lines that may wait for a slow reader. Past it they are dropped, and counted in a later line."""
BATCH_SECONDS = 0.02
"""Lines wait this long, so that the thread wakes once for many calls."""
_STANDARD_ERROR = 2


class Log:
    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[float, str, str, dict[str, Any]] | None] = queue.SimpleQueue()
        self._dropped = 0
        processors: list[Any] = [structlog.processors.add_log_level, structlog.processors.JSONRenderer()]
        self._logger = structlog.wrap_logger(structlog.ReturnLogger(), processors).bind(pid=os.getpid())
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __call__(self, level: str, event: str, **fields: Any) -> None:
        if self._waiting.qsize() < BACKLOG:
            self._waiting.put((time.time(), level, event, fields))
        else:
            self._dropped += 1

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(timeout=2)

    def _run(self) -> None:
        while True:
            batch = [self._waiting.get()]
            time.sleep(BATCH_SECONDS)
            batch += [self._waiting.get() for _ in range(self._waiting.qsize())]
            if self._dropped:
                batch.append((time.time(), "warning", "log lines dropped", {"count": self._dropped}))
                self._dropped = 0
            _write([self._line(*entry) for entry in batch if entry])
            if None in batch:
                return

    def _line(self, moment: float, level: str, event: str, fields: dict[str, Any]) -> bytes:
        timestamp = datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
        return f"{getattr(self._logger, level)(event, **fields, timestamp=timestamp)}\n".encode()


def _write(lines: list[bytes]) -> None:
    """In pieces that a pipe keeps whole, since workers share the stream. A lost log is no reason to stop serving."""
    pieces = [b""]
    for line in lines:
        if len(pieces[-1]) + len(line) > select.PIPE_BUF:
            pieces.append(b"")
        pieces[-1] += line
    with contextlib.suppress(OSError):
        for piece in pieces:
            os.write(_STANDARD_ERROR, piece)


def fault_fields(error: Exception, *, with_text: bool) -> dict[str, Any]:
    """An exception's message may quote a user, so by default only its type and its frames are logged."""
    lines = "".join(traceback.format_exception(error)).splitlines()
    kept = lines if with_text else [line.strip() for line in lines if line.startswith('  File "')]
    return {"exception": type(error).__name__, "traceback": kept}

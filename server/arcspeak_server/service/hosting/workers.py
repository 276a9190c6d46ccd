"""`serve`: one server in this process, or several worker processes that share a port, until a signal stops them."""

import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from arcspeak_server.errors import ArcspeakError, ConflictError, UnavailableError
from arcspeak_server.service.hosting.addresses import Address, reserved
from arcspeak_server.service.hosting.logs import Log
from arcspeak_server.service.hosting.options import LONGEST_DRAIN, Options
from arcspeak_server.service.hosting.server import Server
from arcspeak_server.store import open_store

if TYPE_CHECKING:
    from arcspeak_server.service.hosting.metrics import Metrics, WorkerMetrics

RESTART_SECONDS = 1.0
"""The pause before a worker that died is replaced, so that one that cannot start does not spin."""
EXIT_SECONDS = 5.0
"""How long past the drain a worker may take to end before it is killed."""


def serve(options: Options) -> None:
    """Call it from the main thread. It returns once SIGTERM or SIGINT has come and the calls under way have ended."""
    if not hasattr(socket, "SO_REUSEPORT"):
        raise ConflictError("the server needs Linux, macOS or another POSIX system; on Windows, use WSL or Docker")
    options.check()
    options = replace(options, drain_seconds=min(options.drain_seconds, LONGEST_DRAIN))
    count = options.workers or _cores()
    with ExitStack() as stack:
        stop = stack.enter_context(closing(_Stop(signal.SIGTERM, signal.SIGINT)))
        options = replace(options, listen=str(stack.enter_context(reserved(Address.parse(options.listen)))))
        log = stack.enter_context(closing(Log()))
        host = _Alone(options, log, stack) if count == 1 else _Workers(options, count, log, stack)
        scraped = {}
        if host.metrics:
            from arcspeak_server.service.hosting.metrics import published

            address = Address.parse(options.metrics)
            scraped["metrics"] = str(stack.enter_context(published(host.metrics.registry, address)))
        log("info", "listening", address=options.listen, workers=count, tls=bool(options.tls_cert), **scraped)
        host.run_until(stop)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        log("info", "draining", seconds=options.drain_seconds)
        host.drain()
        log("info", "stopped")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Stop:
    """A socket that becomes readable once one of the signals has come, on whichever thread."""

    def __init__(self, *signals: signal.Signals) -> None:
        self.came, self._tell = socket.socketpair()
        self._tell.setblocking(False)
        signal.set_wakeup_fd(self._tell.fileno())
        self._handlers = {number: signal.signal(number, lambda *_: None) for number in signals}

    def close(self) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(-1)
        self.came.close()
        self._tell.close()


class _Alone:
    def __init__(self, options: Options, log: Log, stack: ExitStack) -> None:
        self._options = options
        self.metrics: Metrics | None = None
        if options.metrics:
            from arcspeak_server.service.hosting import metrics

            self.metrics = metrics.Metrics()
        self._server = stack.enter_context(Server(options, shared=True, log=log, metrics=self.metrics))

    def run_until(self, stop: _Stop) -> None:
        wait([stop.came])

    def drain(self) -> None:
        self._server.stop(self._options.drain_seconds)


class _Workers:
    def __init__(self, options: Options, count: int, log: Log, stack: ExitStack) -> None:
        open_store(options.store).close()
        self._options, self._log = options, log
        self._processes: list[BaseProcess] = []
        self.metrics: WorkerMetrics | None = None
        if options.metrics:
            from arcspeak_server.service.hosting import metrics

            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="arcspeak-metrics-"))
            os.environ[metrics.FOLDER_VARIABLE] = folder
            self.metrics = metrics.WorkerMetrics(folder)
        stack.callback(self._kill)
        for started in [self._spawn() for _ in range(count)]:
            started()

    def _spawn(self) -> Callable[[], None]:
        """Start a worker, and give a function that waits until it listens, or raises what stopped it."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        with theirs:
            process = context.Process(target=_work, args=(self._options, theirs))
            process.start()
        self._processes.append(process)

        def started() -> None:
            try:
                with ours:
                    error = ours.recv()
            except EOFError:
                error = UnavailableError("a worker ended before it could listen")
            if error:
                raise error

        return started

    def run_until(self, stop: _Stop) -> None:
        while True:
            wait([stop.came, *(process.sentinel for process in self._processes)])
            if wait([stop.came], RESTART_SECONDS):
                return
            for process in [process for process in self._processes if not process.is_alive()]:
                self._replace(process)

    def _replace(self, process: BaseProcess) -> None:
        self._log("error", "worker died", worker=process.pid, exit_code=process.exitcode)
        if self.metrics:
            self.metrics.ended(process.pid)
        self._processes.remove(process)
        process.close()
        try:
            self._spawn()()
        except ArcspeakError as error:
            self._log("error", "worker cannot start", cause=str(error))

    def drain(self) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.join(self._options.drain_seconds + EXIT_SECONDS)

    def _kill(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()


def _work(options: Options, parent: Connection) -> None:
    """A worker's life. An interrupt at the terminal reaches the parent too, which tells the workers to drain."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with ExitStack() as stack:
        stop = stack.enter_context(closing(_Stop(signal.SIGTERM)))
        try:
            host = _Alone(options, stack.enter_context(closing(Log())), stack)
        except ArcspeakError as error:
            parent.send(error)
            return
        parent.send(None)
        host.run_until(stop)
        host.drain()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

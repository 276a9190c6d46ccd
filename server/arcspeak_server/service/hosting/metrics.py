"""Prometheus metrics. Workers each write theirs to a file in one folder, and the parent serves the totals."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import prometheus_client as prometheus
from prometheus_client import multiprocess

from arcspeak_server.service.hosting.addresses import Address, cannot_listen

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30, 300)
"""Seconds: from one short sentence to a long Learn."""


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = prometheus.CollectorRegistry()
        calls = prometheus.Counter("arcspeak_calls", "Calls ended.", ["method", "status"], registry=registry)
        seconds = prometheus.Histogram(
            "arcspeak_call_seconds", "How long calls took.", ["method"], buckets=BUCKETS, registry=registry
        )
        self._calls, self._seconds = cache(calls.labels), cache(seconds.labels)
        self.in_flight = prometheus.Gauge(
            "arcspeak_calls_in_flight", "Calls under way.", multiprocess_mode="livesum", registry=registry
        )
        self.store_up = prometheus.Gauge(
            "arcspeak_store_up", "1 while the database answers.", multiprocess_mode="livemin", registry=registry
        )

    def count(self, method: str, status: str, seconds: float) -> None:
        self._calls(method, status).inc()
        self._seconds(method).observe(seconds)


class WorkerMetrics:
    """The totals of the workers that are started with `FOLDER_VARIABLE` set to the folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.registry = prometheus.CollectorRegistry()
        multiprocess.MultiProcessCollector(self.registry, folder)  # type: ignore[no-untyped-call]

    def ended(self, pid: int | None) -> None:
        multiprocess.mark_process_dead(pid, self._folder)  # type: ignore[no-untyped-call]


@contextmanager
def published(registry: prometheus.CollectorRegistry, address: Address) -> Iterator[Address]:
    try:
        server, _ = prometheus.start_http_server(address.port, address.host, registry)
    except OSError as error:
        raise cannot_listen(address, error) from None
    with server:
        try:
            yield address._replace(port=server.server_port)
        finally:
            server.shutdown()

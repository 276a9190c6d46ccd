"""The standard gRPC health service, which says SERVING while the database answers and the server is not draining."""

import threading
from typing import TYPE_CHECKING

from grpc_health.v1 import health_pb2

from arcspeak_server.errors import ArcspeakError
from arcspeak_server.service.hosting.endless import EndlessStreams, HealthServicer
from arcspeak_server.service.hosting.logs import Log
from arcspeak_server.service.server import SERVICE_NAMES
from arcspeak_server.store import Store

if TYPE_CHECKING:
    from arcspeak_server.service.hosting.metrics import Metrics

PING_SECONDS = 1.0
_STATUS = health_pb2.HealthCheckResponse


class Health:
    def __init__(self, store: Store, streams: EndlessStreams, log: Log | None, metrics: "Metrics | None") -> None:
        self.servicer = HealthServicer(streams)
        self._store, self._log, self._metrics = store, log, metrics
        self._stopping = threading.Event()
        self._report(up=True)
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.servicer.enter_graceful_shutdown()

    def _report(self, *, up: bool) -> None:
        self._up = up
        for name in ("", *SERVICE_NAMES):
            self.servicer.set(name, _STATUS.SERVING if up else _STATUS.NOT_SERVING)
        if self._metrics:
            self._metrics.store_up.set(up)

    def _watch(self) -> None:
        while not self._stopping.wait(PING_SECONDS):
            try:
                self._store.ping()
                cause = ""
            except ArcspeakError as error:
                cause = str(error)
            if self._up == bool(cause):
                self._report(up=not cause)
                if self._log and cause:
                    self._log("error", "store lost", cause=cause)
                elif self._log:
                    self._log("info", "store back")

"""Health watches and reflection: streams that a client may keep open for ever, and that a drain must not wait for."""

import threading
from collections.abc import Callable
from typing import Any

import grpc
from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection


class EndlessStreams:
    def __init__(self) -> None:
        self._open: dict[grpc.ServicerContext, Callable[[], object]] = {}
        self._ended = False
        self._lock = threading.Lock()

    def add(self, context: grpc.ServicerContext, close: Callable[[], object]) -> None:
        with self._lock:
            self._open[context] = close
        if not context.add_callback(lambda: self._remove(context)):
            self._remove(context)
        if self._ended:
            self.end()

    def _remove(self, context: grpc.ServicerContext) -> None:
        with self._lock:
            self._open.pop(context, None)

    def end(self) -> None:
        with self._lock:
            self._ended, closers, self._open = True, self._open.values(), {}
        for close in closers:
            close()


class HealthServicer(health.HealthServicer):
    def __init__(self, streams: EndlessStreams) -> None:
        super().__init__()
        self._streams = streams

    def Watch(self, request: Any, context: Any, send_response_callback: Any = None) -> Any:
        """gRPC gives the callback, since the base class asks for it. Sending None ends the stream."""
        super().Watch(request, context, send_response_callback)
        self._streams.add(context, lambda: send_response_callback(None))


class ReflectionServicer(reflection.ReflectionServicer):
    def __init__(self, service_names: list[str], streams: EndlessStreams) -> None:
        super().__init__(service_names)
        self._streams = streams

    def ServerReflectionInfo(self, request_iterator: Any, context: Any) -> Any:
        self._streams.add(context, context.cancel)
        return super().ServerReflectionInfo(request_iterator, context)

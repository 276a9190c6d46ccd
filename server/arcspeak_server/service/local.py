"""The service in the caller's own process: a real `Client`, over a channel that calls the methods directly.

No port is opened, and no server is started.
"""

import time
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import grpc

from arcspeak import Client
from arcspeak.errors import error_for
from arcspeak_server.errors import ArcspeakError
from arcspeak_server.service.calls import refusal_for
from arcspeak_server.service.server import Method, Service

NO_DEADLINE = 1e9
"""Seconds. The caller can interrupt its own process, so by default nothing times out."""


def local_client(store_url: str = "") -> Client:
    """A client of a service on that store, or on the usual one. Closing the client closes the store."""
    try:
        channel = _Channel(Service(store_url))
    except ArcspeakError as error:
        refusal = refusal_for(error)
        raise error_for(refusal.code.value[0], refusal.message, "", refusal.reason, refusal.details) from error
    return Client(channel, timeout=NO_DEADLINE, write_timeout=NO_DEADLINE, retries=0)


class _Channel:
    """As much of `grpc.Channel` as the client uses."""

    def __init__(self, service: Service) -> None:
        self._methods = service.methods
        self.close = service.close

    def unary_unary(self, path: str, *codec: object) -> Callable[..., Any]:
        run = self._methods[path].run
        return lambda request, timeout, metadata: run(request, _Context(timeout))

    def stream_stream(self, path: str, *codec: object) -> Callable[..., Any]:
        return lambda requests, timeout, metadata: _Stream(self._methods[path], requests, timeout)


class _Aborted(grpc.RpcError):
    def code(self) -> Any:
        return self.args[0]

    def details(self) -> Any:
        return self.args[1]

    def trailing_metadata(self) -> Any:
        return self.args[2]


class _Context:
    """As much of `grpc.ServicerContext` as the methods use."""

    def __init__(self, timeout: float) -> None:
        self._deadline = time.monotonic() + timeout
        self._trailers: Any = ()

    def trailing_metadata(self) -> Any:
        return self._trailers

    def set_trailing_metadata(self, trailers: Any) -> None:
        self._trailers = trailers

    def is_active(self) -> bool:
        return time.monotonic() < self._deadline

    def time_remaining(self) -> float:
        return self._deadline - time.monotonic()

    def cancel(self) -> None:
        self._deadline = 0.0

    def abort(self, code: grpc.StatusCode, details: str) -> NoReturn:
        if not self.is_active():
            raise _Aborted(grpc.StatusCode.DEADLINE_EXCEEDED, "Deadline Exceeded", ())
        raise _Aborted(code, details, self._trailers)


class _Stream(_Context):
    def __init__(self, method: Method, requests: Iterator[Any], timeout: float) -> None:
        super().__init__(timeout)
        self._responses = self._respond(method, requests)

    def _respond(self, method: Method, requests: Iterator[Any]) -> Iterator[Any]:
        response = method.run(requests if method.streams_in else next(requests), self)
        yield from response if method.streams_out else [response]

    def __next__(self) -> Any:
        return next(self._responses)

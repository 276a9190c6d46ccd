"""What all calls share: deadlines, request ids, the token, retries, and serving two kinds of client from one body."""

import functools
import itertools
import math
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

import grpc

from arcspeak._transport import Metadata, Stream, Transport
from arcspeak._wire import build, decode
from arcspeak.errors import ArcspeakError, InvalidRequestError, UnavailableError, error_for
from arcspeak.rpcs import RPCS, Rpc
from arcspeak.statuses import read_details

P = ParamSpec("P")
T = TypeVar("T")

FIRST_PAUSE = 0.05
"""Seconds before the first retry. Each later pause is twice as long."""
LONGEST_TIMEOUT = 1e8
"""Seconds, or three years. It stands for any longer timeout, which gRPC would take as already past."""


class Blocking:
    """Marks the client whose calls return their values."""


class call(Generic[P, T]):
    """Makes a coroutine method a plain one on a `Blocking` client, and leaves it awaitable on any other."""

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        @functools.wraps(method)
        def blocking(*args: Any, **kwargs: Any) -> Any:
            try:
                method(*args, **kwargs).send(None)
            except StopIteration as finished:
                return finished.value
            raise AssertionError("a blocking call was suspended")

        self._method = method
        self._blocking = blocking

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: object, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return (self._blocking if issubclass(owner, Blocking) else self._method).__get__(client, owner)


def new_request_id() -> str:
    return os.urandom(12).hex()


class Caller:
    def __init__(
        self, transport: Transport, name: str, token: str | None, timeout: float, write_timeout: float, retries: int
    ) -> None:
        self._transport = transport
        self._name = name
        self._credentials: Metadata = (("authorization", f"Bearer {token.strip()}"),) if token else ()
        self._timeout = timeout
        self._write_timeout = write_timeout
        self._retries = retries

    async def _unary(self, name: str, timeout: float | None, **fields: Any) -> Any:
        """Make a call. It is retried only if it reads, or if it carries a request id that makes a repeat harmless."""
        rpc = RPCS[name]
        request_id = new_request_id()
        if "request_id" in fields:
            fields["request_id"] = fields["request_id"] or request_id
        attempt = functools.partial(self._transport.unary, rpc, build(rpc.request, **fields))
        return await self._attempts(rpc, attempt, timeout, rpc.reads_only or "request_id" in fields, request_id)

    async def _converse(
        self,
        name: str,
        talk: Callable[[Stream], Awaitable[T]],
        timeout: float | None,
        *,
        repeatable: bool,
        request_id: str = "",
    ) -> T:
        """Hold a streaming call. However `talk` ends, the call ends with it, which abandons unfinished work."""
        rpc = RPCS[name]

        async def attempt(seconds: float, metadata: Metadata) -> T:
            stream = self._transport.stream(rpc, seconds, metadata)
            try:
                return await talk(stream)
            finally:
                stream.cancel()

        return await self._attempts(rpc, attempt, timeout, repeatable, request_id or new_request_id())

    async def _attempts(
        self,
        rpc: Rpc,
        attempt: Callable[[float, Metadata], Awaitable[T]],
        timeout: float | None,
        repeatable: bool,
        request_id: str,
    ) -> T:
        timeout = self._seconds(timeout, rpc.reads_only)
        deadline = time.monotonic() + timeout
        metadata = (("x-request-id", request_id), *self._credentials)
        for failures in itertools.count():
            try:
                return await attempt(timeout, metadata)
            except grpc.RpcError as status:
                error = self._error(status, request_id)
            pause = FIRST_PAUSE * 2**failures
            timeout = deadline - time.monotonic() - pause
            if not (repeatable and isinstance(error, UnavailableError)) or failures == self._retries or timeout <= 0:
                break
            await self._transport.sleep(pause)
        raise error

    def _seconds(self, timeout: float | None, reading: bool) -> float:
        if timeout is None:
            timeout = self._timeout if reading else self._write_timeout
        if math.isnan(timeout):
            raise InvalidRequestError("a timeout is a number of seconds, not NaN")
        return min(timeout, LONGEST_TIMEOUT)

    def _error(self, status: grpc.RpcError, request_id: str) -> ArcspeakError:
        code, message = status.code(), status.details() or ""
        reason, details = read_details(status.trailing_metadata())
        if code is grpc.StatusCode.INTERNAL and not reason:  # how a proxy reports a server that died
            code = grpc.StatusCode.UNAVAILABLE
        if code is grpc.StatusCode.UNAVAILABLE:
            message = f"{self._name} is unavailable: {message}"
        elif code is grpc.StatusCode.RESOURCE_EXHAUSTED and not reason:
            message = f"the request is past the server's limit in bytes: {message}"
        return error_for(code.value[0], message, request_id, reason, details)

    async def _pages(self, name: str, kind: type[T], items: str, timeout: float | None, **fields: Any) -> list[T]:
        """Gather a whole list, from one revision if it has one."""
        found: list[T] = []
        while True:
            page = await self._unary(name, timeout, **fields)
            found += decode_all(kind, getattr(page, items))
            if not page.next_page_token:
                return found
            fields["page_token"] = page.next_page_token
            if "revision" in fields:
                fields["revision"] = page.revision


def decode_all(kind: type[T], messages: Iterable[Any]) -> list[T]:
    return [decode(kind, message) for message in messages]

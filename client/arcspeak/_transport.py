"""The two ways of waiting: by blocking, and by asyncio.

Every call is written once, as a coroutine over a `Transport`. The blocking transport never suspends, so `Client` runs
such a coroutine to its end with no event loop.
"""

import asyncio
import contextlib
import inspect
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, Protocol

import grpc

from arcspeak.rpcs import Rpc

Metadata = tuple[tuple[str, str], ...]


class Stream(Protocol):
    """Any streaming call: on the wire, a one-way stream is a two-way one with a single message going the other way."""

    async def send(self, message: Any) -> None:
        """Send a message, or None to close this side. A failure shows in `receive`."""

    async def receive(self) -> Any:
        """The next message, or None at the end."""

    def cancel(self) -> object: ...


class Transport:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self._unary = cache(lambda rpc: channel.unary_unary(*_codec(rpc)))

    async def unary(self, rpc: Rpc, request: Any, timeout: float, metadata: Metadata) -> Any:
        return self._unary(rpc)(request, timeout=timeout, metadata=metadata)

    def stream(self, rpc: Rpc, timeout: float, metadata: Metadata) -> Stream:
        return _BlockingStream(self.channel.stream_stream(*_codec(rpc)), timeout, metadata)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def ask(self, function: Callable[[], Any], timeout: float | None) -> Any:
        """Call the user's function, and raise `TimeoutError` if it takes too long."""
        return function() if timeout is None else _in_thread(function).result(timeout)


class AsyncTransport(Transport):
    async def unary(self, rpc: Rpc, request: Any, timeout: float, metadata: Metadata) -> Any:
        return await self._unary(rpc)(request, timeout=timeout, metadata=metadata)

    def stream(self, rpc: Rpc, timeout: float, metadata: Metadata) -> Stream:
        return _AsyncStream(self.channel.stream_stream(*_codec(rpc))(timeout=timeout, metadata=metadata))

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def ask(self, function: Callable[[], Any], timeout: float | None) -> Any:
        async with asyncio.timeout(timeout):
            answer = await asyncio.wrap_future(_in_thread(function))
            return await answer if inspect.isawaitable(answer) else answer


def _codec(rpc: Rpc) -> tuple[str, Any, Any]:
    return rpc.path, rpc.request.SerializeToString, rpc.response.FromString


def _in_thread(function: Callable[[], Any]) -> Any:
    """A future for the function's result. Unlike an executor's, the thread cannot keep the program from ending."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class _BlockingStream:
    def __init__(self, method: Any, timeout: float, metadata: Metadata) -> None:
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._call = method(iter(self._outbox.get, None), timeout=timeout, metadata=metadata)

    async def send(self, message: Any) -> None:
        self._outbox.put(message)

    async def receive(self) -> Any:
        return next(self._call, None)

    def cancel(self) -> None:
        self._call.cancel()
        self._outbox.put(None)


class _AsyncStream:
    def __init__(self, call: Any) -> None:
        self._call = call

    async def send(self, message: Any) -> None:
        with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):
            await (self._call.done_writing() if message is None else self._call.write(message))

    async def receive(self) -> Any:
        message = await self._call.read()
        return None if message is grpc.aio.EOF else message

    def cancel(self) -> None:
        self._call.cancel()

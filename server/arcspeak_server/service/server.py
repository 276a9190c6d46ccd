"""The three gRPC services over one store: each operation, wrapped as a method that a server can call."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import grpc

from arcspeak_server.errors import ArcspeakError, LimitError
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call, refusal_for
from arcspeak_server.service.methods import OPERATIONS, Operation
from arcspeak_server.store import open_store

if TYPE_CHECKING:
    from arcspeak_server.service.background import Background
    from arcspeak_server.service.isolation import Children

Run = Callable[[Any, Any], Any]
"""Takes a request (or an iterator of them) and a gRPC context, and gives a response (or an iterator of them)."""
Work = Callable[[Any, Call], Any]

SERVICE_NAMES = tuple(sorted({operation.rpc.path.split("/")[1] for operation in OPERATIONS.values()}))

_HANDLERS: dict[tuple[bool, bool], Any] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


class Method(NamedTuple):
    streams_in: bool
    streams_out: bool
    writes: bool
    request_type: Any
    run: Run
    """Ends with a status code for any error that a caller can cause, and lets any other exception through."""


class Service:
    def __init__(self, store_url: str, *, isolated: bool = False) -> None:
        """With `isolated`, long calls run in child processes, so that they do not slow the others."""
        self.store = open_store(store_url)
        self._children: list[Children] = []
        self._background = None
        if isolated:
            from arcspeak_server.service import background, isolation

            self._children = [isolation.Children(store_url, keeps_one_ready=True), isolation.Children(store_url)]
            self._background = background.Background(self.store, partial(self._children[1].run, "Settle"))
        self.methods = {operation.rpc.path: self._method(name, operation) for name, operation in OPERATIONS.items()}

    def _method(self, name: str, operation: Operation) -> Method:
        rpc = operation.rpc
        if self._children and operation.long:
            work: Work = partial(self._in_a_child, name)
        else:
            work = partial(operation.function, self.store)
        run = partial(_stream if rpc.streams_out else _answer, work, self._background)
        return Method(rpc.streams_in, rpc.streams_out, not rpc.reads_only, rpc.request, run)

    def _in_a_child(self, name: str, request: Any, call: Call) -> Any:
        response = self._children[0].run(name, request, call)
        if self._background and (update := getattr(response, "update", None)):
            with suppress(ArcspeakError):  # the write is made, whatever has happened since
                self._background.notice(self.store.entry(update.grammar))
        return response

    def handlers(self, wrap: Callable[[str, Method], Run] | None = None) -> list[grpc.GenericRpcHandler]:
        """For `grpc.server`. `wrap` takes a method's full name and the method, and gives what to run instead."""
        services: dict[str, dict[str, Any]] = {name: {} for name in SERVICE_NAMES}
        for path, method in self.methods.items():
            _, service, name = path.split("/")
            services[service][name] = _HANDLERS[method.streams_in, method.streams_out](
                wrap(path, method) if wrap else method.run,
                method.request_type.FromString,
                OPERATIONS[name].rpc.response.SerializeToString,
            )
        return [grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()]

    def close(self) -> None:
        if self._background:
            self._background.close()
        for children in self._children:
            children.close()
        self.store.close()


def _answer(work: Work, background: "Background | None", request: Any, context: Any) -> Any:
    try:
        return work(request, Call(context.is_active, context.time_remaining, background=background))
    except ArcspeakError as error:
        refusal_for(error).abort(context)


def _stream(work: Work, background: "Background | None", request: Any, context: Any) -> Iterator[Any]:
    """The work runs on a thread, so that it can send messages from deep inside a learner."""
    outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def run() -> None:
        try:
            outbox.put(work(request, Call(context.is_active, context.time_remaining, outbox.put, background)))
            outbox.put(None)
        except Exception as error:
            outbox.put(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while (message := outbox.get(timeout=limits.SILENCE_SECONDS)) is not None:
            if isinstance(message, Exception):
                raise message
            yield message
    except queue.Empty:
        refusal_for(LimitError("the wait for an answer, in seconds,", limits.SILENCE_SECONDS)).abort(context)
    except ArcspeakError as error:
        refusal_for(error).abort(context)

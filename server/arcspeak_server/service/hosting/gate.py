"""What surrounds every call: its token, the limit on calls in flight, its request id, its log line and its metrics."""

import hmac
import random
import re
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from google.protobuf import text_format
from grpc import StatusCode

from arcspeak_server.errors import LimitError
from arcspeak_server.service.calls import Refusal, refusal_for
from arcspeak_server.service.hosting.logs import Log, fault_fields
from arcspeak_server.service.hosting.options import Options
from arcspeak_server.service.server import Method, Run

if TYPE_CHECKING:
    from arcspeak_server.service.hosting.metrics import Metrics

REQUEST_ID = "x-request-id"
LOGGED_CHARACTERS = 1_000
"""Of a request, when users' text is logged."""
_USABLE_ID = re.compile(r"[A-Za-z0-9._:/=+-]{1,128}")
_NAMING_FIELDS = ("grammar", "source", "target")


class Gate:
    def __init__(self, options: Options, log: Log | None, metrics: "Metrics | None") -> None:
        self.options, self.log, self.metrics = options, log, metrics
        self._tokens = [(token.encode(), True) for token in options.write_tokens]
        self._tokens += [(token.encode(), False) for token in options.read_tokens]
        self._in_flight = 0
        self._lock = threading.Lock()

    def wrap(self, path: str, method: Method) -> Run:
        name = path.rpartition("/")[2]
        fields = () if method.streams_in else method.request_type.DESCRIPTOR.fields_by_name
        naming = [field for field in _NAMING_FIELDS if field in fields]

        def answer(request: Any, context: Any) -> Any:
            with _Visit(self, name, method, naming, request, context) as visit:
                visit.admit()
                return method.run(request, context)

        def stream(request: Any, context: Any) -> Iterator[Any]:
            with _Visit(self, name, method, naming, request, context) as visit:
                visit.admit()
                yield from method.run(request, context)

        return stream if method.streams_out else answer

    def authorize(self, header: str, writes: bool, context: Any) -> None:
        if not self._tokens:
            return
        scheme, _, given = header.partition(" ")
        rights = [may_write for token, may_write in self._tokens if hmac.compare_digest(token, given.strip().encode())]
        if scheme.lower() != "bearer" or not rights:
            cause = "the token is wrong" if header else "this server needs a token"
            Refusal(StatusCode.UNAUTHENTICATED, cause).abort(context)
        if writes and not any(rights):
            Refusal(StatusCode.PERMISSION_DENIED, "the token is read-only").abort(context)

    def move(self, step: int) -> bool:
        """Count a call in or out, unless that would pass the limit."""
        with self._lock:
            if self._in_flight + step > self.options.max_calls:
                return False
            self._in_flight += step
            if self.metrics:
                self.metrics.in_flight.set(self._in_flight)
            return True


class _Visit:
    """One call, from its arrival to its log line."""

    __slots__ = ("_admitted", "_context", "_gate", "_id", "_method", "_name", "_naming", "_request", "_started")

    def __init__(self, gate: Gate, name: str, method: Method, naming: list[str], request: Any, context: Any) -> None:
        self._gate, self._name, self._method, self._naming = gate, name, method, naming
        self._request, self._context = request, context
        self._admitted = False
        self._id = ""
        self._started = time.perf_counter()

    def __enter__(self) -> "_Visit":
        return self

    def admit(self) -> None:
        gate, context = self._gate, self._context
        headers = dict(context.invocation_metadata())
        given = headers.get(REQUEST_ID)
        self._id = given if given and _USABLE_ID.fullmatch(given) else f"{random.getrandbits(96):024x}"
        if given:
            self._echo_id()
        gate.authorize(headers.get("authorization", ""), self._method.writes, context)
        self._admitted = gate.move(1)
        if not self._admitted:
            refusal_for(LimitError("the number of calls in flight", gate.options.max_calls)).abort(context)

    def _echo_id(self) -> None:
        """It adds a tenth to the cost of a small call, so only a caller that sent an id or gets an error has it."""
        others = [pair for pair in self._context.trailing_metadata() or () if pair[0] != REQUEST_ID]
        self._context.set_trailing_metadata((*others, (REQUEST_ID, self._id)))

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        gate, seconds = self._gate, time.perf_counter() - self._started
        if self._admitted:
            gate.move(-1)
        if error:
            self._echo_id()
        status = self._status() if error else StatusCode.OK
        fault = error if status is None and isinstance(error, Exception) else None
        status = status or StatusCode.INTERNAL
        if gate.metrics:
            gate.metrics.count(self._name, status.name, seconds)
        if gate.log:
            fields = self._fields(status, fault)
            ms = round(seconds * 1000, 2)
            level = "error" if fault else "info"
            gate.log(level, "call", method=self._name, status=status.name, ms=ms, request_id=self._id, **fields)
        if fault:
            Refusal(status, f"the server failed; its log has the cause under request id {self._id}").abort(
                self._context
            )

    def _status(self) -> StatusCode | None:
        """That of a call that raised. None means that the fault is ours."""
        context = self._context
        if context.code() not in (None, StatusCode.CANCELLED) or context.is_active():
            status: StatusCode | None = context.code()
            return status
        # A client gives up at its deadline, a moment before the server's own copy of it runs out.
        return StatusCode.DEADLINE_EXCEEDED if context.time_remaining() < 0.01 else StatusCode.CANCELLED

    def _fields(self, status: StatusCode, fault: Exception | None) -> dict[str, Any]:
        with_text = self._gate.options.log_text
        # Only a call that succeeded is known to hold a grammar's name there, and not any text at all.
        fields = {field: getattr(self._request, field) for field in self._naming} if status is StatusCode.OK else {}
        if fault:
            fields |= fault_fields(fault, with_text=with_text)
        if with_text and not self._method.streams_in:
            fields["request"] = text_format.MessageToString(self._request, as_one_line=True)[:LOGGED_CHARACTERS]
        if with_text and (details := self._context.details()):
            fields["error"] = details.decode()
        return fields

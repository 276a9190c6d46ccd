"""What an operation knows of its call, and the status that ends a call that cannot be served."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from google.protobuf.message import Message
from grpc import StatusCode

from arcspeak.statuses import TRAILER, write_details
from arcspeak_server import errors
from arcspeak_server.service import limits

if TYPE_CHECKING:
    from arcspeak_server.service.background import Background

M = TypeVar("M", bound=Message)

PROGRESS_SECONDS = 0.1
"""The least time between two reports of progress: a smooth bar, against messages sent."""
COMMIT_SECONDS = 0.05
"""A write with less than this left before its deadline is not committed: its caller might never hear of it."""
DETAIL_CHARACTERS = 600
"""A status travels in headers, which gRPC refuses past 8 KB."""
DETAIL_BYTES = 1_500
"""A message is sent twice: percent-encoded, and again among the typed details."""

_STATUS = {
    errors.LimitError: StatusCode.RESOURCE_EXHAUSTED,
    errors.StorageFullError: StatusCode.RESOURCE_EXHAUSTED,
    errors.NotFoundError: StatusCode.NOT_FOUND,
    errors.AlreadyExistsError: StatusCode.ALREADY_EXISTS,
    errors.ConflictError: StatusCode.FAILED_PRECONDITION,
    errors.StaleRevisionError: StatusCode.ABORTED,
    errors.UnavailableError: StatusCode.UNAVAILABLE,
}
"""Any other error of the caller's is INVALID_ARGUMENT."""


class Refusal(errors.ArcspeakError):
    """How a call ends in error: a status code and a message for people, and a reason with its details for programs."""

    def __init__(
        self, code: StatusCode, message: str, reason: str = "", details: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message
        self.reason, self.details = reason or code.name, dict(details or {})

    def abort(self, context: Any) -> NoReturn:
        """End the call of a `grpc.ServicerContext`."""
        message = self.message
        while len(message.encode(errors="replace")) > DETAIL_BYTES:
            message = shortened(message, len(message) * 3 // 4)
        others = [pair for pair in context.trailing_metadata() or () if pair[0] != TRAILER]
        context.set_trailing_metadata((*others, write_details(self.code.value[0], message, self.reason, self.details)))
        context.abort(self.code, message)
        raise AssertionError("abort returned")


def refusal_for(error: errors.ArcspeakError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    code = next((_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS), StatusCode.INVALID_ARGUMENT)
    message = shortened(str(error), DETAIL_CHARACTERS)
    match error:
        case errors.LimitError():
            return Refusal(code, message, "LIMIT", {"limit": str(error.limit)})
        case errors.StorageFullError():
            return Refusal(code, message, "STORAGE_FULL")
        case errors.StaleRevisionError():
            return Refusal(code, message, "STALE_REVISION", {"revision": str(error.latest)})
    return Refusal(code, message)


def shortened(text: str, most: int) -> str:
    """Both ends of a long text: a message starts with where, and ends with why."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"


class Call:
    __slots__ = ("_active", "_reported", "background", "remaining", "send")

    def __init__(
        self,
        active: Callable[[], bool],
        remaining: Callable[[], float | None] = lambda: math.inf,
        send: Callable[[Any], object] = lambda message: None,
        background: "Background | None" = None,
    ) -> None:
        self.background = background
        """That of a server. Without one, the call itself does whatever it needs to have done."""
        self.remaining = remaining
        """Gives the seconds until the deadline, if there is one."""
        self._active = active
        self._reported = 0.0
        self.send = send
        """Sends a response ahead of the last one, on a call that streams them."""

    def check(self) -> None:
        """Long work calls this now and then, to stop once the client has cancelled or the deadline has passed."""
        if not self._active():
            raise Refusal(StatusCode.CANCELLED, "the call was cancelled")

    def check_in_time(self) -> None:
        """The store's check, which it makes last of all before a commit: the caller will still get the reply."""
        self.check()
        if (seconds := self.remaining()) is not None and seconds < COMMIT_SECONDS:
            raise Refusal(StatusCode.DEADLINE_EXCEEDED, "the deadline came before the write; nothing changed")

    def progress(self, response_type: Any = None) -> Callable[[str, int, int], None]:
        """A learner's `Progress`. It checks the call, and reports in responses of that type if one is given."""

        def report(stage: str, done: int, total: int) -> None:
            self.check()
            if response_type and time.monotonic() - self._reported >= PROGRESS_SECONDS:
                self._reported = time.monotonic()
                self.send(response_type(progress={"stage": stage, "done": done, "total": total}))

        return report

    def received(self, requests: Iterable[M]) -> Iterator[M]:
        """A stream's messages: at least one, within the limit, and not cut short by a cancellation."""
        size, request = 0, None
        for request in requests:
            size += request.ByteSize()
            if size > limits.STREAM_BYTES:
                raise errors.LimitError("the size of the stream in bytes", limits.STREAM_BYTES)
            yield request
        self.check()
        if request is None:
            raise errors.InvalidInputError("the stream has no message")

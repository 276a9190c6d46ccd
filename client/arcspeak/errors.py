"""Everything that the client raises, under one root.

A sentence that is not understood, or a meaning that cannot be said, is no error: see `Answer.failure`.
"""

from collections.abc import Mapping

from grpc import StatusCode


class ArcspeakError(Exception):
    """The root. `request_id` finds the call in the server's log. It is also the id of a write that was given none."""

    def __init__(
        self, message: str, request_id: str = "", reason: str = "", details: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.request_id = request_id
        self.reason = reason
        """The server's name for the cause, such as `STORAGE_FULL`. Empty if the error did not come from the server."""
        self.details = dict(details or {})
        """What goes with the reason, such as the `limit` that was passed."""


class InvalidRequestError(ArcspeakError):
    """A malformed meaning, lesson, dictionary, export or argument."""


class NotFoundError(ArcspeakError):
    """No such grammar, revision, lesson or verdict."""


class AlreadyExistsError(ArcspeakError):
    """The name is in use."""


class ConflictError(ArcspeakError):
    """The request is well formed, but the grammar or the store is in no state to take it."""


class StaleRevisionError(ConflictError):
    """The grammar is not at the `expected_revision` of the write, which was not made."""

    @property
    def revision(self) -> int:
        """The grammar's latest, or 0 if there is no such grammar."""
        return int(self.details["revision"])


class TaughtElsewhereError(ConflictError):
    """A sync would drop what the grammar was taught since its last sync or dump. A dry run lists it."""


class LimitError(ArcspeakError):
    """The request is past a stated limit, or the server's disk is full."""


class AccessError(ArcspeakError):
    """The token is missing, wrong or read-only."""


class UnavailableError(ArcspeakError):
    """The server or its database could not be reached, even after the retries that were safe."""


class DeadlineError(ArcspeakError):
    """The call took longer than its timeout. To learn whether a write was made, repeat it with its `request_id`."""


class OracleError(ArcspeakError):
    """The oracle hung, raised or answered nonsense. The grammar is as it was."""


class ServerError(ArcspeakError):
    """A fault of the server."""


_BY_STATUS = {
    StatusCode.INVALID_ARGUMENT: InvalidRequestError,
    StatusCode.NOT_FOUND: NotFoundError,
    StatusCode.ALREADY_EXISTS: AlreadyExistsError,
    StatusCode.FAILED_PRECONDITION: ConflictError,
    StatusCode.ABORTED: ConflictError,
    StatusCode.RESOURCE_EXHAUSTED: LimitError,
    StatusCode.UNAUTHENTICATED: AccessError,
    StatusCode.PERMISSION_DENIED: AccessError,
    StatusCode.UNAVAILABLE: UnavailableError,
    StatusCode.CANCELLED: UnavailableError,
    StatusCode.DEADLINE_EXCEEDED: DeadlineError,
}
_BY_NUMBER = {status.value[0]: error for status, error in _BY_STATUS.items()}
_BY_REASON: dict[str, type[ArcspeakError]] = {
    "STALE_REVISION": StaleRevisionError,
    "TAUGHT_ELSEWHERE": TaughtElsewhereError,
}


def error_for(
    code: int, message: str, request_id: str = "", reason: str = "", details: Mapping[str, str] | None = None
) -> ArcspeakError:
    """The exception for a gRPC status code, and for the reason in the status's details."""
    return (_BY_REASON.get(reason) or _BY_NUMBER.get(code, ServerError))(message, request_id, reason, details)

"""The errors that a caller can cause. The service turns each into a gRPC status; anything else is our fault."""


class ArcspeakError(Exception):
    """The root of the errors whose message is meant for the user."""


class InvalidInputError(ArcspeakError):
    """A meaning, lesson, dictionary or export that is malformed or cannot be used."""


class LimitError(ArcspeakError):
    """Input or work past a stated limit."""

    def __init__(self, what: str, limit: int) -> None:
        super().__init__(what, limit)
        self.what = what
        self.limit = limit

    def __str__(self) -> str:
        return f"{self.what} is past the limit of {self.limit}"


class NotFoundError(ArcspeakError):
    """No such grammar, revision, lesson or verdict."""


class AlreadyExistsError(ArcspeakError):
    """The name is taken."""


class ConflictError(ArcspeakError):
    """A well-formed request that the present state does not allow, such as a store or an export of a newer version."""


class StaleRevisionError(ConflictError):
    """A write expected another revision than the grammar's latest. In both, 0 stands for no grammar."""

    def __init__(self, name: str, expected: int, latest: int) -> None:
        state = f"is at revision {latest}" if latest else "does not exist"
        wanted = f"revision {expected}" if expected else "no such grammar"
        super().__init__(f"the grammar {name!r} {state}, and the write expected {wanted}; nothing changed")
        self.latest = latest


class UnavailableError(ArcspeakError):
    """The database cannot be reached. The same call may succeed later."""


class StorageFullError(ArcspeakError):
    """There is no room for the write, and none of it was kept."""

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

"""The limit on the work of one request, and the moments at which it can be cancelled."""

from collections.abc import Callable

from arcspeak_server.errors import LimitError

MAX_EFFORT = 300_000
"""Steps of search, each a microsecond or so. More would answer longer ambiguous input, and refuse the rest later."""

_BETWEEN_CHECKS = 5_000

Check = Callable[[], object]
"""Called now and then in long work or a wait. It raises to cancel."""


def no_check() -> None:
    """The `Check` of a caller that never cancels."""


class Effort:
    __slots__ = ("_check", "_due", "_spent", "_work")

    def __init__(self, work: str, check: Check | None) -> None:
        self._work = work
        self._check = check
        self._spent = 0
        self._due = _BETWEEN_CHECKS

    def part(self, most: int) -> "Effort":
        """For work that may be given up, after so many steps, without giving up the whole."""
        part = Effort(self._work, self._check)
        part._spent = part._due = MAX_EFFORT - most
        return part

    @property
    def left(self) -> int:
        return max(MAX_EFFORT - self._spent, 0)

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > self._due:
            if self._spent > MAX_EFFORT:
                raise LimitError(f"the effort of {self._work}", MAX_EFFORT)
            self._due = min(self._spent + _BETWEEN_CHECKS, MAX_EFFORT)
            if self._check:
                self._check()

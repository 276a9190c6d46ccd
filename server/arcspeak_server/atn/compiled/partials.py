"""Phrases of which only a part is known, for tests that are run before the rest is."""

from typing import Final

from arcspeak_server.atn.phrases import Holder

OPEN: Final = "\0open"
"""In a register whose value is still to be found. It is known by identity, so no text of a user's can pass for it."""

STRUCTURAL: Final = ("has ", "says ", "shares ", "gap", "holds")
"""How the names begin of the registers that a phrase's own arcs fix, beside those of its order."""


class Partial(Holder):
    """Any register that it lacks is open, and any kin unknown, unless the name begins with one of `closed`."""

    __slots__ = ("closed",)

    def __init__(self, registers: dict[str, str], closed: tuple[str, ...] = ()) -> None:
        super().__init__(registers)
        self.closed = closed

    def is_closed(self, name: str) -> bool:
        return bool(self.closed) and (name.startswith(self.closed) or " < " in name)


ANYTHING: Final = Partial({})

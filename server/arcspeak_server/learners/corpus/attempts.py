"""Searches that give up early, for when a quick no serves better than a slow yes. They stop by count, not by clock."""

from arcspeak_server.atn import Atn, Result, speak, understand
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning

MOST_CHECKS = 12
"""The engine checks after every few thousand steps."""


class Attempts:
    """All its searches together get so much effort. After that, none finds anything."""

    def __init__(self) -> None:
        self._left = MOST_CHECKS

    def readings(self, atn: Atn, sentence: str) -> tuple[Result, ...]:
        try:
            return understand(atn, sentence, check=self._check).results if self._left > 0 else ()
        except LimitError:
            return ()

    def wordings(self, atn: Atn, meaning: Meaning, limit: int = 1) -> tuple[Result, ...]:
        """With their steps."""
        try:
            return speak(atn, meaning, limit=limit, explain=True, check=self._check).results if self._left > 0 else ()
        except LimitError:
            return ()

    def _check(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise LimitError("the effort of an attempt", MOST_CHECKS)

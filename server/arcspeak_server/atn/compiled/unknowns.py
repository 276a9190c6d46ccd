"""Phrases of which only a part is known, for tests that are run before the rest is."""

from collections.abc import Mapping
from typing import Any

from arcspeak_server.atn.compiled.deciders import OPEN
from arcspeak_server.atn.phrases import Holder


class Unknown(dict[str, Any]):
    """Registers or kin of which only some are known. `closed` are the beginnings of names that are absent if unset."""

    def __init__(self, known: Mapping[str, Any], otherwise: Any, closed: tuple[str, ...] = ()) -> None:
        super().__init__(known)
        self._otherwise, self._closed = otherwise, closed

    def get(self, name: str, default: Any = None) -> Any:
        if name in self:
            return self[name]
        return default if name.startswith(self._closed) or (self._closed and " < " in name) else self._otherwise


ANYTHING = Holder(Unknown({}, OPEN))
ANYTHING.kin = Unknown({}, ANYTHING)

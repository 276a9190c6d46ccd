"""Counts what is kept for one grammar, and keeps the results of work that depends on the grammar alone."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class Store:
    def __init__(self) -> None:
        self.size = 0
        """Roughly how many objects have been kept, so that the tables can be begun again when there are too many."""
        self._kept: dict[Hashable, Any] = {}

    def remembered(self, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`work(*arguments)`, done once. The arguments are kept, so none may hold a user's text or the `Atn`."""
        found = self._kept.get((work, arguments), self)
        result: _Result = self.by_key((work, arguments), work, *arguments) if found is self else found
        return result

    def by_key(self, key: Hashable, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """The same, where the result depends only on `key`, which is kept in place of the arguments."""
        found = self._kept.get(key, self)
        if found is self:
            self.size += 2
            found = self._kept[key] = work(*arguments)
        result: _Result = found
        return result

"""What a meaning is made of, for the algorithms that `Meaning` itself calls."""

from typing import NamedTuple, Protocol

Edge = tuple[int, str, int]
"""A source node, a role and a target node."""

Attribute = tuple[int, str, str]
"""A node, a role and a literal."""


class Link(NamedTuple):
    """An edge as one of its ends sees it: `inverse` at the target, as in PENMAN's `:role-of`."""

    role: str
    inverse: bool = False

    @property
    def label(self) -> str:
        """For people to read: `role` or `role-of`, without PENMAN's escapes."""
        return f"{self.role}-of" if self.inverse else self.role


class Graph(Protocol):
    @property
    def concepts(self) -> tuple[str, ...]: ...

    @property
    def edges(self) -> tuple[Edge, ...]: ...

    @property
    def attributes(self) -> tuple[Attribute, ...]: ...

    @property
    def ranks(self) -> list[int]: ...

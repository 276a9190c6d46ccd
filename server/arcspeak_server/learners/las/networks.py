"""The grammar while LAS is learning it: networks of separate paths, with a word class on each word arc.

Evidence is kept as lists of lessons, with one entry for each use.
"""

from collections import Counter
from dataclasses import dataclass, field

from arcspeak_server.learners.bracket import Term
from arcspeak_server.learners.las.levels import Level, Shape, Sort


@dataclass(eq=False)
class WordClass:
    name: str
    words: Counter[Term] = field(default_factory=Counter)


@dataclass(eq=False)
class Call:
    """A push arc. It has no network until some lesson has put a phrase there."""

    called: "Network | None" = None
    uses: list[tuple[int, "Path"]] = field(default_factory=list)
    """Each with the path that was taken through the called network."""

    @property
    def network(self) -> "Network | None":
        return self.called.current if self.called else None


@dataclass(eq=False)
class Path:
    shape: Shape
    arcs: list[WordClass | Call]
    more: Call = field(default_factory=Call)
    """After a modifier, the push for the next one."""
    stops: list[int] = field(default_factory=list)
    """The uses in which nothing more followed."""
    uses: list[int] = field(default_factory=list)
    merged_into: "Path | None" = None

    @property
    def current(self) -> "Path":
        path = self
        while path.merged_into:
            path = path.merged_into
        return path

    def new_words(self, level: Level) -> int:
        pairs = zip(self.arcs, level.fillers, strict=True)
        return sum(isinstance(arc, WordClass) and filler not in arc.words for arc, filler in pairs)

    def ends_as(self, level: Level) -> bool:
        return bool(self.more.called if level.more else self.stops)


@dataclass(eq=False)
class Network:
    name: str
    sort: Sort
    age: int
    """How many networks were built before it."""
    paths: dict[Shape, list[Path]] = field(default_factory=dict)
    merged_into: "Network | None" = None

    @property
    def current(self) -> "Network":
        network = self
        while network.merged_into:
            network = network.merged_into
        return network

    @property
    def all_paths(self) -> list[Path]:
        return [path for paths in self.paths.values() for path in paths]

    def takes(self, level: Level) -> bool:
        """Whether a path has the level's actions and all its words. The levels below are their own networks' matter."""
        return any(not path.new_words(level) for path in self.paths.get(level.shape, ()))

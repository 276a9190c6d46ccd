"""LEARNMORE: fits a bracketed sentence into the networks, one level at a time.

A level follows a path that has the same semantic actions, whose word classes grow to admit it; otherwise it gets a path
of its own. When its network would have to grow and another takes it as it stands, the two are merged. Recursion is
what comes of merging a network with one that it calls.
"""

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.bracket import Term
from arcspeak_server.learners.editing import Names
from arcspeak_server.learners.las.levels import Level, Slot, Sort
from arcspeak_server.learners.las.networks import Call, Network, Path, WordClass
from arcspeak_server.learners.protocol import Change

START = "START"

SUFFICIENT_OVERLAP = 0.5
"""The share of the smaller network's kinds of path that the other must have too. Less merges sooner, and more often
wrongly. The paper gives no figure."""


class Grammar:
    def __init__(self) -> None:
        self.names = Names()
        self.start = Network(self.names.fresh(START), Sort.PROPOSITION, 0)
        self.networks = [self.start]
        self.changes: list[Change] = []
        self._built = 1
        self._lesson = 0

    def learn_more(self, level: Level, lesson: int) -> None:
        self._lesson = lesson
        self._fit(level, Call(self.start), START)

    def _note(self, kind: str, description: str) -> None:
        self.changes.append(Change(kind, description, self._lesson))

    def _fit(self, level: Level, call: Call, caller: str) -> None:
        network = self._network_for(level, call, caller)
        path = self._path_for(level, network)
        call.uses.append((self._lesson, path))
        path.uses.append(self._lesson)
        if not level.more:
            path.stops.append(self._lesson)
        for arc, filler in zip(path.arcs, level.fillers, strict=True):
            if isinstance(arc, WordClass) and isinstance(filler, Term):
                if arc.words and filler not in arc.words:
                    self._note("class widened", f"{arc.name} now has {filler.text!r}")
                arc.words[filler] += 1
        # Fitting one phrase may merge this path into another, so each push is looked up afresh.
        for position, filler in enumerate(level.fillers):
            arc = path.current.arcs[position]
            if isinstance(arc, Call) and isinstance(filler, Level):
                self._fit(filler, arc, network.current.name)
        if level.more:
            self._fit(level.more, path.current.more, network.current.name)

    def _network_for(self, level: Level, call: Call, caller: str) -> Network:
        expected = call.network
        if expected and expected.takes(level):
            return expected
        able = [network for network in self.networks if network.sort == level.sort and network.takes(level)]
        if expected:
            for other in able:
                if _overlap(expected, other) >= SUFFICIENT_OVERLAP:
                    self._merge(expected, other)
                    break
            return expected.current
        if able:
            self._note("network reused", f"{caller} calls {able[0].name}, which can take its phrase")
            call.called = able[0]
        else:
            call.called = Network(self.names.fresh(level.sort.value), level.sort, self._built)
            self._built += 1
            self.networks.append(call.called)
            self._note("network built", f"{call.called.name}, called by {caller}")
        return call.called

    def _path_for(self, level: Level, network: Network) -> Path:
        """A path may grow by new words, or by the option of a further modifier or none, but not by both at once."""
        paths = network.paths.setdefault(level.shape, [])
        fitting = [path for path in paths if path.ends_as(level) or not path.new_words(level)]
        if fitting:
            path = min(fitting, key=lambda path: (path.new_words(level), not path.ends_as(level)))
            if not path.ends_as(level):
                self._note("optional part", f"{network.name}: another modifier after {_outline(level)} is optional")
            return path
        arcs = [self._arc(slot, filler, level) for slot, filler in zip(level.shape.slots, level.fillers, strict=True)]
        paths.append(Path(level.shape, arcs))
        self._note("path added", f"{network.name}: {_outline(level)}")
        return paths[-1]

    def _arc(self, slot: Slot, filler: Term | Level | None, level: Level) -> WordClass | Call:
        if not isinstance(filler, Term):
            return Call()
        return WordClass(self.names.fresh(f"{_part_of_speech(slot, level)}-{filler.text.replace(' ', '_')}"))

    def _merge(self, first: Network, second: Network) -> None:
        """Paths that are alike become one, and so the networks that they call are merged too."""
        pending = [(first, second)]
        for pair in pending:
            kept, gone = sorted((network.current for network in pair), key=lambda network: network.age)
            if kept is gone:
                continue
            self._note("networks merged", f"{gone.name} is merged into {kept.name}")
            gone.merged_into = kept
            self.networks.remove(gone)
            for path in gone.all_paths:
                paths = kept.paths.setdefault(path.shape, [])
                if alike := [other for other in paths if _likeness(path, other) > (0, 0)]:
                    pending += _absorb(max(alike, key=lambda other: _likeness(path, other)), path)
                else:
                    paths.append(path)


def _overlap(first: Network, second: Network) -> float:
    return len(first.paths.keys() & second.paths.keys()) / max(1, min(len(first.paths), len(second.paths)))


def _likeness(first: Path, second: Path) -> tuple[int, bool]:
    """Of two paths with one shape: the content words that they share, and whether they can end in the same way."""
    shared = sum(
        bool(word.senses)
        for one, other in zip(first.arcs, second.arcs, strict=True)
        if isinstance(one, WordClass) and isinstance(other, WordClass)
        for word in one.words.keys() & other.words.keys()
    )
    return shared, bool((first.stops and second.stops) or (first.more.called and second.more.called))


def _absorb(kept: Path, gone: Path) -> list[tuple[Network, Network]]:
    """Returns the pairs of networks that are now called from one place."""
    gone.merged_into = kept
    kept.uses += gone.uses
    kept.stops += gone.stops
    pairs = []
    for one, other in zip([*kept.arcs, kept.more], [*gone.arcs, gone.more], strict=True):
        if isinstance(one, WordClass) and isinstance(other, WordClass):
            one.words += other.words
        elif isinstance(one, Call) and isinstance(other, Call):
            one.uses += other.uses
            if one.called and other.called:
                pairs.append((one.called, other.called))
            one.called = one.called or other.called
    return pairs


def _part_of_speech(slot: Slot, level: Level) -> str:
    if slot.action.act == Act.ATTRIBUTE:
        return slot.action.link.role.upper()
    if slot.action.act != Act.CONCEPT:
        return "WORD"
    if level.sort == Sort.NOUN_PHRASE:
        return "NOUN"
    links = bool(level.shape.link) + sum(other.action.act == Act.ATTACH for other in level.shape.slots)
    return "RELATION" if links > 1 else "PREDICATE"


def _outline(level: Level) -> str:
    pieces = []
    for slot, filler in zip(level.shape.slots, level.fillers, strict=True):
        if isinstance(filler, Term):
            pieces.append(filler.text)
        else:
            link = slot.action.link
            pieces.append(f"<{link.label}>" if link.role else "(...)")
    return repr(" ".join(pieces))

"""Runs a test. All its trees are merged into one, a register at a time, as phrases come that need that part of it.

Values that no question of the test tells apart share a path, so no text of a user's is ever a key.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import log
from typing import NamedTuple, Protocol

from arcspeak_server.atn.choices import SURE, Branch, Leaf, Question, Register, Test, Tree
from arcspeak_server.atn.phrases import NEIGHBOURS, Holder


class _Open(str):
    """A text that no other is, by identity."""


OPEN: str = _Open("open")
"""In a register whose value is still to be found."""

Variable = tuple[Holder, str]
Bindings = dict[Variable, str]
"""The values found for open registers, in one way of settling them."""

Holders = tuple[Holder, Holder | None, Holder | None]
"""A phrase, with the two children or the two neighbouring words that a test is about."""

UNTRIED = 0.1
"""The belief in an outcome that the trees do not give, for each unit of risk that they are wrong."""


class Store(Protocol):
    size: int
    """Roughly how many objects have been kept, so that the tables can be begun again when there are too many."""


class Outcome(NamedTuple):
    belief: float
    cost: float
    """Minus the logarithm of its probability."""


class Decision:
    """What a test says of one phrase."""

    __slots__ = ("best", "novelty", "other", "outcomes", "settled")

    def __init__(self, outcomes: dict[str, Outcome], risk: float, novelty: Question | None) -> None:
        self.outcomes = dict(sorted(outcomes.items(), key=lambda it: (-min(it[1].belief, SURE), it[1].cost, it[0])))
        self.other = Outcome(UNTRIED * risk, -log(UNTRIED * risk)) if risk > 1 - SURE else None
        """For any outcome that is not listed."""
        self.settled = [value for value, outcome in self.outcomes.items() if outcome.belief >= SURE]
        self.best = self.settled or list(self.outcomes)[:1]
        """The outcomes that the lessons settle, or else the best guess."""
        self.novelty = novelty
        """The question that the phrase answers as no like lesson does."""

    def of(self, value: str) -> Outcome | None:
        return self.outcomes.get(value, self.other)


class _Reader:
    """One register as a test sees it."""

    __slots__ = ("kinds", "name", "origin", "register", "steps")

    def __init__(self, register: Register) -> None:
        route = register.route
        self.register, self.name = register, register.name
        self.origin = NEIGHBOURS.get(route[0], 0) if route else 0
        self.steps = route[1:] if self.origin else route
        self.kinds: dict[str, str] = {}
        """For each value that the test names, one that it cannot tell from it."""


class _Node:
    __slots__ = ("decision", "known", "next", "reader")

    def __init__(self, known: dict[Register, str | None]) -> None:
        self.known = known
        self.reader: _Reader | None = None
        self.decision: Decision | None = None
        self.next: dict[str | None, _Node] = {}


_UNNAMED = "\1"
"""Stands for every value that the test does not name."""


class Decider:
    def __init__(self, test: Test, features: Mapping[str, "Decider"], store: Store) -> None:
        self.test, self._features, self._store = test, features, store
        self._readers: dict[Register, _Reader] = {}
        self._chances: dict[Question, dict[str, float]] = {}
        self._read_questions()
        self._root = self._node({})
        self.constant = self._root.decision
        """The decision of a test that asks nothing."""
        self.values = list(dict.fromkeys(value for table in test.tables for row in table.values() for value in row))

    def _read_questions(self) -> None:
        answers: dict[Register, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
        for number, question in enumerate(dict.fromkeys(self.test.questions())):
            self._chances[question] = chances = dict(question.perhaps) | dict.fromkeys(question.values, 1.0)
            self._readers.setdefault(question.register, _Reader(question.register))
            for value, chance in chances.items():
                answers[question.register][value].append((number, chance))
        for register, by_value in answers.items():
            first: dict[tuple[tuple[int, float], ...], str] = {}
            self._readers[register].kinds = {it: first.setdefault(tuple(by_value[it]), it) for it in sorted(by_value)}
        if key := self.test.key:
            kinds = self._readers.setdefault(key, _Reader(key)).kinds
            kinds |= {value: value for value in [*kinds, *(row for table in self.test.tables for row in table)]}

    def decide(self, holders: Holders, bindings: Bindings, hopeful: bool = False) -> Decision | Variable:
        """The decision, or an open register that must be bound first.

        If `hopeful`, an open register is instead taken to hold whatever suits each outcome best.
        """
        node = self._root
        while reader := node.reader:
            holder = holders[reader.origin]
            for step in reader.steps:
                holder = holder and holder.kin.get(step)
            kind: str | None
            if holder is None:
                kind = reader.kinds.get("", _UNNAMED)
            else:
                value = holder.registers.get(reader.name, "")
                if value is OPEN:
                    value = bindings.get((holder, reader.name), OPEN)
                elif not value and reader.name in self._features:
                    found = self._feature(holder, reader.name, bindings, hopeful)
                    if not isinstance(found, str):
                        return found
                    value = found
                if value is OPEN and not hopeful:
                    return holder, reader.name
                kind = None if value is OPEN else reader.kinds.get(value, _UNNAMED)
            following = node.next.get(kind)
            if following is None:
                following = node.next[kind] = self._node({**node.known, reader.register: kind})
            node = following
        assert node.decision
        return node.decision

    def _feature(self, holder: Holder, name: str, bindings: Bindings, hopeful: bool) -> str | Variable:
        """Its value; or "?" if the lessons do not settle it."""
        if hopeful:
            return OPEN
        found = self._features[name].decide((holder, None, None), bindings)
        if not isinstance(found, Decision):
            return found
        return found.settled[0] if found.settled else "?"

    def _node(self, known: dict[Register, str | None]) -> _Node:
        node = _Node(known)
        self._store.size += 1
        try:
            row = self._value(self.test.key, known) if self.test.key else ""
            node.decision = self._vote(known, row)
        except _Unread as unread:
            node.reader = self._readers[unread.register]
        return node

    def _value(self, register: Register, known: dict[Register, str | None]) -> str | None:
        if register not in known:
            raise _Unread(register)
        return known[register]

    def _chance(self, question: Question, known: dict[Register, str | None]) -> float | None:
        value = self._value(question.register, known)
        return None if value is None else self._chances[question].get(value, 0.0)

    def _leaves(self, tree: Tree, known: dict[Register, str | None]) -> list[tuple[Leaf, float]]:
        """Where a phrase may end up, and how likely. A register that could hold anything sends it both ways in full."""
        found, stack = [], [(tree, 1.0)]
        while stack:
            tree, share = stack.pop()
            if isinstance(tree, Branch):
                chance = self._chance(tree.question, known)
                sides = (1.0, 1.0) if chance is None else (chance, 1 - chance)
                stack += [(side, share * it) for side, it in zip((tree.yes, tree.no), sides, strict=True) if it]
            else:
                found.append((tree, share))
        return found

    def _vote(self, known: dict[Register, str | None], row: str | None) -> Decision:
        reached = [(vote, self._leaves(tree, known)) for vote, tree in self.test.trees]
        beliefs: dict[str, float] = defaultdict(float)
        chances: dict[str, float] = defaultdict(float)
        risks: dict[Question, float] = defaultdict(float)
        risk = 0.0
        for vote, leaves in reached:
            mine: dict[str, tuple[float, float]] = {}
            for leaf, share in leaves:
                safe = 1.0
                for question, answer, danger in leaf.conditions:
                    chance = self._chance(question, known)
                    if chance is not None and (danger := danger * (1 - chance if answer else chance)):
                        safe *= 1 - danger
                        risks[question] += vote * share * danger
                risk += vote * share * (1 - safe)
                table = self.test.tables[leaf.table]
                for options in table.values() if row is None else [table.get(row, {})]:
                    for value, (belief, frequency) in options.items():
                        before = mine.get(value, (0.0, 0.0))
                        mine[value] = before[0] + share * safe * belief, before[1] + share * safe * belief * frequency
            for value, (belief, chance) in mine.items():
                beliefs[value] += vote * min(belief, 1.0)
                chances[value] += vote * min(chance, 1.0)
        risk = min(risk, 1.0)
        least = UNTRIED * risk * (risk > 1 - SURE)
        outcomes = {
            value: Outcome(round(max(belief, least), 6), round(-log(max(chances[value], least, 1e-9)), 6))
            for value, belief in beliefs.items()
        }
        return Decision(outcomes, risk, max(risks, key=risks.__getitem__) if risk > 1 - SURE else None)


class _Unread(Exception):
    """The trees cannot go on without this register."""

    def __init__(self, register: Register) -> None:
        self.register = register

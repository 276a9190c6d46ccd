"""Runs a test. All its trees are merged into one, a register at a time, as phrases come that need that part of it.

Values that no question of the test tells apart share a path, so no text of a user's is ever a key.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import log
from typing import NamedTuple, Protocol

from arcspeak_server.atn.choices import SURE, Branch, Leaf, Question, Register, Test, Tree, parts_of
from arcspeak_server.atn.phrases import NEIGHBOURS, Holder


class _Open(str):
    """A text that no other is, by identity."""


OPEN: str = _Open("open")
"""In a register whose value is still to be found."""

Variable = tuple[Holder, str]
Bindings = dict[Variable, str]
"""The values found for open registers, in one way of settling them."""

NO_BINDINGS: Bindings = {}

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


class _Reader:
    """One register as a test sees it."""

    __slots__ = ("feature", "kinds", "name", "origin", "register", "steps")

    def __init__(self, register: Register, feature: "Decider | None") -> None:
        route = register.route
        self.register, self.name, self.feature = register, register.name, feature
        self.origin = NEIGHBOURS.get(route[0], 0) if route else 0
        self.steps = route[1:] if self.origin else route
        self.kinds: dict[str, str] = {}
        """For each value that the trees name, one that they cannot tell from it."""


_Broken = frozenset[tuple[Question, bool]]


class _Reached(NamedTuple):
    """The leaves of one tree that a phrase may come to, each with its chance."""

    vote: float
    leaves: list[tuple[Leaf, float]]


class Decision:
    """What a test says of one phrase."""

    __slots__ = ("best", "guards", "novel", "novelty", "other", "outcomes", "reached", "row", "settled")

    def __init__(self, test: Test, reached: list[_Reached], row: str | None, broken: _Broken) -> None:
        """`broken` are the conditions that the phrase does not meet."""
        self.reached, self.row = reached, row
        outcomes, risks = _voted(test, reached, row, broken)
        risk = min(sum(risks.values()), 1.0)
        self.other = Outcome(UNTRIED * risk, -log(UNTRIED * risk)) if risk > 1 - SURE else None
        """For any outcome that is not listed."""
        if self.other:
            outcomes = {value: max(outcome, self.other) for value, outcome in outcomes.items()}
        self.outcomes = dict(sorted(outcomes.items(), key=lambda it: (-min(it[1].belief, SURE), it[1].cost, it[0])))
        self.settled = [value for value, outcome in self.outcomes.items() if outcome.belief >= SURE]
        self.best = self.settled or list(self.outcomes)[:1]
        """The outcomes that the lessons settle, or else the best guess."""
        self.novelty = max(risks, key=risks.__getitem__) if self.other else None
        """The question that the phrase answers as no like lesson does."""
        self.guards: list[tuple[_Reader, frozenset[str], bool, Question]] = []
        """The conditions of the leaves, which `Decider.wary` has yet to check."""
        self.novel: dict[tuple[int, ...], Decision] = {}
        """By the guards that a phrase fails."""

    def of(self, value: str) -> Outcome | None:
        return self.outcomes.get(value, self.other)


def _voted(
    test: Test, reached: list[_Reached], row: str | None, broken: _Broken
) -> tuple[dict[str, Outcome], dict[Question, float]]:
    """The outcomes, and how much belief each broken condition takes from them."""
    beliefs: dict[str, float] = defaultdict(float)
    chances: dict[str, float] = defaultdict(float)
    risks: dict[Question, float] = defaultdict(float)
    for vote, leaves in reached:
        mine: dict[str, tuple[float, float]] = {}
        for leaf, share in leaves:
            for question, answer, risk in leaf.conditions if broken else ():
                if (question, answer) in broken:
                    risks[question] += vote * share * risk
                    share *= 1 - risk
            table = test.tables[leaf.table]
            for options in table.values() if row is None else [table.get(row, {})]:
                for value, (belief, frequency) in options.items():
                    before = mine.get(value, (0.0, 0.0))
                    mine[value] = before[0] + share * belief, before[1] + share * belief * frequency
        for value, (belief, chance) in mine.items():
            beliefs[value] += vote * min(belief, 1.0)
            chances[value] += vote * min(chance, 1.0)
    outcomes = {
        value: Outcome(min(1.0, round(belief, 3)), max(0.0, round(-log(max(chances[value], 1e-9)), 3)))
        for value, belief in beliefs.items()
    }
    return outcomes, risks


class _Node:
    __slots__ = ("decision", "known", "next", "reader")

    def __init__(self, known: dict[Register, str | None]) -> None:
        self.known = known
        self.reader: _Reader | None = None
        self.decision: Decision | None = None
        self.next: dict[str | None, _Node] = {}


_UNNAMED = "\1"
"""Stands for every value that the test does not name."""

UNSETTLED = "?"
"""The value of a feature that the lessons do not settle."""


class Decider:
    def __init__(self, test: Test, features: Mapping[str, "Decider"], store: Store) -> None:
        self.test, self._features, self._store = test, features, store
        self._readers: dict[Register, _Reader] = {}
        self._chances: dict[Question, dict[str, float]] = {}
        self._decisions: dict[object, Decision] = {}
        self._rulings = [(ruling, Leaf(ruling.table)) for ruling in test.rulings]
        self._read_questions()
        self._root = self._node({})
        self.constant = self._root.decision
        """The decision of a test whose trees ask nothing. It may still have conditions."""
        self.values = list(dict.fromkeys(value for table in test.tables for row in table.values() for value in row))

    def _reader(self, register: Register) -> _Reader:
        if register not in self._readers:
            self._readers[register] = _Reader(register, self._features.get(register.name))
        return self._readers[register]

    def _read_questions(self) -> None:
        answers: dict[Register, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
        asked = (it.question for _, tree in self.test.trees for it in parts_of(tree) if isinstance(it, Branch))
        ruled = (it.question for ruling in self.test.rulings for it in ruling.conditions)
        for number, question in enumerate(dict.fromkeys([*asked, *ruled])):
            self._chances[question] = chances = dict(question.perhaps) | dict.fromkeys(question.values, 1.0)
            for value, chance in chances.items():
                answers[question.register][value].append((number, chance))
        self.branches_on = list(answers)
        for register, by_value in answers.items():
            first: dict[tuple[tuple[int, float], ...], str] = {}
            self._reader(register).kinds = {it: first.setdefault(tuple(by_value[it]), it) for it in sorted(by_value)}
        if key := self.test.key:
            kinds = self._reader(key).kinds
            kinds |= {value: value for value in [*kinds, *(row for table in self.test.tables for row in table)]}

    def decide(self, holders: Holders, bindings: Bindings, hopeful: bool = False) -> Decision | Variable:
        """The decision of the trees, or an open register that must be bound first.

        If `hopeful`, an open register is instead taken to hold whatever suits each outcome best.
        """
        node = self._root
        while reader := node.reader:
            value = _read(reader, holders, bindings)
            if isinstance(value, str):
                kind: str | None = reader.kinds.get(value, _UNNAMED)
            elif hopeful:
                kind = None
            else:
                return value
            following = node.next.get(kind)
            if following is None:
                following = node.next[kind] = self._node({**node.known, reader.register: kind})
            node = following
        assert node.decision
        return node.decision

    def wary(self, decision: Decision, holders: Holders, bindings: Bindings) -> Decision:
        """The decision with less belief where the phrase is unlike the lessons. Open registers break no condition."""
        failed: tuple[int, ...] = ()
        for number, (reader, values, answer, _) in enumerate(decision.guards):
            value = _read(reader, holders, bindings)
            if (value in values) != answer and isinstance(value, str):
                failed += (number,)
        if not failed:
            return decision
        if failed not in decision.novel:
            self._store.size += 2
            broken = frozenset((decision.guards[it][3], decision.guards[it][2]) for it in failed)
            decision.novel[failed] = Decision(self.test, decision.reached, decision.row, broken)
        return decision.novel[failed]

    def judge(self, holders: Holders) -> Decision:
        """The wary decision for a phrase that has no open register."""
        decision = self.decide(holders, NO_BINDINGS)
        assert isinstance(decision, Decision)
        return self.wary(decision, holders, NO_BINDINGS) if decision.guards else decision

    def read(self, register: Register, holders: Holders) -> str:
        """Of a phrase that has no open register."""
        value = _read(self._reader(register), holders, NO_BINDINGS)
        assert isinstance(value, str)
        return value

    def _node(self, known: dict[Register, str | None]) -> _Node:
        node = _Node(known)
        self._store.size += 1
        try:
            row = self._value(self.test.key, known) if self.test.key else ""
            reached = self._reached(known)
        except _Unread as unread:
            node.reader = self._readers[unread.register]
            return node
        key = row, tuple([(id(leaf), share) for _, leaves in reached for leaf, share in leaves])
        if key not in self._decisions:
            decision = Decision(self.test, reached, row, frozenset())
            conditions = dict.fromkeys(it[:2] for _, leaves in reached for leaf, _ in leaves for it in leaf.conditions)
            decision.guards = [(self._reader(it.register), it.values, answer, it) for it, answer in conditions]
            self._decisions[key] = decision
        node.decision = self._decisions[key]
        return node

    def _reached(self, known: dict[Register, str | None]) -> list[_Reached]:
        """A ruling that may or may not apply counts in full, beside the trees."""
        reached = []
        for ruling, leaf in self._rulings:
            is_certain = True
            for question, answer, _ in ruling.conditions:
                if (value := self._value(question.register, known)) is None:
                    is_certain = False
                elif (value in question.values) != answer:
                    break
            else:
                reached.append(_Reached(1.0, [(leaf, 1.0)]))
                if is_certain:
                    return reached
        return reached + [_Reached(vote, self._leaves(tree, known)) for vote, tree in self.test.trees]

    def _value(self, register: Register, known: dict[Register, str | None]) -> str | None:
        if register not in known:
            raise _Unread(register)
        return known[register]

    def _leaves(self, tree: Tree, known: dict[Register, str | None]) -> list[tuple[Leaf, float]]:
        """Where a phrase may end up, and how likely. A register that could hold anything sends it both ways in full."""
        found, stack = [], [(tree, 1.0)]
        while stack:
            tree, share = stack.pop()
            if isinstance(tree, Leaf):
                found.append((tree, share))
            elif (value := self._value(tree.question.register, known)) is None:
                stack += (tree.yes, share), (tree.no, share)
            else:
                chance = self._chances[tree.question].get(value, 0.0)
                stack += [(tree.yes, share * chance)] * (chance > 0) + [(tree.no, share * (1 - chance))] * (chance < 1)
        return found


def _read(reader: _Reader, holders: Holders, bindings: Bindings) -> str | Variable:
    """A register's value, or the open register that it depends on."""
    holder = holders[reader.origin]
    for step in reader.steps:
        holder = holder and holder.kin.get(step)
    if holder is None:
        return ""
    if reader.feature:
        found = reader.feature.decide((holder, None, None), bindings)
        if not isinstance(found, Decision):
            return found
        return found.settled[0] if found.settled else UNSETTLED
    value = holder.registers.get(reader.name, "")
    if value is OPEN:
        variable = holder, reader.name
        return bindings.get(variable, variable)
    return value


class _Unread(Exception):
    """The trees cannot go on without this register."""

    def __init__(self, register: Register) -> None:
        self.register = register

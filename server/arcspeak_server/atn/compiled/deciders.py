"""Runs a test. All its trees are merged into one, a register at a time, as phrases come that need that part of it.

Values that no question of the test tells apart share a path, so no text of a user's is ever a key.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import log
from typing import Final, NamedTuple

from arcspeak_server.atn.choices import SURE, Branch, Leaf, Question, Register, Test, Tree, parts_of
from arcspeak_server.atn.compiled.partials import ANYTHING, OPEN, Partial
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.phrases import NEIGHBOURS, Holder

Variable = tuple[Holder, str]
Bindings = dict[Variable, str]
"""The values found for open registers, in one way of settling them."""

NO_BINDINGS: Final[Bindings] = {}

Holders = tuple[Holder, Holder | None, Holder | None]
"""A phrase, with the two children or the two neighbouring words that a test is about."""

UNTRIED: Final = 0.1
"""The belief in an outcome that the trees do not give, for each unit of risk that they are wrong."""


class Outcome(NamedTuple):
    belief: float
    cost: float
    """Minus the logarithm of its probability."""


class _Reader:
    """One register as a test sees it."""

    __slots__ = ("feature", "is_own", "kinds", "name", "origin", "steps")

    def __init__(self, register: Register, feature: "Decider | None") -> None:
        route = register.route
        self.name, self.feature = register.name, feature
        self.origin = NEIGHBOURS.get(route[0], 0) if route else 0
        self.steps = route[1:] if self.origin else route
        self.is_own = not route
        self.kinds: dict[str, str] = {}
        """For each value that the trees name, one that they cannot tell from it."""


class _Guard:
    """A condition of a leaf, ready to be checked."""

    __slots__ = ("answer", "question", "reader", "values")

    def __init__(self, reader: _Reader, question: Question, answer: bool) -> None:
        self.reader, self.question, self.values, self.answer = reader, question, question.values, answer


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
        self.guards: list[_Guard] = []
        """The conditions of the leaves, which `Decider.wary` has yet to check."""
        self.novel: dict[tuple[_Guard, ...], Decision] = {}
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


_Known = dict[_Reader, str | None]
"""The registers that have been read. One that could hold anything has None."""

_Spot = tuple[int, Tree, float]
"""The position of a tree, a part of it that a phrase may come to, and the chance that it does."""


class Fork:
    """A point in the merged tree: a register to read, or else the decision."""

    __slots__ = ("decision", "known", "next", "reader", "spots")

    def __init__(self, reader: _Reader | None, decision: Decision | None, known: _Known, spots: list[_Spot]) -> None:
        self.reader, self.decision, self.known, self.spots = reader, decision, known, spots
        self.next: dict[str | None, Fork] = {}


_UNNAMED: Final = "\1"
"""Stands for every value that the test does not name."""

UNSETTLED: Final = "?"
"""The value of a feature that the lessons do not settle."""


class Decider:
    def __init__(self, test: Test, features: Mapping[str, "Decider"], store: Store) -> None:
        self.test, self._features, self._store = test, features, store
        self._readers: dict[Register, _Reader] = {}
        self._asked: dict[int, tuple[_Reader, dict[str, float]]] = {}
        """By the identity of a question: its register, and each value's chance of a yes."""
        self._row = _Reader(test.key, features.get(test.key.name)) if test.key else None
        self.branches_on: list[Register] = []
        self._ends: dict[object, Fork] = {}
        self._guards: dict[tuple[Question, bool], _Guard] = {}
        self._leaf_guards: dict[int, list[_Guard]] = {}
        self._rulings = [(ruling, Leaf(ruling.table)) for ruling in test.rulings]
        self._read_questions()
        self.names = {it.name for it in [*self.branches_on, test.key] if it}
        """Of the registers that can change its outcome, also by way of a feature."""
        for name in [it for it in self.names if it in features]:
            self.names |= features[name].names
        self.root = self._fork({}, [(number, tree, 1.0) for number, (_, tree) in enumerate(test.trees)])
        self.constant = self.root.decision
        """The decision of a test whose trees ask nothing. It may still have conditions."""
        self.values = list(dict.fromkeys(value for table in test.tables for row in table.values() for value in row))

    def _reader(self, register: Register) -> _Reader:
        if register not in self._readers:
            self._readers[register] = _Reader(register, self._features.get(register.name))
        return self._readers[register]

    def _read_questions(self) -> None:
        answers: dict[Register, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
        asked = [it.question for _, tree in self.test.trees for it in parts_of(tree) if isinstance(it, Branch)]
        asked += [it.question for ruling in self.test.rulings for it in ruling.conditions]
        for number, question in enumerate(asked):
            chances = dict(question.perhaps) | dict.fromkeys(question.values, 1.0)
            self._asked[id(question)] = self._reader(question.register), chances
            for value, chance in chances.items():
                answers[question.register][value].append((number, chance))
        self.branches_on = list(answers)
        for register, by_value in answers.items():
            first: dict[tuple[tuple[int, float], ...], str] = {}
            self._reader(register).kinds = {it: first.setdefault(tuple(by_value[it]), it) for it in sorted(by_value)}
        if self._row:
            self._row.kinds = {row: row for table in self.test.tables for row in table}

    def advance(self, fork: Fork, holders: Holders, bindings: Bindings, hopeful: bool = False) -> Fork:
        """As far as the registers are known. If `hopeful`, an open one holds whatever suits each outcome best."""
        own = holders[0].registers
        while (reader := fork.reader) is not None:
            value = own.get(reader.name) if reader.is_own else None
            if value is None or value is OPEN:
                found = _read(reader, holders, bindings)
                value = found if isinstance(found, str) else None
                if value is None and not hopeful:
                    break
            kind = None if value is None else reader.kinds.get(value, _UNNAMED)
            following = fork.next.get(kind)
            if following is None:
                following = fork.next[kind] = self._fork({**fork.known, reader: kind}, fork.spots)
            fork = following
        return fork

    def wanted(self, fork: Fork, holders: Holders, bindings: Bindings) -> Variable:
        """The open register at which `advance` stopped."""
        assert fork.reader
        variable = _read(fork.reader, holders, bindings)
        assert not isinstance(variable, str)
        return variable

    def decide(self, holders: Holders, bindings: Bindings) -> Decision | Variable:
        """The decision of the trees, or an open register that must be bound first."""
        fork = self.advance(self.root, holders, bindings)
        return fork.decision or self.wanted(fork, holders, bindings)

    def feature_of(self, holder: Holder, bindings: Bindings) -> str | Variable:
        """Of a test that gives a feature its value."""
        found = self.decide((holder, None, None), bindings)
        if not isinstance(found, Decision):
            return found
        return found.settled[0] if found.settled else UNSETTLED

    def hope(self, holders: Holders, bindings: Bindings = NO_BINDINGS) -> Decision:
        """The decision if each open register holds whatever suits each outcome best."""
        decision = self.advance(self.root, holders, bindings, True).decision
        assert decision
        return decision

    def wary(self, decision: Decision, holders: Holders, bindings: Bindings) -> Decision:
        """The decision with less belief where the phrase is unlike the lessons. Open registers break no condition."""
        failed: tuple[_Guard, ...] = ()
        own, unset = holders[0].registers, OPEN if isinstance(holders[0], Partial) else ""
        for guard in decision.guards:
            reader = guard.reader
            value: str | Variable = own.get(reader.name, OPEN if reader.feature else unset) if reader.is_own else OPEN
            if value is OPEN:
                value = _read(reader, holders, bindings)
            if isinstance(value, str) and (value in guard.values) != guard.answer:
                failed += (guard,)
        if not failed:
            return decision
        if failed not in decision.novel:
            self._store.size += 2
            broken = frozenset([(it.question, it.answer) for it in failed])
            decision.novel[failed] = Decision(self.test, decision.reached, decision.row, broken)
        return decision.novel[failed]

    def is_familiar(self, decision: Decision, holders: Holders) -> bool:
        """Whether the phrase meets every condition, whatever its open registers turn out to hold."""
        for guard in decision.guards:
            value = _read(guard.reader, holders, NO_BINDINGS)
            if not isinstance(value, str) or (value in guard.values) != guard.answer:
                return False
        return True

    def judge(self, holders: Holders) -> Decision:
        """The wary decision for a phrase that has no open register."""
        decision = self.advance(self.root, holders, NO_BINDINGS).decision
        assert decision
        return self.wary(decision, holders, NO_BINDINGS) if decision.guards else decision

    def read(self, register: Register, holders: Holders) -> str:
        """Of a phrase that has no open register."""
        value = _read(self._reader(register), holders, NO_BINDINGS)
        assert isinstance(value, str)
        return value

    def _fork(self, known: _Known, spots: list[_Spot]) -> Fork:
        """Rulings come first, and then each tree is followed to its leaves.

        The key is read last, so that all concepts share the way there, unless it is an attribute, which may be open.
        """
        self._store.size += 1
        key = self._row
        if key and key not in known and key.name.startswith(":"):
            return Fork(key, None, known, spots)
        ruled: list[_Reached] = []
        for ruling, leaf in self._rulings:
            is_certain = True
            for question, answer, _ in ruling.conditions:
                if (reader := self._asked[id(question)][0]) not in known:
                    return Fork(reader, None, known, spots)
                if (value := known[reader]) is None:
                    is_certain = False
                elif (value in question.values) != answer:
                    break
            else:  # a ruling that may or may not apply counts in full, beside the trees
                ruled.append(_Reached(1.0, [(leaf, 1.0)]))
                if is_certain:
                    spots = []
                    break
        spots, unread = self._descended(spots, known)
        if unread or (key and key not in known):
            return Fork(unread or key, None, known, spots)
        row = known[key] if key else ""
        reached = [_Reached(vote, []) for vote, _ in self.test.trees]
        for number, tree, share in spots:
            assert isinstance(tree, Leaf)
            reached[number].leaves.append((tree, share))
        return self._end(row, ruled + reached)

    def _descended(self, spots: list[_Spot], known: _Known) -> tuple[list[_Spot], _Reader | None]:
        """Up to the first register that is unread. One that could hold anything sends a phrase both ways in full."""
        found: list[_Spot] = []
        stack = spots[::-1]
        while stack:
            spot = stack.pop()
            number, tree, share = spot
            if isinstance(tree, Leaf):
                found.append(spot)
                continue
            reader, chances = self._asked[id(tree.question)]
            if reader not in known:
                return [*found, spot, *stack[::-1]], reader
            value = known[reader]
            chance = 1.0 if value is None else chances.get(value, 0.0)
            if chance > 0:
                stack.append((number, tree.yes, share * chance))
            if value is None or chance < 1:
                stack.append((number, tree.no, share if value is None else share * (1 - chance)))
        return found, None

    def _end(self, row: str | None, reached: list[_Reached]) -> Fork:
        key = row, tuple([(id(leaf), share) for _, leaves in reached for leaf, share in leaves])
        if key not in self._ends:
            self._store.size += 3
            decision = Decision(self.test, reached, row, frozenset())
            guards = [guard for _, own in reached for leaf, _ in own for guard in self._guards_of(leaf)]
            decision.guards = list(dict.fromkeys(guards))
            self._ends[key] = Fork(None, decision, {}, [])
        return self._ends[key]

    def _guards_of(self, leaf: Leaf) -> list[_Guard]:
        if id(leaf) not in self._leaf_guards:
            guards = [_Guard(self._reader(it.question.register), it.question, it.answer) for it in leaf.conditions]
            self._leaf_guards[id(leaf)] = [self._guards.setdefault((it.question, it.answer), it) for it in guards]
        return self._leaf_guards[id(leaf)]


def _read(reader: _Reader, holders: Holders, bindings: Bindings) -> str | Variable:
    """A register's value, or the open register that it depends on."""
    origin = reader.origin
    holder = holders[0] if not origin else holders[1] if origin == 1 else holders[2]
    if holder is None:
        return ""
    for step in reader.steps:
        kin = holder.kin.get(step)
        if kin is None:
            if not isinstance(holder, Partial) or holder.is_closed(step):
                return ""
            return ANYTHING, reader.name
        holder = kin
    value = holder.registers.get(reader.name)
    if value is None:
        if reader.feature is not None:
            return reader.feature.feature_of(holder, bindings)
        if not isinstance(holder, Partial) or holder.is_closed(reader.name):
            return ""
    elif value is not OPEN:
        return value
    variable = holder, reader.name
    return bindings.get(variable, variable)

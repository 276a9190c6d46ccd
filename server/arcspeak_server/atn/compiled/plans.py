"""The generator's tables: how a node with certain parts can be said, its children apart.

A goal is a point in the saying of one node: a configuration, the calls that go on with the same node, and the parts
still unsaid. Its plans are the best runs of the node's own words up to the next child, or to the end. Goals know a
child only by its link, so they serve every meaning that has such a node.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import prod
from typing import NamedTuple

from arcspeak_server.atn.compiled.configurations import ANY_GAPS, NO_NAMES, Configuration, Configurations, Return
from arcspeak_server.atn.compiled.lexicon import Entry, Lexicon
from arcspeak_server.atn.compiled.states import NO_ARC, Need, Rule, State, States
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act, Kind
from arcspeak_server.atn.open_values import value_word
from arcspeak_server.meaning import Link
from arcspeak_server.text import Spelling

Value = str | tuple[tuple[Link, ...], ...]
Part = tuple[Need, Value]
"""With the concept, the literal, nothing for a child, or the routes that lead to a share's target."""

Parts = tuple[Part, ...]
Texts = tuple[str, ...]
_Call = tuple[Configuration, Return]

_FEW_SUBSETS = 128
_FEW_PARTS = 10
"""With no more subsets of children or distinct parts left, a plan is kept only if the node can then be finished."""

_POINTS_PER_BEAM = 16
_PARTS_PER_BEAM = 4
"""Of the ways to have so many parts left, the beam sets how many are tried: enough for any order of six parts."""

_ARC_STEPS = 12


class Rest:
    """The unsaid parts of a node."""

    __slots__ = ("is_small", "needs", "parts", "values", "without")

    def __init__(self, parts: Parts, bits: dict[Need, int]) -> None:
        self.parts = parts
        self.values: dict[int, dict[Value, int]] = {}
        """For each need, the values that it has, and where in `parts`."""
        for index, (need, value) in enumerate(parts):
            self.values.setdefault(bits.get(need, NO_ARC), {})[value] = index
        self.needs = sum(self.values)
        counts = Counter(parts)
        subsets = prod([count + 1 for ((act, _), _), count in counts.items() if act is Act.ATTACH])
        self.is_small = subsets <= _FEW_SUBSETS and len(counts) <= _FEW_PARTS
        self.without: dict[int, Rest] = {}


class Caller(NamedTuple):
    """A call under way that goes on with the same node."""

    returns: Return
    callee: State
    unsaid: int
    """How many parts were left when it was made, which bounds left recursion."""


class Point(NamedTuple):
    configuration: Configuration
    callers: tuple[Caller, ...]
    rest: Rest
    tests: int
    """The lookaheads that the next token must pass."""


Ending = tuple[Configuration, int]
"""The exit of a node's call, and the lookaheads that it leaves open."""


class Slot:
    """A way to call for a child with some link, or, with none, for any descendant to be held."""

    __slots__ = ("goals", "link", "start", "tests")

    def __init__(self, link: Link | None, start: Configuration, tests: int) -> None:
        self.link, self.start, self.tests = link, start, tests
        self.goals: dict[Hashable, Goal] = {}
        """Where a node starts, by its outline."""


class Trail:
    """Arcs with their words, as a linked list, last first."""

    __slots__ = ("before", "entry", "rule")

    def __init__(self, before: "Trail | None", rule: Rule, entry: Entry | None) -> None:
        self.before, self.rule, self.entry = before, rule, entry


class Run(NamedTuple):
    cost: int
    texts: Texts
    trail: Trail | None
    names: bool
    """Whether it gives the concept."""


_BLANK = Run(0, (), None, False)


class Plan:
    """A run, and then the end of the node, a gap, or a call for another node."""

    __slots__ = ("cost", "ending", "link", "name", "names", "onward", "returns", "slot", "texts", "then", "trail")
    link: Link
    name: str
    """Of a gap or a hold."""
    then: Point
    returns: Return

    def __init__(self, run: Run) -> None:
        self.cost, self.texts, self.trail, self.names = run
        self.ending: Ending | None = None
        self.slot: Slot | None = None
        self.onward: dict[Ending | None, Goal | None] = {}
        """The next goal, by how the call ended."""


class Goal:
    __slots__ = ("cut", "plans", "point")

    def __init__(self, point: Point) -> None:
        self.point = point
        self.plans: list[Plan] | None = None
        self.cut = False
        """Whether the beam kept some way of saying it from being tried."""


class Planner:
    """Keeps up to `keep` runs between two points."""

    def __init__(
        self, states: States, lexicon: Lexicon, configurations: Configurations, spelling: Spelling, keep: int, beam: int
    ) -> None:
        self._bits, self._lexicon, self._all, self._spelling = states.needs, lexicon, configurations, spelling
        self._keep, self.beam = keep, beam
        self._rests: dict[Parts, Rest] = {}
        self._goals: dict[Point, Goal] = {}
        self._slots: dict[tuple[Link | None, Configuration, int], Slot] = {}
        gaps = ANY_GAPS if any(rule.act is Act.HOLD for rule in states.rules) else NO_NAMES
        self._any_ending = configurations.at(State(), named=True, gaps=gaps), 0
        self.top = Slot(Link(""), configurations.start, 0)
        self.fails_at_end = lexicon.fails("")
        self.routes = {rule.arc.action.route for rule in states.rules if rule.act is Act.SHARE}

    def start(self, slot: Slot, parts: Parts) -> Goal:
        self._all.store.size += 1 + sum(len(value) for _, value in parts) // 100
        return self._goal(Point(slot.start, (), self._rest(parts), slot.tests))

    def onward(self, plan: Plan, ending: Ending | None) -> Goal | None:
        """The goal after a plan's gap, or after its call has ended so."""
        goal = None
        if ending is None:
            goal = self._goal(plan.then)
        elif after := plan.returns[ending[0]]:
            goal = self._goal(Point(after, plan.then.callers, plan.then.rest, ending[1]))
        self._all.store.size += 1
        plan.onward[ending] = goal
        return goal

    def plans(self, goal: Goal, effort: Effort) -> list[Plan]:
        if goal.plans is None:
            plans = []
            ends, cut = self._search(goal.point, effort)
            for (rule, point, call), runs in ends.items():
                planned = [self._plan(run, rule, point, call) for run in sorted(runs, key=_order)[: self._keep]]
                if rule.need and point.rest.is_small:
                    after = self.onward(planned[0], self._any_ending if call else None)
                    if after is None or not (self.plans(after, effort) or after.cut):
                        continue
                plans += planned
            self._all.store.size += 4 * len(plans)
            goal.cut, goal.plans = cut, plans
        return goal.plans

    def _plan(self, run: Run, rule: Rule, point: Point, call: _Call | None) -> Plan:
        plan = Plan(run)
        plan.then, plan.link, plan.name = point, rule.arc.action.link, rule.arc.action.value
        if call:
            key = plan.link if rule.act is Act.ATTACH else None, call[0], point.tests
            plan.slot, plan.returns = self._slots.setdefault(key, Slot(*key)), call[1]
        elif rule.kind is Kind.POP:
            plan.ending = point.configuration, point.tests
        return plan

    def _goal(self, point: Point) -> Goal:
        if point not in self._goals:
            self._all.store.size += 2 + len(point.callers) // 16
            self._goals.setdefault(point, Goal(point))
        return self._goals[point]

    def _rest(self, parts: Parts) -> Rest:
        if parts not in self._rests:
            self._all.store.size += 4 + len(parts) // 2
            self._rests.setdefault(parts, Rest(parts, self._bits))
        return self._rests[parts]

    def _without(self, rest: Rest, index: int) -> Rest:
        if index not in rest.without:
            rest.without[index] = self._rest(rest.parts[:index] + rest.parts[index + 1 :])
        return rest.without[index]

    def _search(self, start: Point, effort: Effort) -> tuple[dict[tuple[Rule, Point, _Call | None], list[Run]], bool]:
        """Best first among the points with the most parts unsaid. Also says whether any had to be left out."""
        ends: dict[tuple[Rule, Point, _Call | None], list[Run]] = {}
        gate = _Gate(self._keep, self.beam, len(start.rest.parts))
        serial = count(1)
        heap = [] if start.rest.needs & NO_ARC else [(0, 0, _BLANK.texts, 0, start, _BLANK)]
        while heap:
            _, _, _, _, point, run = heappop(heap)
            if not gate.admits(point, run):
                continue
            effort.spend(len(point.configuration.state.rules) // 4)
            for rule, entry, after, call in self._arcs(point):
                effort.spend(_ARC_STEPS + len(point.callers) + len(point.rest.parts) // 4)
                longer = _extended(run, rule, entry)
                if call or rule.act is Act.GAP or not after.configuration.state.rules:
                    ends.setdefault((rule, after, call), []).append(longer)
                else:
                    heappush(heap, (-len(after.rest.parts), longer.cost, longer.texts, next(serial), after, longer))
        return ends, gate.cut

    def _arcs(self, point: Point) -> Iterator[tuple[Rule, Entry | None, Point, _Call | None]]:
        """Each arc that can be taken, with its word, the point after it, and any call for another node."""
        before, callers, rest, tests = point
        beyond = 0
        for returns, _, _ in callers:
            beyond |= returns.caller.state.meets
        for rule in before.state.rules:
            if not _is_hopeful(rule, rest.needs, beyond) or not rule.arc.spoken:
                continue
            if rule.callee:
                yield from self._push(point, rule)
                continue
            for entry, unsaid in self._choices(rule, rest):
                if entry and entry.keys and tests and tests & self._lexicon.fails(entry.keys[0]):
                    continue
                after = self._all.after(before, rule, entry.word.registers if entry else ())
                outer = callers
                if after and rule.kind is Kind.POP and callers:
                    after, outer = callers[-1].returns[after], callers[:-1]
                if after and (after.state.rules or (rule.kind is Kind.POP and not callers)):
                    left = tests if entry is None else entry.tests | (0 if entry.keys else tests)
                    yield rule, entry, Point(after, outer, unsaid, left), None

    def _push(self, point: Point, rule: Rule) -> Iterator[tuple[Rule, None, Point, _Call | None]]:
        before, callers, rest, tests = point
        call = self._all.call(before, rule)
        if call is None or not call[0].state.rules:
            return
        if rule.act is Act.NONE:
            size = len(rest.parts)
            if sum(it.callee is rule.callee and it.unsaid == size for it in callers) <= size:
                caller = Caller(call[1], call[0].state, size)
                yield rule, None, Point(call[0], (*callers, caller), rest, tests), None
        elif rule.act is Act.ATTACH:
            yield rule, None, Point(before, callers, self._without(rest, rest.values[rule.need][""]), tests), call
        elif not any(rule.arc.action.value in it.caller.holds | it.caller.gaps for it, _, _ in callers):
            yield rule, None, point, call

    def _choices(self, rule: Rule, rest: Rest) -> Iterator[tuple[Entry | None, Rest]]:
        """The words of an arc that is not a push, each with the parts that it leaves."""
        if not rule.need:
            if rule.kind is not Kind.WORD:
                yield None, rest
            elif rule.words:
                yield from [(entry, rest) for entries in rule.words.spoken.values() for entry in entries]
            return
        action = rule.arc.action
        for value, index in rest.values[rule.need].items():
            if rule.kind is Kind.WORD and isinstance(value, str):
                yield from [(entry, self._without(rest, index)) for entry in self._words(rule, value)]
            elif action.route in value if isinstance(value, tuple) else rule.act is Act.GAP or value == action.value:
                yield None, self._without(rest, index)

    def _words(self, rule: Rule, value: str) -> list[Entry]:
        if rule.words:
            spoken = rule.words.spoken
            return spoken.get(value, []) + (spoken.get("", []) if value == rule.arc.action.value else [])
        opening = rule.arc.open_value
        if opening and (word := value_word(opening, value, self._spelling)):
            return [Entry(word, self._spelling.word_keys(word.text))]
        return []


class _Gate:
    """Decides which runs are extended. They come best first within each number of parts left."""

    def __init__(self, keep: int, beam: int, parts: int) -> None:
        self._keep = keep
        self._most_points, self._most_rests = _POINTS_PER_BEAM * beam, 1 + _PARTS_PER_BEAM * beam // (parts + 1)
        self._size = -1
        self._points: dict[Point, list[tuple[int, Texts]]] = {}
        self._rests: set[Rest] = set()
        self.cut = False

    def admits(self, point: Point, run: Run) -> bool:
        if len(point.rest.parts) != self._size:
            self._size, self._points, self._rests = len(point.rest.parts), {}, set()
        earlier = self._points.get(point)
        if earlier is None:
            crowded = len(self._rests) == self._most_rests and point.rest not in self._rests
            if crowded or len(self._points) == self._most_points:
                self.cut = True
                return False
            self._rests.add(point.rest)
            self._points[point] = [_order(run)]
            return True
        # A better run comes late only by a positive weight, and round a cycle such runs would never stop coming.
        better = {texts for cost, texts in earlier if (cost, texts) <= _order(run)}
        if run.texts in better or len(better) >= self._keep or len(earlier) > 2 * self._keep + 4:
            return False
        earlier.append(_order(run))
        return True


def _is_hopeful(rule: Rule, needs: int, beyond: int) -> bool:
    """Whether the arc and the next have something to say, and all the rest can be said after them or by a caller."""
    target = rule.target
    if rule.need & ~needs or (target.next and not target.next & needs):
        return False
    inside = rule.callee.meets if rule.callee and rule.act is Act.NONE else 0
    return not needs & ~(rule.need | inside | target.meets | beyond)


def _order(run: Run) -> tuple[int, Texts]:
    return run.cost, run.texts


def _extended(run: Run, rule: Rule, entry: Entry | None) -> Run:
    """Each text costs a trifle, so that a tie goes to the shorter sentence and then to the first in the alphabet."""
    cost, texts = run.cost + rule.cost, run.texts
    if entry:
        cost += rule.cost_of(entry)
        if entry.keys:
            cost, texts = cost + 1, (*texts, entry.word.text)
    return Run(cost, texts, Trail(run.trail, rule, entry), run.names or rule.act is Act.CONCEPT)

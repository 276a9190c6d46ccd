"""The ways to lay out each phrase under a grammar with tests: which slots it has, and in which order.

Children are laid out first, since their shape may decide their place: an adjective stands before the noun, and the
same concept as a relative clause after it.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.atn.choices import NO, SURE, YES
from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import Decider, Decision, Outcome
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.casting import Cast
from arcspeak_server.atn.generate.walking import walk
from arcspeak_server.atn.phrases import (
    IN_PLACE,
    LED,
    UNSAID,
    Holder,
    Item,
    Phrase,
    child_slot,
    is_led,
    order_register,
)

DOUBT = 40.0
"""The cost of a choice that is not settled: more than any order of mention is worth."""

ROLES_SWAPPED, LIKES_SWAPPED = 8.0, 3.0
"""The cost of saying two children against the order of mention: in different roles, and in the same."""

MOST_TRIED = 64
"""For one phrase: the sets of its children's shapes that are tried, and the orders of its items."""

_GUESS = Outcome(0.01, 5.0)
"""Of an order that other tests force against one that is sure."""

_cost = itemgetter(0)


class Layout(NamedTuple):
    cost: float
    registers: dict[str, str]
    items: list[Item]
    arcs: Sequence[tuple[Rule, int]]
    """The phrase's path through its network: each arc, with the position of the item that it takes, or -1."""
    below: tuple[tuple[Phrase, "Layout"], ...]
    passed: tuple[Passed, ...]
    penalty: float = 0.0
    """The part of the cost that is for doubts and for the order of mention, and no part of a score."""


def cost_of_doubt(outcome: Outcome) -> float:
    return DOUBT * (outcome.belief < SURE)


class Arranger:
    def __init__(
        self, choosers: Mapping[str, Chooser], cast: Cast, ranks: Sequence[int] | None, keep: int, effort: Effort
    ) -> None:
        self._choosers, self._cast, self._ranks, self._keep, self._effort = choosers, cast, ranks, keep, effort
        self._layouts: dict[Phrase, list[list[Layout]]] = {}
        """For each phrase, its best layouts for each shape of its own."""

    def layouts(self) -> list[Layout]:
        """Of the whole sentence, best first."""
        top = self._cast.phrases[0]
        for phrase in reversed(top.walk()):
            shapes: dict[tuple[str, ...], list[Layout]] = {}
            for layout in self._lay_out(phrase):
                shapes.setdefault(tuple([slot for slot, _ in layout.items]), []).append(layout)
            if not shapes:
                raise self._cast.misfit(phrase.node)
            ranked = [sorted(layouts, key=_cost)[: self._keep] for layouts in shapes.values()]
            self._layouts[phrase] = sorted(ranked, key=lambda layouts: layouts[0].cost)
        return sorted([layout for layouts in self._layouts[top] for layout in layouts], key=_cost)

    def _lay_out(self, phrase: Phrase) -> Iterator[Layout]:
        chooser, given = self._choosers[phrase.network], phrase.registers
        start = Layout(0.0, given, [], (), (), ())
        for check in chooser.role_checks(phrase):
            start = _passing(start, check, _decide(check))
        placings = [(IN_PLACE, start)]
        if chooser.placing and phrase.parent:
            check = Check(Topic.PLACING, (), chooser.placing, (phrase, None, None), given.get("placing", IN_PLACE))
            decision = _decide(check)
            values = [check.value] if check.value else [it for it in decision.best if it in (IN_PLACE, UNSAID)]
            placings = [(it, _passing(start, check._replace(value=it), decision)) for it in values or [IN_PLACE]]
        for placing, layout in placings:
            if placing != UNSAID:
                yield from self._spoken(chooser, phrase, layout)
            elif not phrase.children:
                yield layout._replace(registers={**given, "placing": UNSAID})

    def _spoken(self, chooser: Chooser, phrase: Phrase, start: Layout) -> Iterator[Layout]:
        held = self._cast.held.get(phrase, [])
        children = [(child_slot(it.link), it) for it in phrase.children if it not in self._cast.gaps] + held
        for shapes in islice(product(*[self._layouts[child] for _, child in children]), MOST_TRIED):
            said = []
            for (slot, child), layouts in zip(children, shapes, strict=True):
                child.registers = layouts[0].registers
                if child.registers.get("placing") != UNSAID:
                    said.append(Item(slot, child))
            for chosen in self._slots(chooser, phrase, start):
                for layout in self._orders(chooser, phrase, chosen, [*chosen.items, *said]):
                    yield from self._with_children(layout, [child for _, child in children], shapes)

    def _slots(self, chooser: Chooser, phrase: Phrase, start: Layout) -> list[Layout]:
        phrase.registers = start.registers
        leads = [{}, {f"says {LED}": YES}][: 1 + phrase.is_gapped]  # the order will show which was right
        layouts = [start._replace(registers=start.registers | lead) for lead in leads]
        alone = phrase, None, None
        for slot, decider in list(chooser.applicable(phrase)):
            following = []
            self._effort.spend(len(layouts))
            for layout in layouts:
                phrase.registers = layout.registers
                decision = decider.judge(alone)
                for value in decision.best:
                    found = layout
                    if decision.outcomes[value] != (1.0, 0.0):
                        found = _passing(layout, Check(Topic.PRESENCE, (slot,), decider, alone, value), decision)
                    if value:
                        items = [*found.items, Item(slot, Holder({}))]
                        found = found._replace(registers={**found.registers, f"says {slot}": YES}, items=items)
                    following.append(found)
            layouts = sorted(following, key=_cost)[:MOST_TRIED] if len(following) > MOST_TRIED else following
        return layouts

    def _orders(self, chooser: Chooser, phrase: Phrase, chosen: Layout, items: list[Item]) -> Iterator[Layout]:
        if not items:
            return
        if self._ranks:
            ranks = self._ranks
            items.sort(key=lambda it: ranks[it.filler.node] if isinstance(it.filler, Phrase) else -1)
        for order in _sequences(chooser, phrase, chosen.registers, items, self._effort):
            ordered = [items[index] for index in order]
            if phrase.is_gapped and is_led([slot for slot, _ in ordered]) != (f"says {LED}" in chosen.registers):
                continue
            arcs = walk(chooser, self._cast, phrase, ordered)
            if arcs is None:
                continue
            phrase.registers = dict(chosen.registers)
            phrase.arrange(ordered)
            swaps = self._swaps(ordered) if self._ranks else 0.0
            layout = Layout(
                chosen.cost + swaps, phrase.registers, ordered, arcs, (), chosen.passed, chosen.penalty + swaps
            )
            for check in chooser.order_checks(phrase):
                layout = _passing(layout, check, _decide(check))
            yield layout

    def _swaps(self, items: list[Item]) -> float:
        ranks = self._ranks
        assert ranks
        children = [it for _, it in items if isinstance(it, Phrase) and ranks[it.node] < len(ranks)]
        return sum(
            LIKES_SWAPPED if one.link == other.link else ROLES_SWAPPED
            for one, other in combinations(children, 2)
            if ranks[one.node] > ranks[other.node]
        )

    def _with_children(self, layout: Layout, children: list[Phrase], shapes: Sequence[list[Layout]]) -> list[Layout]:
        layouts = [layout]
        for child, options in zip(children, shapes, strict=True):
            layouts = [
                it._replace(cost=it.cost + own.cost, below=(*it.below, (child, own)), penalty=it.penalty + own.penalty)
                for rank, it in enumerate(layouts, 1)
                for own in options[: self._keep // rank]
            ]
            if len(layouts) > 1:
                self._effort.spend(len(layouts))
                layouts = sorted(layouts, key=_cost)[: self._keep]
        return layouts


def _decide(check: Check) -> Decision:
    return check.decider.judge(check.holders)


def _passing(layout: Layout, check: Check, decision: Decision) -> Layout:
    outcome = check.outcome(decision) or _GUESS
    passed = (*layout.passed, Passed(check, decision, outcome.belief)) if outcome.belief < 1 else layout.passed
    doubt = cost_of_doubt(outcome)
    return layout._replace(cost=layout.cost + outcome.cost + doubt, passed=passed, penalty=layout.penalty + doubt)


_Precedence = tuple[int, ...]
"""For each item, a bit for each that must come after it."""


def _with(after: _Precedence, first: int, second: int) -> _Precedence:
    later = after[second] | 1 << second
    return tuple([mask | later if index == first or mask >> first & 1 else mask for index, mask in enumerate(after)])


def _fixed(chooser: Chooser, slots: tuple[str, ...]) -> tuple[_Precedence, list[tuple[int, int, Decider]]]:
    """What the tests that ask nothing say of these slots' order, and the other tests, in the order of asking."""
    after: _Precedence = (0,) * len(slots)
    ranks = {pair: rank for rank, pair in enumerate(chooser.order)}
    varying = []
    for one, other in combinations(range(len(slots)), 2):
        first, second = (one, other) if slots[one] <= slots[other] else (other, one)
        pair = slots[first], slots[second]
        decider = chooser.order.get(pair, chooser.unseen_order)
        settled = decider.constant.settled if decider.constant and pair[0] != pair[1] else []
        before, later = (first, second) if settled == [YES] else (second, first)
        if len(settled) == 1 and not after[later] >> before & 1:
            after = _with(after, before, later)
        else:
            varying.append((ranks.get(pair, len(ranks)), first, second, decider))
    return after, [it[1:] for it in sorted(varying, key=_cost)]


def _sequences(
    chooser: Chooser, phrase: Phrase, registers: dict[str, str], items: list[Item], effort: Effort
) -> list[tuple[int, ...]]:
    """The orders that the tests allow. The sure ones have their way first, and guesses fill what is left open."""
    slots = tuple([slot for slot, _ in items])
    fixed, varying = chooser.store.remembered(_fixed, chooser, slots)
    ways: list[tuple[_Precedence, dict[str, str], tuple[tuple[float, int, int], ...]]] = [(fixed, registers, ())]
    for first, second, decider in varying:
        following = []
        name = order_register(slots[first], slots[second])
        effort.spend(len(ways) * (1 + len(slots) // 4))
        for after, known, guesses in ways:
            if after[first] >> second & 1 or after[second] >> first & 1:
                following.append((after, {**known, name: YES if after[first] >> second & 1 else "no"}, guesses))
                continue
            phrase.registers = known
            beliefs = _beliefs(decider, phrase, items[first], items[second])
            sides = [(beliefs[0], first, second, YES), (beliefs[1], second, first, "no")]
            for _, before, later, value in [it for it in sides if it[0] >= SURE]:
                following.append((_with(after, before, later), {**known, name: value}, guesses))
            if max(beliefs) < SURE:
                belief, before, later, value = max(sides, key=_cost)
                following.append((after, {**known, name: value}, (*guesses, (-belief, before, later))))
        ways = following[:MOST_TRIED]
    orders = []
    for after, _, guesses in ways:
        for _, before, later in sorted(guesses):
            if not after[later] >> before & 1:
                after = _with(after, before, later)
        orders.append(tuple(sorted(range(len(slots)), key=lambda index: -after[index].bit_count())))
    return list(dict.fromkeys(orders))


def _beliefs(decider: Decider, phrase: Phrase, first: Item, second: Item) -> tuple[float, float]:
    """That the first comes before the second, and that it comes after. Two in one slot are asked about both ways."""

    def belief(one: Item, other: Item, value: str) -> float:
        outcome = decider.judge((phrase, one.filler, other.filler)).of(value)
        return outcome.belief if outcome else 0.0

    return belief(first, second, YES), belief(second, first, YES) if first.slot == second.slot else belief(
        first, second, NO
    )

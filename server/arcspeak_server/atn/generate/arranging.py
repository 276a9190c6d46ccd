"""The ways to lay out each phrase under a grammar with tests: which slots it has, and in which order.

Children are laid out first, since their shape may decide their place: an adjective stands before the noun, and the
same concept as a relative clause after it.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice, product
from operator import attrgetter, itemgetter
from typing import Final

from arcspeak_server.atn.choices import NO, SURE, YES
from arcspeak_server.atn.compiled.choosers import IMPLIED, Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import Decider, Decision, Outcome
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.casting import Cast
from arcspeak_server.atn.generate.walking import Path, walk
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

GUESS: Final = Outcome(0.01, 5.0)
"""Of a word for which the test offers nothing, or an order that other tests force against one that is sure."""

_cost: Final = attrgetter("cost")


class Layout:
    """One way to say a phrase, as far as it has been chosen."""

    __slots__ = ("arcs", "below", "cost", "items", "passed", "penalty", "registers")

    def __init__(self, registers: dict[str, str], items: list[Item]) -> None:
        self.registers, self.items = registers, items
        self.cost = 0.0
        self.penalty = 0.0
        """The part of the cost that is for doubts and for the order of mention, and no part of a score."""
        self.arcs: Path = ()
        self.below: tuple[tuple[Phrase, Layout], ...] = ()
        self.passed: tuple[Passed, ...] = ()

    def but(self, registers: dict[str, str], items: list[Item]) -> "Layout":
        other = Layout(registers, items)
        other.cost, other.penalty, other.passed = self.cost, self.penalty, self.passed
        other.arcs, other.below = self.arcs, self.below
        return other

    def copy(self) -> "Layout":
        return self.but(self.registers.copy(), self.items.copy())

    def take(self, check: Check, decision: Decision) -> None:
        """Count the outcome that the check needs."""
        outcome = check.outcome(decision) or GUESS
        if outcome.belief < 1:
            self.passed += (Passed(check, decision, outcome.belief),)
        doubt = cost_of_doubt(outcome)
        self.cost, self.penalty = self.cost + outcome.cost + doubt, self.penalty + doubt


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
            found = self._lay_out(phrase)
            if not found:
                raise self._cast.misfit(phrase.node)
            self._layouts[phrase] = self._by_shape(found) if len(found) > 1 else [found]
        return sorted([layout for layouts in self._layouts[top] for layout in layouts], key=_cost)

    def _by_shape(self, found: list[Layout]) -> list[list[Layout]]:
        shapes: dict[tuple[str, ...], list[Layout]] = {}
        for layout in found:
            shapes.setdefault(tuple([slot for slot, _ in layout.items]), []).append(layout)
        ranked = [sorted(layouts, key=_cost)[: self._keep] for layouts in shapes.values()]
        return sorted(ranked, key=lambda layouts: layouts[0].cost)

    def _lay_out(self, phrase: Phrase) -> list[Layout]:
        chooser, given = self._choosers[phrase.network], phrase.registers
        start = Layout(given, [])
        for check in chooser.role_checks(phrase):
            start.take(check, check.decider.judge(check.holders))
        if not (chooser.placing and phrase.parent):
            return self._spoken(chooser, phrase, start)
        found, alone = [], (phrase, None, None)
        decision, held = chooser.placing.judge(alone), given.get("placing")
        for placing in [held] if held else [it for it in decision.best if it in (IN_PLACE, UNSAID)] or [IN_PLACE]:
            layout = start.but({**given, "placing": UNSAID} if placing == UNSAID else given, [])
            layout.take(Check(Topic.PLACING, (), chooser.placing, alone, placing), decision)
            if placing != UNSAID:
                found += self._spoken(chooser, phrase, layout)
            elif not phrase.children:
                found.append(layout)
        return found

    def _spoken(self, chooser: Chooser, phrase: Phrase, start: Layout) -> list[Layout]:
        slots = [(child_slot(it.link), it) for it in phrase.children if it not in self._cast.gaps]
        slots += self._cast.held.get(phrase, [])
        children, found = [child for _, child in slots], []
        for shapes in islice(product(*[self._layouts[child] for child in children]), MOST_TRIED):
            said = []
            for at, (slot, child) in enumerate(slots):
                child.registers = shapes[at][0].registers
                if child.registers.get("placing") != UNSAID:
                    said.append(Item(slot, child))
            for chosen in self._slots(chooser, phrase, start):
                for layout in self._orders(chooser, phrase, chosen, chosen.items + said):
                    found += self._with_children(layout, children, shapes)
        return found

    def _slots(self, chooser: Chooser, phrase: Phrase, start: Layout) -> list[Layout]:
        phrase.registers = start.registers
        layouts, alone = [start.copy()], (phrase, None, None)
        if phrase.is_gapped:  # the order will show which was right
            layouts.append(start.but({**start.registers, f"says {LED}": YES}, []))
        for slot, decider in chooser.applicable(phrase):
            following = []
            self._effort.spend(len(layouts))
            for layout in layouts:
                phrase.registers = layout.registers
                decision = decider.judge(alone)
                for value in decision.best:
                    found = layout.copy() if len(decision.best) > 1 else layout
                    if decision.outcomes[value] != IMPLIED:
                        found.take(Check(Topic.PRESENCE, (slot,), decider, alone, value), decision)
                    if value:
                        found.registers[f"says {slot}"] = YES
                        found.items.append(Item(slot, Holder({})))
                    following.append(found)
            layouts = sorted(following, key=_cost)[:MOST_TRIED] if len(following) > MOST_TRIED else following
        return layouts

    def _orders(self, chooser: Chooser, phrase: Phrase, chosen: Layout, items: list[Item]) -> list[Layout]:
        if self._ranks:
            ranks = self._ranks
            items.sort(key=lambda it: ranks[it.filler.node] if isinstance(it.filler, Phrase) else -1)
        found = []
        for order in _sequences(chooser, phrase, chosen.registers, items, self._effort) if items else []:
            ordered = [items[index] for index in order]
            if phrase.is_gapped and is_led([slot for slot, _ in ordered]) != (f"says {LED}" in chosen.registers):
                continue
            arcs = walk(chooser, self._cast, phrase, ordered)
            if arcs is None:
                continue
            phrase.registers = chosen.registers.copy()
            phrase.arrange(ordered)
            layout = chosen.but(phrase.registers, ordered)
            swaps = self._swaps(ordered) if self._ranks else 0.0
            layout.arcs, layout.cost, layout.penalty = arcs, layout.cost + swaps, layout.penalty + swaps
            for check in chooser.order_checks(phrase) if len(items) > 1 else []:
                layout.take(check, check.decider.judge(check.holders))
            found.append(layout)
        return found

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
        for at, child in enumerate(children):
            longer = []
            for rank, it in enumerate(layouts, 1):
                for own in shapes[at][: self._keep // rank]:
                    both = it.but(it.registers, it.items)
                    both.cost, both.penalty = it.cost + own.cost, it.penalty + own.penalty
                    both.below += ((child, own),)
                    longer.append(both)
            if len(layouts := longer) > 1:
                self._effort.spend(len(layouts))
                layouts = sorted(layouts, key=_cost)[: self._keep]
        return layouts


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
    return after, [it[1:] for it in sorted(varying, key=itemgetter(0))]


@lru_cache(maxsize=1024)
def _order(after: _Precedence) -> tuple[int, ...]:
    return tuple(sorted(range(len(after)), key=lambda index: -after[index].bit_count()))


def _sequences(
    chooser: Chooser, phrase: Phrase, registers: dict[str, str], items: list[Item], effort: Effort
) -> list[tuple[int, ...]]:
    """The orders that the tests allow. The sure ones have their way first, and guesses fill what is left open."""
    slots = tuple([slot for slot, _ in items])
    fixed, varying = chooser.store.remembered(_fixed, chooser, slots)
    if not varying:
        return [_order(fixed)]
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
                belief, before, later, value = max(sides, key=itemgetter(0))
                following.append((after, {**known, name: value}, (*guesses, (-belief, before, later))))
        ways = following[:MOST_TRIED]
    orders = []
    for after, _, guesses in ways:
        for _, before, later in sorted(guesses):
            if not after[later] >> before & 1:
                after = _with(after, before, later)
        orders.append(_order(after))
    return list(dict.fromkeys(orders))


def _beliefs(decider: Decider, phrase: Phrase, first: Item, second: Item) -> tuple[float, float]:
    """That the first comes before the second, and that it comes after. Two in one slot are asked about both ways."""
    decision = decider.judge((phrase, first.filler, second.filler))
    before, after = decision.of(YES), decision.of(NO)
    if first.slot == second.slot:
        after = decider.judge((phrase, second.filler, first.filler)).of(YES)
    return before.belief if before else 0.0, after.belief if after else 0.0

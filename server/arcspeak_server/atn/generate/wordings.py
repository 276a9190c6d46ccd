"""The search for a whole meaning's best wordings: which child goes in which slot, and which descendant is held.

Each node is searched once for each slot that calls for it, and gives its best wordings for each way of ending. The
search is exact but for a node with many children, where a beam keeps it about linear.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, product
from operator import attrgetter

from arcspeak_server.atn.compiled.plans import Ending, Goal, Parts, Plan, Planner, Slot, Texts
from arcspeak_server.atn.compiled.states import CONCEPT
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.mentions import Mentions
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.routes import Routes
from arcspeak_server.meaning import Link, Meaning, Tree


class Wording:
    """A node's words so far. Unless it is blank, it is an earlier one carried on by a plan, and perhaps by a child."""

    __slots__ = ("cost", "making", "named", "texts")

    def __init__(self, cost: int, texts: Texts, named: tuple[int, ...], making: "Making | None") -> None:
        self.cost, self.texts, self.making = cost, texts, making
        self.named = named
        """The nodes that it names, in order."""


Making = tuple[Wording, Plan, int, Wording]
"""The earlier wording, the plan, the child or else -1, and the child's wording."""

Displaced = frozenset[tuple[str, int]]
"""The holds that lack their gaps and the gaps that lack their holds, each with its node."""

Option = tuple[Ending, Displaced, int, list[Wording]]
"""A way to fill a slot: how the call ends, the node that it says, and the best wordings."""

_Place = tuple[Goal, int, Displaced]
"""The number has a bit for each child that is unsaid."""

_Frontier = dict[_Place, list[Wording]]

NARROWEST_BEAM = 48
"""Places kept after each child at the first attempt. More would miss the best wording of a wide node less often."""

FEW_CHILDREN = 4
"""Every order is tried of up to so many children in one role. Each more would double the work."""

_BLANK = [Wording(0, (), (), None)]
_SETTLED: Displaced = frozenset()
_STEPS = 3

_order = attrgetter("cost", "texts")


class Search:
    def __init__(
        self, planner: Planner, meaning: Meaning, tree: Tree, mention: Sequence[int], keep: int, effort: Effort
    ) -> None:
        self._planner, self._concepts, self._tree, self._keep, self._effort = (
            planner,
            meaning.concepts,
            tree,
            keep,
            effort,
        )
        self._mentions = Mentions(tree, mention) if mention else None
        self._routes = Routes(tree) if len(meaning.edges) >= len(meaning.concepts) else None
        self.options: dict[tuple[int, Slot], list[Option]] = {}
        self._crowds: dict[tuple[int, Slot], list[_Crowd]] = {}
        self.cut = False
        """Whether a wider beam would have tried more."""

    def run(self) -> list[Wording]:
        top = self._planner.top
        stack = [self._fill(-1, top)]
        while stack:
            if wanted := next(stack[-1], None):
                stack.append(self._fill(*wanted))
            else:
                stack.pop()
        found = []
        for (_, tests), displaced, _, wordings in self.options[-1, top]:
            if not displaced and not tests & self._planner.fails_at_end:
                found += wordings
        return self._best(found) if len(found) > 1 else found

    def fillers(self, parent: int, slot: Slot) -> list[int]:
        """The nodes that a slot may be called for. The top's parent is -1."""
        if parent < 0:
            return [0]
        children, wanted = self._tree.children, slot.link
        if wanted:
            return [child for link, child in children[parent] if link == wanted]
        below = [parent]
        for node in below:
            below += [child for _, child in children[node]]
        return below[1:]

    def parts(self, node: int) -> Parts:
        tree = self._tree
        return (
            (CONCEPT, self._concepts[node]),
            *[((Act.ATTRIBUTE, Link(role)), value) for role, value in sorted(tree.attributes[node])],
            *[((Act.ATTACH, link), "") for link, _ in sorted(tree.children[node])],
            *[((Act.SHARE, link), routes) for link, routes in self._shares(node)],
        )

    def _shares(self, node: int) -> list[tuple[Link, tuple[tuple[Link, ...], ...]]]:
        routes, known = self._routes, self._planner.routes
        return sorted(
            (link, tuple(sorted(route for route in known if routes and routes.follow(node, route) == other)))
            for link, other in self._tree.shares[node]
        )

    def _start(self, node: int, slot: Slot) -> _Place:
        tree = self._tree
        parts: list[Hashable] = [self._concepts[node], *tree.attributes[node]]
        unsaid = 0
        for link, child in tree.children[node]:
            parts.append(link)
            unsaid |= 1 << child
        if tree.shares[node]:
            parts += self._shares(node)
        goal = slot.goals.get(outline := tuple(parts))
        if goal is None:
            goal = slot.goals[outline] = self._planner.start(slot, self.parts(node))
        return goal, unsaid, _SETTLED

    def _fill(self, parent: int, slot: Slot) -> Iterator[tuple[int, Slot]]:
        """Find the slot's options, yielding each slot below whose options are needed first."""
        planner, known = self._planner, self.options
        options: list[Option] = []
        for node in self.fillers(parent, slot):
            frontier: _Frontier = {self._start(node, slot): _BLANK}
            ends: dict[tuple[Ending, Displaced], list[Wording]] = {}
            while frontier:
                following: _Frontier = {}
                for place, wordings in frontier.items():
                    goal = place[0]
                    if len(wordings) > 1:
                        wordings = self._best(wordings)
                    for plan in goal.plans or planner.plans(goal, self._effort):
                        if plan.ending:
                            self._join(ends.setdefault((plan.ending, place[2]), []), wordings, plan, node)
                            continue
                        if plan.slot and (node, plan.slot) not in known:
                            yield node, plan.slot
                        self._follow(following, node, place, wordings, plan)
                    self.cut |= goal.cut
                frontier = self._narrowed(following) if len(following) > planner.beam else following
            for (ending, displaced), wordings in ends.items():
                options.append((ending, displaced, node, self._best(wordings) if len(wordings) > 1 else wordings))
        if len(options) > FEW_CHILDREN and slot.link and len({option[2] for option in options}) > FEW_CHILDREN:
            self._crowds[parent, slot] = self._gather(options)
        known[parent, slot] = options

    def _follow(self, following: _Frontier, node: int, place: _Place, wordings: list[Wording], plan: Plan) -> None:
        """Go on by each child that can fill the plan's slot or gap, or each descendant that it can hold."""
        _, unsaid, displaced = place
        slot = plan.slot
        fillers: Sequence[tuple[Ending | None, Displaced, int, list[Wording]]]
        fillers = self.options[node, slot] if slot else self._gaps(node, plan)
        if self._crowds and slot and (crowds := self._crowds.get((node, slot))):
            fillers = self._foremost(crowds, unsaid)
        self._effort.spend(_STEPS * (1 + len(fillers)))
        for ending, more, child, below in fillers:
            left, cost = unsaid, 0
            if slot and not slot.link:
                more ^= {(plan.name, child)}
            elif unsaid >> child & 1:
                left ^= 1 << child
                cost = self._mentions.cost(child, left) if self._mentions and left else 0
            else:
                continue
            after = plan.onward[ending] if ending in plan.onward else self._planner.onward(plan, ending)
            both = displaced ^ more if more else displaced
            if after and not (more and len(dict(both)) < len(both)):
                self._join(following.setdefault((after, left, both), []), wordings, plan, node, child, below, cost)

    def _join(
        self,
        found: list[Wording],
        before: list[Wording],
        plan: Plan,
        node: int,
        child: int = -1,
        below: list[Wording] = _BLANK,
        more: int = 0,
    ) -> None:
        for one, other in [(before[0], below[0])] if self._keep == 1 else self._pairs(before, plan.texts, below):
            cost, texts = one.cost + plan.cost + more + other.cost, one.texts + plan.texts + other.texts
            named = (*one.named, node, *other.named) if plan.names else one.named + other.named
            found.append(Wording(cost, texts, named, (one, plan, child, other)))

    def _pairs(self, before: list[Wording], between: Texts, below: list[Wording]) -> list[tuple[Wording, Wording]]:
        """Those that could be among the best: i × j are no worse than the ith with the jth, unless some sound alike."""
        pairs = [(one, other) for rank, one in enumerate(before, 1) for other in below[: self._keep // rank]]
        if len(pairs) < len(before) * len(below) and len({a.texts + between + b.texts for a, b in pairs}) < len(pairs):
            pairs = list(product(before, below))
        self._effort.spend(len(pairs))
        return pairs

    def _gather(self, options: list[Option]) -> list["_Crowd"]:
        """Those mentioned first come first, and then the alphabet decides."""
        alike: dict[tuple[Ending, Displaced], list[Option]] = {}
        for option in sorted(
            options, key=lambda it: (self._mentions.ranks[it[2]] if self._mentions else 0, it[3][0].texts)
        ):
            alike.setdefault(option[:2], []).append(option)
        return [_Crowd(group) for group in alike.values()]

    def _best(self, wordings: list[Wording]) -> list[Wording]:
        if self._keep == 1:
            return [min(wordings, key=_order)]
        distinct: dict[Texts, Wording] = {}
        for wording in sorted(wordings, key=_order):
            if len(distinct) < self._keep:
                distinct.setdefault(wording.texts, wording)
        return list(distinct.values())

    def _gaps(self, node: int, plan: Plan) -> list[tuple[None, Displaced, int, list[Wording]]]:
        children = [child for link, child in self._tree.children[node] if link == plan.link]
        return [(None, frozenset([(plan.name, child)]), child, _BLANK) for child in children]

    def _foremost(self, crowds: list["_Crowd"], unsaid: int) -> list[Option]:
        breadth = self._planner.beam // NARROWEST_BEAM + (self._keep > 1)
        chosen: list[Option] = []
        for crowd in crowds:
            self.cut |= crowd.add_foremost(chosen, unsaid, breadth)
        return chosen

    def _narrowed(self, frontier: _Frontier) -> _Frontier:
        self.cut = True
        ranked = sorted(frontier.items(), key=lambda entry: min(map(_order, entry[1])))
        return dict(ranked[: self._planner.beam])


class _Crowd:
    """Many children that fill one slot and end alike, of which only the first few that sound different are tried."""

    def __init__(self, options: list[Option]) -> None:
        twins: dict[Texts, int] = defaultdict(int)
        for _, _, child, wordings in options:
            twins[wordings[0].texts] |= 1 << child
        self._members = [(option, twins[option[3][0].texts]) for option in options]
        self._so_far = list(accumulate([1 << option[2] for option in options]))

    def add_foremost(self, chosen: list[Option], unsaid: int, breadth: int) -> bool:
        """Also says whether any was left out."""
        unsaid &= self._so_far[-1]
        while unsaid and breadth:
            option, twins = self._members[bisect_left(self._so_far, 1, key=unsaid.__and__)]
            chosen.append(option)
            unsaid &= ~twins
            breadth -= 1
        return bool(unsaid)

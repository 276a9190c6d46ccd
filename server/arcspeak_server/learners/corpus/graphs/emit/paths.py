"""The arcs of one network. They allow every order of its slots that the tests might, and leave the choice to those.

A state stands for the last slot said, and for whether the head has been. What has no word comes last: a silent head,
then a gap, then shared nodes, then nodes that are left unsaid.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations

from arcspeak_server.atn.networks import Act, Action, Arc, Kind
from arcspeak_server.atn.phrases import AT_TOP, HEAD, IN_PLACE, MODIFIER, UNSAID, held_slot, is_child_slot
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link

CITED = 3
"""The lessons that an arc names."""

_Place = tuple[str, bool]
"""The last slot said, and whether the head has been."""

_START = "", False
_Silent = tuple[Action, str]
"""With the network of an unsaid node."""


class Uses:
    """What the lessons show of one network."""

    def __init__(self) -> None:
        self.sequences: Counter[tuple[str, ...]] = Counter()
        self.steps: dict[tuple[_Place, str], list[int]] = defaultdict(list)
        """The lessons in which a slot follows a place."""
        self.calls: dict[str, set[tuple[Action, str]]] = defaultdict(set)
        """By slot, each action with the network that it calls."""
        self.silent_heads: set[str] = set()
        self.gaps: set[Action] = set()
        self.shares: set[tuple[_Silent, ...]] = set()
        self.unsaid: set[tuple[_Silent, ...]] = set()


def uses_of(brackets: Brackets) -> dict[str, Uses]:
    networks: dict[str, Uses] = defaultdict(Uses)
    for number, lesson in enumerate(brackets.lessons):
        for node in range(len(lesson.phrases)):
            if lesson.phrases[node]:
                _note(networks[lesson.sample.nodes[node].network], lesson, node, number)
    for name, uses in networks.items():
        _widen(name, uses, networks)
    return dict(sorted(networks.items()))


def _note(uses: Uses, lesson: Bracketed, number: int, position: int) -> None:
    nodes, pieces = lesson.sample.nodes, lesson.phrases[number]
    node, slots = nodes[number], tuple(piece.slot for piece in pieces)
    uses.sequences[slots] += 1
    place = _START
    for piece in pieces:
        uses.steps[place, piece.slot].append(position)
        place = piece.slot, place[1] or piece.slot == HEAD
        if piece.node >= 0:
            held = Action(Act.HOLD, value=piece.slot.removeprefix(held_slot("")))
            action = Action(Act.ATTACH, nodes[piece.node].link) if is_child_slot(piece.slot) else held
            uses.calls[piece.slot].add((action, nodes[piece.node].network))
    uses.steps[place, ""].append(position)
    if HEAD not in slots:
        uses.silent_heads.add(node.concept)
    holds = {it.node: it.slot.removeprefix(held_slot("")) for own in lesson.phrases for it in own if it.node >= 0}
    unsaid = []
    for child in node.children:
        if lesson.placings[child] == UNSAID:
            unsaid.append((Action(Act.IMPLY, nodes[child].link, nodes[child].concept), nodes[child].network))
        elif lesson.placings[child] != IN_PLACE:
            uses.gaps.add(Action(Act.GAP, nodes[child].link, holds[child]))
    uses.unsaid.add(tuple(sorted(unsaid)))
    uses.shares.add(tuple(sorted((Action(Act.SHARE, link, route=route), "") for link, route in node.shares)))


def _widen(name: str, uses: Uses, networks: Mapping[str, Uses]) -> None:
    """A relative clause that is met on two roles may be on any, and so may a gap for what the top holds."""
    callees = {callee for _, callee in uses.calls.get(MODIFIER, ())}
    for callee in callees if len(uses.calls.get(MODIFIER, ())) > 1 else ():
        uses.calls[MODIFIER] |= {
            (Action(Act.ATTACH, Link(it.role, True)), callee) for it in _roles(networks[callee], name)
        }
    if any(gap.value == AT_TOP for gap in uses.gaps):
        held = {callee for other in networks.values() for _, callee in other.calls.get(held_slot(AT_TOP), ())}
        uses.gaps |= {Action(Act.GAP, link, AT_TOP) for callee in held for link in _roles(uses, callee)}


def _roles(uses: Uses, callee: str) -> set[Link]:
    calls = [it for slot, own in uses.calls.items() if slot[0] == ">" for it in own]
    return {action.link for action, network in calls if network == callee}


class Paths:
    def __init__(self, name: str, uses: Uses, brackets: Brackets) -> None:
        self._name, self._uses, self._brackets = name, uses, brackets
        self._states: dict[Hashable, int] = {_START: 0}
        self._before = {pair for slots in uses.sequences for pair in combinations(slots, 2)}
        self._counts = Counter(slot for slots in uses.sequences.elements() for slot in set(slots))
        self._sides = {(slot, said) for (_, said), slot in uses.steps}
        self._headless = {slot for slots in uses.sequences if HEAD not in slots for slot in slots}

    def arcs(self) -> tuple[Arc, ...]:
        arcs: list[Arc] = []
        places = [_START]
        for place in places:
            for slot in sorted(self._counts):
                if self._may_follow(place, slot):
                    target = slot, place[1] or slot == HEAD
                    places += [target] * (target not in places)
                    arcs += self._taking(place, slot, target)
            if place[1]:
                arcs += self._endings(place)
            elif place[0] in self._headless:
                for concept in sorted(self._uses.silent_heads):
                    arcs.append(
                        Arc(
                            self._state(place),
                            Kind.JUMP,
                            self._state("named"),
                            action=Action(Act.CONCEPT, value=concept),
                        )
                    )
        return (*arcs, *(self._endings("named") if self._uses.silent_heads else ()), *self._silent_arcs())

    def _state(self, name: Hashable) -> int:
        return self._states.setdefault(name, len(self._states))

    def _may_follow(self, place: _Place, slot: str) -> bool:
        last, said = place
        if (slot, said) not in self._sides or (slot == HEAD and said):
            return False
        if any(it.startswith(held_slot("")) and it != held_slot(AT_TOP) for it in (last, slot)):
            return (place, slot) in self._uses.steps  # a node is held in just the ways that lessons show
        if not last or (last, slot) in self._before:
            return True
        expected = self._counts[last] * self._counts[slot] / self._uses.sequences.total()
        rivals = is_child_slot(last) and is_child_slot(slot) and expected >= SETTINGS.never_together
        return not (last == slot or (slot, last) in self._before or rivals)

    def _cited(self, place: Hashable, slot: str, arc: Arc) -> Arc:
        lessons = self._uses.steps.get((place, slot), [])  # type: ignore[arg-type]
        return replace(arc, support=len(lessons), lessons=tuple(dict.fromkeys(lessons))[:CITED])

    def _taking(self, place: _Place, slot: str, target: _Place) -> Iterator[Arc]:
        word = Arc(self._state(place), Kind.WORD, self._state(target), slot=slot)
        if slot in self._uses.calls:
            arcs = [
                replace(word, kind=Kind.PUSH, label=callee, action=action)
                for action, callee in sorted(self._uses.calls[slot])
            ]
        elif slot[0] == "=":
            how = self._brackets.open_values[self._name, slot[1:]]
            arcs = [replace(word, action=Action(Act.ATTRIBUTE, Link(slot[1:])), open_value=how)]
        else:
            arcs = [
                replace(
                    word, label=class_name(self._name, slot), action=Action(Act.CONCEPT if slot == HEAD else Act.NONE)
                )
            ]
        return (self._cited(place, slot, arc) for arc in arcs)

    def _stages(self) -> list[list[tuple[_Silent, ...]]]:
        gaps: list[tuple[_Silent, ...]] = [((gap, ""),) for gap in sorted(self._uses.gaps)]
        return [stage for stage in (gaps, sorted(self._uses.shares - {()}), sorted(self._uses.unsaid - {()})) if stage]

    def _endings(self, place: Hashable) -> Iterator[Arc]:
        yield self._cited(place, "", Arc(self._state(place), Kind.POP))
        if self._stages():
            yield Arc(self._state(place), Kind.JUMP, self._state(("silent", 0)))

    def _silent_arcs(self) -> Iterator[Arc]:
        """From each stage, the choices of every later one."""
        stages = self._stages()
        for done in range(len(stages) + 1):
            if done:
                yield Arc(self._state(("silent", done)), Kind.POP)
            for stage in range(done, len(stages)):
                for actions in stages[stage]:
                    states = [
                        ("silent", done),
                        *((done, actions, at) for at in range(1, len(actions))),
                        ("silent", stage + 1),
                    ]
                    for (action, network), source, target in zip(actions, states, states[1:], strict=False):
                        yield Arc(self._state(source), Kind.JUMP, self._state(target), network, action)


def class_name(network: str, slot: str) -> str:
    return f"{network} {slot}"

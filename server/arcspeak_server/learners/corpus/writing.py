"""Writes the model as an ATN.

Each automaton becomes a network, and one more for each kind of gap that it is called with. A network's state is the
automaton's, together with the gaps still to be left and the things met so far whose absence a register must record.
"""

from collections import ChainMap, Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from math import log
from typing import NamedTuple

from arcspeak_server.atn.networks import Act, Action, Arc, Atn, Kind, Word
from arcspeak_server.learners.corpus.copies import is_number
from arcspeak_server.learners.corpus.features import (
    CONCEPT,
    HOST,
    NONE,
    SLOT,
    UP,
    YES,
    About,
    Feature,
    Trait,
    tail_traits,
)
from arcspeak_server.learners.corpus.gaps import HELD
from arcspeak_server.learners.corpus.model import Model
from arcspeak_server.learners.corpus.open_values import open_values
from arcspeak_server.learners.corpus.paths import State, Transition, combinations
from arcspeak_server.learners.corpus.phrases import FILLED, ROOT, Gap, Is, Label, Tail, Use, value_role
from arcspeak_server.learners.corpus.registers import OTHER, Narrowing, frozen, narrowed
from arcspeak_server.learners.corpus.slots import slot_name
from arcspeak_server.learners.corpus.valency import Preference, preferences
from arcspeak_server.learners.corpus.word_classes import WordClasses
from arcspeak_server.learners.corpus.wording import beside, junction
from arcspeak_server.learners.editing import Names
from arcspeak_server.meaning import Link
from arcspeak_server.text import Spelling

START = "sentence"

UNSEEN_GAP = log(0.05)
"""The weight of a gap in a role that no lesson has one in."""

CITED = 3
"""Lessons named on each arc."""


class _Call(NamedTuple):
    group: str
    style: str
    gaps: tuple[Gap, ...] = ()
    entry: str | None = None
    """The role that the caller's node fills, for a modifier."""


class _Point(NamedTuple):
    """A state of a network."""

    state: State | Hashable
    """After the last item, the shape of the tail."""
    met: frozenset[Trait | str]
    gaps: tuple[Gap, ...]


class Writer:
    def __init__(self, model: Model, given: dict[str, dict[str, list[str]]], spelling: Spelling) -> None:
        self.model, self._spelling = model, spelling
        self.automata, self.gaps, self.plan = model.automata(), model.gaps(), model.questions()
        self.preferences = ChainMap(*map(preferences, self.automata.values()))
        self.openers = model.openers()
        self.openings = open_values(model.phrases, model.noisy, spelling)
        calls = [
            (group, label, use.group)
            for (group, _), automaton in self.automata.items()
            for label in dict.fromkeys(step.label for state in automaton.states for step in state.transitions)
            if label
            for label, use, _ in self.fillers(group, label)
        ]
        self.plan.complete(calls)
        for caller, label, called in calls:
            if any(it.trait.concept and it.trait.name == label.link.label for it in self.plan.needs[caller]):
                self.plan.ask([called], Feature((), CONCEPT), frozenset())
        self.classes = WordClasses(model.wordings, model.surfaces, self.plan, given)
        self._names: dict[_Call | Tail, str] = {}
        self._fresh = Names().fresh
        self._waiting: list[_Call] = []
        self._networks: dict[str, tuple[Arc, ...]] = {}

    def write(self) -> Atn:
        if not self.automata:
            return Atn(START, {START: ()}, {}, self._spelling)
        self.name(_Call(ROOT, ""))
        for call in self._waiting:
            self._networks[self._names[call]] = _Network(self, call).arcs()
        networks = _without_dead_ends(self._networks)
        used = {arc.label for arcs in networks.values() for arc in arcs if arc.kind is Kind.WORD}
        return Atn(
            START, networks, {n: words for n, words in self.classes.classes.items() if n in used}, self._spelling
        )

    def name(self, call: _Call) -> str:
        if call not in self._names:
            gaps = [f"{gap.role or 'held'}-gap" for gap in call.gaps]
            name = (
                START
                if call.group == ROOT
                else "/".join(filter(None, [f"{call.group.lstrip(':')}-phrase", call.style, *gaps]))
            )
            self._claim(call, name)
            self._waiting.append(call)
        return self._names[call]

    def silent_network(self, tail: Tail) -> str:
        if tail not in self._names:
            name = self._claim(tail, f"{tail_traits(tail)[CONCEPT]}-unsaid")
            self._networks[name] = tuple(self.tail_arcs(tail, 0, 1))
        return self._names[tail]

    def tail_arcs(self, tail: Tail, source: int, spare: int) -> Iterator[Arc]:
        """A chain from `source` to a pop, through new states from `spare` on."""
        for target, (action, below) in enumerate(tail, spare):
            label = self.silent_network(below) if below else ""
            yield Arc(source, Kind.PUSH if below else Kind.JUMP, target, label, action)
            source = target
        yield Arc(source, Kind.POP)

    def fillers(self, group: str, label: Label) -> list[tuple[Label, Use, float]]:
        """What a slot calls, with weights. Clauses with gaps in several places may have one in any role."""
        counts = self.model.slots.fillers(group, label)
        found = [(label, use, log(count / counts.total())) for use, count in counts.items()]
        use = label.use
        if use and use.gap and use.gap.act is Act.ATTACH:
            seen = self.gaps[use.group, Act.ATTACH]
            roles = [role for role, _ in seen.most_common()]
            if not all(first for _, first in seen) and roles[0][0] == label.link.role:
                found += [
                    (label._replace(link=Link(role, True)), use._replace(gap=Gap(Act.ATTACH, role)), UNSEEN_GAP)
                    for role in self.model.slots.roles(use.group, group)
                    if not any(role == other for other, _ in roles)
                ]
        return found

    def _claim(self, key: _Call | Tail, name: str) -> str:
        self._names[key] = self._fresh(name)
        return self._names[key]


class _Network:
    def __init__(self, writer: Writer, call: _Call) -> None:
        self._writer, self._call, self._plan = writer, call, writer.plan
        self._automaton = writer.automata[call.group, call.style]
        needs = self._plan.needs[call.group]
        self._watched = {feature.route[0] if feature.route else feature.trait for feature in needs}
        self._points = [_Point(self._automaton.start, self._meet(frozenset(), call.entry), call.gaps)]
        self._numbers: dict[Hashable, int] = {self._points[0]: 0}
        self._arcs: list[Arc] = []

    def arcs(self) -> tuple[Arc, ...]:
        for point in self._points:
            if isinstance(point.state, State):
                total = sum(len(transition.phrases) for transition in point.state.transitions.values())
                for transition in point.state.transitions.values():
                    self._transition(point, point.state, transition, log(len(transition.phrases) / total))
            else:
                self._tails(point)
        return tuple(self._arcs)

    def _number(self, key: Hashable) -> int:
        if key not in self._numbers and isinstance(key, _Point):
            self._points.append(key)
        return self._numbers.setdefault(key, len(self._numbers))

    def _meet(self, met: frozenset[Trait | str], *things: Trait | str | None) -> frozenset[Trait | str]:
        return met.union(thing for thing in things if thing is not None and thing in self._watched)

    def _transition(self, point: _Point, state: State, transition: Transition, weight: float) -> None:
        step, source = transition.step, self._number(point)
        if (step.label is None and point.gaps) or (not source and self._opens_wrongly(step.label)):
            return
        lessons = tuple(sorted({phrase.example.number for phrase in transition.phrases})[:CITED])
        cited = Arc(source, Kind.JUMP, support=len(transition.phrases), lessons=lessons)
        if transition.borrowed:
            cited = Arc(source, Kind.JUMP)
        place = junction(*self._call[:2], state.last, step.label)
        words = self._writer.classes.function_words(
            place, step.wording, beside(self._call.group, state.last, step.label)
        )
        if not words:
            return
        if words != [Word("")]:
            cited = replace(cited, kind=Kind.WORD, label=self._writer.classes.named(words))
        if step.label is None:
            target = self._number(point._replace(state=step.shape))
            self._arcs.append(replace(cited, target=target, weight=round(weight, 3)))
            return
        if cited.label:
            if (source, cited.label) not in self._numbers:
                self._arcs.append(replace(cited, target=self._number((source, cited.label))))
            source = self._number((source, cited.label))
        after = point._replace(state=transition.target)
        if step.label.kind is Is.HEAD:
            items = [(arc, after) for arc in self._heads(transition)]
        else:
            items = list(self._slot(step.label, after, state is self._automaton.start))
        for arc, reached in items:
            total = round(weight + arc.weight, 3)
            target = self._number(reached)
            self._arcs.append(
                replace(arc, source=source, target=target, weight=total, support=cited.support, lessons=cited.lessons)
            )

    def _opens_wrongly(self, label: Label | None) -> bool:
        """The words that follow a displaced phrase, as "did" does, vouch only for the clauses seen after them."""
        return any(gap.place == "later" and label not in self._writer.openers[gap] for gap in self._call.gaps)

    def _heads(self, transition: Transition) -> Iterator[Arc]:
        group, writer, role = self._call.group, self._writer, value_role(self._call.group)
        biases, unsaid = writer.preferences.get(transition, Preference({}, set()))
        name = writer.classes.content_words(group, transition.step.answers, frozenset(unsaid))
        action = Action(Act.CONCEPT) if role is None else Action(Act.ATTRIBUTE, Link(role))
        yield Arc(0, Kind.WORD, 0, name, action, biases=biases)
        registers = frozen(self._plan.setting(group, Feature((), CONCEPT), OTHER))
        for value, weight in writer.openings[role] if role is not None else ():
            if value.kind != "text":
                value = value._replace(
                    barred=frozenset(
                        filter(is_number, self._plan.told_apart(word.meaning for word in writer.classes.classes[name]))
                    )
                )
            yield Arc(0, Kind.WORD, action=action, open_value=value, registers=registers, weight=weight)

    def _slot(self, label: Label, after: _Point, first: bool) -> Iterator[tuple[Arc, _Point]]:
        group, link = self._call.group, label.link
        if label.kind in FILLED:
            after = after._replace(met=self._meet(after.met, Trait(About.HAS, link.label)))
        filled = after._replace(met=self._meet(after.met, None if link.inverse else link.role))
        for own, use, weight in self._writer.fillers(group, label):
            call = _Call(*use[:2], (use.gap,) if use.gap else (), own.link.role if link.inverse else None)
            options = [(call, filled)]
            for gap in after.gaps:
                if gap.place in ("later", "any") and use[:2] == (group, "") and not link.inverse:
                    below = call._replace(gaps=(*call.gaps, gap._replace(place="any")))
                    options.append((below, _without(filled, gap)))
            for call, reached in options:
                for arc, met in self._pushes(label, own, call, first):
                    yield replace(arc, weight=weight), reached._replace(met=self._meet(reached.met, met))
        for gap in after.gaps if label.kind is Is.CHILD and label.use is None else ():
            if (gap_weight := self._gap_weight(gap, label, first)) is not None:
                action = (
                    Action() if gap.act is Act.ATTACH else Action(gap.act, link, HELD * (gap.act is Act.GAP), gap.route)
                )
                yield Arc(0, Kind.JUMP, action=action, weight=gap_weight), _without(after, gap)

    def _gap_weight(self, gap: Gap, label: Label, first: bool) -> float | None:
        role, seen = label.link.role, self._writer.gaps[self._call.group, gap.act]
        if gap.act is Act.GAP:
            slots = self._writer.model.slots
            # What is held stands for any filler of the roles that it has been seen in.
            held = {use.group for it, _ in seen for use in slots.fillers(self._call.group, Label(Is.CHILD, Link(it)))}
            fits = not held.isdisjoint(use.group for use in slots.fillers(self._call.group, label))
            if not fits or gap.place not in ("any", "first" if first else "later"):
                return None
            return 0.0 if gap.place == "first" or (not first and seen[role, first]) else UNSEEN_GAP
        if role != gap.role or not any(place == first for _, place in seen):
            return None
        return 0.0 if seen[role, first] else UNSEEN_GAP

    def _pushes(self, label: Label, own: Label, call: _Call, first: bool) -> Iterator[tuple[Arc, Trait | None]]:
        """One push, or one for each concept whose presence here a register records and one for the rest."""
        group, plan, concept = self._call.group, self._plan, Feature((), CONCEPT)
        sends = plan.setting(call.group, Feature((), SLOT), slot_name(self._call.style, label, first))
        sends |= plan.out_of_reach(group, label, call.group)
        if limit := self._writer.model.slots.limits.get((group, label)):
            sends |= plan.test(concept, *limit)
        watched = sorted(
            it for it in self._watched if isinstance(it, Trait) and it.concept and it.name == label.link.label
        )
        cases: list[tuple[Trait | None, Narrowing]] = [
            (it, plan.test(concept, frozenset([it.concept]), True)) for it in watched
        ]
        cases.append((None, plan.test(concept, frozenset(it.concept for it in watched), False) if watched else {}))
        actions = {Is.TOP: Action(), Is.VALUE: Action(), Is.HOLD: Action(Act.HOLD, value=label.link.role)}
        action = actions.get(label.kind, Action(Act.ATTACH, own.link))
        agrees = plan.agreements(group, own, call.group)
        for met, test in cases:
            if (both := narrowed(sends, test)) is not None:
                yield Arc(0, Kind.PUSH, 0, self._writer.name(call), action, sends=frozen(both), agrees=agrees), met

    def _tails(self, point: _Point) -> None:
        tails: Counter[Tail] = self._automaton.tails[point.state]
        marked = {
            it.trait.name for it in self._plan.needs[self._call.group] if not it.route and it.trait.about is About.FACT
        }
        unseen = [] if self._writer.model.noisy else [(tail, 0) for tail in combinations(tails, marked)]
        for tail, count in tails.most_common() + unseen:
            if (registers := self._settings(tail, point.met)) is not None:
                first, *rest = self._writer.tail_arcs(tail, self._number(point), len(self._numbers))
                for index in range(len(tail)):
                    self._number((point, tail, index))
                weight = round(log((count or 0.5) / tails.total()), 3)
                self._arcs.append(replace(first, registers=frozen(registers), weight=weight, support=count))
                self._arcs += [replace(arc, support=count) for arc in rest]

    def _settings(self, tail: Tail, met: frozenset[Trait | str]) -> Narrowing | None:
        """What the registers learn at the end of a call: what is in the tail, and what never came."""
        group, traits = self._call.group, tail_traits(tail)
        if any(action.act is Act.ATTRIBUTE and action.link.role in met for action, _ in tail):
            return None
        settings: Narrowing = {}
        for feature in self._plan.needs[group]:
            route, trait = feature
            if route:
                value = None if route[0] in (UP, HOST) or route[0] in met else NONE
            elif trait.about is About.HAS:
                value = YES if trait in met else NONE
            else:
                value = traits.get(trait, None if trait in (CONCEPT, SLOT) else NONE)
            if value is not None:
                settings |= self._plan.setting(group, feature, value)
        return settings


def _without(point: _Point, gap: Gap) -> _Point:
    return point._replace(gaps=tuple(other for other in point.gaps if other != gap))


def _without_dead_ends(networks: dict[str, tuple[Arc, ...]]) -> dict[str, tuple[Arc, ...]]:
    """Drops the arcs from which no pop can be reached, and numbers the states that are left in order."""
    live: dict[str, set[int]] = {name: set() for name in networks}

    def useful(name: str, arc: Arc) -> bool:
        return arc.kind is Kind.POP or (
            arc.target in live[name] and (arc.kind is not Kind.PUSH or 0 in live[arc.label])
        )

    count = -1
    while count != (count := sum(map(len, live.values()))):
        for name, arcs in networks.items():
            live[name].update(arc.source for arc in reversed(arcs) if useful(name, arc))
    kept: dict[str, tuple[Arc, ...]] = {}
    names = [START]
    for name in names:
        numbers, order = {0: 0}, [0]
        leaving: dict[int, list[Arc]] = {}
        for arc in networks[name]:
            if useful(name, arc):
                leaving.setdefault(arc.source, []).append(arc)
        for state in order:
            for arc in leaving.get(state, ()):
                if arc.target not in numbers:
                    numbers[arc.target] = len(numbers)
                    order.append(arc.target)
                if arc.kind is Kind.PUSH and arc.label not in names:
                    names.append(arc.label)
        kept[name] = tuple(
            replace(arc, source=numbers[state], target=numbers[arc.target])
            for state in order
            for arc in leaving.get(state, ())
        )
    return kept

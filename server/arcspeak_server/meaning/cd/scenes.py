"""An event as a dictionary sees it: what is true of each thing, and the path that leads to it from an act.

A path is a word's semantic role in the thesis, and a role in a meaning: `actor`, `to.whole`, `instrument.object`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.cd.dictionary import Category, Definition, Dictionary
from arcspeak_server.meaning.cd.events import ANY_ACT, CONTACT, IS, PART_OF, Act, Event, Fact, Range, make_event, stem

MAX_BINDINGS = 100_000
"""How many ways of filling a slot are tried for one event. Only a template with many loose slots comes near it."""

RESULT = "result-"
ENDS = {PART_OF: ("part", "whole"), CONTACT: (CONTACT, CONTACT)}
"""The step that leads to each end of a relation."""

Path = tuple[str, ...]
Binding = dict[str, str]
"""From the acts and slots of a template to the acts and things of an event."""


class Part(NamedTuple):
    """The least that can be said or left out: a case of an act, a result of it, or (with no act) a fact."""

    act: str
    what: str | Fact


class Step(NamedTuple):
    name: str
    target: str
    part: Part


Route = tuple[Step, ...]


class Scene:
    def __init__(self, event: Event, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        acts = [act._replace(results=tuple(map(self._resolved, act.results))) for act in event.acts]
        self.event = event = make_event(acts, event.things, map(self._resolved, event.facts))
        self.acts = {act.name: act for act in event.acts}
        self.nouns = {thing: [dictionary.noun(thing)] for thing in event.things}
        self.states = {(fact.thing, fact.name): fact.value for fact in event.facts if fact.value}
        self.steps: dict[str, list[Step]] = {name: [] for name in (*self.acts, *event.things)}
        for act in event.acts:
            self._add_act(act)
        for fact in event.facts:
            self._add_fact(fact)
        self.kinds = {thing: frozenset().union(*(it.kinds for it in nouns)) for thing, nouns in self.nouns.items()}
        self._bindings: dict[tuple[str, str], Binding | None] = {}
        self._tries = 0

    def _resolved(self, fact: Fact) -> Fact:
        if fact.value:
            scale, value = self.dictionary.state(fact.name, fact.value)
            return Fact(fact.thing, scale, value=value)
        if fact.name == IS and stem(fact.other) != fact.other:
            raise InvalidInputError(f"'{fact.thing} is' takes a class or an individual, with no number")
        return fact._replace(other=self.dictionary.noun(fact.other).concept) if fact.name == IS else fact

    def _add_act(self, act: Act) -> None:
        steps = self.steps[act.name]
        steps += [Step(word, filler, Part(act.name, word)) for word, filler in act.cases()]
        for fact in act.results:
            ends = (
                zip(ENDS[fact.name], (fact.thing, fact.other), strict=True) if fact.other else [(fact.name, fact.thing)]
            )
            steps += [Step(RESULT + name, thing, Part(act.name, fact)) for name, thing in ends]

    def _add_fact(self, fact: Fact) -> None:
        if fact.name == IS:
            self.nouns[fact.thing].append(self.dictionary.definitions[fact.other])
        elif fact.other:
            back, forth = ENDS[fact.name]
            self.steps[fact.thing].append(Step(forth, fact.other, Part("", fact)))
            self.steps[fact.other].append(Step(back, fact.thing, Part("", fact)))

    def named_by(self, definition: Definition) -> list[str]:
        """The acts or the things that a word with this definition is true of."""
        if definition.category is Category.VERB:
            return [act for act in self.acts if self.bind(definition, act)]
        if definition.category is Category.ADJECTIVE:
            return [thing for thing in self.kinds if all(self._has(thing, *state) for state in definition.ranges)]
        return [thing for thing, kinds in self.kinds.items() if definition.concept in kinds]

    def _has(self, thing: str, scale: str, wanted: Range) -> bool:
        value = self.states.get((thing, scale))
        return value is not None and value.within(wanted)

    def paths(self, act: str) -> dict[tuple[Path, str], Route]:
        """The shortest path from an act to each thing and instrument that is connected to it, with its steps."""
        routes: dict[str, Route] = {act: ()}
        queue = [act]
        for name in queue:
            for step in self.steps[name]:
                if step.target not in routes:
                    routes[step.target] = (*routes[name], step)
                    queue.append(step.target)
        return {(tuple(step.name for step in route), name): route for name, route in routes.items()}

    def roles(self, verb: Definition, binding: Binding) -> dict[tuple[Path, str], Route]:
        """`paths`, but a thing that fills a slot has the path of that slot, for which the verb says all the steps."""
        main = verb.template.acts[0].name
        slots = Scene(verb.template, self.dictionary).paths(main)
        roles: dict[tuple[Path, str], Route] = {(path, binding[slot]): () for path, slot in slots}
        filled = set(binding.values())
        return roles | {key: route for key, route in self.paths(binding[main]).items() if key[1] not in filled}

    def bind(self, verb: Definition, act: str) -> Binding | None:
        """Match_Act: how the verb's template fits an act of the event, if it does."""
        if (verb.concept, act) not in self._bindings:
            self._bindings[verb.concept, act] = self._bind(verb, act)
        return self._bindings[verb.concept, act]

    def _bind(self, verb: Definition, act: str) -> Binding | None:
        binding: Binding | None = {}
        wanted: list[tuple[Fact, tuple[Fact, ...]]] = []
        for pattern in verb.template.acts:
            found = self.acts.get(act)
            if binding is None or found is None or not _fits(found, pattern):
                return None
            fillers = dict(found.cases())
            pairs = [(slot, fillers.get(word, "")) for word, slot in pattern.cases() if word != "instrument"]
            binding = self._extended(binding | {pattern.name: act}, pairs)
            wanted += [(fact, found.results) for fact in pattern.results]
            act = found.instrument
        wanted += [(fact, self.event.facts) for fact in verb.template.facts if fact.name != IS]
        return None if binding is None else self._search(verb.template, binding, wanted)

    def _search(self, template: Event, first: Binding, wanted: list[tuple[Fact, tuple[Fact, ...]]]) -> Binding | None:
        classes = [fact for fact in template.facts if fact.name == IS]
        stack = [(first, 0)]
        while stack:
            binding, done = stack.pop()
            if done < len(wanted):
                stack += [(more, done + 1) for more in self._meeting(binding, *wanted[done])][::-1]
            elif all(fact.other in self.kinds[binding[fact.thing]] for fact in classes):
                return binding
        return None

    def _meeting(self, binding: Binding, pattern: Fact, facts: tuple[Fact, ...]) -> Iterator[Binding]:
        for fact in facts:
            if fact.name == pattern.name and (not pattern.value or (fact.value and fact.value.within(pattern.value))):
                for ends in orientations(fact):
                    more = self._extended(binding, list(zip((pattern.thing, pattern.other), ends, strict=False)))
                    if more is not None:
                        yield more

    def _extended(self, binding: Binding, pairs: list[tuple[str, str]]) -> Binding | None:
        """Slots with one name take one thing, and numbered slots with different names take different things."""
        self._tries += 1
        if self._tries > MAX_BINDINGS:
            raise LimitError("the number of tries at fitting the verbs to the event", MAX_BINDINGS)
        for slot, thing in pairs:
            if slot not in binding:
                taken = stem(slot) != slot and any(it == thing and stem(key) != key for key, it in binding.items())
                if taken or self.dictionary.noun(slot).concept not in self.kinds.get(thing, ()):
                    return None
                binding = binding | {slot: thing}
            elif binding[slot] != thing:
                return None
        return binding


def orientations(fact: Fact) -> list[tuple[str, ...]]:
    """The things of a fact, in each order that means the same."""
    if fact.name == CONTACT:
        return [(fact.thing, fact.other), (fact.other, fact.thing)]
    return [(fact.thing, fact.other) if fact.other else (fact.thing,)]


def _fits(act: Act, pattern: Act) -> bool:
    in_time = not pattern.time or (act.time is not None and act.time.within(pattern.time))
    return in_time and pattern.primitive in (ANY_ACT, act.primitive)

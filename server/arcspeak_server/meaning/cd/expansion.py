"""From a meaning to its event: the verb's template, with each slot narrowed by what the meaning says of it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.cd.claims import ALSO, STATE, SUBJECT
from arcspeak_server.meaning.cd.dictionary import NOUNS, Category, Definition, Dictionary
from arcspeak_server.meaning.cd.events import (
    ANY_ACT,
    CASES,
    IS,
    MAX_FACTS,
    MAX_THINGS,
    Act,
    Event,
    Fact,
    Range,
    make_event,
)
from arcspeak_server.meaning.cd.scenes import ENDS, RESULT, Scene
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import shown

_RELATION_OF = {step: (relation, end) for relation, steps in ENDS.items() for end, step in enumerate(steps)}


@dataclass(eq=False)
class _Node:
    """An act if it has a primitive, and otherwise a thing."""

    primitive: str = ""
    cases: dict[str, "_Node"] = field(default_factory=dict)
    nouns: list[Definition] = field(default_factory=list)
    ranges: dict[str, Range] = field(default_factory=dict)
    """A thing's states, or an act's time."""
    named: bool = False


_Fact = tuple[_Node | None, _Node, str, _Node | Range]
"""The act that it is a result of, if any; a thing; and a relation with its other thing, or a scale with its value."""


def expand(meaning: Meaning, dictionary: Dictionary) -> Event:
    """The event that holds just what the meaning says. A meaning that no event could make true is refused."""
    if len(meaning.concepts) > MAX_THINGS:
        raise LimitError("the number of things in the event", MAX_THINGS)
    if len(meaning.attributes) > MAX_FACTS:
        raise LimitError("the number of states and relations in the event", MAX_FACTS)
    try:
        return _Expansion(dictionary).run(meaning)
    except InvalidInputError as error:
        raise InvalidInputError(f"the meaning has no Conceptual Dependency event: {error}") from None


class _Expansion:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.nodes: list[_Node] = []
        self.facts: list[_Fact] = []
        self.verbs: list[tuple[Definition, _Node]] = []

    def run(self, meaning: Meaning) -> Event:
        definitions = list(map(self._defined, meaning.concepts))
        if sorted((source, target) for source, _, target in meaning.edges) != [
            (0, n) for n in range(1, len(definitions))
        ]:
            raise InvalidInputError("every node must hang from the top by one role")
        top = self._new(ANY_ACT if definitions[0].category is Category.VERB else "")
        self._say(definitions[0], top)
        placed = {0: top}
        for _, role, node in sorted(meaning.edges, key=lambda edge: (definitions[edge[2]].category in NOUNS, edge[1])):
            in_state = definitions[0].category is Category.ADJECTIVE and role == SUBJECT
            placed[node] = top if in_state else self._follow(top, role, definitions[node])
            placed[node].named = True
            self._say(definitions[node], placed[node])
        for node, role, value in sorted(meaning.attributes):
            path, _, last = role.rpartition(".")
            if last not in (STATE, ALSO):
                raise InvalidInputError(f"the attribute {shown(role)} is neither {STATE} nor {ALSO}")
            self._say(self._defined(value), self._follow(placed[node], path) if path else placed[node])
        return self._event()

    def _defined(self, concept: str) -> Definition:
        if concept not in self.dictionary.definitions:
            raise InvalidInputError(f"the dictionary does not define {shown(concept)}")
        return self.dictionary.definitions[concept]

    def _new(self, primitive: str = "") -> _Node:
        self.nodes.append(_Node(primitive))
        if len(self.nodes) > MAX_THINGS:
            raise LimitError("the number of things in the event", MAX_THINGS)
        return self.nodes[-1]

    def _say(self, definition: Definition, node: _Node) -> None:
        if (definition.category is Category.VERB) != bool(node.primitive):
            raise InvalidInputError(
                f"{definition.concept} cannot be said of {'an act' if node.primitive else 'a thing'}"
            )
        if definition.category is Category.VERB:
            self._lay(definition, node)
        elif definition.category in NOUNS:
            node.nouns.append(definition)
        for scale, value in definition.ranges:
            _narrow(node, scale, value)

    def _lay(self, verb: Definition, act: _Node) -> None:
        self.verbs.append((verb, act))
        slots = {verb.template.acts[0].name: act}
        for pattern in verb.template.acts:
            act = slots[pattern.name]
            act.primitive = pattern.primitive if act.primitive == ANY_ACT else act.primitive
            if pattern.time:
                _narrow(act, "time", pattern.time)
            for word, slot in pattern.cases():
                if slot in slots:
                    act.cases.setdefault(word, slots[slot])
                else:
                    slots[slot] = self._step(act, word)
        for slot in verb.template.things:
            slots[slot] = slots.get(slot) or self._new()
            slots[slot].nouns.append(self.dictionary.noun(slot))
        results = [(slots[pattern.name], fact) for pattern in verb.template.acts for fact in pattern.results]
        for cause, fact in [*results, *((None, fact) for fact in verb.template.facts)]:
            if fact.name == IS:
                slots[fact.thing].nouns.append(self._defined(fact.other))
            elif fact.value and not cause:
                _narrow(slots[fact.thing], fact.name, fact.value)
            else:
                self.facts.append((cause, slots[fact.thing], fact.name, fact.value or slots[fact.other]))

    def _follow(self, node: _Node, role: str, head: Definition | None = None) -> _Node:
        """A role that several things may have, such as `actor.part`, leads to one that `head` can newly name."""
        *steps, last = role.split(".")
        for step in steps:
            node = self._step(node, step)
        node = self._step(node, last, head)
        if head and node.named:
            raise InvalidInputError(f"the role {shown(role)} is filled twice")
        return node

    def _step(self, node: _Node, step: str, head: Definition | None = None) -> _Node:
        if node.primitive and step in CASES:
            if step not in node.cases:
                node.cases[step] = self._new(ANY_ACT if step == "instrument" else "")
            return node.cases[step]
        name = step.removeprefix(RESULT)
        scale = self.dictionary.scales.get(name) if node.primitive else None
        if bool(node.primitive) != step.startswith(RESULT) or not (scale or name in _RELATION_OF):
            raise InvalidInputError(f"{'an act' if node.primitive else 'a thing'} has no role {shown(step)}")
        for found in self._reached(node, name):
            fits = not head or (not found.named and self._possible([*found.nouns, head]))
            if fits and found not in self.nodes[0].cases.values():
                return found
        new, cause = self._new(), node if node.primitive else None
        if scale:
            self.facts.append((cause, new, scale.name, scale.extent))
        else:
            relation, end = _RELATION_OF[name]
            other = self._new() if cause else node
            self.facts.append((cause, other, relation, new) if end else (cause, new, relation, other))
        return new

    def _reached(self, node: _Node, step: str) -> list[_Node]:
        reached = []
        for cause, thing, name, other in self.facts:
            if isinstance(other, Range):
                reached += [thing] if cause is node and name == step else []
                continue
            for end, near, far in zip(ENDS[name], (other, thing), (thing, other), strict=True):
                reached += [far] if end == step and (cause or near) is node else []
        return reached

    def _event(self) -> Event:
        names, facts = self._named()
        for node in self.nodes:
            if not node.primitive:
                facts += [Fact(names[node], scale, value=value) for scale, value in node.ranges.items()]
        results: dict[_Node | None, list[Fact]] = {None: facts}
        for cause, thing, name, other in self.facts:
            ends = ("", other) if isinstance(other, Range) else (names[other], None)
            results.setdefault(cause, []).append(Fact(names[thing], name, *ends))
        acts = [_act(node, names, results.get(node, [])) for node in self.nodes if node.primitive]
        event = make_event(acts, [names[node] for node in self.nodes if not node.primitive], facts)
        scene = Scene(event, self.dictionary)
        for verb, act in self.verbs:
            if not scene.bind(verb, names[act]):
                raise InvalidInputError(f"its parts do not fit the definition of {verb.concept}")
        return event

    def _named(self) -> tuple[dict[_Node, str], list[Fact]]:
        """The name of each node, and the further classes of the things."""
        counts: Counter[str] = Counter()
        names, facts = {}, []
        for node in self.nodes:
            first, *others = [node.primitive] if node.primitive else self._narrowest(node.nouns)
            counts[first] += 1
            bare = counts[first] == 1 if node.primitive else self._defined(first).category is Category.INDIVIDUAL
            names[node] = first if bare else f"{first}{counts[first]}"
            facts += [Fact(names[node], IS, other) for other in others]
        return names, facts

    def _narrowest(self, nouns: list[Definition]) -> list[str]:
        concepts = list(dict.fromkeys(noun.concept for noun in nouns))
        if not concepts:
            roots = [it.concept for it in self.dictionary.all(Category.CLASS) if len(it.kinds) == 1]
            if len(roots) != 1:
                raise InvalidInputError(
                    "it leaves a thing unnamed, and no one class in the dictionary covers all things"
                )
            return roots
        kept = [it for it in concepts if not any(it in noun.kinds and it != noun.concept for noun in nouns)]
        if not self._possible(nouns):
            raise InvalidInputError(f"nothing is both {' and '.join(kept)}")
        return kept

    def _possible(self, nouns: list[Definition]) -> bool:
        """A thing is of two classes only if the dictionary has something that is of both."""
        concepts = {noun.concept for noun in nouns}
        return any(concepts <= it.kinds for it in chain(nouns, self.dictionary.definitions.values()))


def _act(node: _Node, names: dict[_Node, str], results: list[Fact]) -> Act:
    actor, target, goal, source, instrument = (names[node.cases[word]] if word in node.cases else "" for word in CASES)
    return Act(names[node], actor, target, goal, source, instrument, node.ranges.get("time"), tuple(results))


def _narrow(node: _Node, scale: str, value: Range) -> None:
    node.ranges[scale] = value = value.meet(node.ranges.get(scale, value))
    if value.low > value.high:
        raise InvalidInputError(f"it gives one thing two values of {scale}")

"""Which parts of an event a description leaves out."""

from collections import defaultdict

from arcspeak_server.meaning.cd.dictionary import Category, Definition
from arcspeak_server.meaning.cd.events import ANY_ACT, IS, Act, Fact, Range
from arcspeak_server.meaning.cd.notation import write_item, write_range
from arcspeak_server.meaning.cd.scenes import Part, Route, Scene, orientations


class Telling:
    """What the words of a description have told so far."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.parts: set[Part] = set()
        self.kinds: defaultdict[str, set[str]] = defaultdict(set)
        self.ranges: dict[tuple[str, str, str], Range] = {}
        """By the act that it is a result of (or none), the thing and the scale."""

    def tell(self, definition: Definition, name: str, route: Route = ()) -> None:
        """A word is said of an act or a thing, which the hearer finds by `route`."""
        self.parts.update(step.part for step in route if isinstance(step.part.what, str) or not step.part.what.value)
        self.kinds[name] |= definition.kinds
        for scale, value in definition.ranges:
            self._narrow(("", name, scale), value)
        if definition.category is Category.VERB:
            self._tell_verb(definition, self.scene.bind(definition, name) or {})

    def _tell_verb(self, verb: Definition, binding: dict[str, str]) -> None:
        for slot in verb.template.things:
            self.kinds[binding[slot]] |= self.scene.dictionary.noun(slot).kinds
        for fact in verb.template.facts:
            self._tell_fact("", fact, binding)
        for pattern in verb.template.acts:
            act = binding[pattern.name]
            self.parts.update(Part(act, word) for word, _ in pattern.cases())
            self.kinds[act].add(pattern.primitive)
            if pattern.time:
                self._narrow((act, "", "time"), pattern.time)
            for fact in pattern.results:
                self._tell_fact(act, fact, binding)

    def _tell_fact(self, act: str, fact: Fact, binding: dict[str, str]) -> None:
        if fact.value:
            self._narrow((act, binding[fact.thing], fact.name), fact.value)
        elif fact.name == IS:
            self.kinds[binding[fact.thing]] |= self.scene.dictionary.definitions[fact.other].kinds
        else:
            self.parts.update(Part(act, Fact(binding[one], fact.name, binding[two])) for one, two in orientations(fact))

    def _narrow(self, key: tuple[str, str, str], value: Range) -> None:
        self.ranges[key] = value.meet(self.ranges.get(key, value))

    def omitted(self, *, exactly: bool) -> tuple[str, ...]:
        """In the text form of events, one item to a statement. A bare name is an act or a thing not called by it."""
        items = [f"{act.name}: {item}" for act in self.scene.event.acts for item in self._of_act(act, exactly)]
        for thing, nouns in self.scene.nouns.items():
            untold = [noun for noun in nouns if noun.concept not in self.kinds[thing]]
            items += [thing if noun is nouns[0] else f"{thing}: {IS} {noun.concept}" for noun in untold]
        facts = [fact for fact in self.scene.event.facts if fact.name != IS and not self._told("", fact, exactly)]
        unnamed = [act.name for act in self.scene.event.acts if act.primitive not in self.kinds[act.name] | {ANY_ACT}]
        return (*unnamed, *items, *(f"{fact.thing}: {write_item(fact)}" for fact in facts))

    def _of_act(self, act: Act, exactly: bool) -> list[str]:
        items = [f"{word} {filler}" for word, filler in act.cases() if Part(act.name, word) not in self.parts]
        if act.time and not self._told(act.name, Fact("", "time", value=act.time), exactly):
            items.append(f"time {write_range(act.time)}")
        results = [fact for fact in act.results if not self._told(act.name, fact, exactly)]
        return items + [f"result {fact.thing} {write_item(fact)}" for fact in results]

    def _told(self, act: str, fact: Fact, exactly: bool) -> bool:
        if not fact.value:
            return Part(act, fact) in self.parts
        said = self.ranges.get((act, fact.thing, fact.name))
        return said == fact.value if exactly else said is not None

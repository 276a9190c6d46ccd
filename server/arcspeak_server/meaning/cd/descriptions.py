"""The meanings that are true of an event, the most telling first, each with what it leaves out.

An outline chooses a verb and a noun (or none) for each thing; outlines that name more things, more exactly, come
first. Adjectives are then added to an outline as far as the caller's grammar can say them.
"""

import heapq
import math
from collections.abc import Callable, Container, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from arcspeak_server.errors import LimitError
from arcspeak_server.meaning.cd.claims import STATE, SUBJECT, Mention, claim, role_of
from arcspeak_server.meaning.cd.dictionary import Category, Definition, Dictionary
from arcspeak_server.meaning.cd.events import Event
from arcspeak_server.meaning.cd.omissions import Telling
from arcspeak_server.meaning.cd.scenes import Path, Route, Scene
from arcspeak_server.meaning.graph import Meaning

MAX_TRIES = 5_000
"""How many meanings are offered to a grammar for one event."""
CHOICES = 128
"""Up to this many choices of adjectives for an outline are all tried. With more, adjectives are added one by one."""
SILENCE = 1_000
"""The cost of leaving a thing unnamed, in steps up the class hierarchy: any noun is better than none."""


class Description(NamedTuple):
    meaning: Meaning
    omitted: tuple[str, ...]
    """Statements, in the text form of events, that the event holds and the meaning does not."""


class _Named(NamedTuple):
    path: Path
    name: str
    definition: Definition
    route: Route = ()


class _Adjective(NamedTuple):
    place: int
    """Of its thing in the outline."""
    definition: Definition
    apart: bool


_Outline = tuple[_Named, ...]
_Choices = list[tuple[int, _Named | None]]
"""The ways to name one thing, each with its cost, cheapest first."""


def describe(
    event: Event,
    dictionary: Dictionary,
    sayable: Callable[[Meaning], bool] = lambda meaning: True,
    known: Container[str] | None = None,
    *,
    exactly: bool = False,
) -> Iterator[Description]:
    """`known` holds the concepts and roles that a grammar has; meanings with any other are not offered to `sayable`.

    With `exactly`, an adjective tells a state only if it names just the range that the event has.
    """
    return _Describer(Scene(event, dictionary), sayable, known, exactly).run()


class _Describer:
    def __init__(
        self, scene: Scene, sayable: Callable[[Meaning], bool], known: Container[str] | None, exactly: bool
    ) -> None:
        self.scene = scene
        self.sayable = sayable
        self.known = known
        self.exactly = exactly
        self.tries = 0
        self.true: dict[str, list[Definition]] = {name: [] for name in scene.steps}
        for definition in scene.dictionary.definitions.values():
            for name in scene.named_by(definition) if self._knows(definition.concept) else ():
                self.true[name].append(definition)

    def _knows(self, name: str) -> bool:
        return self.known is None or name in self.known

    def run(self) -> Iterator[Description]:
        for act in self.scene.acts:
            outlines = [self._outlines(verb, act) for verb in self.true[act]]
            for _, outline in heapq.merge(*outlines, key=lambda found: found[0]):
                yield from self._with_adjectives(outline)
        nouns = [it for thing in self.scene.event.things for _, it in self._choices((SUBJECT,), thing, ()) if it]
        for noun in nouns:
            for adjective in (it for it in self.true[noun.name] if it.category is Category.ADJECTIVE):
                yield from self._with_adjectives((_Named((), noun.name, adjective), noun))
        for noun in nouns:
            yield from self._with_adjectives((noun,))

    def _choices(self, path: Path, name: str, route: Route) -> _Choices:
        heads = [it for it in self.true[name] if it.category is not Category.ADJECTIVE]
        depth = len(self.scene.kinds.get(name, ()))
        choices: _Choices = [(depth - len(it.kinds), _Named(path, name, it, route)) for it in heads]
        return sorted([*choices, (SILENCE, None)], key=lambda choice: choice[0])

    def _outlines(self, verb: Definition, act: str) -> Iterator[tuple[tuple[int, int], _Outline]]:
        """Best first, without listing them all. Of two verbs, the one whose definition says more wins a tie."""
        top = _Named((), act, verb)
        roles = self.scene.roles(verb, self.scene.bind(verb, act) or {})
        things = [self._choices(path, name, route) for (path, name), route in roles.items() if path]
        things = [it if it[0][1] and self._knows(role_of(it[0][1].path)) else it[-1:] for it in things]
        vagueness = len(self._omitted((top,), ()))
        heap = [(sum(choices[0][0] - SILENCE for choices in things), (0,) * len(things), 0)]
        while heap:
            cost, picks, first = heapq.heappop(heap)
            named = [it for choices, pick in zip(things, picks, strict=True) if (it := choices[pick][1])]
            yield (cost, vagueness), (top, *named)
            for place in range(first, len(things)):
                choices, pick = things[place], picks[place]
                if pick + 1 < len(choices):
                    more = (*picks[:place], pick + 1, *picks[place + 1 :])
                    heapq.heappush(heap, (cost + choices[pick + 1][0] - choices[pick][0], more, place))

    def _adjectives(self, outline: _Outline) -> list[list[_Adjective]]:
        """For each scale of each thing, the adjectives of which one at most is said, the narrowest first."""
        rivals: dict[object, list[_Adjective]] = {}
        for place, (path, name, head, _) in enumerate(outline):
            for adjective in self.true[name] if head.category is not Category.ADJECTIVE else ():
                scales = [scale for scale, _ in adjective.ranges]
                if scales and scales != [scale for scale, _ in outline[0].definition.ranges]:
                    ways = [False, True] if self.known and role_of((*path, STATE)) in self.known else [False]
                    rivals.setdefault((place, *scales), []).extend(_Adjective(place, adjective, it) for it in ways)
        return [sorted(found, key=lambda it: _width(it.definition)) for found in rivals.values()]

    def _with_adjectives(self, outline: _Outline) -> Iterator[Description]:
        rivals = self._adjectives(outline)
        if math.prod(len(found) + 1 for found in rivals) <= CHOICES:
            every = [tuple(filter(None, picks)) for picks in product(*[[*found, None] for found in rivals])]
            said: Iterator[tuple[_Adjective, ...]] = (
                it for it in sorted(every, key=len, reverse=True) if self._says(outline, it)
            )
        else:
            said = self._grown(outline, rivals)
        for adjectives in said:
            yield Description(_meaning(outline, adjectives), self._omitted(outline, adjectives))

    def _grown(self, outline: _Outline, rivals: list[list[_Adjective]]) -> Iterator[tuple[_Adjective, ...]]:
        fewest_first = (
            picks for size in range(len(rivals) + 1) for some in combinations(rivals, size) for picks in product(*some)
        )
        said = next((it for it in islice(fewest_first, CHOICES) if self._says(outline, it)), None)
        if said is not None:
            for found in rivals:
                if not any(it in said for it in found):
                    said = next(((*said, it) for it in found if self._says(outline, (*said, it))), said)
            yield said

    def _says(self, outline: _Outline, adjectives: tuple[_Adjective, ...]) -> bool:
        self.tries += 1
        if self.tries > MAX_TRIES:
            raise LimitError("the number of meanings tried for the event", MAX_TRIES)
        return self.sayable(_meaning(outline, adjectives))

    def _omitted(self, outline: _Outline, adjectives: tuple[_Adjective, ...]) -> tuple[str, ...]:
        telling = Telling(self.scene)
        for _, name, definition, route in outline:
            telling.tell(definition, name, route)
        for place, definition, _ in adjectives:
            telling.tell(definition, outline[place].name)
        return telling.omitted(exactly=self.exactly)


def _width(adjective: Definition) -> float:
    return sum(value.high - value.low for _, value in adjective.ranges)


def _meaning(outline: _Outline, adjectives: tuple[_Adjective, ...]) -> Meaning:
    mentions = []
    for place, named in enumerate(outline):
        beside, apart = (
            tuple(it.definition.concept for it in adjectives if (it.place, it.apart) == (place, way))
            for way in (False, True)
        )
        mentions.append(Mention(named.path, (named.definition.concept,), beside, apart))
    return claim(mentions)

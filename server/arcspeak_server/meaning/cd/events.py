"""An event in Schank's Conceptual Dependency, as flat data whose parts refer to one another by name.

An act is named by its primitive (`PROPEL`, `MOVE2`). A thing is named by its class and a number (`boy1`), or is an
individual (`John`). Only a dictionary can tell whether the classes and scales exist; the rest is checked here.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text.tokens import composed

ANY_ACT = "DO"
"""An act whose primitive is not known. In a verb's template it matches every primitive."""
PHYSICAL = ("PROPEL", "MOVE", "INGEST", "EXPEL", "GRASP", "PTRANS")
PRIMITIVES = (*PHYSICAL, "ATRANS", "MTRANS", "MBUILD", "CONC", "SPEAK", "SENSE", "ATTEND", ANY_ACT)

CASES = {"actor": "actor", "object": "object", "to": "goal", "from": "source", "instrument": "instrument"}
"""The word for each case of an act, and the field that holds it."""
PART_OF, CONTACT, IS = "part-of", "contact", "is"
RELATIONS = (PART_OF, CONTACT)

MAX_ACTS = 20
MAX_THINGS = 100
MAX_FACTS = 1_000
MAX_NAME = 100

NAME = re.compile(r"[^\W\d_][^\s\"()/:;,=#~.\x00-\x1f\x7f-\x9f\ud800-\udfff]*")


class Range(NamedTuple):
    """Part of a scale, ends included. A single value has equal ends."""

    low: float = -math.inf
    high: float = math.inf

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high

    def meet(self, other: "Range") -> "Range":
        return Range(max(self.low, other.low), min(self.high, other.high))


class Fact(NamedTuple):
    """A state (`boy1 anger -4`), a relation (`hand1 part-of boy1`) or a further class (`male1 is human`)."""

    thing: str
    name: str
    """A scale, or `part-of`, `contact` or `is`."""
    other: str = ""
    value: Range | None = None


class Act(NamedTuple):
    """A conceptualization. An empty field is left unspecified."""

    name: str
    actor: str = ""
    object: str = ""
    goal: str = ""
    source: str = ""
    """With `goal`, the direction."""
    instrument: str = ""
    """The name of a later act."""
    time: Range | None = None
    results: tuple[Fact, ...] = ()

    @property
    def primitive(self) -> str:
        return stem(self.name)

    def cases(self) -> list[tuple[str, str]]:
        """The word and the filler of each case that is filled."""
        return [(word, getattr(self, field)) for word, field in CASES.items() if getattr(self, field)]


class Event(NamedTuple):
    acts: tuple[Act, ...] = ()
    """The main act, then its instrument, and so on. A scene of states alone has none."""
    things: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()


def stem(name: str) -> str:
    """A name without its number: `boy` for `boy1` and for `boy-1`."""
    bare = name.rstrip("0123456789")
    return bare if bare == name else bare.removesuffix("-")


def is_act(name: str) -> bool:
    return stem(name).upper() in PRIMITIVES


def make_event(acts: Iterable[Act] = (), things: Iterable[str] = (), facts: Iterable[Fact] = ()) -> Event:
    """Build an event from parts that cannot be trusted. `things` need list only those that nothing else names."""
    acts, things, facts = tuple(acts), tuple(things), tuple(facts)
    if len(acts) > MAX_ACTS:
        raise LimitError("the number of acts in the event", MAX_ACTS)
    if len(facts) + sum(len(act.results) for act in acts) > MAX_FACTS:
        raise LimitError("the number of states and relations in the event", MAX_FACTS)
    names = _Names()
    chain = _chained([names.in_act(act) for act in acts])
    for thing in things:
        names.thing(thing)
    facts = _once([names.in_fact(fact) for fact in facts])
    if not chain and not names.things:
        raise InvalidInputError("the event is empty")
    places = {thing: place for place, thing in enumerate(names.things.values())}
    return Event(chain, tuple(places), tuple(sorted(facts, key=lambda fact: places[fact.thing])))


class _Names:
    """Checks names, and spells `BOY-1` and `boy1` as whichever came first."""

    def __init__(self) -> None:
        self.things: dict[str, str] = {}

    def thing(self, name: str) -> str:
        name = checked(name)
        if is_act(name):
            raise InvalidInputError(f"{shown(name)} is an act, where a thing is needed")
        name = self.things.setdefault(_key(name), name)
        if len(self.things) > MAX_THINGS:
            raise LimitError("the number of things in the event", MAX_THINGS)
        return name

    def in_act(self, act: Act) -> Act:
        actor, target, goal, source = (name and self.thing(name) for name in act[1:5])
        results = _once([self.in_fact(fact) for fact in act.results])
        if any(fact.name == IS for fact in results):
            raise InvalidInputError("a result is a state or a relation; a thing does not change its class")
        instrument = act.instrument and _act_name(act.instrument)
        return Act(_act_name(act.name), actor, target, goal, source, instrument, act.time and _range(act.time), results)

    def in_fact(self, fact: Fact) -> Fact:
        thing, name = self.thing(fact.thing), checked(fact.name).lower()
        if name not in (*RELATIONS, IS):
            if fact.value is None or fact.other:
                raise InvalidInputError(
                    f"{shown(name)} is not {PART_OF}, {CONTACT} or {IS}, so it is a scale and needs a number or a range"
                )
            return Fact(thing, name, value=_range(fact.value))
        if fact.value is not None or not fact.other:
            raise InvalidInputError(f"'{thing} {name}' must be followed by a {'class' if name == IS else 'thing'}")
        other = checked(fact.other) if name == IS else self.thing(fact.other)
        if other == thing and name != IS:
            raise InvalidInputError(f"'{thing} {name} {other}' relates a thing to itself")
        return Fact(thing, name, other)


def checked(name: str) -> str:
    if len(name) > MAX_NAME:
        raise LimitError("the length of a name", MAX_NAME)
    if not NAME.fullmatch(name):
        raise InvalidInputError(f"{shown(name)} is not a name: one word that starts with a letter")
    return composed(name)


def _key(name: str) -> str:
    return stem(name).casefold() + name[len(stem(name)) :].lstrip("-")


def _act_name(name: str) -> str:
    if not is_act(checked(name)):
        raise InvalidInputError(f"{shown(name)} is not a primitive act; choose from {', '.join(PRIMITIVES)}")
    return _key(name).upper()


def _range(value: Range) -> Range:
    if not value.low <= value.high or value.low == math.inf or value.high == -math.inf:
        raise InvalidInputError(f"the range from {value.low:g} to {value.high:g} is empty; write the lower end first")
    return Range(float(value.low), float(value.high))


def _once(facts: list[Fact]) -> tuple[Fact, ...]:
    values: dict[tuple[str, str], Range | None] = {}
    for fact in facts:
        if values.setdefault((fact.thing, fact.name), fact.value) != fact.value:
            raise InvalidInputError(f"{fact.thing} has two values of {fact.name}")
    return tuple(dict.fromkeys(facts))


def _chained(acts: list[Act]) -> tuple[Act, ...]:
    named = {act.name: act for act in acts}
    if len(named) < len(acts):
        twice = next(act.name for act in acts if named[act.name] is not act)
        raise InvalidInputError(f"two acts are named {twice}; number the second, as in {stem(twice)}2")
    instruments = {act.instrument for act in acts}
    chain = tuple(_from(next((act for act in acts if act.name not in instruments), None), named))
    if named:
        raise InvalidInputError(f"an event has one main act, and {next(iter(named))} is not among its instruments")
    return chain


def _from(act: Act | None, unused: dict[str, Act]) -> Iterator[Act]:
    while act:
        yield unused.pop(act.name)
        if act.instrument and act.instrument not in unused:
            raise InvalidInputError(f"the instrument of {act.name} is {act.instrument}, but no further act is so named")
        act = unused.get(act.instrument)

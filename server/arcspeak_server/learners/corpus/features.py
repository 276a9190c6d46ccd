"""What the choice of a word may depend on: facts about its own node, about nodes a step or two away, and its place."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.phrases import FILLED, ROOT, Label, Phrase, Tail
from arcspeak_server.learners.corpus.slots import Slots

NONE = "(none)"
YES = "yes"
UP = None
HOST = "\0host"
"""The step from a node to its parent, and the same step taken only from a bare modifier, which shares its parent's case
as a relative clause does not. Any other step is a role."""

Route = tuple[str | None, ...]


class About(StrEnum):
    CONCEPT = "concept"
    SLOT = "slot"
    FACT = "fact"
    """An attribute, or something else that the phrase means without a word."""
    HAS = "has"
    """Whether a role is filled, or filled by a given concept."""
    TAIL = "tail"
    LOCAL = "local"
    """What stands beside the word in its own path. The arc knows that, so it needs no register."""
    NEXT = "next"
    """The first letter of the next word."""


class Trait(NamedTuple):
    about: About
    name: str = ""
    concept: str = ""


class Feature(NamedTuple):
    route: Route
    trait: Trait

    @property
    def register(self) -> str:
        about, name, concept = self.trait
        last = name if about is About.FACT else ":".join(filter(None, [f"@{about}", name, concept]))
        return ".".join([*("^" if step is UP else step.lstrip("\0") for step in self.route), last])


CONCEPT = Trait(About.CONCEPT)
SLOT = Trait(About.SLOT)
TAIL = Trait(About.TAIL)
NEXT = Feature((), Trait(About.NEXT))


def is_bare(label: Label) -> bool:
    return label.link.inverse and not label.marked


def tail_traits(tail: Tail) -> dict[Trait, str]:
    traits = {TAIL: _described(tail)}
    for action, below in tail:
        if action.act is Act.CONCEPT:
            traits[CONCEPT] = action.value
        else:
            name = action.link.role if action.act is Act.ATTRIBUTE else f"@{action.act}:{action.link.label}"
            trait, value = Trait(About.FACT, name), action.value or _described(below) or YES
            traits[trait] = f"{traits[trait]} {value}" if trait in traits else value
    return traits


def _described(tail: Tail) -> str:
    parts = [
        (action.link.label, action.value, *(it.label for it in action.route), _described(below))
        for action, below in tail
    ]
    return ", ".join(" ".join(filter(None, part)) for part in parts)


class Observer:
    """Reads the features of phrases."""

    def __init__(self, slots: Slots) -> None:
        self._repeated = slots.repeated
        self._tails: dict[Tail, dict[Trait, str]] = {}
        self._traits: dict[Phrase, dict[Trait, str]] = {}

    def value(self, phrase: Phrase, feature: Feature) -> str:
        for step in feature.route:
            neighbour = self._neighbours(phrase).get(step)
            if neighbour is None:
                return NONE
            phrase = neighbour
        return self._own(phrase).get(feature.trait, NONE)

    def features(self, phrase: Phrase) -> Iterator[tuple[Feature, str]]:
        for trait, value in self._own(phrase).items():
            if trait != TAIL:
                yield Feature((), trait), value
        for step, near in self._neighbours(phrase).items():
            if step == HOST:
                yield Feature((HOST,), SLOT), near.slot
                continue
            for trait, value in self._own(near).items():
                if trait != TAIL and not trait.concept and (trait != SLOT or step is UP):
                    yield Feature((step,), trait), value
            for second, far in self._neighbours(near).items():
                if second != HOST and (step is UP) != (second is UP) and (far is not phrase or second is UP):
                    for trait, value in self._own(far).items():
                        if trait.about in (About.CONCEPT, About.FACT) or (step is UP and trait == SLOT):
                            yield Feature((step, second), trait), value

    def is_step(self, group: str, role: str) -> bool:
        """Whether the role leads to one node at most."""
        return (group, role) not in self._repeated

    def _neighbours(self, phrase: Phrase) -> dict[str | None, Phrase]:
        group = phrase.use.group
        found: dict[str | None, Phrase] = {
            item.label.link.role: item.child
            for item in phrase.items
            if item.child and item.label.kind in FILLED and not item.label.link.inverse
            if self.is_step(group, item.label.link.role)
        }
        if phrase.parent and phrase.parent.use.group != ROOT:
            found[UP] = phrase.parent
            if any(item.child is phrase and is_bare(item.label) for item in phrase.parent.items):
                found[HOST] = phrase.parent
            if phrase.link.inverse and self.is_step(group, phrase.link.role):
                found[phrase.link.role] = phrase.parent
        return found

    def _own(self, phrase: Phrase) -> dict[Trait, str]:
        if phrase in self._traits:
            return self._traits[phrase]
        group = phrase.use.group
        if phrase.tail not in self._tails:
            self._tails[phrase.tail] = tail_traits(phrase.tail)
        traits = {**self._tails[phrase.tail], CONCEPT: phrase.concept, SLOT: phrase.slot} if group != ROOT else {}
        for item in phrase.items:
            kind, link = item.label[:2]
            if kind in FILLED:
                traits[Trait(About.HAS, link.label)] = YES
                if item.child and (link.inverse or not self.is_step(group, link.role)):
                    traits[Trait(About.HAS, link.label, item.child.concept)] = YES
        self._traits[phrase] = traits
        return traits

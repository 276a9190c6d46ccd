"""One network's tests, ready to run, and the checks that a phrase of it must pass. Both directions use the same."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import combinations
from typing import Final, NamedTuple, TypeVar

from arcspeak_server.atn.choices import NO, OTHERWISE, YES, Choices, Habits, Option, Test, constant
from arcspeak_server.atn.compiled.deciders import Decider, Decision, Holders, Outcome
from arcspeak_server.atn.compiled.partials import OPEN, Partial
from arcspeak_server.atn.compiled.states import Rule, States
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.networks import Act, Kind, OpenValue
from arcspeak_server.atn.phrases import (
    FULL_STOP,
    IN_PLACE,
    UNSAID,
    Phrase,
    filler_of,
    frame_of,
    member_role,
)
from arcspeak_server.meaning import Link

_Name = TypeVar("_Name")

_UNSEEN_ORDER = constant({YES: Option(0.5), NO: Option(0.5)})

IMPLIED: Final = Outcome(1.0, 0.0)
_REPEAT = 2.0
"""The cost of each use of one role beyond the second."""


class Topic(StrEnum):
    """What a test decides."""

    ATTRIBUTE = "attribute"
    ROLE = "role"
    PLACING = "placing"
    PRESENCE = "presence"
    ORDER = "order"
    WORD = "word"


class Check(NamedTuple):
    """A test, with the outcome that a phrase needs of it."""

    topic: Topic
    slots: tuple[str, ...]
    decider: Decider
    holders: Holders
    value: str
    distant: bool = False
    """Of the order of two items with others between them. Those fix it, unless this test is sure of the opposite."""

    def outcome(self, decision: Decision) -> Outcome | None:
        """None if the phrase fails."""
        return outcome_of(decision, self.value, self.distant)


def outcome_of(decision: Decision, value: str, distant: bool) -> Outcome | None:
    if distant and (not decision.settled or decision.settled == [value]):
        return IMPLIED
    return decision.outcomes.get(value, decision.other)


class Chooser:
    def __init__(
        self, network: str, choices: Choices, states: States, features: Mapping[str, Decider], store: Store
    ) -> None:
        def compiled(tests: Mapping[_Name, Test]) -> dict[_Name, Decider]:
            return {name: Decider(test, features, store) for name, test in tests.items()}

        self.network, self.choices, self.features, self.store = network, choices, features, store
        self.attributes: dict[str, Decider] = compiled(choices.attributes)
        self.open_attributes = {f":{role}": OPEN for role in self.attributes}
        self.settings = {
            (name.removesuffix(member_role("", value)), value)
            for name, it in self.attributes.items()
            for value in it.values
        }
        """Each role with each value that its test knows."""
        self.presence: dict[str, Decider] = compiled(choices.presence)
        self.order: dict[tuple[str, str], Decider] = compiled(choices.order)
        self.words: dict[str, Decider] = compiled(choices.words)
        self.roles: dict[str, Decider] = compiled(choices.roles)
        self.placing = Decider(choices.placing, features, store) if choices.placing else None
        self.displaces = self.placing is not None and not {IN_PLACE, UNSAID}.issuperset(self.placing.values)
        """Whether a phrase above may hold one of this network."""
        self.full_stop = self.presence.pop(FULL_STOP, None)
        self.unseen_order = Decider(_UNSEEN_ORDER, features, store)
        self.rules = [rule for rule in states.rules if rule.network == network]
        self.copies: dict[str, tuple[str, OpenValue]] = {
            rule.arc.slot: (rule.arc.action.link.role, rule.arc.open_value)
            for rule in self.rules
            if rule.arc.open_value
        }
        """By slot, the attribute that is copied from the sentence, and how."""
        said = [f":{rule.arc.action.link.role}" for rule in self.rules if rule.act is Act.ATTRIBUTE]
        self.attribute_registers = list(dict.fromkeys([*self.open_attributes, *said]))
        self.concepts = {it for rule in self.rules if rule.act is Act.CONCEPT for it in _concepts(rule)}
        self.concepts |= {it.arc.action.value for it in states.rules if it.act is Act.IMPLY and it.arc.label == network}
        self.callees: dict[str, list[str]] = {}
        """By the label of a link, the networks that may say the child."""
        for rule in self.rules:
            if rule.act in (Act.ATTACH, Act.IMPLY):
                known = self.callees.setdefault(rule.arc.action.link.label, [])
                known += [rule.arc.label] * (rule.arc.label not in known)
        self._usual: dict[tuple[str, str, tuple[str, ...]], float] = {}
        self._odd: dict[tuple[str, tuple[str, ...]], list[tuple[str, str]]] = {}

    def usual(self, concept: str, link: str, roles: Sequence[str]) -> float:
        """The weight of a concept's hanging by this link, and of its having these roles."""
        key = concept, link, tuple(roles)
        if (weight := self._usual.get(key)) is None:
            frame, places = frame_of(roles), self.choices.places
            weight = weight_of(self.choices.frames, concept, frame) + weight_of(places, concept, link)
            weight = self._usual[key] = weight - _REPEAT * (len(roles) - len(frame.split()))
            self.store.size += 1
        return weight

    def role_of(self, role: str, value: str) -> str:
        """The name under which an attribute has its register and its test."""
        return member if (member := member_role(role, value)) in self.attributes else role

    def fits(self, concept: str, link: Link, network: str) -> float:
        """The weight of a concept's having a child of this network by this link: "know" takes a clause."""
        return weight_of(self.choices.fillers, concept, filler_of(link, network))

    def displaced(self) -> set[str]:
        """The concepts that may be held by a phrase above."""
        found = set()
        for concept in self.concepts if self.displaces else ():
            holders = Partial({"concept": concept}), None, None
            if self.placing and self.placing.hope(holders).outcomes.keys() - {IN_PLACE, UNSAID}:
                found.add(concept)
        return found

    def applicable(self, phrase: Phrase) -> list[tuple[str, Decider]]:
        """The slots whose presence is a choice for this phrase, in the order in which they are decided."""
        copies = self.copies
        return [
            it for it in self.presence.items() if it[0] not in copies or phrase.registers.get(f":{copies[it[0]][0]}")
        ]

    def role_checks(self, phrase: Phrase) -> list[Check]:
        """Those that its concept's frames do not pass outright."""
        key = phrase.concept, tuple(phrase.roles)
        if (failed := self._odd.get(key)) is None:
            self.store.size += 2
            failed = self._odd[key] = self._odd_roles(phrase)
        return [Check(Topic.ROLE, (role,), self.roles[role], (phrase, None, None), value) for role, value in failed]

    def _odd_roles(self, phrase: Phrase) -> list[tuple[str, str]]:
        values = {role: phrase.registers.get(f"has {role}", NO) for role in self.roles}
        return [it for it in values.items() if self.roles[it[0]].judge((phrase, None, None)).of(it[1]) != IMPLIED]

    def structure_checks(self, phrase: Phrase) -> list[Check]:
        """Of which slots the phrase has, and of their order."""
        registers, alone = phrase.registers, (phrase, None, None)
        checks = []
        if self.placing and phrase.parent:
            checks.append(Check(Topic.PLACING, (), self.placing, alone, registers.get("placing", "")))
        if registers.get("placing") != UNSAID:
            for slot, decider in self.applicable(phrase):
                checks.append(Check(Topic.PRESENCE, (slot,), decider, alone, registers.get(f"says {slot}", NO)))
        return checks + self.order_checks(phrase)

    def order_checks(self, phrase: Phrase) -> list[Check]:
        items = phrase.items
        slots = tuple([slot for slot, _ in items])
        return [
            Check(Topic.ORDER, pair, decider, (phrase, items[first].filler, items[second].filler), value, distant)
            for pair, decider, first, second, value, distant in self.store.remembered(self._pairs, slots)
        ]

    def _pairs(self, slots: tuple[str, ...]) -> list[tuple[tuple[str, str], Decider, int, int, str, bool]]:
        """The tests of order that this sequence does not pass outright. A test has its two slots in sorted order."""
        pairs = []
        for before, after in combinations(range(len(slots)), 2):
            first, second = (before, after) if slots[before] <= slots[after] else (after, before)
            pair, distant = (slots[first], slots[second]), after > before + 1
            decider, value = self.order.get(pair, self.unseen_order), YES if first == before else NO
            decision = decider.constant
            if distant:
                passes = decision and (value in decision.settled or not decision.settled)
            else:
                passes = decision and decision.of(value) == IMPLIED and not decision.guards
            if not passes and not (distant and pair[0] == pair[1] and after > before + 2):
                pairs.append((pair, decider, first, second, value, distant))
        return pairs


def weight_of(habits: Habits, concept: str, habit: str) -> float:
    """A concept's own row lists what it was seen with. For the rest, its `OTHERWISE` is added to the common row's."""
    own, common = habits.get(concept, {}), habits.get("", {})
    if habit in own:
        return own[habit]
    return own.get(OTHERWISE, 0.0) + common.get(habit, common.get(OTHERWISE, 0.0))


def _concepts(rule: Rule) -> list[str]:
    if rule.kind is Kind.WORD and rule.words:
        return [entry.meaning or rule.arc.action.value for entry in rule.words.entries]
    return [rule.arc.action.value]

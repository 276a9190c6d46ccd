"""Derivations as the guard sees them: for each phrase, the facts about it, its children and its grandchildren."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.atn import Atn, Kind, Pair, Step, understand
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.facts import Fact, Facts, Sort, class_place, link_of

REACH = 2
"""How many links apart two facts may stand. Two reach from a preposition to its noun's adjective."""

MOST_READINGS = 12
"""Readings searched for the one with a given meaning. More would find the derivations of very ambiguous lessons."""

Route = tuple[str, ...]


class Item:
    """A fact about the phrase at the end of a route of links. A `Deriver` makes each once, so they hash quickly."""

    __slots__ = ("fact", "number", "route", "seen")

    def __init__(self, route: Route, fact: Fact, number: int) -> None:
        self.route, self.fact, self.number = route, fact, number
        self.seen = 0
        """A bit for each phrase of the evidence of which it is true."""


class Phrase(NamedTuple):
    path: Route
    """The links from the top phrase down to this one."""
    items: dict[Item, None]


class Derivation(NamedTuple):
    pair: Pair
    steps: Sequence[Step]
    phrases: list[Phrase]


def derived(atn: Atn, pair: Pair) -> Sequence[Step]:
    """The steps by which an ATN reads the sentence as the meaning; none if it does not."""
    try:
        for limit in 1, MOST_READINGS:
            answer = understand(atn, pair.sentence, limit=limit, explain=True)
            for result in answer.results:
                if result.meaning == pair.meaning:
                    return result.steps
            if not answer.ambiguous:
                break
    except LimitError:
        pass
    return ()


def networks_of(atn: Atn) -> Atn:
    """The ATN without its whole pairs, which have no derivations."""
    return replace(atn, rote=(), refuted=()) if atn.rote or atn.refuted else atn


class Deriver:
    def __init__(self, atn: Atn) -> None:
        self.atn = networks_of(atn)
        self.facts = Facts(atn)
        self._items: dict[tuple[Route, Fact], Item] = {}

    def item(self, route: Route, fact: Fact) -> Item:
        found = self._items.get((route, fact))
        if found is None:
            found = self._items[route, fact] = Item(route, fact, len(self._items))
        return found

    def derive(self, pair: Pair, *, loosely: bool = False) -> Derivation | None:
        """`loosely` lets a pair that fails only on agreement be derived all the same."""
        steps = derived(self.atn, pair) or (derived(self._loose, pair) if loosely else ())
        return self.read(pair, steps) if steps else None

    def read(self, pair: Pair, steps: Sequence[Step]) -> Derivation:
        phrases = [Phrase((), {})]
        calls = [[phrases[0]]]  # for each open call, its phrase and those above it within reach, nearest first
        for step, following in zip(steps, self._following(steps), strict=True):
            arc, near = self.atn.networks[step.network][step.arc], calls[-1]
            facts = self.facts.of_arc(step.network, step.arc)
            if step.word and not arc.open_value:
                facts += self.facts.of_word(arc.label, step.word)
                for beginning in (following[:1], following) if following and step.word.text else ():
                    for fact in Fact(Sort.NEXT, step.word.text, beginning), class_place(arc.label, beginning):
                        near[0].items[self.item((), fact)] = None
                    self.facts.places[Fact(Sort.NEXT, step.word.text, beginning)][class_place(arc.label)] = None
            for phrase in near:
                route = near[0].path[len(phrase.path) :]
                for fact in facts:
                    phrase.items[self.item(route, fact)] = None
            if arc.kind is Kind.POP:
                calls.pop()
            elif arc.kind is Kind.PUSH and (link := link_of(arc.action)):
                phrases.append(Phrase((*near[0].path, link), {}))
                calls.append([phrases[-1], *near[:REACH]])
            elif arc.kind is Kind.PUSH:
                calls.append(near)
        return Derivation(pair, steps, phrases)

    def _following(self, steps: Sequence[Step]) -> list[str]:
        """For each step, the key of the first token after it."""
        found, key = [], ""
        for step in reversed(steps):
            found.append(key)
            if step.word and (keys := self.atn.spelling.word_keys(step.word.text)):
                key = keys[0]
        return found[::-1]

    @cached_property
    def _loose(self) -> Atn:
        networks = {
            name: tuple(replace(arc, registers=(), sends=(), agrees=()) for arc in arcs)
            for name, arcs in self.atn.networks.items()
        }
        classes = {
            name: tuple({it[:2]: it._replace(registers=(), lookaheads=()) for it in words}.values())
            for name, words in self.atn.classes.items()
        }
        return replace(self.atn, networks=networks, classes=classes)

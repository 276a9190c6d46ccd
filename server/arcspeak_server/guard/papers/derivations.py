"""Derivations as the guard sees them: for each phrase, the facts about it, its children and its grandchildren."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.atn import Atn, Kind, Pair, Step, understand
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.papers.facts import Fact, Facts, Sort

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
    parent: "Phrase | None" = None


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
        self._steps: dict[object, list[dict[Item, None]]] = {}

    @property
    def size(self) -> int:
        return len(self._items) + len(self._steps)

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
        calls = phrases[:]
        for step, following in zip(steps, self._following(steps), strict=True):
            phrase = calls[-1]
            near: Phrase | None = phrase
            for items in self._items_of(step, phrase.path[-REACH:], following):
                if near:
                    near.items.update(items)
                    near = near.parent
            arc = self.atn.networks[step.network][step.arc]
            if arc.kind is Kind.POP:
                calls.pop()
            elif arc.kind is Kind.PUSH:
                links = [it.name for it in self.facts.of_arc(step.network, step.arc) if it.sort is Sort.LINK]
                phrases += [Phrase((*phrase.path, link), {}, phrase) for link in links]
                calls.append(phrases[-1] if links else phrase)
        return Derivation(pair, steps, phrases)

    def _items_of(self, step: Step, route: Route, following: str) -> list[dict[Item, None]]:
        """What a step adds to its phrase, and to each above it along the route."""
        arc = self.atn.networks[step.network][step.arc]
        word = None if arc.open_value else step.word
        key = step.network, step.arc, route, word and (word.text, word.meaning, following)
        if key not in self._steps:
            facts = self.facts.of_arc(step.network, step.arc) + (self.facts.of_word(arc.label, word) if word else ())
            routes = [route[at:] for at in range(len(route), -1, -1)]
            self._steps[key] = found = [{self.item(it, fact): None for fact in facts} for it in routes]
            if word and word.text and following:
                found[0] |= {self.item((), it): None for it in self.facts.of_pair(arc.label, word.text, following)}
        return self._steps[key]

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

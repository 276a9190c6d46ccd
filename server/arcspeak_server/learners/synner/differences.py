"""PARSE (thesis, "Finding differences"): the least difference between a sentence and what the grammar allows.

A parse may have any number of the two lowest differences, and one of the others. The thesis parses again for each
level; a cheapest-first search finds the same level, and within it the parse with the fewest low differences.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from arcspeak_server.atn.networks import Kind
from arcspeak_server.learners.synner.networks import Arc, Grammar, Member, Network, Role
from arcspeak_server.meaning.cd import Referent, Term

_BETWEEN_CHECKS = 2_000


class Difference(IntEnum):
    """The rows of Table I, smallest first, as in `matching_type` of Appendix A."""

    NONE = 0
    NEW_WORD = 1
    NEAR_ROLE = 2
    ARC_SKIPPED = 3
    WORD_SKIPPED = 4
    ARC_REPLACED = 5
    PHRASE_SKIPPED = 6
    PUSH_REPLACED = 7


class Move(NamedTuple):
    """One step of a parse."""

    difference: Difference
    network: Network
    state: int
    arc: Arc | None
    start: int = 0
    terms: tuple[Term, ...] = ()
    """The words taken, from position `start`, each with the referents that this step leaves it."""
    related: bool = True


class _Place(NamedTuple):
    position: int
    network: Network
    state: int
    resume: int = 0
    """In a subnetwork, the state of the top network to go on from."""
    spent: bool = False
    """Whether the one higher difference has been used."""


class _Cost(NamedTuple):
    level: int = 0
    unrelated: bool = False
    near_roles: int = 0
    new_words: int = 0
    earliness: int = 0
    """Of two places for an extra word the later wins, since a word goes with those that follow it."""

    def after(self, move: Move) -> "_Cost":
        if move.difference >= Difference.ARC_SKIPPED:
            earliness = (
                move.state != move.network.start if move.difference is Difference.WORD_SKIPPED else len(move.terms)
            )
            return self._replace(level=move.difference, unrelated=not move.related, earliness=earliness)
        if move.difference is Difference.NEAR_ROLE:
            return self._replace(near_roles=self.near_roles + 1)
        return self._replace(new_words=self.new_words + 1) if move.difference else self


_Trail = tuple[Move, "_Trail"] | None
_Next = Iterator[tuple[Move, _Place]]


def parse(grammar: Grammar, terms: Sequence[Term], check: Callable[[], None]) -> list[Move] | None:
    """The moves of the least different parse, or None if the sentence is too different for any."""
    search = _Search(grammar, tuple(terms))
    start = _Place(0, grammar.top, grammar.top.start)
    return _cheapest(search, start._replace(spent=True), check) or _cheapest(search, start, check)


def _cheapest(search: "_Search", start: _Place, check: Callable[[], None]) -> list[Move] | None:
    order = count()
    heap: list[tuple[_Cost, int, _Place, _Trail]] = [(_Cost(), next(order), start, None)]
    seen = set()
    while heap:
        cost, _, place, trail = heapq.heappop(heap)
        if place.state < 0:
            return _unwound(trail)
        if place not in seen:
            seen.add(place)
            if len(seen) % _BETWEEN_CHECKS == 0:
                check()
            for move, onward in search.moves(place):
                heapq.heappush(heap, (cost.after(move), next(order), onward, (move, trail)))
    return None


def _unwound(trail: _Trail) -> list[Move]:
    moves = []
    while trail:
        move, trail = trail
        moves.append(move._replace(terms=_narrowed(move.terms)) if move.related else move)
    return moves[::-1]


def _narrowed(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Related words, with the referents that they all share."""
    about = [{it.about for it in term.referents} for term in terms if term.referents]
    shared = set.intersection(*about) if about else set()
    return tuple(term._replace(referents=tuple(it for it in term.referents if it.about in shared)) for term in terms)


class _Search:
    def __init__(self, grammar: Grammar, terms: tuple[Term, ...]) -> None:
        self.grammar = grammar
        self.terms = terms
        self.strings: dict[int, list[tuple[int, tuple[Term, ...], bool]]] = {}

    def moves(self, place: _Place) -> _Next:
        for arc in place.network.arcs[place.state]:
            yield from self._along(place, arc)
        if not place.spent:
            yield from (
                self._phrase_differences(place) if place.network is self.grammar.top else self._word_differences(place)
            )

    def _along(self, place: _Place, arc: Arc) -> _Next:
        position, network, state, resume, spent = place
        move = Move(Difference.NONE, network, state, arc)
        if arc.kind is Kind.JUMP:
            yield move, place._replace(state=arc.target)
        elif arc.kind is Kind.PUSH:
            called = self.grammar.subnetworks[arc.label]
            yield move, _Place(position, called, called.start, arc.target, spent)
        elif arc.kind is Kind.POP and network is not self.grammar.top:
            yield move, _Place(position, self.grammar.top, resume, 0, spent)
        elif position == len(self.terms):
            yield from [(move, place._replace(state=-1))] if arc.kind is Kind.POP else []
        elif arc.kind is Kind.WORD and (found := self._taken(self.terms[position], arc)):
            taken = move._replace(difference=found[0], start=position, terms=(found[1],))
            yield taken, place._replace(position=position + 1, state=arc.target)

    def _taken(self, term: Term, arc: Arc) -> tuple[Difference, Term] | None:
        """How a word fits a word arc, by the two lowest differences at most."""
        members = self.grammar.classes[arc.label]
        if not term.referents and not arc.roles:
            return Difference.NONE if Member(term.keys) in members else Difference.NEW_WORD, term
        fitting = [it for it in term.referents if Role(it.category, it.path) in arc.roles]
        known = [it for it in fitting if Member(term.keys, it.concept) in members]
        near = [it for it in term.referents if any(_begin_alike(it, role) for role in arc.roles)]
        for difference, referents in zip(Difference, (known, fitting, near), strict=False):
            if referents:
                return difference, term._replace(referents=tuple(referents))
        return None

    def _word_differences(self, place: _Place) -> _Next:
        position, network, state, _, _ = place
        spent = place._replace(spent=True)
        word_arcs = [arc for arc in network.arcs[state] if arc.kind is Kind.WORD]
        for arc in word_arcs:
            yield Move(Difference.ARC_SKIPPED, network, state, arc), spent._replace(state=arc.target)
        for term in self.terms[position : position + 1]:
            paths = network.paths()
            related = term._replace(referents=tuple(it for it in term.referents if it.path in paths))
            belongs = bool(related.referents) or not term.referents
            move = Move(Difference.WORD_SKIPPED, network, state, None, position, (related if belongs else term,))
            if belongs:
                yield move, spent._replace(position=position + 1)
            for arc in word_arcs:
                replaced = move._replace(difference=Difference.ARC_REPLACED, arc=arc)
                yield replaced, spent._replace(position=position + 1, state=arc.target)

    def _phrase_differences(self, place: _Place) -> _Next:
        position, network, state, _, _ = place
        pushes = [arc for arc in network.arcs[state] if arc.kind is Kind.PUSH]
        for end, terms, related in self._strings(position):
            move = Move(Difference.PHRASE_SKIPPED, network, state, None, position, terms, related)
            if terms:
                yield move, _Place(end, network, state, 0, True)
            for arc in pushes:
                yield (
                    move._replace(difference=Difference.PUSH_REPLACED, arc=arc),
                    _Place(end, network, arc.target, 0, True),
                )

    def _strings(self, start: int) -> list[tuple[int, tuple[Term, ...], bool]]:
        """Each string from a position, with its end, and whether its words can all be about one referent."""
        if start not in self.strings:
            found = self.strings[start] = [(start, (), True)]
            shared = None
            for end, term in enumerate(self.terms[start:], start + 1):
                if term.referents:
                    about = {it.about for it in term.referents}
                    shared = about if shared is None else shared & about
                found.append((end, self.terms[start:end], shared is None or bool(shared)))
        return self.strings[start]


def _begin_alike(referent: Referent, role: Role) -> bool:
    """The first two elements of a semantic role are the kind of word and the first step of its path."""
    return (referent.category, referent.path[:1]) == (role.category, role.path[:1])

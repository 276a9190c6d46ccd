"""Writes Synner's grammar, network for network, as the ATN that the parser and the generator run.

Synner only tests a word's role, given the event. Here the same roles build the meaning: the push to a subnetwork
attaches a node under the path of its words. Where a subnetwork serves several paths, a register keeps them apart.
An arc is weighed against the commonest beside it, so that a path is not marked down for the choices along it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from arcspeak_server import atn
from arcspeak_server.atn import Act, Action, Atn, Kind, Pair, Registers
from arcspeak_server.learners.editing import log_share, supported
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.learners.synner.differences import parse
from arcspeak_server.learners.synner.networks import TOP, Arc, Grammar, Network, Role, Token
from arcspeak_server.learners.synner.preferences import UNFAMILIAR, Preferences
from arcspeak_server.meaning import Link
from arcspeak_server.meaning.cd import STATE, Category, Path, role_of, settled_meaning
from arcspeak_server.text import Spelling

ROLE = "role"
"""The register."""
READINGS = 20
"""How far down its readings a lesson's own meaning is looked for, before it is stored whole instead."""

_Topic = Path | None
"""What one call of a subnetwork is about; None if it takes only words that are not in the dictionary."""


class Taught(NamedTuple):
    number: int
    sentence: str
    tokens: list[Token]


def export(grammar: Grammar, lessons: Sequence[Taught], spelling: Spelling, progress: Progress) -> Atn:
    writer = _Writer(grammar)
    preferences = Preferences(grammar)
    for done, (number, _, tokens) in enumerate(lessons):
        check = partial(progress, "writing", done, len(lessons))
        check()
        terms = [term._replace(referents=(referent,) if referent else ()) for term, referent in tokens]
        moves = parse(grammar, terms, check) or []
        preferences.count(moves, tokens)
        for move in moves:
            writer.uses[move.arc].append(number)
            writer.seen.update((move.arc, it.path, it.concept) for term in move.terms for it in term.referents)
    networks = {network.name: tuple(writer.arcs(network)) for network in (grammar.top, *grammar.subnetworks.values())}
    written = Atn(TOP, networks, preferences.classes(), spelling)
    pairs = dict.fromkeys(Pair(it.sentence, settled_meaning([token.referent for token in it.tokens])) for it in lessons)
    rote = tuple(pair for pair in pairs if not _covers(written, pair))
    return replace(written, rote=rote) if rote else written


def _covers(written: Atn, pair: Pair) -> bool:
    """A few phrases that Synner accepts cannot build their meaning, such as two nouns for one thing."""
    return any(it.meaning == pair.meaning for it in atn.understand(written, pair.sentence, limit=READINGS).results)


class _Writer:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.uses: defaultdict[Arc | None, list[int]] = defaultdict(list)
        self.seen: set[tuple[Arc | None, Path, str]] = set()
        self.topics = {name: _topics(network) for name, network in grammar.subnetworks.items()}

    def arcs(self, network: Network) -> Iterator[atn.Arc]:
        numbers = {state: number for number, state in enumerate(_in_order(network))}
        for state, number in numbers.items():
            most = max((len(self.uses[arc]) + 1 for arc in network.arcs[state]), default=1)
            for arc in network.arcs[state]:
                target = 0 if arc.kind is Kind.POP else numbers[arc.target]
                plain = atn.Arc(number, arc.kind, target, arc.label, weight=log_share(len(self.uses[arc]) + 1, most))
                yield from (supported(it, self.uses[arc]) for it in self._acting(network, arc, plain))

    def _acting(self, network: Network, arc: Arc, plain: atn.Arc) -> list[atn.Arc]:
        if arc.kind is Kind.PUSH:
            called = self.grammar.subnetworks[arc.label]
            return [
                replace(plain, action=_call(called, topic), sends=self._about(called, topic))
                for topic in self.topics[arc.label]
            ]
        return [
            replace(
                plain,
                action=_naming(network, role),
                registers=self._about(network, role.path),
                biases=self._biases(arc, role),
            )
            for role in arc.roles
        ] or [plain]

    def _biases(self, arc: Arc, role: Role) -> dict[str, float]:
        """Under a widened restriction, a word is read first in a role that it was taught in."""
        concepts = [member.concept for member in self.grammar.classes[arc.label]] if len(arc.roles) > 1 else []
        return {concept: UNFAMILIAR for concept in concepts if (arc, role.path, concept) not in self.seen}

    def _about(self, network: Network, topic: _Topic) -> Registers:
        value = "none" if topic is None else role_of(topic) or "act"
        return ((ROLE, frozenset({value})),) if len(self.topics[network.name]) > 1 else ()


def _topics(network: Network) -> list[_Topic]:
    reached = [network.start]
    for state in reached:
        for arc in network.arcs[state]:
            if arc.kind is Kind.POP:
                return [*network.paths(), None]
            if not arc.roles and arc.target not in reached:
                reached.append(arc.target)
    return [*network.paths()]


def _has_head(network: Network, path: Path) -> bool:
    roles = (role for arcs in network.arcs for arc in arcs for role in arc.roles)
    return any(role.path == path and role.category is not Category.ADJECTIVE for role in roles)


def _call(network: Network, topic: _Topic) -> Action:
    return Action(Act.ATTACH, Link(role_of(topic))) if topic and _has_head(network, topic) else Action()


def _naming(network: Network, role: Role) -> Action:
    if role.category is not Category.ADJECTIVE:
        return Action(Act.CONCEPT)
    return Action(Act.ATTRIBUTE, Link(STATE if _has_head(network, role.path) else role_of((*role.path, STATE))))


def _in_order(network: Network) -> list[int]:
    """The states that can be reached, each after those that lead to it unless a loop leads back."""
    finished = []
    seen = set()
    stack = [(network.start, False)]
    while stack:
        state, leaving = stack.pop()
        if leaving:
            finished.append(state)
        elif state not in seen:
            seen.add(state)
            stack.append((state, True))
            stack += [(arc.target, False) for arc in network.arcs[state] if arc.kind is not Kind.POP]
    return finished[::-1]

"""Synner's own ATN, which it edits in place: a top network of pushes, and subnetworks of word arcs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arcspeak_server.atn.networks import Kind
from arcspeak_server.learners.editing import Names
from arcspeak_server.meaning.cd import Category, Keys, Path, Referent, Term, role_of

TOP = "S"

_CLASS_NAMES = {Category.CLASS: "NOUN", Category.INDIVIDUAL: "NAME", Category.VERB: "VERB", Category.ADJECTIVE: "ADJ"}
_NETWORK_NAMES = {Category.CLASS: "NP", Category.INDIVIDUAL: "PNP", Category.VERB: "VP", Category.ADJECTIVE: "AP"}


class Role(NamedTuple):
    """A semantic role: the kind of word, and the path through the event to what it names."""

    category: Category
    path: Path

    def __str__(self) -> str:
        return f"{self.category} at {role_of(self.path)}" if self.path else "main verb"


class Member(NamedTuple):
    keys: Keys
    concept: str = ""


class Token(NamedTuple):
    """A word of a lesson, once its referent is settled."""

    term: Term
    referent: Referent | None

    @property
    def member(self) -> Member:
        return Member(self.term.keys, self.referent.concept if self.referent else "")

    @property
    def roles(self) -> list[Role]:
        return [Role(self.referent.category, self.referent.path)] if self.referent else []


@dataclass(eq=False)
class Arc:
    kind: Kind
    target: int = 0
    label: str = ""
    roles: list[Role] = field(default_factory=list)
    """The restriction on a word arc: empty for words that are not in the dictionary."""


@dataclass(eq=False)
class Network:
    name: str
    start: int = 0
    arcs: list[list[Arc]] = field(default_factory=lambda: [[]])
    """By the state that they leave."""

    def add_state(self, *arcs: Arc) -> int:
        self.arcs.append(list(arcs))
        return len(self.arcs) - 1

    def redirect(self, old: int, new: int) -> None:
        """Every way into one state now leads to another."""
        for arc in (arc for arcs in self.arcs for arc in arcs):
            if arc.kind is not Kind.POP and arc.target == old:
                arc.target = new
        if self.start == old:
            self.start = new

    def add_chain(self, source: int, arcs: Sequence[Arc], target: int) -> None:
        """Lay arcs end to end."""
        for arc in arcs:
            self.arcs[source].append(arc)
            source = arc.target = target if arc is arcs[-1] else self.add_state()

    def paths(self) -> list[Path]:
        """What its words are about."""
        return list(dict.fromkeys(role.path for arcs in self.arcs for arc in arcs for role in arc.roles))


class Grammar:
    def __init__(self) -> None:
        self.top = Network(TOP)
        self.subnetworks: dict[str, Network] = {}
        self.classes: dict[str, dict[Member, str]] = {}
        """Each member with its text."""
        self._names = Names()

    def word_arc(self, token: Token) -> Arc:
        """A word is never put on an arc itself: it starts a class of its own."""
        name = self._names.fresh(_CLASS_NAMES[token.referent.category] if token.referent else "WORD")
        self.classes[name] = {token.member: token.term.text}
        return Arc(Kind.WORD, label=name, roles=token.roles)

    def push_arc(self, tokens: Sequence[Token]) -> Arc:
        """The call of a new subnetwork for a string of related words."""
        roles = sorted((role for it in tokens for role in it.roles), key=lambda it: it.category is Category.ADJECTIVE)
        stem = "-".join((_NETWORK_NAMES[roles[0].category], *roles[0].path)) if roles else "WORDS"
        network = Network(self._names.fresh(stem))
        network.add_chain(0, [self.word_arc(token) for token in tokens], network.add_state(Arc(Kind.POP)))
        self.subnetworks[network.name] = network
        return Arc(Kind.PUSH, label=network.name)

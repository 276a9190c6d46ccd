"""HAM, the propositional networks of Anderson and Bower, as a notation for any meaning.

A proposition has an S link to its subject and a P link to its predicate. A two-place predicate has an R link to a
relation and an O link to an object. A W link leads from a concept to its word.

    main p1 node: S x1, P (R (W above), O x2)
    p2 concept: S x1, P (W circle)
    p3 attribute: S x1, P (R (W definite), O +)
    p4 concept: S x2, P (W square)

Each proposition names the part of the meaning that it came from, so the meaning comes back unchanged.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.checks import check_text, make_meaning
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import literal, shown, unquoted
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.tree import unfold

SUBJECT = "subject"
OBJECT_ROLE = "object"


class Origin(StrEnum):
    NODE = "node"
    """A node that has a subject, and perhaps an object."""
    CONCEPT = "concept"
    """The concept of any other node, which is a thing."""
    ROLE = "role"
    ATTRIBUTE = "attribute"


class Proposition(NamedTuple):
    name: str
    origin: Origin
    subject: str
    """The name of a thing, or of a proposition that is a node."""
    word: str
    """The word for its predicate or, if it has an object, for its relation."""
    object: str = ""
    """A name, as for the subject; for an attribute, the literal."""


class Ham(NamedTuple):
    propositions: tuple[Proposition, ...]
    main: str
    """The name of the main proposition."""


def arguments(meaning: Meaning) -> dict[int, dict[str, int]]:
    """For each node that is a proposition, its subject and any object, as positions among the edges."""
    found: dict[int, dict[str, int]] = {}
    for position, (source, role, _) in enumerate(meaning.edges):
        if role in (SUBJECT, OBJECT_ROLE):
            found.setdefault(source, {}).setdefault(role, position)
    return {node: roles for node, roles in found.items() if SUBJECT in roles}


def to_ham(meaning: Meaning) -> Ham:
    meaning = meaning.canonical()
    tree = unfold(meaning)
    roles = arguments(meaning)
    things = [node for node in tree.order if node not in roles]
    names = {node: f"x{number}" for number, node in enumerate(things, 1)}
    taken = {position for positions in roles.values() for position in positions.values()}
    others: list[list[tuple[str, int]]] = [[] for _ in tree.order]
    for position, (source, role, target) in enumerate(meaning.edges):
        if position not in taken:
            others[source].append((role, target))
    number = 1
    for node in tree.order:
        names.setdefault(node, f"p{number}")
        number += 1 + len(tree.attributes[node]) + len(others[node])
    rows = []
    for node in tree.order:
        name, concept = names[node], meaning.concepts[node]
        if node in roles:
            ends = {role: names[meaning.edges[position][2]] for role, position in roles[node].items()}
            rows.append((Origin.NODE, ends[SUBJECT], concept, ends.get(OBJECT_ROLE, "")))
        else:
            rows.append((Origin.CONCEPT, name, concept, ""))
        rows += [(Origin.ATTRIBUTE, name, role, value) for role, value in tree.attributes[node]]
        rows += [(Origin.ROLE, name, role, names[target]) for role, target in others[node]]
    return Ham(tuple(Proposition(f"p{number}", *row) for number, row in enumerate(rows, 1)), "p1")


def from_ham(ham: Ham) -> Meaning:
    concepts = _concepts(ham)
    nodes = {name: node for node, name in enumerate(concepts)}

    def node_named(name: str) -> int:
        if name not in nodes:
            raise InvalidInputError(f"{shown(name)} is neither a thing with a concept nor a proposition marked node")
        return nodes[name]

    edges: list[Edge] = []
    attributes: list[Attribute] = []
    for name, origin, subject, word, other in ham.propositions:
        if origin != Origin.NODE and bool(other) == (origin == Origin.CONCEPT):
            raise InvalidInputError(f"the {origin} proposition {shown(name)} {'has' if other else 'lacks'} an object")
        if origin == Origin.NODE:
            ends = [(SUBJECT, subject), (OBJECT_ROLE, other)] if other else [(SUBJECT, subject)]
            edges += [(nodes[name], role, node_named(end)) for role, end in ends]
        elif origin == Origin.ROLE:
            edges.append((node_named(subject), word, node_named(other)))
        elif origin == Origin.ATTRIBUTE:
            attributes.append((node_named(subject), word, other))
    return make_meaning(concepts.values(), edges, attributes)


def _concepts(ham: Ham) -> dict[str, str]:
    """The concept of each node by its name, the top first."""
    concepts = {}
    names = set()
    for name, origin, subject, word, _ in sorted(ham.propositions, key=lambda one: one.name != ham.main):
        if name in names:
            raise InvalidInputError(f"two propositions are named {shown(name)}")
        names.add(name)
        if origin in (Origin.NODE, Origin.CONCEPT):
            node = name if origin == Origin.NODE else subject
            if node in concepts:
                raise InvalidInputError(f"{shown(node)} has two concepts; mark a further predicate as a node")
            concepts[node] = word
        elif name == ham.main:
            raise InvalidInputError(f"the main proposition must be a node or a concept, not the {origin} {shown(word)}")
    if ham.main not in names:
        raise InvalidInputError("a HAM network needs one main proposition")
    return concepts


def ham_links(ham: Ham) -> Iterator[tuple[str, str, str]]:
    """The network link by link, for drawing. A word or a literal ends a link in quotes; other ends are names."""
    concepts: dict[str, str] = {}
    for name, origin, subject, word, other in ham.propositions:
        yield name, "S", subject
        if word not in concepts:
            concepts[word] = f"c{len(concepts) + 1}"
            yield concepts[word], "W", literal(word)
        if other:
            yield name, "P", f"{name}'"
            yield f"{name}'", "R", concepts[word]
            yield f"{name}'", "O", literal(other) if origin == Origin.ATTRIBUTE else other
        else:
            yield name, "P", concepts[word]


_BARE = r'[^\s"(),:;]++'
_TEXT = rf'({_BARE}|"(?:[^"\\]|\\.)*+")'
_WORD = rf"\(\s*+W\s++{_TEXT}\s*+\)"
_LINE = re.compile(
    rf"(main\s++)?({_BARE})\s++(node|concept|role|attribute)\s*+:\s*+S\s++({_BARE})\s*+,\s*+P\s*+"
    rf'(?:{_WORD}|\(\s*+R\s*+{_WORD}\s*+,\s*+O\s++([^\s"()]++|"(?:[^"\\]|\\.)*+")\s*+\))[\s;]*+|(.+)',
    re.DOTALL,
)


def write_ham(ham: Ham, separator: str = "\n") -> str:
    """One proposition a line; with the separator `"; "`, all on one."""
    lines = []
    for name, origin, subject, word, other in ham.propositions:
        concept = f"(W {word if re.fullmatch(_BARE, word) and word.isprintable() else literal(word)})"
        predicate = f"(R {concept}, O {other})" if other else concept
        lines.append(f"{'main ' if name == ham.main else ''}{name} {origin}: S {subject}, P {predicate}")
    return separator.join(lines)


def read_ham(text: str) -> Ham:
    check_text(text)
    propositions = []
    mains = []
    for main, name, origin, subject, predicate, relation, other, rest in _LINE.findall(text.strip()):
        if rest:
            example = "main p1 node: S x1, P (R (W above), O x2)"
            raise InvalidInputError(f"expected a HAM proposition such as '{example}' at {shown(rest)}")
        word = predicate or relation
        propositions.append(
            Proposition(name, Origin(origin), subject, unquoted(word) if word[0] == '"' else word, other)
        )
        mains += [name] if main else []
    if len(mains) != 1:
        raise InvalidInputError(f"a HAM network needs one proposition marked main, not {len(mains)}")
    return Ham(tuple(propositions), mains[0])

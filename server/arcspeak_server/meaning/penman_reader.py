"""Reads PENMAN strictly, quickly and without recursion.

The `penman` library lets a second graph, a variable defined twice and a missing concept through, overflows the stack,
and takes as long as parsing a sentence does. The tests hold this reader to its results on well-formed text.
"""

import re
from collections.abc import Iterator

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.checks import MAX_DEPTH, check_shape, check_size, check_text, too_deep
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import normalized, shown, unquoted
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.penman_writer import read_edge, read_role

_NAME = r'[^\s"()/:~]'
_ATOM = rf'{_NAME}++|"(?:[^"\\]|\\.)*+"'
_ALIGNMENT = r"(?:~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*)?+"
_PIECE = re.compile(
    rf"(:{_NAME}*+)?{_ALIGNMENT}\s*+(?:\(\s*+({_NAME}++)\s*+/\s*+)?({_ATOM}){_ALIGNMENT}\s*+([)\s]*+)|(.+)", re.DOTALL
)
"""A role, a new node's variable, its concept or else a value, and closing brackets; or else all the rest."""
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_ESCAPE = re.compile(r"\\.")


def read_penman(text: str) -> Meaning:
    check_text(text)
    if "#" in text:
        text = _COMMENT.sub("", text)
    text = text.strip()
    if not text.startswith("("):
        raise InvalidInputError(f"PENMAN starts with '(', not {shown(text)}" if text else "the meaning is empty")
    nodes: dict[str, int] = {}
    concepts: list[str] = []
    edges: list[Edge] = []
    values: list[Attribute] = []
    path: list[int] = []
    for role, variable, atom, closing, rest in _PIECE.findall(text):
        if rest or (not role or not path if concepts else not variable):
            raise _malformed(text)
        if atom[0] == '"' and "\\'" in atom:  # AMR corpora escape an apostrophe, which JSON does not allow
            atom = _ESCAPE.sub(lambda found: "'" if found[0] == "\\'" else found[0], atom)
        if variable:
            if variable in nodes:
                raise InvalidInputError(f"the variable {shown(variable)} is defined twice")
            nodes[variable] = node = len(concepts)
            concepts.append(_quoted_concept(atom) if atom[0] == '"' else atom)
            if path:
                edges.append(read_edge(path[-1], role[1:], node))
            path.append(node)
            if len(path) > MAX_DEPTH:
                raise too_deep()
        else:
            values.append((path[-1], role[1:], atom))
        if closing:
            if closing.count(")") > len(path):
                raise InvalidInputError("the meaning has a ')' too many")
            del path[-closing.count(")") :]
    if path:
        raise InvalidInputError(f"the meaning lacks a ')' to close {shown(concepts[path[-1]])}")
    return _resolved(nodes, concepts, edges, values)


def _quoted_concept(text: str) -> str:
    concept = unquoted(text)
    if not concept:
        raise InvalidInputError("a node of the meaning has an empty concept")
    check_text(concept)
    return concept


def _resolved(nodes: dict[str, int], concepts: list[str], edges: list[Edge], values: list[Attribute]) -> Meaning:
    """A value that names a variable, defined before or after it, is an edge. Any other is an attribute."""
    check_size(len(concepts), len(edges) + len(values))
    attributes = []
    for node, role, value in values:
        if value in nodes:
            edges.append(read_edge(node, role, nodes[value]))
        else:
            attributes.append((node, read_role(role), normalized(value)))
            if "\\" in value:
                check_text(attributes[-1][2])
    meaning = Meaning(tuple(concepts), tuple(edges), tuple(attributes))
    return meaning if len(edges) < len(concepts) else check_shape(meaning)


def _malformed(text: str) -> InvalidInputError:
    return InvalidInputError(next(_faults(text), "the meaning is not PENMAN"))


def _faults(text: str) -> Iterator[str]:
    depth = 0
    for piece in _PIECE.finditer(text):
        role, variable, _, closing, rest = piece.groups()
        there = text[piece.start() :]
        if piece.start() and depth <= 0:
            yield f"the meaning is followed by more text: {shown(there)}"
        elif rest and re.match(rf"(:{_NAME}*+\s*+)?\(", rest):
            yield f"a node needs a variable and a concept, as in '(x / dog)', at {shown(there)}"
        elif rest and re.match(rf'(:{_NAME}*+\s*+)?"', rest):
            yield f"a string is not closed at {shown(there)}"
        elif rest and rest.startswith(":"):
            yield f"a role has no value at {shown(there)}"
        elif rest or (depth and not role):
            yield f"expected a role or ')' at {shown(there)}; text with spaces or any of ()/:~ needs double quotes"
        depth += bool(variable) - (closing or "").count(")")

"""JSON for the meanings that did not come from a JSON object, so that every meaning has a JSON form.

    {"@concept": "wash", "agent": {"@concept": "cat", "@id": 1, "definite": {"@symbol": "+"}}, "patient": {"@ref": 1}}

Keys are roles as PENMAN writes them, and a role used several times has a list.
"""

from collections import defaultdict
from typing import Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.checks import check_size, make_meaning
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import is_symbol, literal, shown, value_of
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.penman_writer import read_edge, read_role, write_link, write_role
from arcspeak_server.meaning.tree import Tree

CONCEPT = "@concept"
_ID = "@id"
_REF = "@ref"
_SYMBOL = "@symbol"


def to_json_graph(meaning: Meaning, tree: Tree) -> dict[str, Any]:
    objects: list[dict[str, Any]] = [{CONCEPT: concept} for concept in meaning.concepts]
    for shares in tree.shares:
        for _, other in shares:
            objects[other][_ID] = other
    for node, members in enumerate(objects):
        roles: dict[str, list[Any]] = defaultdict(list)
        for role, text in tree.attributes[node]:
            roles[write_role(role)].append({_SYMBOL: text} if is_symbol(text) else value_of(text))
        for link, child in tree.children[node]:
            roles[write_link(link)].append(objects[child])
        for link, other in tree.shares[node]:
            roles[write_link(link)].append({_REF: other})
        members.update({role: values if len(values) > 1 else values[0] for role, values in roles.items()})
    return objects[0]


def from_json_graph(top: dict[str, Any]) -> Meaning:
    objects = [top]
    edges: list[Edge] = []
    attributes: list[Attribute] = []
    references: list[tuple[int, str, int | str]] = []
    for node, members in enumerate(objects):
        for role, value in _roles(members):
            check_size(len(objects), len(edges) + len(attributes) + len(references))
            match value:
                case {"@concept": str()}:
                    edges.append(read_edge(node, role, len(objects)))
                    objects.append(value)
                case {"@ref": int() | str() as name} if len(value) == 1:
                    references.append((node, role, name))
                case {"@symbol": str() as text} if len(value) == 1:
                    attributes.append((node, read_role(role), text))
                case str() | int() | float() | None:
                    attributes.append((node, read_role(role), literal(value)))
                case _:
                    raise InvalidInputError(f"{shown(role)} needs a scalar, or one of {CONCEPT}, {_REF} and {_SYMBOL}")
    nodes = _named_nodes(objects)
    for node, role, name in references:
        if name not in nodes:
            raise InvalidInputError(f"no object has the {_ID} {shown(str(name))}")
        edges.append(read_edge(node, role, nodes[name]))
    return make_meaning([members[CONCEPT] for members in objects], edges, attributes)


def _roles(members: dict[str, Any]) -> list[tuple[str, Any]]:
    return [
        (str(role), value)
        for role, values in members.items()
        if role not in (CONCEPT, _ID)
        for value in (values if isinstance(values, list) else [values])
    ]


def _named_nodes(objects: list[dict[str, Any]]) -> dict[int | str, int]:
    nodes: dict[int | str, int] = {}
    for node, members in enumerate(objects):
        if _ID in members:
            name = members[_ID]
            if not isinstance(name, int | str) or nodes.setdefault(name, node) != node:
                raise InvalidInputError(f"each {_ID} must be a number or a string, and used once")
    return nodes

"""JSON objects as meanings.

An object is a node with the concept `{}`, its scalars are attributes, and a list is a chain of `[]` cells, each with a
`first` item and perhaps a `rest`. Any other meaning is written as nested objects that name their `@concept`.
"""

import json
from collections import Counter
from typing import Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.checks import MAX_DEPTH, check_size, check_text, too_deep
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.json_graphs import CONCEPT, from_json_graph, to_json_graph
from arcspeak_server.meaning.literals import is_symbol, literal, shown, value_of
from arcspeak_server.meaning.parts import Attribute, Edge
from arcspeak_server.meaning.tree import Tree, unfold

OBJECT = "{}"
LIST = "[]"
FIRST = "first"
REST = "rest"

_CELLS: tuple[list[str], ...] = ([], [FIRST], [FIRST, REST])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInputError(f"the key {shown(key)} appears twice in one JSON object")
    return members


_decode = json.JSONDecoder(object_pairs_hook=_without_repeats).decode


def parse_json(text: str) -> Any:
    """`json.loads`, with our errors, and without its silent choice between repeated keys."""
    try:
        return _decode(text)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"bad JSON at character {error.pos + 1}: {error.msg.removesuffix(' at')}") from None
    except ValueError:
        raise InvalidInputError("a number in the JSON has too many digits") from None


def read_json(text: str) -> Meaning:
    check_text(text)
    return from_json(parse_json(text))


def write_json(meaning: Meaning) -> str:
    try:
        return json.dumps(to_json(meaning), ensure_ascii=False)
    except RecursionError:
        raise too_deep() from None


def from_json(value: object) -> Meaning:
    if not isinstance(value, dict):
        raise InvalidInputError('a JSON meaning must be an object, as in {"intent": "stop"}')
    if isinstance(value.get(CONCEPT), str):
        return from_json_graph(value)
    concepts: list[str] = []
    edges: list[Edge] = []
    attributes: list[Attribute] = []
    queue: list[tuple[Any, int]] = [(value, 1)]
    for node, (container, depth) in enumerate(queue):
        check_size(len(queue), len(edges) + len(attributes) + len(container))
        if depth > MAX_DEPTH:
            raise too_deep()
        concepts.append(OBJECT if isinstance(container, dict) else LIST)
        for role, member in _members(container):
            if isinstance(member, dict | list | tuple):
                edges.append((node, role, len(queue)))
                queue.append((member, depth + 1))
            elif member is None or isinstance(member, str | int | float):
                attributes.append((node, role, literal(member)))
            else:
                raise InvalidInputError(f"the value of {shown(role)} is a {type(member).__name__}, which is not JSON")
    check_text("".join([role for _, role, _ in edges] + [role + text for _, role, text in attributes]))
    return Meaning(tuple(concepts), tuple(edges), tuple(attributes))


def _members(container: Any) -> list[tuple[str, object]]:
    if not isinstance(container, dict):
        return [(FIRST, container[0]), (REST, container[1:])][: len(container)] if container else []
    if not all(isinstance(key, str) for key in container):
        raise InvalidInputError("the keys of a JSON meaning must be strings")
    return list(container.items())


def is_json(meaning: Meaning) -> bool:
    """Whether the meaning is that of a plain JSON object."""
    return meaning.concepts[0] == OBJECT and _is_plain(meaning, unfold(meaning))


def _is_plain(meaning: Meaning, tree: Tree) -> bool:
    if any(tree.shares) or any(is_symbol(text) for _, _, text in meaning.attributes):
        return False
    if any(role == CONCEPT and text.startswith('"') for role, text in tree.attributes[0]):
        return False
    for node, concept in enumerate(meaning.concepts):
        children = tree.children[node]
        roles = sorted([role for role, _ in tree.attributes[node]] + [link.role for link, _ in children])
        if any(link.inverse for link, _ in children) or len(set(roles)) < len(roles):
            return False
        if concept != OBJECT:
            rests = [child for link, child in children if link.role == REST and meaning.concepts[child] == LIST]
            if concept != LIST or roles not in _CELLS or len(rests) != roles.count(REST):
                return False
            if rests and not (tree.children[rests[0]] or tree.attributes[rests[0]]):
                return False
    return True


def pointer_to(meaning: Meaning, node: int, role: str) -> str:
    """The JSON Pointer to an attribute of a plain JSON object's meaning, such as `/items/0/size`."""
    parents = {target: (source, name) for source, name, target in meaning.edges}
    steps = []
    while True:
        index = 0
        while (
            meaning.concepts[node] == LIST and meaning.concepts[parents[node][0]] == LIST and parents[node][1] == REST
        ):
            node, index = parents[node][0], index + 1
        steps.append(str(index) if meaning.concepts[node] == LIST else role.replace("~", "~0").replace("/", "~1"))
        if node not in parents:
            return "".join(f"/{step}" for step in reversed(steps))
        node, role = parents[node]


def to_json(meaning: Meaning) -> dict[str, Any]:
    tree = unfold(meaning)
    if meaning.concepts[0] != OBJECT or not _is_plain(meaning, tree):
        return to_json_graph(meaning, tree)
    values: dict[int, Any] = {}
    for node in reversed(tree.order):
        members = {role: value_of(text) for role, text in tree.attributes[node]}
        members |= {link.role: values.pop(child) for link, child in tree.children[node]}
        value: Any = {key: members[key] for key in sorted(members)}
        if meaning.concepts[node] == LIST:
            value = [value[FIRST], *value.get(REST, ())] if value else []
        values[node] = value
    top: dict[str, Any] = values[0]
    return top

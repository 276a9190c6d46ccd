"""Writes any meaning as one line of PENMAN that reads back the same.

A concept that is no symbol is quoted. In a role, what PENMAN would misread is percent-encoded: `:first%20name`, and
`:part%2Dof` for an edge whose own name ends in `-of`. The three roles of AMR that end so, such as `:consist-of`, need
no escape. It is the inverse of a role `consist` that does: `:%63onsist-of`.
"""

import re
from functools import lru_cache

from arcspeak_server.meaning.literals import SYMBOL, literal
from arcspeak_server.meaning.parts import Graph, Link
from arcspeak_server.meaning.tree import unfold

INVERSE = "-of"
_FORWARD = frozenset({"consist-of", "prep-on-behalf-of", "prep-out-of"})
_UNSAFE_IN_ROLE = re.compile(r'[\s"()/:~%\x00-\x1f]|^@')
_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+")


def write_concept(concept: str) -> str:
    return concept if concept.isalnum() or (SYMBOL.fullmatch(concept) and concept[0] != "#") else literal(concept)


def write_role(role: str) -> str:
    if role.isalnum():
        return role
    return _UNSAFE_IN_ROLE.sub(lambda found: "%" + found[0].encode().hex("%").upper(), role)


def read_role(text: str) -> str:
    if "%" not in text:
        return text
    return _ESCAPES.sub(lambda found: bytes.fromhex(found[0].replace("%", "")).decode(errors="replace"), text)


@lru_cache(maxsize=256)
def write_link(link: Link) -> str:
    role = write_role(link.role)
    if role.endswith(INVERSE) and role not in _FORWARD:
        role = role.removesuffix(INVERSE) + "%2Dof"
    elif link.inverse and role + INVERSE in _FORWARD:
        role = f"%{ord(role[0]):02X}{role[1:]}"
    return role + INVERSE if link.inverse else role


def read_edge(node: int, text: str, other: int) -> tuple[int, str, int]:
    """The forward edge for a role written at `node`."""
    if text.endswith(INVERSE) and text not in _FORWARD:
        return other, read_role(text.removesuffix(INVERSE)), node
    return node, read_role(text), other


def _variable_prefix(meaning: Graph) -> str:
    """A symbol that equals a variable would be read as an edge, so variables start as no such symbol does."""
    prefix = "x"
    taken = {value.rstrip("0123456789") for _, _, value in meaning.attributes if value[0] == "x"}
    while prefix in taken:
        prefix += "x"
    return prefix


def write_penman(meaning: Graph) -> tuple[str, list[int]]:
    """The text, and the nodes in the order that it introduces them, by which it numbers its variables."""
    children, shares, attributes, _, _ = unfold(meaning)
    concepts = meaning.concepts
    prefix = _variable_prefix(meaning)
    pieces = []
    numbers: dict[int, int] = {}
    references = []
    stack = [("(", 0)]
    while stack:
        opening, node = stack.pop()
        if node < 0:
            pieces.append(opening)
            continue
        numbers[node] = number = len(numbers)
        pieces.append(f"{opening}{prefix}{number} / {write_concept(concepts[node])}")
        for role, value in attributes[node]:
            pieces.append(f" :{write_role(role)} {value}")
        for link, other in shares[node]:
            references.append((len(pieces), other))
            pieces.append(f" :{write_link(link)} {prefix}")
        stack.append((")", -1))
        for link, child in reversed(children[node]):
            stack.append((f" :{write_link(link)} (", child))
    for position, other in references:
        pieces[position] += str(numbers[other])
    return "".join(pieces), list(numbers)

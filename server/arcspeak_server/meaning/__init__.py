"""The meaning graph, and the notations that it is read from and written in."""

from arcspeak_server.meaning.checks import MAX_DEPTH, MAX_NODES, make_meaning
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.ham import Ham, Origin, Proposition, from_ham, ham_links, read_ham, to_ham, write_ham
from arcspeak_server.meaning.json_notation import LIST, OBJECT, from_json, is_json, read_json, to_json, write_json
from arcspeak_server.meaning.literals import literal, value_of
from arcspeak_server.meaning.notations import read_meaning
from arcspeak_server.meaning.parts import Attribute, Edge, Link
from arcspeak_server.meaning.penman_reader import read_penman
from arcspeak_server.meaning.penman_writer import write_penman
from arcspeak_server.meaning.tree import Tree, unfold

__all__ = [
    "LIST",
    "MAX_DEPTH",
    "MAX_NODES",
    "OBJECT",
    "Attribute",
    "Edge",
    "Ham",
    "Link",
    "Meaning",
    "Origin",
    "Proposition",
    "Tree",
    "from_ham",
    "from_json",
    "ham_links",
    "is_json",
    "literal",
    "make_meaning",
    "read_ham",
    "read_json",
    "read_meaning",
    "read_penman",
    "to_ham",
    "to_json",
    "unfold",
    "value_of",
    "write_ham",
    "write_json",
    "write_penman",
]

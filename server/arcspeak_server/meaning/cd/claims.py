"""The shape of the meanings that stand between sentences and events.

    (x0 / hit :actor (x1 / boy :state angry) :to (x2 / girl))      a verb, and each thing under its path from the act
    (x0 / angry :subject (x1 / boy :state big))                    a state sentence
    (x0 / boy :state big)                                          a thing alone

An adjective that stands apart from its noun is on the verb, as `:actor.state angry`. A second noun for one thing, or a
second verb for one act, is `:also`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arcspeak_server.meaning.cd.scenes import Path
from arcspeak_server.meaning.graph import Meaning

STATE, ALSO, SUBJECT = "state", "also", "subject"


class Mention(NamedTuple):
    """What a sentence says of one act or thing."""

    path: Path
    concepts: tuple[str, ...]
    adjectives: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()


def role_of(path: Path) -> str:
    return ".".join(path)


def claim(mentions: Sequence[Mention]) -> Meaning:
    """The first mention is the top."""
    edges = [(0, role_of(mention.path), node) for node, mention in enumerate(mentions) if node]
    attributes = []
    for node, mention in enumerate(mentions):
        attributes += [(node, ALSO, concept) for concept in mention.concepts[1:]]
        attributes += [(node, STATE, concept) for concept in mention.adjectives]
        attributes += [(0, role_of((*mention.path, STATE)), concept) for concept in mention.apart]
    return Meaning(tuple(mention.concepts[0] for mention in mentions), tuple(edges), tuple(attributes))

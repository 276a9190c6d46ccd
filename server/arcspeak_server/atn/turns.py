"""Concepts whose two roles the networks have the other way round, so that all subjects have one role."""

from collections.abc import Mapping

from arcspeak_server.meaning import Meaning

Turns = Mapping[str, tuple[str, str]]
"""By concept, the roles that change places."""


def turned_role(turns: Turns, concept: str, role: str) -> str:
    pair = turns.get(concept, ())
    return pair[1 - pair.index(role)] if pair and role in pair else role


def turned(meaning: Meaning, turns: Turns) -> Meaning:
    """A caller's meaning as the networks have it, or the other way. Its nodes keep their numbers."""
    if not turns or turns.keys().isdisjoint(meaning.concepts):
        return meaning
    edges = tuple(
        [(source, turned_role(turns, meaning.concepts[source], role), it) for source, role, it in meaning.edges]
    )
    return Meaning(meaning.concepts, edges, meaning.attributes)

"""How far a path through a grammar with a schema can be trusted: its doubts, its belief, and its meaning's faults."""

from collections.abc import Sequence

from arcspeak_server.atn.compiled.places import key_of
from arcspeak_server.atn.compiled.tables import Tables, tables_of
from arcspeak_server.atn.networks import Arc, Atn, Word
from arcspeak_server.atn.results import Doubt
from arcspeak_server.meaning import Meaning, is_json, to_json
from arcspeak_server.meaning.schema import read_schema

_DOUBTED, _GUESSED = 0.5, 0.95
"""The chance that an arc or a word is right: one that is in doubt, and one that was formed by analogy."""

Path = Sequence[tuple[Arc, Word | None]]


def doubts_in(path: Path) -> tuple[Doubt, ...]:
    descriptions = dict.fromkeys(it.doubt for step in path for it in step if it and it.doubt)
    return tuple(Doubt(description, _DOUBTED, description) for description in descriptions)


def belief_in(path: Path) -> float:
    guesses = sum(it.guessed for step in path for it in step if it and not it.doubt)
    return round(float(_DOUBTED ** len(doubts_in(path)) * _GUESSED**guesses), 6)


def fault_in(atn: Atn, meaning: Meaning) -> str | None:
    """Where and how a meaning breaks the grammar's schema."""
    if not atn.schema:
        return None
    if not is_json(meaning):
        return "at the top: it is not a JSON object"
    schema = read_schema(atn.schema, checked=True)
    if atn.induced and tables_of(atn).directories and not schema.accepts(to_json(meaning)):
        meaning = _without_names(tables_of(atn), meaning)
    return schema.fault(to_json(meaning))


def has_schema_types(atn: Atn, meaning: Meaning) -> bool:
    """A quick part of `fault_in`: it leaves out the schema's keywords that relate one value to another."""
    schema = read_schema(atn.schema, checked=True) if atn.schema else None
    return schema is None or schema.admits(schema.root, to_json(meaning))


def _without_names(tables: Tables, meaning: Meaning) -> Meaning:
    """With one of the lessons' values in the place of each name's."""
    attributes = []
    for node, role, value in meaning.attributes:
        key = key_of(meaning, node, role)
        places = (tables.places.of(it.key) for own in tables.directories for it in own.by_value.get(value, ()))
        known = next((it.taught for it in places if it and key in it.keys), {})
        attributes.append((node, role, value if value in known else next(iter(known), value)))
    return Meaning(meaning.concepts, meaning.edges, tuple(attributes))

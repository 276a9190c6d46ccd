"""The schema that guesses keep to when the user gave none: the induced one, with room for new names.

An induced list of values is only what the lessons happened to have. Vocabulary may add to it, and so may a guess that
copies a new name, at a key where the lessons show that names are copied. All else in the schema holds.
"""

import json
from collections.abc import Set
from functools import lru_cache
from typing import Any

from arcspeak_server.meaning.schema import Schema, read_schema


@lru_cache(maxsize=64)
def widened(induced: str, open_keys: frozenset[str]) -> Schema:
    """An induced schema in which the open keys may hold any value. One that it lacks is allowed in every object."""
    source = json.loads(induced)
    objects = _objects(source)
    unused = open_keys.difference(*(it["properties"] for it in objects))
    for own in objects:
        own["properties"] |= {key: {} for key in unused | _listed(own["properties"], open_keys)}
    return read_schema(json.dumps(source), checked=True)


def _listed(properties: dict[str, Any], keys: Set[str]) -> set[str]:
    """Those of the keys that an object has. A constant is left out, since it tells one kind of object from another."""
    return {key for key in keys & properties.keys() if "const" not in properties[key]}


def _objects(source: Any) -> list[Any]:
    definitions = (source, *source.get("$defs", {}).values())
    return [it for own in definitions for it in own.get("anyOf", [own]) if "properties" in it]

"""A JSON Schema, given by the user or induced from lessons, as types that learners can follow.

>>> schema = read_schema('{"properties": {"minutes": {"type": "integer", "minimum": 1}}}')
>>> schema.fault({"minutes": 0})
'at /minutes: 0 is less than the minimum of 1'
"""

from arcspeak_server.meaning.schema.induction import induce_schema
from arcspeak_server.meaning.schema.reading import read_schema
from arcspeak_server.meaning.schema.schema import Schema
from arcspeak_server.meaning.schema.types import Anything, Choice, Field, ListOf, Number, Record, Ref, Text, Type, Union

__all__ = [
    "Anything",
    "Choice",
    "Field",
    "ListOf",
    "Number",
    "Record",
    "Ref",
    "Schema",
    "Text",
    "Type",
    "Union",
    "induce_schema",
    "read_schema",
]

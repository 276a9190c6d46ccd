"""Names: words that stand beside a grammar's networks, so that any number of them changes nothing else in it.

A name is a wording for a value of some key, such as "boot room" for the room "r17". A grammar keeps those that it was
taught as vocabulary, and a call may bring more. Either way, a name goes wherever the key's other values do.
"""

import json
from typing import Any, NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.literals import literal, shown

LIKE = "@like"
"""In the meaning of a lesson that teaches a word: the known word that it behaves like."""

MOST_NAMES, LONGEST_NAME = 10_000, 200
"""For one call: the names, and the characters of each."""


class Name(NamedTuple):
    key: str
    """A key of JSON meanings or an attribute's role; or else a concept, in whose place the name's own may stand."""
    text: str
    value: str
    """A literal. For a concept, it is the string that spells it."""
    like: str = ""
    """A word or a value of the lessons, whose agreement and endings it has."""


def read_names(text: str) -> list[Name]:
    """From JSON such as `{"room": {"boot room": "r17", "cave": {"value": "r3", "like": "cuisine"}}}`."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"the names are not JSON: {str(error)[:100]}") from None
    if not isinstance(data, dict) or not all(isinstance(it, dict) for it in data.values()):
        raise InvalidInputError('give the names as wordings and values for each key: {"room": {"boot room": "r17"}}')
    if (count := sum(map(len, data.values()))) > MOST_NAMES:
        raise LimitError(f"the number of names, {count},", MOST_NAMES)
    return [_name(key, wording, value) for key, own in data.items() for wording, value in own.items()]


def _name(key: str, wording: str, value: Any) -> Name:
    like = ""
    if isinstance(value, dict) and value.keys() - {"like"} == {"value"}:
        value, like = value["value"], value.get("like", "")
    if isinstance(value, dict | list) or not isinstance(like, str):
        wanted = 'a string, a number, a boolean or {"value": …, "like": "a known word"}'
        raise InvalidInputError(f"the value of a name for {shown(key)} must be {wanted}")
    if len(wording) > LONGEST_NAME:
        raise LimitError(f"the number of characters in a name for {shown(key)}", LONGEST_NAME)
    name = Name(key, " ".join(wording.split()), literal(value), like)
    if not name.text:
        raise InvalidInputError(f"a name for {shown(key)} has no words")
    try:
        "".join(name).encode()
    except UnicodeEncodeError:
        raise InvalidInputError(f"a name for {shown(key)} has half of a surrogate pair") from None
    return name

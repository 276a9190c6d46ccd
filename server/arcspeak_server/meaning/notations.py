"""Tells PENMAN from JSON by the first character."""

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.json_notation import is_json, read_json, write_json
from arcspeak_server.meaning.literals import shown
from arcspeak_server.meaning.penman_reader import read_penman


def read_meaning(text: str) -> Meaning:
    text = text.strip()
    if text.startswith("{"):
        return read_json(text)
    if not text or text[0] in "(#":
        return read_penman(text)
    raise InvalidInputError(f"a meaning starts with '(' for PENMAN or '{{' for a JSON object, not {shown(text)}")


def familiar(meaning: object) -> str:
    """PENMAN as it is, or in JSON if that is how the meaning was taught. It takes whatever `str` writes as PENMAN."""
    if meaning is None:
        return "null"
    graph = read_meaning(str(meaning))
    return write_json(graph) if is_json(graph) else str(meaning)

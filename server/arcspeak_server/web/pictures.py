"""A grammar's networks as the page shows them: one drawing for each, and the word classes as lists."""

import json
from functools import lru_cache
from typing import Any

from arcspeak import Client, Grammar
from arcspeak_server.atn import Atn, drawing, from_data


def networks_at(client: Client, name: str, revision: int) -> tuple[Grammar, Atn]:
    return _networks_at(client, name, revision or client.get_grammar(name).revision)


@lru_cache(maxsize=4)
def _networks_at(client: Client, name: str, revision: int) -> tuple[Grammar, Atn]:
    """A revision never changes, and its number is never used again."""
    grammar = client.get_grammar(name, revision=revision, networks=True)
    return grammar, from_data(json.loads(grammar.networks))


@lru_cache(maxsize=256)
def svg(source: str) -> str:
    return drawing.render(source, "svg").decode()


def picture(view: drawing.View) -> dict[str, Any]:
    return {
        "networks": [
            {"name": it.name, "svg": svg(drawing.networks_dot(drawing.View([it], [], [])))} for it in view.networks
        ],
        "classes": [it._asdict() | {"marked": [*it.marked.intersection(it.texts)]} for it in view.classes],
        "remarks": view.remarks,
    }

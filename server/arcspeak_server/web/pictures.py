"""A grammar's networks as the page shows them: one drawing for each, and the word classes as lists."""

from functools import lru_cache

from arcspeak import Client
from arcspeak_server.atn import drawing
from arcspeak_server.web.snapshots import Reply, snapshot


def networks(client: Client, grammar: str, revision: int, changed: bool, network: str) -> Reply:
    """One network by name; or only what the revision changed, if it changed any; or else all of them."""
    now = snapshot(client, grammar, revision)
    before = snapshot(client, grammar, now.previous).atn if now.previous else None
    if network in now.atn.networks:
        showing, view = "network", drawing.part_view(now.atn, network)
    elif changed and before and ((view := drawing.changes_view(now.atn, before)).networks or view.classes):
        showing, view = "changed", drawing.small_first(view)
    else:
        showing, view = "all", drawing.whole_view(now.atn, before)
    return picture(view) | {"showing": showing}


@lru_cache(maxsize=256)
def svg(source: str) -> str:
    return drawing.render(source, "svg").decode()


def picture(view: drawing.View) -> Reply:
    return {
        "networks": [
            {"name": it.name, "svg": svg(drawing.networks_dot(drawing.View([it], [], [])))} for it in view.networks
        ],
        "classes": [it._asdict() | {"marked": [*it.marked.intersection(it.texts)]} for it in view.classes],
        "remarks": view.remarks,
        "marked": any(it.marked for it in view.networks) or any(it.marked for it in view.classes),
    }

"""Views and paths as lines of text."""

import textwrap
from collections.abc import Iterable, Iterator

from arcspeak_server.atn.drawing.outline import START, STOP, Edge
from arcspeak_server.atn.drawing.paths import Call
from arcspeak_server.atn.drawing.views import Network, View, WordClass
from arcspeak_server.atn.networks import Kind

COLUMNS = 100


def view_lines(view: View, *, registers: bool = False) -> list[str]:
    """`+` stands before what is marked, and `-` before what was lost."""
    blocks = [list(_network_lines(network, registers)) for network in view.networks]
    blocks += [[line for word_class in view.classes for line in _class_lines(word_class)], view.remarks]
    return [line for block in blocks if block for line in ["", *block]][1:]


def _network_lines(network: Network, registers: bool) -> Iterator[str]:
    yield network.name
    rows = [
        ("+" if edge in network.marked else " ", f"{_state(edge.source):>5} → {_state(edge.target):<5}", edge)
        for edge in network.edges
    ]
    rows += [("-", "", edge) for edge in network.lost]
    room = max((len(_takes(edge)) for _, _, edge in rows), default=0)
    for sign, states, edge in rows:
        used = f"[{', '.join(sorted(edge.registers))}]" * bool(registers and edge.registers)
        yield f"{sign} {states:<13}  {_takes(edge):<{room}}  {' '.join([*edge.adds, used])}".rstrip()
    if network.hidden:
        yield f"  and {network.hidden:,} rarer arc{'s' * (network.hidden > 1)}"


def _takes(edge: Edge) -> str:
    return edge.takes or "·"


def _state(state: int) -> str:
    return {START: "start", STOP: "stop"}.get(state, str(state))


def _class_lines(word_class: WordClass) -> list[str]:
    texts = ["+" * (text in word_class.marked) + text for text in word_class.texts]
    more = f" and {word_class.hidden:,} more" * bool(word_class.hidden)
    line = f"{word_class.name} = {', '.join(texts)}{more}"
    return textwrap.wrap(line, COLUMNS, subsequent_indent="    ", break_on_hyphens=False)


def call_lines(calls: Iterable[Call]) -> list[str]:
    rows = [("  " * it.depth + (f"“{it.text}”" if it.kind is Kind.WORD else it.text or "·"), it.adds) for it in calls]
    room = max(len(left) for left, _ in rows)
    return [f"{left:<{room}}  {adds}".rstrip() for left, adds in rows]

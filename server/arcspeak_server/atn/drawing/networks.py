"""Draws a view as the papers do: each network from left to right under its name, with the word classes below."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from arcspeak_server.atn.drawing import dot
from arcspeak_server.atn.drawing.dot import Run, label, statement
from arcspeak_server.atn.drawing.outline import START, STOP, Edge
from arcspeak_server.atn.drawing.views import Network, View, WordClass
from arcspeak_server.atn.networks import Kind

WORDS_A_LINE = 8


def networks_dot(view: View) -> str:
    """Graphviz stacks separate parts from the bottom up, so the last network is written first."""
    parts = []
    for number, network in reversed(list(enumerate(view.networks))):
        apart = f"subgraph cluster{number} " * (len(view.networks) > 1)
        parts += [apart + "{", statement("graph", peripheries=0, margin=6), *_network(network, number), "}"]
    if view.classes or view.remarks or not parts:
        parts.append(statement("graph", _legend(view), labelloc="b", labeljust="l"))
    return dot.digraph(parts, rankdir="LR", nodesep=0.13, ranksep=0.22)


def _network(network: Network, number: int) -> Iterator[str]:
    def node(state: int) -> str:
        return f"n{number}_{'stop' if state == STOP else state}"

    rarer = Run(f"and {network.hidden:,} rarer arc{'s' * (network.hidden > 1)}" * bool(network.hidden), dot.FAINT, 10)
    title = label(Run(network.name, dot.CALL, bold=True), rarer)
    yield statement(node(START), title, shape="box", style="rounded,filled", fillcolor=dot.PALE)
    lit = {state for edge in network.marked for state in (edge.source, edge.target)}
    for state in sorted({state for edge in network.edges for state in (edge.source, edge.target)} - {START}):
        colour = dot.MARK if state in lit else dot.LINE
        shape, text, size = ("doublecircle", "", 0.14) if state == STOP else ("circle", str(state), 0.26)
        text = label(Run(text, dot.FAINT, 9))
        yield statement(node(state), text, shape=shape, color=colour, fixedsize="true", width=size, height=size)
    loops = defaultdict(list)
    for place, edge in enumerate(network.edges):
        if edge.source == edge.target:
            loops[edge.source].append(edge)
        else:
            yield from _edge(edge, (node(edge.source), f"e{number}_{place}", node(edge.target)), edge in network.marked)
    for state, edges in loops.items():  # a state's loops are drawn as one, or their captions would overlap
        marked = not network.marked.isdisjoint(edges)
        runs = [(run, marked and edge not in network.marked) for edge in edges for run in _caption(edge)]
        caption = label(*(run._replace(colour=dot.LINE) if is_faint else run for run, is_faint in runs))
        yield statement(f"{node(state)} -> {node(state)}", caption, **_look(edges[0], marked))


def _look(edge: Edge, marked: bool) -> dict[str, Any]:
    look: dict[str, Any] = {"style": "dashed" if edge.kind is Kind.JUMP else "solid"}
    return look | ({"color": dot.MARK, "penwidth": 2, "class": "marked"} if marked else {})


def _edge(edge: Edge, nodes: tuple[str, str, str], marked: bool) -> Iterator[str]:
    """The caption is a node on the line itself, where it cannot be taken for a neighbour's."""
    source, middle, target = nodes
    look = _look(edge, marked)
    if not (edge.takes or edge.adds):
        yield statement(f"{source} -> {target}", minlen=2, **look)
        return
    yield statement(middle, label(*_caption(edge)), shape="plaintext", margin="0.04,0.02", height=0)
    yield statement(f"{source} -> {middle}", arrowhead="none", weight=4, **look)
    yield statement(f"{middle} -> {target}", weight=2, **look)


def _caption(edge: Edge) -> list[Run]:
    takes = Run(edge.takes, dot.CALL, bold=True) if edge.kind is Kind.PUSH else Run(edge.takes)
    return [takes, *(Run(added, dot.ROLE, 11) for added in edge.adds)]


def _legend(view: View) -> str:
    rows = [_class_row(word_class) for word_class in view.classes]
    for remark in view.remarks or ["Nothing to show."] * (not rows):
        rows.append(f'<tr><td colspan="2" align="left">{dot.markup(Run(remark, dot.FAINT, 11))}</td></tr>')
    return f'<<table border="0" cellspacing="2">{"".join(rows)}</table>>'


def _class_row(word_class: WordClass) -> str:
    runs = [Run(text, dot.MARK if text in word_class.marked else dot.INK, 12) for text in word_class.texts]
    runs += [Run(f"and {word_class.hidden:,} more", dot.FAINT, 12)] * bool(word_class.hidden)
    marked = [dot.markup(run._replace(text=f"{run.text}, ")) for run in runs[:-1]] + [dot.markup(runs[-1])]
    lines = ["".join(marked[start : start + WORDS_A_LINE]) for start in range(0, len(marked), WORDS_A_LINE)]
    name = dot.markup(Run(word_class.name, size=12, bold=True))
    words = "<br/>".join(lines)
    return f'<tr><td align="left" valign="top">{name}</td><td align="left" balign="left">{words}</td></tr>'

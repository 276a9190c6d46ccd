"""Writes Graphviz's DOT language, and has Graphviz draw it.

Users' text enters a drawing only through `label`, which escapes it. Nodes are named by the program.
"""

import html
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arcspeak_server.errors import ConflictError

FORMATS = ("svg", "png", "dot")
INK, FAINT, LINE, CALL, ROLE, MARK, PALE = "#1f2733", "#6b7686", "#9aa4b2", "#2456a6", "#2b7a63", "#c2410c", "#eaf0fa"
FONT = "DejaVu Sans,Verdana,sans-serif"
"""The two have nearly the same widths, so a drawing that was laid out with one can be shown with the other."""
LABEL_CHARACTERS = 120
PNG_DOTS_AN_INCH = 110

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_graphviz = threading.Lock()
"""The library keeps its state in globals."""


class Run(NamedTuple):
    """Text in one style."""

    text: str
    colour: str = INK
    size: int = 13
    bold: bool = False


def markup(run: Run) -> str:
    text = run.text if len(run.text) <= LABEL_CHARACTERS else run.text[:LABEL_CHARACTERS] + "…"
    text = html.escape(_UNPRINTABLE.sub("\ufffd", text), quote=False).replace("\\", "\\\\") or " "
    text = text.replace('"', "&quot;")  # PyGraphviz searches the whole source for charset="..."
    return f'<font color="{run.colour}" point-size="{run.size}">{f"<b>{text}</b>" if run.bold else text}</font>'


def label(*lines: Run) -> str:
    found = "<br/>".join(markup(run) for run in lines if run.text.strip())
    return f"<{found}>" if found else '""'


def statement(subject: str, label: str = "", /, **attributes: object) -> str:
    """A node or an edge. The label comes from `label`, and the other attributes from the program."""
    pairs = [f"label={label}"] * bool(label) + [f'{name}="{value}"' for name, value in attributes.items()]
    return f"  {subject} [{', '.join(pairs)}];"


def digraph(statements: Iterable[str], **attributes: object) -> str:
    defaults = [
        statement("graph", fontname=FONT, pad=0.15, **attributes),
        statement("node", fontname=FONT, color=LINE, height=0.3, width=0.3),
        statement("edge", fontname=FONT, color=LINE, arrowsize=0.65),
    ]
    return "\n".join(["digraph {", *defaults, *statements, "}", ""])


def render(source: str, format: str) -> bytes:
    if format == "dot":
        return source.encode()
    try:
        import pygraphviz
    except ModuleNotFoundError:
        raise ConflictError("drawing needs Graphviz: install Arcspeak with its `draw` extra, or ask for .dot") from None
    with _graphviz, _muted_stderr():
        graph = pygraphviz.AGraph(string=source)
        if format == "png":
            graph.graph_attr["dpi"] = PNG_DOTS_AN_INCH
        return bytes(graph.draw(format=format, prog="dot"))


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """Graphviz's own copy of Fontconfig warns there of every newer setting that it finds on the machine."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)

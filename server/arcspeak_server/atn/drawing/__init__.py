"""Shows networks, paths and meanings to a person: as text, and as drawings through Graphviz."""

from arcspeak_server.atn.drawing.dot import FORMATS, render
from arcspeak_server.atn.drawing.meanings import event_dot, graph_dot, ham_dot
from arcspeak_server.atn.drawing.networks import networks_dot
from arcspeak_server.atn.drawing.paths import Call, calls_of
from arcspeak_server.atn.drawing.text import call_lines, view_lines
from arcspeak_server.atn.drawing.views import View, changes_view, part_view, path_view, whole_view

__all__ = [
    "FORMATS",
    "Call",
    "View",
    "call_lines",
    "calls_of",
    "changes_view",
    "event_dot",
    "graph_dot",
    "ham_dot",
    "networks_dot",
    "part_view",
    "path_view",
    "render",
    "view_lines",
    "whole_view",
]

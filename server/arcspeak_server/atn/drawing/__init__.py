"""Shows networks, paths and meanings to a person: as text, and as drawings through Graphviz."""

from arcspeak_server.atn.drawing.decisions import decision_lines
from arcspeak_server.atn.drawing.dot import FORMATS, render
from arcspeak_server.atn.drawing.meanings import event_dot, graph_dot, ham_dot
from arcspeak_server.atn.drawing.networks import networks_dot
from arcspeak_server.atn.drawing.paths import Call, calls_of
from arcspeak_server.atn.drawing.telling import changes_in_words
from arcspeak_server.atn.drawing.text import call_lines, view_lines
from arcspeak_server.atn.drawing.views import View, changes_view, part_view, path_view, small_first, whole_view

__all__ = [
    "FORMATS",
    "Call",
    "View",
    "call_lines",
    "calls_of",
    "changes_in_words",
    "changes_view",
    "decision_lines",
    "event_dot",
    "graph_dot",
    "ham_dot",
    "networks_dot",
    "part_view",
    "path_view",
    "render",
    "small_first",
    "view_lines",
    "whole_view",
]

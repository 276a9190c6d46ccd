"""Lessons as AMR corpora are written: each PENMAN graph under a `# ::snt` line with its sentence."""

import re
from collections.abc import Iterator

from arcspeak_server.files.text import LineError, Row

_SENTENCE_LINE = re.compile(r"^[ \t]*#.*?::(?:snt|tok)(?:[ \t]|$)", re.IGNORECASE | re.MULTILINE)
_METADATA = re.compile(r"::(snt|tok)(?=\s|$)(.*?)(?=\s::\w|$)", re.IGNORECASE)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


def corpus_rows(text: str) -> Iterator[Row]:
    """A graph's sentence is its `::snt`, or else its `::tok`, which is all that aligned corpora give."""
    start = end = 0
    texts: dict[str, str] = {}
    graph: list[str] = []

    def row() -> Row:
        return Row(start, end, {"sentence": texts.get("snt", texts.get("tok")), "meaning": "\n".join(graph)})

    for number, line in enumerate(text.split("\n"), 1):
        if _SENTENCE_LINE.match(line):
            found = {key.lower(): words for key, words in _METADATA.findall(line)}
            if graph or found.keys() & texts.keys():
                yield row()
                texts, graph = {}, []
            start = start if texts else number
            texts |= found
        elif line.strip() and not line.lstrip().startswith("#"):
            if not start:
                raise LineError(number, "a graph needs a '# ::snt' line above it, and a table a column headed sentence")
            graph.append(line)
            end = number
    if start:
        yield row()


def graph_rows(text: str) -> Iterator[Row]:
    """The graphs alone, whether or not they have sentences. Each runs to the bracket that closes its first."""
    start = depth = 0
    graph: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            start = start if graph else number
            graph.append(line)
            bare = _STRING.sub("", line)
            depth += bare.count("(") - bare.count(")")
            if depth <= 0:
                yield Row(start, number, {"meaning": "\n".join(graph)})
                graph, depth = [], 0
    if graph:
        yield Row(start, start + len(graph) - 1, {"meaning": "\n".join(graph)})

"""What a revision changed, as sentences: the words gained and lost, and each new path through a network.

New words: “blue”.
The network ⟨NP⟩ has a new path: “the” → ⟨ADJP⟩ → ∈ NOUN.
"""

from bisect import bisect
from collections.abc import Collection, Iterator
from itertools import accumulate

from arcspeak_server.atn.drawing.outline import Edge, commonest
from arcspeak_server.atn.drawing.renaming import with_names_of
from arcspeak_server.atn.drawing.views import Network, changes_view, small_first
from arcspeak_server.atn.networks import Atn, Kind

QUOTED_CHARACTERS = 90
"""A list of words or sentences is cut at about this length."""


def changes_in_words(atn: Atn, before: Atn) -> Iterator[str]:
    now, then = _words(atn), _words(before)
    for heading, words in (("New words", now - then), ("Words dropped", then - now)):
        if words:
            yield f"{heading}: {_quoted(words)}."
    if rote := {pair.sentence for pair in atn.rote} - {pair.sentence for pair in before.rote}:
        yield f"Kept by rote, since no rule covers it: {_quoted(rote)}."
    view, old = changes_view(atn, before), with_names_of(atn, before)
    for word_class in view.classes:
        verb = "gained" if word_class.name in old.classes else "is new, with"
        yield f"The word class ⟨{word_class.name}⟩ {verb} {_quoted(word_class.marked)}."
    for network in small_first(view).networks:
        verb = "has a new path" if network.name in old.networks else "is new"
        if paths := list(dict.fromkeys(_new_paths(network))):
            more = f", and {len(paths) - 1} more" * (len(paths) > 1)
            yield f"The network ⟨{network.name}⟩ {verb}: {paths[0]}{more}."
        elif lost := ", ".join(dict.fromkeys(_taken(edge) for edge in network.lost if edge.takes)):
            yield f"The network ⟨{network.name}⟩ lost a path through {lost}."
    yield from view.remarks
    if atn.choices and before.choices and atn.choices != before.choices:
        yield "The tests that choose among the arcs and the words changed."


def _words(atn: Atn) -> set[str]:
    """One by one, since to cut "turn on the" into other phrases neither gains a word nor loses one."""
    texts = {word.text for words in atn.classes.values() for word in words if not word.guessed}
    return {word for text in texts for word in text.split() if any(map(str.isalnum, word))}


def _quoted(texts: Collection[str]) -> str:
    quoted = [f"“{it}”" for it in sorted(texts)]
    named = 1 + bisect(list(accumulate(len(it) + 2 for it in quoted[:-1])), QUOTED_CHARACTERS)
    return ", ".join(quoted[:named]) + f" and {len(quoted) - named:,} more" * (len(quoted) > named)


def _new_paths(network: Network) -> Iterator[str]:
    """Whole paths, from start to stop, that between them take every new edge."""
    told: set[Edge] = set()
    for edge in network.edges:
        if edge in network.marked and edge not in told:
            path = commonest(network.edges, 0, [edge])
            told.update(path)
            yield " → ".join(_taken(it) for it in path if it.takes) or "no words"


def _taken(edge: Edge) -> str:
    return f"⟨{edge.takes}⟩" if edge.kind is Kind.PUSH else edge.takes

"""Earley's algorithm over configurations, with one token of lookahead and Leo's short cut for right recursion.

The chart only records the ways in which each item is reached. Weights and meanings are left to whoever reads the
forest, who sees just the part that belongs to a whole parse.
"""

from typing import Any

from arcspeak_server.atn.configurations import Configuration
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.lexicon import Entry
from arcspeak_server.atn.moves import CALL, SCAN, SKIP, Column, Move, Table
from arcspeak_server.atn.networks import Word
from arcspeak_server.atn.open_values import read_value, value_ends
from arcspeak_server.text import Spelling, Token

Edge = tuple[Any, Any, Any]
"""The node before a move (None at the start of a call), the move, and what it took: a word's entry or a call's node.

A short cut is an edge with no move, which `unpacked` turns into ordinary ones."""

Node = list[Edge]
"""The ways of reaching one item."""

Item = tuple[Configuration, int]
"""A configuration in a call, which is known by its number."""

_Climb = tuple[Item, Any]
"""The exit at the top of a chain of calls that end together, and the chain as a linked list."""

_SHORT_SPAN = 10
"""Calls of fewer tokens are returned from one by one, which is quicker than remembering a short cut."""

_ITEM_STEPS = 3
_COPY_STEPS = 6
"""The effort of an item and of an open value, where that of an edge is one."""


class Chart:
    def __init__(
        self, sentence: str, keys: list[str], columns: list[Column], spelling: Spelling, effort: Effort
    ) -> None:
        self._sentence, self._keys, self._columns = sentence, keys, columns
        self._spelling, self._effort = spelling, effort
        self._tokens: list[Token] = []
        self._waiting: list[list[tuple[Node | None, Move, int]]] = [[]]
        """For each call, its callers: where each was, the move that it made, and its own call."""
        self._starts = [0]
        self._climbs: dict[tuple[Item, Table], _Climb | None] = {}
        self._items: list[dict[Item, Node]] = [{} for _ in columns]
        self.reached = 0
        self.frontier: list[tuple[Item, Any]] = []
        """The last position that any item got to, and the items there."""

    def parse(self, start: Configuration) -> Node:
        """The last edges of the whole parses."""
        agenda: list[tuple[Item, Any]] = [((start, 0), None)]
        for position, items in enumerate(self._items):
            if position:
                agenda = list(items.items())
            if agenda:
                self._fill(position, items, agenda)
                self.reached, self.frontier = position, agenda
        return [edge for item, node in agenda if not item[1] and is_whole(item) for edge in node]

    def _fill(self, position: int, items: dict[Item, Node], agenda: list[tuple[Item, Any]]) -> None:
        table, words = self._columns[position]
        waiting = self._waiting
        calls: dict[Configuration, int] = {}
        silent: dict[int, list[tuple[Configuration, Node]]] = {}
        for (configuration, call), node in agenda:
            if not configuration.state.rules:
                start = self._starts[call]
                if start == position:
                    silent.setdefault(call, []).append((configuration, node))
                elif position - start > _SHORT_SPAN and (climb := self._climb((configuration, call), table)):
                    _add(items, agenda, climb[0], (climb[1], None, node))
                    continue
                if len(waiting[call]) > 2:
                    self._effort.spend(len(waiting[call]))
                for before, move, caller in waiting[call]:
                    if target := move.returns[configuration]:
                        _add(items, agenda, (target, caller), (before, move, node))
                continue
            for move in table[configuration]:
                kind = move.kind
                if kind == SCAN:
                    entry = words[move.word]
                    end = position + entry.width
                    if entry.width == 1 or self._keys[position:end] == entry.keys:
                        if entry.tests and entry.tests & self._columns[end].table.fails:
                            continue
                        self._items[end].setdefault((move.target, call), []).append((node, move, entry))
                elif kind == SKIP:
                    _add(items, agenda, (move.target, call), (node, move, None))
                elif kind != CALL:
                    self._copy(position, node, move, call)
                elif (callee := calls.get(move.target)) is None:
                    calls[move.target] = len(waiting)
                    agenda.append(((move.target, len(waiting)), None))
                    waiting.append([(node, move, call)])
                    self._starts.append(position)
                else:
                    waiting[callee].append((node, move, call))
                    for exit, below in silent.get(callee, ()):
                        if target := move.returns[exit]:
                            _add(items, agenda, (target, call), (node, move, below))
            if len(agenda) & 1023 == 1023:
                self._effort.spend(1024)
        self._effort.spend(_ITEM_STEPS * len(agenda))

    def _copy(self, position: int, node: Node | None, move: Move, call: int) -> None:
        tokens = self._tokens = self._tokens or self._spelling.tokens(self._sentence)[: len(self._keys)]
        value = move.rule.arc.open_value
        assert value
        for end in value_ends(value, tokens, position):
            self._effort.spend(1)
            if value.kind != "text" or self._columns[end].table[move.target]:
                self._effort.spend(_COPY_STEPS + (end - position) // 8)
                text = self._sentence[tokens[position].start : tokens[end - 1].end]
                if written := read_value(value, text, self._spelling):
                    weight = value.token_weight * (end - position)
                    entry = Entry(Word(text, written, weight=weight), self._keys[position:end])
                    self._items[end].setdefault((move.target, call), []).append((node, move, entry))

    def _climb(self, item: Item, table: Table) -> _Climb | None:
        """Follow an exit up through the callers that can do nothing but end too."""
        path = []
        while (item, table) not in self._climbs:
            exit, call = item
            if call and len(self._waiting[call]) == 1:
                before, move, caller = self._waiting[call][0]
                target = move.returns[exit]
                moves = table[target] if target else ()
                if len(moves) == 1 and moves[0].kind == SKIP and not moves[0].target.state.rules:
                    path.append((item, before, move, moves[0]))
                    item = moves[0].target, caller
                    continue
            self._climbs[item, table] = None
        top, chain = climb = self._climbs[item, table] or (item, None)
        for item, before, move, pop in reversed(path):
            chain = before, move, pop, chain
            climb = self._climbs[item, table] = top, chain
        return climb if chain else None


def _add(items: dict[Item, Node], agenda: list[tuple[Item, Any]], item: Item, edge: Edge) -> None:
    node = items.get(item)
    if node is None:
        items[item] = node = [edge]
        agenda.append((item, node))
    else:
        node.append(edge)


def is_whole(item: Item) -> bool:
    exit, call = item
    return call == 0 and not exit.state.rules and exit.named and not exit.gaps


def unpacked(edge: Edge) -> Edge:
    """The ordinary edge that a short cut stands for."""
    chain, _, node = edge
    while chain:
        before, move, pop, chain = chain
        edge = [(before, move, node)], pop, None
        node = [edge]
    return edge

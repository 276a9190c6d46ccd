"""Earley's algorithm over configurations, with one token of lookahead and Leo's short cut for right recursion.

The chart only records the ways in which each item is reached. Weights and meanings are left to whoever reads the
forest, who sees just the part that belongs to a whole parse.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Final

from arcspeak_server.atn.compiled.configurations import Configuration
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import COPY, SCAN, SKIP, Column, Move, Table
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import OpenValue, Word
from arcspeak_server.atn.open_values import number_word, read_value, traits_of, value_ends
from arcspeak_server.atn.value_rules import TextRule
from arcspeak_server.text import Spelling, Token
from arcspeak_server.text.numbers import Found

Edge = tuple["Node | None", "Move | Chain", Entry | None, "Node | None"]
"""The node before a move (None at the start of a call), the move, and the word or the call's node that it took."""

Node = list[Edge]
"""The ways of reaching one item."""

Item = tuple[Configuration, int]
"""A configuration in a call, which is known by its number."""

Caller = tuple[Node | None, Move, int]
"""Where a caller was, the move that it made, and its own call."""


class Chain:
    """A short cut: calls that end together, innermost first. It stands in an edge for the moves that it skips."""

    __slots__ = ("before", "call", "outer", "pop")

    def __init__(self, before: Node | None, call: Move, pop: Move, outer: "Chain | None") -> None:
        self.before, self.call, self.pop, self.outer = before, call, pop, outer

    def unpacked(self, below: Node | None) -> tuple[Node | None, Move, Entry | None, Node | None]:
        """The ordinary edge that it stands for."""
        chain = self
        while True:
            returned: Node = [(chain.before, chain.call, None, below)]
            if chain.outer is None:
                return returned, chain.pop, None, None
            below, chain = [(returned, chain.pop, None, None)], chain.outer


_Climb = tuple[Item, Chain]
"""The exit at the top of a chain, and the chain."""

_SHORT_SPAN: Final = 10
"""Calls of fewer tokens are returned from one by one, which is quicker than remembering a short cut."""

_CROWDED: Final = 1000
"""Past so many items at one position, effort is counted as they come, in case they never stop."""

_ITEM_STEPS: Final = 3
_COPY_STEPS = 6
"""The effort of an item and of an open value, where that of an edge is one."""


class Chart:
    def __init__(
        self, sentence: str, keys: list[str], columns: list[Column], spelling: Spelling, effort: Effort
    ) -> None:
        self._sentence, self._keys, self._columns = sentence, keys, columns
        self._spelling, self._effort = spelling, effort
        self._tokens: list[Token] = []
        self._known: list[bool] = []
        self._found: dict[int, list[Found]] = {}
        self._values: dict[tuple[int, int], list[tuple[int, Entry]]] = {}
        self._waiting: list[list[Caller]] = [[]]
        self._starts = [0]
        self._climbs: dict[tuple[Item, int], _Climb | None] = {}
        self._items: list[dict[Item, Node]] = [{} for _ in columns]
        self._here = self._items[0]
        self.reached = 0
        self.agenda: list[tuple[Item, Node | None]] = []
        """The last position that any item has got to, and the items there."""

    def parse(self, start: Configuration) -> Node:
        """The last edges of the whole parses."""
        for position, items in enumerate(self._items):
            if items or not position:
                self.reached, self._here = position, items
                self.agenda = list(items.items()) if position else [((start, 0), None)]
                self._fill(position)
        return [edge for item, node in items.items() if not item[1] and is_whole(item) for edge in node]

    def callers(self, call: int) -> list[Caller]:
        return self._waiting[call]

    def _add(self, item: Item, edge: Edge) -> None:
        node = self._here.get(item)
        if node is None:
            self._here[item] = node = [edge]
            self.agenda.append((item, node))
            if len(self._here) > _CROWDED:
                self._effort.spend(_ITEM_STEPS)
        else:
            node.append(edge)

    def _fill(self, position: int) -> None:
        agenda, table, words = self.agenda, self._columns[position].table, self._columns[position].words
        calls: dict[Configuration, int] = {}
        silent: dict[int, list[tuple[Configuration, Node | None]]] = {}
        for item, node in agenda:
            configuration, call = item
            if not configuration.state.rules:
                if self._starts[call] == position:
                    silent.setdefault(call, []).append((configuration, node))
                self._complete(item, node, table)
                continue
            for move in table[configuration]:
                kind = move.kind
                if kind == SCAN:
                    entry = words[move.word]
                    end = position + entry.width
                    if (entry.width == 1 and not entry.tests) or self._matches(entry, position, end):
                        self._items[end].setdefault((move.target, call), []).append((node, move, entry, None))
                elif kind == SKIP:
                    self._add((move.target, call), (node, move, None, None))
                elif kind == COPY:
                    self._copy(position, node, move, call)
                else:
                    callee = calls.get(move.target) or self._open(calls, move.target)
                    self._waiting[callee].append((node, move, call))
                    for exit, below in silent.get(callee, ()):
                        if target := move.returns[exit]:
                            self._add((target, call), (node, move, None, below))
        self._effort.spend(_ITEM_STEPS * len(agenda))

    def _open(self, calls: dict[Configuration, int], start: Configuration) -> int:
        calls[start] = call = len(self._waiting)
        self._waiting.append([])
        self._starts.append(self.reached)
        self.agenda.append(((start, call), None))
        if len(calls) > _CROWDED:
            self._effort.spend(_ITEM_STEPS)
        return call

    def _complete(self, item: Item, node: Node | None, table: Table) -> None:
        exit, call = item
        if self.reached - self._starts[call] > _SHORT_SPAN and (climb := self._climb(item, table)):
            self._add(climb[0], (None, climb[1], None, node))
            return
        waiting = self._waiting[call]
        if len(waiting) > 2:
            self._effort.spend(len(waiting))
        for before, move, caller in waiting:
            target = move.returns[exit]
            if target is not None and (target.progress is None or table[target]):
                self._add((target, caller), (before, move, None, node))

    def _matches(self, entry: Entry, start: int, end: int) -> bool:
        return self._keys[start:end] == entry.keys and not entry.tests & self._columns[end].table.fails

    def _copy(self, position: int, node: Node | None, move: Move, call: int) -> None:
        tokens = self._tokens = self._tokens or self._spelling.tokens(self._sentence)[: len(self._keys)]
        value = move.rule.arc.open_value
        assert value
        for rules, entry in self._columns[position].names:
            said = Decimal(entry.meaning) if value.kind != "text" and entry.meaning[-1].isdecimal() else entry.word.text
            fits = move.rule in rules and (value.kind == "text" or isinstance(said, Decimal))
            if fits and (target := move.narrowing(traits_of(value, said, self._spelling))):
                self._items[position + entry.width].setdefault((target, call), []).append((node, move, entry, None))
        if value.rule is not None:
            for end, entry in self._ruled(value, position) if position < len(tokens) else ():
                target = move.narrowing(entry.word.registers) if value.traits else move.target
                self._effort.spend(1)
                if target and self._columns[end].table.allows(target):
                    self._items[end].setdefault((target, call), []).append((node, move, entry, None))
            return
        for end in value_ends(value, tokens, position):
            self._effort.spend(1)
            if value.kind != "text" or self._columns[end].table.allows(move.target):
                self._effort.spend(_COPY_STEPS + (end - position) // 8)
                text = self._sentence[tokens[position].start : tokens[end - 1].end]
                if written := read_value(value, text, self._spelling):
                    weight = value.token_weight * (end - position)
                    entry = Entry(Word(text, written, weight=weight), self._keys[position:end])
                    self._items[end].setdefault((move.target, call), []).append((node, move, entry, None))

    def _ruled(self, value: OpenValue, start: int) -> list[tuple[int, Entry]]:
        """The values that a rule allows from a position, each with its end."""
        if (key := (id(value), start)) not in self._values:
            words = self._texts(value, start) if value.kind == "text" else self._numbers(value, start)
            self._values[key] = found = [(end, Entry(word, self._keys[start:end])) for end, word in words]
            self._effort.spend(sum(_COPY_STEPS + (end - start) // 8 for end, _ in found))
        return self._values[key]

    def _texts(self, value: OpenValue, start: int) -> Iterator[tuple[int, Word]]:
        assert isinstance(value.rule, TextRule)
        tokens, spelling = self._tokens, self._spelling
        if not self._known:
            numbers = [key.isalpha() and bool(spelling.numbers.read(key)) for key in self._keys]
            self._known = [column.known or is_number for column, is_number in zip(self._columns, numbers, strict=False)]
        for end, weight in value.rule.spans(value.barred, self._sentence, tokens, self._known, start):
            text = self._sentence[tokens[start].start : tokens[end - 1].end]
            if written := read_value(value, text, spelling):
                weight += value.token_weight * (end - start)
                yield end, Word(text, written, traits_of(value, text, spelling), weight=weight)

    def _numbers(self, value: OpenValue, start: int) -> Iterator[tuple[int, Word]]:
        tokens, spelling = self._tokens, self._spelling
        if start not in self._found:
            self._found[start] = list(spelling.numbers.starting(self._sentence, tokens, start))
        for _, end, said, kind in self._found[start]:
            if word := number_word(
                value, self._sentence[tokens[start].start : tokens[end - 1].end], said, kind, spelling
            ):
                yield end, word

    def _climb(self, item: Item, table: Table) -> _Climb | None:
        """Follow an exit up through the callers that can do nothing but end too."""
        path: list[tuple[Item, Node | None, Move, Move]] = []
        while (item, id(table)) not in self._climbs:
            exit, call = item
            if call and len(self._waiting[call]) == 1:
                before, move, caller = self._waiting[call][0]
                target = move.returns[exit]
                moves = table[target] if target else ()
                if len(moves) == 1 and moves[0].kind == SKIP and not moves[0].target.state.rules:
                    path.append((item, before, move, moves[0]))
                    item = moves[0].target, caller
                    continue
            self._climbs[item, id(table)] = None
        climb = self._climbs[item, id(table)]
        top = climb[0] if climb else item
        for item, before, move, pop in reversed(path):
            climb = self._climbs[item, id(table)] = top, Chain(before, move, pop, climb[1] if climb else None)
        return climb


def is_whole(item: Item) -> bool:
    exit, call = item
    return call == 0 and not exit.state.rules and exit.named and not exit.gaps

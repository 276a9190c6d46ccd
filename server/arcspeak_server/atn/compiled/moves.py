"""The parser's tables: for each category of token, the moves worth making from each configuration.

They are filled as sentences need them. A move is a run of arcs that take no token, and then one more arc.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from arcspeak_server.atn.compiled.configurations import Configuration, Configurations, Return
from arcspeak_server.atn.compiled.lexicon import ANY_TOKEN, Category, Entry, Lexicon
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import Act, Action, Kind, Registers, Word

SCAN, CALL, SKIP, COPY = range(4)
"""A move ends by taking a word, calling a network, taking nothing (as a pop does), or taking an open value."""

Trail = tuple[tuple[Rule, Word | None], ...]
"""Arcs taken one after another, with their words."""


class Move:
    __slots__ = (
        *("act", "attributes", "biases", "concept", "cost", "joins", "kind", "link"),
        *("narrowing", "returns", "rule", "target", "trail", "value", "word"),
    )
    returns: Return
    """Of a call."""
    word: int
    """Of a scan: its position among the words that begin with the token."""
    narrowing: Callable[[Registers], Configuration | None]
    """Of an open value: the target, once the value's traits are known."""

    def __init__(self, kind: int, trail: Trail, cost: int, rule: Rule, target: Configuration) -> None:
        self.kind, self.trail, self.rule, self.cost = kind, trail, rule, cost
        self.target = target
        """Of a call, where the called network starts."""
        self.act, self.link, self.value, _ = rule.arc.action
        self.biases = rule.arc.biases
        self.concept = ""
        self.attributes: tuple[tuple[str, str], ...] = ()
        self.joins: tuple[Action, ...] = ()
        """These three are what the trail adds to the meaning: the last holds its gaps and shares."""
        for taken, word in trail:
            action = taken.arc.action
            value = (word and word.meaning) or action.value
            if action.act is Act.CONCEPT:
                self.concept = value
            elif action.act is Act.ATTRIBUTE:
                self.attributes += ((action.link.role, value),)
            elif action.act is not Act.NONE:
                self.joins += (action,)


class Table(dict[Configuration, tuple[Move, ...]]):
    __slots__ = ("_all", "classes", "fails", "words")
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(self, category: Category, configurations: Configurations) -> None:
        self.classes, self.fails, self.words = category
        self._all = configurations

    def __missing__(self, start: Configuration) -> tuple[Move, ...]:
        moves: list[Move] = []
        for before, trail, cost in self.runs(start):
            if trail and not _goes_on(start, before):
                moves.append(Move(SKIP, trail, cost, trail[-1][0], before))
                continue
            for rule in before.state.rules:
                if rule.callee or rule.classes & self.classes:
                    moves += self._taking(before, rule, trail, cost + rule.cost)
        self._all.size += 1 + 2 * len(moves)
        return self.setdefault(start, tuple(moves))

    def allows(self, start: Configuration) -> bool:
        return bool(self[start]) or self.classes == ANY_TOKEN.classes

    def runs(self, start: Configuration) -> list[tuple[Configuration, Trail, int]]:
        """Where the arcs that take no token lead, and at what cost, as far as they can be merged."""
        runs: list[tuple[Configuration, Trail, int]] = [(start, (), 0)]
        for before, trail, cost in runs:
            for rule in before.state.rules if not trail or _goes_on(start, before) else ():
                if not rule.callee and rule.target.ahead & self.classes:
                    runs += [(to, (*trail, (rule, word)), cost + more) for to, word, more in self._silent(before, rule)]
        return runs

    def _taking(self, before: Configuration, rule: Rule, trail: Trail, cost: int) -> Iterator[Move]:
        if rule.callee:
            if rule.callee.ahead & self.classes and (call := self._all.call(before, rule)):
                move = Move(CALL, trail, cost, rule, call[0])
                move.returns = call[1]
                yield move
        elif rule.words:
            for index, (bit, registers) in enumerate(self.words):
                if bit == rule.words.bit and (after := self._all.after(before, rule, registers)):
                    move = Move(SCAN, trail, cost, rule, after)
                    move.word = index
                    yield move
        elif after := self._all.after(before, rule):
            move = Move(COPY, trail, cost, rule, after)
            move.narrowing = partial(self._all.after, before, rule)
            yield move

    def _silent(self, before: Configuration, rule: Rule) -> Iterator[tuple[Configuration, Word | None, int]]:
        if rule.kind is not Kind.WORD and (after := self._all.after(before, rule)):
            yield after, None, rule.cost
        for entry in rule.words.silent if rule.words else ():
            if not entry.tests & self.fails and (after := self._all.after(before, rule, entry.word.registers)):
                yield after, entry.word, rule.cost + rule.cost_of(entry)


def _goes_on(start: Configuration, reached: Configuration) -> bool:
    return reached.state.folds and reached.state is not start.state


class Column(NamedTuple):
    """What the parser needs of one token."""

    table: Table
    words: list[Entry]
    known: bool = False
    """Whether any of the grammar's words has the token."""
    names: tuple[tuple[set[Rule], Entry], ...] = ()
    """The names that begin with it, each with the arcs for open values that take it."""


class Columns(dict[str, Column]):
    """By key. Only the grammar's own keys are kept."""

    def __init__(self, lexicon: Lexicon, configurations: Configurations) -> None:
        self._lexicon, self._all = lexicon, configurations
        self._tables: dict[Category, Table] = {}

    def __missing__(self, key: str) -> Column:
        words = [entry for _, entry in self._lexicon.beginning.get(key, ())]
        column = Column(self.table(self._lexicon.category(key)), words, key in self._lexicon.vocabulary)
        if not key or key in self._lexicon.vocabulary:
            self[key] = column
        return column

    def table(self, category: Category) -> Table:
        return self._tables.setdefault(category, Table(category, self._all))

"""The parser's tables: for each category of token, the moves worth making from each configuration.

They are filled as sentences need them. A move is a run of arcs that take no token, and then one more arc.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from arcspeak_server.atn.compiled.configurations import Configuration, Configurations, Return
from arcspeak_server.atn.compiled.lexicon import ANY_TOKEN, Category, Entry, Lexicon
from arcspeak_server.atn.compiled.sieves import Sieve, Uses
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import Act, Action, Kind, Registers

SCAN: Final = 0
CALL: Final = 1
SKIP: Final = 2
COPY: Final = 3
"""A move ends by taking a word, calling a network, taking nothing (as a pop does), or taking an open value."""

Trail = tuple[tuple[Rule, Entry | None], ...]
"""Arcs taken one after another, with their words."""


class Move:
    __slots__ = (
        *("act", "attributes", "biases", "concept", "cost", "joins", "kind", "link"),
        *("narrowing", "returns", "rule", "rules", "silent", "target", "texts", "trail", "value", "word"),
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
        self.rules = tuple([it for it, _ in trail] + [rule] * (kind != SKIP))
        self.silent = tuple([it for _, it in trail])
        self.texts = tuple([it.text for _, it in trail if it])
        """All its arcs; and the words of those in the trail, and their texts."""
        self.concept = ""
        self.attributes: tuple[tuple[str, str], ...] = ()
        self.joins: tuple[Action, ...] = ()
        """These three are what the trail adds to the meaning: the last holds its gaps and shares."""
        for taken, entry in trail:
            action = taken.arc.action
            value = (entry.meaning if entry else "") or action.value
            if action.act is Act.CONCEPT:
                self.concept = value
            elif action.act is Act.ATTRIBUTE:
                self.attributes += ((action.link.role, value),)
            elif action.act is not Act.NONE:
                self.joins += (action,)


class Table(dict[Configuration, tuple[Move, ...]]):
    """The moves for one category of token. With a sieve, it also has the uses of each of the category's words."""

    __slots__ = ("_all", "_sieve", "_uses", "_viable", "classes", "fails", "words")

    def __init__(
        self, category: Category, configurations: Configurations, sieve: Sieve | None, uses: tuple[Uses, ...]
    ) -> None:
        self.classes, self.fails, self.words = category
        self._all, self._sieve, self._uses = configurations, sieve, uses
        self._viable: dict[Configuration, bool] = {}

    def __missing__(self, start: Configuration) -> tuple[Move, ...]:
        moves: list[Move] = []
        for before, trail, cost in self.runs(start):
            if trail and not _goes_on(start, before):
                moves.append(Move(SKIP, trail, cost, trail[-1][0], before))
                continue
            for rule in before.state.rules:
                if rule.classes & self.classes or (rule.callee and self._is_worth_calling(before, rule)):
                    moves += self._taking(before, rule, trail, cost + rule.cost)
        self._all.store.size += 1 + 2 * len(moves)
        return self.setdefault(start, tuple(moves))

    def _is_worth_calling(self, before: Configuration, push: Rule) -> bool:
        if not (push.callee and push.callee.ahead & self.classes):
            return False
        return before.progress is None or self._is_viable(self._all.called(before.progress, push))

    def _is_viable(self, start: Configuration) -> bool:
        """With a sieve: whether a call can come to the token, or can end without one."""
        if start not in self._viable:
            starts = [start]
            for configuration in starts:
                for before, _, _ in self.runs(configuration):
                    if before.progress is None:
                        return self._viable.setdefault(start, True)
                    for rule in before.state.rules:
                        if rule.classes & self.classes and any(self._taking(before, rule, (), 0)):
                            return self._viable.setdefault(start, True)
                        if rule.callee and self._all.after(before, rule):
                            inner = self._all.called(before.progress, rule)
                            starts += [inner] * (inner not in starts and self._viable.get(inner, True))
            self._viable.update(dict.fromkeys(starts, False))
        return self._viable[start]

    def allows(self, start: Configuration) -> bool:
        return bool(self[start]) or self.classes == ANY_TOKEN.classes

    def runs(self, start: Configuration) -> list[tuple[Configuration, Trail, int]]:
        """Where the arcs that take no token lead, and at what cost, as far as they can be merged."""
        runs: list[tuple[Configuration, Trail, int]] = [(start, (), 0)]
        for before, trail, cost in runs:
            for rule in before.state.rules if not trail or _goes_on(start, before) else ():
                if not rule.callee and rule.target.ahead & self.classes:
                    runs += [(to, (*trail, (rule, it)), cost + more) for to, it, more in self._silent(before, rule)]
        return runs

    def _taking(self, before: Configuration, rule: Rule, trail: Trail, cost: int) -> Iterator[Move]:
        if rule.callee:
            if call := self._all.call(before, rule):
                move = Move(CALL, trail, cost, rule, call[0])
                move.returns = call[1]
                yield move
        elif rule.words:
            for index, (bit, registers) in enumerate(self.words):
                uses = self._uses[index] if self._uses else None
                if bit == rule.words.bit and (after := self._all.after(before, rule, registers, uses)):
                    move = Move(SCAN, trail, cost, rule, after)
                    move.word = index
                    yield move
        elif after := self._all.after(before, rule):
            move = Move(COPY, trail, cost, rule, after)
            move.narrowing = partial(self._all.after, before, rule)
            yield move

    def _silent(self, before: Configuration, rule: Rule) -> Iterator[tuple[Configuration, Entry | None, int]]:
        if rule.kind is not Kind.WORD and (after := self._all.after(before, rule)):
            yield after, None, rule.cost
        for entry in rule.words.silent if rule.words else ():
            uses = self._sieve.uses(rule.classes, entry) if self._sieve else None
            if not entry.tests & self.fails and (after := self._all.after(before, rule, entry.word.registers, uses)):
                yield after, entry, rule.cost + rule.cost_of(entry)


def _goes_on(start: Configuration, reached: Configuration) -> bool:
    """With a sieve no two runs meet, so all are merged."""
    if reached.progress is not None:
        return True
    return reached.state.folds and reached.state is not start.state


Copies = tuple[tuple[set[Rule], Entry], ...]


class Column:
    """What the parser needs of one token."""

    __slots__ = ("known", "names", "sifted", "table", "words")

    def __init__(self, table: Table, words: list[Entry], known: bool = False, names: Copies = ()) -> None:
        self.table, self.words = table, words
        self.known = known
        """Whether any of the grammar's words has the token."""
        self.names = names
        """The names that begin with it, each with the arcs for open values that take it."""
        self.sifted: dict[Sieve, Column] = {}


class Columns(dict[str, Column]):
    """By key. Only the grammar's own keys are kept."""

    def __init__(self, lexicon: Lexicon, configurations: Configurations) -> None:
        self._lexicon, self._all = lexicon, configurations
        self._tables: dict[tuple[Category, Sieve | None, tuple[Uses, ...]], Table] = {}

    def __missing__(self, key: str) -> Column:
        words = [entry for _, entry in self._lexicon.beginning.get(key, ())]
        column = Column(self.table(self._lexicon.category(key)), words, key in self._lexicon.vocabulary)
        if not key or key in self._lexicon.vocabulary:
            self[key] = column
        return column

    def table(self, category: Category, sieve: Sieve | None = None, uses: tuple[Uses, ...] = ()) -> Table:
        return self._tables.setdefault((category, sieve, uses), Table(category, self._all, sieve, uses))

    def sifted(self, column: Column, sieve: Sieve) -> Column:
        """The same token, for a parse with a sieve."""
        if (found := column.sifted.get(sieve)) is None:
            plain = column.table
            uses = tuple([sieve.uses(bit, entry) for (bit, _), entry in zip(plain.words, column.words, strict=True)])
            table = self.table(Category(plain.classes, plain.fails, plain.words), sieve, uses)
            found = column.sifted[sieve] = Column(table, column.words, column.known, column.names)
        return found

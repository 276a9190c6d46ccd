"""What one call of a network knows at a state, and how arcs change that. The parser and the generator share this.

A configuration is made when first reached and then reused, so the searches compare and hash it by identity, and do no
work on registers once a grammar's common paths have been seen.
"""

from collections.abc import Iterable
from typing import Any

from arcspeak_server.atn.compiled.states import Rule, State, States
from arcspeak_server.atn.networks import Act, Arc, Registers

Names = frozenset[str]
_Agreements = tuple[tuple[str, str], ...]

NO_NAMES: Names = frozenset()
ANY_GAPS: Names = frozenset(["\0"])
"""Stands for whatever gaps a call that has not been looked into may have."""


class Configuration:
    __slots__ = ("gaps", "holds", "named", "registers", "state")

    def __init__(self, state: State, registers: Registers, named: bool, holds: Names, gaps: Names) -> None:
        self.state = state
        self.registers = registers
        self.named = named
        """Whether this call has given its node a concept."""
        self.holds = holds
        self.gaps = gaps
        """Those left in this call or below. At an exit, those that a caller must fill."""


def narrowed(registers: Registers, tests: Iterable[tuple[str, frozenset[str]]]) -> Registers | None:
    """None if some register is left with no value."""
    if not tests:
        return registers
    found = dict(registers)
    for name, values in tests:
        found[name] = values = values & found[name] if name in found else values
        if not values:
            return None
    return tuple(sorted(found.items()))


def _are_given(registers: Registers, arc: Arc) -> bool:
    if not arc.given and not arc.missing:
        return True
    names = {name for name, _ in registers}
    return names.issuperset(arc.given) and names.isdisjoint(arc.missing)


class Return(dict[Configuration, Configuration | None]):
    """For each exit of a called network, where its caller goes on; None if it cannot."""

    __slots__ = ("_agrees", "_all", "_held", "_new_node", "caller")
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(
        self, owner: "Configurations", caller: Configuration, agrees: _Agreements, new_node: bool, held: Names
    ) -> None:
        self._all, self.caller, self._agrees, self._new_node = owner, caller, agrees, new_node
        self._held = held
        """What is held cannot fill a gap inside itself."""

    def __missing__(self, exit: Configuration) -> Configuration | None:
        self._all.size += 1
        self[exit] = found = self._resume(exit)
        return found

    def _resume(self, exit: Configuration) -> Configuration | None:
        caller, theirs = self.caller, dict(exit.registers)
        registers = narrowed(caller.registers, [(mine, theirs[it]) for mine, it in self._agrees if it in theirs])
        one_concept = exit.named if self._new_node else not (exit.named and caller.named)
        if registers is None or not one_concept or (caller.gaps | self._held) & (exit.gaps - ANY_GAPS):
            return None
        named = caller.named or (exit.named and not self._new_node)
        return self._all.at(caller.state, registers, named, caller.holds, caller.gaps | exit.gaps)


class Configurations:
    def __init__(self, states: States) -> None:
        self._bits = states.registers
        self._known: dict[tuple[Any, ...], Configuration] = {}
        self._returns: dict[tuple[Any, ...], Return] = {}
        self._steps: dict[tuple[Configuration, Rule, Registers], Configuration | None] = {}
        self._calls: dict[tuple[Configuration, Rule], tuple[Configuration, Return] | None] = {}
        self.size = 0
        """Roughly how many objects this and the tables built on it hold."""
        self.start = self.at(states.start)

    def at(
        self,
        state: State,
        registers: Registers = (),
        named: bool = False,
        holds: Names = NO_NAMES,
        gaps: Names = NO_NAMES,
    ) -> Configuration:
        if registers:
            registers = tuple([pair for pair in registers if self._bits.get(pair[0], 0) & state.live])
        key = state, registers, named, holds, gaps
        found = self._known.get(key)
        if found is None:
            self.size += 2
            found = self._known.setdefault(key, Configuration(*key))
        return found

    def after(self, before: Configuration, rule: Rule, tests: Registers = ()) -> Configuration | None:
        """Take an arc, with the registers of its word. For a push this leaves out what the call will add."""
        key = before, rule, tests
        if key not in self._steps:
            self.size += 1
            self._steps[key] = self._step(before, rule, tests)
        return self._steps[key]

    def _step(self, before: Configuration, rule: Rule, tests: Registers) -> Configuration | None:
        registers = narrowed(before.registers, rule.arc.registers + tests)
        if registers is None or not _are_given(before.registers, rule.arc):
            return None
        named, holds, gaps = before.named, before.holds, before.gaps
        if rule.act is Act.CONCEPT:
            if named:
                return None
            named = True
        elif rule.act is Act.GAP or rule.act is Act.HOLD:
            name = rule.arc.action.value
            if name in (gaps if rule.act is Act.GAP else holds):
                return None
            holds, gaps = (holds, gaps | {name}) if rule.act is Act.GAP else (holds | {name}, gaps)
        if holds and not rule.target.rules:
            if not (holds <= gaps or gaps >= ANY_GAPS):
                return None
            holds, gaps = NO_NAMES, gaps - holds
        return self.at(rule.target, registers, named, holds, gaps)

    def call(self, before: Configuration, rule: Rule) -> tuple[Configuration, Return] | None:
        """Take a push arc: how the called network starts, and how its caller goes on."""
        key = before, rule
        if key not in self._calls:
            self.size += 1
            self._calls[key] = self._call(before, rule)
        return self._calls[key]

    def _call(self, before: Configuration, rule: Rule) -> tuple[Configuration, Return] | None:
        arc, caller = rule.arc, self._step(before, rule, ())
        if caller is None or rule.callee is None:
            return None
        mine = dict(narrowed(before.registers, arc.registers) or ())
        sent = narrowed((), [*arc.sends, *[(theirs, mine[it]) for it, theirs in arc.agrees if it in mine]])
        if sent is None:
            return None
        key = caller, arc.agrees, rule.act is not Act.NONE, caller.holds - before.holds
        return self.at(rule.callee, sent), self._returns.setdefault(key, Return(self, *key))

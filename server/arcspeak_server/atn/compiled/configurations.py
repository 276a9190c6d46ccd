"""What one call of a network knows at a state, and how arcs change that. The parser and the generator share this.

A configuration is made when first reached and then reused, so the searches compare and hash it by identity, and do no
work on registers once a grammar's common paths have been seen.
"""

from collections.abc import Hashable, Iterable
from typing import Final

from arcspeak_server.atn.compiled.sieves import Progress, Sieve, Uses
from arcspeak_server.atn.compiled.states import Rule, State, States
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.networks import Act, Arc, Registers

Names = frozenset[str]
_Agreements = tuple[tuple[str, str], ...]

NO_NAMES: Final[Names] = frozenset()
ANY_GAPS: Final[Names] = frozenset(["\0"])
"""Stands for whatever gaps a call that has not been looked into may have."""


class Configuration:
    __slots__ = ("gaps", "holds", "named", "progress", "registers", "state")

    def __init__(
        self, state: State, registers: Registers, named: bool, holds: Names, gaps: Names, progress: Progress | None
    ) -> None:
        self.state = state
        self.registers = registers
        self.named = named
        """Whether this call has given its node a concept."""
        self.holds = holds
        self.gaps = gaps
        """Those left in this call or below. At an exit, those that a caller must fill."""
        self.progress = progress
        """In a parse with a sieve: the phrase so far. An exit has none."""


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
        self._all.store.size += 1
        self[exit] = found = self._resume(exit)
        return found

    def _resume(self, exit: Configuration) -> Configuration | None:
        caller, theirs = self.caller, dict(exit.registers)
        registers = narrowed(caller.registers, [(mine, theirs[it]) for mine, it in self._agrees if it in theirs])
        one_concept = exit.named if self._new_node else not (exit.named and caller.named)
        if registers is None or not one_concept or (caller.gaps | self._held) & (exit.gaps - ANY_GAPS):
            return None
        named = caller.named or (exit.named and not self._new_node)
        return self._all.at(caller.state, registers, named, caller.holds, caller.gaps | exit.gaps, caller.progress)


class Configurations:
    def __init__(self, states: States, store: Store) -> None:
        self.store = store
        self._bits = states.registers
        self._known: dict[Hashable, Configuration] = {}
        self._returns: dict[Hashable, Return] = {}
        self._steps: dict[tuple[Configuration, Rule, Registers, Uses | None], Configuration | None] = {}
        self._calls: dict[tuple[Configuration, Rule], tuple[Configuration, Return] | None] = {}
        self._called: dict[tuple[Sieve, Rule], Configuration] = {}
        self.start = self.at(states.start)

    def at(
        self,
        state: State,
        registers: Registers = (),
        named: bool = False,
        holds: Names = NO_NAMES,
        gaps: Names = NO_NAMES,
        progress: Progress | None = None,
    ) -> Configuration:
        if registers:
            registers = tuple([pair for pair in registers if self._bits.get(pair[0], 0) & state.live])
        key = state, registers, named, holds, gaps, progress
        found = self._known.get(key)
        if found is None:
            self.store.size += 2
            found = self._known.setdefault(key, Configuration(*key))
        return found

    def after(
        self, before: Configuration, rule: Rule, tests: Registers = (), uses: Uses | None = None
    ) -> Configuration | None:
        """Take an arc, with the registers of its word. For a push this leaves out what the call will add."""
        key = before, rule, tests, uses
        if key not in self._steps:
            self.store.size += 1
            self._steps[key] = self._step(before, rule, tests, uses)
        return self._steps[key]

    def _step(self, before: Configuration, rule: Rule, tests: Registers, uses: Uses | None) -> Configuration | None:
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
        progress = before.progress
        if progress and (progress := progress.then(rule, uses)) is None:
            return None
        return self.at(rule.target, registers, named, holds, gaps, progress if rule.target.rules else None)

    def call(self, before: Configuration, rule: Rule) -> tuple[Configuration, Return] | None:
        """Take a push arc: how the called network starts, and how its caller goes on."""
        key = before, rule
        if key not in self._calls:
            self.store.size += 1
            self._calls[key] = self._call(before, rule)
        return self._calls[key]

    def _call(self, before: Configuration, rule: Rule) -> tuple[Configuration, Return] | None:
        arc, caller = rule.arc, self._step(before, rule, (), None)
        if caller is None or rule.callee is None:
            return None
        mine = dict(narrowed(before.registers, arc.registers) or ())
        sent = narrowed((), [*arc.sends, *[(theirs, mine[it]) for it, theirs in arc.agrees if it in mine]])
        if sent is None:
            return None
        key = caller, arc.agrees, rule.act is not Act.NONE, caller.holds - before.holds
        start = self.at(
            rule.callee, sent, progress=self.called(before.progress, rule).progress if before.progress else None
        )
        return start, self._returns.setdefault(key, Return(self, *key))

    def called(self, progress: Progress, push: Rule) -> Configuration:
        """How a call starts in a parse with a sieve, apart from any registers that it is sent."""
        key = progress.sieve, push
        if key not in self._called:
            assert push.callee
            self._called[key] = self.at(push.callee, progress=progress.calling(push))
        return self._called[key]

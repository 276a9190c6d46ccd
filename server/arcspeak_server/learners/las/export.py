"""Writes LAS's networks as an ATN.

A call of an ATN network builds one node, but a modifier network goes on with its noun's. So each of its paths pushes to
a small network of its own for the modifying proposition: ADJP has ADJP-red, and CLAUSE has CLAUSE-above.
"""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import count

from arcspeak_server.atn.networks import Act, Action, Arc, Atn, Kind, Registers, Word
from arcspeak_server.learners.editing import log_share, supported
from arcspeak_server.learners.las.learnmore import Grammar
from arcspeak_server.learners.las.networks import Call, Network, Path, WordClass
from arcspeak_server.text import Spelling

UNTAUGHT_ORDER = -10.0
"""The weight of one modifier after another in an order that no lesson has, as in "small large". LAS allows it, but any
other wording should be spoken first."""

FUNCTION_WORD = -1.0
"""Added for each word that means nothing, so that "large circle" is spoken before "circle which is large" even where
the lessons happen to have more of the second."""

PATH_REGISTER = "modifier"


def export(grammar: Grammar, spelling: Spelling) -> Atn:
    writer = _Writer(grammar)
    for network in grammar.networks:
        writer.write(network)
    return Atn(
        grammar.start.name, {name: tuple(arcs) for name, arcs in writer.networks.items()}, writer.classes, spelling
    )


class _Writer:
    def __init__(self, grammar: Grammar) -> None:
        self.networks: dict[str, list[Arc]] = {}
        self.classes: dict[str, tuple[Word, ...]] = {}
        names = deepcopy(grammar.names)
        self.modifiers = {
            path: names.fresh(f"{network.name}-{_first_word(path)}")
            for network in grammar.networks
            for path in network.all_paths
            if path.shape.link
        }
        self.told_apart = {path.more.network for path in self.modifiers if _untaught(path.more)}
        """The networks whose callers must know which path is taken."""

    def write(self, network: Network) -> None:
        """State 0 is the start, state 1 is the stop, and the paths between them share no other."""
        arcs = self.networks[network.name] = []
        states = count(2)
        uses = [lesson for path in network.all_paths for lesson in path.uses]
        for path in network.all_paths:
            weight = log_share(len(path.uses), len(uses))
            if path.shape.link:
                arcs += self._modifier(path, network, weight, states)
            else:
                arcs += self._chain(path, weight, states)
        arcs += [supported(Arc(1, Kind.POP), uses)] if uses else []

    def _chain(self, path: Path, weight: float, states: Iterator[int]) -> Iterator[Arc]:
        steps = [
            (slot, step)
            for slot, step in zip(path.shape.slots, path.arcs, strict=True)
            if isinstance(step, WordClass) or step.network
        ]
        source = 0
        for position, (slot, step) in enumerate(steps, 1):
            target = next(states) if position < len(steps) else 1
            if isinstance(step, WordClass):
                self.classes[step.name] = _words(step)
                weight += FUNCTION_WORD if slot.action.act == Act.NONE else 0.0
                yield supported(Arc(source, Kind.WORD, target, step.name, slot.action, weight=weight), path.uses)
            elif step.network:
                push = _push(source, target, step, slot.action)
                if slot.optional:
                    taken, total = len(step.uses), len(path.uses)
                    jump = Arc(source, Kind.JUMP, target, weight=weight + log_share(total - taken + 1, total + 2))
                    yield supported(jump, _without(path.uses, [lesson for lesson, _ in step.uses]))
                    weight += log_share(taken + 1, total + 2)
                yield replace(push, weight=weight)
            source, weight = target, 0.0

    def _modifier(self, path: Path, network: Network, weight: float, states: Iterator[int]) -> Iterator[Arc]:
        name = self.modifiers[path]
        self.networks[name] = [*self._chain(path, 0.0, count(2)), supported(Arc(1, Kind.POP), path.uses)]
        between = next(states) if path.more.network else 1
        action = Action(Act.ATTACH, path.shape.link) if path.shape.link else Action()
        registers = self._register([path]) if network in self.told_apart else ()
        yield supported(Arc(0, Kind.PUSH, between, name, action, registers=registers, weight=weight), path.uses)
        if not path.more.network:
            return
        if path.stops:
            yield supported(Arc(between, Kind.JUMP, 1, weight=log_share(len(path.stops), len(path.uses))), path.stops)
        push = replace(_push(between, 1, path.more, Action()), weight=log_share(len(path.more.uses), len(path.uses)))
        if untaught := _untaught(path.more):
            yield replace(push, sends=self._register([taken.current for _, taken in path.more.uses]))
            yield supported(replace(push, sends=self._register(untaught), weight=UNTAUGHT_ORDER), [])
        else:
            yield push

    def _register(self, paths: list[Path]) -> Registers:
        return ((PATH_REGISTER, frozenset(self.modifiers[path] for path in paths)),)


def _push(source: int, target: int, call: Call, action: Action) -> Arc:
    label = call.network.name if call.network else ""
    return supported(Arc(source, Kind.PUSH, target, label, action), [lesson for lesson, _ in call.uses])


def _untaught(call: Call) -> list[Path]:
    taken = {path.current for _, path in call.uses}
    return [path for path in call.network.all_paths if path not in taken] if call.network else []


def _without(uses: list[int], others: list[int]) -> list[int]:
    return list((Counter(uses) - Counter(others)).elements())


def _words(word_class: WordClass) -> tuple[Word, ...]:
    total = word_class.words.total()
    return tuple(
        Word(term.text, term.senses[0].value if term.senses else "", weight=log_share(uses, total))
        for term, uses in word_class.words.items()
    )


def _first_word(path: Path) -> str:
    """The path's first content word, or else the role that its noun phrase fills."""
    words = [term for arc in path.arcs if isinstance(arc, WordClass) for term in arc.words if term.senses]
    return words[0].text.replace(" ", "_") if words else path.shape.link.role if path.shape.link else ""

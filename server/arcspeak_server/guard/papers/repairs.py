"""Writes bans into an ATN, so that the parser and the generator keep them with no help.

A ban on one arc or word removes it. A ban on several facts is a register with a value for each: every fact rules out
its own value, so the path fails just when all of them hold. Push arcs carry the register along the ban's routes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arcspeak_server.atn import Arc, Atn, Kind, Lookahead, Registers, Word
from arcspeak_server.guard.papers.blame import Ban
from arcspeak_server.guard.papers.derivations import Route
from arcspeak_server.guard.papers.facts import REPAIR, Fact, Facts, Sort, link_of
from arcspeak_server.guard.values import id_of

_NAME_LENGTH = 6


def repaired(facts: Facts, bans: Sequence[Ban]) -> Atn:
    atn, edits = facts.atn, _Edits(bans)
    networks = {
        name: tuple(new for index, arc in enumerate(arcs) if (new := edits.arc(arc, facts.of_arc(name, index))))
        for name, arcs in atn.networks.items()
    }
    classes = {
        label: tuple(new for word in words for new in edits.words(word, facts.of_word(label, word)))
        for label, words in atn.classes.items()
    }
    return replace(atn, networks=networks, classes=classes)


def without_registers(atn: Atn) -> Atn:
    """The ATN as a learner should compare it with a new one: its words without the guard's registers."""
    classes = {
        label: tuple(
            word._replace(registers=tuple(it for it in word.registers if not it[0].startswith(REPAIR)))
            for word in words
        )
        for label, words in atn.classes.items()
    }
    return replace(atn, classes=classes)


class _Edits:
    def __init__(self, bans: Sequence[Ban]) -> None:
        self._removed: set[Fact] = set()
        self._narrowings: dict[Fact, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        self._agreements: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._followers: dict[str, list[Fact]] = defaultdict(list)
        for ban in bans:
            for _, fact in ban:
                if fact.sort is Sort.NEXT and fact not in self._followers[fact.name]:
                    self._followers[fact.name].append(fact)
            if len(ban) == 1:
                self._removed.add(ban[0][1])
            else:
                self._add_register(ban)

    def _add_register(self, ban: Ban) -> None:
        def name(route: Route) -> str:
            return REPAIR + ".".join(id_of(part)[:_NAME_LENGTH] for part in (str(ban), *route))

        values = [str(number) for number in range(len(ban))]
        for value, (route, fact) in zip(values, ban, strict=True):
            self._narrowings[fact].append((name(route), frozenset(values) - {value}))
            self._agreements[""].add((name(()), name(())))
            for depth, link in enumerate(route):
                self._agreements[link].add((name(route[:depth]), name(route[: depth + 1])))
                self._agreements[""].add((name(route[: depth + 1]), name(route[: depth + 1])))

    def arc(self, arc: Arc, facts: Sequence[Fact]) -> Arc | None:
        if (registers := self._narrowed(arc.registers, facts)) is None:
            return None
        agrees = self._agreements.get(link_of(arc), set()) if arc.kind is Kind.PUSH else set()
        return replace(arc, registers=registers, agrees=tuple(sorted(agrees.union(arc.agrees))))

    def words(self, word: Word, facts: Sequence[Fact]) -> list[Word]:
        """A word that is banned only before some token is listed twice: before that token, and before any other."""
        cases = [(word, tuple(facts))]
        for fact in self._followers.get(word.text, ()):
            cases = [
                (it._replace(lookaheads=(*it.lookaheads, Lookahead(frozenset([fact.value]), wanted))), true)
                for it, known in cases
                for wanted, true in ((False, known), (True, (*known, fact)))
                if not wanted or _may_precede(it, fact.value)
            ]
        narrowed = [(it, self._narrowed(it.registers, true)) for it, true in cases]
        return [it._replace(registers=registers) for it, registers in narrowed if registers is not None]

    def _narrowed(self, registers: Registers, facts: Iterable[Fact]) -> Registers | None:
        found = dict(registers)
        for fact in facts:
            if fact in self._removed:
                return None
            for name, values in self._narrowings.get(fact, ()):
                found[name] = values & found.get(name, values)
        return tuple(sorted(found.items())) if all(found.values()) else None


def _may_precede(word: Word, beginning: str) -> bool:
    """False if the word already wants a token that begins otherwise."""
    return all(
        any(it.startswith(beginning) or beginning.startswith(it) for it in beginnings)
        for beginnings, wanted in word.lookaheads
        if wanted
    )

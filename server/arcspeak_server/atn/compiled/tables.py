"""All that the engine keeps of an ATN between requests.

Nothing here is an answer. What is filled lazily depends on the grammar alone, so threads that race to fill an entry do
no harm, and when it has grown too large it is dropped whole, while the requests under way keep the old one.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from weakref import WeakKeyDictionary

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.configurations import Configuration, Configurations
from arcspeak_server.atn.compiled.deciders import Decider
from arcspeak_server.atn.compiled.directories import Directory
from arcspeak_server.atn.compiled.lexicon import Lexicon
from arcspeak_server.atn.compiled.moves import Columns
from arcspeak_server.atn.compiled.places import Places
from arcspeak_server.atn.compiled.plans import Planner
from arcspeak_server.atn.compiled.sieves import Progress, Sieve
from arcspeak_server.atn.compiled.states import States
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import ATTEMPT, ATTEMPTS, Act, Atn, Kind, Pair
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import Spelling

MAX_SIZE = 500_000
"""Entries of up to 400 bytes kept for one grammar. With fewer, one of 1,000 lessons would keep starting again."""


class Pairs:
    """Whole pairs, by either half."""

    def __init__(self, pairs: tuple[Pair, ...], spelling: Spelling) -> None:
        self._pairs, self._spelling = pairs, spelling
        self._outlines = {tuple(sorted(pair.meaning.concepts)) for pair in pairs}

    @cached_property
    def _by_keys(self) -> dict[tuple[str, ...], list[Meaning]]:
        found: dict[tuple[str, ...], list[Meaning]] = {}
        for sentence, meaning in self._pairs:
            found.setdefault(tuple(self._spelling.keys(sentence)), []).append(meaning)
        return found

    @cached_property
    def vocabulary(self) -> set[str]:
        return {key for keys in self._by_keys for key in keys}

    @cached_property
    def _by_meaning(self) -> dict[Meaning, list[str]]:
        found: dict[Meaning, list[str]] = {}
        for sentence, meaning in self._pairs:
            found.setdefault(meaning, []).append(sentence)
        return found

    def then(self, pairs: tuple[Pair, ...]) -> "Pairs":
        """Those of a later revision. If it only adds some, what is indexed here is not indexed again."""
        if pairs[: len(self._pairs)] != self._pairs:
            return Pairs(pairs, self._spelling)
        later = Pairs(pairs[len(self._pairs) :], self._spelling)
        for name in vars(self).keys() & {"_by_keys", "_by_meaning"}:
            old, new = getattr(self, name), getattr(later, name)
            setattr(later, name, old | {key: [*old.get(key, ()), *own] for key, own in new.items()})
        later._pairs, later._outlines = pairs, self._outlines | later._outlines
        return later

    def meanings(self, keys: list[str]) -> list[Meaning]:
        return self._by_keys.get(tuple(keys), [])

    def sentences(self, meaning: Meaning) -> list[str]:
        if self._pairs and tuple(sorted(meaning.concepts)) in self._outlines:
            return self._by_meaning.get(meaning, [])
        return []


class Tables:
    def __init__(self, atn: Atn, lexicon: Lexicon, states: States, rote: Pairs, refuted: Pairs) -> None:
        self.lexicon, self.states, self.spelling, self.rote, self.refuted = lexicon, states, atn.spelling, rote, refuted
        self.turns, self.store = atn.turns, Store()
        self.first_store = self.store
        """It counts the configurations, which the tables of later grammars may share."""
        self.configurations = Configurations(states, self.store)
        self.starts = [self.configurations.start]
        """Where the parser starts: with each value of the register `ATTEMPT` in turn, if the grammar has it."""
        if ATTEMPT in states.registers:
            self.starts = [self.configurations.at(states.start, ((ATTEMPT, frozenset([it])),)) for it in ATTEMPTS]
        features = {name: Decider(test, {}, self.store) for name, test in atn.features.items()}
        self.choosers = {
            name: Chooser(name, choices, states, features, self.store) for name, choices in atn.choices.items()
        }
        self.columns = Columns(lexicon, self.configurations)
        self.places = Places(states)
        self._name(atn)
        self._sieves: dict[tuple[bool, bool], tuple[Sieve, Configuration]] = {}
        self._planners: dict[tuple[int, int], Planner] = {}

    def _name(self, atn: Atn) -> None:
        classes = self.lexicon.classes
        self.barred = {(classes[name].bit, it) for name, own in atn.barred.items() if name in classes for it in own}
        self.directories = [Directory(atn.vocabulary, self.places, atn.spelling, False)] * bool(atn.vocabulary)
        """Any names of the call, and then any vocabulary."""

    def shared_with(self, atn: Atn) -> "Tables":
        """The tables of a grammar with the same networks and words, and no tests."""
        own = copy(self)
        own.store, own.rote, own.refuted = Store(), self.rote.then(atn.rote), Pairs(atn.refuted, atn.spelling)
        own._name(atn)
        return own

    @cached_property
    def displaced(self) -> frozenset[str] | None:
        """A token of each word whose phrase may be held. None if one with no such word may."""
        keys: set[str] = set()
        for chooser in self.choosers.values():
            concepts = chooser.displaced()
            if any(rule.kind is Kind.JUMP and rule.arc.action.value in concepts for rule in chooser.rules):
                return None
            words = {rule.words for rule in chooser.rules if rule.words and rule.act is Act.CONCEPT}
            keys.update(key for own in words for it in own.entries if it.meaning in concepts for key in it.keys[:1])
        return frozenset(keys)

    def sieve(self, by_habit: bool, may_hold: bool) -> tuple[Sieve, Configuration]:
        """With the configuration in which a parse with it starts."""
        if (by_habit, may_hold) not in self._sieves:
            sieve = Sieve(self.choosers, self.states, self.store, by_habit, may_hold)
            start = self.configurations.at(self.states.start, progress=Progress(sieve, None, None))
            self._sieves.setdefault((by_habit, may_hold), (sieve, start))
        return self._sieves[by_habit, may_hold]

    def planner(self, keep: int, beam: int) -> Planner:
        """`keep` is rounded up to a power of four, so that there are few sets of plans."""
        if keep > 1:
            keep = 1 << ((keep - 1).bit_length() + 1 & ~1)
        if (keep, beam) not in self._planners:
            planner = Planner(self.states, self.lexicon, self.configurations, self.spelling, keep, beam)
            self._planners.setdefault((keep, beam), planner)
        return self._planners[keep, beam]


_tables: WeakKeyDictionary[Atn, Tables] = WeakKeyDictionary()


def tables_of(atn: Atn) -> Tables:
    tables = _tables.get(atn)
    if tables is None:
        spelling = atn.spelling
        lexicon = Lexicon(atn.classes, spelling)
        states = States(atn.start, atn.networks, lexicon)
        tables = _tables[atn] = Tables(atn, lexicon, states, Pairs(atn.rote, spelling), Pairs(atn.refuted, spelling))
    elif tables.store.size > MAX_SIZE or tables.first_store.size > MAX_SIZE:
        old, tables = tables, Tables(atn, tables.lexicon, tables.states, tables.rote, tables.refuted)
        tables.places, tables.directories = old.places, old.directories
        _tables[atn] = tables
    return tables


def shares_networks(atn: Atn, other: Atn) -> bool:
    """Whether a grammar with no tests has the very networks and words of another, as after a lesson kept by rote."""
    is_alike = atn.networks is other.networks and atn.classes is other.classes and atn.start == other.start
    return is_alike and not atn.choices


def share_tables(atn: Atn, other: Atn) -> None:
    """Saves compiling a grammar that `shares_networks` with one that is compiled already."""
    old = _tables.get(other)
    if old and shares_networks(atn, other) and atn.spelling == other.spelling and atn not in _tables:
        _tables[atn] = old.shared_with(atn)


def with_names(atn: Atn, names: Sequence[Name]) -> Atn:
    """The grammar as one call sees it. It shares all that is compiled, and the names go when it does."""
    own, tables = copy(atn), copy(tables_of(atn))
    tables.directories = [Directory(names, tables.places, atn.spelling, True), *tables.directories]
    _tables[own] = tables
    return own

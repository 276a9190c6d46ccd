"""Tests compiled into the parser's moves, so that the chart never holds a phrase that is bound to fail them.

The arcs of a grammar with tests allow nearly anything. With a sieve, each call knows the link that it hangs by and the
arcs that it has taken, and takes another only if its tests leave some hope. Like registers, this is worked out once for
each configuration. Words that the tests allow in the same places share their moves.
"""

from collections.abc import Mapping
from typing import NamedTuple

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.compiled.prospects import (
    HEADLESS,
    Bounds,
    bounds_of,
    frame_in,
    may_adjoin,
    may_say,
    never_before,
    weigh_structure,
)
from arcspeak_server.atn.compiled.states import Rule, States
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.networks import Act, Kind
from arcspeak_server.atn.phrases import TOP
from arcspeak_server.meaning import Link

_LONGEST = 16
"""The arcs of one call that are followed. The rest of a long list is let through, so that its cost stays linear."""

_Place = tuple[str, str, Link | None]
"""A network, one of its slots, and the link that the phrase hangs by. That of a displaced phrase is not known yet."""


class Uses:
    """Where a word can stand. If it gives the phrase its concept, each place has that concept's bounds."""

    __slots__ = ("is_silent", "places")

    def __init__(self, places: dict[_Place, Bounds], is_silent: bool) -> None:
        self.places, self.is_silent = places, is_silent


class Sieve:
    def __init__(
        self, choosers: Mapping[str, Chooser], states: States, store: Store, by_habit: bool, may_hold: bool
    ) -> None:
        """`by_habit` keeps each concept to the roles and the frames that lessons give it."""
        self.choosers, self.store, self.by_habit, self.may_hold = choosers, store, by_habit, may_hold
        self._uses: dict[object, Uses] = {}
        links: dict[str, dict[Link | None, None]] = {}
        for rule in states.rules:
            if rule.callee:
                links.setdefault(rule.arc.label, {})[self.link_of(rule)] = None
        self._places: dict[int, dict[_Place, bool]] = {}
        """By word class, its places, and whether it gives the concept there."""
        for rule in states.rules:
            if rule.words and rule.network in choosers:
                places = self._places.setdefault(rule.words.bit, {})
                for link in links.get(rule.network, {}):
                    places[rule.network, rule.slot, link] = rule.act is Act.CONCEPT

    def link_of(self, push: Rule) -> Link | None:
        if push.network not in self.choosers:
            return TOP
        return push.arc.action.link if push.act is Act.ATTACH else None

    def bounds(self, network: str, concept: str, link: Link | None) -> Bounds | None:
        return self.store.remembered(bounds_of, self.choosers[network], concept, link, self.by_habit)

    def uses(self, bit: int, entry: Entry) -> Uses:
        found: dict[_Place, Bounds] = {}
        for place, names in self._places.get(bit, {}).items():
            network, slot, link = place
            concept = entry.meaning if names else OPEN
            bounds = self.bounds(network, concept, link)
            if bounds and self.store.remembered(may_say, self.choosers[network], link, concept, slot, entry.text):
                found[place] = bounds
        return self._uses.setdefault((not entry.keys, *found.items()), Uses(found, not entry.keys))


class Progress(NamedTuple):
    """One call so far."""

    sieve: Sieve
    link: Link | None
    bounds: Bounds | None
    """None in a network without tests."""
    rules: tuple[Rule, ...] = ()
    idle: tuple[Rule, ...] = ()
    """The arcs taken since the last token or call. To take one again would be to go round for ever."""

    def calling(self, push: Rule) -> "Progress":
        link = self.sieve.link_of(push)
        return Progress(self.sieve, link, self.sieve.bounds(push.arc.label, OPEN, link))

    def then(self, rule: Rule, uses: Uses | None) -> "Progress | None":
        """After an arc, with the uses of its word; None if the phrase is then bound to fail."""
        sieve, link, bounds, rules = self.sieve, self.link, self.bounds, (*self.rules, rule)
        if bounds is None:
            return self
        if rule in self.idle or (not sieve.may_hold and rule.act in (Act.HOLD, Act.GAP)):
            return None
        if uses is not None:
            own = uses.places.get((rule.network, rule.slot, link))
            bounds = own if own is None or rule.act is Act.CONCEPT else bounds
        elif rule.act is Act.CONCEPT:
            bounds = sieve.bounds(rule.network, rule.arc.action.value, link)
            bounds = None if bounds is None or HEADLESS in bounds.absent else bounds
        if bounds is None or rule.slot in bounds.absent - {HEADLESS}:
            return None
        if len(rules) > _LONGEST:
            rules = self.rules
        elif not self._is_hopeful(sieve.choosers[rule.network], bounds, rules):
            return None
        is_idle = rule.kind is Kind.JUMP or (uses is not None and uses.is_silent)
        return Progress(sieve, link, bounds, rules, (*self.idle, rule) if is_idle else ())

    def _is_hopeful(self, chooser: Chooser, bounds: Bounds, rules: tuple[Rule, ...]) -> bool:
        store, last = self.sieve.store, rules[-1]
        if last.kind is Kind.POP:
            if bounds.frames is not None and frame_in(rules, self.link) not in bounds.frames:
                return False
            return not store.remembered(weigh_structure, chooser, rules, self.link).failures
        slots = [rule.slot for rule in rules if rule.slot]
        if not bounds.absent.isdisjoint(slots):
            return False
        if not last.slot or len(slots) == 1:
            return True
        return store.remembered(never_before, chooser, slots[-1]).isdisjoint(slots[:-1]) and store.remembered(
            may_adjoin, chooser, self.link, slots[-2], slots[-1]
        )

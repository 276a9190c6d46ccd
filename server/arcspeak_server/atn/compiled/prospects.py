"""What a phrase costs at least, by the tests that can be run on it alone. All else is taken to be as they would wish.

The results depend only on the grammar, so they are kept.
"""

from math import inf
from typing import Final, NamedTuple

from arcspeak_server.atn.choices import NO, OTHERWISE, SURE, YES
from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.deciders import NO_BINDINGS, Holders, Outcome
from arcspeak_server.atn.compiled.partials import ANYTHING, OPEN, STRUCTURAL, Partial
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.phrases import AT_TOP, HEAD, MODIFIER, TOP, Item, Phrase, child_slot, frame_of
from arcspeak_server.meaning import Link

HEADLESS: Final = ""
"""Among a phrase's slots, stands for its having no head."""

_DISSENT = 2.0
"""The further cost of an outcome that most trees are against, so that no concept's habits outweigh a test."""

_OPEN_MINDED = -0.8
"""The weight of a new habit above which a concept is too rare to have habits."""

MOST_FAILED: Final = 2
"""The tests that one phrase may fail, where failures are forgiven."""

_MISFIT = 100
"""As many failures as can never be forgiven."""


def _cost(outcome: Outcome) -> float:
    return outcome.cost + _DISSENT * (outcome.belief < SURE / 2)


def _lone_phrase(chooser: Chooser, concept: str, link: Link | None) -> Phrase:
    """The link of a displaced phrase is not known yet."""
    phrase = Phrase(chooser.network, concept, 0)
    if link is not None and link != TOP:
        Phrase("", "", 0).adopt(link, phrase)
        del phrase.registers["under"]
    if link is not None:
        phrase.registers = {"link": "", "inverse": ""} | phrase.registers
    return phrase


def _any_phrase(chooser: Chooser, concept: str, link: Link | None) -> Holders:
    return Partial(_lone_phrase(chooser, concept, link).registers), ANYTHING, ANYTHING


def never_before(chooser: Chooser, slot: str) -> frozenset[str]:
    """The slots that can never come before this one. Most cannot come before themselves."""
    barred = set() if (slot, slot) in chooser.order else {slot}
    for (first, second), decider in chooser.order.items():
        if decider.constant and slot in (first, second) and not decider.constant.of(NO if slot == first else YES):
            barred.add(second if slot == first else first)
    return frozenset(barred)


def may_adjoin(chooser: Chooser, link: Link | None, one: str, other: str) -> bool:
    """Whether some phrase that hangs by the link can have one slot right before the other."""
    decider = chooser.order.get((min(one, other), max(one, other)), chooser.unseen_order)
    return decider.hope(_any_phrase(chooser, OPEN, link)).of(YES if one <= other else NO) is not None


def may_precede(chooser: Chooser, link: Link | None, one: str, other: str) -> bool:
    """Whether some phrase that hangs by the link can have one slot before the other."""
    if one == other or (decider := chooser.order.get((min(one, other), max(one, other)))) is None:
        return one != other or (one, one) in chooser.order
    outcome = decider.hope(_any_phrase(chooser, OPEN, link)).of(YES if one < other else NO)
    return outcome is not None and outcome.belief >= SURE / 2


def may_be_placed(chooser: Chooser, concept: str, link: Link | None) -> bool:
    """Whether such a phrase can be said in its place; or with no link, whether it can be displaced."""
    if chooser.placing is None or link == TOP:
        return True
    outcomes = chooser.placing.hope(_any_phrase(chooser, concept, link)).outcomes
    return any(it.belief >= SURE / 2 for place, it in outcomes.items() if bool(place) == (link is None))


def weigh_order(chooser: Chooser, one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Of two modifiers, each given as its concept and then its slots."""
    first, second = [
        Partial({"concept": it[0], **{f"says {slot}": YES for slot in it[1:]}}, ("says ",)) for it in (one, other)
    ]
    decider, holders = chooser.order.get((MODIFIER, MODIFIER), chooser.unseen_order), (ANYTHING, first, second)
    outcome = decider.wary(decider.hope(holders), holders, NO_BINDINGS).of(YES)
    return outcome.cost + _DISSENT * (outcome.belief < SURE) if outcome else inf


def out_of_place(chooser: Chooser, link: Link | None) -> frozenset[str]:
    """The slots that no phrase has where it hangs by the link, whatever its tests say."""
    holds = [rule.arc.slot for rule in chooser.rules if rule.act is Act.HOLD and rule.arc.action.value == AT_TOP]
    return frozenset(holds if link != TOP else ()).union(
        chooser.choices.not_in_modifiers if link and link.inverse else ()
    )


class Bounds(NamedTuple):
    """What a phrase must keep to, for its concept and its link."""

    absent: frozenset[str]
    """The slots that it cannot have."""
    frames: frozenset[str] | None
    """Those that it may have; None for any."""


def bounds_of(chooser: Chooser, concept: str, link: Link | None, by_habit: bool) -> Bounds | None:
    """By its tests, and perhaps by its habits too. None if it never hangs by the link. The concept may be open."""
    absent, frames = set(out_of_place(chooser, link)), None
    if by_habit:
        places = chooser.choices.places.get(concept, {})
        if link is not None and link.label not in places and places.get(OTHERWISE, 0) < _OPEN_MINDED:
            return None
        if (frames := usual_frames(chooser, concept)) is not None:
            roles = {role for frame in frames for role in frame.split()}
            absent |= {rule.arc.slot for rule in chooser.rules if rule.act is Act.ATTACH} - roles
    if concept is not OPEN:
        alone = _lone_phrase(chooser, concept, link), None, None
        barred = {role for role, decider in chooser.roles.items() if YES not in decider.judge(alone).settled}
        if link and link.inverse and link.role in barred:
            return None
        absent |= {child_slot(Link(role)) for role in barred}
        holds = [rule.arc for rule in chooser.rules if rule.act is Act.HOLD]
        absent |= {arc.slot for arc in holds if arc.action.value.split()[0] in barred}
    holders = _any_phrase(chooser, concept, link)
    for slot, decider in chooser.presence.items():
        decision = decider.hope(holders)
        if not decision.of(YES):
            absent.add(slot)
        elif slot == HEAD and not decision.of(NO):
            absent.add(HEADLESS)
    return Bounds(frozenset(absent), frames)


def usual_frames(chooser: Chooser, concept: str) -> frozenset[str] | None:
    """Those that lessons give the concept. None if it is too rare to have habits."""
    frames = chooser.choices.frames.get(concept, {})
    return frozenset(frames) if frames.get(OTHERWISE, 0) < _OPEN_MINDED else None


def frame_in(rules: tuple[Rule, ...], link: Link | None) -> str:
    links = [rule.arc.action.link for rule in rules if rule.act in (Act.ATTACH, Act.IMPLY, Act.GAP, Act.SHARE)]
    links += [Link(link.role)] if link and link.inverse else []
    return frame_of(map(child_slot, links))


def may_say(chooser: Chooser, link: Link | None, concept: str, slot: str, text: str) -> bool:
    return chooser.words[slot].hope(_any_phrase(chooser, concept, link)).of(text) is not None


class Structure:
    """What a sequence of arcs shows of a phrase."""

    __slots__ = ("belief", "cost", "failures", "modifiers", "phrases", "registers", "roles", "words")

    def __init__(self, roles: tuple[str, ...], registers: dict[str, str]) -> None:
        self.roles, self.registers = roles, registers
        self.modifiers = roles.count(MODIFIER)
        self.cost = 0.0
        self.failures = 0
        """The tests that it is bound to fail, counted until they are too many to forgive."""
        self.belief = 1.0
        """The least that its tests have in it."""
        self.words: dict[tuple[str, str, str], float] = {}
        """By concept, slot and text, the costs of words in it that have been worked out."""
        self.phrases: dict[tuple[str, tuple[str, ...]], tuple[float, int]] = {}
        """By concept and texts, what `weigh_phrase` has given."""


def weigh_structure(chooser: Chooser, rules: tuple[Rule, ...], link: Link | None, concept: str = OPEN) -> Structure:
    phrase = _lone_phrase(chooser, concept, link)
    items = []
    for rule in rules:
        act, joined, _, route = rule.arc.action
        if act in (Act.ATTACH, Act.IMPLY, Act.GAP):
            phrase.adopt(joined, Phrase("", "", 0), Phrase("", "", 0) if act is Act.GAP else None)
        elif act is Act.SHARE:
            phrase.share(joined, route)
        elif act is Act.HOLD:
            phrase.registers["holds"] = YES
        elif act is Act.ATTRIBUTE:
            phrase.registers[f":{joined.role}"] = OPEN
        if rule.arc.slot:
            items.append(Item(rule.arc.slot, ANYTHING))
    phrase.arrange(items)
    phrase.parent = None
    structure = Structure(tuple(sorted(phrase.roles)), phrase.registers)
    repeated = {role for role in phrase.roles if role != MODIFIER and phrase.roles.count(role) > 1}
    structure.failures += _MISFIT * sum((role, role) not in chooser.order for role in repeated)
    structure.failures += _MISFIT * sum(not _may_displace(rule, phrase, link) for rule in rules)
    partial = Partial(phrase.registers, STRUCTURAL)
    checks = chooser.structure_checks(phrase) + (chooser.role_checks(phrase) if concept is not OPEN else [])
    for check in checks:
        if structure.failures > MOST_FAILED:
            break
        if outcome := check.outcome(check.decider.hope((partial, check.holders[1], check.holders[2]))):
            structure.cost += _cost(outcome)
        else:
            structure.failures += 1
        structure.belief = min(structure.belief, outcome.belief if outcome else 0.0)
    chooser.store.size += 4
    return structure


def _may_displace(rule: Rule, phrase: Phrase, link: Link | None) -> bool:
    """The name of a hold is the way down to its gap. It must start at a child, and end at the phrase with the gap."""
    way = rule.arc.action.value.split()
    if rule.act not in (Act.HOLD, Act.GAP) or len(way) < 2:
        return True
    return f"has {way[0]}" in phrase.registers if rule.act is Act.HOLD else link is None or link.label == way[-2]


def weigh_phrase(
    chooser: Chooser,
    structure: Structure,
    rules: tuple[Rule, ...],
    link: Link | None,
    concept: str,
    texts: tuple[str, ...],
) -> tuple[float, int]:
    """The cost of a structure with its concept and the texts of its words, and the tests that it is bound to fail."""
    cost, failures, words = structure.cost, structure.failures, iter(texts)
    for rule in rules:
        if rule.words is not None:
            more = weigh_word(chooser, structure, concept, rule.slot, next(words))
            cost, failures = (cost + more, failures) if more < inf else (cost, failures + 1)
        elif rule.act is Act.ATTACH and chooser.choices.fillers:
            cost -= chooser.fits(concept, rule.arc.action.link, rule.arc.label)
    chooser.store.size += 1
    return cost - chooser.usual(concept, "*" if link is None else link.label, structure.roles), failures


def weigh_word(chooser: Chooser, structure: Structure, concept: str, slot: str, text: str) -> float:
    key = concept, slot, text
    if (cost := structure.words.get(key)) is None:
        holder = Partial({**structure.registers, "concept": concept}, STRUCTURAL)
        outcome = chooser.words[slot].hope((holder, ANYTHING, ANYTHING)).of(text)
        chooser.store.size += 1
        cost = structure.words[key] = _cost(outcome) if outcome else inf
    return cost

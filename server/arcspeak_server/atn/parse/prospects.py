"""What a phrase costs at least, by the tests that can be run on it alone. All else is taken to be as they would wish.

The results depend only on the grammar, so they are kept.
"""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from arcspeak_server.atn.choices import NO, OTHERWISE, SURE, YES
from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.deciders import NO_BINDINGS, OPEN, Decider, Decision, Holders, Outcome
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.unknowns import ANYTHING, Unknown
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.phrases import AT_TOP, HEAD, MODIFIER, TOP, Holder, Item, Phrase, child_slot, frame_of
from arcspeak_server.meaning import Link

HEADLESS = ""
"""Among a phrase's slots, stands for its having no head."""

_DISSENT = 2.0
"""The further cost of an outcome that most trees are against, so that no concept's habits outweigh a test."""

_OPEN_MINDED = -0.8
"""The weight of a new habit above which a concept is too rare to have habits."""


_STRUCTURAL = ("has ", "says ", "shares ", "gap", "holds")


def _hope(decider: Decider, holders: Holders) -> Decision:
    decision = decider.decide(holders, NO_BINDINGS, hopeful=True)
    assert isinstance(decision, Decision)
    return decision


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
    holder = Holder(Unknown(_lone_phrase(chooser, concept, link).registers, OPEN))
    holder.kin = ANYTHING.kin
    return holder, ANYTHING, ANYTHING


def never_before(chooser: Chooser, slot: str) -> frozenset[str]:
    """The slots that can never come before this one. Most cannot come before themselves."""
    barred = set() if (slot, slot) in chooser.order else {slot}
    for (first, second), decider in chooser.order.items():
        if decider.constant and slot in (first, second) and not decider.constant.of(NO if slot == first else YES):
            barred.add(second if slot == first else first)
    return frozenset(barred)


def may_precede(chooser: Chooser, link: Link | None, one: str, other: str) -> bool:
    """Whether some phrase that hangs by the link can have one slot before the other."""
    if one == other or (decider := chooser.order.get((min(one, other), max(one, other)))) is None:
        return one != other or (one, one) in chooser.order
    outcome = _hope(decider, _any_phrase(chooser, OPEN, link)).of(YES if one < other else NO)
    return outcome is not None and outcome.belief >= SURE / 2


def may_be_placed(chooser: Chooser, concept: str, link: Link | None) -> bool:
    """Whether such a phrase can be said in its place; or with no link, whether it can be displaced."""
    if chooser.placing is None or link == TOP:
        return True
    outcomes = _hope(chooser.placing, _any_phrase(chooser, concept, link)).outcomes
    return any(it.belief >= SURE / 2 for place, it in outcomes.items() if bool(place) == (link is None))


def weigh_order(chooser: Chooser, one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Of two modifiers, each given as its concept and then its slots."""
    holders = [
        Holder(Unknown({"concept": it[0], **{f"says {slot}": YES for slot in it[1:]}}, OPEN, ("says ",)))
        for it in (one, other)
    ]
    for holder in holders:
        holder.kin = ANYTHING.kin
    decider = chooser.order.get((MODIFIER, MODIFIER), chooser.unseen_order)
    pair = ANYTHING, holders[0], holders[1]
    outcome = decider.wary(_hope(decider, pair), pair, NO_BINDINGS).of(YES)
    return outcome.cost + _DISSENT * (outcome.belief < SURE) if outcome else inf


def never_has(
    chooser: Chooser, concept: str, link: Link | None, by_tests: bool, by_habit: bool
) -> frozenset[str] | None:
    """The slots that such a phrase cannot have, or never has. None if it never hangs by the link."""
    choices = chooser.choices
    absent = set(choices.not_in_modifiers if link and link.inverse else ())
    if by_habit:
        places, frames = choices.places.get(concept, {}), choices.frames.get(concept, {})
        if link is not None and link.label not in places and places.get(OTHERWISE, 0) < _OPEN_MINDED:
            return None
        if frames.get(OTHERWISE, 0) < _OPEN_MINDED:
            roles = {role for frame in frames for role in frame.split()}
            absent |= {rule.arc.slot for rule in chooser.rules if rule.act is Act.ATTACH} - roles
    holds = [rule.arc for rule in chooser.rules if rule.act is Act.HOLD]
    absent |= {arc.slot for arc in holds if arc.action.value == AT_TOP and link != TOP}
    if by_tests:
        alone = _lone_phrase(chooser, concept, link), None, None
        barred = {role for role, decider in chooser.roles.items() if YES not in decider.judge(alone).settled}
        absent |= {child_slot(Link(role)) for role in barred}
        absent |= {arc.slot for arc in holds if arc.action.value.split()[0] in barred}
        holders = _any_phrase(chooser, concept, link)
        for slot, decider in chooser.presence.items():
            decision = _hope(decider, holders)
            absent |= {slot} if not decision.of(YES) else {HEADLESS} if slot == HEAD and not decision.of(NO) else set()
    return frozenset(absent)


def may_say(chooser: Chooser, link: Link | None, concept: str, slot: str, text: str) -> bool:
    return _hope(chooser.words[slot], _any_phrase(chooser, concept, link)).of(text) is not None


def is_habit(chooser: Chooser, concept: str, link: Link | None, rules: tuple[Rule, ...]) -> bool:
    """Whether a lesson gives the concept this frame, or it is too rare to have habits."""
    links = [rule.arc.action.link for rule in rules if rule.act in (Act.ATTACH, Act.IMPLY, Act.GAP, Act.SHARE)]
    links += [Link(link.role)] if link and link.inverse else []
    frames = chooser.choices.frames.get(concept, {})
    return frame_of(map(child_slot, links)) in frames or frames.get(OTHERWISE, 0) >= _OPEN_MINDED


class Structure(NamedTuple):
    """What a sequence of arcs shows of a phrase."""

    cost: float
    failures: int
    """The tests that it is bound to fail."""
    roles: tuple[str, ...]
    registers: Mapping[str, str]
    words: dict[tuple[str, str, str], float]
    """By concept, slot and text, the costs of words in it that have been worked out."""
    belief: float = 1.0
    """The least that its tests have in it."""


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
    checks = chooser.structure_checks(phrase) + (chooser.role_checks(phrase) if concept is not OPEN else [])
    phrase.registers, phrase.kin = Unknown(phrase.registers, OPEN, _STRUCTURAL), ANYTHING.kin
    repeated = {role for role in phrase.roles if role != MODIFIER and phrase.roles.count(role) > 1}
    cost, failures = 0.0, _MISFIT * sum((role, role) not in chooser.order for role in repeated)
    failures += _MISFIT * sum(not _may_displace(rule, phrase, link) for rule in rules)
    belief = 1.0
    for check in checks:
        outcome = check.outcome(_hope(check.decider, check.holders))
        belief = min(belief, outcome.belief if outcome else 0.0)
        cost, failures = (cost + _cost(outcome), failures) if outcome else (cost, failures + 1)
    return Structure(cost, failures, tuple(sorted(phrase.roles)), phrase.registers, {}, belief)


def _may_displace(rule: Rule, phrase: Phrase, link: Link | None) -> bool:
    """The name of a hold is the way down to its gap. It must start at a child, and end at the phrase with the gap."""
    way = rule.arc.action.value.split()
    if rule.act not in (Act.HOLD, Act.GAP) or len(way) < 2:
        return True
    return f"has {way[0]}" in phrase.registers if rule.act is Act.HOLD else link is None or link.label == way[-2]


_MISFIT = 100
"""As many failures as can never be forgiven."""


def weigh_word(chooser: Chooser, structure: Structure, concept: str, slot: str, text: str) -> float:
    holder = Holder(Unknown({**structure.registers, "concept": concept}, OPEN, _STRUCTURAL))
    holder.kin = ANYTHING.kin
    outcome = _hope(chooser.words[slot], (holder, ANYTHING, ANYTHING)).of(text)
    chooser.store.size += 1
    return _cost(outcome) if outcome else inf

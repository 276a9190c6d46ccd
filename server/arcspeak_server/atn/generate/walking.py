"""Finds the path through a network that takes a phrase's items in their order, and adds what has no word."""

from collections.abc import Hashable

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.states import Rule, State
from arcspeak_server.atn.generate.casting import Cast
from arcspeak_server.atn.networks import Act, Action, Kind
from arcspeak_server.atn.phrases import HEAD, UNSAID, Item, Phrase

Path = tuple[tuple[Rule, int], ...]
"""Arcs, each with the position of the item that it takes, or -1."""


def walk(chooser: Chooser, cast: Cast, phrase: Phrase, items: list[Item]) -> Path | None:
    """None if the network has no such path."""
    wanted = tuple([
        (slot, filler.network, None if filler in cast.gaps else filler.link) if isinstance(filler, Phrase) else slot
        for slot, filler in items
    ])  # fmt: skip
    barred = chooser.choices.not_in_modifiers
    if barred and phrase.link.inverse and not barred.isdisjoint([*[it.slot for it in items], HEAD * (HEAD in wanted)]):
        return None
    silent = [Action(Act.SHARE, link, route=route) for link, route in cast.routes.get(phrase, ())]
    if HEAD not in wanted:
        silent.append(Action(Act.CONCEPT, value=phrase.concept))
    for child in phrase.children:
        if child in cast.gaps:
            silent.append(Action(Act.GAP, child.link, cast.gaps[child]))
        elif child.registers.get("placing") == UNSAID:
            silent.append(Action(Act.IMPLY, child.link, child.concept))
    return chooser.store.remembered(_search, chooser, wanted, tuple(sorted(silent)))


def _takes(rule: Rule) -> Hashable:
    arc = rule.arc
    return (arc.slot, arc.label, arc.action.link if rule.act is Act.ATTACH else None) if rule.callee else arc.slot


def _search(chooser: Chooser, wanted: tuple[Hashable, ...], silent: tuple[Action, ...]) -> Path | None:
    start = next((rule.source for rule in chooser.rules if rule.arc.source == 0), None)
    stack: list[tuple[State, int, tuple[Action, ...], Path]] = [(start, 0, silent, ())] if start else []
    seen = set()
    while stack:
        state, done, left, path = stack.pop()
        if (state, done, left) in seen:
            continue
        seen.add((state, done, left))
        for rule in state.rules:
            if rule.kind is Kind.POP:
                if done == len(wanted) and not left:
                    return (*path, (rule, -1))
            elif rule.kind is not Kind.JUMP:
                if done < len(wanted) and _takes(rule) == wanted[done]:
                    stack.append((rule.target, done + 1, left, (*path, (rule, done))))
            elif rule.act is Act.NONE:
                stack.append((rule.target, done, left, (*path, (rule, -1))))
            elif rule.arc.action in left:
                index = left.index(rule.arc.action)
                stack.append((rule.target, done, left[:index] + left[index + 1 :], (*path, (rule, -1))))
    return None

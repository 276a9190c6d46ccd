"""Puts a doubt or a ban into words: its kind of generalization, and what it allows."""

from collections.abc import Sequence

from arcspeak_server.atn import Arc, Atn, Kind
from arcspeak_server.guard.papers.blame import Ban
from arcspeak_server.guard.papers.derivations import Route
from arcspeak_server.guard.papers.evidence import Doubt, Evidence
from arcspeak_server.guard.papers.facts import SLOT, Fact, Sort
from arcspeak_server.guard.values import Generalization, id_of


def named(evidence: Evidence, doubt: Doubt, state: str, ban: Ban = ()) -> Generalization:
    """`ban` is the form in which the doubt was forbidden, if it was."""
    atn = evidence.deriver.atn
    facts = ban or tuple(sorted((item.route, item.fact) for item in doubt))
    shown = [(route, fact) for route, fact in facts if not _is_implied(route, fact, facts)]
    first, *rest = dict.fromkeys(_described(atn, route, fact) for route, fact in shown)
    description = f"{first} with {' and '.join(rest)}" if rest else first
    kind = _kind(atn, sorted((item.route, item.fact) for item in doubt))
    return Generalization(id_of(str(shown)), kind, description, state, evidence.lessons_of(doubt))


def _is_implied(route: Route, fact: Fact, facts: Ban) -> bool:
    if fact.sort is Sort.LINK:
        return any(other[: len(route) + 1] == (*route, fact.name) for other, _ in facts)
    forms = [it for other, it in facts if other == route and it.sort in (Sort.FORM, Sort.INFLECTED, Sort.WORD)]
    if fact.sort is Sort.ENDING:
        return any(form.name.endswith(fact.name) for form in forms)
    return fact.sort is Sort.SENSE and any(form.value == fact.name for form in forms)


def _kind(atn: Atn, facts: Sequence[tuple[Route, Fact]]) -> str:
    sorts = [fact.sort for _, fact in facts]
    arcs = [(fact.name, atn.networks[fact.name][int(fact.value)]) for _, fact in facts if fact.sort is Sort.ARC]
    if any(_loops(network, arc) for network, arc in arcs):
        return "loop"
    if any(arc.kind in (Kind.JUMP, Kind.POP) for _, arc in arcs):
        return "optional part"
    if arcs or Sort.LINK in sorts:
        return "networks merged"
    if sorts in ([Sort.FORM], [Sort.INFLECTED]):
        return "form by analogy"
    return "neighbouring words" if sorts == [Sort.NEXT] else "class widened"


def _loops(network: str, arc: Arc) -> bool:
    return (arc.kind is Kind.PUSH and arc.label == network) or (arc.kind is not Kind.POP and arc.target == arc.source)


def _described(atn: Atn, route: Route, fact: Fact) -> str:
    sort, name, value = fact
    match sort:
        case Sort.ARC:
            arc = atn.networks[name][int(value)]
            step = " ".join(filter(None, [arc.kind, arc.label]))
            text = f"the arc {name} {arc.source}{f'→{arc.target}' * (arc.kind is not Kind.POP)} ({step})"
        case Sort.ENDING:
            text = f"the ending “-{name}”" if name else "a bare stem"
        case Sort.MEMBER:
            text = f"“{value}” in the class {name}"
        case Sort.NEXT:
            text = f"“{name}” before “{value}{'…' * (len(value) == 1)}”"
        case Sort.REGISTER:
            text = f"a word whose {name} is {value}"
        case Sort.SENSE:
            text = name
        case Sort.LINK:
            text = "{} filled by {}".format(*name.split(SLOT))
        case _:
            text = f"“{name}”" if name else "a silent word"
    return f"{text} at {' '.join(link.split(SLOT)[0] for link in route)}" if route else text

"""Draws a meaning as a graph, as a HAM network after Anderson, and as a Conceptual Dependency diagram after Schank."""

from collections import defaultdict
from collections.abc import Iterator

from arcspeak_server.atn.drawing import dot
from arcspeak_server.atn.drawing.dot import Run, label, statement
from arcspeak_server.meaning import Ham, Meaning, ham_links, unfold, value_of
from arcspeak_server.meaning.cd.events import Act, Event, Fact
from arcspeak_server.meaning.cd.notation import write_item, write_range

_BOX = {"shape": "box", "style": "rounded"}
_CASE_LETTERS = {"object": "O", "to": "D: to", "from": "D: from", "instrument": "I"}


def _role(text: str) -> str:
    return label(Run(f" {text} ", dot.ROLE, 11))


def graph_dot(meaning: Meaning) -> str:
    """The top is filled. An edge that leads back towards it is drawn upwards."""
    attributes = defaultdict(list)
    for node, role, literal in meaning.attributes:
        attributes[node].append(Run(f":{role} {literal}", dot.ROLE, 11))
    parts = []
    for node, concept in enumerate(meaning.concepts):
        look = {"style": "rounded,filled", "fillcolor": "white" if node else dot.PALE, "id": f"node-{node}"}
        parts.append(statement(f"n{node}", label(Run(concept, bold=True), *attributes[node]), shape="box", **look))
    parent = unfold(meaning).parent
    for source, role, target in meaning.edges:
        if source and parent[source] == target:
            parts.append(statement(f"n{target} -> n{source}", _role(f":{role}"), dir="back"))
        else:
            parts.append(statement(f"n{source} -> n{target}", _role(f":{role}")))
    return dot.digraph(parts, nodesep=0.35, ranksep=0.3)


def ham_dot(ham: Ham) -> str:
    """The main proposition is filled."""
    links = list(ham_links(ham))
    ends = dict.fromkeys(end for source, _, target in links for end in (source, target))
    names = {end: f"n{number}" for number, end in enumerate(ends)}
    written = {proposition.name for proposition in ham.propositions} | {it.subject for it in ham.propositions}
    parts = []
    for end, name in names.items():
        if end.startswith('"'):
            parts.append(statement(name, label(Run(str(value_of(end)), bold=True)), shape="plain"))
        elif end in written:
            look = {"style": "filled", "fillcolor": dot.PALE if end == ham.main else "white", "fixedsize": "true"}
            parts.append(statement(name, label(Run(end, size=10)), shape="circle", width=0.36, **look))
        else:
            parts.append(statement(name, label(), shape="circle", width=0.14, height=0.14))
    parts += [statement(f"{names[source]} -> {names[target]}", _role(link)) for source, link, target in links]
    return dot.digraph(parts, nodesep=0.25, ranksep=0.15)


def event_dot(event: Event) -> str:
    """Each act is a row: the actor, a double arrow, the primitive, and its cases pointing at it."""
    states = defaultdict(list)
    for fact in event.facts:
        states[fact.thing].append(Run(write_item(fact), dot.ROLE, 11))
    things = {thing: label(Run(thing, bold=True), *states[thing]) for thing in event.things}
    acts = {act.name: f"a{number}" for number, act in enumerate(event.acts)}
    parts = [line for act in event.acts for line in _act(act, acts, things)]
    placed = {filler for act in event.acts for _, filler in act.cases()}
    for number, thing in enumerate(thing for thing in event.things if thing not in placed):
        if states[thing] or not event.acts:
            parts.append(statement(f"t{number}", things[thing], **_BOX))
    return dot.digraph(parts, rankdir="LR", nodesep=0.2, ranksep=0.1)


def _act(act: Act, acts: dict[str, str], things: dict[str, str]) -> Iterator[str]:
    name = acts[act.name]
    time = Run(f"time {write_range(act.time)}" if act.time else "", dot.FAINT, 10)
    primitive = label(Run(act.primitive, dot.CALL, bold=True), time)
    yield statement(name, primitive, shape="box", style="rounded,filled", fillcolor=dot.PALE)
    yield statement(f"{name}_actor", things.get(act.actor, label(Run("?"))), **_BOX)
    yield statement(f"{name}_does", label(Run("⇔", size=28)), shape="plain")
    yield statement(f"{name}_actor -> {name}_does -> {name}", style="invis", weight=9)
    for case, filler in act.cases():
        if case == "instrument":
            yield statement(f"{name} -> {acts[filler]}_actor", _role(_CASE_LETTERS[case]), dir="back")
        elif case != "actor":
            yield statement(f"{name}_{case}", things[filler], **_BOX)
            yield statement(f"{name} -> {name}_{case}", _role(_CASE_LETTERS[case]), dir="back")
    for number, fact in enumerate(act.results):
        yield statement(f"{name}_r{number}", _result(fact), **_BOX)
        yield statement(f"{name} -> {name}_r{number}", _role("r"), dir="back", penwidth=2.5)


def _result(fact: Fact) -> str:
    return label(Run(f"{fact.thing} {write_item(fact)}"))

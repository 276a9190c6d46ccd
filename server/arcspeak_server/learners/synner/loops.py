"""Generalize: two or more optional word arcs in a row, under one restriction, become a loop (figures 13 to 15)."""

from collections.abc import Iterator

from arcspeak_server.atn.networks import Kind
from arcspeak_server.learners.synner.networks import Arc, Grammar, Network


def form_loops(grammar: Grammar) -> Iterator[str]:
    """Describes each loop as it is formed."""
    for network in grammar.subnetworks.values():
        while run := max((_run(network, state) for state in range(len(network.arcs))), key=len):
            yield _loop(grammar, network, run)


def _run(network: Network, state: int) -> list[tuple[int, Arc]]:
    """The optional arcs that follow one another from a state, each with its own state; none unless there are two."""
    run: list[tuple[int, Arc]] = []
    while (arc := _optional(network, state)) and (not run or set(arc.roles) == set(run[0][1].roles)):
        if any(state == seen for seen, _ in run):
            break
        run.append((state, arc))
        state = arc.target
    return run if len(run) > 1 else []


def _optional(network: Network, state: int) -> Arc | None:
    match sorted(network.arcs[state], key=lambda arc: arc.kind):
        case [Arc(Kind.JUMP) as jump, Arc(Kind.WORD) as word] if jump.target == word.target:
            return word
    return None


def _loop(grammar: Grammar, network: Network, run: list[tuple[int, Arc]]) -> str:
    *merged, loop = (arc for _, arc in run)
    members = {member: text for _, arc in run for member, text in grammar.classes.pop(arc.label).items()}
    grammar.classes[loop.label] = members
    for state, _ in run:
        network.arcs[state].clear()
        network.redirect(state, loop.target)
    network.arcs[loop.target].insert(0, loop)
    return f"{network.name} takes any number of {loop.label}, which absorbs {', '.join(arc.label for arc in merged)}"

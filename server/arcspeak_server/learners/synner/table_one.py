"""The learning rules of Table I: the edit that answers each difference, and the account of both for the teacher."""

from collections.abc import Iterator, Sequence

from arcspeak_server.atn.networks import Kind
from arcspeak_server.learners.synner.differences import Difference, Move
from arcspeak_server.learners.synner.networks import Arc, Grammar, Network, Token
from arcspeak_server.meaning.cd import groups
from arcspeak_server.meaning.literals import shown

Account = Iterator[tuple[str, str]]
"""The kind and the description of each difference and each edit."""

DIFFERENCE = "difference"


def add_path(grammar: Grammar, tokens: Sequence[Token]) -> Account:
    """The rules for a first sentence: a new way through the top network, with a subnetwork for each related string."""
    pushes, account = _subnetworks(grammar, tokens)
    grammar.top.add_chain(grammar.top.start, pushes, grammar.top.add_state(Arc(Kind.POP)))
    yield from account
    yield "path added", f"{grammar.top.name} has a new path: {_labels(pushes)}"


def modify(grammar: Grammar, moves: Sequence[Move], tokens: Sequence[Token]) -> Account:
    for move in moves:
        taken = tokens[move.start : move.start + len(move.terms)]
        if move.difference:
            yield DIFFERENCE, described(move)
        match move.difference, move.arc:
            case Difference.NEW_WORD | Difference.NEAR_ROLE, Arc() as arc:
                yield from _widen(grammar, arc, taken[0])
            case Difference.ARC_SKIPPED | Difference.PUSH_REPLACED, Arc() as arc if not taken:
                move.network.arcs[move.state].append(Arc(Kind.JUMP, arc.target))
                yield "jump added", f"{arc.label} is optional in {move.network.name}"
            case Difference.WORD_SKIPPED, _:
                new = grammar.word_arc(taken[0])
                _insert(move.network, move.state, [new])
                yield (
                    "arc inserted",
                    f"{move.network.name} has a new state, and an optional {new.label}: {_text(taken)}",
                )
            case Difference.ARC_REPLACED, Arc() as arc:
                new = grammar.word_arc(taken[0])
                move.network.add_chain(move.state, [new], arc.target)
                yield "arc added", f"{move.network.name} takes {new.label}: {_text(taken)} in place of {arc.label}"
            case Difference.PHRASE_SKIPPED, _:
                pushes, account = _subnetworks(grammar, taken)
                _insert(move.network, move.state, pushes)
                yield from account
                yield "push inserted", f"{move.network.name} has a new state, and an optional {_labels(pushes)}"
            case Difference.PUSH_REPLACED, Arc() as arc:
                pushes, account = _subnetworks(grammar, taken)
                move.network.add_chain(move.state, pushes, arc.target)
                yield from account
                yield "push added", f"{move.network.name} takes {_labels(pushes)} in place of {arc.label}"


def described(move: Move) -> str:
    words, label = shown(" ".join(term.text for term in move.terms)), move.arc.label if move.arc else ""
    return {
        Difference.NEW_WORD: f"new word: {words} has the role that {label} requires, but is not in it",
        Difference.NEAR_ROLE: f"near role: the role of {words} begins like one that {label} requires",
        Difference.ARC_SKIPPED: f"word arc skipped: the sentence has no {label} in {move.network.name}",
        Difference.WORD_SKIPPED: f"word skipped: {move.network.name} has no place for {words}",
        Difference.ARC_REPLACED: f"word arc replaced: {words} stands where {move.network.name} has {label}",
        Difference.PHRASE_SKIPPED: f"words skipped beside a push: no subnetwork takes {words}",
        Difference.PUSH_REPLACED: f"push replaced: {words if move.terms else 'nothing'} stands where {label} is called",
    }[move.difference]


def _widen(grammar: Grammar, arc: Arc, token: Token) -> Account:
    if token.member not in grammar.classes[arc.label]:
        grammar.classes[arc.label][token.member] = token.term.text
        yield "class widened", f"{shown(token.term.text)} joins {arc.label}"
    for role in token.roles:
        if role not in arc.roles:
            arc.roles.append(role)
            yield "restriction widened", f"{arc.label} may also be the {role}"


def _insert(network: Network, state: int, arcs: list[Arc]) -> None:
    """An optional part, before a state. Between pushes, a jump to a lone pop is written as a pop."""
    at_end = arcs[0].kind is Kind.PUSH and [arc.kind for arc in network.arcs[state]] == [Kind.POP]
    before = network.add_state()
    network.redirect(state, before)
    network.add_chain(before, arcs, state)
    network.arcs[before].append(Arc(Kind.POP) if at_end else Arc(Kind.JUMP, state))


def _subnetworks(grammar: Grammar, tokens: Sequence[Token]) -> tuple[list[Arc], list[tuple[str, str]]]:
    strings = [tokens[group.start : group.stop] for group in groups([token.referent for token in tokens])]
    pushes = [grammar.push_arc(string) for string in strings]
    return pushes, [("network added", f"{arc.label} for {_text(it)}") for arc, it in zip(pushes, strings, strict=True)]


def _text(tokens: Sequence[Token]) -> str:
    return shown(" ".join(token.term.text for token in tokens))


def _labels(arcs: Sequence[Arc]) -> str:
    return " ".join(arc.label for arc in arcs)

"""Meanings between their protobuf message and the one graph. Conceptual Dependency is in `events`."""

from collections.abc import Sequence
from typing import Any

from arcspeak.v1 import meaning_pb2 as pb
from arcspeak_server import meaning as graphs
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.json_graphs import CONCEPT
from arcspeak_server.meaning.literals import is_symbol, literal, shown


def given(message: pb.Meaning) -> tuple[str, Any]:
    """The name of the one notation that a request uses, and the meaning in it."""
    fields = message.ListFields()
    if not fields:
        raise InvalidInputError("the meaning is empty: give one of penman, json, graph, ham and cd")
    if len(fields) > 1 and not (len(fields) == 2 and _as_replied(message)):
        raise InvalidInputError(f"give the meaning in one notation, not {' and '.join(it.name for it, _ in fields)}")
    return fields[0][0].name, fields[0][1]


def _as_replied(message: pb.Meaning) -> bool:
    """A reply gives a record in both PENMAN and JSON, and may be sent back as it is."""
    return bool(message.penman and message.json) and graphs.read_penman(message.penman) == graphs.read_json(
        message.json
    )


def read_meaning(notation: str, value: Any) -> Meaning:
    if notation == "penman":
        return graphs.read_penman(value)
    if notation == "json":
        return graphs.read_json(value)
    if notation == "graph":
        edges = [(edge.source, edge.role, edge.target) for edge in value.edges]
        return graphs.make_meaning(value.concepts, edges, [(it.node, it.role, it.literal) for it in value.attributes])
    if notation == "ham":
        return graphs.from_ham(graphs.read_ham(value.text) if value.text else _typed_ham(value))
    raise InvalidInputError("an event can be described in many ways, so give the one meaning here, in another notation")


def _typed_ham(ham: pb.Ham) -> graphs.Ham:
    propositions = []
    for it in ham.propositions:
        if it.origin not in tuple(graphs.Origin):
            raise InvalidInputError(f"a proposition's origin is {', '.join(graphs.Origin)}, not {shown(it.origin)}")
        propositions.append(graphs.Proposition(it.name, graphs.Origin(it.origin), it.subject, it.word, it.object))
    return graphs.Ham(tuple(propositions), ham.main)


def add_notations(message: pb.Meaning, meaning: Meaning, numbers: dict[int, int], notations: Sequence[int]) -> None:
    """`numbers` gives each node's place in the PENMAN text, and lists the nodes in that order."""
    if pb.NOTATION_JSON in notations:
        message.json = graphs.write_json(meaning)
    if pb.NOTATION_GRAPH in notations:
        message.graph.concepts.extend([meaning.concepts[node] for node in numbers])
        for source, role, target in meaning.edges:
            message.graph.edges.add(source=numbers[source], role=role, target=numbers[target])
        for node, role, text in meaning.attributes:
            message.graph.attributes.add(node=numbers[node], role=role, literal=text)
    if pb.NOTATION_HAM in notations:
        ham = graphs.to_ham(meaning)
        propositions = [proposition._asdict() for proposition in ham.propositions]
        message.ham.CopyFrom(pb.Ham(text=graphs.write_ham(ham), propositions=propositions, main=ham.main))


def meaning_message(meaning: Meaning) -> pb.Meaning:
    """For lessons, probes and verdicts: PENMAN, and also JSON if that is what the meaning is."""
    return pb.Meaning(penman=str(meaning), json=record_json(meaning))


def record_json(meaning: Meaning) -> str:
    """The JSON of a record, or else nothing. Every answer has it, so a flat record is built from its literals."""
    if meaning.concepts[0] != graphs.OBJECT:
        return ""
    members = {role: text for _, role, text in meaning.attributes}
    flat = not meaning.edges and len(members) == len(meaning.attributes) and CONCEPT not in members
    if flat and not any(map(is_symbol, members.values())):
        return "{" + ", ".join([f"{literal(key)}: {members[key]}" for key in sorted(members)]) + "}"
    return graphs.write_json(meaning) if graphs.is_json(meaning) else ""

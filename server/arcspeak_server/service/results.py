"""Writes the engine's results and failures into a reply. This is the hot path: what was not asked for costs nothing."""

import hashlib
from typing import Any

from arcspeak.v1 import language_pb2 as pb
from arcspeak.v1 import meaning_pb2, teaching_pb2
from arcspeak_server.atn import Failure, Result
from arcspeak_server.meaning import is_json, write_penman
from arcspeak_server.meaning.json_notation import pointer_to
from arcspeak_server.service.notations import add_notations, meaning_message, record_json


def add_result(reply: Any, result: Result, notations: tuple[int, ...], dictionary: str) -> Any:
    penman, order = write_penman(result.meaning)
    numbers = {node: number for number, node in enumerate(order)}
    message = reply.results.add()
    message.sentence = result.sentence
    message.meaning.penman = penman
    message.score = result.score
    message.confidence = result.confidence
    message.mention.extend([numbers[node] for node in result.mention])
    if result.guesses:
        message.guesses.extend(result.guesses)
    if record := record_json(result.meaning):
        message.meaning.json = record
    if notations:
        add_notations(message.meaning, result.meaning, numbers, notations)
        if meaning_pb2.NOTATION_CD in notations:
            from arcspeak_server.meaning import cd
            from arcspeak_server.service.events import event_message

            message.meaning.cd.CopyFrom(event_message(cd.expand(result.meaning, cd.read_dictionary(dictionary))))
    for network, arc, node, start, end, _ in result.steps:
        message.steps.add(network=network, arc=arc, node=numbers[node], start=start, end=end)
    if result.steps or result.spans:
        _add_alignment(message, result, numbers)
    return message


def _add_alignment(message: Any, result: Result, numbers: dict[int, int]) -> None:
    """Every word of an explanation, or else the spans that gave a lenient result its parts."""
    roles = {span[:3]: span.role for span in result.spans}
    words = [(it.start, it.end, it.node) for it in result.steps if it.word and it.start < it.end]
    plain = bool(roles) and is_json(result.meaning)
    for start, end, node in words or roles:
        role = roles.get((start, end, node), "")
        pointer = pointer_to(result.meaning, node, role) if role and plain else ""
        text = result.sentence[start:end]
        message.alignment.add(text=text, start=start, end=end, node=numbers[node], role=role, pointer=pointer)


def add_failure(reply: Any, failure: Failure | None, grammar: str, *, speaking: bool) -> None:
    if failure is None:
        return
    if failure.unsure:
        kind = pb.FAILURE_KIND_UNSURE
    elif failure.refuted:
        kind = pb.FAILURE_KIND_REFUTED
    elif speaking:
        kind = pb.FAILURE_KIND_UNSAYABLE
    else:
        kind = pb.FAILURE_KIND_UNKNOWN_WORDS if failure.unknown_words else pb.FAILURE_KIND_UNGRAMMATICAL
    reply.failure.CopyFrom(
        pb.Failure(
            kind=kind,
            message=failure.message,
            grammar=grammar,
            unknown_words=failure.unknown_words,
            position=failure.position,
            expected=failure.expected,
            suggestions=failure.suggestions,
            unsayable=failure.unsayable,
            probe=_probe(failure.unsure[0]) if failure.unsure else None,
        )
    )


def _probe(guess: Result) -> teaching_pb2.Probe:
    meaning = meaning_message(guess.meaning)
    doubts = "; ".join(dict.fromkeys(doubt.description for doubt in guess.doubts) or guess.guesses)
    return teaching_pb2.Probe(
        id=hashlib.sha256(f"{guess.sentence}\n{meaning.penman}".encode()).hexdigest()[:10],
        sentence=guess.sentence,
        meaning=meaning,
        generalization={"kind": "unsure", "description": doubts, "state": "untested"},
    )

"""An answer as a line of JSON, and as lines for a person."""

import shlex
from typing import Any

from arcspeak import Answer, Meaning, Result, RoundTrip
from arcspeak_server.cli.terminal import json_line, width
from arcspeak_server.meaning.notations import familiar

CONTEXT_CHARACTERS = 60
"""So much of a sentence is quoted on each side of the place where it failed."""
REMARKED_BELOW = 0.9
"""A result that guessed nothing states its confidence only if it is lower than this."""


def answer_record(answer: Answer, notation: str) -> dict[str, Any]:
    record: dict[str, Any] = {"results": [_result_record(result, notation) for result in answer.results]}
    if answer.results:
        record["ambiguous"] = answer.ambiguous
    elif answer.failure:
        record["error"] = {name: value for name, value in vars(answer.failure).items() if name != "probe"}
        if probe := answer.failure.probe:
            meaning = probe.meaning.json if notation == "json" and probe.meaning.json else probe.meaning.penman
            record["error"]["probe"] = {"id": probe.id, "sentence": probe.sentence, "meaning": meaning}
    else:
        record["error"] = {"kind": "invalid", "message": str(answer.error)}
    if answer.revision:
        record["revision"] = answer.revision
    if answer.target_revision:
        record["target_revision"] = answer.target_revision
    if answer.provisional:
        record["provisional"] = True
    return record


def _result_record(result: Result, notation: str) -> dict[str, Any]:
    record: dict[str, Any] = {
        "sentence": result.sentence,
        "meaning": result.meaning.json if notation == "json" else result.meaning.penman,
        "score": result.score,
        "confidence": result.confidence,
    }
    if result.meaning.json is not None and notation != "json":
        record["json"] = result.meaning.json
    if result.untested is not None:
        record["untested"] = result.untested
        record["generalizations"] = [vars(it) for it in result.generalizations]
    if result.untested is not None or result.alignment:
        record["alignment"] = [vars(it) for it in result.alignment]
    if notation in ("ham", "cd"):
        record[notation] = written(result.meaning, notation)
    if result.guesses:
        record["guesses"] = result.guesses
    if result.omitted:
        record["omitted"] = result.omitted
    if result.round_trip:
        record["round_trip"] = vars(result.round_trip)
    return record


def written(meaning: Meaning, notation: str, *, spread: bool = False) -> str:
    """One line, which `speak` reads back, unless it may be spread over several."""
    if notation == "ham" and meaning.ham:
        return meaning.ham.text if spread else meaning.ham.text.replace("\n", "; ")
    if notation == "cd" and meaning.cd:
        return meaning.cd.display if spread else meaning.cd.text
    return json_line(meaning.json) if notation == "json" else meaning.penman


def result_lines(result: Result, notation: str = "", *, spread: bool = False) -> list[str]:
    """The meaning if a notation is named, or else the sentence."""
    lines = [written(result.meaning, notation, spread=spread) if notation else result.sentence]
    if trip := result.round_trip:
        lines.append(f"  back: {trip_text(trip)}")
    return lines


def trip_text(trip: RoundTrip) -> str:
    """A round trip checks the grammars against each other. Both may be wrong in the same way."""
    outcome = "consistent, which does not prove it right" if trip.survived else "inconsistent"
    return f"{trip.sentence or 'nothing'} ({outcome})"


def remarks(result: Result) -> list[str]:
    found = []
    if result.guesses or result.confidence < REMARKED_BELOW:
        found.append("; ".join([*result.guesses, f"confidence {result.confidence:.2f}"]))
    if result.omitted:
        found.append(f"left out: {'; '.join(result.omitted)}")
    return found + [f"rests on an untested generalization: {it.description}" for it in result.generalizations]


def why_not(answer: Answer) -> str:
    return answer.failure.message if answer.failure else str(answer.error)


def failure_lines(answer: Answer, sentence: str) -> list[str]:
    """The cause, and a caret under the place where a sentence failed, or the command that judges a guess."""
    failure = answer.failure
    if failure and (probe := failure.probe):
        pair = shlex.join([failure.grammar, probe.sentence, familiar(probe.meaning)])
        return [failure.message, f"  arcspeak judge {pair} yes  # or no"]
    if not failure or failure.kind in ("unsayable", "refuted") or not sentence.strip():
        return [why_not(answer)]
    start = max(failure.position - CONTEXT_CHARACTERS, 0)
    shown = sentence[start : failure.position + CONTEXT_CHARACTERS].expandtabs(1)
    return [failure.message, f"  {shown}", f"  {' ' * width(shown[: failure.position - start])}^"]

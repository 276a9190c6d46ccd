"""Everything that the page shows of one sentence: its words, meaning, path, paraphrases and translation."""

from collections.abc import Iterator
from typing import Any

from arcspeak import Answer, Client, Failure, Result
from arcspeak_server.atn import Act, Atn, Kind, drawing
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Meaning, cd, is_json, read_penman, to_ham, write_ham, write_json
from arcspeak_server.meaning.notations import familiar
from arcspeak_server.web.pictures import networks_at, picture, svg

READINGS = 3
PARAPHRASES = 4
DOUBTS = 3
NODES_DRAWN = 80
"""A larger meaning is given only as text."""


def read(client: Client, grammar: str, revision: int, sentence: str, target: str, lenient: bool) -> dict[str, Any]:
    about, atn = networks_at(client, grammar, revision)
    common: dict[str, Any] = {"revision": about.revision, "lenient": lenient}
    answer = client.understand(grammar, sentence, limit=READINGS, explain=True, **common)
    if answer.failure:
        return {"failure": _failure(answer.failure, sentence, atn)}
    best, *others = answer.results
    meaning = read_penman(best.meaning.penman)
    wordings = client.paraphrase(grammar, sentence, limit=PARAPHRASES, **common).results
    translation = client.translate(grammar, target, sentence, round_trip=True, **common) if target else None
    return {
        "words": list(_words(best, meaning, atn)),
        "notations": list(_notations(meaning, about.dictionary)),
        "remarks": list(_remarks(best, others, lenient)),
        "path": picture(drawing.path_view(atn, [(step.network, step.arc) for step in best.steps])),
        "paraphrases": [
            it.sentence for it in wordings if atn.spelling.keys(it.sentence) != atn.spelling.keys(sentence)
        ],
        "translation": translation and _translation(translation),
    }


def _failure(failure: Failure, sentence: str, atn: Atn) -> dict[str, Any]:
    """The sentence is cut round the token that stopped it, which is empty if the sentence ended too soon."""
    start = len(sentence) if failure.kind == "unsure" else failure.position
    end = next((token.end for token in atn.spelling.tokens(sentence) if token.start == start), start)
    parts = {"before": sentence[:start], "culprit": sentence[start:end], "after": sentence[end:]}
    return {"message": failure.message, "expected": failure.expected, **parts}


def _words(result: Result, meaning: Meaning, atn: Atn) -> Iterator[dict[str, Any]]:
    """Runs of the sentence, each with its node and the concept or role that it gives. Skipped words have no node."""
    done = 0
    for step in sorted(result.steps, key=lambda step: step.start):
        arc = atn.networks[step.network][step.arc]
        if arc.kind is Kind.WORD and done <= step.start < step.end:
            yield from _unaligned(result.sentence[done : step.start])
            gives = {Act.CONCEPT: meaning.concepts[step.node], Act.ATTRIBUTE: f":{arc.action.link.role}"}
            text, done = result.sentence[step.start : step.end], step.end
            yield {"text": text, "node": step.node, "gives": gives.get(arc.action.act, "")}
    yield from _unaligned(result.sentence[done:])


def _unaligned(text: str) -> list[dict[str, Any]]:
    return [{"text": text.strip(), "node": None, "gives": ""}] * any(map(str.isalnum, text))


def _notations(meaning: Meaning, dictionary: str) -> Iterator[dict[str, str]]:
    def notation(name: str, text: str, source: str) -> dict[str, str]:
        return {"name": name, "text": text, "svg": svg(source) if len(meaning.concepts) <= NODES_DRAWN else ""}

    yield notation("Graph", write_json(meaning) if is_json(meaning) else str(meaning), drawing.graph_dot(meaning))
    ham = to_ham(meaning)
    yield notation("HAM", write_ham(ham), drawing.ham_dot(ham))
    if cd.is_dictionary(dictionary):
        try:
            event = cd.expand(meaning, cd.read_dictionary(dictionary))
        except InvalidInputError as error:
            yield {"name": "CD", "text": str(error), "svg": ""}
        else:
            yield notation("CD", cd.write_event(event, "\n"), drawing.event_dot(event))


def _remarks(best: Result, others: list[Result], lenient: bool) -> Iterator[str]:
    if best.guesses or (lenient and best.confidence < 1):
        yield f"Lenient: {'; '.join([*best.guesses, f'confidence {best.confidence:.2f}'])}."
    elif not best.steps:
        yield "This lesson is known by rote, so it has no path."
    for other in others:
        yield f"It can also mean {familiar(other.meaning)}"
    for generalization in best.generalizations[:DOUBTS]:
        yield f"Untested: {generalization.description}"


def _translation(answer: Answer) -> dict[str, Any]:
    if answer.failure:
        return {"error": answer.failure.message}
    result = answer.results[0]
    return {"sentence": result.sentence, "back": result.round_trip and vars(result.round_trip)}

"""What the page shows of one sentence: its words, meaning, path and paraphrases, or else why it was refused."""

from collections.abc import Iterator

from arcspeak import Client, Failure, Result
from arcspeak_server.atn import Act, Atn, Kind, drawing
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Meaning, cd, is_json, read_penman, to_ham, write_ham, write_json
from arcspeak_server.web.browsing import question, written
from arcspeak_server.web.mending import blame
from arcspeak_server.web.pictures import picture, svg
from arcspeak_server.web.snapshots import Reply, snapshot

READINGS = 3
PARAPHRASES = 4
DOUBTS = 3
PATH_EDGES = 10
"""In each network, other arcs are drawn beside the path until there are about this many."""
NODES_DRAWN = 80
"""A larger meaning is given only as text."""
SURE = 0.9
"""A result that guessed nothing states its confidence only if it is lower than this."""


def read(client: Client, grammar: str, revision: int, sentence: str, lenient: bool) -> Reply:
    now = snapshot(client, grammar, revision)
    answer = client.understand(grammar, sentence, revision=now.revision, lenient=lenient, limit=READINGS, explain=True)
    if failure := answer.failure:
        blamed = blame(now.atn, sentence, failure)
        return {"failure": refusal(failure), "blamed": blamed and blamed._asdict()}
    best, *others = answer.results
    meaning, keys = read_penman(best.meaning.penman), now.atn.spelling.keys
    wordings = client.paraphrase(grammar, sentence, revision=now.revision, lenient=lenient, limit=PARAPHRASES).results
    return {
        "pair": {"sentence": sentence, "meaning": written(best.meaning)},
        "guess": guess(best),
        "others": [written(it.meaning) for it in others],
        "words": list(_words(best, meaning, now.atn)),
        "notations": list(_notations(meaning, now.about.dictionary)),
        "remarks": list(_remarks(best)),
        "path": picture(drawing.path_view(now.atn, [(step.network, step.arc) for step in best.steps], PATH_EDGES)),
        "paraphrases": [it.sentence for it in wordings if keys(it.sentence) != keys(sentence)],
    }


def refusal(failure: Failure) -> Reply:
    return {"kind": failure.kind, "message": failure.message, "probe": failure.probe and question(failure.probe)}


def guess(result: Result) -> Reply | None:
    is_guess = result.guesses or result.confidence < SURE
    return {"guesses": result.guesses, "confidence": result.confidence} if is_guess else None


def _words(result: Result, meaning: Meaning, atn: Atn) -> Iterator[Reply]:
    """Runs of the sentence, each with its node and the concept or role that it gives. Skipped words have no node."""
    done = 0
    for start, end, node, gives in sorted(_spans(result, meaning, atn)):
        if done <= start < end:
            yield from _unaligned(result.sentence[done:start])
            yield {"text": result.sentence[start:end], "node": node, "gives": gives}
            done = end
    yield from _unaligned(result.sentence[done:])


def _spans(result: Result, meaning: Meaning, atn: Atn) -> Iterator[tuple[int, int, int, str]]:
    """A lenient reading may have no path, and then tells only which words gave its values."""
    if not result.steps:
        yield from ((it.start, it.end, it.node, f":{it.role}" * bool(it.role)) for it in result.alignment)
    for step in result.steps:
        arc = atn.networks[step.network][step.arc]
        if arc.kind is Kind.WORD:
            gives = {Act.CONCEPT: meaning.concepts[step.node], Act.ATTRIBUTE: f":{arc.action.link.role}"}
            yield step.start, step.end, step.node, gives.get(arc.action.act, "")


def _unaligned(text: str) -> list[Reply]:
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


def _remarks(best: Result) -> Iterator[str]:
    if not (best.steps or best.guesses):
        yield "This lesson is known by rote, so it has no path."
    for generalization in best.generalizations[:DOUBTS]:
        yield f"Untested: {generalization.description}"

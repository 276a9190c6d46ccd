"""Sentences for a meaning: in the grammar's own language, or in that of another grammar which can say it."""

from contextlib import suppress

from arcspeak import Answer, Client, Grammar, InvalidRequestError, LimitError, NotFoundError
from arcspeak_server.authoring import typed_meaning
from arcspeak_server.web.reading import guess, refusal
from arcspeak_server.web.snapshots import Reply, snapshot

WORDINGS = 5
TARGETS_TRIED = 20
"""Each has to be loaded. The likeliest are tried, and the page lists the rest apart."""


def speak(client: Client, grammar: str, revision: int, meaning: str, lenient: bool) -> Reply:
    answer = client.speak(grammar, typed_meaning(meaning), revision=revision, lenient=lenient, limit=WORDINGS)
    if answer.failure:
        return {"failure": refusal(answer.failure)}
    return {"wordings": [{"sentence": it.sentence, "guess": guess(it), "omitted": it.omitted} for it in answer.results]}


def translate(
    client: Client, grammar: str, revision: int, sentence: str, lenient: bool, target: str, choose: bool
) -> Reply:
    """Which grammars can say what the sentence means, and what the target says. With `choose`, the best is the target.

    If the sentence is not understood, the grammar's first lesson serves to find them.
    """
    now = snapshot(client, grammar, revision)
    understood = bool(sentence and client.understand(grammar, sentence, revision=revision, lenient=lenient).results)
    sample = sentence if understood else now.example.sentence if now.example else ""

    def said_by(other: str) -> Answer:
        return client.translate(
            grammar, other, sample, revision=revision, lenient=lenient and understood, round_trip=other == target
        )

    others = [it.name for it in sorted(client.list_grammars(), key=lambda it: _rank(grammar, it)) if it.name != grammar]
    able = {}
    for other in others[:TARGETS_TRIED] if sample else ():
        with suppress(NotFoundError, InvalidRequestError, LimitError):  # deleted meanwhile, or no match for the meaning
            if said := said_by(other).results:
                able[other] = said[0].sentence
    if choose:  # a copy of the grammar says what the grammar understands, which is no translation
        heard = client.understand_batch(grammar, able.values(), revision=revision)
        target = next((other for other, answer in zip(able, heard, strict=True) if not answer.results), "")
    offered = {"target": target, "able": list(able), "untried": others[TARGETS_TRIED:]}
    return offered | {"translation": _translation(said_by(target)) if target and understood else None}


def _rank(source: str, other: Grammar) -> tuple[bool, bool, int]:
    """For `home-en`, `home-fr` comes before `home-mine`, and both before `shapes-fr`."""
    family = source.rpartition("-")[0] or source
    return not other.name.startswith(family), not other.bundled, -other.lesson_count


def _translation(answer: Answer) -> Reply:
    if answer.failure:
        return {"error": answer.failure.message}
    result = answer.results[0]
    return {"sentence": result.sentence, "guess": guess(result), "back": result.round_trip and vars(result.round_trip)}

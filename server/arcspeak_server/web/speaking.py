"""Sentences for a meaning: in the grammar's own language, or in that of another grammar which can say it."""

from collections.abc import Iterator
from contextlib import suppress

from arcspeak import Answer, Client, Grammar, InvalidRequestError, Lesson, LimitError, NotFoundError, Result
from arcspeak_server.authoring import typed_meaning
from arcspeak_server.web.reading import guess, refusal
from arcspeak_server.web.snapshots import Reply, Snapshot, snapshot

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

    If the sentence is not understood, the grammar's example serves to find them.
    """
    now = snapshot(client, grammar, revision)
    readings = client.understand(grammar, sentence, revision=revision, lenient=lenient).results if sentence else ()
    others = [it.name for it in sorted(client.list_grammars(), key=lambda it: _rank(grammar, it)) if it.name != grammar]
    sample = readings[0] if readings else now.example
    able = dict(_wordings(client, now, sample, others[:TARGETS_TRIED], lenient)) if sample else {}
    if choose:  # a copy of the grammar says what the grammar understands, which is no translation
        foreign = (it for it, said in able.items() if not client.understand(grammar, said, revision=revision).results)
        target = next(foreign, "")
    offered = {"target": target, "able": list(able), "untried": others[TARGETS_TRIED:]}
    if not (target and readings):
        return offered
    try:
        answer = client.translate(grammar, target, sentence, revision=revision, lenient=lenient, round_trip=True)
    except NotFoundError as error:
        return offered | {"translation": {"error": str(error)}}
    return offered | {"translation": _translation(answer)}


def _wordings(
    client: Client, source: Snapshot, sample: Result | Lesson, others: list[str], lenient: bool
) -> Iterator[tuple[str, str]]:
    """Each grammar that can say the sample, with its sentence. With a dictionary, Translate may go through an event."""
    for other in others:
        with suppress(NotFoundError, InvalidRequestError, LimitError):  # deleted meanwhile, or no match for the meaning
            if source.about.dictionary:
                answer = client.translate(
                    source.name, other, sample.sentence, revision=source.revision, lenient=lenient
                )
            else:
                answer = client.speak(other, str(sample.meaning), lenient=lenient)
            yield from ((other, it.sentence) for it in answer.results)


def _rank(source: str, other: Grammar) -> tuple[bool, bool, int]:
    """For `home-en`, `home-fr` comes before `home-mine`, and both before `shapes-fr`."""
    family = source.rpartition("-")[0] or source
    return not other.name.startswith(family), not other.bundled, -other.lesson_count


def _translation(answer: Answer) -> Reply:
    if answer.failure:
        return {"error": answer.failure.message}
    result = answer.results[0]
    return {"sentence": result.sentence, "guess": guess(result), "back": result.round_trip and vars(result.round_trip)}

"""Lenient Understand of one sentence: whether it needs the model, the call's own names, and the form of the answer."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from arcspeak_server.atn import Act, Answer, Atn, Failure, Result, Span, understand
from arcspeak_server.atn.compiled.places import key_of
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.atn.parse.parser import MAX_CHARACTERS
from arcspeak_server.atn.results import best_guesses
from arcspeak_server.errors import LimitError
from arcspeak_server.lenient.mending.search import mended_readings
from arcspeak_server.lenient.sentences import MOST_WORDS
from arcspeak_server.lenient.weighing import Weighing
from arcspeak_server.meaning import Meaning, literal

if TYPE_CHECKING:
    from arcspeak_server.lenient.model import Model

CONTENDER = 0.25
"""A sentence is ambiguous if its second reading has this share of the first one's confidence."""


def understand_leniently(
    atn: Atn,
    sentence: str,
    model: "Callable[[], Model | None] | None" = None,
    *,
    tidy: bool = False,
    limit: int = 1,
    explain: bool = False,
    check: Check | None = None,
) -> Answer:
    """Up to `limit` distinct meanings, best first. If there is none, the failure is that of strict understanding.

    The model is not asked for if a `tidy` grammar reads the sentence strictly. With none, there is only mending.
    If it is asked for and not to be had, there is only the strict answer.
    """
    wanted, check = max(limit, 2), check or no_check

    @cache
    def strictly() -> Answer:
        try:
            return understand(atn, sentence, limit=wanted, explain=True, check=check)
        except LimitError as error:
            if model is None or _is_long(atn, sentence):
                raise
            return Answer((), failure=Failure(str(error)))

    names = _call_names(atn, sentence)
    if model and not ((tidy or names or _is_long(atn, sentence)) and strictly().results):
        if own := model():
            weighing = Weighing(atn, sentence, own, wanted, check)
            results, objection = [_with_values(it, names) for it in weighing.readings(strictly)], weighing.objection
        else:
            results, objection = list(strictly().results), ""
    else:
        results = list(best_guesses(strictly(), wanted).results) or mended_readings(atn, sentence, wanted, 1.0, check)
        objection = ""
    if not results:
        return Answer((), failure=Failure(f"the sentence is refused: {objection}") if objection else strictly().failure)
    ambiguous = len(results) > 1 and results[1].confidence >= CONTENDER * results[0].confidence
    ambiguous = ambiguous or (not results[0].guesses and strictly().ambiguous)
    return Answer(tuple(_finished(atn, it, explain) for it in results[:limit]), ambiguous)


def _call_names(atn: Atn, sentence: str) -> dict[tuple[str, str], str]:
    """The values of the call's own names in a sentence, by key and wording. The statistics know none of them."""
    directories = [it for it in tables_of(atn).directories if it.is_for_a_call]
    if not directories or len(sentence) > MAX_CHARACTERS:
        return {}
    tokens = atn.spelling.tokens(sentence)
    return {
        (name.key, literal(sentence[tokens[start].start : tokens[end - 1].end].lower())): name.value
        for start, end, listings in directories[0].within([it.key for it in tokens])
        for name, _, _ in listings
    }


def _with_values(result: Result, names: dict[tuple[str, str], str]) -> Result:
    """Where the statistics copied the wording of one of the call's names, puts that name's value in its place."""
    if not names:
        return result
    meaning = result.meaning
    attributes = tuple(
        (node, role, names.get((key_of(meaning, node, role), value.lower()), value))
        for node, role, value in meaning.attributes
    )
    return result._replace(meaning=Meaning(meaning.concepts, meaning.edges, attributes))


def _is_long(atn: Atn, sentence: str) -> bool:
    """Too long for the statistics."""
    return len(sentence) > MAX_CHARACTERS or len(atn.spelling.keys(sentence)) > MOST_WORDS


def _finished(atn: Atn, result: Result, explain: bool) -> Result:
    """Adds the spans of a reading through the networks, which it has in its steps, and drops steps not asked for."""
    spans = list(result.spans)
    for network, number, node, start, end, _ in result.steps:
        action = atn.networks[network][number].action
        if start < end and action.act in (Act.CONCEPT, Act.ATTRIBUTE):
            spans.append(Span(start, end, node, action.link.role if action.act is Act.ATTRIBUTE else ""))
    steps = result.steps if explain else ()
    return result._replace(spans=tuple(spans), steps=steps, confidence=round(result.confidence, 4))

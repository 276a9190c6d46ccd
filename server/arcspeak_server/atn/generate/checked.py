"""Speak, in a grammar that has a schema: a sentence is given only if it rests on no doubt, and reads back."""

from collections.abc import Callable, Iterator
from math import inf

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.compounds import unfoldings
from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.generate.fluency import Reviser
from arcspeak_server.atn.generate.layout import punctuated
from arcspeak_server.atn.networks import Atn, digest_of
from arcspeak_server.atn.parse.parser import is_read_as, understand
from arcspeak_server.atn.results import Answer, Doubt, Failure, Result, refused_as_unsure
from arcspeak_server.atn.unsettled import belief_in, doubts_in, fault_in
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning, to_json
from arcspeak_server.meaning.literals import shown

_SPARES = (0, 15, 63)
"""Further sentences that are tried when the best does not read back, or joins its words as no lesson does."""

THOROUGH_READINGS = 100

_AS_GOOD = 2.0
"""A further sentence is offered only if it scores within so much of the best. The rest are there for want of any."""

Search = Callable[[Meaning, int], Answer]
"""The best sentences for a meaning as the networks have it, up to a limit, with their steps."""


def checked_sentences(atn: Atn, meaning: Meaning, search: Search, limit: int, check: Check | None) -> Answer:
    """`atn.rote` is the caller's concern. The sentences come with their steps."""
    if fault := fault_in(atn, meaning):
        return Answer((), failure=Failure(f"the meaning breaks the schema {fault}"))
    taught = atn.taught.get(digest_of(meaning)) if atn.taught else None
    sure = {taught: Result(taught, meaning, 0.0)} if taught else {}
    guesses: dict[str, Result] = {}
    failures: list[Failure] = []
    was_refused = bool(atn.refuted and tables_of(atn).refuted.sentences(meaning))
    best = -inf
    for result in _candidates(atn, meaning, search, limit, failures) if len(sure) < limit else ():
        if sure and result.score < best - _AS_GOOD:
            break
        best = max(best, result.score) if sure or not result.doubts else best
        if result.sentence not in sure and result.sentence not in guesses:
            result = _after_a_no(result) if was_refused and result.confidence < 1 and not result.doubts else result
            result = result if result.doubts else _read_back(atn, result, check)
            (guesses if result.doubts else sure)[result.sentence] = result
        if len(sure) >= limit:
            break
    if sure:
        return Answer(tuple(sure.values()))
    if guesses:
        return refused_as_unsure(sorted(guesses.values(), key=lambda it: -it.score)[:limit], speaking=True)
    return Answer((), failure=failures[-1])


def _candidates(atn: Atn, meaning: Meaning, search: Search, limit: int, failures: list[Failure]) -> Iterator[Result]:
    """The search is widened only for as long as it gives sentences that are free of doubt."""
    reviser = Reviser(atn)
    for unfolded in unfoldings(meaning, atn.compounds):
        found: list[Result] = []
        for wanted in (limit + it for it in _SPARES[: 2 + bool(atn.outlines)]):
            try:
                results, _, failure, _ = search(unfolded, wanted)
            except LimitError:
                if wanted == limit:
                    raise
                yield from reviser.revised(found)
                break
            failures += [failure] if failure else []
            found = [_as_asked(atn, punctuated(atn, it), meaning) for it in results]
            is_last = len(found) < wanted or bool(found[-1].doubts)
            if is_last or wanted > limit or all(map(reviser.is_fluent, found)):
                yield from reviser.revised(found)
            if is_last:
                break
        if found and found[0].doubts and not atn.outlines:
            return  # a message that is unsure of "3 hours" does not say "180 minutes"


def _as_asked(atn: Atn, result: Result, meaning: Meaning) -> Result:
    """The nodes that were unfolded are no part of the caller's meaning: their steps go to their owners."""
    size = len(meaning.concepts)
    owners = {target: source for source, _, target in result.meaning.edges if target >= size}
    path = [(atn.networks[step.network][step.arc], step.word) for step in result.steps]
    return result._replace(
        meaning=meaning,
        mention=tuple(node for node in result.mention if node < size),
        steps=tuple(it._replace(node=owners[it.node]) if it.node in owners else it for it in result.steps),
        confidence=belief_in(path),
        doubts=doubts_in(path),
    )


def doubted_unless_read(atn: Atn, result: Result, check: Check | None) -> Result:
    """For a grammar with tests, whose sentences may have several readings."""
    if result.doubts or is_read_as(atn, result.sentence, result.meaning, (1, THOROUGH_READINGS), check):
        return result
    return _unread(result)


def _after_a_no(result: Result) -> Result:
    """Once the likeliest wording is known to be wrong, the next guess is no better for being next."""
    doubt = Doubt(f"whether {shown(result.sentence)} is right, where another wording was not", 0.5, result.sentence)
    return result._replace(confidence=result.confidence * doubt.belief, doubts=(doubt,))


def _read_back(atn: Atn, result: Result, check: Check | None) -> Result:
    readings = understand(atn, result.sentence, check=check).results
    if readings and to_json(readings[0].meaning) == to_json(result.meaning):
        return result
    return _unread(result)


def _unread(result: Result) -> Result:
    doubt = Doubt(f"whether {shown(result.sentence)} would be understood as it is meant", 0.5, "reading back")
    return result._replace(confidence=result.confidence * doubt.belief, doubts=(doubt,))

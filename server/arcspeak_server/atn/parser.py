"""Understand: from a sentence to its readings."""

from collections.abc import Iterator

from arcspeak_server.atn.chart import Chart, Node
from arcspeak_server.atn.costs import score_of
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.misreadings import why_not_understood
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.ranking import Ranking
from arcspeak_server.atn.readings import Ambiguous, Reading, read
from arcspeak_server.atn.results import Answer, Failure, Result
from arcspeak_server.atn.steps import placed
from arcspeak_server.atn.tables import tables_of
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import MAX_DEPTH, Meaning, make_meaning

MAX_TOKENS = 2_000
MAX_CHARACTERS = 20_000

MAX_DROPPED = 500
"""Ill-formed or repeated readings passed over, once one is in hand, before the rest are taken to be like them."""

_STEPS_PER_NODE = 10


def understand(atn: Atn, sentence: str, *, limit: int = 1, explain: bool = False, check: Check | None = None) -> Answer:
    """Up to `limit` distinct meanings, best first. `ambiguous` says whether there is more than one."""
    if len(sentence) > MAX_CHARACTERS:
        raise LimitError("the number of characters in the sentence", MAX_CHARACTERS)
    tables, spelling = tables_of(atn), atn.spelling
    keys = spelling.keys(sentence)
    if len(keys) > MAX_TOKENS:
        raise LimitError("the number of words and marks in the sentence", MAX_TOKENS)
    effort = Effort("parsing the sentence", check)
    chart = Chart(sentence, keys, list(map(tables.columns.__getitem__, [*keys, ""])), spelling, effort)
    roots = chart.parse(tables.configurations.start)
    refuted = tables.refuted.meanings(keys)
    rote = [Reading(meaning, 0, (), []) for meaning in tables.rote.meanings(keys)]
    readings = _best(roots, rote, refuted, max(limit, 2), explain, effort)
    if not readings:
        if refuted or roots:
            cause = "was judged wrong" if refuted else "follows the grammar, but has no well-formed meaning"
            return Answer((), failure=Failure(f"the sentence {cause}"))
        return Answer((), failure=why_not_understood(tables, sentence, chart.reached, effort))
    spans = [(token.start, token.end) for token in spelling.tokens(sentence)] if explain else []
    results = []
    for meaning, cost, mention, taken in readings[:limit]:
        if len(meaning.concepts) > MAX_DEPTH:
            make_meaning(meaning.concepts, meaning.edges, meaning.attributes)
        results.append(Result(sentence, meaning, score_of(cost), mention, placed(taken, spans) if taken else ()))
    return Answer(tuple(results), len(readings) > 1)


def _best(
    roots: list[Node], rote: list[Reading], refuted: list[Meaning], count: int, explain: bool, effort: Effort
) -> list[Reading]:
    if len(roots) == 1 and not rote and not refuted:
        try:
            only = read(roots[0], explain)
            return [only] if only else []
        except Ambiguous:
            pass
    found: list[Reading] = []
    seen = set(refuted)
    dropped = 0
    for reading in _candidates(roots, rote, explain, effort):
        if reading and reading.meaning not in seen:
            seen.add(reading.meaning)
            found.append(reading)
        else:
            dropped += bool(found)
        if len(found) == count or dropped == MAX_DROPPED:
            break
    return found


def _candidates(roots: list[Node], rote: list[Reading], explain: bool, effort: Effort) -> Iterator[Reading | None]:
    yield from rote
    for derivation in Ranking(effort).derivations(roots):
        reading = read(derivation, explain)
        effort.spend(_STEPS_PER_NODE * (len(reading.meaning.concepts) if reading else 10))
        yield reading

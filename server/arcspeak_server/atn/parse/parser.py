"""Understand: from a sentence to its readings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import prod

from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.tables import Pairs, Tables, tables_of
from arcspeak_server.atn.costs import score_of
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.parse.chart import Chart, Node
from arcspeak_server.atn.parse.margins import CANDIDATES, REACH, chosen, is_as_taught, parts_a_number
from arcspeak_server.atn.parse.misreadings import why_not_understood
from arcspeak_server.atn.parse.naming import Naming
from arcspeak_server.atn.parse.ranking import Ranking
from arcspeak_server.atn.parse.readings import Reading, read, read_all
from arcspeak_server.atn.parse.swallowing import swallowed
from arcspeak_server.atn.parse.tested import ReadingSearch, settled
from arcspeak_server.atn.results import Answer, Doubt, Failure, Result, refused_as_unsure
from arcspeak_server.atn.steps import placed
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import MAX_DEPTH, Meaning, make_meaning

MAX_TOKENS = 2_000
MAX_CHARACTERS = 20_000

MAX_DROPPED = 500
"""Ill-formed or repeated readings passed over, once one is in hand, before the rest are taken to be like them."""

_FEW_DERIVATIONS = 8
"""Reading so many one by one takes about as long as ranking them."""

_STEPS_PER_TOKEN = 6


def understand(atn: Atn, sentence: str, *, limit: int = 1, explain: bool = False, check: Check | None = None) -> Answer:
    """Up to `limit` distinct meanings, best first. `ambiguous` says whether there is more than one."""
    return _understood(atn, sentence, limit, explain, check, True)


def meaning_of(atn: Atn, sentence: str) -> Meaning | None:
    """The first that `understand` gives, if any. It spends nothing on why not."""
    try:
        results = _understood(atn, sentence, 1, False, None, False).results
    except LimitError:
        return None
    return results[0].meaning if results else None


def is_read_as(atn: Atn, sentence: str, meaning: Meaning, limits: Iterable[int], check: Check | None = None) -> bool:
    """Whether the meaning is among so many readings. Each limit is tried only if the one before did not find it."""
    try:
        for limit in limits:
            if meaning in [it.meaning for it in understand(atn, sentence, limit=limit, check=check).results]:
                return True
    except LimitError:
        pass
    return False


def _understood(atn: Atn, sentence: str, limit: int, explain: bool, check: Check | None, blames: bool) -> Answer:
    if len(sentence) > MAX_CHARACTERS:
        raise LimitError("the number of characters in the sentence", MAX_CHARACTERS)
    tables, keys = tables_of(atn), atn.spelling.keys(sentence)
    if len(keys) > MAX_TOKENS:
        raise LimitError("the number of words and marks in the sentence", MAX_TOKENS)
    columns = [tables.columns[key] for key in [*keys, ""]]
    if not tables.directories:
        return _answer(atn, tables, sentence, keys, columns, limit, explain, check, blames)
    naming = Naming(tables, keys)
    answer = _answer(atn, tables, sentence, keys, naming.columns, limit, explain or bool(naming.covered), check, blames)
    if not naming.covered:
        return answer
    if naming.is_familiar or not naming.is_used(answer):  # then it means what it did before there were names
        plain = _answer(atn, tables, sentence, keys, columns, limit, explain, check, False)
        if plain.results:
            return plain
    return naming.finished(answer, limit, explain)


def _answer(
    atn: Atn,
    tables: Tables,
    sentence: str,
    keys: list[str],
    columns: list[Column],
    limit: int,
    explain: bool,
    check: Check | None,
    blames: bool,
) -> Answer:
    spelling = atn.spelling
    rote = _known(tables, tables.rote, sentence, keys) if atn.rote else []
    refuted = _known(tables, tables.refuted, sentence, keys) if atn.refuted else []
    effort = Effort("parsing the sentence", check)
    tested = ReadingSearch(tables, sentence, keys, columns, effort) if atn.choices else None
    traced = explain or bool(atn.schema)
    root: Node = []
    reached = 0
    try:
        readings: list[Reading] | None = []
        if tested:
            readings = tested.readings(max(limit, 2) + len(refuted), explain)
        else:
            chart = Chart(sentence, keys, columns, spelling, effort)
            root, reached = chart.parse(tables.starts[0]), chart.reached
        if root:
            readings = read_all(root, _FEW_DERIVATIONS, traced)
        elif tables.starts[1:]:
            readings = _later_attempts(tables, lambda: Chart(sentence, keys, columns, spelling, effort), keys, effort)
        if readings is None or len(readings) > 1 or rote or refuted:
            ranked = _ranked(root, len(keys), traced, effort) if readings is None else readings
            ranked = _within_reach(ranked, refuted) if atn.schema else ranked
            readings = _distinct(ranked, rote, refuted, CANDIDATES if atn.schema else max(limit, 2))
    except LimitError:
        if not (readings := _distinct([], rote, refuted, max(limit, 2))):
            raise
    if atn.schema:
        readings = [it for it in readings if not (it.taken and parts_a_number(it, sentence, spelling))]
    if atn.refuted and (impossible := [it for it in readings if it.meaning in tables.refuted.meanings([])]):
        readings, refuted = [it for it in readings if it not in impossible], [it.meaning for it in impossible]
    if refuted and atn.choices and not settled(readings):
        readings = []
    if not readings:
        if not blames:
            return Answer(())
        if tested and not refuted:
            root, reached = tested.unsifted()
            if root or reached < 0:
                return Answer((), failure=replace(tested.why_tests_fail(), is_stuck=True))
        if refuted or root:
            cause = "was judged wrong" if refuted else "follows the grammar, but has no well-formed meaning"
            return Answer((), failure=Failure(f"the sentence {cause}", refuted=bool(refuted)))
        return Answer((), failure=replace(why_not_understood(tables, sentence, reached, effort), is_stuck=True))
    if atn.schema:
        best = [it for it in readings if it.meaning in rote] or chosen(atn, readings, len(keys))
        if isinstance(best, str):
            return Answer((), failure=Failure(best))
        tokens = spelling.tokens(sentence)

        def readings_from(first: int) -> list[Reading]:
            rest = sentence[tokens[first].start :]
            return _attempts(tables, lambda: Chart(rest, keys[first:], columns[first:], spelling, effort), keys, effort)

        readings = [it if it.doubts else _doubted(it, [*swallowed(it, sentence, tokens, readings_from)]) for it in best]
    spans = [(token.start, token.end) for token in spelling.tokens(sentence)] if explain else []
    results = []
    answerable = [it for it in readings if not it.doubts] if atn.schema else settled(readings)
    for meaning, cost, mention, taken, confidence, doubts in (answerable or readings)[: limit if answerable else None]:
        if len(meaning.concepts) > MAX_DEPTH:
            make_meaning(meaning.concepts, meaning.edges, meaning.attributes)  # raises if it is too large or deep
        steps = placed(taken, spans) if taken and explain else ()
        results.append(Result(sentence, meaning, score_of(cost), mention, steps, (), confidence, doubts))
    return Answer(tuple(results), len(answerable) > 1) if answerable else refused_as_unsure(results, speaking=False)


def _doubted(reading: Reading, doubts: list[Doubt]) -> Reading:
    confidence = round(reading.confidence * prod(it.belief for it in doubts), 6)
    return reading._replace(confidence=confidence, doubts=(*reading.doubts, *doubts))


def _attempts(tables: Tables, new_chart: Callable[[], Chart], keys: list[str], effort: Effort) -> list[Reading]:
    """The best reading of the first attempt that has any."""
    if root := new_chart().parse(tables.starts[0]):
        return _distinct(_ranked(root, len(keys), True, effort), [], [], 1)
    return _later_attempts(tables, new_chart, keys, effort) if tables.starts[1:] else []


def _later_attempts(tables: Tables, new_chart: Callable[[], Chart], keys: list[str], effort: Effort) -> list[Reading]:
    """The second follows the lessons' own patterns, and may guess at nothing. The third has leeway."""
    for start, is_exact in zip(tables.starts[1:], (True, False), strict=True):
        root = new_chart().parse(start)
        ranked = _within_reach(_ranked(root, len(keys), True, effort), []) if root else iter(())
        readings = _distinct(ranked, [], [], CANDIDATES)
        if readings := [it for it in readings if not is_exact or is_as_taught(it)]:
            break
    return readings


def _known(tables: Tables, pairs: Pairs, sentence: str, keys: list[str]) -> list[Meaning]:
    """The meanings of whole pairs. Where letter case tells two words apart, as "Sie" and "sie", it must be the same."""
    meanings, twins = pairs.meanings(keys), tables.lexicon.case_twins
    if not meanings or not tables.choosers or twins.isdisjoint(keys):
        return meanings

    def capitals(text: str) -> list[bool]:
        tokens = tables.spelling.tokens(text)[tables.spelling.capital :]
        return [token.text[0].isupper() for token in tokens if token.key in twins]

    return [it for it in meanings if capitals(sentence) in map(capitals, pairs.sentences(it))]


def _ranked(root: Node, length: int, explain: bool, effort: Effort) -> Iterator[Reading | None]:
    wasted = 0
    for derivation in Ranking(effort).derivations(root):
        reading = read(derivation, [], [], explain)
        # Networks that call each other without a word make each derivation larger than the last.
        wasted += reading is None
        effort.spend(_STEPS_PER_TOKEN * max(length, len(reading.meaning.concepts) if reading else wasted))
        yield reading


def _within_reach(ranked: Iterable[Reading | None], refuted: list[Meaning]) -> Iterator[Reading | None]:
    best = None
    for reading in ranked:
        if reading and best and score_of(best.cost) - score_of(reading.cost) > REACH:
            return
        best = best or (reading if reading and reading.meaning not in refuted else None)
        yield reading


def _distinct(
    readings: Iterable[Reading | None], rote: list[Meaning], refuted: list[Meaning], count: int
) -> list[Reading]:
    """Those known by rote come first. If the networks give one too, they show the order in which it is mentioned."""
    found = {meaning: Reading(meaning, 0, (), []) for meaning in rote if meaning not in refuted}
    dropped = 0
    for reading in readings:
        earlier = reading and found.get(reading.meaning)
        if reading and not earlier and reading.meaning not in refuted:
            found[reading.meaning] = reading
        elif reading and earlier and not earlier.mention:
            found[reading.meaning] = reading._replace(cost=0, taken=[], confidence=1.0, doubts=())
        else:
            dropped += bool(found)
        if len(found) >= count + len(rote) or dropped == MAX_DROPPED:
            break
    return list(found.values())

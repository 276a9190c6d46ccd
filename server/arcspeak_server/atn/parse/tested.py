"""The readings of a sentence under a grammar with tests, and whether they are sure enough to be given.

A reading that passes every test surely is right, whatever others there are. One that rests on a doubt, such as a form
that no lesson has, is right all the same if the sentence has no other likely explanation.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import exp, inf, prod
from typing import NamedTuple

from arcspeak_server.atn.choices import CLEAR, OTHERWISE, SURE, YES
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.doubts import Passed, confidence_of, doubts_of, quoted_head
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.chart import Node
from arcspeak_server.atn.parse.outlines import Outliner, Reach
from arcspeak_server.atn.parse.readings import Reading
from arcspeak_server.atn.parse.settling import Draft, Settler, Way
from arcspeak_server.atn.phrases import Phrase, frame_of
from arcspeak_server.atn.results import Failure
from arcspeak_server.atn.steps import Taken
from arcspeak_server.atn.turns import Turns, turned
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown

WINDOW = 5.0
"""A reading that costs so much more than the best is not one that anybody meant."""

THOROUGH, WIDE = 5, 40.0
"""A caller who asks for so many readings gets the unlikely ones too, within this cost."""

UNFORESEEN = 0.016
"""The weight, beside a reading's belief, of the chance that the sentence means something that no reading has."""

FAR_FETCHED = 0.01
"""A reading that the lessons allow with less belief is not even offered as a guess."""

OTHER_CASE = 6.0
"""The cost of a word in the wrong letter case, where the lessons keep two apart, as they do "Sie" and "sie"."""

_DOUBTED = 2.0
"""The further cost of each choice that the trees do not give, so that no concept's habits outweigh a test."""

_FORGIVING_EFFORT = 8_000

_MOST_FORGIVEN, _MOST_JUDGED = 6, 24
"""The outlines that are tried with failures forgiven; and the ways that are judged, beyond the readings wanted."""


class _Found(NamedTuple):
    cost: float
    way: Way
    draft: Draft
    settler: Settler
    start: tuple[Rule, Rule]


def tested_readings(
    tables: Tables, root: Node, sentence: str, count: int, explain: bool, effort: Effort
) -> list[Reading]:
    """Up to `count`, best first, with distinct meanings."""
    best: dict[Meaning, _Found] = {}
    window = WINDOW if count < THOROUGH else WIDE
    for reach in Reach:
        try:
            best = _judged(ways_of(tables, root, sentence, effort, reach, window), count, best, window, tables.turns)
        except LimitError:
            if reach is not Reach.FORGIVING and not any(_is_sure(it.way) for it in best.values()):
                raise
        if count < THOROUGH and any(_fit(it.way) >= SURE for it in best.values()):
            break
        if sum(_is_sure(it.way) for it in best.values()) >= count or (best and reach is Reach.STRICT):
            break
    ranked = sorted(best.items(), key=lambda it: it[1].cost)
    ranked = [it for it in ranked if it[1].cost < ranked[0][1].cost + (window if _is_sure(it[1].way) else WINDOW)]
    readings = []
    for (meaning, it), confidence in zip(ranked, _confidences(tables, [it for _, it in ranked]), strict=True):
        taken = [Taken(it.start[0], 0), *it.draft.taken, Taken(it.start[1], 0)] if explain else []
        mention, doubts = tuple(it.draft.mention), doubts_of(it.way.passed)
        readings.append(Reading(meaning, cost_of(-it.cost), mention, taken, confidence, doubts))
    if reach is Reach.FORGIVING and all(_fit(it.way) < FAR_FETCHED for _, it in ranked):
        return []
    return sorted(readings, key=lambda it: not _is_clear(it))[:count]


def ways_of(
    tables: Tables, root: Node, sentence: str, effort: Effort, reach: Reach, window: float = WINDOW
) -> list[_Found]:
    forgiving = reach is Reach.FORGIVING
    effort = effort.part(_FORGIVING_EFFORT) if forgiving else effort
    found: list[_Found] = []
    most = inf
    may_hold = tables.displaced is None or not tables.displaced.isdisjoint(tables.spelling.keys(sentence))
    for start, outline in Outliner(tables.choosers, effort, reach, may_hold).outlines(root)[
        : _MOST_FORGIVEN if forgiving else None
    ]:
        if outline.cost > most:
            break
        draft = Draft(outline, tables.choosers)
        if draft.is_whole and (ways := (settler := Settler(draft, tables.choosers, effort, forgiving)).ways()):
            miscased = _miscased(tables, draft, sentence)
            cost = _usual_cost(tables, draft) + OTHER_CASE * miscased
            found += [_Found(cost + way.cost, way, draft, settler, start) for way in ways]
            most = min(most, outline.cost + window + OTHER_CASE * miscased)
    return sorted(found, key=lambda it: it.cost)


def _judged(
    found: list[_Found], count: int, known: Mapping[Meaning, _Found], window: float, turns: Turns
) -> dict[Meaning, _Found]:
    """The best way for each meaning, leaving out those that fail a test. Judging stops at enough sure ones."""
    best = dict(known)
    sure: list[float] = []
    for it in found[: count + _MOST_JUDGED]:
        if sure and (len(sure) >= count or it.cost > sure[0] + window):
            break
        way = it.settler.judged(it.way)
        if all(passed.belief for passed in way.passed):
            meaning, it = (
                turned(it.draft.meaning(way.bindings), turns),
                it._replace(cost=it.cost + way.cost - it.way.cost + _DOUBTED * _doubts(way), way=way),
            )
            rival = best.get(meaning)
            if not rival or (not _is_sure(way), it.cost) < (not _is_sure(rival.way), rival.cost):
                best[meaning] = it
                sure += [it.cost] * (_is_sure(way) and not (rival and _is_sure(rival.way)))
    return best


def settled(readings: list[Reading]) -> list[Reading]:
    """Those that may be given."""
    return [reading for reading in readings if _is_clear(reading)]


def _is_clear(reading: Reading) -> bool:
    return not reading.doubts or reading.confidence >= CLEAR


def _is_sure(way: Way) -> bool:
    return all(it.belief >= SURE for it in way.passed)


def _usual_cost(tables: Tables, draft: Draft) -> float:
    weight = 0.0
    for phrase in draft.phrases:
        chooser = tables.choosers[phrase.network]
        weight += chooser.usual(phrase.concept, phrase.link.label, phrase.roles)
        for child in phrase.children if chooser.choices.fillers else ():
            weight += chooser.fits(phrase.concept, child.link, child.network)
    return -weight


def _miscased(tables: Tables, draft: Draft, sentence: str) -> int:
    """Where sentences start with a capital, the first word's tells nothing."""
    twins = tables.lexicon.case_twins
    if not twins or not any(twins.intersection(entry.keys[:1]) for entry in draft.entries):
        return 0
    tokens, position, count = tables.spelling.tokens(sentence), 0, 0
    for entry in draft.entries:
        if (position or not tables.spelling.capital) and twins.intersection(entry.keys[:1]):
            count += tokens[position].text[0].isupper() != entry.word.text[0].isupper()
        position += entry.width
    return count


def _doubts(way: Way) -> int:
    return sum(it.belief < SURE and not it.is_expected for it in way.passed)


def _fit(way: Way) -> float:
    """The chance that the sentence is how this meaning is said. It bears out any guess that the trees would make."""
    return prod(it.belief for it in way.passed if not it.is_expected)


def _oddness(tables: Tables, draft: Draft) -> float:
    """The chance that its concepts take the frames that they have here and in no lesson."""
    rows = [
        (tables.choosers[it.network].choices.frames.get(it.concept, {}), frame_of(it.roles)) for it in draft.phrases
    ]
    return exp(sum(row.get(OTHERWISE, 0) for row, frame in rows if frame not in row))


def _confidences(tables: Tables, found: list[_Found]) -> list[float]:
    """Readings that rest on the same doubts are right or wrong together, so they are not each other's rivals."""
    ways = [it[:2] for it in found]
    if len(ways) == 1 and not ways[0][1].passed:
        return [1.0]
    grounds = [_grounds(way) for _, way in ways]
    weights: dict[frozenset[object], float] = defaultdict(float)
    for ground, (cost, _) in zip(grounds, ways, strict=True):
        weights[ground] = max(weights[ground], exp(ways[0][0] - cost))
    confidences = []
    for ground, (_, way, draft, _, _) in zip(grounds, found, strict=True):
        fit = _fit(way)
        fit *= _oddness(tables, draft) if fit < SURE / 2 else 1
        share = weights[ground] / sum(weights.values())
        confidences.append(round(max(confidence_of(way.passed), share * fit / (fit + UNFORESEEN)), 6))
    return confidences


def _grounds(way: Way) -> frozenset[object]:
    """Its doubts, told apart by what they are about and by whether they are grave."""
    return frozenset(
        (check.slots, check.value, check.holders[0].registers["concept"], belief < SURE / 2)
        for check, _, belief, _ in way.passed
        if belief < SURE
    )


def why_tests_fail(tables: Tables, root: Node, sentence: str, effort: Effort) -> Failure:
    """Blames a word of the outline that comes nearest to passing."""
    blamed = []
    with suppress(LimitError):
        nearest = ways_of(tables, root, sentence, effort, Reach.FORGIVING)[:_MOST_FORGIVEN]
        for found in [it for it in nearest if it.cost < nearest[0].cost + WINDOW]:
            failed = [it for it in found.settler.judged(found.way).passed if not it.belief]
            if faults := [fault for it in failed for fault in _faults(tables, found.draft, it, sentence)]:
                fault = max(faults, key=lambda fault: (bool(fault.expected), fault.position))
                is_like = any(it[:1].lower() == sentence[fault.position].lower() for it in fault.expected)
                blamed.append((found.cost - is_like, fault))
    if blamed:
        return min(blamed, key=lambda it: it[0])[1]
    return Failure("the sentence has known words, but in forms or an order that the lessons do not allow")


def _faults(tables: Tables, draft: Draft, failed: Passed, sentence: str) -> Iterator[Failure]:
    check, decision, *_ = failed
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    words = [item.filler for _, item in draft.phrases[0].words()]
    if check.topic is Topic.ORDER:
        blamed = check.holders[2 if check.value == YES else 1]
    else:
        blamed = (phrase.kin.get(f"#{check.slots[0]}") if check.slots else None) or phrase
    if isinstance(blamed, Phrase):
        blamed = next((item.filler for _, item in blamed.words()), None)
    if blamed is None:
        return
    index = words.index(blamed)
    if not draft.entries[index].width:
        return
    tokens = tables.spelling.tokens(sentence)
    first = sum(entry.width for entry in draft.entries[:index])
    start, end = tokens[first].start, tokens[first + draft.entries[index].width - 1].end
    message = f"{shown(sentence[start:end])} cannot come at character {start + 1}"
    expected: tuple[str, ...] = ()
    if check.topic is Topic.WORD and (expected := tuple(decision.best)):
        message += f"; expected {', '.join(map(shown, expected))}"
    elif check.topic is Topic.PRESENCE and check.value != YES:
        message = f"a word such as {check.slots[0]} is missing from the phrase of {quoted_head(phrase)}"
    yield Failure(message, position=start, expected=expected)

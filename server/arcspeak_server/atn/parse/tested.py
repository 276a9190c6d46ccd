"""The readings of a sentence under a grammar with tests, and whether they are sure enough to be given.

A reading that passes every test surely is right, whatever others there are. One that rests on a doubt, such as a form
that no lesson has, is right all the same if the sentence has no other likely explanation.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import exp, inf

from arcspeak_server.atn.choices import SURE, YES
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.doubts import Passed, doubts_of, quoted_head
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.chart import Node
from arcspeak_server.atn.parse.outlines import Outliner
from arcspeak_server.atn.parse.readings import Reading
from arcspeak_server.atn.parse.settling import Draft, Way, settle
from arcspeak_server.atn.phrases import Phrase
from arcspeak_server.atn.results import Failure
from arcspeak_server.atn.steps import Taken
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown

WINDOW = 5.0
"""A reading that costs so much more than the best is not one that anybody meant."""

CLEAR = 0.9
"""The confidence that a reading with doubts needs to be given."""

UNFORESEEN = 0.005
"""The weight, beside a reading's belief, of the chance that the sentence means something that no reading has."""

OTHER_CASE = 6.0
"""The cost of a word in the wrong letter case, where the lessons keep two apart, as they do "Sie" and "sie"."""

_MOST_EXPLAINED = 4
"""Outlines tried in search of the one that fails the fewest tests."""


def tested_readings(
    tables: Tables, root: Node, sentence: str, count: int, explain: bool, effort: Effort
) -> list[Reading]:
    """Up to `count`, best first, with distinct meanings."""
    found: list[tuple[float, Draft, Way, list[Taken]]] = []
    reach = inf
    for (push, pop), outline in Outliner(tables.choosers, effort).outlines(root):
        if outline.cost > reach:
            break
        draft = Draft(outline, tables.choosers)
        if draft.is_whole and (ways := settle(draft, tables.choosers, effort)):
            cost = _usual_cost(tables, draft) + OTHER_CASE * _miscased(tables, draft, sentence)
            taken = [Taken(push, 0), *draft.taken, Taken(pop, 0)] if explain else []
            found += [(cost + way.cost, draft, way, taken) for way in ways]
            doubt = sum(1 - it.belief for it in ways[0].passed) + _miscased(tables, draft, sentence)
            reach = min(reach, outline.cost + WINDOW + 2 + 3 * doubt)
    found.sort(key=lambda it: it[0])
    best: dict[Meaning, tuple[float, Draft, Way, list[Taken]]] = {}
    for entry in found:
        if entry[0] < found[0][0] + WINDOW:
            meaning = entry[1].meaning(entry[2].bindings)
            if meaning not in best or (_is_sure(entry[2]) and not _is_sure(best[meaning][2])):
                best[meaning] = entry
    confidences = _confidences([(cost, way) for cost, _, way, _ in best.values()])
    readings = [
        Reading(meaning, cost_of(-cost), tuple(draft.mention), taken, confidence, doubts_of(way.passed))
        for (meaning, (cost, draft, way, taken)), confidence in zip(best.items(), confidences, strict=True)
    ]
    return sorted(readings, key=lambda it: not _is_clear(it))[:count]


def settled(readings: list[Reading]) -> list[Reading]:
    """Those that may be given."""
    return [reading for reading in readings if _is_clear(reading)]


def _is_clear(reading: Reading) -> bool:
    return not reading.doubts or reading.confidence >= CLEAR


def _is_sure(way: Way) -> bool:
    return all(it.belief >= SURE for it in way.passed)


def _usual_cost(tables: Tables, draft: Draft) -> float:
    return -sum(tables.choosers[it.network].usual(it.concept, it.link.label, it.roles) for it in draft.phrases)


def _miscased(tables: Tables, draft: Draft, sentence: str) -> int:
    """The first word's capital tells nothing."""
    twins = tables.lexicon.case_twins
    if not twins or not any(entry.keys[0] in twins for entry in draft.entries[1:]):
        return 0
    tokens, position, count = tables.spelling.tokens(sentence), 0, 0
    for entry in draft.entries:
        if position and entry.keys[0] in twins:
            count += tokens[position].text[0].isupper() != entry.word.text[0].isupper()
        position += entry.width
    return count


def _confidences(ways: list[tuple[float, Way]]) -> list[float]:
    """Readings that rest on the same doubts are right or wrong together, so they are not each other's rivals."""
    if len(ways) == 1 and not ways[0][1].passed:
        return [1.0]
    grounds = [_grounds(way) for _, way in ways]
    weights: dict[frozenset[object], float] = defaultdict(float)
    for ground, (cost, _) in zip(grounds, ways, strict=True):
        weights[ground] = max(weights[ground], exp(ways[0][0] - cost))
    confidences = []
    for ground, (_, way) in zip(grounds, ways, strict=True):
        belief = 1.0
        for it in way.passed:
            belief *= it.belief
        share = weights[ground] / sum(weights.values())
        confidences.append(round(max(belief, share * belief / (belief + UNFORESEEN)), 6))
    return confidences


def _grounds(way: Way) -> frozenset[object]:
    """Its doubts, told apart by what they are about and by whether they are grave."""
    return frozenset(
        (check.slots, check.value, check.holders[0].registers["concept"], belief < SURE / 2)
        for check, _, belief in way.passed
        if belief < SURE
    )


def why_tests_fail(tables: Tables, root: Node, sentence: str, effort: Effort) -> Failure:
    """Blames a word of the outline that comes nearest to passing."""
    tries = []
    for _, outline in Outliner(tables.choosers, effort, forgiving=True).outlines(root)[:_MOST_EXPLAINED]:
        draft = Draft(outline, tables.choosers)
        if draft.is_whole and (ways := settle(draft, tables.choosers, effort, forgiving=True)):
            tries.append((_usual_cost(tables, draft) + ways[0].cost, draft, ways[0]))
    if tries:
        _, draft, way = min(tries, key=lambda it: it[0])
        faults = [fault for it in way.passed if not it.belief for fault in _faults(tables, draft, it, sentence)]
        if faults:
            return max(faults, key=lambda fault: (bool(fault.expected), fault.position))
    return Failure("the sentence follows the grammar, but has no well-formed meaning")


def _faults(tables: Tables, draft: Draft, failed: Passed, sentence: str) -> Iterator[Failure]:
    check, decision, _ = failed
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

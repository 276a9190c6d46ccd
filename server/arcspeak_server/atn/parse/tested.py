"""The readings of a sentence under a grammar with tests, and whether they are sure enough to be given.

A reading that passes every test surely is right, whatever others there are. One that rests on a doubt, such as a form
that no lesson has, is right all the same if the sentence has no other likely explanation.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from math import exp, inf, prod
from operator import attrgetter

from arcspeak_server.atn.choices import OTHERWISE, SURE, YES
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.doubts import Passed, confidence_of, doubts_of, quoted_head
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.chart import Chart, Node
from arcspeak_server.atn.parse.drafts import Draft
from arcspeak_server.atn.parse.outlines import Outliner
from arcspeak_server.atn.parse.readings import Reading
from arcspeak_server.atn.parse.settling import Settler, Way
from arcspeak_server.atn.phrases import Phrase, dissolve, frame_of
from arcspeak_server.atn.results import Failure
from arcspeak_server.atn.steps import Taken
from arcspeak_server.atn.turns import turned
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.literals import shown

WINDOW = 5.0
"""A reading that costs so much more than the best is not one that anybody meant."""

THOROUGH, WIDE = 5, 40.0
"""A caller who asks for so many readings gets the unlikely ones too, within this cost."""

UNFORESEEN = 0.016
"""The weight, beside a reading's belief, of the chance that the sentence means something that no reading has."""

CLEAR = 0.9
"""The confidence that a reading with doubts needs to be given."""

FAR_FETCHED = 0.01
"""A reading that the lessons allow with less belief is not even offered as a guess."""

OTHER_CASE = 6.0
"""The cost of a word in the wrong letter case, where the lessons keep two apart, as they do "Sie" and "sie"."""

_DOUBTED = 2.0
"""The further cost of each choice that the trees do not give, so that no concept's habits outweigh a test."""

_FORGIVING_EFFORT = 8_000

_MOST_FORGIVEN, _MOST_JUDGED = 6, 24
"""The outlines that are tried with failures forgiven; and the ways that are judged, beyond the readings wanted."""


class Reach(IntEnum):
    """How far a search goes. Each is tried only if the one before finds no sure reading."""

    USUAL = 0
    """Each concept keeps to the roles and the frames that lessons give it."""
    STRICT = 1
    FORGIVING = 2
    """A test may be failed, since the phrase may turn out to be one that no lesson is like."""


class Found:
    """A way to settle a draft, with its whole cost, and the start network's push and pop."""

    __slots__ = ("cost", "draft", "settler", "start", "way")

    def __init__(self, cost: float, way: Way, draft: Draft, settler: Settler, start: tuple[Rule, Rule]) -> None:
        self.cost, self.way, self.draft, self.settler, self.start = cost, way, draft, settler, start


_Best = list[tuple[Meaning, Found]]
"""Distinct meanings, each with its best way."""

_cost = attrgetter("cost")


class ReadingSearch:
    """The search for one sentence's readings."""

    def __init__(self, tables: Tables, sentence: str, keys: list[str], columns: list[Column], effort: Effort) -> None:
        self._tables, self._sentence, self._keys, self._columns, self._effort = tables, sentence, keys, columns, effort
        self._may_hold = tables.displaced is None or not tables.displaced.isdisjoint(keys)
        self._phrases: list[Phrase] = []
        self._unsifted: tuple[Node, int] | None = None
        self._forgiven: dict[float, list[Found]] = {}

    def unsifted(self) -> tuple[Node, int]:
        """The forest by the arcs alone, and the position that they reach: -1 if they allow too much to be searched."""
        if self._unsifted is None:
            chart = Chart(self._sentence, self._keys, self._columns, self._tables.spelling, self._effort)
            try:
                self._unsifted = chart.parse(self._tables.configurations.start), chart.reached
            except LimitError:
                self._unsifted = [], -1
        return self._unsifted

    def readings(self, count: int, explain: bool) -> list[Reading]:
        """Up to `count`, best first, with distinct meanings."""
        best: _Best = []
        window = WINDOW if count < THOROUGH else WIDE
        for reach in Reach.USUAL, Reach.STRICT:
            try:
                best = self._judged(self.ways(reach, window), count, best, window)
            except LimitError:
                if not any(_is_sure(it.way) for _, it in best):
                    raise
            if count < THOROUGH and any(_fit(it.way) >= SURE for _, it in best):
                break
            if sum(_is_sure(it.way) for _, it in best) >= count:
                break
        is_forgiven = not best and bool(self.unsifted()[0])
        if is_forgiven:
            with suppress(LimitError):
                best = self._judged(self.ways(Reach.FORGIVING, window), count, best, window)
        if len(best) > 1:
            best = [it for it in best if not any(_makes_up(it, other) for other in best)]
            best.sort(key=lambda it: it[1].cost)
            best = [it for it in best if it[1].cost < best[0][1].cost + (window if _is_sure(it[1].way) else WINDOW)]
        if is_forgiven and all(_fit(it.way) < FAR_FETCHED for _, it in best):
            return []
        readings = []
        for (meaning, it), confidence in zip(best, _confidences(self._tables, [it for _, it in best]), strict=True):
            taken = [Taken(it.start[0], 0), *it.draft.taken(), Taken(it.start[1], 0)] if explain else []
            mention, doubts = tuple(it.draft.mention), doubts_of(it.way.fix().passed) if it.way.passed else ()
            readings.append(Reading(meaning, cost_of(-it.cost), mention, taken, confidence, doubts))
        if readings:
            dissolve(self._phrases)
        return sorted(readings, key=lambda it: not _is_clear(it))[:count] if len(readings) > 1 else readings

    def ways(self, reach: Reach, window: float) -> list[Found]:
        """Best first."""
        if reach is not Reach.FORGIVING:
            tables = self._tables
            sieve, start = tables.sieve(reach is Reach.USUAL, self._may_hold)
            columns = [it.sifted.get(sieve) or tables.columns.sifted(it, sieve) for it in self._columns]
            root = Chart(self._sentence, self._keys, columns, tables.spelling, self._effort).parse(start)
            return self._settled(root, self._effort, False, window)
        if window not in self._forgiven:
            root, self._forgiven[window] = self.unsifted()[0], []
            self._forgiven[window] = self._settled(root, self._effort.part(_FORGIVING_EFFORT), True, window)
        return self._forgiven[window]

    def _settled(self, root: Node, effort: Effort, forgiving: bool, window: float) -> list[Found]:
        tables, choosers = self._tables, self._tables.choosers
        found: list[Found] = []
        most = inf
        outlines = Outliner(choosers, effort, forgiving, self._may_hold).outlines(root)
        for start, outline in outlines[:_MOST_FORGIVEN] if forgiving else outlines:
            if outline.cost > most:
                break
            draft, settler = Draft(outline, choosers), Settler(choosers, effort, forgiving)
            self._phrases += draft.phrases
            if draft.is_whole and (ways := settler.settle(draft)):
                miscased = _miscased(tables, draft, self._sentence)
                cost = _usual_cost(tables, draft) + OTHER_CASE * miscased
                found += [Found(cost + way.cost, way, draft, settler, start) for way in ways]
                most = min(most, outline.cost + window + OTHER_CASE * miscased)
        return sorted(found, key=_cost)

    def _judged(self, found: list[Found], count: int, known: _Best, window: float) -> _Best:
        """With the ways that fail no test. Judging stops at enough sure ones."""
        best = known.copy()
        sure: list[float] = []
        for it in found[: count + _MOST_JUDGED]:
            if sure and (len(sure) >= count or it.cost > sure[0] + window):
                break
            it.settler.spend_on_judging()
            way = it.settler.judged(it.way)
            if not all(passed.belief for passed in way.passed):
                continue
            meaning = turned(it.draft.meaning(way.bindings), self._tables.turns)
            cost = it.cost + way.cost - it.way.cost + _DOUBTED * _doubts(way)
            at = next((at for at, (other, _) in enumerate(best) if other == meaning), len(best))
            rival = best[at][1] if at < len(best) else None
            if not rival or (not _is_sure(way), cost) < (not _is_sure(rival.way), rival.cost):
                best[at : at + 1] = [
                    (best[at][0] if rival else meaning, Found(cost, way, it.draft, it.settler, it.start))
                ]
                sure += [cost] * (_is_sure(way) and not (rival and _is_sure(rival.way)))
        return best

    def why_tests_fail(self) -> Failure:
        """Blames a word of the outline that comes nearest to passing."""
        blamed, sentence = [], self._sentence
        with suppress(LimitError):
            nearest = self.ways(Reach.FORGIVING, WINDOW)[:_MOST_FORGIVEN]
            for found in [it for it in nearest if it.cost < nearest[0].cost + WINDOW]:
                failed = [it for it in found.settler.judged(found.way).passed if not it.belief]
                if faults := [fault for it in failed for fault in _faults(self._tables, found.draft, it, sentence)]:
                    fault = max(faults, key=lambda fault: (bool(fault.expected), fault.position))
                    is_like = any(it[:1].lower() == sentence[fault.position].lower() for it in fault.expected)
                    blamed.append((found.cost - is_like, fault))
        if blamed:
            return min(blamed, key=lambda it: it[0])[1]
        return Failure("the sentence has known words, but in forms or an order that the lessons do not allow")


def settled(readings: list[Reading]) -> list[Reading]:
    """Those that may be given."""
    return [reading for reading in readings if _is_clear(reading)]


def _is_clear(reading: Reading) -> bool:
    return not reading.doubts or reading.confidence >= CLEAR


def _is_sure(way: Way) -> bool:
    return all(it.belief >= SURE for it in way.passed)


def _makes_up(reading: tuple[Meaning, Found], rival: tuple[Meaning, Found]) -> bool:
    """Whether it is in doubt, and only adds values to a rival that is not."""
    (meaning, own), (other, found) = reading, rival
    if own.draft is not found.draft or not set(other.attributes) < set(meaning.attributes):
        return False
    return confidence_of(own.way.passed) < SURE <= confidence_of(found.way.passed)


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


def _confidences(tables: Tables, found: list[Found]) -> list[float]:
    """Readings that rest on the same doubts are right or wrong together, so they are not each other's rivals."""
    if len(found) == 1 and not found[0].way.passed:
        return [1.0]
    grounds = [_grounds(it.way) for it in found]
    weights: dict[frozenset[object], float] = defaultdict(float)
    for ground, it in zip(grounds, found, strict=True):
        weights[ground] = max(weights[ground], exp(found[0].cost - it.cost))
    confidences = []
    for ground, it in zip(grounds, found, strict=True):
        way, draft = it.way, it.draft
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


def _faults(tables: Tables, draft: Draft, failed: Passed, sentence: str) -> Iterator[Failure]:
    check, decision, *_ = failed
    phrase = check.holders[0]
    assert isinstance(phrase, Phrase)
    if check.topic is Topic.ORDER:
        blamed = check.holders[2 if check.value == YES else 1]
    else:
        blamed = (phrase.kin.get(f"#{check.slots[0]}") if check.slots else None) or phrase
    if isinstance(blamed, Phrase):
        blamed = next((item.filler for _, item in blamed.words()), None)
    if blamed is None:
        return
    index = draft.words.index(blamed)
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

"""Chooses the offers for a half-typed sentence, and proves each with a witness."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from arcspeak_server.atn.choices import SURE
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.complete import registers
from arcspeak_server.atn.complete.openings import UNWRITTEN, Ending, Latitude, Opening, samples_of
from arcspeak_server.atn.complete.prefixes import NamedEntry, Typed
from arcspeak_server.atn.complete.tested import Stacks
from arcspeak_server.atn.concord import START
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.generate.fluency import precedents_of
from arcspeak_server.atn.networks import Atn, Word
from arcspeak_server.atn.parse.naming import WEIGHT, Naming
from arcspeak_server.atn.parse.parser import meaning_of
from arcspeak_server.atn.unsettled import has_schema_types
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning
from arcspeak_server.text.tokens import FULL_STOPS

MAX_PREFIX = 100
"""Tokens."""

_WITNESSES = 8
"""The sentences that are parsed for one offer before it is given up."""

_HOPES = 10
"""In a grammar with tests, a text is taken to lead nowhere if the likeliest so many words after it do."""

_PARSE_STEPS = 20
"""The effort that each token of a witness is counted as."""

_UNSURE = 0.3
"""In a grammar with tests, the belief that a loose offer needs in each choice."""

_NAME, _ROTE = 100.0, 200.0
"""Costs that put names after the words of the networks, and the rest of a lesson known by rote after those."""


class Offer(NamedTuple):
    sentence: str
    """The prefix, carried on to the end of a word or a fixed phrase."""
    text: str
    """Its end, from the start of the word that was being typed."""


class OpenSlot(NamedTuple):
    kind: str
    """`number` or `text`."""
    key: str


class Completion(NamedTuple):
    offers: tuple[Offer, ...]
    open_values: tuple[OpenSlot, ...]
    is_whole: bool
    has_more: bool = False
    """Whether there may be offers that the limit on their number or on effort left out."""


class _Candidate(NamedTuple):
    cost: float
    opening: Opening | None = None
    entry: Entry | None = None
    ending: Ending | None = None
    """With no opening: the rest of a lesson, or else None if its ending is yet to be looked for."""


def complete(atn: Atn, prefix: str, *, limit: int = 10, check: Check | None = None) -> Completion:
    """Up to `limit` offers, best first. Each can be carried on to a sentence that Understand accepts."""
    return Completer(atn, prefix, Effort("completing the sentence", check)).completion(limit)


class Completer:
    def __init__(self, atn: Atn, prefix: str, effort: Effort) -> None:
        self._atn, self._tables, self._effort = atn, tables_of(atn), effort
        self._typed = Typed(prefix, atn.spelling, MAX_PREFIX)
        self._stacks: dict[Latitude, Stacks] = {}
        self._openings: dict[tuple[int, Latitude], list[Opening]] = {}
        self._served: dict[Opening | None, Ending] = {}
        self._tried: dict[str, Meaning | None] = {}
        self._named: dict[Hashable, tuple[Meaning, str]] = {}
        """By the likeness of a name, the meaning of a witness with such a name, and that name's value."""
        self._starts = [it for it in range(len(self._typed.keys) + 1) if self._may_start(it)]

    def completion(self, limit: int) -> Completion:
        is_whole, offers = self.is_whole(), list[Offer]()
        for latitude in self._latitudes():
            slots = tuple(self.open_slots(latitude))
            try:
                for offer in islice(self.offers(latitude, limit + 1), limit + 1):
                    offers += [offer]
            except LimitError:
                if not offers:
                    raise
                return Completion(tuple(offers), slots, is_whole, True)
            if offers or slots or is_whole:
                break
        return Completion(tuple(offers[:limit]), slots, is_whole, len(offers) > limit)

    def is_whole(self) -> bool:
        return bool(self._typed.keys) and self._meaning(self._typed.text) is not None

    def can_go_on(self) -> bool:
        """Whether the text is a sentence or the beginning of one."""
        most = _HOPES if self._atn.choices else None
        return self.is_whole() or any(
            any(chain(self.offers(it, 2, most), self.open_slots(it))) for it in self._latitudes()
        )

    def _latitudes(self) -> list[Latitude]:
        """Each is tried if those before it offer nothing. Offers keep to the lessons' patterns while the text does."""
        if len(self._tables.starts) == 1:
            return [Latitude.SPOKEN, Latitude.LOOSE]
        count = len(self._typed.keys)
        follows = bool(self._attempt(count, Latitude.SPOKEN)) or any(
            self._typed.carried_on(start, entry)
            for start in self._starts
            for opening in self._attempt(start, Latitude.SPOKEN)
            for entry in self._entries(opening.rule, start)
        )
        if not follows and self._typed.keys[-1:] and self._typed.keys[-1] in FULL_STOPS and self.is_whole():
            return [Latitude.SPOKEN]
        return list(Latitude)[not follows :]

    def open_slots(self, latitude: Latitude) -> Iterator[OpenSlot]:
        found: dict[OpenSlot, list[tuple[str, _Candidate]]] = defaultdict(list)
        typed, position = self._typed, len(self._typed.keys)
        for opening in self._openings_at(position, latitude):
            if (value := opening.rule.arc.open_value) and opening.latitude <= latitude:
                slot = OpenSlot("text" if value.kind == "text" else "number", self._tables.places.key_of(opening.rule))
                for entry in self._tables.store.by_key(
                    ("samples", opening.rule), samples_of, value, self._atn.spelling
                ):
                    if opening.admits(entry) is not None:
                        found[slot].append((typed.followed_by(entry.word.text), _Candidate(0, opening, entry)))
        for slot in sorted(found):
            if any(self._is_proved(sentence, [candidate]) for sentence, candidate in found[slot][:6]):
                yield slot

    def offers(self, latitude: Latitude, names: int, most: int | None = None) -> Iterator[Offer]:
        """It considers so many `names` of each key. A phrase is left out if its beginning is offered."""
        found: dict[str, list[_Candidate]] = defaultdict(list)
        spellings: dict[str, str] = {}
        for sentence, candidate in self._candidates(latitude, names):
            found[spellings.setdefault(sentence.casefold(), sentence)].append(candidate)
        proved: dict[str, bool] = {}

        def is_proved(sentence: str) -> bool:
            if sentence not in proved:
                candidates = sorted(found[sentence], key=lambda it: it.cost)
                if self._is_own(sentence):
                    key = "offer", latitude, sentence
                    proved[sentence] = self._tables.store.by_key(key, self._is_proved, sentence, candidates)
                else:
                    proved[sentence] = self._is_like_another(candidates[0]) or self._is_proved(sentence, candidates)
            return proved[sentence]

        given: set[str] = set()
        costs = {sentence: min(it.cost for it in own) for sentence, own in found.items()}
        for sentence in sorted(found, key=lambda it: (not self._typed.is_finished_by(it), costs[it], it))[:most]:
            cuts = [at for at in range(len(self._typed.text) + 1, len(sentence)) if sentence[at] == " "]
            shorter = [sentence[:at] for at in cuts if max(costs.get(sentence[:at], inf), costs[sentence]) < _NAME / 2]
            if costs[sentence] >= _ROTE and any(it.startswith(sentence + " ") for it in given):
                continue
            if (chosen := next(filter(is_proved, [*shorter, sentence]), None)) and chosen not in given:
                given.add(chosen)
                yield Offer(chosen, self._typed.end_of(chosen))

    def _candidates(self, latitude: Latitude, names: int) -> Iterator[tuple[str, _Candidate]]:
        typed = self._typed
        for start in self._starts:
            written: dict[Rule, list[tuple[Entry, list[tuple[str, bool]]]]] = {}
            for opening in self._openings_at(start, latitude):
                if opening.rule not in written:
                    carried = [(it, typed.carried_on(start, it)) for it in self._entries(opening.rule, start)]
                    written[opening.rule] = [it for it in carried if it[1]]
                words = [(*it, 0.0) for it in written[opening.rule] if self._is_shown(opening, it[0], start, latitude)]
                words += [(it, typed.carried_on(start, it), cost) for it, cost in self._names(opening, start, names)]
                for entry, sentences, extra in words:
                    if sentences and (cost := opening.admits(entry)) is not None:
                        for sentence, is_contracted in sentences:
                            how = (None, None) if is_contracted else (opening, entry)
                            yield sentence, _Candidate(opening.cost + cost + extra, how[0], how[1])
        lessons = self._tables.store.by_key("whole lessons", _whole_lessons, self._atn)
        for lesson in typed.begun(lessons):
            if step := typed.towards(lesson):
                yield step[0], _Candidate(_ROTE, ending=(step[1],))

    def _entries(self, rule: Rule, start: int) -> list[Entry]:
        """An arc's words, or at least those that agree with the token at which they would start."""
        typed, words = self._typed, rule.words
        if words is None:
            return []
        if start < typed.whole_tokens:
            return [it for bit, it in self._tables.lexicon.beginning.get(typed.keys[start], []) if bit == words.bit]
        part = typed.part if start < len(typed.keys) and not self._atn.spelling.contractions else ""
        return [it for it in words.entries if it.keys and it.keys[0].startswith(part)]

    def _is_shown(self, opening: Opening, entry: Entry, start: int, latitude: Latitude) -> bool:
        """Beside the words that are spoken go those that lessons have after the same token."""
        word = entry.word
        if latitude is Latitude.LOOSE:
            return True
        if opening.latitude is Latitude.SPOKEN:
            return word.spoken and not word.doubt
        pair = self._typed.keys[start - 1] if start else START, entry.keys[0]
        return not word.guessed and (latitude is Latitude.FREE or pair in precedents_of(self._atn).pairs)

    def _may_start(self, start: int) -> bool:
        """Whether a word that starts at this token could be the one that is being typed."""
        typed, tables = self._typed, self._tables
        if start >= typed.whole_tokens:
            return True
        words = tables.lexicon.beginning.get(typed.keys[start], ())
        return any(typed.carried_on(start, entry) for _, entry in words) or any(
            directory.may_begin(typed.keys[start : typed.whole_tokens]) for directory in tables.directories
        )

    def _names(self, opening: Opening, start: int, most: int) -> Iterator[tuple[Entry, float]]:
        spelling, rule = self._atn.spelling, opening.rule
        bit = rule.words.bit if rule.words else 0
        for rank, directory in enumerate(self._tables.directories):
            for key in directory.keys:
                place = directory.places.of(key)
                if not place or not (rule in place.copies or rule.words in place.read):
                    continue
                listings = chain.from_iterable([directory.beginning(key, *it) for it in self._typed.rests(start)])
                for name, text, model in islice(
                    filter(lambda it: not it.model or it.model[0] == bit, listings), most + 1
                ):
                    word = (
                        model[1] if model else Word(text, name.value, dict(place.registers).get(bit, ()), weight=WEIGHT)
                    )
                    yield NamedEntry(word, spelling.word_keys(text), text), _NAME + rank

    def _columns(self, keys: list[str]) -> list[Column]:
        return Naming(self._tables, keys).columns[:-1]

    def _openings_at(self, position: int, latitude: Latitude) -> list[Opening]:
        """Names are only read freely, and so are the wordings that Speak does not use."""
        if self._atn.choices:
            return self._attempt(position, latitude)
        widest = max(latitude, Latitude.FREE) if self._tables.directories or self._atn.outlines else latitude
        found = [it for attempt in list(Latitude)[: widest + 1] for it in self._attempt(position, attempt)]
        return [it for it in found if it.latitude <= widest]

    def _stacks_for(self, latitude: Latitude) -> Stacks:
        if latitude not in self._stacks:
            text, keys, least = self._typed.unended, self._typed.keys, SURE if latitude is Latitude.SPOKEN else _UNSURE
            self._stacks[latitude] = Stacks(self._tables, text, keys, self._columns(keys), self._effort, least)
        return self._stacks[latitude]

    def _attempt(self, position: int, attempt: Latitude) -> list[Opening]:
        if (position, attempt) not in self._openings:
            keys, found = self._typed.keys[:position], list[Opening]()
            if self._atn.choices:
                found += self._stacks_for(attempt).openings(position)
            else:
                found += registers.openings(
                    self._tables, self._typed.unended, keys, self._columns(keys), self._effort, attempt
                )
            self._openings[position, attempt] = found
        return self._openings[position, attempt]

    def _is_proved(self, sentence: str, candidates: list[_Candidate]) -> bool:
        endings = _in_turn([self._endings(sentence, it) for it in candidates[:_WITNESSES]])
        opening = candidates[0].opening
        if self._atn.choices and opening and opening in self._served:  # far quicker to try than to find another
            endings = chain([self._served[opening]], endings)
        for ending in islice(_distinct(endings), _WITNESSES):
            if ending is not None and not any(UNWRITTEN in it for it in ending):
                if (meaning := self._meaning(self._typed.ended(sentence, ending))) is None:
                    continue
                if (entry := candidates[0].entry) and (likeness := self._likeness(candidates[0])):
                    self._named[likeness] = meaning, entry.meaning
            self._served[opening] = ending or ()
            return True
        return False

    def _likeness(self, candidate: _Candidate) -> Hashable:
        """Equal for names that the parser tells apart only by their values; None for any other word."""
        tables, opening, entry = self._tables, candidate.opening, candidate.entry
        if not (opening and isinstance(entry, NamedEntry)) or self._atn.refuted or tables.barred:
            return None
        value = opening.rule.arc.open_value
        within = sum(len(listings) for it in tables.directories for _, _, listings in it.within(entry.keys))
        if within != 1 or not tables.lexicon.vocabulary.isdisjoint(entry.keys) or (value and value.traits):
            return None
        categories = tuple([tables.lexicon.category(key) for key in entry.keys])
        return (
            opening,
            entry.word.registers,
            entry.name.islower(),
            categories,
            entry.word if self._atn.choices else None,
        )

    def _is_like_another(self, candidate: _Candidate) -> bool:
        """Whether the witness of another name serves, with this one's value."""
        if candidate.entry is None or (known := self._named.get(self._likeness(candidate))) is None:
            return False
        (meaning, other), own = known, candidate.entry.meaning
        attributes = tuple([(node, role, own if it == other else it) for node, role, it in meaning.attributes])
        return has_schema_types(self._atn, Meaning(meaning.concepts, meaning.edges, attributes))

    def _endings(self, sentence: str, candidate: _Candidate) -> Iterator[Ending | None]:
        """None stands for one that has been tried."""
        if candidate.opening and candidate.entry:
            yield from candidate.opening.endings(candidate.entry)
        elif candidate.ending is not None:
            yield candidate.ending
        elif Completer(self._atn, sentence + " ", self._effort).can_go_on():
            yield None

    def _meaning(self, sentence: str) -> Meaning | None:
        if sentence not in self._tried:
            self._effort.spend(_PARSE_STEPS * (1 + sentence.count(" ")))
            self._tried[sentence] = (
                self._tables.store.by_key(("witness", sentence), meaning_of, self._atn, sentence)
                if self._is_own(sentence)
                else meaning_of(self._atn, sentence)
            )
        return self._tried[sentence]

    def _is_own(self, text: str) -> bool:
        """Whether it has only the grammar's own words. What is found of such a text is kept for the next keystroke."""
        tables = self._tables
        is_known = tables.lexicon.vocabulary.issuperset(self._atn.spelling.keys(text))
        return is_known and not any(it.is_for_a_call for it in tables.directories)


def _in_turn(sources: list[Iterator[Ending | None]]) -> Iterator[Ending | None]:
    while sources:
        source = sources.pop(0)
        for item in islice(source, 1):
            sources.append(source)
            yield item


def _distinct(endings: Iterator[Ending | None]) -> Iterator[Ending | None]:
    seen = set()
    for ending in endings:
        if ending not in seen:
            seen.add(ending)
            yield ending


def _whole_lessons(atn: Atn) -> list[tuple[str, str]]:
    """The sentences that are said whether or not the networks would, in the order of their tokens."""
    sentences = {*(it.sentence for it in atn.rote), *atn.taught.values()}
    return sorted((" ".join(atn.spelling.keys(it)), it) for it in sentences)

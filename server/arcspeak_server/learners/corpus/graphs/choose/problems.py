"""The choices that one network's phrases show, each as a table of cases to learn a test from.

They form a chain, in the order in which the generator decides: where a phrase is placed, which slots it has, how they
are ordered, and which word fills each. A later choice may ask about an earlier one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arcspeak_server.atn.choices import CONCEPT, LINK, NO, YES, Register
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.phrases import (
    FULL_STOP,
    HEAD,
    IN_PLACE,
    LED,
    MODIFIER,
    PARENT,
    UNSAID,
    Holder,
    Phrase,
    order_register,
)
from arcspeak_server.learners.corpus.graphs.choose.endings import Outcomes, inflected
from arcspeak_server.learners.corpus.graphs.choose.staging import Staged
from arcspeak_server.learners.corpus.graphs.choose.views import (
    child_view,
    is_wording,
    meaning_views,
    word_view,
    wording,
)
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, tabulated
from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


class Problem(NamedTuple):
    network: str
    topic: Topic
    slots: tuple[str, ...]
    cases: Cases
    outcomes: tuple[Outcome, ...]
    key: Register | None = None


def _plain(values: Sequence[str]) -> tuple[Outcome, ...]:
    kinds = {value: Outcome("", value, (value,)) for value in set(values)}
    return tuple(map(kinds.__getitem__, values))


class Problems:
    def __init__(
        self,
        network: str,
        phrases: Sequence[Staged],
        roving: frozenset[str],
        stops: Sequence[bool | None],
        heads: Outcomes,
    ) -> None:
        """`stops` says of each lesson whether it ends in a full stop; None if it ends in another mark.

        `heads` are the forms of all networks, since an adjective's are the same before a noun as after "is".
        """
        self._network, self._staged, self._stops, self._heads = network, phrases, stops, heads
        self._phrases = [it.phrase for it in phrases]
        self.meanings = tabulated(meaning_views(self._phrases, roving))
        self._wordings = tabulated([wording(phrase) for phrase in self._phrases])
        self._said = [row for row, phrase in enumerate(self._phrases) if phrase.items]

    def of_wording(self) -> list[Problem]:
        return list(map(_without_mirrors, [*self._placing(), *self._presence(), *self._order(), *self._words()]))

    def of_attributes(self) -> list[Problem]:
        return list(map(_without_mirrors, self._attributes()))

    def _problem(self, topic: Topic, slots: tuple[str, ...], cases: Cases, values: Sequence[str]) -> Problem:
        return Problem(self._network, topic, slots, cases, _plain(values))

    def _uncopied(self) -> list[str]:
        """The roles that some phrase has without spelling out their value, commonest first."""
        roles = Counter(
            name[1:]
            for it in self._phrases
            for name in it.registers
            if name[0] == ":" and f"says ={name[1:]}" not in it.registers
        )
        return sorted(roles, key=lambda role: (-roles[role], role))

    def _attributes(self) -> Iterator[Problem]:
        earlier = {Register((PARENT,), "concept")}
        for role in self._uncopied():
            rows = [row for row, it in enumerate(self._phrases) if f"says ={role}" not in it.registers]
            cases = self.meanings.only(
                lambda it: it in earlier or not (it.route or it.name.startswith((":", "placing")))
            )
            yield self._problem(
                Topic.ATTRIBUTE, (role,), cases.rows(rows), self.meanings.rows(rows).column(Register((), f":{role}"))
            )
            earlier.add(Register((), f":{role}"))

    def _placing(self) -> Iterator[Problem]:
        rows = [row for row, phrase in enumerate(self._phrases) if phrase.parent]
        placings = [self._phrases[row].registers.get("placing", IN_PLACE) for row in rows]
        holds = bool(set(placings) - {IN_PLACE, UNSAID})

        def is_known_in_time(register: Register) -> bool:
            early = register.route in ((), (PARENT,)) and (
                register.name in ("concept", "link") or register.name[0] == ":"
            )
            return early or (not holds and register.name != "placing")

        if any(placings):
            yield self._problem(Topic.PLACING, (), self.meanings.only(is_known_in_time).rows(rows), placings)

    def _presence(self) -> Iterator[Problem]:
        counts = Counter(
            name[5:] for it in self._phrases for name in it.registers if is_wording(name) and " < " not in name
        )
        earlier, uncopied = {Register((), f"says {LED}")}, self._uncopied()
        for slot in sorted(counts.keys() - {LED}, key=lambda it: (it != HEAD, -counts[it], it)):
            rows = self._said
            if slot[0] == "=" and slot[1:] not in uncopied:
                rows = [row for row in rows if f":{slot[1:]}" in self._phrases[row].registers]
            if not rows:
                continue
            register = Register((), f"says {slot}")
            cases = self.meanings.beside(self._wordings.only(earlier.__contains__)).rows(rows)
            yield self._problem(Topic.PRESENCE, (slot,), cases, self._wordings.rows(rows).column(register))
            earlier.add(register)
        tops = {row: self._stops[it.lesson] for row, it in enumerate(self._staged) if not it.phrase.parent}
        tops = {row: stop for row, stop in tops.items() if stop is not None}
        if len(set(tops.values())) > 1:
            yield self._problem(
                Topic.PRESENCE,
                (FULL_STOP,),
                self.meanings.rows(list(tops)),
                [YES if it else NO for it in tops.values()],
            )

    def _order(self) -> Iterator[Problem]:
        """The pairs that are met most often come first."""
        pairs: dict[tuple[str, str], list[tuple[int, Holder, Holder, str]]] = defaultdict(list)
        for row, phrase in enumerate(self._phrases):
            for (slot, one), (later, other) in combinations(phrase.items, 2):
                if slot <= later:
                    pairs[slot, later].append((row, one, other, YES))
                if later <= slot:
                    pairs[later, slot].append((row, other, one, NO))
        plural = {MODIFIER, *(one for one, other in pairs if one == other)}
        varying: set[Register] = set()
        for pair in sorted(pairs, key=lambda it: (-len(pairs[it]), it)):
            rows, firsts, seconds, values = zip(*pairs[pair], strict=True)
            wordings = self._wordings.only(lambda it: it in varying or it.name.startswith("says "))
            cases = self.meanings.beside(wordings).rows(list(rows))
            for step, slot, fillers in ("first", pair[0], firsts), ("second", pair[1], seconds):
                if isinstance(fillers[0], Phrase) and (slot in plural or slot[0] != ">"):
                    cases = _without_child(cases, slot)
                    cases = cases.beside(tabulated([child_view(step, child) for child in fillers]))
            yield self._problem(Topic.ORDER, pair, cases, values)
            if len(set(values)) > 1 and not plural & set(pair):
                varying.add(Register((), order_register(*pair)))

    def _words(self) -> Iterator[Problem]:
        slots: dict[str, list[int]] = defaultdict(list)
        for row, phrase in enumerate(self._phrases):
            for slot, filler in phrase.items:
                slots[slot] += [row] * (slot[0] != "=" and not isinstance(filler, Phrase))
        varying = {
            it for it, values in zip(self._wordings.registers, self._wordings.values, strict=True) if len(values) > 2
        }
        whole = self.meanings.beside(self._wordings.only(lambda it: it in varying or it.name.startswith("says ")))
        for slot, rows in sorted(slots.items()):
            if rows:
                own = [self._staged[row] for row in rows]
                texts = [it.phrase.kin[f"#{slot}"].registers["text"] for it in own]
                is_swallowed = "" in texts
                swallows = any(word and not word.registers["text"] for word, _ in (it.neighbours[slot] for it in own))
                around = tabulated(
                    [word_view(it.phrase, slot, it.neighbours[slot], is_swallowed, swallows) for it in own]
                )
                cases = whole.rows(rows).beside(_without_fixed_orders(around))
                key = CONCEPT if slot == HEAD else _lexeme_register(cases, texts)
                if key:
                    pairs = list(zip(cases.column(key), texts, strict=True))
                    outcomes = tuple(map((self._heads if slot == HEAD else inflected(pairs)).__getitem__, pairs))
                else:
                    outcomes = _plain(texts)
                yield Problem(self._network, Topic.WORD, (slot,), cases, outcomes, key)


def _without_mirrors(problem: Problem) -> Problem:
    """Less what a parent says of a child that, in all these cases, is the phrase itself."""
    cases = problem.cases
    links = np.array(cases.column(LINK))

    def is_mirror(register: Register) -> bool:
        route, name = register
        if route[:1] != (PARENT,) or not (len(route) > 1 or name.startswith("has ")):
            return False
        link = route[1][1:] if len(route) > 1 else name.removeprefix("has ")
        return not cases.numbers[links != link, cases.columns[register]].any()

    return problem._replace(cases=cases.only(lambda it: not is_mirror(it)))


def _without_child(cases: Cases, slot: str) -> Cases:
    """Less the registers of the child in a slot that may have several."""

    def is_of_child(step: str) -> bool:
        return step[0] == ">" and (step == slot or (slot == MODIFIER and step.endswith("-of")))

    return cases.only(lambda it: not (it.route and is_of_child(it.route[0])))


def _without_fixed_orders(cases: Cases) -> Cases:
    return cases.only(lambda it: " < " not in it.name or len(cases.values[cases.columns[it]]) > 2)


def _lexeme_register(cases: Cases, texts: Sequence[str]) -> Register | None:
    """The attribute, if any, that parts a slot's words into sets that each have several forms, or that lists them."""
    best, found = 1, None
    for register in cases.registers if len(set(texts)) >= SETTINGS.least_paradigm else ():
        if not register.route and register.name[0] == ":":
            pairs = set(zip(cases.column(register), texts, strict=True))
            inflected = sum(count > 1 for count in Counter(value for value, _ in pairs).values())
            if len(pairs) == len(set(texts)) and inflected > best:
                best, found = inflected, register
            elif len(set(cases.column(register))) >= max(SETTINGS.least_list, 0.8 * len(pairs)):
                return register
    return found

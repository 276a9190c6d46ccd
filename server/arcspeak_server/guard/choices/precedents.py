"""Finds what is new about a choice that the grammar is sure of, so that it can be asked about, and a no explained.

A test puts together phrases that its lessons gave no reason to part. If "über der große Ellipse" is wrong, it may be
because no right sentence has that ending with both "der" and this noun. A *novelty* is one or two such answers, to
anything that the test asks, which no right sentence has with the outcome. It is the more suspect the more often chance
would have shown it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, pairwise
from math import exp
from operator import or_
from typing import NamedTuple

from arcspeak_server.atn import Atn, Doubt, Pair
from arcspeak_server.atn.choices import CONCEPT, Question, Register
from arcspeak_server.atn.compiled.choosers import Check, Topic
from arcspeak_server.atn.doubts import doubt_of
from arcspeak_server.atn.parse.deriving import checks_of
from arcspeak_server.atn.phrases import PARENT
from arcspeak_server.learners import Lesson
from arcspeak_server.text import Spelling, shared_start

MOST_LESSONS = 200
"""Of a larger course, so many are read, evenly spread."""

ODDS = (0.02, 0.01)
"""That one answer bars an outcome, and that two together do, before any lesson is seen."""

STEADY = 0.25
"""The share of those odds for a choice of slots or of order, or a word that has had only one form."""

GUESSED = 0.1
"""The odds against a form that no right sentence has, however regular it seems."""

UNLIKE = 0.05
"""The chance that a form is wrong, for each answer beyond one that parts its phrase from the most like right one."""

OWN_ANSWER = 6
"""What a phrase's own slots and roles each count for, where anything about its kin counts for one."""

MOST_EXPECTED = 2
"""The uses that chance would have brought count up to so many, since the answers are far from independent."""

_AROUND = CONCEPT, Register((PARENT,), "concept")
_BESIDE = _PREVIOUS, NEXT = Register(("previous",), "text"), Register(("next",), "text")

_Answer = tuple[Register, str]
_Name = tuple[str, Topic, tuple[str, ...]]


class Novelty(NamedTuple):
    test: _Name
    ending: str
    answers: tuple[_Answer, ...]

    def questions(self) -> list[Question]:
        return [Question(register, frozenset([value])) for register, value in self.answers]


class _Cases:
    """The right uses of one test. A set of them is a number, with a bit for each."""

    def __init__(self, check: Check) -> None:
        test = check.decider.test
        asked = {it.register for it in test.questions()} | {test.key or CONCEPT}
        self._registers = sorted(asked.union(_AROUND, _BESIDE if check.topic is Topic.WORD else ()))
        self.count = 0
        self.by_value: dict[str, int] = defaultdict(int)
        self.by_ending: dict[str, int] = defaultdict(int)
        self.by_answer: dict[_Answer, int] = defaultdict(int)

    def answers(self, check: Check) -> list[_Answer]:
        return [(it, check.decider.read(it, check.holders)) for it in self._registers]


class Precedents:
    """The choices that the lessons and some other right sentences make. They are read only when first needed."""

    def __init__(self, lessons: Sequence[Lesson], verdicts: Iterable[tuple[Pair, bool]], spelling: Spelling) -> None:
        step = 1 + len(lessons) // MOST_LESSONS
        self._unread = [Pair(*it[:2]) for it in lessons[::step]]
        self._passed_over = [it for at, it in enumerate(lessons) if at % step]
        self._is_sampled = step > 1
        self._cases: dict[_Name, _Cases] = {}
        self._spelling, self._refused = spelling, Counter[tuple[str, str]]()
        for verdict in verdicts:
            self.add(*verdict)

    def add(self, pair: Pair, is_right: bool) -> None:
        if is_right:
            self._unread.append(pair)
        else:
            self._refused.update((one, other[-2:]) for one, other in pairwise(self._spelling.keys(pair.sentence)))

    def refusals(self, check: Check, value: str) -> int:
        """The refused sentences that have this word's ending after the word before it, if no right one has."""
        previous, cases = check.decider.read(_PREVIOUS, check.holders), self._of(check)
        is_met = cases.by_ending[_ending(check, value)] & cases.by_answer[_PREVIOUS, previous]
        if is_met or check.topic is not Topic.WORD:
            return 0
        return self._refused["".join(self._spelling.word_keys(previous)[-1:]), value[-2:].lower()]

    def read(self, atn: Atn) -> None:
        for check in (it.check for pair in self._unread for it in checks_of(atn, pair)):
            cases = self._of(check)
            cases.by_ending[_ending(check, check.value)] |= 1 << cases.count
            cases.by_value[check.value] |= 1 << cases.count
            for answer in cases.answers(check):
                cases.by_answer[answer] |= 1 << cases.count
            cases.count += 1
        self._unread = []

    def _read_those_with(self, atn: Atn, concepts: set[str]) -> None:
        """As many again as were read at first, at most."""
        having = [at for at, it in enumerate(self._passed_over) if concepts.issubset(it.meaning.concepts)]
        taken = set(having[:: 1 + len(having) // MOST_LESSONS])
        self._unread += [Pair(*self._passed_over[at][:2]) for at in sorted(taken)]
        self._passed_over = [it for at, it in enumerate(self._passed_over) if at not in taken]
        self.read(atn)

    def _of(self, check: Check) -> _Cases:
        if (name := _name(check)) not in self._cases:
            self._cases[name] = _Cases(check)
        return self._cases[name]

    def novelties(self, check: Check) -> dict[Novelty, float]:
        """Each with the odds that it is a fault."""
        ending, cases = _ending(check, check.value), self._of(check)
        is_word, alike = check.topic is Topic.WORD, cases.by_ending[ending]
        if is_word and not cases.by_value[check.value]:
            return {Novelty(_name(check), ending, ()): GUESSED}
        if check.topic is Topic.ROLE or not alike or not (is_word or len(_outcomes(check)) > 1):
            return {}
        having, size = {it: cases.by_answer[it] for it in cases.answers(check)}, alike.bit_count()
        groups: list[tuple[_Answer, ...]] = [(it,) for it, rows in having.items() if not rows & alike]
        groups += combinations([it for it, rows in having.items() if rows & alike], 2)
        found, prior = {}, 1 if is_word and len(_outcomes(check)) > 1 else STEADY
        for group in groups:
            one, other = having[group[0]], having[group[-1]]
            if not one & other & alike:
                by_rivals = (one & other).bit_count() * size / cases.count
                by_parts = (one & alike).bit_count() * (other & alike).bit_count() / size
                odds = prior * ODDS[len(group) - 1] * exp(min(max(by_rivals, by_parts), MOST_EXPECTED))
                found[Novelty(_name(check), ending, group)] = odds
        return found

    def new_neighbour(self, check: Check) -> Novelty | None:
        """The next word, if no right sentence has it after this one."""
        if check.topic is not Topic.WORD or not (following := check.decider.read(NEXT, check.holders)):
            return None
        cases = self._of(check)
        is_met = cases.by_value[check.value] & cases.by_answer[NEXT, following]
        return None if is_met else Novelty(_name(check), check.value, ((NEXT, following),))

    def narrowed(
        self, atn: Atn, check: Check, scope: Mapping[Question, bool]
    ) -> tuple[dict[Question, bool], list[str]]:
        """With further answers of this phrase's, so that no right phrase that differs from it gives them all.

        Next come the outcomes of the right phrases that are just like it. In a large course, the scope keeps to
        the concepts of the phrase and its parent, and further lessons that have those are read.
        """
        cases, scope = self._of(check), dict(scope)
        if self._is_sampled:
            around = {it: check.decider.read(it, check.holders) for it in _AROUND}
            scope |= {Question(register, frozenset([value])): True for register, value in around.items()}
            self._read_those_with(atn, set(around.values()) - {""})
        rows, own = (1 << cases.count) - 1, cases.answers(check)
        for (register, values, _), answer in scope.items():
            yeses = reduce(or_, (cases.by_answer.get((register, it), 0) for it in values), 0)
            rows &= yeses if answer else ~yeses
        while rows:
            register, value = best = min(own, key=lambda it: (cases.by_answer[it] & rows).bit_count())
            if cases.by_answer[best] & rows == rows:
                break
            scope[Question(register, frozenset([value]))], rows = True, rows & cases.by_answer[best]
        return scope, sorted(value for value, having in cases.by_value.items() if having & rows)

    def doubts(self, atn: Atn, pair: Pair) -> Iterator[Doubt]:
        """For each form in a wording that is far from any right phrase with the same ending."""
        self.read(atn)
        for passed in checks_of(atn, pair):
            check = passed.check
            distance = self.distance(check, check.value) if check.topic is Topic.WORD else 0
            if distance > 1 and len(_outcomes(check)) > 1:
                answers = [it for it in self._of(check).answers(check) if it[0] != CONCEPT]
                choice = repr((_name(check), _ending(check, check.value), answers))
                yield Doubt(doubt_of(passed).description, 1 - UNLIKE * min(distance - 1, 4), choice)

    def distance(self, check: Check, value: str) -> int:
        """In how few answers the phrase differs from a right one with this outcome. Its own structure weighs most."""
        cases = self._of(check)
        sharing = [cases.by_ending[_ending(check, value)]]
        """The cases that share at least so many."""
        for answer in cases.answers(check):
            rows, register = cases.by_answer[answer], answer[0]
            for _ in range(1 if register.route or register == CONCEPT else OWN_ANSWER):
                sharing = [enough | fewer & rows for enough, fewer in zip([*sharing, 0], [0, *sharing], strict=True)]
        return sharing.count(0)


def _name(check: Check) -> _Name:
    return check.holders[0].registers["network"], check.topic, check.slots


def _outcomes(check: Check) -> set[str]:
    """All that its test has for this phrase's word, or for any phrase."""
    test = check.decider.test
    row = check.decider.read(test.key, check.holders) if test.key else ""
    return {value for table in test.tables for value in table.get(row, ())}


def _ending(check: Check, value: str) -> str:
    """Where a test has forms for many words, those that add the same to their stems count as one outcome."""
    return value[shared_start([value, *_outcomes(check)]) :] if check.decider.test.key == CONCEPT else value

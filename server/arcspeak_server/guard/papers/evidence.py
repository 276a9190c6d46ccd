"""What the lessons and the confirmed pairs show, and how doubtful that leaves the rest.

A doubt is one fact, or a few that stand near each other, which no right sentence has shown together. Its odds of being
a real fault start from the sorts of its facts, and grow with the number of times that chance would have shown it.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from arcspeak_server.atn import Atn, Pair
from arcspeak_server.atn.effort import Check
from arcspeak_server.guard.papers.derivations import Derivation, Deriver, Item, Phrase, Route
from arcspeak_server.guard.papers.facts import Fact, Sort, class_place
from arcspeak_server.learners import Course

Doubt = tuple[Item, ...]

SAMPLE = 300
"""Lessons read of a larger course. More would make fewer false doubts, and every Learn slower."""
KINDRED = 20
"""Further lessons read for each concept of a pair that is being judged."""

ALONE = {Sort.ARC: 20.0, Sort.FORM: 0.5, Sort.INFLECTED: 0.1, Sort.WORD: 0.02, Sort.MEMBER: 0.01}
"""The odds against a fact that no right sentence shows at all."""
PAIRED = {
    Sort.FORM: 1.0,
    Sort.ENDING: 1.0,
    Sort.INFLECTED: 0.1,
    Sort.REGISTER: 0.4,
    Sort.WORD: 0.25,
    Sort.SENSE: 0.2,
    Sort.LINK: 0.25,
    Sort.ARC: 0.15,
}
"""How apt each sort is to depend on its neighbours. A word with other forms usually does; a concept seldom."""
NEAR, GRANDCHILD, IN_SLOT, SIBLINGS = 0.03, 0.008, 0.006, 0.003
"""The odds against two forms not seen together, by where they stand."""
BEFORE_LETTER, BEFORE_WORD, FIXED_FORM = 0.02, 0.001, 0.02
"""The odds against a form before a new letter or word, and the share of that for a word with no other form."""
MOST_EXPECTED = 4.0
"""Chance is counted up to so many misses: facts are not independent, and more would make one doubt drown the rest."""

_CHOICES = (Sort.FORM, Sort.ENDING)


def sample_of(course: Course, focus: Sequence[Pair] = ()) -> list[Pair]:
    """Every lesson, or of a large course an even spread and those that share a concept with the `focus`."""
    lessons = course.lessons
    chosen = dict.fromkeys(range(0, len(lessons), math.ceil(len(lessons) / SAMPLE) or 1))
    wanted = {concept: KINDRED for pair in focus for concept in pair.meaning.concepts}
    for number in range(len(lessons)) if wanted and len(chosen) < len(lessons) else ():
        for concept in lessons[number].meaning.concepts:
            if wanted.get(concept):
                wanted[concept] -= 1
                chosen[number] = None
    return [Pair(*lessons[number][:2]) for number in chosen]


class Evidence:
    def __init__(self, atn: Atn, lessons: Sequence[Pair], confirmed: Sequence[Pair], check: Check) -> None:
        self.deriver = Deriver(atn)
        self.derivations: list[Derivation] = []
        self.taught = 0
        """The bits of the phrases of lessons, as against those of confirmed pairs."""
        self._sentences: list[str] = []
        self._chances: dict[Item, int] = {}
        self._odds: dict[Doubt, float] = {}
        for number, pair in enumerate([*lessons, *confirmed]):
            check()
            if derivation := self.deriver.derive(pair, loosely=True):
                self.include(derivation, taught=number < len(lessons))

    def include(self, derivation: Derivation, *, taught: bool = False) -> None:
        self.derivations.append(derivation)
        for phrase in derivation.phrases:
            bit = 1 << len(self._sentences)
            self._sentences.append(derivation.pair.sentence)
            self.taught |= bit * taught
            for item in phrase.items:
                item.seen |= bit
                for end in range(2, len(item.fact.value)) if item.fact.sort is Sort.NEXT else ():
                    self.deriver.item((), item.fact._replace(value=item.fact.value[:end])).seen |= bit
        self._chances.clear()
        self._odds.clear()

    @property
    def size(self) -> int:
        """Roughly how many entries have been worked out and kept."""
        return len(self._odds) + self.deriver.size

    def lessons_of(self, doubt: Doubt) -> tuple[str, ...]:
        """For each fact, the first lesson that shows it, or else the place where it could have stood."""
        masks = [
            self.deriver.item((), item.fact).seen & self.taught or self._chance(item) & self.taught for item in doubt
        ]
        return tuple(dict.fromkeys(self._sentences[(mask & -mask).bit_length() - 1] for mask in masks if mask))

    def doubts(self, derivation: Derivation, shown: int = -1) -> dict[Doubt, float]:
        """With the odds against each. Only the phrases in the mask `shown` count as having shown anything."""
        return {doubt: odds for phrase in derivation.phrases for doubt, odds in self.doubts_at(phrase, shown)}

    def doubts_at(self, phrase: Phrase, shown: int = -1) -> Iterator[tuple[Doubt, float]]:
        for doubt, prior in self._unseen(phrase, shown):
            if doubt not in self._odds:
                self._odds[doubt] = prior * math.exp(min(self.expected(doubt), MOST_EXPECTED))
            yield doubt, self._odds[doubt]

    def _unseen(self, phrase: Phrase, shown: int) -> Iterator[tuple[Doubt, float]]:
        routes: dict[Route, list[tuple[Item, int, float]]] = {}
        for item in phrase.items:
            if item.fact.sort in PAIRED:
                routes.setdefault(item.route, []).append((item, item.seen & shown, PAIRED[item.fact.sort]))
            if not (item.route or item.seen & shown) and (prior := self._alone(item.fact)):
                yield (item,), prior
        own = routes.pop((), [])
        for (one, mask, weight), (other, others, factor) in combinations(own, 2):
            if not mask & others:
                yield (one, other) if one.number < other.number else (other, one), NEAR * weight * factor
        for route, items in routes.items():
            prior = NEAR if len(route) == 1 else GRANDCHILD
            for one, mask, weight in own:
                for other, others, factor in items:
                    if not mask & others and (len(route) == 1 or other.fact.sort in _CHOICES):
                        yield (one, other), prior * weight * factor
        children = [it for route, items in routes.items() if len(route) == 1 for it in items]
        for (one, mask, weight), (other, others, factor) in combinations(children, 2):
            if not mask & others and (one.fact.sort in _CHOICES or other.fact.sort in _CHOICES):
                prior = IN_SLOT if one.route == other.route else SIBLINGS
                yield (one, other) if one.number < other.number else (other, one), prior * weight * factor

    def _alone(self, fact: Fact) -> float:
        if fact.sort is Sort.NEXT:
            facts = self.deriver.facts
            varies = any(fact.name in facts.rivals(place.name) for place in facts.places[fact])
            return (BEFORE_LETTER if len(fact.value) == 1 else BEFORE_WORD) * (1 if varies else FIXED_FORM)
        if fact.sort is Sort.ARC and self._is_taught_elsewhere(fact):
            return 0.0
        return ALONE.get(fact.sort, 0.0)

    def _is_taught_elsewhere(self, arc: Fact) -> bool:
        """Whether the learner counted lessons on the arc, though none that was read here takes it."""
        return not self.deriver.item((), arc).seen and self.deriver.atn.networks[arc.name][int(arc.value)].support > 0

    def expected(self, doubt: Doubt) -> float:
        """How often the facts would have been seen together, if each were chosen without regard to the other."""
        one, other = doubt[0], doubt[-1]
        if one.fact.sort is Sort.NEXT:
            label, item = next(iter(self.deriver.facts.places[one.fact])).name, self.deriver.item
            said = item((), Fact(Sort.MEMBER, label, one.fact.name)).seen.bit_count()
            before = item((), class_place(label, one.fact.value)).seen.bit_count()
            return said * before / (self._chance(one).bit_count() or 1)
        if one is other:
            return 0.0
        mine, theirs = self._chance(one), self._chance(other)
        if not other.seen:
            return self._rate(other.fact) * (one.seen & theirs).bit_count()
        return (one.seen & theirs).bit_count() * (other.seen & mine).bit_count() / ((mine & theirs).bit_count() or 1)

    def _rate(self, fact: Fact) -> float:
        """How often it holds where it could, in any slot."""
        item = self.deriver.item((), fact)
        return item.seen.bit_count() / (self._chance(item).bit_count() or 1)

    def _chance(self, item: Item) -> int:
        """The phrases in which the fact could have been chosen."""
        if item not in self._chances:
            self._chances[item] = 0
            for place in self.deriver.facts.places[item.fact]:
                self._chances[item] |= self.deriver.item(item.route, place).seen
        return self._chances[item]

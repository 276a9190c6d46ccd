"""Decision trees that choose among forms, grown and pruned by description length.

A split asks whether a feature's value is in some set. A set of concepts costs a bit for each member the first time,
and next to nothing after: that is how gender, paid for by the articles, comes free to the adjectives.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log2
from typing import NamedTuple, cast

from arcspeak_server.learners.corpus.evidence import bits
from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.features import CONCEPT, NONE, About, Feature, Observer, Route, Trait
from arcspeak_server.learners.corpus.phrases import Phrase

FEATURE_BITS = {About.FACT: 1.5, About.CONCEPT: 2.0, About.SLOT: 2.0, About.LOCAL: 2.5, About.NEXT: 4.0, About.HAS: 5.0}
STEP_BITS = (0.0, 1.0, 4.0)
"""What it costs to name a feature: by its kind, and by its distance. Higher takes more lessons to learn agreement."""

SUPPLETION = 4.0
"""More bits where the forms to be told apart look unrelated, and so are more likely synonyms."""

REUSE = 0.4
"""The share of that cost which a feature still has once some tree has used it."""

PATIENCE = 4.0
"""The bits that a split may lose, in the hope that the splits below it pay."""

PUZZLING = 15.0
SECOND_TRIES = 5
MOST_PUZZLED = 16
"""Where so many bits are left unexplained, so many more splits are tried whatever they lose, unless the tree has more
outcomes than a paradigm would."""

TIDINESS = 2.0
"""The bits that a split on the node's own traits may lose, if it leaves two forms each in a leaf of its own."""

FREE = 0.1
"""The share of its cases that makes a form a free variant, and not an exception that the tree has yet to explain."""

SEARCH_EFFORT = 15
"""Passes over a tree's cases after which only the best split is tried."""

IRREGULAR = 3
"""So few words may have a subtree of their own."""

DEEPEST = 8
MOST_CASES = 1200
"""Cases that a tree is grown from, beyond a few of every rare kind. The rest only fill its leaves."""

SEEDS = 5
"""The commonest outcomes, whose values each start a search for a set."""


class Case(NamedTuple):
    """One choice made in a lesson."""

    phrase: Phrase
    key: str
    """The concept or value whose form was chosen; empty for function words."""
    outcome: Hashable
    near: dict[Feature, str]
    """The features that the phrase alone does not give."""


@dataclass(eq=False)
class Leaf:
    cases: list[Case] = field(default_factory=list)
    outcomes: frozenset[tuple[str, Hashable]] = frozenset()
    """Each with its key, in the cases that the tree was grown from."""


@dataclass(eq=False)
class Split:
    feature: Feature
    sides: dict[str, bool]
    shared: dict[str, bool]
    """The set as all trees know it, for values that this split has not seen."""
    branches: dict[bool, "Choice"] = field(default_factory=dict)
    listed: frozenset[str] = frozenset()
    """Once settled: the values that take the True branch. Values never seen take the other."""


Choice = Leaf | Split


class _Candidate(NamedTuple):
    bits: float
    """Of the split and of the cases under it, if it were the last."""
    price: float
    split: Split
    smaller: int
    """The cases on its smaller side."""


_Table = dict[str, Counter[tuple[str, Hashable]]]
_Row = tuple[dict[Feature, str], tuple[str, Hashable]]


def splits(choice: Choice) -> Iterator[Split]:
    if isinstance(choice, Split):
        yield choice
        for branch in choice.branches.values():
            yield from splits(branch)


def leaves(choice: Choice) -> Iterator[Leaf]:
    if isinstance(choice, Leaf):
        yield choice
    else:
        for branch in choice.branches.values():
            yield from leaves(branch)


class Forest:
    """Grows the trees of one grammar, which share their sets."""

    def __init__(self, observer: Observer, capitalized: dict[str, bool], depth: int) -> None:
        self._depth = depth
        self._effort = 0
        self._observer = observer
        self._capitalized = capitalized
        self._sets: dict[Trait, list[dict[str, bool]]] = defaultdict(list)
        self._used: set[Trait | Route] = set()
        self._choices: dict[str, int] = {}
        self._unsettled: list[Split] = []

    def grow(self, cases: Sequence[Case]) -> Choice:
        outcomes: dict[str, set[Hashable]] = defaultdict(set)
        for case in cases:
            outcomes[case.key].add(case.outcome)
        self._choices = {key: len(found) for key, found in outcomes.items()}
        rows = [
            ({**dict(self._observer.features(case.phrase)), **case.near}, (case.key, case.outcome))
            for case in _sample([case for case in cases if self._choices[case.key] > 1 and self._depth])
        ]
        self._effort = SEARCH_EFFORT * min(len(rows), MOST_CASES // 4)
        choice, _ = self._grow(rows, self._depth, max(self._choices.values()) <= MOST_PUZZLED)
        self._unsettled += splits(choice)
        for case in cases:
            self._leaf(choice, case).cases.append(case)
        return choice

    def settle(self) -> None:
        """Fix every split's answer for the values that it has not seen, now that the shared sets are complete."""
        for split in self._unsettled:
            sides = {**split.shared, **split.sides}
            if split.feature.trait == CONCEPT:
                sides = {**self._by_capital(sides), **sides}
            default = _default(split, sides)
            split.listed = frozenset(value for value, side in sides.items() if side != default)
            split.branches = {side != default: branch for side, branch in split.branches.items()}
            split.sides = {value: side != default for value, side in split.sides.items()}
        self._unsettled.clear()

    def _by_capital(self, sides: dict[str, bool]) -> dict[str, bool]:
        """Where a set is the words written with a capital, as names are, new words follow suit."""
        known = [side == self._capitalized[value] for value, side in sides.items() if value in self._capitalized]
        if len({self._capitalized.get(value) for value in sides} - {None}) == 2:
            for same in (True, False):
                if known.count(same) >= 0.95 * len(known):
                    return {value: capital == same for value, capital in self._capitalized.items()}
        return {}

    def _leaf(self, choice: Choice, case: Case) -> Leaf:
        while isinstance(choice, Split):
            feature = choice.feature
            value = case.near[feature] if feature in case.near else self._observer.value(case.phrase, feature)
            if value not in choice.sides:
                fitting = [side for side, branch in choice.branches.items() if _has_outcome(branch, case)]
                usual = choice.shared.get(value, _default(choice, choice.sides))
                choice.sides[value] = fitting[0] if len(fitting) == 1 and self._choices[case.key] > 1 else usual
            choice = choice.branches[choice.sides[value]]
        return choice

    def _grow(self, rows: list[_Row], depth: int, persistent: bool) -> tuple[Choice, float]:
        counts = Counter(outcome for _, outcome in rows)
        whole = self._bits(counts)
        mixed = {key for key, kinds in Counter(key for key, _ in counts).items() if kinds > 1}
        best: tuple[Choice, float] = Leaf(outcomes=frozenset(counts)), whole
        if not mixed or not depth:
            return best
        self._effort -= len(rows)
        candidates = self._candidates(rows, counts, mixed)
        tried = [it for it in candidates[:1] if it.bits <= whole + PATIENCE]
        persistent = persistent and self._effort > 0
        if persistent:
            tried += self._second_tries(candidates[len(tried) :], whole, whole - self._bits(Counter(set(counts))))
        for number, (total, price, split, _) in enumerate(tried):
            memory = [(shared, dict(shared)) for sets in self._sets.values() for shared in sets], set(self._used)
            if total < whole:
                self._adopt(split)
            halves = {
                side: [it for it in rows if split.sides[it[0].get(split.feature, NONE)] == side]
                for side in (True, False)
            }
            # The larger half goes first: the smaller may then afford the same distinctions.
            for side, branch in sorted(halves.items(), key=lambda half: -len(half[1])):
                split.branches[side], cost = self._grow(branch, depth - 1, persistent and total < whole and not number)
                price += cost
            self._recall(*memory)
            tidy = not split.feature.route and len(counts) == 2 and _separates(split, rows)
            if price < best[1] - 1e-6 + TIDINESS * (tidy and not number) and not _is_mere_absence(split, rows):
                best = split, price
                if total >= whole or all(isinstance(branch, Leaf) for branch in split.branches.values()):
                    break
            if isinstance(best[0], Split) and number:
                break
        if isinstance(best[0], Split) and best[0].feature.trait != CONCEPT:
            _trim(best[0], rows)
        if isinstance(best[0], Leaf) and len(mixed) <= IRREGULAR and mixed != {key for key, _ in counts}:
            best = min(best, self._irregular(rows, mixed, depth, persistent), key=lambda option: option[1])
        for split in splits(best[0]):
            self._adopt(split)
        return best

    def _irregular(self, rows: list[_Row], keys: set[str], depth: int, persistent: bool) -> tuple[Choice, float]:
        """Sets apart the few words that make a distinction which the others do not."""
        regular = Counter(outcome for _, outcome in rows if outcome[0] not in keys)
        branch, cost = self._grow([row for row in rows if row[1][0] in keys], depth - 1, persistent)
        sides = {outcome[0]: outcome[0] in keys for _, outcome in rows}
        split = Split(Feature((), CONCEPT), sides, {}, {True: branch, False: Leaf(outcomes=frozenset(regular))})
        return split, FEATURE_BITS[About.CONCEPT] + cost + self._bits(regular)

    def _second_tries(self, candidates: list[_Candidate], whole: float, unexplained: float) -> list[_Candidate]:
        """The runner-up may lead to a smaller tree. And two features may decide a form together where neither helps
        alone, as number and gender do in a syncretism."""
        tries = [it for it in candidates[:1] if it.bits < whole]
        familiar = [it for it in candidates[len(tries) :] if it.split.feature.trait in self._used]
        familiar.sort(key=lambda it: (it.split.feature.trait.about is not About.FACT, -it.smaller))
        return tries + familiar[: SECOND_TRIES * (unexplained > PUZZLING)]

    def _recall(self, sets: list[tuple[dict[str, bool], dict[str, bool]]], used: set[Trait | Route]) -> None:
        """Forgets what a trial has added."""
        for shared, was in sets:
            shared.clear()
            shared.update(was)
        kept = {id(shared) for shared, _ in sets}
        for found in self._sets.values():
            found[:] = [shared for shared in found if id(shared) in kept]
        self._used = used

    def _adopt(self, split: Split) -> None:
        trait = split.feature.trait
        self._used.update([trait, split.feature.route])
        for value, side in split.sides.items():
            split.shared.setdefault(value, side)
        if not any(split.shared is other for other in self._sets[trait]):
            self._sets[trait].append(split.shared)

    def _candidates(self, rows: list[_Row], counts: Counter[tuple[str, Hashable]], mixed: set[str]) -> list[_Candidate]:
        """The best split on each feature, best first."""
        tables: dict[Feature, _Table] = defaultdict(lambda: defaultdict(Counter))
        for features, outcome in rows:
            for feature, value in features.items():
                tables[feature][value][outcome] += 1
        seeds = [outcome for outcome, _ in counts.most_common() if outcome[0] in mixed][:SEEDS]
        unlike = "" not in mixed and not any(_are_akin([form for it, form in counts if it == key]) for key in mixed)
        best: dict[Feature, _Candidate] = {}
        for feature, table in tables.items():
            if sum(map(Counter.total, table.values())) < len(rows):
                rest = counts.copy()
                for found in table.values():
                    rest.subtract(found)
                table[NONE].update(+rest)
            if len(table) < 2 or (feature == Feature((), CONCEPT) and seeds[0][0] in table):
                continue
            naming = FEATURE_BITS[feature.trait.about] * (REUSE if feature.trait in self._used else 1)
            naming += STEP_BITS[len(feature.route)] * (REUSE if feature.route in self._used else 1)
            naming += SUPPLETION * (unlike and feature.trait.about is not About.LOCAL)
            for sides, shared, listing in self._sets_for(feature, table, seeds):
                halves = _halves(table, sides)
                if all(halves):
                    total = naming + listing + sum(map(self._bits, halves))
                    if feature not in best or total < best[feature].bits - 1e-9:
                        smaller = min(map(Counter.total, halves))
                        best[feature] = _Candidate(total, naming + listing, Split(feature, sides, shared), smaller)
        return sorted(best.values(), key=lambda candidate: round(candidate.bits, 6))

    def _sets_for(
        self, feature: Feature, table: _Table, seeds: list[tuple[str, Hashable]]
    ) -> Iterator[tuple[dict[str, bool], dict[str, bool], float]]:
        """Ways to divide the values, each with the shared set that it extends and the bits that it takes to list."""
        known = self._sets[feature.trait]
        for shared in known:
            given = {value: shared[value] for value in table if value in shared}
            if len(set(given.values())) == 2:
                sides = _assigned(table, given, [value for value in table if value not in given])
                yield sides, shared, 0.5 * log2(len(known)) + len(table) - len(given)
        found = [{value: value == one for value in table} for one in (list(table)[:1] if len(table) == 2 else table)]
        if len(table) > 3:
            found = found[: SEEDS * 3]
            for seed in seeds:
                sides = {value: seed in counts for value, counts in table.items()}
                found += [sides, _assigned(table, sides, list(table))]
        # Two values say little about a set of many, so a split between them is not free.
        floor = 0.0 if feature.trait.about in (About.FACT, About.HAS) else 1.5
        for sides in found:
            smaller = min(sum(sides.values()), len(sides) - sum(sides.values()))
            yield sides, {}, floor + min(len(table) - 2, smaller * log2(len(table)))

    def _bits(self, counts: Counter[tuple[str, Hashable]]) -> float:
        by_key: dict[str, list[int]] = {}
        for (key, _), count in counts.items():
            by_key.setdefault(key, []).append(count)
        return sum(bits(found, self._choices[key]) for key, found in by_key.items())


def _sample(cases: list[Case]) -> list[Case]:
    seen: Counter[Hashable] = Counter()
    sample = []
    for number, case in enumerate(cases):
        kinds = (case.key, case.outcome, case.phrase.slot), (case.outcome, case.phrase.concept)
        if number < MOST_CASES or seen[kinds[0]] < 3 or not seen[kinds[1]]:
            sample.append(case)
            seen.update(kinds)
    return sample


def _trim(split: Split, rows: list[_Row]) -> None:
    """A value leaves the smaller side if the other branch, now grown, explains its cases as well."""
    smaller = 2 * sum(split.sides.values()) < len(split.sides)
    needed = {
        features.get(split.feature, NONE)
        for features, it in rows
        if not _explains(split.branches[not smaller], features, it)
    }
    if any(split.sides[value] == smaller for value in needed):
        for value in [value for value, side in split.sides.items() if side == smaller and value not in needed]:
            split.sides[value] = not smaller


def _explains(choice: Choice, features: dict[Feature, str], outcome: tuple[str, Hashable]) -> bool:
    while isinstance(choice, Split):
        if (value := features.get(choice.feature, NONE)) not in choice.sides:
            return False
        choice = choice.branches[choice.sides[value]]
    return [other for other in choice.outcomes if other[0] == outcome[0]] == [outcome]


def _are_akin(forms: list[Hashable]) -> bool:
    """Whether any two begin or end alike."""
    texts = ["".join(cast(Words, form)) for form in forms]
    return len({text[:2] for text in texts}) < len(texts) or len({text[-2:] for text in texts}) < len(texts)


def _separates(split: Split, rows: list[_Row]) -> bool:
    return len({(split.sides[features.get(split.feature, NONE)], outcome) for features, outcome in rows}) == 2


def _is_mere_absence(split: Split, rows: list[_Row]) -> bool:
    """Whether one side only lacks some of the forms that vary freely on the other: a habit, and not agreement."""
    halves: dict[bool, Counter[tuple[str, Hashable]]] = {True: Counter(), False: Counter()}
    for features, outcome in rows:
        halves[split.sides[features.get(split.feature, NONE)]][outcome] += 1
    for side, counts in halves.items():
        keys = Counter(key for key, _ in counts.elements())
        common = {outcome for outcome, count in counts.items() if count >= max(2, FREE * keys[outcome[0]])}
        varied = len(common) > len({key for key, _ in common})
        others = [outcome for outcome in halves[not side] if outcome[0] in keys]
        if isinstance(split.branches[side], Leaf) and varied and all(outcome in counts for outcome in others):
            return True
    return False


def _halves(table: _Table, sides: dict[str, bool]) -> list[Counter[tuple[str, Hashable]]]:
    halves: list[Counter[tuple[str, Hashable]]] = [Counter(), Counter()]
    for value, side in sides.items():
        half = halves[side]
        for outcome, count in table[value].items():
            half[outcome] = half.get(outcome, 0) + count
    return halves


def _assigned(table: _Table, sides: dict[str, bool], values: list[str]) -> dict[str, bool]:
    """Each of the values joins the side that its outcomes fit better."""
    if not values:
        return sides
    halves = _halves(table, sides)
    totals: list[Counter[str]] = [Counter(), Counter()]
    for half, total in zip(halves, totals, strict=True):
        for (key, _), count in half.items():
            total[key] += count
    result = dict(sides)
    for value in values:
        fits = [
            sum(n * log2((half[outcome] + 0.1) / (total[outcome[0]] + 0.5)) for outcome, n in table[value].items())
            for half, total in zip(halves, totals, strict=True)
        ]
        result[value] = fits[1] > fits[0]
    return result


def _default(split: Split, sides: dict[str, bool]) -> bool:
    """The side for values never seen: the one with more kinds of value; failing that, the one that may add no word."""
    true = sum(sides.values())
    if 2 * true != len(sides):
        return 2 * true > len(sides)
    if NONE in sides:
        return not sides[NONE]
    weights = {
        side: (any(("", ()) in leaf.outcomes for leaf in leaves(branch)), sum(len(it.cases) for it in leaves(branch)))
        for side, branch in split.branches.items()
    }
    return weights[True] > weights[False]


def _has_outcome(choice: Choice, case: Case) -> bool:
    return any((case.key, case.outcome) in leaf.outcomes for leaf in leaves(choice))

"""Grows and prunes the trees that choose among forms, by description length."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from arcspeak_server.learners.corpus.divisions import FEATURE_BITS, Candidate, Divider
from arcspeak_server.learners.corpus.features import CONCEPT, NONE, About, Feature, Observer
from arcspeak_server.learners.corpus.trees import Case, Choice, Leaf, Row, Split, leaves, splits

PATIENCE = 4.0
"""The bits that a split may lose, in the hope that the splits below it pay."""

PUZZLING = 15.0
SECOND_TRIES = 5
MOST_PUZZLED = 16
"""Where so many bits are left unexplained, so many more splits are tried whatever they lose, unless the tree has more
outcomes than a paradigm would."""

TIDINESS = 3.5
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


class Forest:
    """Grows the trees of one grammar, which share their sets."""

    def __init__(self, observer: Observer, known: dict[str, str], new: dict[str, str], depth: int) -> None:
        """Given a spelling of each concept in the sentences, and of each that was only taught as a word."""
        self._divider = Divider()
        self._depth = depth
        self._effort = 0
        self._observer = observer
        self._known, self._new = known, new
        self._capitalized = {concept: text[0].isupper() for concept, text in (known | new).items()}
        self._unsettled: list[Split] = []

    def grow(self, cases: Sequence[Case]) -> Choice:
        outcomes: dict[str, set[Hashable]] = defaultdict(set)
        for case in cases:
            outcomes[case.key].add(case.outcome)
        self._divider.choices = {key: len(found) for key, found in outcomes.items()}
        rows = [
            ({**dict(self._observer.features(case.phrase)), **case.near}, (case.key, case.outcome))
            for case in _sample([case for case in cases if self._divider.choices[case.key] > 1 and self._depth])
        ]
        self._effort = SEARCH_EFFORT * min(len(rows), MOST_CASES // 4)
        choice, _ = self._grow(rows, self._depth, max(self._divider.choices.values()) <= MOST_PUZZLED)
        self._unsettled += splits(choice)
        for case in cases:
            self._leaf(choice, case).cases.append(case)
        return choice

    def settle(self) -> None:
        """Fix every split's answer for the values that it has not seen, now that the shared sets are complete."""
        for split in self._unsettled:
            sides = {**split.shared, **split.sides}
            if split.feature.trait == CONCEPT:
                sides = {**self._by_ending(sides), **self._by_capital(sides), **sides}
            default = _default(split, sides)
            split.listed = frozenset(value for value, side in sides.items() if side != default)
            split.branches = {side != default: branch for side, branch in split.branches.items()}
            split.sides = {value: side != default for value, side in split.sides.items()}
        self._unsettled.clear()

    def _by_ending(self, sides: dict[str, bool]) -> dict[str, bool]:
        """A word taught alone goes with the words that end as it does, if they are several and agree."""
        endings: dict[str, list[bool]] = defaultdict(list)
        for value in sides.keys() & self._known.keys():
            endings[self._known[value].casefold()[-1]].append(sides[value])
        found = {value: endings[text.casefold()[-1]] for value, text in self._new.items()}
        return {value: votes[0] for value, votes in found.items() if len(votes) > 1 and len(set(votes)) == 1}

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
                choice.sides[value] = fitting[0] if len(fitting) == 1 and self._divider.choices[case.key] > 1 else usual
            choice = choice.branches[choice.sides[value]]
        return choice

    def _grow(self, rows: list[Row], depth: int, persistent: bool) -> tuple[Choice, float]:
        counts = Counter(outcome for _, outcome in rows)
        whole = self._divider.bits(counts)
        mixed = {key for key, kinds in Counter(key for key, _ in counts).items() if kinds > 1}
        best: tuple[Choice, float] = Leaf(outcomes=frozenset(counts)), whole
        if not mixed or not depth:
            return best
        self._effort -= len(rows)
        candidates = self._divider.candidates(rows, counts, mixed)
        tried = [it for it in candidates[:1] if it.bits <= whole + PATIENCE]
        persistent = persistent and self._effort > 0
        if persistent:
            tried += self._second_tries(
                candidates[len(tried) :], whole, whole - self._divider.bits(Counter(set(counts)))
            )
        for number, (total, price, split, _) in enumerate(tried):
            memory = self._divider.memory()
            if total < whole:
                self._divider.adopt(split)
            halves = {
                side: [it for it in rows if split.sides[it[0].get(split.feature, NONE)] == side]
                for side in (True, False)
            }
            # The larger half goes first: the smaller may then afford the same distinctions.
            for side, branch in sorted(halves.items(), key=lambda half: -len(half[1])):
                split.branches[side], cost = self._grow(branch, depth - 1, persistent and total < whole and not number)
                price += cost
            self._divider.recall(*memory)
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
            self._divider.adopt(split)
        return best

    def _irregular(self, rows: list[Row], keys: set[str], depth: int, persistent: bool) -> tuple[Choice, float]:
        """Sets apart the few words that make a distinction which the others do not."""
        regular = Counter(outcome for _, outcome in rows if outcome[0] not in keys)
        branch, cost = self._grow([row for row in rows if row[1][0] in keys], depth - 1, persistent)
        sides = {outcome[0]: outcome[0] in keys for _, outcome in rows}
        split = Split(Feature((), CONCEPT), sides, {}, {True: branch, False: Leaf(outcomes=frozenset(regular))})
        return split, FEATURE_BITS[About.CONCEPT] + cost + self._divider.bits(regular)

    def _second_tries(self, candidates: list[Candidate], whole: float, unexplained: float) -> list[Candidate]:
        """The runner-up may lead to a smaller tree. And two features may decide a form together where neither helps
        alone, as number and gender do in a syncretism."""
        tries = [it for it in candidates[:1] if it.bits < whole]
        familiar = [it for it in candidates[len(tries) :] if it.split.feature.trait in self._divider.used]
        familiar.sort(key=lambda it: (it.split.feature.trait.about is not About.FACT, -it.smaller))
        return tries + familiar[: SECOND_TRIES * (unexplained > PUZZLING)]


def _sample(cases: list[Case]) -> list[Case]:
    seen: Counter[Hashable] = Counter()
    sample = []
    for number, case in enumerate(cases):
        kinds = (case.key, case.outcome, case.phrase.slot), (case.outcome, case.phrase.concept)
        if number < MOST_CASES or seen[kinds[0]] < 3 or not seen[kinds[1]]:
            sample.append(case)
            seen.update(kinds)
    return sample


def _trim(split: Split, rows: list[Row]) -> None:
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


def _separates(split: Split, rows: list[Row]) -> bool:
    return len({(split.sides[features.get(split.feature, NONE)], outcome) for features, outcome in rows}) == 2


def _is_mere_absence(split: Split, rows: list[Row]) -> bool:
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

"""Which words mean what, from co-occurrence alone.

The model: each part of a meaning is said by one word or by none, and the words left over are function words. It is
fitted by expectation maximization, with belief propagation for the one-to-one matching in each lesson (Williams and
Lau 2014). A word that one concept explains in full stops being a likely function word, so rivals lose it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from arcspeak_server.learners.corpus.examples import Part
from arcspeak_server.learners.corpus.forms import Use, begin_alike, forms_of, likeness
from arcspeak_server.learners.protocol import Progress

NEUTRAL_ROUNDS = 4
SHARP_ROUNDS = 4
SHARPNESS = 1.5
"""In the later rounds, favours a part with few forms. From the start, it would lock in the commonest word."""

ENOUGH = 25
"""A lesson is left out of the fitting once each of its words and parts has been seen so often."""

KINSHIP = 20.0
"""How much likelier a rare word is if it is spelled like the part's other words, or like its name."""

FUNCTION_WORDS = 25
KIN_SPARE = 0.2
"""So many of the commonest leftover words lend this share of their count to words that begin like them."""

RARE = 3
"""A word seen no more often than this may be taken for a new form of a word that it is spelled like."""

SURE = 10.0
"""The score of a word that means one thing only, against 0 for leaving the part silent."""

Sighting = tuple[list[Part], list[str]]
"""The parts and the words of one lesson that are still to be matched."""

_Row = list[tuple[int, float]]


class Lexicon:
    def __init__(self, sightings: Sequence[Sighting], progress: Progress) -> None:
        sample = _sample(sightings)
        self._size = len(sample)
        self._parts = Counter(part for parts, _ in sample for part in parts)
        self._words = Counter(word for _, words in sample for word in words)
        self._said: dict[Part, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for parts, words in sample:
            for part in set(parts):
                for word in dict.fromkeys(words):
                    self._said[part][word] += min(parts.count(part), words.count(word))
        self._odds = {
            part: {word: count / self._parts[part] * self._size / self._words[word] for word, count in said.items()}
            for part, said in self._said.items()
        }
        rounds = NEUTRAL_ROUNDS + SHARP_ROUNDS
        for done in range(rounds):
            progress("matching words", done, rounds)
            self._count(sample)
            self._estimate(SHARPNESS if done + 1 >= NEUTRAL_ROUNDS else 1.0)
        self.scores = self._owned(sample)
        """For each part, the words that may say it."""
        self._owned_words = {word for words in self.scores.values() for word in words}

    def guess(self, part: Part, word: str) -> float:
        """The score of a pair that the fitting did not see or did not choose: positive only for a kindred spelling."""
        if word in self._owned_words or self._words[word] > RARE:
            return 0.0
        kinship = max([likeness(word, known) for known in self.scores.get(part, ())], default=0.0)
        return kinship * SURE / 2

    def _count(self, sample: list[Sighting]) -> None:
        self._said = defaultdict(lambda: defaultdict(float))
        for parts, words in sample:
            for row, position, belief in self._beliefs(parts, words)[0]:
                self._said[parts[row]][words[position]] += belief

    def _beliefs(self, parts: list[Part], words: list[str]) -> tuple[list[tuple[int, int, float]], list[_Row]]:
        rows = [
            [(position, odds[word]) for position, word in enumerate(words) if word in odds]
            for odds in (self._odds.get(part, {}) for part in parts)
        ]
        return _match(rows, len(words)), rows

    def _spare(self) -> dict[str, float]:
        """How often each word is left over."""
        spare = {word: float(count) for word, count in self._words.items()}
        for part in sorted(self._said, key=str):
            for word, count in self._said[part].items():
                spare[word] -= count
        return spare

    def _estimate(self, sharpness: float) -> None:
        spare = self._spare()
        # A word spelled like a function word is likely another form of it.
        commonest = sorted(spare, key=lambda word: (-round(spare[word], 6), word))[:FUNCTION_WORDS]
        rates = {
            word: max(count, 0.0) + 0.1 + KIN_SPARE * sum(spare[it] for it in commonest if begin_alike(word, it))
            for word, count in spare.items()
        }
        self._odds = {}
        for part, said in self._said.items():
            total = self._parts[part]
            silent = (max(total - sum(said.values()), 0.0) + 0.1) / total
            leaders = sorted(said, key=lambda word: (-said[word], word))[:6]
            name = part.value.strip('"').casefold()
            self._odds[part] = odds = {}
            for word, count in said.items():
                if count > 0.005:
                    kin = sum(said[other] / total * likeness(word, other) for other in leaders if other != word)
                    chance = count / total * (count / said[leaders[0]]) ** (sharpness - 1)
                    rate = rates[word] / self._size
                    prior = 1 + KINSHIP * (kin + likeness(word, name) / 2) / (1 + count)
                    odds[word] = chance / rate / silent * prior

    def _owned(self, sample: list[Sighting]) -> dict[Part, dict[str, float]]:
        uses: dict[Part, list[Use]] = defaultdict(list)
        leftovers: Counter[str] = Counter()
        for parts, words in sample:
            pairs = list(_decide(*self._beliefs(parts, words), words))
            taken = {position for _, position, _ in pairs}
            left = [word for position, word in enumerate(words) if position not in taken]
            leftovers.update(left)
            for part, count in Counter(parts).items():
                uses[part].append(Use(count, [words[at] for row, at, _ in pairs if parts[row] == part], left))
        return {
            part: {
                word: SURE + log(count / self._words[word])
                for word, count in forms_of(found, leftovers, len(found) / self._size).items()
            }
            for part, found in uses.items()
            # A part that every lesson has, once, goes with any word. It is left silent.
            if len(found) < self._size or self._parts[part] > self._size
        }


def _sample(sightings: Sequence[Sighting]) -> list[Sighting]:
    seen: Counter[Part | str] = Counter()
    sample: list[Sighting] = []
    for parts, words in sightings:
        pieces: list[Part | str] = [*parts, *words]
        if len(sample) < 20 * ENOUGH or any(seen[piece] < ENOUGH for piece in pieces):
            sample.append((parts, words))
            seen.update(pieces)
    return sample


def _match(rows: list[_Row], width: int) -> list[tuple[int, int, float]]:
    """The probability that each row takes each column, when no two rows take the same one."""
    offers = [[0.0] * len(row) for row in rows]
    demand = [1.0] * width
    beliefs = []
    for sweep in range(3):
        for number, row in enumerate(rows):
            mine = offers[number]
            free = [odds / max(demand[column] - offer, 1.0) for (column, odds), offer in zip(row, mine, strict=True)]
            total = 1.0 + sum(free)
            for index, (column, odds) in enumerate(row):
                offer = odds / max(total - free[index], 1.0)
                demand[column] += offer - mine[index]
                mine[index] = offer
                if sweep == 2:
                    beliefs.append((number, column, free[index] / total))
    return beliefs


def _decide(
    beliefs: list[tuple[int, int, float]], rows: list[_Row], words: list[str]
) -> Iterator[tuple[int, int, float]]:
    """One matching, surest pairs first. Ties go to the same word in every lesson."""
    odds = {(row, column): value for row, entries in enumerate(rows) for column, value in entries}
    rows_done, columns_done = set(), set()
    for row, column, _ in sorted(beliefs, key=lambda it: (-round(it[2], 4), -len(words[it[1]]), words[it[1]])):
        if row not in rows_done and column not in columns_done and odds[row, column] > 1:
            rows_done.add(row)
            columns_done.add(column)
            yield row, column, 1.0

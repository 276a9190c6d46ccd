"""The roles that a phrase can have, and what a phrase costs in a role.

A phrase is cheap in a role if other lessons use it there, as in a Chinese restaurant process. A new one costs by how
well its words go with the concept that the role says. The lessons are cut so that all together they cost least.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

Phrase = tuple[str, ...]
Concept = tuple[str, str]
"""Something that a word may be there to say: an object, a slot, a value, or that a list goes on."""

OPENING, MIDDLE, CLOSING = "opening", "middle", "closing"
BEFORE, AFTER, SEPARATOR, VALUE, MODE = "before", "after", "separator", "value", "mode"
OBJECT, SLOT = "object", "slot"

CARRIERS = (OPENING, MIDDLE, CLOSING)
PLAIN = ("0", "1", "null", "false", "[]")
"""Values that often go without saying."""

_CONCEPTS = {OPENING: OBJECT, MIDDLE: OBJECT, CLOSING: OBJECT, BEFORE: SLOT, AFTER: SLOT}
_EMPTY = {BEFORE: 0.5, AFTER: 0.8, SEPARATOR: 0.01, OPENING: 0.5, CLOSING: 0.7, MIDDLE: 0.0, VALUE: 0.05, MODE: 0.0}
"""The chance that a role has no words, before any lesson is seen."""
_PULL = {OBJECT: 1.2, VALUE: 1.15}
"""Who gets a word that several concepts explain equally well."""
_LOYALTY, _NEW_WORD = 0.5, 0.5
"""How much a word gains by serving the concept that it serves elsewhere, in whatever phrase."""
_ITERATIONS = 12


class Role:
    __slots__ = ("bases", "concept", "counts", "empty", "kind", "total", "words")

    def __init__(self, kind: str, label: str, words: dict[str, int] | None) -> None:
        """`words` counts the words of all the roles of its concept."""
        self.words = words
        self.kind = kind
        self.concept = _CONCEPTS.get(kind, kind), label
        self.empty = 0.5 if kind == VALUE and label.rpartition("=")[2] in ("0", "null", "[]") else _EMPTY[kind]
        self.counts: dict[Phrase, int] = {}
        self.total = 0
        self.bases: dict[Phrase, float] = {}

    def price(self, phrase: Phrase, base: float) -> float:
        loyalty, words = 1.0, self.words
        if words is not None:
            for word in phrase:
                loyalty *= words[word] + _NEW_WORD if word in words else _NEW_WORD
        return log((self.total + 1) / ((self.counts.get(phrase, 0) + base) * loyalty**_LOYALTY))

    def add(self, phrase: Phrase, base: float) -> float:
        """Gives what the phrase cost."""
        price = self.price(phrase, base)
        self.count(phrase, 1)
        return price

    def remove(self, phrase: Phrase, base: float) -> float:
        self.count(phrase, -1)
        return self.price(phrase, base)

    def count(self, phrase: Phrase, step: int) -> None:
        self.counts[phrase] = self.counts.get(phrase, 0) + step
        self.total += step
        if self.words is not None:
            for word in phrase:
                self.words[word] = self.words.get(word, 0) + step


class Roles(dict[tuple[str, str], Role]):
    """By kind and label."""

    def __init__(self, lessons: Sequence[tuple[Sequence[Concept], Sequence[str]]]) -> None:
        """Each lesson is given as its concepts, and the words that no anchor accounts for."""
        self._association = associated(lessons)
        self._words: dict[Concept, dict[str, int]] = {}
        counts = Counter(word for _, words in lessons for word in words)
        self._rare = {word for word, count in counts.items() if count == 1}
        self._frequency = {word: count / counts.total() for word, count in counts.items()}

    def __missing__(self, key: tuple[str, str]) -> Role:
        kind, label = key
        words = None if kind == MODE else self._words.setdefault((_CONCEPTS.get(kind, kind), label), {})
        return self.setdefault(key, Role(kind, label, words))

    def is_rare(self, word: str) -> bool:
        return word in self._rare

    def base(self, role: Role, phrase: Phrase) -> float:
        """The chance of a phrase in a role where no lesson has it."""
        if phrase not in role.bases:
            chance = 1 - role.empty if phrase else role.empty
            words = self._association.get(role.concept, {})
            for word in phrase:
                chance *= 0.4 * min(1.0, words.get(word, 0.0)) + 0.01 + 0.1 * self._frequency.get(word, 0.0)
            role.bases[phrase] = 0.3 if role.kind == MODE else max(chance, 1e-200)
        return role.bases[phrase]


def associated(lessons: Sequence[tuple[Sequence[Concept], Sequence[str]]]) -> Mapping[Concept, Mapping[str, float]]:
    """How often each concept brings each word with it, by expectation maximization (IBM model 1)."""
    seen = Counter(concept for concepts, _ in lessons for concept in concepts)
    table: dict[Concept, dict[str, float]] = defaultdict(lambda: defaultdict(lambda: 0.1))
    for _ in range(_ITERATIONS):
        counts: dict[Concept, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for concepts, words in lessons:
            rows = [(table[it], counts[it], _PULL.get(it[0], 1.0), seen[it] + 1) for it in concepts]
            for word in words:
                whole = sum([row[word] * pull for row, _, pull, _ in rows]) or 1.0
                for row, count, pull, uses in rows:
                    count[word] += row[word] * pull / whole / uses
        table = counts
    return table

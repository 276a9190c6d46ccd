"""Settles the keys of an object that no span gives, such as its intent, and judges those that a span does give.

For each key a classifier chooses an outcome: one of the key's usual values, some other value, or none. The top object
is judged from the whole sentence, and an inner one from its own words.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from heapq import nlargest
from math import exp, inf, log
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.classifiers import Classifiers, Floats, fit_classifiers
from arcspeak_server.lenient.records.labels import Aligned
from arcspeak_server.lenient.records.places import Path, Place, Record, extents, path_of, text_of, walk
from arcspeak_server.lenient.sentences import Bags, Sentence

ABSENT, OTHER = "absent", "other"
"""Any other outcome is a value, as JSON."""
SHARPNESS = 4.0
"""Turns an SVM's margins into about the logs of chances."""
MOST_VALUES = 100
"""Of one key, that are outcomes of their own."""
MOST_WHOLES, MOST_PARTS = 150, 100
KINSHIP = 0.5
"""The weight of the classifier for a part that values share, beside that of each value's own."""
SPELT = 0.4
"""Added to the margin of a value whose own words are all in the sentence."""
STEM = 5
"""The letters by which the word of a value is matched."""
REPEATS = 3
"""A key's spoken values are outcomes if they come so often on average. Otherwise they are names."""
FEW_VALUES = 3
"""With no more than this, a spoken key's value tells which other keys go with it, as a silent key's does."""
WAYS, SPREAD = 6, 5.0
"""The ways to complete an object that are kept, and how far behind a key's best outcome another may be."""
UNHEARD = -4.0
"""The log of the chance of an outcome that no lesson has."""


class Evidence(NamedTuple):
    """For one way to complete an object. The first four are sums of the logs of chances."""

    silent: float = 0
    """Of the values that no span gives, and of the absence of keys that spans never give."""
    presence: float = 0
    """Of the presence or absence of the keys that spans give."""
    spoken: float = 0
    """Of the values that spans gave."""
    unsaid: float = 0
    """That values which are usually said went unsaid."""
    whole: float = 0
    """The margin, from a classifier of their own, of its outcomes taken together."""
    oddness: float = 0
    """How surprising it is that pairs of its outcomes never met in a lesson."""


PRIOR = Evidence(silent=1.0, presence=0.3, spoken=0.3, unsaid=1.0, whole=1.0, oddness=-1.5)


class Outcome(NamedTuple):
    value: str
    silence: float
    """The log of the chance that no span gives it."""
    kind: int
    """Its row in `Completer.oddness`. The values of a key that names things share one."""


class Key(NamedTuple):
    name: str
    spoken: bool
    """Whether a span ever gives it."""
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True, eq=False)
class Completer:
    """For the objects at one path."""

    keys: tuple[Key, ...]
    classifiers: Classifiers
    oddness: NDArray[np.float32]
    """For two kinds of outcome that never met, about how often chance would have had them meet."""
    wholes: Mapping[tuple[int, ...], int]
    """For each common set of kinds of outcome, its answer to the classifiers' last question. The rest have 0."""

    @cached_property
    def columns(self) -> dict[str, dict[str, int]]:
        """By key and outcome."""
        numbers = iter(range(len(self.outcomes)))
        return {key.name: {outcome.value: next(numbers) for outcome in key.outcomes} for key in self.keys}

    @cached_property
    def outcomes(self) -> list[tuple[Key, Outcome]]:
        return [(key, outcome) for key in self.keys for outcome in key.outcomes]

    @cached_property
    def _spelt(self) -> dict[str, tuple[list[int], Floats]]:
        """For each word of some values, their columns, and how much of each it is."""
        found = defaultdict(list)
        for column, (_, outcome) in enumerate(self.outcomes):
            for part in _parts(outcome.value):
                found[part].append((column, 1 / len(_parts(outcome.value))))
        return {part: ([it for it, _ in own], np.array([it for _, it in own])) for part, own in found.items()}

    def judge(self, bags: Bags) -> "Judgement":
        sizes = [len(key.outcomes) for key in self.keys]
        margins, wholes = np.split(self.classifiers.margins(bags), [sum(sizes)])
        for stem in self._spelt.keys() & {word[:STEM] for word in bags[0]}:
            columns, shares = self._spelt[stem]
            margins[columns] += SPELT * shares
        scores = SHARPNESS * margins
        totals = np.logaddexp.reduceat(scores, np.cumsum([0, *sizes[:-1]])) if sizes else scores
        return Judgement(self, (scores - totals.repeat(sizes)).tolist(), wholes.tolist())


class _Choice(NamedTuple):
    worth: float
    column: int
    evidence: Evidence


class Judgement:
    """What the classifiers make of one object."""

    def __init__(self, completer: Completer, logs: list[float], wholes: list[float]) -> None:
        self._wholes = wholes
        self._completer = completer
        self._logs = logs
        self._present = {
            key: log(1.0001 - exp(logs[columns[ABSENT]])) if ABSENT in columns else 0.0
            for key, columns in completer.columns.items()
        }
        self._unsaid = {key.name: self._choices(key) for key in completer.keys}

    def chances(self, key: str) -> dict[str, float]:
        """The log of the chance of each of a key's outcomes."""
        return {value: self._logs[column] for value, column in self._completer.columns[key].items()}

    def ways(self, spoken: Record, fixed: Mapping[str, str]) -> list[tuple[Record, Floats]]:
        """The best few sets of values to add to those that spans gave, each with its `Evidence`."""
        settled: list[_Choice] = []
        ways: list[tuple[float, tuple[_Choice, ...]]] = [(0.0, ())]
        for key, columns in self._completer.columns.items():
            if key in fixed:
                settled.append(_Choice(0.0, columns[fixed[key]], Evidence()))
            elif key in spoken:
                settled.append(self._said(key, spoken[key]))
            elif len(choices := self._unsaid[key]) == 1:
                settled += choices
            else:
                longer = [(worth + choice.worth, (*chosen, choice)) for worth, chosen in ways for choice in choices]
                ways = nlargest(WAYS, longer, key=itemgetter(0))
        return [self._way([*settled, *chosen], spoken) for _, chosen in ways]

    def _way(self, choices: Sequence[_Choice], spoken: Collection[str]) -> tuple[Record, Floats]:
        outcomes = [self._completer.outcomes[choice.column] for choice in choices if choice.column >= 0]
        kinds = np.array([outcome.kind for _, outcome in outcomes], np.intp)
        evidence = np.array(
            [sum(column) for column in zip(*[it.evidence for it in choices], [0.0] * len(PRIOR), strict=True)]
        )
        whole = self._completer.wholes.get(tuple(sorted(kinds.tolist())))
        evidence[-2] = (self._wholes[whole] if whole else -1) - max(-1, *self._wholes[1:], -1)
        evidence[-1] = np.log1p(self._completer.oddness.take(kinds, 0).take(kinds, 1).sum() / 2)
        added = {
            key.name: json.loads(it.value)
            for key, it in outcomes
            if it.value not in (ABSENT, OTHER) and key.name not in spoken
        }
        return added, evidence

    def _said(self, key: str, value: object) -> _Choice:
        columns, present = self._completer.columns[key], self._present[key]
        column = columns.get(OTHER if isinstance(value, dict | list) else text_of(value), columns.get(OTHER, -1))
        which = max(self._logs[column] - present, UNHEARD) if column >= 0 else 0.0
        return _Choice(0.0, column, Evidence(presence=present, spoken=which))

    def _choices(self, key: Key) -> list[_Choice]:
        """For when no span gives the key. If it is never absent and has no usual value, there are none."""
        choices = []
        present = self._present[key.name]
        floor = -2 * SPREAD if ABSENT in self._completer.columns[key.name] else -inf
        for outcome, column in zip(key.outcomes, self._completer.columns[key.name].values(), strict=True):
            chance = self._logs[column]
            if outcome.value == OTHER or (chance < floor and outcome.value != ABSENT):
                continue
            if not key.spoken:
                evidence = Evidence(silent=chance)
            elif outcome.value == ABSENT:
                evidence = Evidence(presence=chance)
            else:
                evidence = Evidence(silent=chance - present, presence=present, unsaid=outcome.silence)
            worth = evidence.silent + PRIOR.presence * evidence.presence + PRIOR.unsaid * evidence.unsaid
            choices.append(_Choice(worth, column, evidence))
        choices.sort(reverse=True)
        return [choice for choice in choices[:3] if choice.worth > choices[0].worth - SPREAD]


def surroundings(sentence: Sentence, extent: tuple[int, int], spoken: Collection[str]) -> Bags:
    """The features of an inner object: its words and those next to them, and the keys that spans gave it."""
    return sentence.words[max(0, extent[0] - 2) : extent[1] + 1], tuple(sorted(spoken))


class _Object(NamedTuple):
    bags: Bags
    values: dict[str, str]
    """By key, as JSON; `OTHER` for a list or object that spans give."""
    spoken: Collection[str]


def learn_completers(lessons: Sequence[Aligned], tag: str | None, progress: Progress) -> dict[Path, Completer]:
    objects: dict[Path, list[_Object]] = defaultdict(list)
    for sentence, record, _, links in lessons:
        said: dict[Place, tuple[int, int]] = extents(links)
        for place, value in walk(record):
            if isinstance(value, dict) and (not place or place in said):
                spoken = {key for key in value if (*place, key) in said}
                values = {
                    k: OTHER if k in spoken and isinstance(it, dict | list) else text_of(it) for k, it in value.items()
                }
                bags = surroundings(sentence, said[place], spoken) if place else sentence.bags
                objects[path_of(place)].append(_Object(bags, values, spoken))
    return {path: _completer(own, None if path else tag, progress) for path, own in objects.items()}


def _completer(objects: Sequence[_Object], tag: str | None, progress: Progress) -> Completer:
    keys, questions = [], []
    kinds: dict[tuple[str, str], int] = {}
    for name in sorted({name for it in objects for name in it.values}):
        counts = Counter(it.values[name] for it in objects if name in it.values)
        silent = Counter(it.values[name] for it in objects if name in it.values and name not in it.spoken)
        closed = counts.total() >= REPEATS * len(counts)
        usual = [value for value, count in counts.most_common() if silent[value] or (closed and count > 1)]
        own = {ABSENT, *(usual if name == tag else usual[:MOST_VALUES])}
        answers = [it if (it := found.values.get(name, ABSENT)) in own else OTHER for found in objects]
        spoken, rate = silent.total() < counts.total(), (silent.total() + 0.1) / (counts.total() + 1)
        outcomes = []
        for value in dict.fromkeys(answers):
            telling = value == ABSENT or not spoken or len(counts) <= FEW_VALUES
            kind = kinds.setdefault((name, value if telling else OTHER), len(kinds))
            outcomes.append(Outcome(value, log((silent[value] + rate) / (counts[value] + 1)), kind))
        numbers = {outcome.value: number for number, outcome in enumerate(outcomes)}
        keys.append(Key(name, spoken, tuple(outcomes)))
        questions.append([numbers[answer] for answer in answers])
    has = np.zeros((len(objects), len(kinds)), np.float32)
    for key, question in zip(keys, questions, strict=True):
        has[range(len(objects)), [key.outcomes[answer].kind for answer in question]] = 1
    expected = np.minimum(3, 0.3 + np.outer(has.sum(0), has.sum(0)) / len(objects))
    oddness = np.where(has.T @ has, 0, expected).astype(np.float32)
    sets = [tuple(np.flatnonzero(row).tolist()) for row in has]
    common = [own for own, count in Counter(sets).most_common(MOST_WHOLES) if count > 1]
    wholes = {own: number for number, own in enumerate(common, 1)}
    bags = [it.bags for it in objects]
    questions.append([wholes.get(own, 0) for own in sets])
    return Completer(tuple(keys), _classifiers(bags, keys, questions, progress), oddness, wholes)


def _classifiers(
    bags: Sequence[Bags], keys: Sequence[Key], questions: list[list[int]], progress: Progress
) -> Classifiers:
    """Values with a part in common, as `PauseTimer` and `CancelTimer` have, share what is learned of that part."""
    shared: list[tuple[list[int], list[int]]] = []
    first = 0
    for key, answers in zip(keys, questions, strict=False):
        holders = defaultdict(list)
        for number, outcome in enumerate(key.outcomes):
            for part in _parts(outcome.value):
                holders[part].append(number)
        groups = dict.fromkeys(tuple(it) for it in holders.values() if 1 < len(it) < len(key.outcomes))
        shared += [([first + it for it in own], [int(it in own) for it in answers]) for own in groups]
        first += len(key.outcomes)
    shared = shared[:MOST_PARTS]
    fitted = fit_classifiers(bags, [*questions, *(answers for _, answers in shared)], progress)
    width = fitted.weights.shape[1] - 2 * len(shared)
    weights = fitted.weights[:, :width].astype(np.float32)
    for number, (columns, _) in enumerate(shared):
        weights[:, columns] += KINSHIP * fitted.weights[:, [width + 2 * number + 1]]
    return replace(fitted, weights=weights.astype(np.float16))


@lru_cache(maxsize=1 << 14)
def _parts(value: str) -> tuple[str, ...]:
    """The words of a string such as "PauseTimer" or "carbon_dioxide", each cut to its first letters."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value).lower()) if value[0] == '"' else []
    return tuple(dict.fromkeys(word[:STEM] for word in words))

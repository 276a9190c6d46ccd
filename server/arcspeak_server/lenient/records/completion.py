"""Settles the keys of an object that no span gives, such as its intent, and judges those that a span does give.

For each key a classifier chooses an outcome: one of the key's usual values, some other value, or none. The top object
is judged from the whole sentence, and an inner one from its own words.

A value is *spoken* if a span of the sentence gives it, and otherwise *silent*.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nlargest
from math import exp, inf, log
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.lenient.classifiers import Classifiers, Floats
from arcspeak_server.lenient.records.places import Record, text_of
from arcspeak_server.lenient.sentences import Bags, Sentence

ABSENT, OTHER = "absent", "other"
"""Any other outcome is a value, as JSON."""
SHARPNESS = 4.0
"""Turns an SVM's margins into about the logs of chances."""
SPELT = 0.4
"""Added to the margin of a value whose own words are all in the sentence."""
STEM = 5
"""The letters by which the word of a value is matched."""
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
    """Of values going unsaid, where their keys are usually spoken."""
    whole: float = 0
    """How far its outcomes, taken as one set, are behind the set that a further classifier likes best."""
    oddness: float = 0
    """How surprising it is that pairs of its outcomes never met in a lesson."""


RANKING = Evidence(silent=1.0, presence=0.3, spoken=0.3, unsaid=1.0, whole=1.0, oddness=-1.5)
"""What each part of the evidence is worth in ranking, before the trials adjust it."""


class Outcome(NamedTuple):
    """What a classifier may answer for one key: a value, `OTHER` or `ABSENT`."""

    value: str
    silence: float
    """The log of the chance that no span gives it."""
    kind: int
    """Its row in `Completer.oddness`. Where a key has many spoken values, such as names, they are all of one kind."""


class Key(NamedTuple):
    name: str
    spoken: bool
    """Whether a span ever gives it."""
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True, eq=False)
class Completer:
    """The classifiers for the objects at one path."""

    keys: tuple[Key, ...]
    classifiers: Classifiers
    oddness: NDArray[np.float32]
    """For two kinds of outcome that never met, about how often chance would have had them meet."""
    wholes: Mapping[tuple[int, ...], int]
    """The sets of kinds of outcome that several objects have, numbered from 1. The last classifier chooses among them,
    and answers 0 for any other set."""

    @cached_property
    def columns(self) -> dict[str, dict[str, int]]:
        """By key and outcome."""
        numbers = iter(range(len(self.outcomes)))
        return {key.name: {outcome.value: next(numbers) for outcome in key.outcomes} for key in self.keys}

    @cached_property
    def outcomes(self) -> list[tuple[Key, Outcome]]:
        return [(key, outcome) for key in self.keys for outcome in key.outcomes]

    @cached_property
    def _columns_by_stem(self) -> dict[str, tuple[list[int], Floats]]:
        """For each stem, the columns of the values that have it, and its share of their stems."""
        found = defaultdict(list)
        for column, (_, outcome) in enumerate(self.outcomes):
            for part in stems(outcome.value):
                found[part].append((column, 1 / len(stems(outcome.value))))
        return {part: ([it for it, _ in own], np.array([it for _, it in own])) for part, own in found.items()}

    def judge(self, bags: Bags) -> "Judgement":
        sizes = [len(key.outcomes) for key in self.keys]
        margins, wholes = np.split(self.classifiers.margins(bags), [sum(sizes)])
        for stem in self._columns_by_stem.keys() & {word[:STEM] for word in bags[0]}:
            columns, shares = self._columns_by_stem[stem]
            margins[columns] += SPELT * shares
        scores = SHARPNESS * margins
        totals = np.logaddexp.reduceat(scores, np.cumsum([0, *sizes[:-1]])) if sizes else scores
        return Judgement(self, (scores - totals.repeat(sizes)).tolist(), wholes.tolist())


class _Choice(NamedTuple):
    """One outcome for one key. Its column is -1 if the classifiers have none for it."""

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
        """The best few sets of values to add to the `spoken` ones, each with its `Evidence`. `fixed` sets the tag."""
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
        whole = self._completer.wholes.get(tuple(sorted(kinds.tolist())))
        together = Evidence(
            whole=(self._wholes[whole] if whole else -1) - max([-1, *self._wholes[1:]]),
            oddness=float(np.log1p(self._completer.oddness.take(kinds, 0).take(kinds, 1).sum() / 2)),
        )
        evidence = np.array([sum(column) for column in zip(*[it.evidence for it in choices], together, strict=True)])
        added = {
            key.name: json.loads(it.value)
            for key, it in outcomes
            if it.value not in (ABSENT, OTHER) and key.name not in spoken
        }
        return added, evidence

    def _said(self, key: str, value: object) -> _Choice:
        """The outcome of a key that a span gives."""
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
            worth = evidence.silent + RANKING.presence * evidence.presence + RANKING.unsaid * evidence.unsaid
            choices.append(_Choice(worth, column, evidence))
        choices.sort(reverse=True)
        return [choice for choice in choices[:3] if choice.worth > choices[0].worth - SPREAD]


def surroundings(sentence: Sentence, extent: tuple[int, int], spoken: Collection[str]) -> Bags:
    """The features of an inner object: its words and those next to them, and the keys that spans gave it."""
    return sentence.words[max(0, extent[0] - 2) : extent[1] + 1], tuple(sorted(spoken))


@lru_cache(maxsize=1 << 14)
def stems(value: str) -> tuple[str, ...]:
    """The words of a string such as "PauseTimer" or "carbon_dioxide", each cut to its first letters."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value).lower()) if value[0] == '"' else []
    return tuple(dict.fromkeys(word[:STEM] for word in words))

"""Learns a `Completer` for the objects at each path: the outcomes of their keys, and classifiers that choose them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.classifiers import Classifiers, fit_classifiers
from arcspeak_server.lenient.records.completion import ABSENT, OTHER, Completer, Key, Outcome, stems, surroundings
from arcspeak_server.lenient.records.labels import Aligned
from arcspeak_server.lenient.records.places import Path, Place, extents, path_of, text_of, walk
from arcspeak_server.lenient.sentences import Bags

MOST_VALUES = 100
"""Of one key, that are outcomes of their own."""
MOST_WHOLES, MOST_PARTS = 150, 100
"""The sets of outcomes, and the stems that values share, for which there are classifiers."""
KINSHIP = 0.5
"""The weight of the classifier for a part that values share, beside that of each value's own."""
REPEATS = 3
"""A key's spoken values are outcomes if they come so often on average. Otherwise they are names."""
FEW_VALUES = 3
"""With no more than this, a spoken key's value tells which other keys go with it, as a silent key's does."""


class _Object(NamedTuple):
    """An object in a lesson."""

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
    """`tag` is the one key that may have any number of values as outcomes."""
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
            for part in stems(outcome.value):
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

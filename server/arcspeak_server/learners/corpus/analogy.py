"""Guesses a word's form in a cell of its paradigm from the words that have been seen in that cell and another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from arcspeak_server.text import shared_start

Paradigms = Mapping[str, Mapping[Hashable, str]]
"""For each concept, its form in each cell where it has been seen."""

RHYME = 3.0
LONGEST_RHYME = 4
"""Each letter of a common ending, up to so many, makes a model count so many times more."""

LEAST_SHARE = 0.25
"""A change that one model makes, with less than this share of the weight, is its own oddity."""

BREVITY = 0.8
"""For each letter. Of equal guesses it prefers the one that has not kept a change of spelling from another cell."""


def guess(concept: str, cell: Hashable, paradigms: Paradigms) -> dict[str, float]:
    """Forms, each with the share of the evidence that is for it."""
    votes: dict[str, float] = defaultdict(float)
    shortest = min(map(len, paradigms[concept].values()))
    for source, form in paradigms[concept].items():
        shares: dict[str, list[float]] = defaultdict(list)
        total, models = 0.0, 0
        for forms in paradigms.values():
            if source in forms and cell in forms:
                rhyme = shared_start([form[::-1], forms[source][::-1]])
                weight = RHYME ** min(rhyme, LONGEST_RHYME)
                total, models = total + weight, models + 1
                if (changed := _changed(form, forms[source], forms[cell])) is not None:
                    shares[changed].append(weight)
        # A pair of cells that many words relate in one way is trusted far more than one that they relate in several.
        for changed, weights in shares.items():
            if (weight := sum(weights)) < LEAST_SHARE * total and len(weights) == 1:
                continue
            trust = (weight / (total + 1) * models / (models + 0.5)) ** 3
            votes[changed] = max(votes[changed], trust * BREVITY ** (len(changed) - shortest))
    total = sum(votes.values())
    return {form: vote / total for form, vote in votes.items()}


def _changed(form: str, before: str, after: str) -> str | None:
    """The form, changed at its ends as `before` is to become `after`; None if it lacks what must be taken away."""
    stem = _stem(before, after)
    if not stem:
        return None
    old_start, _, old_end = before.partition(stem)
    new_start, _, new_end = after.partition(stem)
    if form.startswith(old_start) and form.endswith(old_end) and len(form) > len(old_start) + len(old_end):
        return new_start + form[len(old_start) : len(form) - len(old_end)] + new_end
    return None


def _stem(one: str, other: str) -> str:
    """The longest run that both have."""
    for size in range(min(len(one), len(other)), 0, -1):
        for start in range(len(one) - size + 1):
            if one[start : start + size] in other:
                return one[start : start + size]
    return ""


def likeliest_cell(
    form: str, cells: Sequence[Hashable], seen: Mapping[str, Mapping[Hashable, Iterable[str]]]
) -> Hashable:
    """The cell whose forms end most like this one, for a word taught alone."""

    def rhyme(cell: Hashable) -> float:
        others = [other for forms in seen.values() for other in forms.get(cell, ())]
        return sum(shared_start([form[::-1], other[::-1]]) for other in others) / (len(others) + 1)

    return max(cells, key=rhyme)

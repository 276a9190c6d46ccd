"""The patterns in which an object is said: a carrier, and a place in it for each slot.

Lessons with the same carrier make one pattern, as long as their slots keep one order. A slot that none of them has is
put where other patterns have it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.choose.instances import Instance
from arcspeak_server.learners.corpus.records.sentences import PAUSES
from arcspeak_server.learners.corpus.records.shapes import Key

Places = tuple[tuple[Key, int], ...]
"""Slots in order, each with the number of the carrier's tokens that come before it."""

Precedence = Counter[tuple[Key, Key]]


class Pattern(NamedTuple):
    carrier: tuple[str, ...]
    places: Places
    usual: frozenset[Key]
    """The slots that all its lessons have."""

    def __str__(self) -> str:
        return " ".join(f"[{it}]" if isinstance(it, Key) else it for it in self.pieces())

    def pieces(self) -> list[Key | str]:
        """Its slots, and the runs of words between them."""
        found: list[Key | str] = []
        done = 0
        for key, gap in self.places:
            found += ["".join(self.carrier[done:gap]).strip(), key]
            done = gap
        return [it for it in (*found, "".join(self.carrier[done:]).strip()) if it]


def precedence_in(instances: Sequence[Instance]) -> Precedence:
    return Counter((a.key, b.key) for it in instances for a, b in combinations(it.parts, 2) if min(a.gap, b.gap) >= 0)


def patterns_of(
    instances: Sequence[Instance], keys: Sequence[Key], elsewhere: Precedence
) -> tuple[list[Pattern], list[int]]:
    """With the number of each instance's pattern. `elsewhere` is the order of slots in all objects."""
    here = precedence_in(instances)
    order = Counter({pair: 10 * count for pair, count in here.items()}) + elsewhere
    patterns: list[Pattern] = []
    numbers = [0] * len(instances)
    said = [tuple((it.key, it.gap) for it in instance.parts if it.gap >= 0) for instance in instances]
    usualness = [sum(here[a[0], b[0]] - here[b[0], a[0]] < 0 for a, b in combinations(places, 2)) for places in said]
    for index in sorted(range(len(instances)), key=lambda it: (usualness[it], -len(said[it]))):
        instance, places = instances[index], said[index]
        present = frozenset(it.key for it in instance.parts)
        carrier = (" " + instance.carrier[0].strip(), *instance.carrier[1:]) if instance.carrier else ()
        for number, pattern in enumerate(patterns):
            if pattern.carrier == carrier and (merged := _merged(pattern.places, places, order)) is not None:
                patterns[number], numbers[index] = Pattern(carrier, merged, pattern.usual & present), number
                break
        else:
            numbers[index] = len(patterns)
            patterns.append(Pattern(carrier, places, present))
    donors = [patterns[number] for number, _ in Counter(numbers).most_common()]
    return [_with_all(pattern, keys, donors, order) for pattern in patterns], numbers


def _merged(places: Places, more: Places, order: Precedence) -> Places | None:
    """None if they disagree on where some slot is."""
    mine, theirs = dict(places), dict(more)
    if [it for it in places if it[0] in theirs] != [it for it in more if it[0] in mine]:
        return None
    binding = order + Counter({(a, b): 10**6 for (a, _), (b, _) in combinations(more, 2)})
    for key, gap in more:
        places = places if key in mine else _inserted(places, key, gap, binding)
    return places


def _inserted(places: Places, key: Key, gap: int, order: Precedence) -> Places:
    def agreement(at: int) -> tuple[int, int]:
        return sum(order[it, key] for it, _ in places[:at]) + sum(order[key, it] for it, _ in places[at:]), at

    first, last = sum(it < gap for _, it in places), sum(it <= gap for _, it in places)
    at = max(range(first, last + 1), key=agreement)
    return (*places[:at], (key, gap), *places[at:])


def _with_all(pattern: Pattern, keys: Sequence[Key], donors: Sequence[Pattern], order: Precedence) -> Pattern:
    places, size = pattern.places, len(pattern.carrier)
    end = size - (size > 0 and pattern.carrier[-1].strip() in PAUSES)
    for key in (it for it in keys if it not in dict(pattern.places)):
        having = [it for it in donors if key in dict(it.places)]
        donor = min(
            having, key=lambda it: (len(it.carrier) != size, -len({*it.carrier} & {*pattern.carrier})), default=None
        )
        gaps = sorted({gap for _, gap in places} or {end}, reverse=True)
        if donor and donor.carrier:
            gap = dict(donor.places)[key]
            if not gap or len(donor.carrier) == size:
                gaps = [gap if gap in (0, end, *gaps) else gaps[0]]
            elif gap == len(donor.carrier):
                gaps = sorted({end, *gaps}, reverse=True)
        options = [_inserted(places, key, gap, order) for gap in gaps]
        places = max(options, key=lambda it: sum(order[a, b] for (a, _), (b, _) in combinations(it, 2)))
    return pattern._replace(places=places)

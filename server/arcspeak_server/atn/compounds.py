"""Values that are said in several terms: 12.5 as "12 dollars and 50 cents", or "07:30" as "half past seven".

The networks build such a value as a node of its own, whose attributes are the terms. The parser folds that node into
one literal, and the generator first unfolds the literal again. A sum's terms are named by their scales, such as `0.01`.
A string's are numbered, and its concept shows where they stand.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice, product
from typing import NamedTuple

from arcspeak_server.meaning import Meaning, literal, value_of

COMPOUND = "{}="
"""Begins the concept of such a node. A string's goes on with zeros for its numbers: `{}=00:00`."""
SUM = COMPOUND + "sum"

_MOST_WAYS = 9
_FIELD = re.compile("0+")

Terms = list[tuple[str, str]]


class Compound(NamedTuple):
    """One way in which lessons say the values of some key."""

    concept: str = ""
    """Empty if the value is said whole."""
    scales: tuple[str, ...] = ()
    """Largest first."""
    fractions: bool = False
    """Whether the last term may have decimals, as dollars may that stand for cents."""
    low: float = 0.0
    high: float = 0.0
    """The values that lessons say so."""

    def terms(self, written: str) -> Terms | None:
        """None if the literal cannot be said in this way."""
        value = value_of(written)
        if not self.concept:
            return []
        if self.concept != SUM:
            numbers = [int(it) for it in re.findall("[0-9]{1,9}", value)] if isinstance(value, str) else []
            terms = [(str(index), str(number)) for index, number in enumerate(numbers)]
            return terms if _filled(self.concept, dict(terms)) == written else None
        if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 1e15:
            return None
        rest, terms = Decimal(written), []
        for scale in self.scales:
            number = rest / Decimal(scale) if scale == self.scales[-1] else rest // Decimal(scale)
            rest -= number * Decimal(scale)
            terms.append((scale, number_literal(number)))
            if (len(self.scales) > 1 and number <= 0) or (number != int(number) and not self.fractions):
                return None
        return None if rest else terms

    def distance(self, written: str) -> float:
        value = value_of(written)
        if isinstance(value, str) or not value or abs(value) > 1e15:
            return 0.0
        return max(0.0, math.asinh(self.low) - math.asinh(value), math.asinh(value) - math.asinh(self.high))


def number_literal(number: Decimal) -> str:
    return str(int(number)) if number == number.to_integral_value() else literal(float(number))


def unfoldings(meaning: Meaning, compounds: Mapping[str, Sequence[Compound]]) -> Iterator[Meaning]:
    """The meaning as the networks may have it, likeliest first. Its nodes keep their numbers."""
    roles = sorted({role for _, role, _ in meaning.attributes} & compounds.keys())
    tried = set()
    for ranks in islice(product((0, None, 1), repeat=len(roles)), _MOST_WAYS):
        skipped = dict(zip(roles, ranks, strict=True))  # of the ways that fit a value; None leaves it whole
        concepts, edges, attributes = list(meaning.concepts), list(meaning.edges), []
        for node, role, written in meaning.attributes:
            rank = skipped.get(role)
            ways = sorted(compounds[role], key=lambda way: way.distance(written)) if rank is not None else []
            fitting = ((it.concept, t) for it in ways if (t := it.terms(written)) is not None)
            concept, terms = next(islice(fitting, rank, None), ("", []))
            if concept:
                edges.append((node, role, len(concepts)))
                attributes += [(len(concepts), *term) for term in terms]
                concepts.append(concept)
            else:
                attributes.append((node, role, written))
        if (parts := (tuple(concepts), tuple(edges), tuple(attributes))) not in tried:
            tried.add(parts)
            yield Meaning(*parts) if roles else meaning


def folded(meaning: Meaning) -> tuple[Meaning, list[int]] | None:
    """With each node's new number, which for a compound is its owner's. None if some compound is ill-formed."""
    terms: dict[int, dict[str, str]] = {node: {} for node, it in enumerate(meaning.concepts) if it.startswith(COMPOUND)}
    kept = {node: rank for rank, node in enumerate(it for it in range(len(meaning.concepts)) if it not in terms)}
    attributes, edges, numbers = [], [], [kept.get(node, 0) for node in range(len(meaning.concepts))]
    for node, role, written in meaning.attributes:
        if node in terms:
            terms[node][role] = written
        else:
            attributes.append((kept[node], role, written))
    for source, role, target in meaning.edges:
        if source in terms:
            return None
        if target not in terms:
            edges.append((kept[source], role, kept[target]))
        elif value := _value(meaning.concepts[target], terms[target]):
            attributes.append((kept[source], role, value))
            numbers[target] = kept[source]
        else:
            return None
    return Meaning(tuple(meaning.concepts[node] for node in kept), tuple(edges), tuple(attributes)), numbers


def _value(concept: str, terms: dict[str, str]) -> str | None:
    try:
        if concept != SUM:
            return _filled(concept, terms)
        return (
            number_literal(sum(Decimal(scale) * Decimal(it) for scale, it in terms.items()) + Decimal(0))
            if terms
            else None
        )
    except ArithmeticError:
        return None


def _filled(concept: str, terms: dict[str, str]) -> str | None:
    template = concept.removeprefix(COMPOUND)
    numbers = [terms.get(str(index), "") for index in range(len(_FIELD.findall(template)))]
    if not all(map(str.isdecimal, numbers)):
        return None
    fields = iter(numbers)
    return literal(_FIELD.sub(lambda zeros: next(fields).zfill(len(zeros[0])), template))

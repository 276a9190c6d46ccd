"""Which numbers a slot may say, and in which terms.

A word after a number may have a form that no lesson shows: from "5 minutes" and "12 minutes", nobody can tell
"1 minute". So a plural category that a slot has never been seen with is a doubt.
"""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.atn.compounds import COMPOUND, SUM, Compound
from arcspeak_server.atn.value_rules import trait_of
from arcspeak_server.learners.corpus.records.choose.instances import Feature, Instance, Part, number_traits
from arcspeak_server.learners.corpus.records.choose.options import Conditions
from arcspeak_server.learners.corpus.records.choose.sites import Site
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.shapes import ITEM, SHIFT, Key, Sort
from arcspeak_server.meaning.json_notation import FIRST
from arcspeak_server.text import Spelling
from arcspeak_server.text.number_words import COUNT
from arcspeak_server.text.tokens import is_word

_SYMBOL = 2
"""A word of no more letters is a unit's symbol, such as kg, which does not inflect."""
_HALF_DAY = 12
_JUST_OVER = 1.01
"""A whole unit itself is left to any word of its own, such as "an hour" for 60 minutes."""


class Range(NamedTuple):
    shift: str
    """Its literal; empty for none."""
    bounds: dict[str, float]
    conditions: Conditions = ()
    doubt: str = ""
    is_likely_doubt: bool = False
    """Whether the doubt is about so common a number as one."""


def ranges_of(site: Site, parts: Sequence[Part], instances: Sequence[Instance], spelling: Spelling) -> list[Range]:
    numbers = [it for it in parts if it.node and it.node.shape.sort == Sort.NUMBER]
    shifts: dict[str, list[float]] = defaultdict(list)
    for instance in instances:
        for part in (it for it in instance.parts if it.node and any(it is other for other in numbers)):
            shifts[instance.features.get(Feature((str(Key(site.key.name, SHIFT)),)), "")].append(float(part.node.code))  # type: ignore[union-attr]
    shifts.setdefault("", [])
    by_halves = f'"{_HALF_DAY}"' in shifts
    ranges = [
        Range(
            shift,
            {"low": min([1.0, *said]), "high": max([_HALF_DAY - 1.0, *said])}
            if by_halves and shift != '"-12"'
            else {"low": 1.0}
            if shift
            else {},
        )
        for shift, said in sorted(shifts.items())
    ]
    counted = [it for it in numbers if it.way == COUNT and len(it.follower) > _SYMBOL and is_word(it.follower)]
    if 2 * len(counted) <= len(numbers):
        return ranges
    trait = number_traits(spelling.numbers.language)[0]
    seen = {
        trait_of(trait, Decimal(it.node.code), spelling.numbers.language)
        for it in numbers
        if it.node and it.way == COUNT
    }
    seen |= {
        instance.features[feature]
        for instance in instances
        for it in instance.parts
        if any(it is other for other in counted) and (feature := Feature((str(it.key),), trait))
    }
    conditions = ((Feature((str(site.key),), trait), frozenset(seen)),)
    doubt = f"which form “{counted[0].follower}” has after other numbers"
    return [
        it
        for found in ranges
        for it in (
            found._replace(conditions=conditions),
            found._replace(
                doubt=doubt, is_likely_doubt=trait_of(trait, Decimal(1), spelling.numbers.language) not in seen
            ),
        )
    ]


def compounds_in(cuts: Sequence[Cut]) -> dict[str, tuple[Compound, ...]]:
    """For each key that is ever said in terms, the ways in which its values are, the commonest first."""
    values: dict[str, dict[Compound, list[float]]] = defaultdict(lambda: defaultdict(list))
    heard: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for example, (_, key, node) in ((cut.example, it) for cut in cuts for it in cut.example.tree.walk()):
        concept, role = node.shape.concept, FIRST if key == ITEM else key.name
        if concept == SUM:
            fractions = len(node.parts) == 1 and (node.parts[0][0].name == "1" or "." in node.parts[0][1].code)
            values[role][Compound(SUM, tuple(it.name for it, _ in node.parts), fractions)].append(float(node.code))
            if any(example.anchors[it] for _, it in node.parts):
                heard[role].append((max(float(it.name) for it, _ in node.parts), float(node.code)))
        elif concept.startswith(COMPOUND):
            values[role][Compound(concept)].append(0.0)
        elif node.shape.sort == Sort.NUMBER:
            values[role][Compound()].append(float(node.code))
    return {
        role: tuple(
            _with_range(way, ways[way], heard[role]) for way in sorted(ways, key=lambda it: (-len(ways[it]), it))
        )
        for role, ways in sorted(values.items())
        if any(way.concept for way in ways)
    }


def _with_range(way: Compound, values: Sequence[float], heard: Sequence[tuple[float, float]]) -> Compound:
    """Hours begin at one hour, and minutes end there, unless a lesson counts so many minutes.

    `heard` has the greatest scale and the value of each of the key's sums whose numbers are known.
    """
    low, high = min(values), max(values)
    if way.concept == SUM:
        top = max(map(float, way.scales))
        carried = [it for it, _ in heard if all(value < it for scale, value in heard if scale < it)]
        low = min(low, top * _JUST_OVER) if top in carried and any(it < top for it, _ in heard) else low
        high = min([high, *(it for it in carried if it > top)])
    return way._replace(low=low, high=max(low, high))

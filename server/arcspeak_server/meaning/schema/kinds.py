"""Sorts objects into kinds: by their keys, and by a tag such as `intent`, whose value decides what keys there are."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Set
from math import lgamma
from typing import Any, NamedTuple, TypeVar

_T = TypeVar("_T")
_Object = dict[str, Any]

_BY_CHANCE = 0.01
"""A key is constant in one kind if it is less likely than this to have kept to one value by chance."""
_TAG = 1.0
"""What parting objects by a tag must gain, so that a few lessons do not make a tag of any key."""
_PRIOR = 0.25
"""The count with which a key is taken to be both present and absent, before any object is seen."""


class Kind(NamedTuple):
    objects: list[_Object]
    constants: frozenset[str]
    """The keys that have one value in all of them, and always will."""


def kinds_of(objects: list[_Object], names: Set[str]) -> list[Kind]:
    """`names` are the keys that hold names, and so are no tags."""
    kinds = []
    for numbers in overlapping({number: set(it) or {""} for number, it in enumerate(objects)}):
        group = [objects[number] for number in numbers]
        shared = [key for key in sorted(group[0]) if all(isinstance(it.get(key), str) for it in group)]
        tags = [key for key in shared if key not in names]
        tag = max(tags, key=lambda key: _evidence(_parted(group, key)), default=None)
        if tag is not None and _evidence(_parted(group, tag)) <= _evidence([group]) + _TAG:
            tag = None
        for part in _parted(group, tag) if tag is not None else [group]:
            constants = {key for key in part[0] if key == tag or _is_constant(key, part, group, key in tags)}
            kinds.append(Kind(part, frozenset(constants)))
    return kinds


def _parted(objects: list[_Object], tag: str) -> list[list[_Object]]:
    parts = defaultdict(list)
    for it in objects:
        parts[it[tag]].append(it)
    return [parts[value] for value in sorted(parts)]


def _evidence(parts: list[list[_Object]]) -> float:
    """The log probability of which keys each object has, and of their types, if each part has its own odds."""
    counts = [Counter((key, isinstance(value, str)) for it in part for key, value in it.items()) for part in parts]
    keys = sorted({key for count in counts for key in count})
    unseen = lgamma(2 * _PRIOR) - 2 * lgamma(_PRIOR)
    return sum(
        lgamma(count[key] + _PRIOR) + lgamma(len(part) - count[key] + _PRIOR) - lgamma(len(part) + 2 * _PRIOR) + unseen
        for part, count in zip(parts, counts, strict=True)
        for key in keys
    )


def _is_constant(key: str, part: list[_Object], group: list[_Object], may_tag: bool) -> bool:
    value = part[0][key]
    if isinstance(value, dict | list) or len({json.dumps(it.get(key, [])) for it in part}) > 1:
        return False
    if value is True and len(part[0]) == 1:
        return not any(it.get(key) is False for it in group)
    share = sum(it.get(key) == value for it in group) / len(group)
    return may_tag and (share == 1 or share ** len(part) < _BY_CHANCE)


def overlapping(sets: Mapping[_T, Set[Hashable]], least: int = 1) -> list[list[_T]]:
    """Groups the names whose sets have `least` members in common, directly or through others, in the order given."""
    groups: list[tuple[list[_T], set[Hashable]]] = []
    for name, members in sets.items():
        joined = [group for group in groups if len(group[1] & members) >= least]
        if not joined:
            groups.append(([name], set(members)))
            continue
        for names, others in [*joined[1:], ([name], set(members))]:
            joined[0][0].extend(names)
            joined[0][1].update(others)
        groups = [group for group in groups if not any(group is other for other in joined[1:])]
    return [names for names, _ in groups]

"""What the lessons' records show before any word is looked at: which are vocabulary, the tag, and rival keys."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from math import log
from typing import Any

from arcspeak_server.lenient.records.places import Path, Record, path_of, text_of, walk

LESSONS_PER_TAG = 2
"""A key with more values than one for every so many lessons is a name, and no tag."""
RIVALRY = 4
"""Two keys are rivals if they never meet, though chance would have had them meet so many times."""


def objects_by_path(records: Iterable[Record]) -> dict[Path, list[Record]]:
    found = defaultdict(list)
    for record in records:
        for place, value in walk(record):
            if isinstance(value, dict):
                found[path_of(place)].append(value)
    return found


def are_vocabulary(records: Sequence[Record]) -> list[bool]:
    """`{"room": "attic"}` teaches a word if the fuller records all have some other key, or have rooms only inside."""

    def is_single(record: Record) -> bool:
        return len(record) == 1 and not any(isinstance(value, dict | list) for value in record.values())

    objects = objects_by_path(record for record in records if record and not is_single(record))
    required = _required(objects[()])
    inner = {key for path, found in objects.items() if path for it in found for key in it}
    inner.difference_update(*objects[()])
    return [is_single(it) and required.isdisjoint(it) and bool(required or it.keys() & inner) for it in records]


def tag_of(records: Sequence[Record]) -> str | None:
    """The key, such as `intent`, that every record has and whose value says best which other keys it has."""

    def doubt_left(key: str) -> tuple[float, int]:
        """The entropy of the records' sets of keys, given this key's value. Then the number of its values."""
        values = Counter(record[key] for record in records)
        shapes = Counter((record[key], frozenset(record)) for record in records)
        return round(sum(count * log(values[value] / count) for (value, _), count in shapes.items()), 6), len(values)

    texts = [key for key in sorted(_required(records)) if all(isinstance(it[key], str) for it in records)]
    few = [key for key in texts if LESSONS_PER_TAG * len({it[key] for it in records}) <= len(records)]
    return min(few, key=doubt_left, default=None)


def tag_value(record: Record, tag: str | None) -> str:
    """As JSON. It is empty where the records have no tag."""
    return "" if tag is None else text_of(record[tag])


def rival_keys(records: Iterable[Record]) -> dict[str, set[str]]:
    """For each key, those that never share an object with it, as `drink` and `toppings` do not."""
    expected: dict[tuple[str, str], float] = defaultdict(float)
    met: set[tuple[str, str]] = set()
    for objects in objects_by_path(records).values():
        counts = Counter(key for it in objects for key in it)
        for one, other in product(counts, repeat=2):
            expected[one, other] += counts[one] * counts[other] / len(objects)
        met.update(pair for keys in set(map(frozenset, objects)) for pair in product(keys, keys))
    rivals = defaultdict(set)
    for (one, other), count in expected.items():
        if count > RIVALRY and (one, other) not in met:
            rivals[one].add(other)
    return rivals


def _required(objects: Sequence[dict[str, Any]]) -> set[str]:
    """The keys that all the objects have."""
    return set(objects[0]).intersection(*objects) if objects else set()

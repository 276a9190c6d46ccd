"""Writes and reads a revision's snapshot. Where a write left the networks and the words as they were, as one more
lesson does, they are taken from the revision before: they are nearly all of the work."""

from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from arcspeak_server.atn import Atn, from_data, to_data, validate
from arcspeak_server.atn.codec import FORMAT
from arcspeak_server.store.packing import value_in
from arcspeak_server.store.revisions import BULK, Draft, Given, snapshot_of

_OPENING, _AFTER_BULK = b'{"atn":{', b'"format":%d,' % FORMAT


class _Bulk(NamedTuple):
    """How a snapshot's two lines begin, up to the end of the fields in `BULK`."""

    text: bytes
    weights: bytes
    """With a comma after each."""


_bulks: WeakKeyDictionary[Atn, _Bulk] = WeakKeyDictionary()
"""Not of a grammar with tests, whose networks are small, and are checked against its tests."""


def written(atn: Atn, earlier: Atn | None, given: Given, guard: Any, draft: Draft | None = None) -> bytes:
    """Raise `InvalidInputError` if the ATN is not valid."""
    is_alike = earlier and atn.networks is earlier.networks and atn.classes is earlier.classes
    bulk = _bulks.get(earlier) if earlier and is_alike and atn.start == earlier.start and not atn.choices else None
    own = replace(atn, networks={atn.start: ()}, classes={}) if bulk else atn
    validate(own)
    data = {name: it for name, it in to_data(own).items() if not (bulk and name in BULK)}
    snapshot = snapshot_of(data, given, guard, draft)
    if bulk:
        text, _, weights = snapshot.partition(b"\n")
        snapshot = bulk.text + text.removeprefix(_OPENING) + b"\n" + (bulk.weights + weights).rstrip(b",")
    _note(atn, snapshot, bulk)
    return snapshot


def read(snapshot: bytes, earlier: Atn | None) -> tuple[Atn, dict[str, Any]]:
    """The ATN, and the snapshot's other fields."""
    text, _, weights = snapshot.partition(b"\n")
    bulk, weights = earlier and _bulks.get(earlier), weights + b","
    if earlier and bulk and text.startswith(bulk.text + _AFTER_BULK) and weights.startswith(bulk.weights):
        data = value_in(_OPENING + text[len(bulk.text) :] + b"\n" + weights[len(bulk.weights) : -1])
        if "choices" not in data["atn"]:
            blanks = {"start": earlier.start, "networks": {earlier.start: []}, "classes": {}, "biases": []}
            atn = replace(from_data(data["atn"] | blanks), networks=earlier.networks, classes=earlier.classes)
            return _note(atn, snapshot, bulk), data
    data = value_in(snapshot)
    return _note(from_data(data["atn"]), snapshot, None), data


def _note(atn: Atn, snapshot: bytes, bulk: _Bulk | None) -> Atn:
    """A snapshot that has its fields in another order, as an imported one may, has no bulk to note."""
    if bulk:
        _bulks[atn] = bulk
    elif not atn.choices and snapshot.startswith(_OPENING + b'"start":') and (end := snapshot.find(_AFTER_BULK)) > 0:
        weights = snapshot.partition(b"\n")[2].split(b",")[: snapshot.count(b"\t", 0, end)]
        _bulks[atn] = _Bulk(snapshot[:end], b",".join([*weights, b""]))
    return atn

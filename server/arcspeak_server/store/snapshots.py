"""A revision's `Snapshot` as the bytes that are stored, and back.

One more lesson leaves nearly all of a large ATN as it was. Two parts of it take long to convert, so each is taken from
the revision before if it can be: the *bulk*, which is the networks and the word classes, and the lessons that are kept
by rote. The outcome is the same as if all had been converted.
"""

from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from arcspeak_server.atn import Atn, Pair, from_data, to_data, validate
from arcspeak_server.atn.codec import FORMAT
from arcspeak_server.atn.compiled.tables import shares_networks
from arcspeak_server.collecting import hardly_collecting
from arcspeak_server.store.packing import laid_out, value_in
from arcspeak_server.store.revisions import Draft, Given, Snapshot

_BULK = ("start", "networks", "classes", "biases", "open_values")
"""These fields of an ATN are written first, so that a reader can tell by a snapshot's start that they are unchanged."""
_OPENING, _AFTER_BULK = b'{"atn":{', b'"format":%d,' % FORMAT


class _Bulk(NamedTuple):
    """How the two lines of a snapshot begin, up to the end of the bulk. See `laid_out`."""

    text: bytes
    weights: bytes
    """With a comma after each."""


class _Converted(NamedTuple):
    """The slow parts of an ATN that has been written or read, as its snapshot has them."""

    bulk: _Bulk | None = None
    """None for a grammar with tests, whose networks are small, and have to be checked against its tests."""
    rote: tuple[Pair, ...] = ()
    rote_data: tuple[Any, ...] = ()
    """The same lessons, as JSON values."""


_converted: WeakKeyDictionary[Atn, _Converted] = WeakKeyDictionary()


@hardly_collecting()
def write_snapshot(snapshot: Snapshot, earlier: Atn | None = None) -> bytes:
    """`earlier` is the ATN of the revision before. Raise `InvalidInputError` if the new one is not valid."""
    atn, old = snapshot.atn, _converted.get(earlier, _Converted()) if earlier else _Converted()
    bulk = old.bulk if earlier and shares_networks(atn, earlier) else None
    kept = len(old.rote) if atn.rote[: len(old.rote)] == old.rote else 0
    rest = replace(atn, rote=atn.rote[kept:])
    if bulk:
        rest = replace(rest, networks={atn.start: ()}, classes={})
    validate(rest)
    data = {name: it for name, it in to_data(rest).items() if not (bulk and name in _BULK)}
    data["rote"] = (*old.rote_data[:kept], *data["rote"])
    layout = layout_of(data, snapshot.given, snapshot.guard, snapshot.draft)
    if bulk:
        text, _, weights = layout.partition(b"\n")
        layout = bulk.text + text.removeprefix(_OPENING) + b"\n" + (bulk.weights + weights).rstrip(b",")
    _converted[atn] = _Converted(bulk or _bulk_in(layout, atn), atn.rote, data["rote"])
    return layout


@hardly_collecting()
def read_snapshot(layout: bytes, earlier: Atn | None = None) -> Snapshot:
    """`earlier` is the ATN of any other revision that is at hand."""
    old = _converted.get(earlier, _Converted()) if earlier else _Converted()
    without_bulk = _without(old.bulk, layout) if old.bulk else None
    data = without_bulk or value_in(layout)
    rote_data = tuple(data["atn"]["rote"])
    kept = len(old.rote) if rote_data[: len(old.rote)] == old.rote_data else 0
    rest = data["atn"] | {"rote": list(rote_data[kept:])}
    if earlier and without_bulk:
        blanks = {"start": earlier.start, "networks": {earlier.start: []}, "classes": {}, "biases": []}
        atn = replace(from_data(rest | blanks), networks=earlier.networks, classes=earlier.classes)
    else:
        atn = from_data(rest)
    atn = replace(atn, rote=old.rote[:kept] + atn.rote)
    _converted[atn] = _Converted(old.bulk if without_bulk else _bulk_in(layout, atn), atn.rote, rote_data)
    return Snapshot(atn, Given.in_snapshot(data), data["guard"], Draft.in_snapshot(data))


def layout_of(atn_data: dict[str, Any], given: Given, guard: Any, draft: Draft | None = None) -> bytes:
    """The snapshot of an ATN that is JSON values already."""
    atn_data = {name: atn_data[name] for name in _BULK if name in atn_data} | atn_data
    return laid_out({"atn": atn_data, **given._asdict(), "guard": guard} | ({"draft": draft} if draft else {}))


def _without(bulk: _Bulk, layout: bytes) -> Any:
    """The JSON values of a snapshot that begins with this bulk and has no tests, but for the bulk. Otherwise None."""
    text, _, weights = layout.partition(b"\n")
    weights += b","
    if not (text.startswith(bulk.text + _AFTER_BULK) and weights.startswith(bulk.weights)):
        return None
    data = value_in(_OPENING + text[len(bulk.text) :] + b"\n" + weights[len(bulk.weights) : -1])
    return None if "choices" in data["atn"] else data


def _bulk_in(layout: bytes, atn: Atn) -> _Bulk | None:
    """None also if the snapshot has its fields in another order, as an imported one may."""
    if atn.choices or not layout.startswith(_OPENING + b'"start":') or (end := layout.find(_AFTER_BULK)) < 0:
        return None
    weights = layout.partition(b"\n")[2].split(b",")[: layout.count(b"\t", 0, end)]
    return _Bulk(layout[:end], b",".join([*weights, b""]))

"""Builds a revision's ATN on that of the one before, where a write left the networks and the words as they were."""

import hashlib
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from arcspeak_server.atn import Atn, from_data
from arcspeak_server.store.packing import json_bytes

_BULK = ("start", "networks", "classes", "biases", "open_values")
"""What takes most of the time to read. Those of a grammar with tests are small, and are checked against its tests."""

_digests: WeakKeyDictionary[Atn, bytes] = WeakKeyDictionary()


def atn_from(data: dict[str, Any], earlier: Atn | None) -> Atn:
    if "choices" in data:
        return from_data(data)
    digest = hashlib.sha256(json_bytes([data.get(it) for it in _BULK])).digest()
    if earlier and _digests.get(earlier) == digest:
        rest = from_data(data | {"networks": {earlier.start: []}, "classes": {}, "biases": [], "open_values": []})
        atn = replace(rest, networks=earlier.networks, classes=earlier.classes)
    else:
        atn = from_data(data)
    _digests[atn] = digest
    return atn

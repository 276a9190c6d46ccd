"""A snapshot that is built on the revision before is the one that would be written, and read, from nothing."""

from dataclasses import replace

import pytest

from arcspeak_server.atn import Name, Pair, to_data
from arcspeak_server.meaning import from_json
from arcspeak_server.store import Draft, packing
from arcspeak_server.store.revisions import Given, Snapshot
from arcspeak_server.store.snapshots import read_snapshot, write_snapshot
from tests.rig.records import written

GIVEN = Given("", '{"a":1.5}', "de")
ROPE, SAW, NAIL = (Pair(f"hol {it} um 1:2.5", from_json({"tool": it, "n": 2.5})) for it in ("Seil", "Säge", "Nagel"))


def stored(atn):
    """As another process has it."""
    return read_snapshot(write_snapshot(Snapshot(atn, GIVEN, None))).atn


@pytest.mark.parametrize("guard", [None, [{"weight": -0.25}]])
@pytest.mark.parametrize("rote", [(ROPE, SAW, NAIL), (ROPE, SAW), (SAW, ROPE, NAIL), (ROPE,), ()])
def test_only_the_rest_is_written_and_read_anew(guard, rote):
    first = replace(written("workshop-de"), rote=(ROPE, SAW))
    earlier = stored(first)
    second = replace(first, rote=rote, vocabulary=(Name("tool", "Zange", '"pliers"'),))
    snapshot = Snapshot(second, GIVEN, guard, Draft(1, False, True))
    layout = write_snapshot(snapshot, first)
    assert layout == write_snapshot(snapshot._replace(atn=replace(second)))
    atn, *rest = read_snapshot(layout, earlier)
    assert (to_data(atn), *rest) == (to_data(second), *snapshot[1:])
    assert atn.networks is earlier.networks
    assert any(it is earlier.rote[0] for it in atn.rote) == (rote[:2] == first.rote)


def test_a_weight_that_differs_is_not_taken_from_the_revision_before():
    first = written("workshop-de")
    earlier = stored(first)
    name, words = next(it for it in first.classes.items() if it[1][0].weight)
    second = replace(first, classes={**first.classes, name: (words[0]._replace(weight=-9.5), *words[1:])})
    atn = read_snapshot(write_snapshot(Snapshot(second, GIVEN, None), first), earlier).atn
    assert atn.classes[name][0].weight == -9.5


def test_a_small_change_to_a_large_value_packs_small():
    base = b",".join(b'"%x":"the lesson"' % (it * 2654435761 % 2**32) for it in range(packing.LARGE_BYTES // 20))
    changed = b'"new":"one more",' + base
    packed = packing.pack(changed, base)
    assert len(base) > packing.LARGE_BYTES
    assert len(packed) < 2000
    assert packing.unpack(packed, base) == changed

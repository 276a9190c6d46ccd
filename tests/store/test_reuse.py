"""A snapshot that is built on the revision before is the one that would be written, and read, from nothing."""

from dataclasses import replace

import pytest

from arcspeak_server.atn import Name, Pair, to_data
from arcspeak_server.meaning import from_json
from arcspeak_server.store import Draft, reuse
from arcspeak_server.store.revisions import Given
from tests.rig.records import written

GIVEN = Given("", '{"a":1.5}', "de")


@pytest.mark.parametrize("guard", [None, [{"weight": -0.25}]])
def test_only_the_rest_is_written_and_read_anew(guard):
    first = written("workshop-de")
    stored, _ = reuse.read(reuse.written(first, None, GIVEN, None), None)
    rote, name = (Pair("hol das Seil", from_json({"n": 2.5})),), Name("tool", "Zange", '"pliers"')
    second = replace(first, rote=rote, vocabulary=(name,))
    snapshot = reuse.written(second, first, GIVEN, guard, Draft(1, False, True))
    assert snapshot == reuse.written(replace(second), None, GIVEN, guard, Draft(1, False, True))
    atn, fields = reuse.read(snapshot, stored)
    assert atn.networks is stored.networks
    assert (to_data(atn), fields["guard"], fields["schema"]) == (to_data(second), guard, GIVEN.schema)


def test_a_weight_that_differs_is_not_taken_from_the_revision_before():
    first = written("workshop-de")
    stored, _ = reuse.read(reuse.written(first, None, GIVEN, None), None)
    name, words = next(it for it in first.classes.items() if it[1][0].weight)
    second = replace(first, classes={**first.classes, name: (words[0]._replace(weight=-9.5), *words[1:])})
    atn, _ = reuse.read(reuse.written(second, first, GIVEN, None), stored)
    assert atn.classes[name][0].weight == -9.5

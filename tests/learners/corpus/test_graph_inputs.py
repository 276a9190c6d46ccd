"""The small lesson sets of `tests/corpora/inputs` that have graph meanings. `records/test_inputs.py` has the others."""

import json

import pytest

from arcspeak_server.meaning import read_penman
from tests.rig.records import CORPORA

CASES = [
    case
    for path in sorted((CORPORA / "inputs").glob("*.json"))
    for case in json.loads(path.read_bytes())
    if isinstance(case["lessons"][0][1], str)
]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_case(client, name, case):
    client.learn(name, [tuple(it) for it in case["lessons"]], language=case.get("language"))
    found = [
        (
            [read_penman(str(it.meaning)) for it in client.understand(name, text).results],
            meaning and read_penman(meaning),
        )
        for text, meaning, *_ in case.get("understand", ())
    ]
    found += [
        ([it.sentence for it in client.speak(name, own).results], text) for own, text, *_ in case.get("speak", ())
    ]
    assert found
    for results, wanted in found:
        assert results == [wanted] * bool(wanted) or (case.get("may_refuse") and not results)

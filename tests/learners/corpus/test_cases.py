"""Inputs of the kinds that have broken similar tools, through a real server. A null result means a refusal."""

import json
from pathlib import Path

import pytest

from arcspeak import ArcspeakError
from arcspeak_server.meaning import from_json, read_penman

CASES = json.loads(Path(__file__).with_name("cases.json").read_bytes())


def assert_refused(call, words):
    try:
        answer = call()
    except ArcspeakError as error:
        message = str(error)
    else:
        assert not answer.results
        message = answer.failure.message
    assert all(word in message for word in words)


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_case(client, name, case):
    grammar = case.get("grammar", name)
    if "lessons" in case:
        client.learn(grammar, [tuple(lesson) for lesson in case["lessons"]])
    for sentence, meaning, *words in case.get("understand", ()):
        if meaning is None:
            assert_refused(lambda: client.understand(grammar, sentence), words)  # noqa: B023
        else:
            found = read_penman(str(client.understand(grammar, sentence).results[0].meaning))
            assert found == (read_penman(meaning) if isinstance(meaning, str) else from_json(meaning))
    for meaning, sentence, *words in case.get("speak", ()):
        if sentence is None:
            assert_refused(lambda: client.speak(grammar, meaning), words)  # noqa: B023
        else:
            assert client.speak(grammar, meaning).results[0].sentence == sentence

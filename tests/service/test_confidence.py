"""Refusals for want of evidence, and the caller's two ways of moving the line: `lenient` and `min_confidence`."""

import json
import shlex

import pytest

from arcspeak import InvalidRequestError
from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Word
from arcspeak_server.atn import choices as tests
from arcspeak_server.cli import main
from arcspeak_server.store import Settings

SLEEP, RUN = "(x0 / sleep)", "(x0 / run)"


@pytest.fixture(scope="module")
def verbs(server):
    """It is fairly sure of "court", and cannot tell whether to say "dort" or "dorment"."""
    forms = {"sleep": {"dort": tests.Option(0.6), "dorment": tests.Option(0.4)}, "run": {"court": tests.Option(0.9)}}
    head = tests.Test(((1.0, tests.Leaf(0)),), (forms,), tests.Register((), "concept"))
    networks = {
        "S": (Arc(0, Kind.PUSH, 1, "V"), Arc(1, Kind.POP)),
        "V": (Arc(0, Kind.WORD, 1, "verbs", Action(Act.CONCEPT), slot="head"), Arc(1, Kind.POP)),
    }
    words = tuple(Word(text, concept) for concept in forms for text in forms[concept])
    choices = tests.Choices(presence={"head": tests.constant({tests.YES: tests.Option(1.0)})}, words={"head": head})
    atn = Atn("S", networks, {"verbs": words}, choices={"V": choices})
    with server.service.store.write("unsure-verbs", create=Settings("corpus")) as writer:
        writer.commit([], atn, "made by hand")
    return "unsure-verbs"


def test_an_unsure_answer_is_a_failure_that_offers_its_best_guess_as_a_probe(client, verbs):
    answer = client.speak(verbs, SLEEP)
    failure = answer.failure
    assert (answer.results, failure.kind, failure.grammar) == ((), "unsure", verbs)
    assert (failure.probe.sentence, str(failure.probe.meaning)) == ("dort", SLEEP)
    assert "“dort” or “dorment”" in failure.probe.generalization.description
    assert [it.failure and it.failure.kind for it in client.speak_batch(verbs, [SLEEP, RUN])] == ["unsure", None]


def test_lenient_gives_the_best_guess_marked(client, verbs):
    (result,) = client.speak(verbs, SLEEP, lenient=True).results
    assert (result.sentence, result.confidence) == ("dort", 0.6)
    assert result.guesses == ("unsure whether to say “dort” or “dorment”",)
    assert client.translate(verbs, verbs, "dort").failure.kind == "unsure"
    (result,) = client.translate(verbs, verbs, "dort", lenient=True, round_trip=True).results
    assert (result.sentence, result.round_trip.sentence) == ("dort", "dort")
    assert result.guesses and result.confidence <= 0.6
    assert str(client.understand(verbs, "dorment", lenient=True).results[0].meaning) == SLEEP


def test_a_result_below_the_least_confidence_is_refused_as_unsure(client, verbs):
    assert client.speak(verbs, RUN, min_confidence=0.9).results[0].sentence == "court"
    for answer in (
        client.speak(verbs, RUN, min_confidence=0.95),
        client.speak(verbs, SLEEP, lenient=True, min_confidence=0.7),
        client.translate(verbs, verbs, "court", min_confidence=0.95),
        client.paraphrase(verbs, "court", min_confidence=0.95),
        client.understand("las-en", "The square is zorp red.", lenient=True, min_confidence=1),
    ):
        assert (answer.results, answer.failure.kind) == ((), "unsure")
        assert "asked for" in answer.failure.message and answer.failure.probe.sentence
    assert [it.sentence for it in client.speak(verbs, SLEEP, lenient=True, limit=5, min_confidence=0.5).results] == [
        "dort"
    ]
    for wrong in (-0.1, 90, float("nan")):
        with pytest.raises(InvalidRequestError, match="from 0 to 1"):
            client.understand(verbs, "court", min_confidence=wrong)


def test_the_command_line_says_how_to_judge_the_guess(server, verbs, capsys):
    speak = ["speak", verbs, SLEEP, "--server", server.address]
    assert main(speak) == 1
    advice = shlex.split(capsys.readouterr().err.splitlines()[-1], comments=True)
    assert advice == ["arcspeak", "judge", verbs, "dort", SLEEP, "yes"]
    assert main([*speak, "--json", "--lenient", "--min-confidence", "0.7"]) == 1
    record = json.loads(capsys.readouterr().out)
    assert (record["results"], record["error"]["kind"], record["error"]["probe"]["sentence"]) == ([], "unsure", "dort")
    assert main([*speak, "--lenient"]) == 0
    assert capsys.readouterr() == ("dort\n", "(unsure whether to say “dort” or “dorment”; confidence 0.60)\n")

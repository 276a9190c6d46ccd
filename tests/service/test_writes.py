"""What a program builds on: conditional and repeatable writes, replaced lessons, and typed errors and failures."""

import grpc
import pytest

from arcspeak import (
    AlreadyExistsError,
    ConflictError,
    InvalidRequestError,
    Lesson,
    LimitError,
    NotFoundError,
    StaleRevisionError,
    TaughtElsewhereError,
    Verdict,
)
from arcspeak.v1 import language_pb2, language_pb2_grpc
from arcspeak_server.meaning import is_json, read_meaning, write_json
from arcspeak_server.service.notations import record_json

WAITS = [(f"wait {n} minutes", {"intent": "wait", "minutes": n}) for n in (3, 12, 40)]
NAP = ("Wait 3 minutes.", {"intent": "nap", "minutes": 3})


def test_every_write_can_expect_a_revision(client, name):
    assert client.learn(name, WAITS, expected_revision=0).revision == 1
    for write in (
        lambda **it: client.learn(name, [NAP], **it),
        lambda **it: client.teach(name, [NAP], oracle=lambda probe: pytest.fail("asked"), **it),
        lambda **it: client.forget_lessons(name, [1], **it),
        lambda **it: client.erase_lessons(name, ["wait 3 minutes"], **it),
        lambda **it: client.sync_grammar(name, WAITS, **it),
        lambda **it: client.generalize(name, **it),
        lambda **it: client.restore_revision(name, 1, **it),
        lambda **it: client.judge_probes(name, [Verdict(*NAP, False)], **it),
        lambda **it: client.withdraw_verdicts(name, [1], **it),
        lambda **it: client.delete_grammar(name, **it),
    ):
        for wrong in (0, 2):
            with pytest.raises(StaleRevisionError) as raised:
                write(expected_revision=wrong)
            assert raised.value.revision == 1
    first = client.generalize(name, expected_revision=1, request_id="once")
    assert first.revision == 2 and client.generalize(name, expected_revision=1, request_id="once") == first


def test_whole_grammars_are_made_and_deleted_once(client, name):
    data = client.export_grammar("las-en")
    for how, make in {
        "created": lambda target, **it: client.create_grammar(target, **it),
        "copied": lambda target, **it: client.copy_grammar("las-en", target, **it),
        "imported": lambda target, **it: client.import_grammar(target, data, **it),
    }.items():
        target = f"{name}-{how}"
        assert make(target, request_id="make") == make(target, request_id="make")
        with pytest.raises(AlreadyExistsError):
            make(target)
        client.delete_grammar(target, request_id="delete")
        client.delete_grammar(target, request_id="delete")
        with pytest.raises(ConflictError, match="since been deleted"):
            make(target, request_id="make")
        again = make(target)
        client.delete_grammar(target, request_id="delete")
        assert client.get_grammar(target).revision == again.revision


def test_repeats_and_second_meanings_are_reported_and_a_lesson_is_replaced_in_one_write(client, name):
    first = client.learn(name, [*WAITS, WAITS[1]])
    assert [(it.lesson.origin, it.known.origin) for it in first.repeats] == [("lesson 4", "lesson 2")]
    second = client.learn(name, [WAITS[2], NAP])
    assert (second.lessons_repeated, second.repeats[0].known.id) == (1, 3)
    assert [(it.lesson.meaning.json, it.known.id) for it in second.ambiguities] == [(NAP[1], 1)]
    third = client.learn(name, [NAP], replace=True)
    assert (third.revision, third.lessons_removed, third.lessons_ambiguous) == (3, 1, 0)
    assert client.learn(name, [("wait 13 minutes", {"intent": "wait", "minutes": 13})], forget=[2]).revision == 4
    assert [it.id for it in client.list_lessons(name)] == [3, 4, 5]
    with pytest.raises(NotFoundError):
        client.learn(name, WAITS, forget=[2])


def test_a_record_comes_as_json_unasked_and_can_be_sent_back_as_it_came(client, server):
    assert client.understand("home-en", "turn on the fan").results[0].meaning.json["device"] == "fan"
    assert client.understand("shapes-en", "The star is red.").results[0].meaning.json is None
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        stub = language_pb2_grpc.LanguageServiceStub(channel)
        heard = stub.Understand(language_pb2.UnderstandRequest(grammar="home-en", sentence="turn on the fan"))
        assert stub.Speak(language_pb2.SpeakRequest(grammar="home-en", meaning=heard.results[0].meaning)).results


def test_a_refuted_pair_has_its_own_kind_of_failure(client, name):
    client.copy_grammar("shapes-en", name)
    pair = ("The star is red.", "(p / red :subject (s / star :definite +))")
    client.judge_probes(name, [Verdict(*pair, False)])
    assert client.understand(name, pair[0]).failure.kind == client.speak(name, pair[1]).failure.kind == "refuted"


def test_errors_have_typed_details(client, name):
    with pytest.raises(LimitError) as raised:
        client.learn(name, [Lesson("a" * 2001, "(x / a)", origin="row 7")])
    assert (raised.value.reason, raised.value.details) == ("LIMIT", {"limit": "2000", "origin": "row 7"})
    with pytest.raises(InvalidRequestError) as raised:
        client.get_grammar("😀" * 100)
    assert raised.value.reason == "INVALID_ARGUMENT"


def test_a_sync_is_one_repeatable_write(client, name):
    first = client.sync_grammar(name, WAITS, request_id="once")
    client.learn(name, [NAP])
    assert client.sync_grammar(name, WAITS, request_id="once") == first and first.added.lesson_count == 3
    with pytest.raises(TaughtElsewhereError):
        client.sync_grammar(name, WAITS[1:])
    with pytest.raises(InvalidRequestError, match="lesson 2"):
        client.sync_grammar(name, [NAP, ("wait", "(")], elsewhere="drop")
    done = client.sync_grammar(name, WAITS[:0:-1], description="Timers", elsewhere="drop")
    assert (done.update.revision, done.removed.lesson_count, done.elsewhere.lesson_count) == (3, 2, 1)
    assert [it.id for it in client.list_lessons(name)] == [3, 2] and client.get_grammar(name).description == "Timers"
    assert not client.sync_grammar(name, WAITS[:0:-1]).changed


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"é\\"": "a\\n", "b": 1.5, "a": null}',
        '{"a": [1]}',
        "(x / {} :a +)",
        "(x / {} :a 1 :a 2)",
        '(x / {} :@concept "c")',
        "(x / y)",
    ],
)
def test_the_short_cut_to_a_records_json_agrees_with_the_notation(text):
    meaning = read_meaning(text)
    assert record_json(meaning) == (write_json(meaning) if is_json(meaning) else "")

import grpc
import pytest

from arcspeak import Lesson, LimitError
from arcspeak.v1 import language_pb2, language_pb2_grpc
from arcspeak_server.learners.corpus import size
from arcspeak_server.learners.corpus.records import one_more
from arcspeak_server.service import limits

DEEP = "".join(f"(x{n} / a :r " for n in range(20_000)) + "(y / b" + ")" * 20_001


@pytest.mark.parametrize(
    ("call", "number"),
    [
        (lambda client: client.understand("las-en", "square " * 100_000), 20_000),
        (lambda client: client.understand("las-en", "square " * 100_000, lenient=True), 20_000),
        (lambda client: client.translate("las-en", "las-fr", "a " * 3000), 2_000),
        (lambda client: client.speak("las-en", DEEP), 500),
        (lambda client: client.speak("las-en", '{"a":' * 20_000 + "1" + "}" * 20_000), 500),
        (lambda client: client.paraphrase("las-en", "The square is red.", limit=1001), limits.RESULTS),
        (lambda client: client.learn("big", [("a " * 100_000, "(x / a)")]), limits.LESSON_CHARACTERS),
        (lambda client: client.learn("big", [("a", DEEP)]), 500),
        (lambda client: client.learn("big", [("a", "(x / a)")], request_id="x" * 2000), limits.LABEL_CHARACTERS),
        (lambda client: client.list_probes("las-en", limit=1001), limits.PROBES),
        (lambda client: client.list_probes("las-en", meanings=["(x / a)"] * 10_001), limits.MEANINGS),
        (lambda client: client.teach("las-en", oracle=bool, meanings=["(x / a)"] * 10_001), limits.MEANINGS),
        (lambda client: client.teach("las-en", oracle=bool, budget=1001), limits.PROBES),
        (lambda client: client.understand("las-en", "a" * (limits.MESSAGE_BYTES + 1)), limits.MESSAGE_BYTES),
    ],
)
def test_a_refusal_names_the_limit_and_its_number(client, call, number):
    with pytest.raises(LimitError, match=rf"limit.*\b{number}\b"):
        call(client)


def test_the_server_limits_a_batch_and_the_client_splits_one(server, client):
    sentences = ["The square is red."] * (limits.BATCH_ITEMS + 1)
    request = language_pb2.BatchUnderstandRequest(common={"grammar": "las-en"}, sentences=sentences)
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError, match="limit of 1000"):
        language_pb2_grpc.LanguageServiceStub(channel).BatchUnderstand(request)
    assert [len(answer.results) for answer in client.understand_batch("las-en", sentences)] == [1] * len(sentences)


def test_a_long_list_comes_in_pages(client, name, monkeypatch):
    client.learn(name, [(f"word{letter}", f"(x / {letter})") for letter in "abcde"])
    monkeypatch.setattr(limits, "PAGE_ITEMS", 2)
    assert [lesson.id for lesson in client.list_lessons(name)] == [1, 2, 3, 4, 5]


def test_a_stream_is_limited(client, name, monkeypatch):
    monkeypatch.setattr(limits, "STREAM_BYTES", 100)
    with pytest.raises(LimitError, match="limit of 100"):
        client.import_grammar(name, b"x" * 200)


def test_long_quoted_input_does_not_hide_the_status(client, name):
    with pytest.raises(LimitError, match="^𝔞+ … .*limit of"):
        client.learn(name, [Lesson("𝔞" * 50_000, "(x / a)", origin="𝔞" * 50_000)])


def test_a_grammar_of_json_meanings_has_a_limit_on_its_sentences_and_none_on_its_words(client, name, monkeypatch):
    for module in size, one_more:
        monkeypatch.setattr(module, "MOST_SENTENCES", 30)
    lessons = [(f"wait {it} in the hall", {"do": "wait", "minutes": it, "room": "hall"}) for it in range(31)]
    lessons[1] = "stop for 5", {"do": "stop", "minutes": 5}
    with pytest.raises(LimitError, match="sentences in a grammar of JSON meanings, 31,"):
        client.learn(name, lessons)
    client.learn(name, [*lessons[1:], ("attic", {"room": "attic"})])
    with pytest.raises(LimitError, match="limit"):
        client.learn(name, lessons[:1])
    assert client.learn(name, [("cellar", {"room": "cellar"})]).revision == 2

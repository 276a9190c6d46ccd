import json
import random
from dataclasses import replace

import grpc
import pytest
from google.protobuf import json_format

from arcspeak import Cd, ConflictError, Graph, Ham, InvalidRequestError, Meaning, NotFoundError, Proposition
from arcspeak.v1 import language_pb2, language_pb2_grpc
from arcspeak_server.meaning import read_penman
from tests.reference import table2
from tests.reference.small_courses import ANIMALS, OWL, TIMERS
from tests.reference.thesis import hitting

BELOW = "The square is below the red circle."
ABOVE = "The red circle is above the square."
MEANING = "(p / above :subject (c / circle :subject-of (r / red)) :object (s / square))"


def sentences(answer):
    return [result.sentence for result in answer.results]


def test_the_generated_stubs_take_and_give_the_documented_json(server):
    request = json_format.ParseDict({"grammar": "las-en", "meaning": {"penman": MEANING}}, language_pb2.SpeakRequest())
    with grpc.insecure_channel(server.address) as channel:
        reply = json_format.MessageToDict(language_pb2_grpc.LanguageServiceStub(channel).Speak(request))
    assert reply["results"][0]["sentence"] in (BELOW, ABOVE)
    assert read_penman(reply["results"][0]["meaning"]["penman"]) == read_penman(MEANING)
    assert reply["revision"] == "1"


def test_english_goes_to_french_and_back_in_its_own_order(client):
    rng = random.Random(1)
    english = [table2.english(table2.random_sentence(rng, depth)) for depth in range(4) for _ in range(10)]
    for sentence, answer in zip(
        english, client.translate_batch("las-en", "las-fr", english, round_trip=True), strict=True
    ):
        (result,) = answer.results
        source, translation = table2.read_english(sentence), table2.read_french(result.sentence)
        assert read_penman(table2.penman(translation)) == read_penman(table2.penman(source))
        assert sentence.count("below") == result.sentence.count("au-dessous")
        assert result.round_trip.survived
        assert (answer.revision, answer.target_revision) == (1, 1)


def test_translate_offers_one_order_and_paraphrase_both(client):
    assert all("au-dessous" in it for it in sentences(client.translate("las-en", "las-fr", BELOW, limit=20)))
    french = sentences(client.translate("shapes-en", "shapes-fr", "The small star is below an oval.", limit=9))
    assert sorted(french) == [
        f"{it} est au-dessous d'un ovale." for it in ("L'étoile qui est petite", "La petite étoile")
    ]
    wordings = sentences(client.paraphrase("las-en", BELOW, limit=100))
    assert (wordings[0], wordings[-1]) == (ABOVE, BELOW)
    assert sentences(client.paraphrase("las-en", BELOW, limit=1)) == [ABOVE]


@pytest.mark.parametrize("sentence", [BELOW, ABOVE])
def test_speak_follows_the_order_of_mention_that_understand_gave(client, sentence):
    (reading,) = client.understand("las-en", sentence, notations=["graph"]).results
    for meaning in (reading.meaning, reading.meaning.graph):
        assert sentences(client.speak("las-en", meaning, mention=reading.mention)) == [sentence]


def test_every_notation_goes_out_and_comes_back(client):
    meaning = client.understand("las-en", BELOW, notations=["json", "graph", "ham"]).results[0].meaning
    typed_ham = replace(meaning.ham, text="")
    for form in (meaning.json, json.dumps(meaning.json), meaning.graph, Ham(meaning.ham.text), typed_ham):
        assert read_penman(str(client.speak("las-en", form).results[0].meaning)) == read_penman(MEANING)


def test_json_keeps_its_types(client, name):
    client.learn(name, TIMERS)
    meaning = client.understand(name, "add 5 minutes", notations=["json"]).results[0].meaning
    assert json.dumps(meaning.json, sort_keys=True) == '{"intent": "Add", "minutes": 5}'


def test_explain_aligns_each_word_with_a_node(client):
    (result,) = client.understand("las-en", BELOW, explain=True, notations=["graph"]).results
    concepts = {word.text: result.meaning.graph.concepts[word.node] for word in result.alignment}
    assert concepts.items() >= {"square": "square", "below": "above", "red": "red", "circle": "circle"}.items()
    networks = json.loads(client.get_grammar("las-en", networks=True).networks)["networks"]
    assert result.steps and all(step.arc < len(networks[step.network]) for step in result.steps)
    assert not client.understand("las-en", BELOW).results[0].steps


def test_each_failure_has_its_own_answer(client):
    unknown = client.understand("las-en", "The zorp is blick.").failure
    assert (unknown.kind, unknown.unknown_words) == ("unknown_words", ("zorp", "blick"))
    order = client.translate("las-en", "las-fr", "The square is the circle.").failure
    assert (order.kind, order.grammar, order.position) == ("ungrammatical", "las-en", len("The square is "))
    assert "above" in order.expected
    unsayable = client.speak("las-en", "(p / wooden :subject (s / square))").failure
    assert (unsayable.kind, unsayable.unsayable) == ("unsayable", ("wooden",))
    foreign = client.translate("las-en", "home-en", BELOW).failure
    assert (foreign.kind, foreign.grammar) == ("unsayable", "home-en")
    with pytest.raises(NotFoundError, match="no grammar 'nowhere'"):
        client.translate("las-en", "nowhere", BELOW)
    with pytest.raises(NotFoundError, match="no revision 9"):
        client.understand("las-en", BELOW, revision=9)


@pytest.mark.parametrize(
    ("meaning", "cause"),
    [
        ("(p / red :subject (s / square)", r"lacks a '\)'"),
        ('{"a": ', "JSON"),
        ("", "empty"),
        (Meaning(), "a meaning is"),
        (Graph(("red", "square")), "not connected"),
        (Ham(propositions=(Proposition("p1", "guess", "x1", "red"),), main="p1"), "origin"),
    ],
)
def test_a_malformed_meaning_is_refused_with_its_cause(client, meaning, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        client.speak("las-en", meaning)


def test_a_bad_item_fails_alone_in_a_batch(client):
    good, malformed, unsayable = client.speak_batch("las-en", [MEANING, "(x", "(x / zorp)"])
    assert good.results and not good.error
    assert isinstance(malformed.error, InvalidRequestError)
    assert unsayable.failure.unsayable == ("zorp",)
    inputs = [BELOW, "zorp"]
    assert client.understand_batch("las-en", inputs) == [client.understand("las-en", it) for it in inputs]
    assert client.paraphrase_batch("las-en", inputs) == [client.paraphrase("las-en", it) for it in inputs]


def test_a_pinned_revision_answers_as_it_always_did(client, name):
    first = client.learn(name, ANIMALS).revision
    before = client.understand(name, OWL[0])
    client.learn(name, [OWL])
    assert client.understand(name, OWL[0]).results
    assert client.understand(name, OWL[0], revision=first) == before


def test_ambiguity_is_reported_and_can_break_a_round_trip(client, name):
    client.learn(name, [("bank", "(x / shore)"), ("bank", "(x / lender)")])
    client.learn(f"{name}-fr", [("rive", "(x / shore)"), ("banque", "(x / lender)")])
    answer = client.translate(name, f"{name}-fr", "bank")
    assert answer.ambiguous and len(answer.results) == 1
    assert sorted(sentences(client.translate(name, f"{name}-fr", "bank", limit=5))) == ["banque", "rive"]
    trips = client.translate_batch(f"{name}-fr", name, ["rive", "banque"], round_trip=True)
    assert sorted(answer.results[0].round_trip.survived for answer in trips) == [False, True]


def test_lenient_is_opt_in_and_marks_the_translation_too(client):
    sentence = "The square is really below the red circle."
    assert client.understand("las-en", sentence).failure
    (result,) = client.translate("las-en", "las-fr", sentence, lenient=True).results
    assert result.sentence == "Le carré est au-dessous du cercle rouge."
    assert "really" in " ".join(result.guesses) and result.confidence < 1


def test_an_event_is_understood_spoken_and_translated(client):
    sentence = "The angry boy hit the little girl."
    event = client.understand("synner-en", sentence, notations=["cd"]).results[0].meaning.cd
    assert event.acts[0].name == "PROPEL" and "PROPEL" in event.display
    for form in (Cd(event.text), replace(event, text="")):
        assert sentences(client.speak("synner-en", form)) == [sentence]
    (french,) = client.translate("synner-en", "synner-fr", sentence, round_trip=True).results
    assert "garçon" in french.sentence
    assert (french.round_trip.sentence, french.round_trip.survived) == (sentence, True)


def test_speak_lists_what_it_leaves_out_of_an_event(client):
    (result,) = client.speak("synner-en", Cd(hitting("boy1", "girl1", "hand1", "girl1: health -3"))).results
    assert any("health" in part for part in result.omitted)


def test_events_need_a_dictionary(client):
    with pytest.raises(ConflictError, match="no Conceptual Dependency dictionary"):
        client.understand("las-en", BELOW, notations=["cd"])
    with pytest.raises(ConflictError, match="no Conceptual Dependency dictionary"):
        client.speak("las-en", Cd(hitting()))

"""Names for one call, through the real service."""

import pytest

from arcspeak import InvalidRequestError, LimitError

NAMES = {"room": {"boot room": "r17", "Zanzibar": {"value": "r18", "like": "salon"}}}
SENTENCE = "turn on the fan in the boot room"
MEANING = {"intent": "turn_on", "device": "fan", "room": "r17"}
ENGLISH = {"room": {"boot room": "r17"}}


def test_names_serve_their_own_call_and_no_other(client):
    for lenient in False, True:
        [result] = client.understand("home-en", SENTENCE, names=ENGLISH, explain=True, lenient=lenient).results
        assert result.meaning.json == MEANING
    assert client.speak_batch("home-en", [MEANING], names=ENGLISH)[0].results[0].sentence == SENTENCE
    assert client.understand("home-en", SENTENCE).failure.unknown_words == ("boot",)
    assert not client.speak("home-en", MEANING).results


def test_complete_offers_a_calls_names_and_fails_only_where_no_sentence_begins(client):
    [offer] = client.complete("home-en", "open the door in the bo", names=ENGLISH).results
    assert (offer.sentence, offer.text) == ("open the door in the boot room", "boot room")
    assert client.complete("home-en", "open the door in the bo").failure.unknown_words == ("bo",)
    found = client.complete("home-en", "cancel the timer")
    assert found.whole and not found.failure


def test_a_translation_has_the_names_on_both_sides(client):
    [result] = client.translate("home-en", "home-fr", "turn on the fan in the Zanzibar", names=NAMES).results
    assert result.sentence == "allume le ventilateur dans le Zanzibar"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("{", "not JSON"),
        ({"room": ["attic"]}, "wordings and values for each key"),
        ({"rooms": {"attic": "r1"}}, "no lesson has words for 'rooms'; the keys that have are 'cover'"),
        ({"room": {"attic": [1]}}, "must be a string"),
        ({"room": {" ": "r1"}}, "has no words"),
        ({"room": {"attic": {"value": "r1", "like": "loft"}}}, "no lesson has the word 'loft'"),
        ('{"room": {"attic": NaN}}', "finite"),
    ],
)
def test_unusable_names_are_refused_with_the_cause(client, names, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        client.understand("home-en", SENTENCE, names=names)


def test_the_number_of_names_is_limited(client):
    with pytest.raises(LimitError, match="limit of 10,?000"):
        client.understand("home-en", SENTENCE, names={"room": {f"room {it}": it for it in range(10_001)}})

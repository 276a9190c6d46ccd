"""Complete offers all that Speak says, and nothing that leads nowhere. A failure blames the right word."""

import random

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.complete.blame import Blamer
from arcspeak_server.atn.complete.offers import complete
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import from_json, read_meaning
from tests.reference import shapes
from tests.rig.bundled import bundled, called
from tests.rig.lessons import GRAMMARS
from tests.rig.records import grammar, pairs_in

SAMPLES = {"number": "7", "text": "Jazz"}


def meanings_for(name):
    if name.startswith("home"):
        return [from_json(it) for _, it in pairs_in(GRAMMARS / name / "lessons.jsonl")[::3]]
    return [read_meaning(str(it)) for it in shapes.meanings(2, seed=5)]


@pytest.mark.parametrize("name", ["home-en", "home-fr", "shapes-en", "shapes-fr"])
def test_the_next_word_of_what_speak_says_is_offered(name):
    atn = bundled(name)
    for meaning in meanings_for(name):
        [said] = speak(atn, meaning, explain=True).results
        values = [it for it in said.steps if atn.networks[it.network][it.arc].open_value]
        for _, _, start, end in atn.spelling.tokens(said.sentence):
            found = complete(atn, said.sentence[:start], limit=100)
            if any(it.start == start for it in values):
                assert found.open_values, said.sentence[:start]
            elif not any(it.start < start < it.end for it in values):
                assert any(it.sentence.startswith(said.sentence[:end]) for it in found.offers), said.sentence[:start]
        assert complete(atn, said.sentence).is_whole


@pytest.mark.parametrize("name", ["home-en", "home-fr", "shapes-en", "las-fr", "synner-en"])
def test_following_any_offers_reaches_a_sentence_that_is_understood(name):
    atn, rng = bundled(name), random.Random(name)
    for _ in range(3 if atn.choices else 20):
        prefix = ""
        for step in range(30):
            found = complete(atn, prefix, limit=30 if step < 4 else 3)
            if found.is_whole:
                break
            options = [it.sentence for it in found.offers] + [prefix + SAMPLES[it.kind] for it in found.open_values]
            assert options, prefix
            prefix = (rng.choice(options) if step < 4 else options[0]) + " "
        assert understand(atn, prefix).results, prefix


@pytest.mark.parametrize(
    ("name", "prefix", "endings"),
    [
        ("home-en", "set the TEMP", {"erature to"}),
        ("home-en", "turn on the fan in the liv", {"ing room"}),
        ("home-en", "set the temperature to 99 ", set()),
        ("home-fr", "allume la ", {"lumière", "radio", "télé"}),
        ("everyday-en", "Doe", {"s"}),
        ("shapes-en", "An ", {"oval", "orange"}),
        ("shapes-en", "The square is to the l", {"eft of"}),
        ("shapes-fr", "Le cercle est au-dessus d", {"e", "u", "'"}),
    ],
)
def test_offers_carry_on_what_is_typed_and_agree_with_it(name, prefix, endings):
    assert {it.sentence.removeprefix(prefix) for it in complete(bundled(name), prefix).offers} == endings


def test_names_are_offered_and_the_sentence_goes_on_after_one():
    atn = called("home-en", {"room": {"boot room": "r1", "den": "r2"}, "device": {"lava lamp": "d1"}})
    assert [it.sentence for it in complete(atn, "open the door in the boot-r").offers] == [
        "open the door in the boot-room"
    ]
    assert "den" in [it.text for it in complete(atn, "open the door in the ").offers]
    found = complete(atn, "turn on the lava lamp ")
    assert found.is_whole and [it.text for it in found.offers] == ["in the"]
    assert [it.text for it in complete(called("shapes-en", {"circle": {"ring": "ring"}}), "The ri").offers] == ["ring"]


def test_one_name_vouches_for_another_only_if_the_schema_has_its_value():
    atn = called("home-en", {"cover": {"gabla": "door", "gable": "hatch", "gablo": "window"}})
    assert [it.text for it in complete(atn, "open the gab").offers] == ["gabla", "gablo"]


def test_a_full_stop_may_have_more_after_it():
    lessons = [
        (f"It is {sky}. Expect {n} degrees.", {"sky": sky, "degrees": n}) for sky in ("wet", "dry") for n in (3, 8)
    ]
    assert [it.text for it in complete(grammar(lessons), "It is wet. ").offers] == ["Expect"]
    assert complete(bundled("home-en"), "turn on the fan.")[:3] == ((), (), True)


def test_a_long_prefix_is_refused():
    with pytest.raises(LimitError, match="limit of 100"):
        complete(bundled("home-en"), "turn " * 101)


@pytest.mark.parametrize(
    ("name", "marked", "expected", "suggestions"),
    [
        ("home-en", "set the |temprature to 19 degrees", "temperature to", ("temperature",)),
        ("home-en", "set the |fan to 19 degrees", "temperature to", ()),
        ("home-en", "dim the lights to|", "(a number)", ()),
        ("shapes-en", "|A oval is red.", "an", ()),
        ("shapes-en", "The square is |is red.", "red", ()),
        ("shapes-en", "The square is to the |of the circle.", "left of", ()),
        ("shapes-en", "The square is |rde.", "red", ("red",)),
    ],
)
def test_a_failure_blames_the_right_word(name, marked, expected, suggestions):
    atn, sentence = bundled(name), marked.replace("|", "")
    failure = Blamer().blamed(atn, sentence, understand(atn, sentence).failure)
    assert (failure.position, failure.suggestions) == (marked.index("|"), suggestions)
    assert expected in failure.expected

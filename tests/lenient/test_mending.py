"""Lenient understanding by mending, with no model."""

import random
from dataclasses import replace

import pytest

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, OpenValue, Pair, Word, understand
from arcspeak_server.atn.compiled.tables import share_tables
from arcspeak_server.errors import LimitError
from arcspeak_server.lenient import understand_leniently
from arcspeak_server.meaning import Link, read_penman

ONE, MANY = (("number", frozenset(["one"])),), (("number", frozenset(["many"])),)
AGREE = (("number", "number"),)
ATN = Atn(
    "S",
    {
        "S": (
            Arc(0, Kind.PUSH, 1, "NP", Action(Act.ATTACH, Link("agent")), agrees=AGREE),
            Arc(1, Kind.WORD, 2, "VERB", Action(Act.CONCEPT)),
            Arc(2, Kind.WORD, 3, "FOR"),
            Arc(3, Kind.WORD, 4, "", Action(Act.ATTRIBUTE, Link("hours")), OpenValue("number")),
            Arc(2, Kind.POP),
            Arc(4, Kind.POP),
        ),
        "NP": (
            Arc(0, Kind.WORD, 1, "THE"),
            Arc(1, Kind.WORD, 2, "NOUN", Action(Act.CONCEPT)),
            Arc(2, Kind.WORD, 3, "BESIDE"),
            Arc(3, Kind.PUSH, 4, "NP", Action(Act.ATTACH, Link("beside"))),
            Arc(2, Kind.POP),
            Arc(4, Kind.POP),
        ),
    },
    {
        "THE": (Word("the"),),
        "FOR": (Word("for"),),
        "BESIDE": (Word("by the side of"),),
        "NOUN": (
            *[Word(noun, noun, ONE) for noun in ("badger", "mouse", "moose", "piñata")],
            Word("mice", "mouse", MANY),
        ),
        "VERB": (Word("sleeps", "sleep", ONE), Word("sleep", "sleep", MANY), Word("hums", "hum", ONE)),
    },
)
SLEEPS = "(v / sleep :agent (b / badger))"
BESIDE = "(v / hum :agent (b / badger :beside (m / moose)))"


def test_a_grammatical_sentence_is_read_as_it_is_strictly():
    (result,) = understand_leniently(ATN, "the badger sleeps", explain=True).results
    assert (result._replace(spans=()),) == understand(ATN, "the badger sleeps", explain=True).results
    assert [span[:2] for span in result.spans] == [(4, 10), (11, 17)]


@pytest.mark.parametrize(
    ("sentence", "meaning", "guesses"),
    [
        ("the old badger sleeps", SLEEPS, ["skipped 'old'"]),
        ("the the badger sleeps!", SLEEPS, ["skipped 'the'", "skipped '!'"]),
        ("Teh bagder sleeps", SLEEPS, ["read 'Teh' as 'the'", "read 'bagder' as 'badger'"]),
        ("the pinata hums", "(v / hum :agent (p / piñata))", ["read 'pinata' as 'piñata'"]),
        ("the badger sleep", SLEEPS, ["read 'sleep' as 'sleeps'"]),
        ("the mice hums", "(v / hum :agent (m / mouse))", ["read 'mice' as 'mouse'"]),
        ("badger sleeps", SLEEPS, ["supplied 'the'"]),
        ("the badger by side of the moose hums", BESIDE, ["read 'by side of' as 'by the side of'"]),
        ("the badger sleeps 2.5", "(v / sleep :hours 2.5 :agent (b / badger))", ["supplied 'for'"]),
    ],
)
def test_each_mending_is_named(sentence, meaning, guesses):
    assert not understand(ATN, sentence).results
    (result,) = understand_leniently(ATN, sentence).results
    assert (result.sentence, result.meaning, list(result.guesses)) == (sentence, read_penman(meaning), guesses)
    assert 0 < result.confidence < 1


def test_confidence_falls_with_the_harm_that_a_mending_may_do():
    sentences = ["the badgre sleeps", "the old badger sleeps", "the badger sleeps moose"]
    first, second, third = (understand_leniently(ATN, sentence).results[0].confidence for sentence in sentences)
    assert first > 0.5 > second > third


@pytest.mark.parametrize("sentence", ["the badger unsleeps", "the badger khums", "the badger sleeps for /2"])
def test_an_affix_or_a_sign_is_not_lost_lightly(sentence):
    assert understand_leniently(ATN, sentence).results[0].confidence < 0.55


def test_a_phrase_is_completed_only_if_what_was_typed_tells_it_from_the_others():
    nouns = (Word("little ox", "ox"), Word("little ass", "ass"), Word("old grey mare", "mare"))
    atn = replace(ATN, classes={**ATN.classes, "NOUN": nouns})
    assert not understand_leniently(atn, "the little hums").results
    assert not understand_leniently(atn, "the little pig hums").results
    assert understand_leniently(atn, "the old mare hums").results[0].guesses == ("read 'old mare' as 'old grey mare'",)


def test_a_misspelling_of_either_of_two_words_is_ambiguous():
    answer = understand_leniently(ATN, "the moise sleeps", limit=2)
    assert answer.ambiguous
    assert {result.guesses[0] for result in answer.results} == {"read 'moise' as 'mouse'", "read 'moise' as 'moose'"}
    assert all(result.confidence < 0.5 for result in answer.results)


@pytest.mark.parametrize("sentence", ["", "?", "the zorp blicks", "the badger", "a b c d e f g the badger sleeps"])
def test_no_content_word_is_made_up_and_most_of_a_sentence_is_never_skipped(sentence):
    answer = understand_leniently(ATN, sentence)
    assert not answer.results
    assert answer.failure == understand(ATN, sentence).failure


def test_steps_point_into_the_sentence_as_it_was_typed():
    sentence = "um bagder often sleeps"
    (result,) = understand_leniently(ATN, sentence, explain=True).results
    typed = {step.word.text: sentence[step.start : step.end] for step in result.steps if step.word}
    assert (typed["badger"], typed["sleeps"]) == ("bagder", "sleeps")


@pytest.mark.parametrize("refuted", ["the badger sleeps", "the badger sleep"])
def test_a_refuted_pair_does_not_come_back(refuted):
    atn = replace(ATN, refuted=(Pair(refuted, read_penman(SLEEPS)),))
    assert read_penman(SLEEPS) not in [it.meaning for it in understand_leniently(atn, refuted, limit=5).results]


def test_a_lesson_known_by_rote_is_mended_too():
    atn = replace(ATN, rote=(Pair("good night", read_penman("(f / farewell)")),))
    assert understand_leniently(atn, "good nihgt").results[0].meaning == read_penman("(f / farewell)")


def test_many_faults_in_a_long_sentence_are_all_mended():
    (result,) = understand_leniently(ATN, "the badger " + "by the side of the um moose " * 15 + "hums").results
    assert result.guesses == ("skipped 'um'",) * 15


def test_the_effort_is_bounded_and_can_be_cancelled():
    sentence = "the badger " * 600
    assert not understand_leniently(ATN, sentence).results

    def cancel():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        understand_leniently(ATN, sentence, check=cancel)
    with pytest.raises(LimitError):
        understand_leniently(ATN, sentence * 10)


def test_any_jumble_gets_a_failure_or_marked_results_with_steps_inside_it():
    rng = random.Random(1)
    words = ["the", "the", "badger", "mice", "sleeps", "hums", "by", "side", "of", "for", "3", "um", ",", "é", "猫"]
    mended = 0
    for _ in range(300):
        sentence = " ".join(rng.choices(words, k=rng.randint(1, 6)))
        answer = understand_leniently(ATN, sentence, limit=3, explain=True)
        assert bool(answer.results) != bool(answer.failure)
        for result in answer.results:
            assert bool(result.guesses) != bool(understand(ATN, sentence).results)
            assert all(0 <= step.start <= step.end <= len(sentence) for step in result.steps)
            mended += bool(result.guesses)
    assert mended > 5


def test_a_revision_that_shares_its_networks_mends_with_its_own_words():
    earlier, zebra = replace(ATN), read_penman("(v / hum :agent (z / zebra))")
    later = replace(earlier, rote=(Pair("the zebra hums", zebra),))
    assert understand_leniently(earlier, "the bagder hums").results
    share_tables(later, earlier)
    assert [it.meaning for it in understand_leniently(later, "the zebar hums").results] == [zebra]

from dataclasses import replace
from math import comb

import pytest

from arcspeak_server.atn import Act, Pair, understand
from arcspeak_server.atn import effort as efforts
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import OBJECT, read_penman, to_json
from arcspeak_server.text import Spelling, learn_spelling
from tests.reference.small_atns import (
    COMPOUNDS,
    ENGLISH,
    atn,
    commands,
    copy,
    head,
    jump,
    pop,
    push,
    registers,
    word,
    words,
)


def meanings(grammar, sentence, limit=10):
    return [result.meaning for result in understand(grammar, sentence, limit=limit).results]


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("An owl sees a red owl.", "(v / see :agent (a / owl) :theme (b / owl :subject-of (m / red)))"),
        ("polar bears see a doggo", '(v / see :agent (a / "polar bear" :plural +) :theme (b / dog))'),
        ("a cat washes itself", "(v / wash :agent (a / cat) :theme a)"),
        ("what a cat says a dog sees", "(s / say :agent (c / cat) :said (v / see :agent (d / dog) :theme (w / what)))"),
        (
            "a cat tries to try to see a dog",
            "(t / try :agent (c / cat) :tried (u / try :agent c :tried (v / see :agent c :theme (d / dog))))",
        ),
    ],
)
def test_a_sentence_has_its_one_reading(sentence, meaning):
    assert meanings(ENGLISH, sentence) == [read_penman(meaning)]
    assert not understand(ENGLISH, sentence).ambiguous


@pytest.mark.parametrize(
    "sentence",
    ["a cat see a dog", "a cats see dogs", "an cat sees dogs", "a old cat sees dogs", "cats see", "what cats see dogs"],
)
def test_what_breaks_agreement_a_lookahead_or_a_hold_is_refused(sentence):
    assert not meanings(ENGLISH, sentence)


def test_every_unknown_word_is_named_as_typed():
    failure = understand(ENGLISH, "cats cats Zorp a blick zorp2").failure
    assert failure.unknown_words == ("Zorp", "blick", "zorp2")
    assert failure.message == "unknown words: 'Zorp', 'blick', 'zorp2'"


def test_a_failure_gives_the_position_and_the_words_that_agree_there():
    failure = understand(ENGLISH, "a cat see a dog").failure
    assert failure.position == 6 and set(failure.expected) == {"near", "sees", "washes", "says", "tries", "is"}
    assert failure.message.startswith("'see' cannot come at character 7; expected ")
    assert understand(ENGLISH, "a cat sees a").failure.message.startswith("the sentence ends too soon")
    assert "(the end)" in understand(ENGLISH, "cats see dogs dogs").failure.expected
    assert understand(ENGLISH, "an cat sees dogs").failure.message == "'an' cannot come before 'cat', at character 1"
    assert understand(ENGLISH, "  ").failure.message == "the sentence has no words"
    assert understand(commands("number"), "set now").failure.expected == ("(a number)",)


def test_steps_cover_the_sentence_and_mention_follows_it():
    [result] = understand(ENGLISH, "A polar bear sees  dogs.", explain=True).results
    assert [result.meaning.concepts[node] for node in result.mention] == ["polar bear", "see", "dog"]
    covered = [result.sentence[step.start : step.end] for step in result.steps if step.end > step.start]
    assert covered == ["A polar bear sees  dogs", "A polar bear", "A", "polar bear", "sees", "dogs", "dogs"]


def test_left_recursion_gives_every_bracketing_once():
    assert len(set(meanings(COMPOUNDS, "x " * 7, limit=1000))) == comb(12, 6) // 7
    assert understand(COMPOUNDS, "x " * 30).ambiguous


def test_a_billion_parses_with_one_meaning_are_not_ambiguous():
    networks = {"S": [head(0, 1, "N"), push(1, 1, "F"), word(1, 1, "um"), pop(1)], "F": [word(0, 1, "um"), pop(1)]}
    answer = understand(atn(networks, {"N": words("x")}), "x" + " um" * 30)
    assert len(answer.results) == 1 and not answer.ambiguous


def test_a_silent_cycle_gives_as_many_readings_as_are_asked_for():
    arcs = [head(0, 1, "N"), jump(0, 2, Act.CONCEPT, value="all", weight=-1), push(2, 1, "S", "of"), jump(1, 1), pop(1)]
    answer = understand(atn({"S": arcs}, {"N": words("x")}), "x", limit=12)
    assert [(len(it.meaning.concepts), it.score) for it in answer.results] == [(n + 1, -n) for n in range(12)]


def test_right_recursion_takes_linear_effort_even_when_each_level_might_end(monkeypatch):
    networks = {
        "S": [push(0, 1, "N"), word(1, 2, "and"), word(2, 3, "stop"), pop(3)],
        "N": [head(0, 1, "N"), word(1, 2, "and"), push(2, 3, "N", "next"), pop(1), pop(3)],
    }
    monkeypatch.setattr(efforts, "MAX_EFFORT", 100 * 400)
    [result] = understand(atn(networks, {"N": words("x")}), "x and " * 400 + "stop", explain=True).results
    assert len(result.meaning.edges) == 399 and {source for source, _, _ in result.meaning.edges} == set(range(399))
    assert [result.sentence[step.start : step.end] for step in result.steps if step.word] == result.sentence.split()


@pytest.mark.parametrize(
    ("grammar", "sentence", "what"),
    [
        (COMPOUNDS, "x " * 400, "effort"),
        (COMPOUNDS, "x " * 2001, "words and marks"),
        (COMPOUNDS, "x" * 20_001, "characters"),
        (ENGLISH, "cats see dogs" + " near dogs" * 600, "depth"),
    ],
    ids=["effort", "words", "characters", "depth"],
)
def test_limits(grammar, sentence, what):
    with pytest.raises(LimitError, match=what):
        understand(grammar, sentence)


def test_registers_that_multiply_without_a_word_are_stopped(monkeypatch):
    choices = [jump(n, n + 1, registers=registers(**{f"r{n}": value})) for n in range(40) for value in "ab"]
    ending = head(40, 41, "N", registers=registers(**{f"r{n}": "a" for n in range(40)}))
    grammar = atn({"S": [*choices, ending, pop(41)]}, {"N": words("x")})
    monkeypatch.setattr(efforts, "MAX_EFFORT", 10_000)
    with pytest.raises(LimitError):
        understand(grammar, "x")


def test_check_cancels_long_work():
    def cancel():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        understand(COMPOUNDS, "x " * 60, check=cancel)


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        (("number",), "-2.5", -2.5),
        (("number",), "40", 40),
        (("float",), "40", 40.0),
        (("integer",), "2.5", None),
        (("number", "", frozenset(["1"])), "01", None),
        (("number",), "2 .5", None),
        (("text",), "Zoe\u0301   O'Hara", "Zoé O'Hara"),
        (("text", "lower"), "Living Room", "living room"),
        (("text", "title"), "living room", "Living Room"),
        (("text", "", frozenset(["the"])), "The room", None),
    ],
)
def test_open_values(value, text, expected):
    found = [to_json(meaning)["to"] for meaning in meanings(commands(*value), f"set {text}.")]
    assert repr(found) == repr([] if expected is None else [expected])


def test_a_decimal_comma_and_the_cost_of_copying():
    assert to_json(*meanings(commands("number", spelling=learn_spelling(["set 1,5"])), "set 2,25")) == {"to": 2.25}
    found = meanings(commands("text", "", frozenset(), -1.0), "set tea now")
    assert list(map(to_json, found)) == [{"to": "tea", "now": True}, {"to": "tea now"}]


def test_ill_formed_meanings_are_dropped():
    twice = atn({"S": [jump(0, 1, Act.CONCEPT, value=OBJECT), copy(1, 1, "to", "number"), pop(1)]}, {})
    assert meanings(twice, "1") and "well-formed" in understand(twice, "1 2").failure.message
    astray = atn({"S": [head(0, 1, "N"), jump(1, 2, Act.SHARE, "self", route="agent"), pop(2)]}, {"N": words("x")})
    assert "well-formed" in understand(astray, "x").failure.message


def test_rote_comes_first_and_refuted_never():
    left, right = meanings(COMPOUNDS, "x x x")
    odd = read_penman("(g / greeting)")
    grammar = replace(COMPOUNDS, rote=(Pair("X x x.", right), Pair("Hello!", odd)))
    assert meanings(grammar, "x x x") == [right, left] and meanings(grammar, "hello !") == [odd]
    assert len(understand(grammar, "x x x").results[0].mention) == 5
    assert not understand(grammar, "hello").failure.unknown_words
    grammar = replace(grammar, refuted=(Pair("x X x", right), Pair("hello!", odd)))
    assert meanings(grammar, "x x x") == [left] and not understand(grammar, "x x x").ambiguous
    assert "judged wrong" in understand(grammar, "Hello!").failure.message


def test_writing_without_spaces():
    arcs = [head(0, 1, "N"), word(1, 2, "的"), push(2, 3, "S", "has"), pop(1), pop(3)]
    grammar = atn({"S": arcs}, {"N": words("老鼠=mouse", "老虎=tiger")}, spelling=Spelling(unspaced=True))
    assert meanings(grammar, "老虎的老鼠。") == [read_penman("(t / tiger :has (m / mouse))")]
    assert understand(grammar, "老虎的熊猫").failure.unknown_words == ("熊猫",)

"""Shared and displaced nodes, recursion, and words that are not words."""

import itertools
import random

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.meaning import read_meaning
from tests.reference import structures
from tests.reference.scoring import grammar

HARD = ["asking for a passive subject", "asking for a gift", "asking for a recipient", "asking across a clause"]


@pytest.fixture(scope="module")
def english():
    return grammar(
        [*structures.lessons(400), ("shark", "(x / shark)"), ("Paula", "(x / Paula)"), ("jump", "(x / jump)")]
    )


def assert_both_ways(atn, sentence, meaning, offered=1):
    assert [result.meaning for result in understand(atn, sentence).results] == [read_meaning(meaning)], sentence
    assert sentence in [result.sentence for result in speak(atn, read_meaning(meaning), limit=offered).results]


@pytest.mark.parametrize("case", structures.cases(6))
def test_what_was_learned_in_one_position_carries_to_the_others(english, case):
    """From so few questions, one of another kind may be refused. From all of SLOG's lessons none is."""
    for sentence, meaning in structures.cases(6)[case]:
        readings = [result.meaning for result in understand(english, sentence).results]
        assert readings == [read_meaning(meaning)] or (not readings and case in HARD), sentence
        for said in speak(english, read_meaning(meaning)).results:
            assert read_meaning(meaning) in [it.meaning for it in understand(english, said.sentence, limit=4).results]


@pytest.mark.parametrize(
    "sentence",
    [
        "Emma did the boy see?",
        "Emma saw what.",
        "What did Emma ate?",
        "Emma eaten a cake.",
        "A cake was ate by Emma.",
        "Emma wanted to ran.",
    ],
)
def test_a_wrong_form_or_a_misplaced_question_word_is_refused(english, sentence):
    assert not understand(english, sentence).results


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("Paula saw a shark.", "(v / see :agent (a / Paula) :theme (b / shark))"),
        ("Emma wanted to jump.", "(v / want :agent (a / Emma) :xcomp (b / jump :agent a))"),
        ("Emma jumped.", "(v / jump :agent (a / Emma))"),
    ],
)
def test_a_word_taught_alone_is_understood_in_sentences_and_never_misspoken(english, sentence, meaning):
    assert understand(english, sentence).results[0].meaning == read_meaning(meaning)
    answer = speak(english, read_meaning(meaning), limit=2)
    assert sentence in [it.sentence for it in answer.results] or answer.failure.unsure


def respectively(names, verbs):
    def listed(words):
        return f"{', '.join(words[:-1])} and {words[-1]}"

    clauses = [
        f":op{at} (v{at} / {verb} :agent (n{at} / {name}))"
        for at, (name, verb) in enumerate(zip(names, verbs, strict=True), 1)
    ]
    return f"{listed(names)} {listed([verb + 'ed' for verb in verbs])}, respectively.", f"(a / and {' '.join(clauses)})"


def test_respectively_with_two_and_three_conjuncts():
    rng = random.Random(0)
    names, verbs = ["Ann", "Bo", "Cy", "Di"], ["jump", "walk", "laugh", "shout"]
    simple = [
        (f"{name} {verb}ed.", f"(v / {verb} :agent (n / {name}))")
        for name, verb in zip(names * 2, verbs + verbs[::-1], strict=True)
    ]
    pairs = list(dict.fromkeys(respectively(rng.sample(names, size), rng.sample(verbs, size)) for size in [2, 3] * 20))
    atn = grammar(simple + pairs[:12])
    for sentence, meaning in pairs[12:16]:
        assert_both_ways(atn, sentence, meaning)
    assert not understand(atn, "Ann, Bo and Cy jumped and walked, respectively.").results


def test_a_concept_spelled_as_an_affix_goes_on_words_never_seen_with_it():
    def lesson(noun, verb, small):
        meaning = f"(v / {verbs[verb]} :agent (n / {nouns[noun]} {':size (s / small)' * small}))"
        return f"el {noun[:-1] + 'ito' if small else noun} {verb}", meaning

    nouns = {"gato": "cat", "perro": "dog", "pato": "duck", "oso": "bear", "lobo": "wolf"}
    verbs = {"come": "eat", "duerme": "sleep", "salta": "jump"}
    atn = grammar(lesson(*it) for it in itertools.product(nouns, verbs, (False, True)) if it[::2] != ("lobo", True))
    assert_both_ways(atn, *lesson("lobo", "salta", True))
    assert_both_ways(atn, *lesson("lobo", "salta", False))


def test_a_part_seen_twice_repeats_any_number_of_times():
    def lesson(noun, *qualities):
        modifiers = " ".join(f":mod (q{at} / {it})" for at, it in enumerate(qualities))
        return " ".join(["see", "the", *qualities, noun]), f"(v / see :theme (n / {noun} {modifiers}))"

    pairs = [("old", "wet"), ("wet", "old"), ("shy", "old"), ("wet", "shy"), ("old",), ("wet",), ("shy",), ()]
    atn = grammar(lesson(noun, *qualities) for noun in ("cat", "dog") for qualities in pairs)
    assert_both_ways(atn, *lesson("cat", "shy", "old", "wet", "old"), offered=20)


def test_a_frame_that_would_be_heard_as_another_meaning_is_not_said():
    meaning = read_meaning("(v / eat :theme (c / cake :definite +))")
    more = [
        (f"The {thing} {said}.", f"(v / {verb} :theme (t / {thing} :definite +))")
        for thing in ("box", "rose", "donut")
        for verb, said in [("eat", "was eaten"), ("freeze", "was frozen"), ("freeze", "froze")]
    ]
    atn = grammar(
        [*structures.lessons(150), *more, ("Ava froze a box.", "(v / freeze :agent (a / Ava) :theme (b / box))")]
    )
    assert [result.sentence for result in speak(atn, meaning, limit=5).results] == ["The cake was eaten."]


def test_denial_and_question_combine_and_only_a_whole_sentence_asks():
    def lesson(agent, verb, patient, denied=False, asked=False, clause=False):
        more = " :agent-of (r / ve :patient (q / gato))" * clause
        marks = " :polarity -" * denied + " :mode question" * asked
        sentence = f"el {agent} {'no ' * denied}{verb} el {patient}{' que ve el gato' * clause}{'?' * asked}"
        return sentence, f"(v / {verb} :agent (a / {agent}) :patient (p / {patient}{more}){marks})"

    nouns = itertools.cycle(itertools.permutations(["gato", "perro", "oso"], 2))
    kinds = itertools.product(["ve", "sigue"], [(False, False), (True, False), (False, True)], [False, True, False])
    atn = grammar(
        lesson(a, verb, b, *marks, clause) for (verb, marks, clause), (a, b) in zip(kinds, nouns, strict=False)
    )
    sentence, meaning = lesson("oso", "sigue", "perro", denied=True, asked=True, clause=True)
    assert understand(atn, sentence).results[0].meaning == read_meaning(meaning)
    assert speak(atn, read_meaning(meaning)).failure.unsure[0].sentence == sentence  # no lesson has both
    assert not understand(atn, "el oso que ve el gato? sigue el perro").results

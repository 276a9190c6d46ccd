"""Anderson's case history, and translation between the two bundled languages, against the reference for Table 2."""

import random
from functools import cache

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.networks import Kind
from arcspeak_server.files import read_text
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.las import learn
from arcspeak_server.meaning import read_meaning
from tests.reference import table2
from tests.reference.table2 import english, french
from tests.rig.lessons import GRAMMARS, lessons_in


def course(name, count=None):
    lessons = lessons_in(GRAMMARS / name / "lessons.jsonl")
    return Course(tuple(lessons[:count]), read_text(GRAMMARS / name / "dictionary.txt"))


@cache
def after(count, name="las-en"):
    return learn(course(name, count)).atn


def meaning(sentence):
    return read_meaning(table2.penman(sentence))


def readings(atn, text):
    return [result.meaning for result in understand(atn, text, limit=3).results]


def calls(atn, name):
    """The networks that one calls, itself or through the small networks that are named after it."""
    own = [arcs for other, arcs in atn.networks.items() if other.partition("-")[0] == name]
    return {arc.label for arcs in own for arc in arcs if arc.kind == Kind.PUSH and "-" not in arc.label}


def deep_sentences(each):
    rng = random.Random(1)
    return [table2.random_sentence(rng, depth) for depth in range(1, 6) for _ in range(each)]


def test_the_bundled_lessons_are_those_of_table_2():
    for name, write in ("las-en", english), ("las-fr", french):
        assert [lesson[:2] for lesson in course(name, 11).lessons] == [(write(s), meaning(s)) for s in table2.STUDIED]
    assert len(course("las-en").lessons) == 11


def test_sentence_1_makes_two_noun_phrase_networks_and_only_the_modifiers_optional():
    assert calls(after(1), "START") == {"NP", "NP2"}
    assert calls(after(1), "NP") == calls(after(1), "NP2") == {"ADJP"}
    assert readings(after(1), "The square is above the circle.")
    assert not readings(after(1), "The circle is above the square.")


def test_sentence_3_merges_the_noun_phrases_and_makes_the_adjectives_recursive():
    assert calls(after(2), "START") == {"NP", "NP2"}
    assert calls(after(2), "ADJP") == set()
    assert calls(after(3), "START") == {"NP"}
    assert calls(after(3), "ADJP") == {"ADJP"}
    changes = learn(course("las-en", 3), known=2).changes
    assert {change.lesson for change in changes} == {2}
    assert [change.description for change in changes if change.kind == "networks merged"] == [
        "NP2 is merged into NP",
        "ADJP2 is merged into ADJP",
    ]


def test_sentence_4_brings_5184_sentences():
    sentences = table2.relation_sentences()
    assert len(set(map(english, sentences))) == 5184
    assert not readings(after(3), "The small square is above the circle.")
    assert [s for s in sentences if readings(after(4), english(s)) != [meaning(s)]] == []


def test_from_sentence_5_noun_phrase_and_clause_call_each_other():
    assert "CLAUSE" not in after(4).networks
    assert "CLAUSE" in calls(after(5), "NP")
    assert calls(after(5), "CLAUSE") == {"NP"}
    assert readings(after(5), "The square " + "which is above the circle " * 7 + "is red.")


def test_every_sentence_of_table_2_is_understood_and_goes_to_french_and_back():
    source, target = after(None), after(None, "las-fr")
    translated = {}
    for sentence in table2.plain_sentences() + deep_sentences(120):
        [reading] = understand(source, english(sentence), limit=3).results
        assert reading.meaning == meaning(sentence)
        if reading.meaning not in translated:
            there = speak(target, reading.meaning).results[0].sentence
            assert meaning(table2.read_french(there)) == reading.meaning, there
            [heard] = readings(target, there)
            translated[reading.meaning] = back = speak(source, heard).results[0].sentence
            assert meaning(table2.read_english(back)) == reading.meaning, back


def test_translation_that_keeps_the_order_of_mention_is_correct_too():
    def translate(source, target, text):
        reading = understand(source, text).results[0]
        return speak(target, reading.meaning, mention=reading.mention).results[0].sentence

    for sentence in deep_sentences(40):
        there = translate(after(None), after(None, "las-fr"), english(sentence))
        assert meaning(table2.read_french(there)) == meaning(sentence), there
        back = translate(after(None, "las-fr"), after(None), there)
        assert meaning(table2.read_english(back)) == meaning(sentence), back


def test_the_shorter_wording_is_spoken_first():
    for atn, write in (after(None), english), (after(None, "las-fr"), french):
        for topic in table2.plain_noun_phrases():
            sentence = table2.Sentence(topic._replace(article="the"), table2.Predicate("red"))
            assert speak(atn, meaning(sentence)).results[0].sentence == write(sentence)


def test_french_is_understood():
    for sentence in deep_sentences(40):
        assert readings(after(None, "las-fr"), french(sentence)) == [meaning(sentence)]


def test_above_and_below_paraphrase_each_other():
    [reading] = readings(after(None), "The square is below the red circle.")
    wordings = [result.sentence for result in speak(after(None), reading, limit=20).results]
    assert {"The square is below the red circle.", "The red circle is above the square."} < set(wordings)


def test_the_recursive_adjectives_overgeneralize():
    assert readings(after(None), "The small large red square is blue.")
    assert not readings(after(None), "The red small square is blue.")


@pytest.mark.parametrize(("name", "write"), [("las-en", english), ("las-fr", french)])
def test_random_lessons_teach_the_same_language(name, write):
    rng = random.Random(2)
    taught = [table2.random_sentence(rng, rng.randrange(3)) for _ in range(80)]
    atn = learn(Course(tuple(Lesson(write(s), meaning(s)) for s in taught), course(name).dictionary)).atn
    assert [s for s in taught + deep_sentences(10) if meaning(s) not in readings(atn, write(s))] == []


def test_without_a_word_list_the_meanings_are_found_by_intersection():
    atn = learn(Course(course("las-en").lessons)).atn
    assert atn.classes == after(None).classes
    assert atn.networks == after(None).networks

"""Chapter 4, sentence by sentence, and its malevolent teacher."""

import random
from itertools import product

import pytest

from arcspeak_server.atn import speak, to_data, understand, validate
from arcspeak_server.atn.events import translate
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.synner import FORCED, learn
from tests.reference.thesis import DICTIONARY, MALEVOLENT, bundled, course, figures, hitting, lesson

LESSONS = bundled("synner-en")
UNFORCED = [it._replace(forced=False) for it in LESSONS]
ENGLISH = learn(course(LESSONS, [7, 15])).atn

STEPS = {
    1: {
        "S": "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 3 pop",
        "NP-actor": "0 the 1, 1 girl 2, 2 pop",
        "VP": "0 hit 1, 1 pop",
        "NP-to": "0 the 1, 1 boy 2, 2 pop",
    },
    2: {"NP-actor": "0 the 1, 1 big 2, 1 jump 2, 2 girl|boy 3, 3 pop", "NP-to": "0 the 1, 1 boy|girl 2, 2 pop"},
    3: {"NP-actor": "0 the|a 1, 1 big 2, 1 jump 2, 2 angry 3, 2 jump 3, 3 girl|boy 4, 4 pop"},
    4: {
        "S": "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 3 NP-object 4, 3 pop, 4 pop",
        "NP-object": "0 with 1, 1 her 2, 2 hand 3, 3 pop",
    },
    5: {"NP-to": "0 the 1, 1 scared 2, 1 jump 2, 2 boy|girl 3, 3 pop"},
    6: {"NP-to": "0 the 1, 1 scared 2, 1 jump 2, 2 little 3, 2 jump 3, 3 boy|girl 4, 4 pop"},
    7: {"NP-object": "0 with 1, 1 her|a 2, 2 small 3, 2 jump 3, 3 hand|rock 4, 4 pop"},
    8: {
        "S": "0 NP-actor 1, 0 PNP-actor 1, 1 VP 2, 2 NP-to 3, 3 NP-object 4, 3 pop, 4 pop",
        "PNP-actor": "0 John 1, 1 pop",
    },
    9: {
        "S": "0 NP-actor 1, 0 PNP-actor 1, 1 VP 2, 2 NP-to 3, 2 PNP-to 3, 3 NP-object 4, 3 pop, 4 pop",
        "PNP-actor": "0 John|Mary 1, 1 pop",
        "PNP-to": "0 John 1, 1 pop",
    },
    10: {"PNP-to": "0 John|Sue 1, 1 pop"},
    11: {
        "S": "0 NP-actor 1, 0 PNP-actor 1, 0 NP-to2 5, 1 VP 2, 2 NP-to 3, 2 PNP-to 3, 3 NP-object 4, 3 pop, 4 pop, "
        "5 VP2 6, 6 NP-actor2 7, 7 pop",
        "NP-to2": "0 the 1, 1 girl 2, 2 pop",
        "VP2": "0 was 1, 1 hit 2, 2 pop",
        "NP-actor2": "0 by 1, 1 the 2, 2 boy 3, 3 pop",
    },
    12: {
        "NP-to2": "0 the 1, 1 big 2, 1 jump 2, 2 girl|boy 3, 3 pop",
        "NP-actor2": "0 by 1, 1 the 2, 2 boy|girl 3, 3 pop",
    },
    13: {"NP-to2": "0 the 1, 1 big|scared 2, 1 jump 2, 2 little 3, 2 jump 3, 3 girl|boy 4, 4 pop"},
    14: {
        "NP-to2": "0 the 1, 1 big|scared 2, 1 jump 2, 2 little|surprised 3, 2 jump 3, 3 girl|boy 4, 4 pop",
        "NP-actor2": "0 by 1, 1 the 2, 2 angry 3, 2 jump 3, 3 boy|girl 4, 4 pop",
    },
    15: {"NP-actor2": "0 by 1, 1 the 2, 2 big 3, 2 jump 3, 3 angry 4, 3 jump 4, 4 boy|girl 5, 5 pop"},
}


def changed(before, after):
    old = figures(learn(before).atn)
    return {name: arcs for name, arcs in figures(learn(after).atn).items() if old.get(name) != arcs}


def understood(atn, taught):
    return taught.meaning in [result.meaning for result in understand(atn, taught.sentence, limit=20).results]


@pytest.mark.parametrize("number", STEPS)
def test_each_sentence_changes_what_its_figure_shows(number):
    loops = [7] if number > 7 else []
    assert changed(course(LESSONS[: number - 1], loops), course(LESSONS[:number], loops)) == STEPS[number]


def test_figure_23_loops_form_in_the_noun_phrases_but_not_after_with():
    assert changed(course(LESSONS[:7]), course(LESSONS[:7], [7])) == {
        "NP-actor": "0 the|a 1, 1 big|angry 1, 1 girl|boy 2, 2 pop",
        "NP-to": "0 the 1, 1 scared|little 1, 1 boy|girl 2, 2 pop",
    }


def test_sentence_11_teaches_nothing_until_it_is_forced():
    heard = course([*LESSONS[:10], UNFORCED[10]], [7])
    assert changed(course(LESSONS[:10], [7]), heard) == {}
    assert [change.kind for change in learn(heard, known=10).changes] == ["difference", "not learned"]
    assert changed(heard, course([*heard.lessons, LESSONS[10]], [7])) == STEPS[11]


def test_figure_27_and_the_final_grammar():
    assert changed(course(LESSONS, [7]), course(LESSONS, [7, 15])) == {
        "NP-to2": "0 the 1, 1 big|scared|little|surprised 1, 1 girl|boy 2, 2 pop",
        "NP-actor2": "0 by 1, 1 the 2, 2 big|angry 2, 2 boy|girl 3, 3 pop",
    }
    assert len(ENGLISH.networks) == 1 + 9 and not ENGLISH.rote
    for taught in LESSONS:
        assert understood(ENGLISH, taught)
        assert taught.sentence in [result.sentence for result in speak(ENGLISH, taught.meaning, limit=10).results]


def test_a_generalize_call_reports_its_own_loops_only():
    assert [it.kind for it in learn(course(LESSONS, [7, 15]), known=15).changes] == ["loop formed"] * 2
    assert learn(course(LESSONS, [7, 15, 15]), known=15).changes == ()
    assert learn(course(LESSONS, [7, 15]), known=15, previous=ENGLISH).changes == ()
    assert "loop formed" not in [it.kind for it in learn(course(LESSONS[:8], [7]), known=7).changes]


@pytest.mark.parametrize(
    ("options", "forced", "subnetworks", "lost"),
    [([], 0, 7, {7, 8, 9, 11, 12, 13, 14, 15}), ([], 13, 11, {7, 8, 9, 15}), ([FORCED], 0, 22, set())],
)
def test_the_malevolent_order(options, forced, subnetworks, lost):
    lessons = [UNFORCED[number - 1]._replace(forced=number == forced) for number in MALEVOLENT]
    atn, changes = learn(course(lessons, [15], options))
    assert len(atn.networks) - 1 == subnetworks
    assert {number for number in MALEVOLENT if not understood(atn, LESSONS[number - 1])} == lost
    assert {MALEVOLENT[change.lesson] for change in changes if change.kind == "not learned"} == lost
    assert "loop formed" not in [change.kind for change in changes]


def test_little_and_small_paraphrase_each_other_once_both_are_taught():
    def wordings(count):
        atn = learn(course(LESSONS[:count])).atn
        return [result.sentence for result in speak(atn, LESSONS[5].meaning, limit=10).results]

    assert not any("small" in sentence for sentence in wordings(6))
    assert wordings(7)[0] == "The big boy hit the scared little girl."
    assert "The big boy hit the scared small girl." in wordings(7)


def test_english_goes_to_correct_french_and_back():
    french = learn(course(bundled("synner-fr"))).atn
    actors = {
        "The boy": "Le garçon",
        "The angry boy": "Le garçon fâché",
        "The big girl": "La grosse fille",
        "The angry girl": "La fille fâchée",
        "The big angry boy": "Le gros garçon fâché",
        "Mary": "Marie",
    }
    targets = {
        "the little girl": "la petite fille",
        "the scared boy": "le garçon effrayé",
        "the little boy": "le petit garçon",
        "the scared little girl": "la petite fille effrayée",
        "John": "Jean",
    }
    weapons = {"": "", " with a rock": " avec une pierre", " with a small rock": " avec une petite pierre"}
    for actor, target, weapon in product(actors, targets, weapons):
        meaning = understand(ENGLISH, f"{actor} hit {target}{weapon}.").results[0].meaning
        there = translate(french, meaning, DICTIONARY, DICTIONARY).results[0].sentence
        assert there == f"{actors[actor]} a frappé {targets[target]}{weapons[weapon]}."
        reading = understand(french, there).results[0]
        back = translate(ENGLISH, reading.meaning, DICTIONARY, DICTIONARY, mention=reading.mention)
        assert back.results[0].sentence == f"{actor} hit {target}{weapon}."


@pytest.mark.parametrize("seed", range(10))
def test_any_forced_course_keeps_every_lesson(seed):
    rng = random.Random(seed)
    event = hitting("John", "girl1", "hand1", "John: anger -4, mass 101; girl1: fear -6, mass 50; hand1: mass 1")
    phrases = [
        ["the", "big", "angry", "boy"],
        ["was", "hit"],
        ["a", "little", "scared", "girl"],
        ["with", "small", "hand"],
    ]
    lessons = []
    while len(lessons) < 12:
        rng.shuffle(phrases)
        words = [word for phrase in phrases for word in phrase if word == "hit" or rng.random() < 0.7]
        words.insert(rng.randrange(len(words) + 1), rng.choice(["", "", "then", "angry", "John"]))
        try:
            lessons.append(lesson(" ".join(words), event, forced=True))
        except InvalidInputError as error:
            assert "has no referent" in str(error)
    taught = course(lessons, [6, 12])
    atn = learn(taught).atn
    validate(atn)
    assert to_data(learn(taught, known=11).atn) == to_data(atn)
    for sentence, *_ in lessons:
        meaning = understand(atn, sentence).results[0].meaning
        said = speak(atn, meaning).results[0].sentence
        assert meaning in [result.meaning for result in understand(atn, said, limit=200).results]

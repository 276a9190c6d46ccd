"""Words that are taught alone, and names that one call brings."""

import json
import random
from dataclasses import replace

import pytest

from arcspeak_server.atn import Name, from_data, speak, to_data, understand, with_names
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners import Course, Lesson, corpus
from arcspeak_server.lenient import is_tidy
from arcspeak_server.meaning import from_json, read_penman
from tests.reference import scoring
from tests.rig.bundled import bundled, called, made_up
from tests.rig.lessons import GRAMMARS
from tests.rig.records import CORPORA, grammar, pairs_in, read, said

FAN = {"intent": "turn_on", "device": "fan"}


@pytest.mark.parametrize("has_schema", [True, False])
def test_vocabulary_changes_nothing_in_a_grammar_but_its_own_list(has_schema):
    lessons = pairs_in(GRAMMARS / "home-en/lessons.jsonl")
    schema = json.loads((GRAMMARS / "home-en/schema.json").read_bytes()) if has_schema else None
    rooms = {it: f"r{number}" for number, it in enumerate(made_up(2000, 1))}
    plain = grammar(lessons, schema=schema)
    atn = grammar([*((it, {"room": value}) for it, value in rooms.items()), *lessons], schema=schema)
    assert to_data(replace(atn, vocabulary=())) == to_data(plain)
    atn = from_data(json.loads(json.dumps(to_data(atn))))
    for room, value in list(rooms.items())[::100]:
        assert read(atn, f"turn on the fan in the {room.replace(' ', '-')}") == FAN | {"room": value}
        assert said(atn, FAN | {"room": value}) == f"turn on the fan in the {room}"
    assert read(atn, "turn on the fan in the xyzzy") is None
    assert said(atn, FAN | {"room": "xyzzy"}) is None


@pytest.mark.parametrize("seed", range(3))
def test_vocabulary_made_of_the_lessons_own_words_changes_no_answer(seed):
    rng, plain = random.Random(seed), bundled("home-en")
    lessons = pairs_in(GRAMMARS / "home-en/lessons.jsonl")
    words = [it.split() for it, _ in lessons if "playlist" not in it]
    texts = [" ".join(it[(at := rng.randrange(len(it))) : at + rng.randint(1, 4)]) for it in rng.choices(words, k=150)]
    names = [Name(rng.choice(["room", "device", "playlist"]), it, f'"v{at}"') for at, it in enumerate(texts)]
    atn = replace(plain, vocabulary=tuple(it for it in names if not any(map(str.isdecimal, it.text))))
    for sentence, meaning in lessons:
        assert understand(atn, sentence) == understand(plain, sentence)
        assert speak(atn, from_json(meaning)) == speak(plain, from_json(meaning))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_words_for_concepts_change_no_answer_without_them_nor_each_others(language):
    rng, folder = random.Random(0), CORPORA / f"written/everyday-{language}"
    lessons, tests = pairs_in(folder / "train.jsonl")[:50], [it for it in pairs_in(folder / "dev.jsonl") if it[1]]
    texts = [rng.choice([str, str.title])(it) + rng.choice(["", "e", "er", "s"]) for it in made_up(60, 1)]
    words = [(it, f"(x / {it.replace(' ', '-')}{rng.choice(['', '-1'])})") for it in texts]

    def answers(atn, pairs):
        found = [it for text, meaning in pairs for it in (understand(atn, text), speak(atn, read_penman(meaning)))]
        return [(it.results, it.failure and it.failure.unsure) for it in found]

    plain, some, many = (scoring.grammar(lessons + words[:count]) for count in (0, 10, 60))
    assert answers(plain, tests) == answers(many, tests)
    uses = [
        (own.replace("Paul", it), meaning.replace("Paul", concept[5:-1]))
        for own, meaning in [it for it in lessons if "Paul" in it[0]][:4]
        for it, concept in words[:10]
    ]
    assert answers(some, uses) == answers(many, uses)
    assert sum(bool(results or unsure) for results, unsure in answers(some, uses)) > len(uses) / 4


def test_a_word_joins_a_list_and_a_value_may_have_several_wordings():
    def lesson(*items):
        return "a pizza with " + " and ".join(items), {"intent": "order", "with": list(items)}

    rng, toppings = random.Random(0), ["ham", "cheese", "olives", "onions"]
    lessons = [lesson(*rng.sample(toppings, size)) for size in [1, 2, 3] * 5]
    atn = grammar([*lessons, ("ananas", {"with": "pineapple"}), ("pineapple", {"with": ["pineapple"]})])
    sentence, meaning = lesson("ham", "pineapple", "olives")
    assert read(atn, sentence) == read(atn, sentence.replace("pineapple", "ananas")) == meaning
    assert said(atn, meaning) == sentence


def test_a_name_is_unsure_of_its_gender_until_it_is_like_a_known_word():
    cellar, attic = FAN | {"room": "r1"}, FAN | {"room": "r2"}
    atn = called("home-fr", {"room": {"cave": "r1"}})
    assert read(atn, "allume le ventilateur dans la cave") == cellar
    assert "the name 'cave' behaves like" in speak(atn, from_json(cellar)).failure.message
    rooms = {"cave": {"value": "r1", "like": "cuisine"}, "grenier": {"value": "r2", "like": "salon"}}
    atn = called("home-fr", {"room": rooms})
    assert said(atn, cellar) == "allume le ventilateur dans la cave"
    assert said(atn, attic) == "allume le ventilateur dans le grenier"


def test_a_name_takes_the_endings_of_the_word_that_it_is_like():
    cities = {"Лион": "lyon", "Руан": "rouen", "Берлин": "berlin"}
    lessons = [(f"погода в {it}е", {"intent": "weather", "city": code}) for it, code in cities.items()]
    lessons += [(f"билет до {it}а", {"intent": "ticket", "city": code}) for it, code in cities.items()]
    atn = grammar([*lessons, ("Омск", {"city": "omsk", "@like": "Лион"})])
    for sentence, intent in ("погода в Омске", "weather"), ("билет до Омска", "ticket"):
        assert read(atn, sentence) == {"intent": intent, "city": "omsk"}
        assert said(atn, {"intent": intent, "city": "omsk"}) == sentence


def test_a_calls_name_outranks_free_text_and_the_lessons_word_and_leaves_no_trace():
    names = {"playlist": {"Morning Jazz": "p1"}, "room": {"kitchen": "r5"}}
    atn, plain = called("home-en", names), bundled("home-en")
    assert read(atn, "play the playlist Morning Jazz") == {"intent": "play", "playlist": "p1"}
    assert read(atn, "play the playlist Evening Jazz") == {"intent": "play", "playlist": "Evening Jazz"}
    assert said(atn, {"intent": "play", "playlist": "p1"}) == "play the playlist Morning Jazz"
    assert read(atn, "turn on the fan in the kitchen") == FAN | {"room": "r5"}
    assert read(plain, "turn on the fan in the kitchen") == FAN | {"room": "kitchen"}


def test_a_name_cannot_break_a_schema_that_was_given():
    failure = understand(called("home-en", {"cover": {"hatch": "hatch"}}), "open the hatch").failure
    assert "would break the schema" in failure.message


def test_a_name_may_stand_in_for_a_concept():
    atn = called("shapes-fr", {"circle": {"losange": "rhombus"}, "star": {"flèche": "arrow"}})
    meaning = understand(bundled("shapes-fr"), "Le cercle est au-dessus de la petite étoile.").results[0].meaning
    meaning = read_penman(str(meaning).replace("circle", "rhombus").replace("star", "arrow"))
    [reading] = understand(atn, "Le losange est au-dessus de la petite flèche.").results
    assert reading.meaning == meaning
    assert speak(atn, reading.meaning, mention=reading.mention).results[0].sentence == reading.sentence
    assert not understand(atn, "La losange est rouge.").results
    assert not speak(atn, read_penman("(p / red :subject (s / arrow :definite +))")).results  # not "L'flèche"


def test_two_concepts_with_one_name_are_two_readings():
    names = [Name("circle", "ring", '"annulus"'), Name("circle", "ring", '"arena"')]
    answer = understand(with_names(bundled("shapes-en"), names), "The ring is red.")
    assert answer.ambiguous


def test_a_concept_is_taught_as_like_a_known_one():
    pairs = [(f"the {it} sleeps", f"(s / sleep :agent (x / {it}))") for it in ("cat", "dog", "hen")]
    lessons = tuple(Lesson(sentence, read_penman(meaning)) for sentence, meaning in pairs)
    plain = corpus.learn(Course(lessons)).atn
    atn = corpus.learn(Course((*lessons, Lesson("barn owl", read_penman("(x / owl :@like cat)"))))).atn
    assert to_data(replace(atn, vocabulary=())) == to_data(plain)
    [reading] = understand(atn, "the barn-owl sleeps").results
    assert speak(atn, reading.meaning).results[0].sentence == "the barn owl sleeps"
    with pytest.raises(InvalidInputError, match="no lesson has the word 'cow'"):
        corpus.learn(Course((*lessons, Lesson("owl", read_penman("(x / owl :@like cow)")))), known=3, previous=plain)


def test_a_concept_may_have_several_wordings_with_a_space_or_a_hyphen():
    pairs = [(f"the {it} sleeps", f"(s / sleep :agent (x / {it}))") for it in ("cat", "dog", "hen", "fox")]
    words = [("barn owl", "(x / owl)"), ("screech owl", "(x / owl)"), ("moggy", "(x / cat)")]
    atn = scoring.grammar(pairs + words)
    owls = [(it, "owl", "barn owl") for it in ("barn owl", "barn-owl", "screech-owl")]
    for text, concept, usual in [*owls, ("moggy", "cat", "cat")]:
        [reading] = understand(atn, f"the {text} sleeps").results
        assert reading.meaning == read_penman(f"(s / sleep :agent (x / {concept}))")
        assert speak(atn, reading.meaning).results[0].sentence == f"the {usual} sleeps"
    assert is_tidy(atn, len(pairs + words))

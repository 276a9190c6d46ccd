"""Between sentences, meanings and events: MATCH, expand and describe."""

import random
from itertools import islice

import pytest

from arcspeak_server.atn.events import speak_event, translate
from arcspeak_server.errors import ArcspeakError, InvalidInputError, LimitError
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.synner import learn
from arcspeak_server.meaning import Meaning, read_penman
from arcspeak_server.meaning.cd import (
    Category,
    describe,
    expand,
    match,
    meaning_of,
    read_dictionary,
    read_event,
    write_event,
)
from tests.reference.thesis import DICTIONARY, bundled, course, hitting

ROCK = hitting("boy1", "girl1", "rock1", "boy1: anger -4, mass 101", "girl1: fear -6, mass 50", "rock1: mass 10")
ENGLISH = learn(course(bundled("synner-en"), [7, 15])).atn


def meant(sentence, event=ROCK, **options):
    return meaning_of(sentence, read_event(event), DICTIONARY, **options)


def expanded(penman):
    return write_event(expand(read_penman(penman), DICTIONARY))


def spoken(event, atn=ENGLISH):
    answer, omitted = speak_event(atn, read_event(event), DICTIONARY)
    return (answer.results[0].sentence, *omitted[0]) if answer.results else answer.failure


def test_match_keeps_every_role_that_a_word_could_have():
    terms = match("The angry boy hit the scared little girl.", read_event(ROCK), DICTIONARY)
    assert [(term.text, *(f"{it.category} {it.name}" for it in term.referents)) for term in terms] == [
        ("the",),
        ("angry", "adjective boy1"),
        ("boy", "class boy1"),
        ("hit", "verb PROPEL"),
        ("the",),
        ("scared", "adjective girl1"),
        ("little", "adjective rock1", "adjective girl1"),
        ("girl", "class girl1"),
    ]


@pytest.mark.parametrize(
    ("sentence", "event", "meaning"),
    [
        (
            "The living-thing struck a small girl with a little rock",
            ROCK,
            "(h / hit :actor (b / living-thing) :to (g / girl :state little) :object (r / rock :state little))",
        ),
        (
            "The boy was hit by the angry boy",
            hitting("boy1", "boy2", "rock1", "boy1: anger -5"),
            "(h / hit :actor (a / boy :state angry) :to (b / boy))",
        ),
        (
            "John hit the girl's head with his hand",
            hitting("John", "head1", "hand1", "head1: part-of girl1"),
            "(h / hit :actor (j / John) :to (a / head) :to.whole (g / girl) :object (b / hand))",
        ),
        ("The big boy is angry", ROCK, "(a / angry :subject (b / boy :state big))"),
        ("Le garçon", ROCK, "(b / boy)"),
    ],
)
def test_the_meaning_of_a_sentence(sentence, event, meaning):
    assert meant(sentence, event) == read_penman(meaning)


@pytest.mark.parametrize(
    ("sentence", "event", "cause"),
    [
        ("The dog hit the girl", ROCK, "'dog' has no referent in the event"),
        ("The boy grabbed the girl", ROCK, "'grabbed' has no referent in the event; it means GRASP"),
        ("The furious boy hit the girl", ROCK, "'furious' has no referent in the event; it means anger -10..-8"),
        ("Bill hit the girl", hitting("John"), "'Bill' has no referent"),
        ("The scared boy hit the girl", ROCK, "'scared' has no referent beside 'boy'"),
        ("The small boy hit", ROCK, "'small' has no referent among the things"),
        ("The boy hit the dog", ROCK + "; dog1", "'dog' has no referent in the act"),
        ("The boy hit the boy", hitting("boy1", "boy1"), "'hit' has no referent"),
        ("The boy hit the boy", ROCK, "'boy' has no referent"),
        ("The dog hit the girl", hitting("dog1"), "'hit' has no referent"),
        ("The boy went", "PTRANS: actor boy1, object boy2", "'went' has no referent"),
        ("The boy slapped the girl", ROCK, "no verb of the dictionary"),
        ("It was so", ROCK, "no word of the sentence"),
        ("The cat", "cat1", "no class or individual 'cat'"),
        ("John", "John2", "takes no number"),
        ("The boy", "boy1: anger 4", "off the scale"),
    ],
)
def test_a_sentence_that_does_not_describe_its_event_is_refused(sentence, event, cause):
    with pytest.raises(InvalidInputError, match=cause):
        meant(sentence, event)


def test_a_forced_adjective_may_stand_beside_another_noun():
    expected = read_penman("(h / hit :actor (b / boy) :to (g / girl) :actor.state angry)")
    assert meant("The boy hit the girl angry", forced=True) == expected


@pytest.mark.parametrize(
    ("meaning", "event"),
    [
        (
            "(h / hit :actor (b / boy :state angry :state furious) :to (g / Sue))",
            "PROPEL: actor boy1, object concrete-obj1, to Sue, result concrete-obj1 contact Sue; boy1: anger -10..-8",
        ),
        ("(g / grab :actor (m / male))", "GRASP: actor human1, object solid1; human1: is male"),
        (
            "(w / walk :actor (d / dog) :to (p / park) :actor.part (f / foot :state big))",
            "PTRANS: actor dog1, object dog1, to park1, instrument MOVE; MOVE: actor dog1, object foot1; "
            "foot1: mass 100.., part-of dog1",
        ),
        ("(a / scared :subject (g / girl))", "girl1: fear -7..-2"),
    ],
)
def test_a_meaning_expands_to_its_event(meaning, event):
    assert expanded(meaning) == event


@pytest.mark.parametrize(
    ("meaning", "cause"),
    [
        ("(h / hit :actor (r / rock))", "nothing is both human and rock"),
        ("(b / boy :state big :state little)", "two values of mass"),
        ("(h / hit :actor (a / John) :to (b / John))", "do not fit the definition of hit"),
        ("(h / hit :actor (a / boy) :actor (b / boy))", "filled twice"),
        ("(h / hit :actor (a / boy) :to a)", "one role"),
        ("(h / hit :agent (a / boy))", "no role 'agent'"),
        ("(h / hit :polarity -)", "'polarity' is neither"),
        ("(n / nap)", "does not define 'nap'"),
    ],
)
def test_a_meaning_that_no_event_fits_is_refused(meaning, cause):
    with pytest.raises(InvalidInputError, match=cause):
        expanded(meaning)


def test_speak_says_the_most_that_the_grammar_can_and_reports_the_rest():
    assert spoken(ROCK) == ("The big angry boy hit the scared little girl with a small rock.",)
    assert spoken(hitting("Bill", "Sue", "tree1", "Bill: surprise 8, size 6", "Sue: mass 50")) == (
        "The boy hit Sue.",
        "Bill",
        "tree1",
        "Bill: surprise 8",
        "Bill: size 6",
        "Sue: mass 50",
    )


def test_speak_says_nothing_untrue():
    assert spoken(hitting("boy1", "girl1", "rock1", "boy1: anger -4..0")) == (
        "The boy hit the girl with a rock.",
        "boy1: anger -4..0",
    )
    assert spoken("PROPEL: actor boy1, object rock1, to girl1").message.startswith("the grammar can say nothing true")
    assert spoken("INGEST: actor dog1, object fish1").unsayable == ("eat", "dog", "fish")


def test_many_true_adjectives_are_added_as_far_as_the_grammar_goes():
    states = "anger -9, fear -5, surprise 9, mass 10, size 7, hunger 5"
    event = read_event(hitting("boy1", "girl1", "rock1", f"boy1: {states}; girl1: {states}"))
    meaning, _ = next(describe(event, DICTIONARY, lambda meaning: 0 < len(meaning.attributes) <= 3))
    assert (len(meaning.concepts), len(meaning.attributes)) == (4, 3)


def test_a_crowded_event_that_nothing_fits_ends_at_a_limit():
    crowd = [f"girl{n}: contact girl1" for n in range(2, 30)]
    with pytest.raises(LimitError):
        next(describe(read_event(hitting("boy1", "girl1", "rock1", *crowd)), DICTIONARY, lambda meaning: False))


def test_translation_between_dictionaries_goes_by_the_event():
    text = """scale anger = -10..0
    class Ding, concrete-obj
    class Mensch, human = Ding
    class Junge, boy = Mensch
    class Mädchen, girl = Mensch
    adjective böse = anger -10..-3
    verb schlug = PROPEL: actor Mensch1, object Ding2, to Ding3, result Ding3 contact Ding2"""
    german = read_dictionary(text)
    sentence, event = "Der böse Junge schlug das Mädchen.", hitting("Junge1", "Mädchen1", "Ding1", "Junge1: anger -5")
    atn = learn(Course((Lesson(sentence, meaning_of(sentence, read_event(event), german), event),), text)).atn

    def translated(english):
        return translate(atn, meant(english, ROCK.replace("-4", "-9")), DICTIONARY, german)

    assert translated("The angry boy hit the girl").results[0].sentence == sentence
    assert "all of this event" in translated("The furious boy hit the girl").failure.message
    assert "no class or individual 'rock'" in translated("The angry boy hit the girl with a rock").failure.message
    meaning = meaning_of(sentence, read_event(event), german)
    back = [translate(ENGLISH, meaning, german, DICTIONARY, mention=it).results[0] for it in ([1, 0, 2], [2, 0, 1])]
    assert [it.sentence for it in back] == ["The angry boy hit the girl.", "The girl was hit by the angry boy."]


@pytest.mark.parametrize("verb", [it.concept for it in DICTIONARY.all(Category.VERB)])
def test_every_verb_is_true_of_its_own_event_and_says_all_of_it(verb):
    event = expand(Meaning((verb,)), DICTIONARY)
    best, omitted = next(describe(event, DICTIONARY))
    assert (best.concepts[0], omitted) == (verb, ())
    assert expand(best, DICTIONARY) == event


def test_random_meanings_expand_or_are_refused_and_descriptions_of_them_expand():
    rng = random.Random(3)
    verbs, nouns, adjectives = (
        [it.concept for kind in kinds for it in DICTIONARY.all(kind)]
        for kinds in ([Category.VERB], [Category.CLASS, Category.INDIVIDUAL], [Category.ADJECTIVE])
    )
    roles = ["actor", "object", "to", "from", "to.whole", "actor.part", "to.contact", "instrument", "instrument.object"]
    roles += ["result-health", "result-contact", "result-whole", "subject", ""]
    fitted = 0
    for _ in range(600):
        count = rng.randrange(4)
        concepts = (rng.choice(verbs * 9 + nouns), *rng.choices(nouns * 3 + verbs + adjectives, k=count))
        edges = tuple((0, role, node) for node, role in enumerate(rng.sample(roles, count), 1))
        try:
            event = expand(Meaning(concepts, edges, ((count, "state", rng.choice(adjectives)),)), DICTIONARY)
        except ArcspeakError:
            continue
        fitted += 1
        assert read_event(write_event(event)) == event
        for description in islice(describe(event, DICTIONARY), 2):
            assert expand(description.meaning, DICTIONARY).things, (write_event(event), description)
    assert fitted > 100

"""The text of events and of dictionaries."""

import random

import pytest

from arcspeak_server.errors import ArcspeakError, InvalidInputError, LimitError
from arcspeak_server.meaning.cd import (
    Act,
    Category,
    Fact,
    Range,
    describe,
    display,
    is_dictionary,
    make_event,
    read_dictionary,
    read_event,
    write_event,
)
from tests.reference.random_meanings import damaged
from tests.reference.thesis import DICTIONARY, DICTIONARY_TEXT, bundled
from tests.rig.lessons import GRAMMARS

WALK = (
    "PTRANS: actor John, object John, to park1, from building1, instrument MOVE, time -1, result John contact park1; "
    "MOVE: actor John, object foot1; John: mass 100.., size 4.5; foot1: part-of John"
)
SMALL = """scale mass = 0..
class thing
class pet, animal de compagnie = thing
class toy = thing
class robot-dog = pet, toy
individual Rex = robot-dog
adjective little = mass ..60
verb grab =
    GRASP: actor pet1, object toy2
    toy2: mass ..10
"""
APPENDIX_B = """abstraction amazed angry animal anything arm arrive arrived astounded ate big bill bird boy break bring
broke brought bug building calm came come concrete-obj dog drank drink ear eat eye female fish foot frightened furious
girl go grab grabbed hand handed harry head hit leg living-thing long male mammal man-made-obj mouth natural non-human
non-living nose park plant reptile rock sally satiated scared shocked surprised tall terrified tree walk walked went
woman"""


def test_an_event_is_written_as_it_is_read():
    event = read_event(WALK)
    assert write_event(event) == WALK
    assert event.acts[1] == Act("MOVE", actor="John", object="foot1")
    assert event.facts[0] == Fact("John", "mass", value=Range(100))
    assert make_event(*event) == event == read_event(write_event(event, "\n"))


def test_the_display_uses_schanks_arrows():
    assert display(read_event(WALK)).splitlines() == [
        "John <=> PTRANS",
        "         <-o- John",
        "         <-D- to park1",
        "         <-D- from building1",
        "         time -1",
        "         <=r= John contact park1",
        "         <-I- John <=> MOVE",
        "                       <-o- foot1",
        "John: mass 100.., size 4.5",
        "foot1: part-of John",
    ]


def test_an_event_as_people_type_it():
    typed = "# a slap\r\n\r\n  propel : Actor boy1 ,  TO girl1,\r\nBOY-1: Anger −4.0 # cross\r\n"
    assert write_event(read_event(typed)) == "PROPEL: actor boy1, to girl1; boy1: anger -4"
    assert read_event("GRASP: actor garçon1; garc\u0327on1: size 4").things == ("garçon1",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the event is empty"),
        ("SHOVE: actor boy1", "'SHOVE' is not a primitive act"),
        ("PROPEL actor boy1", "and a colon"),
        ("PROPEL: agent boy1", "no 'agent'"),
        ("PROPEL: actor boy1 to girl1", "a comma comes before"),
        ("PROPEL: actor boy1, actor boy2", "actor is given twice"),
        ("PROPEL: actor MOVE", "'MOVE' is an act"),
        ("PROPEL: instrument MOVE", "no further act is so named"),
        ("PROPEL: instrument rock1", "'rock1' is not a primitive act"),
        ("PROPEL; MOVE", "MOVE is not among its instruments"),
        ("MOVE; MOVE", "two acts are named MOVE"),
        ("MOVE: instrument MOVE2; MOVE2: instrument MOVE", "one main act"),
        ("PROPEL: result rock1", "write a result as"),
        ("boy1: mass 4,5", "'5' should be two words"),
        ("boy1: mass 9..1", "write the lower end first"),
        ("boy1: mass 1e999", "not a number"),
        ("boy1: mass heavy", "needs a number"),
        ("boy1: mass 1, mass 2", "two values of mass"),
        ("boy1: part-of boy1", "to itself"),
        ("<b>: mass 1", "not a name"),
    ],
)
def test_a_malformed_event_names_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_event(text)


@pytest.mark.parametrize(
    "text",
    ["boy1;" * 30_000, ";".join(f"boy{n}" for n in range(101)), ";".join(f"MOVE{n}" for n in range(21)), "b" * 101],
    ids=["characters", "things", "acts", "name"],
)
def test_an_event_past_a_limit(text):
    with pytest.raises(LimitError):
        read_event(text)


def test_a_class_may_have_several_parents_and_entries_come_in_any_order():
    lines = SMALL.splitlines()
    for text in (SMALL, "\n".join(lines[7:] + lines[6::-1]), "\ufeff" + SMALL.replace("\n", " # ok\r\n\r\n")):
        definitions = read_dictionary(text).definitions
        assert definitions["Rex"].kinds == {"Rex", "robot-dog", "pet", "toy", "thing"}
        assert definitions["little"].ranges == (("mass", Range(0, 60)),)
        assert write_event(definitions["grab"].template) == "GRASP: actor pet1, object toy2; toy2: mass 0..10"


def test_words_with_one_definition_are_one_concept_and_a_second_sense_is_another():
    definitions = read_dictionary(SMALL + "adjective small = mass 0..60\nverb toy = MOVE: actor pet1").definitions
    assert definitions["little"].words == ["little", "small"] and "small" not in definitions
    assert (definitions["toy"].category, definitions["toy-2"].category) == (Category.CLASS, Category.VERB)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("noun cat = pet", "an entry starts with one of"),
        ("class cat = pat", "there is no class 'pat'"),
        ("class cat = Rex", "there is no class 'Rex'"),
        ("class Toy", "already defined on line 4"),
        ("class cat: pet", "'=' follows them"),
        ("class = pet", "a word is missing"),
        ("class egg = hen\nclass hen = egg", "its own ancestor"),
        ("class move", "for an act"),
        ("individual Tom", "needs a class"),
        ("scale mass", "already a scale"),
        ("scale size = big", "not a number or a range"),
        ("adjective tall = size 6..", "no scale 'size'"),
        ("adjective odd = mass -5..2", "off the scale"),
        ("adjective odd = mass", "a scale and a range"),
        ("adjective true = mass 1", "reserved"),
        ("verb nap", "a verb needs an act"),
        ("verb nap = MOVE: actor cat1", "no class or individual 'cat'"),
        ("verb nap = MOVE: actor pet1; toy2: mass 1", "toy2 has no part in the act"),
        ("    pet1: mass", "should be two words"),
    ],
)
def test_a_bad_entry_names_its_line_and_cause(entry, cause):
    with pytest.raises(InvalidInputError, match=f"dictionary, line 11: .*{cause}"):
        read_dictionary(SMALL + entry)


def test_a_dictionary_past_a_limit():
    names = [f"c{n}x" for n in range(5_000)]
    chain = "".join(f"class {name} = {parent}\n" for name, parent in zip(names, ["", *names], strict=False))
    for text in (chain, SMALL + "#" * 1_000_000):
        with pytest.raises(LimitError):
            read_dictionary(text)


def test_a_word_list_is_not_taken_for_a_dictionary():
    assert is_dictionary(DICTIONARY_TEXT) and is_dictionary(SMALL)
    assert not is_dictionary((GRAMMARS / "las-en" / "dictionary.txt").read_text() + "class = school")
    assert not is_dictionary("")


def test_the_bundled_dictionary_covers_appendix_b():
    words = {word.lower() for definition in DICTIONARY.definitions.values() for word in definition.words}
    assert set(APPENDIX_B.split()) <= words
    assert {definition.category for _, definition in DICTIONARY.senses["hand",]} == {Category.CLASS, Category.VERB}


def test_damaged_text_is_read_or_refused():
    rng = random.Random(5)
    events = [WALK, *(it.event for it in bundled("synner-en")[:2])]
    read = 0
    for _ in range(1_500):
        try:
            event = read_event(damaged(rng, rng.choice(events)))
            assert read_event(write_event(event)) == event and display(event)
            read += bool(next(describe(event, DICTIONARY)))
        except ArcspeakError:
            pass
        try:
            read += bool(read_dictionary(damaged(rng, SMALL)))
        except ArcspeakError as error:
            assert "dictionary" in str(error)
    assert 100 < read < 2_900

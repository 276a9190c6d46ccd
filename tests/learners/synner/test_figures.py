"""The worked examples of chapter 3, and the rows of Table I that have no figure."""

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.events import speak_event
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.synner import learn
from arcspeak_server.meaning import read_penman
from arcspeak_server.meaning.cd import read_event
from tests.reference.thesis import DICTIONARY, course, figures, hitting, lesson

FIGURE_5 = hitting("boy1", "girl1", "hand1", "boy1: anger -4, mass 101", "girl1: fear -6, mass 50")
FIRST = lesson("The angry boy hit the girl.", FIGURE_5)
FIGURE_7 = {
    "S": "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 3 pop",
    "NP-actor": "0 the 1, 1 angry 2, 2 boy 3, 3 pop",
    "VP": "0 hit 1, 1 pop",
    "NP-to": "0 the 1, 1 girl 2, 2 pop",
}


def after(sentence, event=FIGURE_5, forced=False, first=FIRST):
    """What one more lesson changes in the grammar, the differences found, and the kinds of edit."""
    taught = lesson(sentence, event, forced)
    before = figures(learn(course([first])).atn)
    atn, changes = learn(course([first, taught]), known=1)
    edits = [change.kind for change in changes if change.kind != "difference"]
    assert not atn.rote
    assert [it.meaning for it in understand(atn, sentence).results] == [taught.meaning] * ("not learned" not in edits)
    changed = {name: arcs for name, arcs in figures(atn).items() if before.get(name) != arcs}
    return changed, [it.description.partition(":")[0] for it in changes if it.kind == "difference"], edits


def test_figure_7_the_first_sentence():
    assert figures(learn(course([FIRST])).atn) == FIGURE_7


def test_an_unknown_word_at_the_end_joins_the_words_before_it():
    atn = learn(course([lesson("The boy hit the girl again.", FIGURE_5)])).atn
    assert figures(atn)["NP-to"] == "0 the 1, 1 girl 2, 2 again 3, 3 pop"


def test_an_adjective_apart_from_its_noun_gets_a_subnetwork_and_is_spoken():
    event = "PTRANS: actor boy1, object boy1; boy1: anger -4"
    atn = learn(course([lesson("The boy went angry.", event)])).atn
    assert figures(atn)["S"] == "0 NP-actor 1, 1 VP 2, 2 AP-actor 3, 3 pop"
    assert speak_event(atn, read_event(event), DICTIONARY).answer.results[0].sentence == "The boy went angry."


def test_a_sentence_that_parses_changes_nothing():
    assert after("The angry boy hit the girl.") == ({}, [], ["parsed"])


def test_a_new_word_in_the_same_role_joins_the_class():
    changed = {"NP-actor": "0 the|an 1, 1 angry 2, 2 boy 3, 3 pop"}
    assert after("An angry boy hit the girl.") == (changed, ["new word"], ["class widened"])


def test_a_role_that_begins_alike_widens_the_restriction():
    event = hitting("boy1", "head1", "rock1", "boy1: anger -4", "head1: part-of dog1")
    changed, differences, edits = after("The angry boy hit the dog.", event)
    assert changed == {"NP-to": "0 the 1, 1 girl|dog 2, 2 pop"}
    assert (differences, edits) == (["near role"], ["class widened", "restriction widened"])


def test_figure_8_a_skipped_arc_gets_a_jump():
    changed = {"NP-actor": "0 the 1, 1 angry 2, 1 jump 2, 2 boy 3, 3 pop"}
    assert after("The boy hit the girl.") == (changed, ["word arc skipped"], ["jump added"])


def test_figure_9_a_skipped_word_gets_a_state_an_arc_and_a_jump():
    changed = {"NP-to": "0 the 1, 1 scared 2, 1 jump 2, 2 girl 3, 3 pop"}
    assert after("The angry boy hit the scared girl.") == (changed, ["word skipped"], ["arc inserted"])


def test_a_word_of_another_role_gets_an_arc_beside_the_old_one():
    changed = {"NP-actor": "0 the 1, 1 angry 2, 1 same 2, 2 boy 3, 3 pop"}
    assert after("The same boy hit the girl.") == (changed, ["word arc replaced"], ["arc added"])


def test_a_noun_of_another_role_keeps_its_role():
    changed, differences, _ = after("The angry boy ate the fish.", "INGEST: actor boy1, object fish1; boy1: anger -4")
    assert changed == {"VP": "0 hit|ate 1, 1 pop", "NP-to": "0 the 1, 1 girl 2, 1 fish 2, 2 pop"}
    assert differences == ["new word", "word arc replaced"]


def test_figure_10_related_words_before_a_push():
    changed, differences, edits = after("With his hand, the angry boy hit the girl.")
    assert changed == {
        "S": "0 NP-object 1, 0 jump 1, 1 NP-actor 2, 2 VP 3, 3 NP-to 4, 4 pop",
        "NP-object": "0 with 1, 1 his 2, 2 hand 3, 3 , 4, 4 pop",
    }
    assert (differences, edits) == (["words skipped beside a push"], ["network added", "push inserted"])


def test_figure_11_a_jump_to_a_lone_pop_is_a_pop():
    assert after("The angry boy hit the girl with his hand.")[0] == {
        "S": "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 3 NP-object 4, 3 pop, 4 pop",
        "NP-object": "0 with 1, 1 his 2, 2 hand 3, 3 pop",
    }


def test_figure_12_a_name_gets_a_subnetwork_of_its_own():
    changed, differences, edits = after("John hit the girl.", hitting("John"))
    assert changed == {"S": "0 NP-actor 1, 0 PNP-actor 1, 1 VP 2, 2 NP-to 3, 3 pop", "PNP-actor": "0 John 1, 1 pop"}
    assert (differences, edits) == (["push replaced"], ["network added", "push added"])


def test_no_words_in_place_of_a_push_make_it_optional():
    changed = {"S": "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 2 jump 3, 3 pop"}
    assert after("The angry boy hit.") == (changed, ["push replaced"], ["jump added"])


def test_low_differences_combine_with_a_higher_one():
    event = hitting("girl1", "boy1", "hand1", "girl1: fear -5")
    _, differences, _ = after("A scared girl struck a boy with her hand.", event)
    assert differences == ["new word"] * 6 + ["words skipped beside a push"]


def test_two_higher_differences_do_not_combine():
    assert after("The boy hit the scared girl.") == ({}, ["no parse"], ["not learned"])


@pytest.mark.parametrize(
    ("sentence", "top"),
    [
        (
            "The angry boy hit the girl in the park with a rock.",
            "0 NP-actor 1, 1 VP 2, 2 NP-to 3, 3 NP-from 4, 3 pop, 4 NP-object 5, 5 pop",
        ),
        (
            "The angry boy hit with a rock from the park.",
            "0 NP-actor 1, 1 VP 2, 2 NP-to 4, 2 NP-object 3, 3 NP-from 4, 4 pop",
        ),
    ],
)
def test_unrelated_words_are_learned_only_when_forced(sentence, top):
    event = hitting("boy1", "girl1", "rock1", "boy1: anger -4").replace("to girl1", "to girl1, from park1")
    changed, _, edits = after(sentence, event)
    assert (changed, edits) == ({}, ["not learned"])
    assert after(sentence, event, forced=True)[0]["S"] == top


def test_figures_13_to_15_loop_forming():
    both = hitting("boy1", "girl1", "hand1", "boy1: anger -4, fear -5, mass 101")
    other = hitting("girl1", "boy1", "hand1", "girl1: anger -4, fear -5, mass 101")
    sentences = ["The boy", "A big boy", "The scared big boy", "The big angry boy"]
    lessons = [lesson(f"{start} hit the girl.", both) for start in sentences] + [lesson("The girl hit the boy.", other)]
    before = learn(course(lessons)).atn
    figure_14 = "0 the|a 1, 1 scared|big 2, 1 jump 2, 2 big|angry 3, 2 jump 3, 3 boy|girl 4, 4 pop"
    assert figures(before)["NP-actor"] == figure_14
    atn, changes = learn(course(lessons, [5]), known=5)
    assert figures(atn)["NP-actor"] == "0 the|a 1, 1 scared|big|angry 1, 1 boy|girl 2, 2 pop"
    assert [change.kind for change in changes] == ["loop formed"]
    longer = "The angry scared big girl hit the boy."
    assert understand(atn, longer).results and not understand(before, longer).results


def test_a_run_of_three_is_one_loop_and_unlike_restrictions_are_none():
    event = hitting("boy1", "girl1", "hand1", "boy1: anger -4, fear -5, mass 101", "girl1: fear -5")
    starts = ["The boy", "The big boy", "The big angry boy", "The big angry scared boy"]
    ends = ["the scared girl", "the very scared girl"]
    sentences = [f"{start} hit the girl" for start in starts] + [f"The boy hit {end}" for end in ends]
    drawn = figures(learn(course([lesson(sentence, event) for sentence in sentences], [6])).atn)
    assert drawn["NP-actor"] == "0 the 1, 1 big|angry|scared 1, 1 boy 2, 2 pop"
    assert drawn["NP-to"] == "0 the 1, 1 very 2, 1 jump 2, 2 scared 3, 2 jump 3, 3 girl 4, 4 pop"


def test_the_parse_settles_which_of_two_boys_a_word_names():
    passive = lesson("The girl was hit by the boy.", FIGURE_5)
    twins = lesson(
        "The big boy was hit by the boy.", hitting("boy1", "boy2", "hand1", "boy1: mass 101; boy2: mass 101")
    )
    atn = learn(course([passive, twins])).atn
    assert understand(atn, twins.sentence).results[0].meaning == read_penman(
        "(h / hit :actor (a / boy) :to (b / boy :state big))"
    )


def test_a_subordinate_verb_has_a_role_of_its_own():
    event = "DO: actor boy1, instrument PROPEL, result tree1 health -10; " + hitting("boy1", "tree1", "rock1")
    taught = lesson("The boy broke the tree when he hit it.", event)
    atn = learn(course([taught])).atn
    assert figures(atn)["VP-instrument"] == "0 when 1, 1 he 2, 2 hit 3, 3 it 4, 4 pop"
    assert not atn.rote and speak(atn, taught.meaning).results[0].sentence == taught.sentence


def test_two_nouns_for_one_thing_are_kept_whole():
    taught = lesson("The boy John hit the girl.", hitting("John"))
    assert understand(learn(course([taught])).atn, taught.sentence).results[0].meaning == taught.meaning


def test_a_state_sentence_is_ignored():
    assert after("The boy is angry.") == ({}, [], ["not learned"])
    atn = learn(course([lesson("The boy is angry.", FIGURE_5)])).atn
    assert understand(atn, "The boy is angry.").failure


def test_a_lesson_may_give_a_meaning_in_place_of_an_event():
    assert figures(learn(course([Lesson(FIRST.sentence, FIRST.meaning)])).atn) == FIGURE_7


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (course([FIRST._replace(sentence="The angry dog hit the girl.")]), "'dog' has no referent"),
        (course([Lesson("The cat naps.", read_penman("(n / nap :actor (c / cat))"))]), "does not define 'nap'"),
        (course([FIRST], options=["brisk"]), "no option 'brisk'"),
        (Course((FIRST,)), "dictionary is needed"),
    ],
)
def test_what_cannot_be_learned_names_its_cause(bad, cause):
    with pytest.raises(InvalidInputError, match=cause):
        learn(bad)

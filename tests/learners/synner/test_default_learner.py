"""The default learner on Synner's events."""

from arcspeak_server.atn import speak, to_data, understand
from arcspeak_server.atn.events import speak_event
from arcspeak_server.learners.corpus import learn
from arcspeak_server.meaning.cd import expand, read_event, write_event
from tests.reference.thesis import DICTIONARY, MALEVOLENT, bundled, course, lesson

LESSONS = bundled("synner-en")
ATN = learn(course(LESSONS)).atn


def test_either_order_gives_one_grammar_that_covers_all_15():
    assert to_data(learn(course([LESSONS[number - 1] for number in MALEVOLENT])).atn) == to_data(ATN)
    assert len(ATN.rote) <= 1
    assert [understand(ATN, it.sentence).results[0].meaning for it in LESSONS] == [it.meaning for it in LESSONS]


def test_one_network_takes_every_noun():
    results = [understand(ATN, it.sentence, explain=True).results[0] for it in LESSONS]
    steps = [step for result in results for step in result.steps if step.word]
    nouns = {"boy", "girl", "hand", "rock", "John", "Mary", "Sue"}
    assert len({step.network for step in steps if step.word.meaning in nouns}) == 1


def test_little_and_small_paraphrase_each_other():
    meaning = understand(ATN, "John hit the little girl.").results[0].meaning
    assert "John hit the small girl." in [result.sentence for result in speak(ATN, meaning, limit=10).results]


def test_state_sentences():
    states = [
        lesson("The boy is angry.", "boy1: anger -4"),
        lesson("The girl is scared.", "girl1: fear -4"),
        lesson("The big boy is surprised.", "boy1: surprise 4, mass 120"),
    ]
    atn = learn(course(LESSONS + states)).atn
    meaning = understand(atn, "The girl is angry.").results[0].meaning
    assert write_event(expand(meaning, DICTIONARY)) == "girl1: anger -10..-3"
    answer, omitted = speak_event(atn, read_event("boy1: fear -5, size 4"), DICTIONARY)
    assert (answer.results[0].sentence, omitted) == ("The boy is scared.", (("boy1: size 4",),))


def test_forms_of_one_word_are_not_synonyms():
    french = learn(course(bundled("synner-fr"))).atn
    meaning = understand(french, "Jean a frappé la petite fille.").results[0].meaning
    assert "Jean a frappé la petit fille." not in [it.sentence for it in speak(french, meaning, limit=20).results]

"""A verdict is evidence on the choice behind it, and leaves other answers alone."""

from dataclasses import replace
from itertools import chain, product

from arcspeak_server.atn import speak
from arcspeak_server.atn.codec import from_data, to_data
from arcspeak_server.atn.generate.fluency import precedents_of
from arcspeak_server.learners.corpus import records
from arcspeak_server.learners.corpus.records.settings import SETTINGS
from arcspeak_server.learners.corpus.records.stages import Stages
from arcspeak_server.learners.protocol import no_progress
from arcspeak_server.meaning import from_json
from tests.rig.records import CORPORA, course, grammar, pairs_in, read, said

GARDEN = [
    (f"{do} the {crop}s" + f" for {n} minutes" * bool(n), {"do": do, "crop": crop} | ({"minutes": n} if n else {}))
    for do, crop, n in [("water", "bean", 0), ("water", "herb", 5), ("water", "leek", 12), ("mist", "herb", 0)]
] + [("mist the leeks for 3 minutes", {"do": "mist", "crop": "leek", "minutes": 3}), ("melons", {"crop": "melon"})]
LABELS = [(f"label it {it}", {"do": "label", "text": it}) for it in ("Early Reds", "Basil", "Spring Trial")]


def test_a_no_to_a_new_word_bars_it_only_from_that_slot():
    atn = grammar(GARDEN + LABELS, refused=[("mist the melons", {"do": "mist", "crop": "melon"})])
    assert read(atn, "mist the melons") is None
    assert read(atn, "water the melons") == {"do": "water", "crop": "melon"}


def test_a_no_to_a_familiar_value_refuses_only_the_pair_and_promotes_no_worse_guess():
    meaning = {"do": "mist", "crop": "bean"}
    atn = grammar(GARDEN + LABELS, refused=[("mist the beans", meaning)])
    assert (read(atn, "mist the beans"), said(atn, meaning)) == (None, None)
    assert read(atn, "mist the beans for 4 minutes") == meaning | {"minutes": 4}


def test_yeses_that_repeat_a_text_do_not_close_its_slot():
    yeses = [(f"{it} please", meaning) for it, meaning in LABELS]
    taught = course(GARDEN + LABELS + yeses)
    assert read(records.learn(taught).atn, "label it Sage") is None
    assert read(records.learn(replace(taught, confirmed=3)).atn, "label it Sage") == {"do": "label", "text": "Sage"}


def test_a_correction_that_brings_a_new_value_closes_no_slot_either():
    yeses = [(f"{it} please", meaning) for it, meaning in LABELS] + [("mist the figs", {"do": "mist", "crop": "fig"})]
    atn = records.learn(replace(course(GARDEN + LABELS + yeses), confirmed=4)).atn
    assert read(atn, "label it Sage") == {"do": "label", "text": "Sage"}


def confirming(name, yeses):
    """The stages of learning a set, without these yeses and with them."""
    taught = pairs_in(CORPORA / "written" / name / "train.jsonl")
    courses = course(taught), replace(course(taught + yeses), confirmed=len(yeses))
    return [Stages(it, SETTINGS, no_progress) for it in courses]


def test_yeses_to_one_wording_change_no_table_of_commands_and_no_kind_of_word():
    feeds = product([("medvědovi", "bear"), ("žirafě", "giraffe")], [("masa", "meat"), ("sena", "hay")], (5, 8, 12, 20))
    yeses = [
        (f"dej {whom} {kilos} kilo {what}", {"intent": "feed", "animal": animal, "food": food, "kilos": kilos})
        for (whom, animal), (what, food), kilos in feeds
    ]
    before, after = (it.choices for it in confirming("zoo-cs", yeses))
    features = [{str(site): it.features for site, it in own.tables.items()} for own in (before, after)]
    assert features[0] == features[1]
    assert all(after.forms[key] == form for key, form in before.forms.items() if key in chain(*before.outlines))
    assert after.outlines == before.outlines
    assert after.confirmed


def test_a_yes_settles_a_doubt_for_other_meanings_too():
    meaning = {"do": "water", "crop": "leek", "minutes": 1}
    assert speak(grammar(GARDEN), from_json(meaning)).failure.unsure
    yes = ("water the herbs for 1 minute", meaning | {"crop": "herb"})
    assert (
        said(records.learn(replace(course([*GARDEN, yes]), confirmed=1)).atn, meaning) == "water the leeks for 1 minute"
    )


def test_further_wordings_are_as_good_as_the_first():
    answer = speak(grammar(GARDEN), from_json({"do": "water", "crop": "bean", "minutes": 7}), limit=10)
    assert [it.sentence for it in answer.results] == ["water the beans for 7 minutes"]


def test_yeses_that_make_a_slot_common_do_not_free_a_word_from_needing_it():
    feeds = product([("medvědovi", "bear"), ("žirafě", "giraffe")], [("masa", "meat"), ("sena", "hay")], (8, 11, 22))
    yeses = [
        (f"dej {whom} {kilos} kilo {what}", {"intent": "feed", "animal": animal, "food": food, "kilos": kilos})
        for (whom, animal), (what, food), kilos in feeds
    ]
    atn = confirming("zoo-cs", yeses)[1].grammar
    assert precedents_of(atn).unpaired(["dej", "žirafě"])
    assert from_data(to_data(atn)).confirmed == atn.confirmed

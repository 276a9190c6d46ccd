"""In a grammar with tests, the sieve, presolving and all that is kept between sentences change no answer."""

import random
from dataclasses import replace

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.drafts import Draft
from arcspeak_server.atn.parse.outlines import Outliner
from arcspeak_server.atn.parse.settling import Settler
from arcspeak_server.atn.parse.tested import WIDE, Reach, ReadingSearch
from tests.rig.bundled import bundled
from tests.rig.lessons import GRAMMARS, lessons_in

NAMES = ["everyday-en", "everyday-fr", "shapes-fr"]


def sentences_for(name):
    """Short lessons, and each again with one word taken from another."""
    rng = random.Random(name)
    lessons = [it.sentence.split() for it in lessons_in(GRAMMARS / name / "lessons.jsonl")]
    chosen = rng.sample([it for it in lessons if len(it) <= 7], 12)
    changed = [
        [*it[:at], rng.choice(rng.choice(lessons)), *it[at + 1 :]] for it in chosen for at in [rng.randrange(len(it))]
    ]
    return [" ".join(it) for it in chosen + changed]


def parse_of(atn, sentence):
    tables, keys = tables_of(atn), atn.spelling.keys(sentence)
    return ReadingSearch(tables, sentence, keys, [tables.columns[it] for it in [*keys, ""]], Effort("", None))


@pytest.mark.parametrize("name", NAMES)
def test_the_plain_search_finds_no_reading_that_the_quick_one_lacks(name):
    atn, compared = bundled(name), 0
    choosers = tables_of(atn).choosers
    for sentence in sentences_for(name):
        parse = parse_of(atn, sentence)
        quick = [(it.draft.meaning(it.way.bindings), it.way.cost) for it in parse.ways(Reach.STRICT, WIDE)]
        for _, outline in Outliner(choosers, Effort("", None), False, True).outlines(parse.unsifted()[0])[:3]:
            draft, settler = Draft(outline, choosers), Settler(choosers, Effort("", None), False)
            for way in settler.pass_all(draft.checks())[:2] if draft.is_whole else ():
                if all(it.belief > 0.85 for it in settler.judged(way).passed):
                    assert (draft.meaning(way.bindings), pytest.approx(way.cost)) in quick, sentence
                    compared += 1
    assert compared >= 10


@pytest.mark.parametrize("name", NAMES[:2])
def test_answers_do_not_depend_on_what_came_before(name):
    def answers(sentences):
        atn = replace(bundled(name))
        found = {it: understand(atn, it, limit=2) for it in sentences}
        return {it: (own, [speak(atn, result.meaning) for result in own.results]) for it, own in found.items()}

    sentences = sentences_for(name)
    found = answers(sentences)
    assert found == answers(sentences[::-1])
    assert "\\x00" not in repr(found), "a doubt names an attribute that was still open"


def test_a_longer_list_needs_no_more_tables():
    atn = replace(bundled("shapes-en"))

    def size_after(count):
        understand(atn, "The " + "red " * count + "square is blue.")
        return tables_of(atn).store.size

    before = size_after(20)
    assert size_after(40) - before < 1000

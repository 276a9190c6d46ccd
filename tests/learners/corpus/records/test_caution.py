"""A grammar reads only as boldly as lessons that were held out allow."""

import random
from dataclasses import replace

from arcspeak_server.atn import understand
from arcspeak_server.atn.caution import Caution
from arcspeak_server.learners.corpus import records
from tests.rig.records import course, grammar, read

WORDS = [a + b for a in ("bel", "cor", "dan", "mir", "tos", "vul", "pek", "zan") for b in ("a", "inte", "oru", "uxy")]
ASIDES = [a + b + c for a in "gkpr" for b in "aeiou" for c in "fhw"]
NEW = "play sunny day out"


def songs(asides):
    order = random.Random(1)
    titles = sorted({" ".join(order.sample(WORDS, order.randint(1, 3))) for _ in range(60)})
    return [
        (f"play {it} {aside}".strip(), {"intent": "play", "title": it})
        for it, aside in zip(titles, asides, strict=False)
    ]


def test_lessons_whose_stray_words_were_taken_for_text_make_new_sentences_unsure():
    lessons = songs([it * (number % 2) for number, it in enumerate(ASIDES)])
    learned = records.learn(course(lessons))
    assert read(replace(learned.atn, caution=Caution()), NEW) == {"intent": "play", "title": "sunny day out"}
    assert "often misread" in understand(learned.atn, NEW).failure.message
    assert "cautious" in [it.kind for it in learned.changes]
    assert all(read(learned.atn, sentence) == meaning for sentence, meaning in lessons)


def test_lessons_that_agree_bring_no_limit():
    atn = grammar(songs([""] * 60))
    assert atn.caution == Caution()
    assert read(atn, NEW) == {"intent": "play", "title": "sunny day out"}

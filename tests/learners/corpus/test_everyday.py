"""Real clauses: the bundled everyday grammars, and lessons as an author writes them."""

import json
from pathlib import Path

import pytest

from arcspeak_server.atn import from_data, speak, understand
from arcspeak_server.meaning import read_meaning
from tests.reference import everyday
from tests.reference.scoring import Tally, grammar, rows_in, tallies
from tests.rig.lessons import GRAMMARS, lessons_in

BUNDLED = {name: from_data(json.loads((GRAMMARS / f"everyday-{name}/atn.json").read_bytes())) for name in ("en", "fr")}
WRITTEN = Path(__file__).parents[2] / "corpora/written"


def wording(clause, language):
    return clause.english() if language == "en" else clause.french()


def translations(clause, source, target):
    """French "lui" and "l'" may be either sex."""

    def either(noun):
        return [noun._replace(concept=it) for it in ("he", "she")] if noun and noun.concept in ("he", "she") else [noun]

    clauses = [
        clause._replace(subject=it, object=other) for it in either(clause.subject) for other in either(clause.object)
    ]
    return [wording(it, target) for it in clauses if wording(it, source) == wording(clause, source)]


@pytest.mark.parametrize(("source", "target"), [("en", "fr"), ("fr", "en")])
def test_the_bundled_grammars_translate_what_no_lesson_has(source, target):
    taught, tally = {it.meaning for it in lessons_in(GRAMMARS / "everyday-en/lessons.jsonl")}, Tally()
    for clause in [it for it in everyday.clauses(200, "unseen") if read_meaning(str(it)) not in taught]:
        heard = understand(BUNDLED[source], wording(clause, source)).results
        said = speak(BUNDLED[target], heard[0].meaning, mention=heard[0].mention).results if heard else ()
        tally.add([it.sentence for it in said], translations(clause, source, target))
    assert tally.meets(85, 1), tally


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Does he works?"),
        ("en", "Do he work?"),
        ("en", "He not works."),
        ("en", "Him helps she."),
        ("en", "Paul eats the apple and Marie sleeps the car."),
        ("fr", "Je ne dors."),
        ("fr", "Ils chante."),
        ("fr", "Je aide Paul."),
        ("fr", "Paul regarde la."),
        ("fr", "Le livre plaît à le garçon."),
    ],
)
def test_what_breaks_a_rule_is_refused(language, sentence):
    assert not understand(BUNDLED[language], sentence).results


def test_a_hundred_written_lessons_give_right_answers_or_none():
    scores = []
    for folder in WRITTEN.glob("everyday-*"):
        atn = grammar((row["sentence"], row["meaning"]) for row in rows_in(folder / "train.jsonl"))
        scores.append(tallies(atn, rows_in(folder / "dev.jsonl")))
        for sentence, meaning, *_ in lessons_in(folder / "train.jsonl"):
            assert speak(atn, meaning).results[0].sentence == sentence
        assert len(atn.rote) + len(atn.taught) < 20
    assert len(scores) == 4
    for own in zip(*scores, strict=True):
        assert sum(own, Tally()).meets(75, 3), own


def test_a_word_does_not_take_the_roles_of_and():
    assert not understand(BUNDLED["en"], "Paul eats the apple Marie the cake.").results

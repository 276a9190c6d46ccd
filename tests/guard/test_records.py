"""The guard on JSON meanings: what it asks, and what right answers do."""

from collections import Counter

from arcspeak_server import guard
from arcspeak_server.guard.choices.variations import Variations
from arcspeak_server.learners import DEFAULT, Lesson
from arcspeak_server.meaning import from_json, to_json
from arcspeak_server.meaning.schema import read_schema
from tests.rig.records import CORPORA, course, lessons, pairs_in, said

NOUNS = {"book": "książkę książki książek", "film": "film filmy filmów", "map": "mapę mapy map"}


def polish(meaning):
    count = meaning["count"]
    form = 0 if count == 1 else 1 if 2 <= count % 10 <= 4 and not 12 <= count % 100 <= 14 else 2
    return f"dodano {count} {NOUNS[meaning['kind']].split()[form]}"


def test_variations_keep_to_the_schema_and_reach_values_that_no_lesson_has():
    folder = CORPORA / "written/bulletins-en"
    schema, taught = (folder / "schema.json").read_text(encoding="utf-8"), pairs_in(folder / "train.jsonl")
    impossible = {"type": "forecast", "sky": "snow", "place": "corsica", "day": "today"}
    drawn = list(map(to_json, Variations(lessons(taught), schema, [from_json(impossible)]).sample(200)))
    assert len(drawn) == 200
    assert all(read_schema(schema).accepts(it) and it not in dict(taught).values() for it in drawn)
    assert any(it.get("day") == "friday" for it in drawn)
    assert not any((it.get("sky"), it.get("place")) == ("snow", "corsica") for it in drawn)


def test_a_few_answers_settle_the_forms_that_lessons_left_open():
    taught = [("book", 1), ("book", 3), ("book", 8), ("book", 25), ("film", 2), ("film", 40), ("map", 1), ("map", 6)]
    meanings = [{"kind": kind, "count": count} for kind, count in taught]
    tests = [{"kind": kind, "count": count} for kind in NOUNS for count in (1, 4, 7, 13, 23)]
    session = guard.session(DEFAULT, course([(polish(it), it) for it in meanings], language="pl"), [])

    def scores():
        got = [(said(session.guarded.atn, it), polish(it)) for it in tests]
        return Counter("right" if one == other else "wrong" if one else "refused" for one, other in got)

    before = scores()
    probes = session.ask(6)
    right = [polish(to_json(it.meaning)) for it in probes]
    verdicts = [(it.sentence, it.meaning, it.sentence == text) for it, text in zip(probes, right, strict=True)]
    session.tell(
        verdicts, [Lesson(text, it.meaning) for it, text in zip(probes, right, strict=True) if it.sentence != text]
    )
    assert before["right"] < len(tests) == scores()["right"]

import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

from arcspeak_server.atn import Atn, Pair, speak, understand
from arcspeak_server.atn.compiled import tables
from arcspeak_server.meaning import Meaning, from_json
from tests.reference.small_atns import ENGLISH, commands


def test_tables_stay_small_whatever_is_sent(monkeypatch):
    monkeypatch.setattr(tables, "MAX_SIZE", 500)
    grammar = commands("text")

    def objects_after(numbers):
        for number in numbers:
            assert speak(grammar, from_json({"to": f"n{number}"})).results[0].sentence == f"set n{number}"
            assert understand(grammar, f"set {number}").results
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(range(100))
    assert objects_after(range(100, 2100)) - before < 2000


def test_tables_go_with_their_grammar():
    grammar = replace(ENGLISH)
    kept = weakref.ref(tables.tables_of(grammar))
    assert understand(grammar, "cats see dogs").results and kept()
    del grammar
    gc.collect()
    assert kept() is None


def test_threads_that_fill_and_drop_the_tables_get_the_same_answers(monkeypatch):
    phrases = ["an owl", "a red old cat", "a polar bear near dogs"]
    sentences = [" ".join(it) for it in product(phrases, ["sees", "tries to see", "says cats wash"], phrases)] * 4

    def round_trip(grammar, sentence):
        [reading] = understand(grammar, sentence).results
        return speak(grammar, reading.meaning, limit=3).results

    expected = [round_trip(ENGLISH, sentence) for sentence in sentences]
    monkeypatch.setattr(tables, "MAX_SIZE", 2000)
    grammar, interval = replace(ENGLISH), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(round_trip, [grammar] * len(sentences), sentences)) == expected
    finally:
        sys.setswitchinterval(interval)


def test_a_later_revision_knows_by_rote_what_it_adds_and_an_earlier_one_does_not():
    one, two = (Pair("hello there", Meaning((it,))) for it in ("greet", "wave"))
    earlier = Atn("S", {"S": ()}, {}, rote=(one,))
    assert understand(earlier, "hello there").results and speak(earlier, one.meaning).results
    later = replace(earlier, rote=(one, two))
    tables.share_tables(later, earlier)
    for atn in (later, earlier):
        assert {it.meaning for it in understand(atn, "hello there", limit=3).results} == {it[1] for it in atn.rote}
        assert bool(speak(atn, two.meaning).results) == (atn is later)

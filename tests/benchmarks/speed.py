"""Arcspeak's speed beside Lark's and NLTK's, its growth with the input, and its speed through each way in.

    python -m tests.benchmarks.speed CORPORA [peers] [stages] [growth] [cogs] [service]

CORPORA is a folder with foods/en/train.jsonl and, for `cogs`, cogs/train.jsonl and cogs/gen-sample.jsonl. With no part
named, all are run. In-process figures are CPU time on one thread; the contestants take turns, so that a busy spell on
the machine falls on all of them.
"""

import argparse
import json
import statistics
import time
import tracemalloc
from collections import deque
from dataclasses import replace
from functools import partial
from math import log
from pathlib import Path

from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.wordings import NARROWEST_BEAM, Search
from arcspeak_server.atn.parse.chart import Chart
from arcspeak_server.atn.parse.readings import read_all
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import corpus
from arcspeak_server.learners.protocol import Course
from arcspeak_server.meaning import read_meaning, unfold
from tests.benchmarks import speed_peers, speed_service
from tests.reference.small_atns import COMPOUNDS, ENGLISH
from tests.rig.lessons import lessons_in

PARTS = ("peers", "stages", "growth", "cogs", "service")
SENTENCES, WARM_UP, TURNS = 3000, 300, 10
YARDSTICK = "Lark Earley"


def learned(lessons):
    return corpus.learn(Course(tuple(lessons))).atn


def times(work, inputs):
    """The seconds of each call."""
    found = []
    for item in inputs:
        start = time.thread_time()
        work(item)
        found.append(time.thread_time() - start)
    return found


def peak_kilobytes(work, inputs):
    tracemalloc.start()
    for item in inputs:
        work(item)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1000


def peers(atn):
    sentences = speed_peers.sentences(WARM_UP + SENTENCES)
    meanings = [read_meaning(str(understand(atn, sentence).results[0].meaning)) for sentence in sentences]
    assert all(speak(atn, meaning).results for meaning in meanings)
    contestants = {name: (lambda parse=parse: parse, sentences) for name, parse in speed_peers.parsers().items()}
    contestants["Understand"] = lambda: partial(understand, replace(atn)), sentences
    contestants["Speak"] = lambda: partial(speak, replace(atn)), meanings
    running = {name: (fresh(), inputs) for name, (fresh, inputs) in contestants.items()}
    cold = {name: times(work, inputs[:WARM_UP]) for name, (work, inputs) in running.items()}
    warm = {name: [] for name in running}
    for turn in range(TURNS):
        for name, (work, inputs) in running.items():
            warm[name] += times(work, inputs[WARM_UP + turn :: TURNS])
    words = statistics.mean(len(sentence.split()) for sentence in sentences)
    print(f"{SENTENCES} distinct sentences of {words:.1f} words, after {WARM_UP} others from cold")
    print(f"{'':20}{'per s':>9}{'× Earley':>9}{'cold ×':>9}{'p50 µs':>9}{'p90 µs':>9}{'p99 µs':>9}{'peak kB':>9}")
    for name, found in warm.items():
        fresh, inputs = contestants[name]
        cuts = statistics.quantiles(found, n=100)
        ratios = sum(warm[YARDSTICK]) / sum(found), sum(cold[YARDSTICK]) / sum(cold[name])
        rest = cuts[49] * 1e6, cuts[89] * 1e6, cuts[98] * 1e6, peak_kilobytes(fresh(), inputs[:WARM_UP])
        print(f"{name:20}{len(found) / sum(found):9.0f}{ratios[0]:9.1f}{ratios[1]:9.1f}", end="")
        print("".join(f"{figure:9.0f}" for figure in rest))


def stages(atn):
    """Each stage is run by itself on what the one before it made."""
    tables, sentences = tables_of(atn), speed_peers.sentences(SENTENCES)

    turns = {}

    def stage(name, work, inputs):
        turns[name] = lambda _: deque(map(work, inputs), 0), []
        return list(map(work, inputs))

    def chart(keys):
        columns = [tables.columns[key] for key in [*keys, ""]]
        return Chart("", keys, columns, atn.spelling, Effort("", None)).parse(tables.configurations.start)

    def search(pair):
        return Search(tables.planner(1, NARROWEST_BEAM), *pair, (), 1, Effort("", None)).run()

    stage("Understand", partial(understand, atn), sentences)
    forests = stage("  chart", chart, stage("  tokens", atn.spelling.keys, sentences))
    meanings = [it[0].meaning for it in stage("  meaning", lambda root: read_all(root, 8, False), forests)]
    stage("Speak", partial(speak, atn), meanings)
    wordings = stage("  search", search, list(zip(meanings, stage("  tree", unfold, meanings), strict=True)))
    stage("  spelling", lambda found: atn.spelling.join(found[0][1]), wordings)
    stage("reading PENMAN", read_meaning, stage("writing PENMAN", str, meanings))
    for _ in range(TURNS):
        for work, found in turns.values():
            found += times(work, [None])
    for name, (_, found) in turns.items():
        print(f"{name:36}{min(found) / SENTENCES * 1e6:6.1f} µs")


def growth(atn):
    def chain(size):
        return "cats see dogs" + " near dogs" * ((size - 2) // 2)

    def row(size):
        return "this" + "".join(f" {speed_peers.ADJECTIVES[n % 6]}" for n in range(size - 4)) + " wine is warm"

    def nest(size):
        return "this wine is" + " very" * (size - 4) + " warm"

    sizes = (10, 20, 40, 100)
    print(f"{'µs, by words':36}" + "".join(f"{size:9}" for size in sizes) + f"{'exponent':>9}")
    cases = [("right recursion", ENGLISH, chain), ("nested 'very'", atn, nest), ("adjectives in a row", atn, row)]
    for name, grammar, make in cases:
        sentences = [make(size) for size in sizes]
        _curve(f"Understand, {name}", partial(understand, grammar), sentences, sizes)
        meanings = [understand(grammar, sentence).results[0].meaning for sentence in sentences]
        _curve(f"Speak, {name}", partial(speak, grammar), meanings, sizes)
    sizes = (10, 20, 40, 60)
    print(" " * 36 + "".join(f"{size:9}" for size in sizes))
    _curve("Understand, every bracketing", partial(understand, COMPOUNDS), ["x " * size for size in sizes], sizes)
    start = time.thread_time()
    try:
        understand(COMPOUNDS, "x " * 2000)
    except LimitError:
        print(f"2000 words of that grammar are refused after {time.thread_time() - start:.2f} s")


def _curve(name, work, inputs, sizes):
    best = [min(times(work, [item] * 7)) for item in inputs]
    exponent = log(best[-1] / best[0]) / log(sizes[-1] / sizes[0])
    print(f"{name:36}" + "".join(f"{seconds * 1e6:9.0f}" for seconds in best) + f"{exponent:9.2f}")


def cogs(folder):
    stored = json.dumps(to_data(learned(lessons_in(folder / "train.jsonl"))))
    tests = lessons_in(folder / "gen-sample.jsonl")
    start = time.thread_time()
    atn = from_data(json.loads(stored))
    understand(atn, tests[0].sentence)
    print(f"COGS: {len(stored) / 1000:.0f} kB read, checked and first used in {time.thread_time() - start:.3f} s")
    for work, inputs in (understand, [it.sentence for it in tests]), (speak, [it.meaning for it in tests]):
        cold, warm = (len(inputs) / sum(times(partial(work, atn), inputs)) for _ in range(2))
        answered = sum(bool(work(atn, item).results) for item in inputs)
        print(f"{work.__name__}: {cold:.0f}/s from cold, {warm:.0f}/s again; {answered} of {len(inputs)} answered")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    foods = lessons_in(arguments.corpora / "foods/en/train.jsonl")[:100]
    atn = learned(foods)
    parts = {
        "peers": partial(peers, atn),
        "stages": partial(stages, atn),
        "growth": partial(growth, atn),
        "cogs": partial(cogs, arguments.corpora / "cogs"),
        "service": partial(speed_service.report, foods),
    }
    for part in arguments.parts or PARTS:
        parts[part]()
        print(flush=True)


if __name__ == "__main__":
    main()

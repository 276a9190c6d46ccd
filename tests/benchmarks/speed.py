"""Arcspeak's speed beside Lark's and NLTK's, on real sentences, as input grows, and through each way in.

    python -m tests.benchmarks.speed CORPORA [peers] [phrasebook] [complete] [growth] [cogs] [service]

CORPORA is a folder with foods/en, phrasebook/LANGUAGE and cogs as lesson files. With no part named, all are run.
In-process figures are CPU time on one thread, with the garbage collector set as the server sets it.
"""

import argparse
import json
import statistics
import time
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import log
from pathlib import Path

from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.atn.complete.blame import Blamer
from arcspeak_server.atn.complete.offers import complete
from arcspeak_server.collecting import collect_seldom
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import corpus
from arcspeak_server.learners.protocol import Course
from arcspeak_server.meaning import read_meaning
from tests.benchmarks import speed_peers, speed_service
from tests.reference.small_atns import COMPOUNDS, ENGLISH
from tests.rig.bundled import bundled
from tests.rig.lessons import lessons_in

PARTS = ("peers", "phrasebook", "complete", "growth", "cogs", "service")
LANGUAGES = ("en", "fr", "de", "fi", "ja")
SENTENCES, WARM_UP, TURNS = 3000, 300, 10
YARDSTICK = "Lark LALR"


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
    print(f"{'':20}{'per s':>9}{'× LALR':>9}{'cold ×':>9}{'p50 µs':>9}{'p90 µs':>9}{'p99 µs':>9}{'peak kB':>9}")
    for name, found in warm.items():
        fresh, inputs = contestants[name]
        cuts = statistics.quantiles(found, n=100)
        ratios = sum(warm[YARDSTICK]) / sum(found), sum(cold[YARDSTICK]) / sum(cold[name])
        rest = cuts[49] * 1e6, cuts[89] * 1e6, cuts[98] * 1e6, peak_kilobytes(fresh(), inputs[:WARM_UP])
        print(f"{name:20}{len(found) / sum(found):9.0f}{ratios[0]:9.2f}{ratios[1]:9.2f}", end="")
        print("".join(f"{figure:9.0f}" for figure in rest))


def rate(work, inputs):
    return len(inputs) / sum(times(work, inputs))


def phrasebook(folder):
    """The 1,000 sentences of `train` that are not learned fill the tables, and those of `dev` are then timed once."""
    print(f"{'per s':20}{'first 300':>10}{'dev':>10}{'p50 µs':>10}{'p99 µs':>10}")
    for language in LANGUAGES:
        lessons = lessons_in(folder / language / "train.jsonl")
        atn, tests = replace(learned(lessons[:1000])), lessons_in(folder / language / "dev.jsonl")
        for work, part in (understand, "sentence"), (speak, "meaning"):
            cold = times(partial(work, atn), [getattr(it, part) for it in lessons[1000:]])[:300]
            warm = times(partial(work, atn), [getattr(it, part) for it in tests])
            cuts = statistics.quantiles(warm, n=100)
            figures = len(cold) / sum(cold), len(warm) / sum(warm), cuts[49] * 1e6, cuts[98] * 1e6
            print(f"{language} {work.__name__:17}" + "".join(f"{it:10.0f}" for it in figures), flush=True)


def completion(foods, folder):
    """Each keystroke of 10 sentences that no lesson has, after those of 10 others."""
    print(f"{'Complete, ms':20}{'p50':>10}{'mean':>10}{'p90':>10}{'most':>10}")
    everyday = [it.sentence for it in lessons_in(folder / "written/everyday-en/dev.jsonl")[:20]]
    cases = {"Foods": (foods, speed_peers.sentences(20)), "everyday-en": (bundled("everyday-en"), everyday)}
    for name, (atn, sentences) in cases.items():
        for own in sentences[:10], sentences[10:]:
            found = times(partial(complete, atn), [it[:end] for it in own for end in range(1, len(it) + 1)])
        figures = statistics.median(found), statistics.mean(found), statistics.quantiles(found, n=10)[8], max(found)
        print(f"{name:20}" + "".join(f"{it * 1000:10.1f}" for it in figures), flush=True)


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
    best = []
    with suppress(LimitError):
        for item in inputs:
            best.append(min(times(work, [item] * 7)))
    exponent = log(best[-1] / best[0]) / log(sizes[len(best) - 1] / sizes[0])
    cells = [f"{seconds * 1e6:9.0f}" for seconds in best] + [f"{'refused':>9}"] * (len(sizes) - len(best))
    print(f"{name:36}" + "".join(cells) + f"{exponent:9.2f}")


def cogs(folder):
    stored = json.dumps(to_data(learned(lessons_in(folder / "train.jsonl"))))
    tests = lessons_in(folder / "gen-sample.jsonl")
    start = time.thread_time()
    atn = from_data(json.loads(stored))
    understand(atn, tests[0].sentence)
    print(f"COGS: {len(stored) / 1000:.0f} kB read, checked and first used in {time.thread_time() - start:.3f} s")
    for work, inputs in (understand, [it.sentence for it in tests]), (speak, [it.meaning for it in tests]):
        cold, warm = (rate(partial(work, atn), inputs) for _ in range(2))
        answered = sum(bool(work(atn, item).results) for item in inputs)
        print(f"{work.__name__}: {cold:.0f}/s from cold, {warm:.0f}/s again; {answered} of {len(inputs)} answered")
    swapped = [
        " ".join([*words[:2], words[3], words[2], *words[4:]])
        for it in tests[::20]
        if (words := it.sentence.split())[4:]
    ]
    failures = [(it, failure) for it in swapped if (failure := understand(atn, it).failure)]
    found = times(lambda it: Blamer().blamed(atn, *it), failures)
    print(f"blame, two words swapped: p50 {statistics.median(found):.3f} s, mean {statistics.mean(found):.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    collect_seldom()
    foods = lessons_in(arguments.corpora / "foods/en/train.jsonl")[:100]
    atn = learned(foods)
    parts = {
        "peers": partial(peers, atn),
        "phrasebook": partial(phrasebook, arguments.corpora / "phrasebook"),
        "complete": partial(completion, atn, arguments.corpora),
        "growth": partial(growth, atn),
        "cogs": partial(cogs, arguments.corpora / "cogs"),
        "service": partial(speed_service.report, foods),
    }
    for part in arguments.parts or PARTS:
        parts[part]()
        print(flush=True)


if __name__ == "__main__":
    main()

"""How long one more lesson or verdict keeps a user waiting, through a server process on loopback.

    python -m tests.benchmarks.teaching CORPORA NAME[:LESSONS]... [--lenient] [--one-by-one]
    python -m tests.benchmarks.teaching --trivial LESSONS

A NAME is a corpus in the folder CORPORA, such as foods/en. Its first LESSONS are learned at once. Then each of ten
further steps is timed, from the start of the write to the end of a call that uses it. Times are by the clock.
`--trivial` does the same with made-up lessons, in one process and in CPU time.
"""

import argparse
import gc
import json
import resource
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from arcspeak import Client, Verdict
from arcspeak_server.files import read_lessons
from arcspeak_server.learners.corpus.size import MOST_SENTENCES
from arcspeak_server.meaning import read_meaning
from arcspeak_server.service import local_client
from tests.rig.bundled import made_up
from tests.rig.clock import cpu_seconds
from tests.rig.servers import ServerProcess

STEPS = 10
PAUSE_SECONDS = 0.1


def pairs(path):
    return [(it.sentence, it.meaning) for it in read_lessons(path) if it.meaning] if path.exists() else []


def meanings(answer):
    return [read_meaning(it.meaning.penman) for it in answer.results]


def steps(client, name, lessons, lenient, clock=perf_counter):
    def lesson(sentence, meaning):
        client.learn(name, [(sentence, meaning)])
        return read_meaning(meaning) in meanings(client.understand(name, sentence, lenient=lenient))

    def verdict(correct, sentence, meaning):
        client.judge_probes(name, [Verdict(sentence, meaning, correct)])
        return correct == (read_meaning(meaning) in meanings(client.understand(name, sentence, lenient=lenient)))

    kinds = {"lesson": lesson, "yes": lambda *it: verdict(True, *it), "no": lambda *it: verdict(False, *it)}
    for number, (kind, step) in enumerate(kinds.items()):
        times, held = [], 0
        for pair in lessons[number :: len(kinds)]:
            sleep(PAUSE_SECONDS)
            start = clock()
            held += step(*pair)
            times.append(clock() - start)
        print(f"  a {kind}: median {median(times):.2f} s, most {max(times):.2f} s; {held} of {len(times)} held")
    start = perf_counter()
    client.understand(name, "zzz", revision=client.get_grammar(name).revision, timeout=600)
    print(f"  settled {perf_counter() - start:.1f} s later", flush=True)


def one_by_one(client, name, lessons):
    for first in range(0, len(lessons), 50):
        start = perf_counter()
        for lesson in lessons[first : first + 50]:
            client.learn(name, [lesson])
        print(f"  lessons {first + 1} to {first + 50}, one at a time: {perf_counter() - start:.1f} s", flush=True)


def corpus(client, folder, size, options):
    lessons = pairs(folder / "train.jsonl")
    size, name = min(size, len(lessons) - 3 * STEPS), f"{folder.name}-{folder.parent.name}-{size}"
    print(f"{folder}, {size} lessons")
    if options.one_by_one:
        one_by_one(client, name, lessons[:size])
        return
    words, start = pairs(folder / "names.jsonl") + pairs(folder / "words.jsonl"), perf_counter()
    client.learn(name, lessons[:size] + words)
    client.understand(name, f"um {lessons[0][0]}", lenient=options.lenient, timeout=600)
    print(f"  learned at once in {perf_counter() - start:.1f} s", flush=True)
    steps(client, name, lessons[size : size + 3 * STEPS], options.lenient)


def trivial(store, count):
    """In this process, so that its CPU time and memory are all there is."""
    words = made_up(300, 1)
    names = [(one, other) for one in words for other in words]
    forms = {
        "graphs": lambda at, one, other: (f"the {one} sees the {other} {at}", GRAPH % (at, *map(symbol, (one, other)))),
        "records": lambda at, one, other: (f"wait {at} minutes", json.dumps({"intent": "wait", "minutes": at})),
    }
    for name, form in forms.items():
        size = min(count, MOST_SENTENCES - 3 * STEPS - 1) if name == "records" else count
        lessons = [form(at, *names[at * 7919 % len(names)]) for at in range(size + 3 * STEPS + 1)]
        with local_client(store) as client:
            start = cpu_seconds()
            client.learn(name, lessons[:size])
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
            print(f"{size} lessons of {name}: {cpu_seconds() - start:.1f} s, {peak} MB", flush=True)
            steps(client, name, lessons[size:-1], lenient=False, clock=cpu_seconds)
        more = lessons.pop()
        del client, lessons
        gc.collect()
        with local_client(store) as client:
            start = cpu_seconds()
            client.learn(name, [more])
            assert client.understand(name, more[0]).results
            print(f"  a lesson, with nothing loaded: {cpu_seconds() - start:.2f} s", flush=True)
        del client


GRAPH = "(s / see :times %d :agent (a / %s) :patient (b / %s))"


def symbol(words):
    return words.replace(" ", "-")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="?")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--lenient", action="store_true")
    parser.add_argument("--one-by-one", action="store_true")
    parser.add_argument("--trivial", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.trivial:
            trivial(f"{scratch}/store.db", given.trivial)
        with ServerProcess(f"{scratch}/store.db") as server, Client(server.address) as connected:
            for path, _, most in (it.partition(":") for it in given.names):
                corpus(connected, given.corpora / path, int(most or 10**9), given)

"""Reads during a long Learn, memory over many calls, the cost of a call, and the store's growth. Linux only.

python -m tests.benchmarks.serving COGS_FOLDER [PART...]
"""

import argparse
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

from arcspeak import Client
from arcspeak_server.files import read_lessons
from arcspeak_server.service import local_client
from arcspeak_server.store import open_store
from tests.rig.databases import KINDS, execute, new_store
from tests.rig.servers import ServerProcess
from tests.rig.trials import SENTENCE, lessons_about

IDLE_SECONDS = 10
CALLS = 200_000


def lessons_in(corpus):
    return [(lesson.sentence, lesson.meaning) for lesson in read_lessons(Path(corpus, "train.jsonl"))]


def teach(address, corpus):
    lessons, reports = lessons_in(corpus), []
    with Client(address) as client:
        started = time.monotonic()
        client.learn("cogs", lessons, on_progress=reports.append)
        return started, time.monotonic(), len(reports)


def timed_reads(client, going):
    """When each read began, and how long it took."""
    times = []
    while going():
        started = time.monotonic()
        assert client.understand("las-en", SENTENCE).results
        times.append((started, time.monotonic() - started))
    return times


def described(times):
    cuts = statistics.quantiles(times, n=100)
    return f"p50 {cuts[49] * 1000:.2f} ms, p99 {cuts[98] * 1000:.2f} ms of {len(times)} reads"


def latency(corpus, folder):
    """The teacher is another process, as it would be."""
    for kind in KINDS:
        with (
            ServerProcess(new_store(kind, folder)) as server,
            Client(server.address) as client,
            ProcessPoolExecutor(1, get_context("spawn")) as teacher,
        ):
            end = time.monotonic() + IDLE_SECONDS
            idle = [seconds for _, seconds in timed_reads(client, lambda: time.monotonic() < end)]  # noqa: B023
            learning = teacher.submit(teach, server.address, corpus)
            times = timed_reads(client, lambda: not learning.done())  # noqa: B023
            started, ended, reports = learning.result()
            busy = [seconds for moment, seconds in times if started <= moment <= ended]
            print(f"{kind}: idle {described(idle)}")
            print(f"{kind}: during a Learn of {ended - started:.0f} s with {reports} reports, {described(busy)}")


def resident_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def memory(corpus, folder):
    """Half of the inputs are never repeated, so that a cache keyed by them would show."""
    with ServerProcess(new_store("sqlite", folder), metrics="127.0.0.1:0") as server, Client(server.address) as client:

        def four_calls(turn):
            sentence, meaning = lessons_about(turn)[0]
            assert client.translate("las-en", "las-fr", SENTENCE).results
            assert client.understand("las-en", SENTENCE).results
            assert not client.understand("las-en", sentence).results
            assert not client.speak("las-en", meaning).results

        with ThreadPoolExecutor(4) as callers:
            for start, end in pairwise((0, 2_000, 20_000, CALLS // 2, CALLS)):
                list(callers.map(four_calls, range(start // 4, end // 4)))
                print(f"after {end} calls: {resident_mb(server.process.pid):.1f} MB")


def head_check(corpus, folder):
    for kind in KINDS:
        with closing(open_store(new_store(kind, folder))) as store:
            times = []
            for _ in range(5_000):
                started = time.perf_counter()
                store.read("las-en")
                times.append(time.perf_counter() - started)
            print(f"{kind}: the check for a newer revision takes {statistics.median(times) * 1e6:.0f} µs")


def growth(corpus, folder):
    url = new_store("sqlite", folder)
    with local_client(url) as client:
        for count, lesson in enumerate(lessons_in(corpus)[:200], 1):
            client.learn("cogs", [lesson], probes=0)
            if count in (100, 200):
                [(size,)] = execute(url, "SELECT sum(length(events) + length(snapshot)) FROM arcspeak_revisions")
                print(f"{count} revisions of one lesson each: {size / 1000:.0f} kB")


def main():
    parts = {part.__name__: part for part in (latency, memory, head_check, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("parts", nargs="*", help=f"default: {' '.join(parts)}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](options.corpus, folder)


if __name__ == "__main__":
    main()

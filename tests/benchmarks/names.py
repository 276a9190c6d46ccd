"""Names at scale, and Complete, through a client in this process: `python -m tests.benchmarks.names [ROOMS]`."""

import statistics
import sys
import tempfile
from functools import partial
from time import process_time

from arcspeak_server.service import local_client
from tests.rig.bundled import made_up
from tests.rig.lessons import GRAMMARS
from tests.rig.records import pairs_in


def timed(calls):
    """The answers, and the milliseconds of CPU time that each took."""
    answers, times = [], []
    for call in calls:
        start = process_time()
        answers.append(call())
        times.append(1000 * (process_time() - start))
    return answers, times


def report(what, times):
    print(f"{what}: median {statistics.median(times):.2f} ms, mean {statistics.mean(times):.2f} ms", flush=True)


def main(client, count):
    sentences = [sentence for sentence, _ in pairs_in(GRAMMARS / "home-en/lessons.jsonl")]
    understand, complete = partial(client.understand, "home-en"), partial(client.complete, "home-en")
    lessons = [partial(understand, it) for it in sentences]
    before, _ = timed(lessons)
    report("Understand", timed(lessons * 5)[1])
    prefixes = sorted({it[:end] for it in sentences for end in range(len(it) + 1)})
    report(f"Complete, each of {len(prefixes)} prefixes once", timed(partial(complete, it) for it in prefixes)[1])
    names = {"room": {it: f"r{number}" for number, it in enumerate(made_up(1000, 5))}}
    calls = [partial(understand, f"open the door in the {it}", names=names) for it in list(names["room"])[::20]]
    answers, times = timed(calls)
    assert all(it.results for it in answers)
    report("Understand with 1,000 names of its own", times)

    rooms = made_up(count, 1)
    _, [time] = timed([lambda: client.learn("home-en", [(it, {"room": it}) for it in rooms])])
    print(f"Learn {len(rooms)} rooms: {time / 1000:.1f} s", flush=True)
    assert [it.results for it in timed(lessons)[0]] == [it.results for it in before]
    report("Understand the same sentences", timed(lessons * 5)[1])
    some = rooms[:: 1 + count // 300]
    answers, times = timed(partial(understand, f"open the door in the {it}") for it in some)
    assert [it.results[0].meaning.json["room"] for it in answers] == some
    report("Understand a new room", times)
    answers, times = timed(partial(complete, f"open the door in the {it[:4]}") for it in some[::5])
    assert all(it.results for it in answers)
    report("Complete four letters of a new room", times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, local_client(f"{folder}/store.db") as local:
        main(local, int(sys.argv[1]) if sys.argv[1:] else 10_000)

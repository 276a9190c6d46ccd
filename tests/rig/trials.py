"""What the service must come through. The tests run each a few times, and tests/benchmarks/durability.py in full."""

import itertools
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from arcspeak import Client, UnavailableError
from tests.rig.programs import eventually
from tests.rig.servers import ServerProcess

SENTENCE = "The square is below the red circle."
VERBS = ("run", "sleep", "sing")


def lessons_about(number):
    """Three lessons that share a noun which no other number has."""
    noun = "zo" + "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return [(f"the {noun} {verb}s", f"(v / {verb} :agent (x / {noun}))") for verb in VERBS]


def check_whole(client, grammar, acknowledged):
    """Every acknowledged write is there once, no write is there in part, and the ATN knows every lesson."""
    sentences = [lesson.sentence for lesson in client.list_lessons(grammar)]
    assert len(set(sentences)) == len(sentences)
    assert {sentence for number in acknowledged for sentence, _ in lessons_about(number)} <= set(sentences)
    counts = [revision.lesson_count for revision in client.list_revisions(grammar)]
    assert counts == list(range(len(VERBS), len(sentences) + 1, len(VERBS)))
    assert all(answer.results for answer in client.understand_batch(grammar, sentences))


def kills_while_learning(store, kills, seed=1):
    """Gives the number of writes acknowledged, and of those that landed although the kill took their reply."""
    rng, numbers, acknowledged = random.Random(seed), itertools.count(), []
    for remaining in range(kills, -1, -1):
        with ServerProcess(store) as server, Client(server.address, retries=0) as client:
            client.learn("kept", lessons_about(number := next(numbers)))
            acknowledged.append(number)
            check_whole(client, "kept", acknowledged)
            if not remaining:
                client.import_grammar("every-revision-checked", client.export_grammar("kept"))
                return len(acknowledged), len(client.list_revisions("kept")) - len(acknowledged)
            started = time.monotonic()
            client.learn("kept", lessons_about(number := next(numbers)))
            acknowledged.append(number)
            # Within the next few writes, however fast the machine is.
            threading.Timer(rng.uniform(0, 3 * (time.monotonic() - started)), server.process.kill).start()
            with suppress(UnavailableError):
                for number in numbers:
                    client.learn("kept", lessons_about(number))
                    acknowledged.append(number)
    raise AssertionError("a negative number of kills")


def writers_through_replicas(front, replicas, writes_each, writers=8):
    """Each write goes through the front, is repeated at a replica, and is read at once from both."""

    def write(writer):
        with Client(front) as client, Client(replicas[0]) as first, Client(replicas[1]) as second:
            for number in range(writer * writes_each, (writer + 1) * writes_each):
                lessons, request_id = lessons_about(number), f"write {number}"
                update = client.learn("shared", lessons, request_id=request_id)
                for replica in (first, second):
                    answer = replica.understand("shared", lessons[0][0])
                    assert answer.results and answer.revision >= update.revision
                assert (first, second)[number % 2].learn("shared", lessons, request_id=request_id) == update

    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(write, range(writers)))
    with Client(front) as client:
        check_whole(client, "shared", range(writers * writes_each))
        assert len(client.list_revisions("shared")) == writers * writes_each


def reads_across_a_kill(front, victim, reads_each, readers=4, how=signal.SIGKILL):
    """The victim is killed a third of the way in. Any read that fails raises. Gives the slowest, in seconds."""
    times, served_before = [], len(victim.logged("call", method="Translate"))

    def read():
        with Client(front) as client:
            for _ in range(reads_each):
                started = time.perf_counter()
                assert client.translate("las-en", "las-fr", SENTENCE).results
                times.append(time.perf_counter() - started)

    with ThreadPoolExecutor(readers) as pool:
        running = [pool.submit(read) for _ in range(readers)]
        eventually(lambda: len(times) >= readers * reads_each // 3 or any(reader.done() for reader in running), 900)
        victim.process.send_signal(how)
        assert len(times) < readers * reads_each, "the kill came after the load"
        for reader in running:
            reader.result()
    assert len(victim.logged("call", method="Translate")) > served_before
    return max(times)

"""Speed through the command line and a real server on loopback. These cross processes, so they are wall-clock times."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from threading import Event

import grpc

from arcspeak import Client
from arcspeak.v1 import language_pb2, language_pb2_grpc
from arcspeak_server.service import local_client
from tests.benchmarks import speed_peers

GRAMMAR = "foods"
LINES, BATCH, CALLS, CONNECTIONS = 10_000, 300, 2000, 12
COMMAND = str(Path(sys.executable).with_name("arcspeak"))


def report(lessons):
    sentences = speed_peers.sentences(LINES)
    with tempfile.TemporaryDirectory() as folder:
        store = str(Path(folder, "store.db"))
        environment = {name: it for name, it in os.environ.items() if not name.startswith("ARCSPEAK_")}
        # Modules are compiled once, as they are by an installation.
        environment |= {"ARCSPEAK_STORE": store, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        with local_client(store) as client:
            client.learn(GRAMMAR, [(lesson.sentence, str(lesson.meaning)) for lesson in lessons])
            meanings = [str(answer.results[0].meaning) for answer in client.understand_batch(GRAMMAR, sentences)]
        command_line(environment, sentences, meanings)
        with server(environment, 1) as address:
            batches(address, sentences, meanings)
            unary(address, sentences)
            one = throughput(address, sentences)
        with server(environment, 2) as address:
            two = throughput(address, sentences)
        print(
            f"batches on {CONNECTIONS} connections: {one:.0f}/s with one worker, {two:.0f}/s with two: {two / one:.2f}×"
        )


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def beside_earley(name, work, sentences):
    """Each is the best of three turns."""
    parse, some = speed_peers.parsers()["Lark Earley"], sentences[:500]
    turns = [(seconds(work), seconds(lambda: list(map(parse, some)))) for _ in range(3)]
    ours, theirs = len(sentences) / min(it for it, _ in turns), len(some) / min(it for _, it in turns)
    print(f"{name}: {ours:.0f}/s, {ours / theirs:.1f}× Lark Earley")


def command_line(environment, sentences, meanings):
    def run(*arguments, lines=()):
        subprocess.run([COMMAND, *arguments], input="\n".join(lines).encode(), env=environment, **options)

    options = {"check": True, "stdout": subprocess.DEVNULL}
    for arguments in ["--help"], ["translate", "las-en", "las-fr", "The square is red."]:
        print(
            f"arcspeak {arguments[0]}: {statistics.median(seconds(partial(run, *arguments)) for _ in range(5)):.2f} s"
        )
    for verb, lines in ("understand", sentences), ("speak", meanings):
        work = partial(run, verb, GRAMMAR, "--json", lines=lines)
        beside_earley(f"arcspeak {verb} --json, {len(lines)} lines, start-up included", work, sentences)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def connect(address):
    """On a connection of its own, which may be any worker's."""
    channel = grpc.insecure_channel(address, options=[("grpc.use_local_subchannel_pool", 1)])
    grpc.channel_ready_future(channel).result(timeout=60)
    return channel


@contextmanager
def server(environment, workers):
    address = free_address()
    command = [COMMAND, "serve", "--listen", address, "--workers", str(workers)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            connect(address).close()
            time.sleep(3)  # for the other workers
            yield address
        finally:
            process.terminate()


def batches(address, sentences, meanings):
    with Client(address) as client:
        beside_earley("Client.understand_batch", partial(client.understand_batch, GRAMMAR, sentences), sentences)
        beside_earley("Client.speak_batch", partial(client.speak_batch, GRAMMAR, meanings), sentences)


class _DoNothing(language_pb2_grpc.LanguageServiceServicer):
    def Understand(self, request, context):
        return language_pb2.UnderstandResponse()


def _serve_nothing(address):
    idle = grpc.server(ThreadPoolExecutor(4))
    language_pb2_grpc.add_LanguageServiceServicer_to_server(_DoNothing(), idle)
    idle.add_insecure_port(address)
    idle.start()
    Event().wait()


def unary(address, sentences):
    """Both servers are in processes of their own, and are called in turn through the generated stub."""
    other = free_address()
    process = get_context("spawn").Process(target=_serve_nothing, args=(other,), daemon=True)
    process.start()
    with connect(address) as ours, connect(other) as idle:
        calls = {language_pb2_grpc.LanguageServiceStub(channel).Understand: [] for channel in (ours, idle)}
        for first in range(0, CALLS, 100):
            for call, found in calls.items():
                for sentence in sentences[first : first + 100]:
                    request = language_pb2.UnderstandRequest(grammar=GRAMMAR, sentence=sentence)
                    found.append(seconds(partial(call, request)) * 1e6)
    process.terminate()
    (p50, p99), (idle50, idle99) = (statistics.quantiles(found, n=100)[49::49] for found in calls.values())
    print(f"unary Understand: p50 {p50:.0f} µs, p99 {p99:.0f}; doing nothing: {idle50:.0f}, {idle99:.0f}", end="")
    print(f"; p50 is {p50 / idle50:.2f}×")


def throughput(address, sentences):
    common = language_pb2.UnderstandRequest(grammar=GRAMMAR)
    parts = [sentences[first : first + BATCH] for first in range(0, len(sentences), BATCH)]
    requests = [language_pb2.BatchUnderstandRequest(common=common, sentences=part) for part in parts]

    def run(call):
        while waiting:
            call(waiting.pop())

    with ExitStack() as stack, ThreadPoolExecutor(CONNECTIONS) as pool:
        channels = [stack.enter_context(connect(address)) for _ in range(CONNECTIONS)]
        calls = [language_pb2_grpc.LanguageServiceStub(channel).BatchUnderstand for channel in channels]
        turns = []
        for _ in range(4):
            waiting = requests * 4
            turns.append(seconds(lambda: list(pool.map(run, calls))))
    return 4 * len(sentences) / min(turns)

"""Seeded nonsense in every field of every RPC. Whatever the answer, it is never a fault of the server's."""

import hashlib
import json
import random

import grpc
import pytest

from arcspeak import Cd, ConflictError, InvalidRequestError, LimitError
from arcspeak.rpcs import RPCS
from tests.reference import thesis
from tests.reference.random_meanings import AWKWARD_TEXTS, damaged
from tests.reference.small_courses import ANIMALS, LATIN, LATIN_WORDS

ROUNDS = 16
CLEAR = {
    "ABORTED",
    "OK",
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "FAILED_PRECONDITION",
    "RESOURCE_EXHAUSTED",
}
SENTENCES = [ANIMALS[0][0], "the fox sees the dog", LATIN[0][0], "agricola bonus", "The boy hit the girl", ".", "?"]
PLAUSIBLE = {
    "sentence": SENTENCES,
    "sentences": SENTENCES,
    "correction": ["", "", *SENTENCES],
    "penman": [ANIMALS[0][1], LATIN[0][1], "(p / good :subject (x / farmer))", "(h / hit :actor (b / boy))"],
    "json": ['{"a": [1, {"b": null}], "c": "d"}'],
    "text": [thesis.hitting(), "main p1 node: S x1, P (W tall); p2 concept: S x1, P (W farmer)", ""],
    "learner": ["", "", "", "corpus", "las", "synner"],
    "dictionary": ["", "", "", LATIN_WORDS],
    "origin": ["node", "concept", "role", "attribute"],
    "name": ["PROPEL", "p1", "anger", "contact"],
    "request_id": [""],
    "page_token": ["", "1"],
}
NAMES = ("grammar", "source", "target", "other", "oracle")


def scalar(rng, field, names):
    if field.type == field.TYPE_STRING:
        text = rng.choice(names if field.name in NAMES else PLAUSIBLE.get(field.name, ["x1", "p1", "boy1", "cat"]))
        return text if rng.random() < 0.85 else rng.choice([damaged(rng, text), *AWKWARD_TEXTS])
    if field.type == field.TYPE_BYTES:
        return rng.randbytes(9)
    if field.type == field.TYPE_BOOL:
        return rng.random() < 0.4
    if field.type == field.TYPE_DOUBLE:
        return rng.choice([0, -4, 1e308, float("nan"), float("inf")])
    huge = {field.TYPE_UINT64: 2**64 - 1, field.TYPE_UINT32: 2**32 - 1}.get(field.type, 77)
    return rng.choice([0] * 8 + [1, 1, 2, 3, 4, 5, huge])


def fields(rng, descriptor, names):
    chosen = [field for field in descriptor.fields if rng.random() < (0.1 if field.name == "options" else 0.95)]
    if descriptor.name == "Meaning" and rng.random() < 0.95:
        chosen = [rng.choice([*descriptor.fields, *[descriptor.fields[0]] * 5])]

    def value(field):
        return fields(rng, field.message_type, names) if field.message_type else scalar(rng, field, names)

    return {it.name: [value(it) for _ in range(rng.randrange(3))] if it.is_repeated else value(it) for it in chosen}


@pytest.fixture
def names(client, name):
    client.learn(f"{name}-corpus", ANIMALS, probes=0)
    client.learn(f"{name}-las", LATIN, learner="las", dictionary=LATIN_WORDS, probes=0)
    client.learn(f"{name}-synner", [(SENTENCES[4], Cd(thesis.hitting()))], learner="synner", probes=0)
    return [f"{name}-{kind}" for kind in ("corpus", "las", "synner", "corpus", "las", "synner", "new")]


@pytest.mark.parametrize("method", RPCS)
def test_no_request_is_a_fault(server, names, method):
    rng, rpc = random.Random(method), RPCS[method]
    with grpc.insecure_channel(server.address) as channel:
        stream = channel.stream_stream(rpc.path, rpc.request.SerializeToString)
        for _ in range(ROUNDS):
            count = rng.randrange(4) if rpc.streams_in else 1
            requests = [rpc.request(**fields(rng, rpc.request.DESCRIPTOR, names)) for _ in range(count)]
            call = stream(iter(requests), timeout=60)
            try:
                list(call)
            except grpc.RpcError:
                assert call.code().name in CLEAR, (call.details(), requests)


def test_no_import_is_a_fault_even_with_a_right_checksum(client, name):
    client.learn(name, LATIN, learner="las", dictionary=LATIN_WORDS)
    client.forget_lessons(name, [1])
    lines = client.export_grammar(name).decode().splitlines()[:-1]
    rng, refused = random.Random(7), 0
    for attempt in range(60):
        altered = list(lines)
        place = rng.randrange(len(lines))
        altered[place] = damaged(rng, lines[place][:400]) + lines[place][400:]
        body = "\n".join(altered).encode().splitlines()
        checksum = json.dumps({"sha256": hashlib.sha256(b"".join(body)).hexdigest()}).encode()
        try:
            client.import_grammar(f"{name}-{attempt}", b"\n".join([*body, checksum]))
            client.understand(f"{name}-{attempt}", "legatus bonus")
            client.generalize(f"{name}-{attempt}")
        except (InvalidRequestError, ConflictError, LimitError):
            refused += 1
    assert 30 < refused < 60

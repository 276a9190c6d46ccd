"""Syncs among other writes, on both databases, against a plain model of what must stand."""

import random

import pytest

from arcspeak import TaughtElsewhereError
from arcspeak_server.service import local_client

WORDS = ["ant", "bee", "cat", "dog", "elk", "fox"]


def lessons(words):
    return [(word, f"(x / {word})") for word in words]


def test_a_sync_gives_the_folder_in_order_and_drops_only_what_the_folder_had(url):
    rng = random.Random(3)
    synced = standing = WORDS[:2]
    refusals = 0
    with local_client(url) as client:
        client.sync_grammar("zoo", lessons(synced))
        for _ in range(15):
            if rng.random() < 0.4 and (word := rng.choice(WORDS)) not in standing:
                client.learn("zoo", lessons([word]), probes=0)
                standing = [*standing, word]
            folder = rng.sample(WORDS, rng.randint(1, 4))
            elsewhere = [word for word in standing if word not in synced + folder]
            if elsewhere:
                refusals += 1
                with pytest.raises(TaughtElsewhereError):
                    client.sync_grammar("zoo", lessons(folder))
            done = client.sync_grammar("zoo", lessons(folder), elsewhere="keep")
            assert done.changed == (standing != folder + elsewhere)
            synced, standing = folder, folder + elsewhere
            assert [it.sentence for it in client.list_lessons("zoo")] == standing
        client.delete_grammar("zoo")
        client.learn("zoo", lessons(synced))
        with pytest.raises(TaughtElsewhereError):
            client.sync_grammar("zoo", lessons(["yak"]))
    assert refusals > 1

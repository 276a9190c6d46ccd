"""Erasing a lesson leaves no trace of it, and all else as it was."""

import base64
import json
from pathlib import Path

import pytest

from arcspeak import ConflictError, NotFoundError, Verdict
from arcspeak_server.service import local_client
from arcspeak_server.store import packing
from tests.rig.databases import KINDS, execute, new_store


def call(name, verb="call"):
    return f"{verb} {name}", f"(v / {verb} :patient (p / {name}))"


def all_text(export):
    """With the snapshots unpacked."""
    revisions, snapshots = [json.loads(line) for line in export.splitlines()[1:-1]], []
    for position, revision in enumerate(revisions):
        base = snapshots[packing.base_of(position)] if position else b""
        snapshots.append(packing.unpack(base64.b64decode(revision.pop("snapshot")), base))
    return (json.dumps(revisions) + b"".join(snapshots).decode()).lower()


@pytest.mark.parametrize("kind", KINDS)
def test_an_erased_lesson_is_in_no_revision(kind, tmp_path):
    url = new_store(kind, tmp_path)
    with local_client(url) as client, local_client(url) as replica:
        client.learn("g", [call("Al"), call("Bo"), call("Al", "text"), call("Bo", "text")])
        client.learn("g", [call("Zebulon")], request_id="private")
        client.learn("g", [call("Cy")])
        client.judge_probes("g", [Verdict(*call("Zebulon", "text"), True), Verdict("Al call", call("Al")[1], False)])
        client.forget_lessons("g", [5])
        client.restore_revision("g", 3)
        client.learn("g", [call("Di")])
        assert replica.understand("g", "call Zebulon", revision=2).results and len(replica.list_lessons("g")) == 7
        assert "zebulon" in all_text(client.export_grammar("g"))

        erasure = client.erase_lessons("g", ["Call Zebulon."], request_id="erase")
        assert (erasure.revision, erasure.lessons, erasure.verdicts) == (8, 1, 1)
        assert client.erase_lessons("g", ["Call Zebulon."], request_id="erase") == erasure
        assert "zebulon" not in all_text(export := replica.export_grammar("g"))
        replies = [packing.unpack(it) for (it,) in execute(url, "SELECT reply FROM arcspeak_requests") if it]
        assert len(replies) == 1 and b"Zebulon" not in replies[0]
        if kind == "sqlite":
            assert not any(b"Zebulon" in Path(url + end).read_bytes() for end in ("", "-wal"))
        with pytest.raises(ConflictError, match="erased"):
            client.learn("g", [call("Zebulon")], request_id="private")

        assert [it.lesson_count for it in replica.list_revisions("g")] == [4, 4, 5, 5, 5, 5, 6, 6]
        assert [it.id for it in replica.list_lessons("g")] == [1, 2, 3, 4, 6, 7]
        assert [(it.id, it.sentence) for it in replica.list_verdicts("g")] == [(2, "Al call")]
        assert not replica.understand("g", "call Zebulon", revision=2).results
        assert [bool(replica.understand("g", "call Cy", revision=n).results) for n in (2, 3)] == [False, True]
        assert client.import_grammar("again", export).lesson_count == 6

        assert client.erase_lessons("g", ["call Al"]).revision == 9
        assert [it.id for it in replica.list_lessons("g", revision=1)] == [2, 3, 4]
        with pytest.raises(NotFoundError, match="any revision"):
            client.erase_lessons("g", ["call Bo", "call Zebulon"])
        assert client.get_grammar("g").revision == 9

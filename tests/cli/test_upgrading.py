"""A grammar that the first release's default learner learned is marked as such, until it is learned again."""

import gzip
import os
from pathlib import Path

import pytest

FORMAT_1 = Path(__file__).parents[1] / "store" / "format-1"
OLDER = "older learner"


@pytest.fixture(autouse=True)
def old_store(_own_store):
    Path(os.environ["ARCSPEAK_STORE"]).write_bytes(gzip.decompress((FORMAT_1 / "store.db.gz").read_bytes()))


def outdated(run, *flags):
    return run("show", "pets", "--json", *flags).records[0]["outdated"]


def test_it_is_marked_wherever_it_is_looked_at(run):
    assert [line.split()[0] for line in run("list").out.splitlines() if "corpus (older)" in line] == ["pets"]
    run("dump", "pets", "folder")
    for command in (
        ["show", "pets"],
        ["history", "pets"],
        ["teach", "pets"],
        ["evaluate", "pets", next(Path("folder").glob("lessons.*"))],
        ["sync", "pets", "folder"],
        ["copy", "pets", "copied"],
        ["import", "imported", FORMAT_1 / "pets.jsonl"],
    ):
        ran = run(*command)
        assert ran.status == 0 and OLDER in ran.out + ran.err, command
    assert run("probe", "pets", "--list").status == 0 and outdated(run)


@pytest.mark.parametrize(
    "write",
    [
        ["generalize", "pets"],
        ["add", "pets", "the hen runs", "(v / run :agent (x / hen))"],
        ["judge", "pets", "the dog sing", "(v / sing :agent (x / dog))", "no"],
        ["forget", "pets", "the eel sings"],
    ],
)
def test_any_write_learns_it_again_and_a_restore_does_not_hide_an_old_revision(run, write):
    assert "learned again" in run(*write).out
    assert not outdated(run) and outdated(run, "--revision", 3) and OLDER not in "".join(run("show", "pets")[1:])
    assert run("understand", "pets", "the cat runs").status == 0
    restored = run("restore", "pets", 3).out
    keeps_the_old_networks = write[0] != "judge"
    assert outdated(run) == (OLDER in restored) == keeps_the_old_networks

"""The trials of tests/rig/trials.py at full size, and a disk that really fills.

python -m tests.benchmarks.durability [--kills 50] [--small-disk FOLDER]
"""

import argparse
import errno
import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

from arcspeak import ArcspeakError, Client
from tests.rig import trials
from tests.rig.databases import KINDS, Postgres, new_store
from tests.rig.servers import ServerProcess, nginx

MOST_BALLAST_MB = 512
"""So that a real disk, named by mistake, is not filled."""


def replicas(url):
    with ServerProcess(url) as first, ServerProcess(url) as second, nginx(first.address, second.address) as front:
        trials.writers_through_replicas(front, [first.address, second.address], writes_each=25)
        print("8 writers, 200 writes each made twice and read from both replicas: none lost, repeated or unseen")
    for how in (signal.SIGKILL, signal.SIGTERM):
        with ServerProcess(url) as first, ServerProcess(url) as second, nginx(first.address, second.address) as front:
            slowest = trials.reads_across_a_kill(front, first, reads_each=1_000, readers=8, how=how)
            print(f"8,000 reads across {how.name} to a replica: none failed, the slowest took {slowest * 1000:.0f} ms")


@contextmanager
def filled(folder):
    with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
        try:
            for _ in range(MOST_BALLAST_MB):
                ballast.write(bytes(1 << 20))
        except OSError as error:
            assert error.errno == errno.ENOSPC
            yield
        else:
            raise SystemExit(f"{folder} has more than {MOST_BALLAST_MB} MB free: give a small file system")


def full_disk(kind, url, folder):
    with ServerProcess(url) as server, Client(server.address) as client:
        client.learn("kept", trials.lessons_about(0))
        acknowledged = [0]
        with filled(folder):
            try:
                for number in range(1, 500):
                    client.learn("kept", trials.lessons_about(number))
                    acknowledged.append(number)
                raise SystemExit("no write failed")
            except ArcspeakError as error:
                print(f"{kind}, full disk: {error}")
            assert client.understand("kept", "the zoa runs").results
        client.learn("kept", trials.lessons_about(500))
        trials.check_whole(client, "kept", [*acknowledged, 500])
        print(f"{kind}: reads went on, and writes resumed with no restart")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--small-disk", help="only fill this file system of about 100 MB, such as a tmpfs")
    options = parser.parse_args()
    if options.small_disk:
        with tempfile.TemporaryDirectory(dir=options.small_disk) as folder:
            full_disk("sqlite", str(Path(folder, "store.db")), folder)
        postgres = Postgres(options.small_disk)
        try:
            full_disk("postgresql", postgres.new_store(), options.small_disk)
        finally:
            postgres.remove()
        return
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            acknowledged, unanswered = trials.kills_while_learning(new_store(kind, folder), options.kills)
            print(f"{kind}, {options.kills} kills: {acknowledged} acknowledged writes kept, {unanswered} more whole")
        replicas(new_store("postgresql", folder))


if __name__ == "__main__":
    main()

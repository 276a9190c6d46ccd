"""A real PostgreSQL of our own on loopback, and empty stores of both kinds."""

import atexit
import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.rig.programs import eventually, free_port, program
from tests.rig.servers import listens

KINDS = ("sqlite", "postgresql")
_numbers = itertools.count(1)
_USER = "nobody" if os.geteuid() == 0 else None
"""PostgreSQL refuses to run as root."""


class Postgres:
    def __init__(self, parent=None):
        self._programs = Path(program("initdb", "PostgreSQL")).parent
        self.folder = Path(tempfile.mkdtemp(prefix="arcspeak-postgres-", dir=parent))
        if _USER:
            shutil.chown(self.folder, _USER)
        self.port = free_port()
        self._settings = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
        self.start()

    def _run(self, name, *arguments, check=True):
        command = [self._programs / name, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=check, user=_USER, cwd=self.folder, stdout=subprocess.DEVNULL, timeout=120)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", self._settings)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=False)

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)

    def new_store(self):
        """A schema of its own, which is far quicker to make than a database."""
        name, url = f"store_{next(_numbers)}", f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        execute(url, f"CREATE SCHEMA {name}")
        return f"{url}?options=-csearch_path%3D{name}"


@cache
def shared_postgres():
    postgres = Postgres()
    atexit.register(postgres.remove)
    return postgres


def new_store(kind, folder):
    return shared_postgres().new_store() if kind == "postgresql" else str(Path(folder) / f"{next(_numbers)}.db")


def execute(url, sql):
    """Run one statement behind the store's back, and give its rows."""
    if "://" in url:
        import psycopg

        connection = psycopg.connect(url, autocommit=True)
    else:
        import sqlite3

        connection = sqlite3.connect(url, isolation_level=None)
    try:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else []
    finally:
        connection.close()


@contextmanager
def pooled_store(pool_size):
    """The URL of an empty database behind a PgBouncer in session mode."""
    postgres, port, name = shared_postgres(), free_port(), f"pooled_{next(_numbers)}"
    execute(f"postgresql://postgres@127.0.0.1:{postgres.port}/postgres", f"CREATE DATABASE {name}")
    settings = postgres.folder / f"{name}.ini"
    settings.write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=postgres\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        f"pool_mode = session\ndefault_pool_size = {pool_size}\nquery_wait_timeout = 20\n"
    )
    with subprocess.Popen([program("pgbouncer"), "-q", settings], user=_USER) as process:
        try:
            eventually(lambda: process.poll() is not None or listens(f"127.0.0.1:{port}"))
            yield f"postgresql://postgres@127.0.0.1:{port}/{name}"
        finally:
            process.kill()

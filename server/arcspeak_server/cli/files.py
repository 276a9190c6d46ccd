"""Writes a file whole or not at all: beside its target, and then renamed. A store's own files are never a target."""

import errno
import os
import re
import stat
from pathlib import Path

from arcspeak_server.errors import InvalidInputError

_SQLITE_MARK = b"SQLite format 3\0"
_SIDE_FILE = re.compile(r"-(wal|shm|journal|locks(/[^/]*)?)$")
_DESCRIPTORS = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+")


def write_file(path: str | os.PathLike[str], data: bytes, *, private: bool = False) -> None:
    """A private file is readable by its owner alone, or also by the group that could read the one that it replaces.

    Call it with no store open: closing any descriptor of a SQLite file drops the process's locks on it.
    """
    given, target = Path(path), Path(os.path.realpath(path))
    try:
        if _is_database(target) or _is_database(Path(_SIDE_FILE.sub("", target.as_posix()))):
            raise InvalidInputError(f"{path} is a store or another database, or one of its files; choose another name")
        if _DESCRIPTORS.fullmatch(given.as_posix()) or (given.exists() and not given.is_file()):
            given.write_bytes(data)  # a pipe or a device, which cannot be replaced
        else:
            _replace(target, data, private)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MARK)) == _SQLITE_MARK


def _replace(target: Path, data: bytes, private: bool) -> None:
    old = target.stat() if target.exists() else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".arcspeak-{os.urandom(6).hex()}.tmp")
    mode = 0o600 if private or old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            shut_out = stat.S_IRWXO | stat.S_IRWXG * (draft.stat().st_gid != old.st_gid) if private else 0
            draft.chmod(stat.S_IMODE(old.st_mode) & ~shut_out)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

"""Reads standard input in batches of whatever has arrived: a file is fast, and a dialogue is never kept waiting."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator

READ_BYTES = 1 << 16
LINE_BYTES = 4 << 20
"""No more of a line is kept. It is above the limits on sentences and on meanings."""


def batches(stream: io.BufferedIOBase) -> Iterator[list[bytes]]:
    """Whole lines without their ends. One that is past `LINE_BYTES` is cut, and still past it."""
    pending = b""
    while data := stream.read1(READ_BYTES):
        if len(pending) > LINE_BYTES and b"\n" not in data:
            continue
        *lines, pending = (pending + data).split(b"\n")
        if lines:
            yield [_bare(line) for line in lines]
    if pending:
        yield [_bare(pending)]


def _bare(line: bytes) -> bytes:
    return line.removeprefix(BOM_UTF8).removesuffix(b"\r")

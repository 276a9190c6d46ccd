"""JSON values as compressed bytes, optionally as a difference from an earlier value.

Each revision's ATN is stored as a difference from one earlier revision, chosen as in a skip list: revision `p`
leans on `p` with its lowest set bit cleared. Any of n revisions is then rebuilt in log n steps, and all of them
take n log n space, where whole copies of a growing grammar would take n squared.
"""

import json
import re
from itertools import chain, zip_longest
from typing import Any

import zstandard

from arcspeak_server.errors import LimitError

MAX_BYTES = 256 << 20
"""The most that one value may unpack to, so that a small import cannot fill the memory."""
LEVEL = 7
"""Past this level, differences hardly shrink and take thirty times as long."""
LARGE_BYTES, LARGE_LEVEL = 4 << 20, 3
"""Nearly all the time for a large value goes into indexing its base, so that is done at a lower level, and sparsely."""
_WINDOW_LOGS = (10, 29)

_WEIGHT = re.compile(rb":(-?\d+\.\d+)")


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def laid_out(value: Any) -> bytes:
    """JSON with its weights moved to a line of their own: one lesson shifts many weights and little else."""
    parts = _WEIGHT.split(json_bytes(value))
    return b":\t".join(parts[::2]) + b"\n" + b",".join(parts[1::2])


def value_in(layout: bytes) -> Any:
    text, _, weights = layout.partition(b"\n")
    return json.loads(b"".join(chain.from_iterable(zip_longest(text.split(b"\t"), weights.split(b","), fillvalue=b""))))


def base_of(position: int) -> int:
    return position & (position - 1)


def chain_to(position: int) -> list[int]:
    """The positions whose differences rebuild this one, from 0, which is stored whole."""
    positions = [position]
    while positions[-1]:
        positions.append(base_of(positions[-1]))
    return positions[::-1]


def pack(data: bytes, base: bytes = b"") -> bytes:
    _check_size(len(data))
    if not base:
        return zstandard.compress(data)
    reach = min(max((len(base) + len(data)).bit_length(), _WINDOW_LOGS[0]), _WINDOW_LOGS[1])
    level, hash_log = (LEVEL, reach) if len(base) + len(data) < 2 * LARGE_BYTES else (LARGE_LEVEL, reach - 3)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level, source_size=len(data), dict_size=len(base), window_log=reach, hash_log=hash_log
    )
    return zstandard.ZstdCompressor(dict_data=_raw(base), compression_params=parameters).compress(data)


def unpack(packed: bytes, base: bytes = b"") -> bytes:
    _check_size(zstandard.frame_content_size(packed))
    return zstandard.ZstdDecompressor(dict_data=_raw(base) if base else None).decompress(packed)


def _raw(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError("the size of a revision in bytes", MAX_BYTES)

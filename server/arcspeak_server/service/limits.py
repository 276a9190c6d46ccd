"""What one request may ask for. Each limit is above real use, and checked before any work is done.

The size and depth of a meaning are limited where it is read; a sentence's length and search effort, in the engine.
"""

from arcspeak_server.errors import LimitError

MESSAGE_BYTES = 16 << 20
LESSON_CHARACTERS = 2_000
"""The sentence of a lesson or of a verdict."""
DICTIONARY_CHARACTERS = 1_000_000
SCHEMA_CHARACTERS = 1_000_000
LANGUAGE_CHARACTERS = 100
TRACE_CHARACTERS = 1_000_000
"""A longer trace is cut short."""
LABEL_CHARACTERS = 1_000
"""A request id or a description."""
RESULTS = 1_000
BATCH_ITEMS = 1_000
BATCH_RESULTS = 100_000
PAGE_ITEMS = 1_000
PROBES = 1_000
"""Probes or findings in one reply, verdicts in one call, and the budget of one Teach."""
MEANINGS = 10_000
"""Sample meanings to choose probes from. Each is spoken again before every round of questions."""
LESSONS = 200_000
"""Lessons in one call."""
STREAM_BYTES = 256 << 20
"""The lessons or the import of one stream."""
SILENCE_SECONDS = 3_600
"""How long a stream waits for its client, whose oracle may be a person."""
WORKER_PROCESSES = 32
"""Long calls under way at once in one server process."""


def within(size: int, limit: int, what: str) -> int:
    if size > limit:
        raise LimitError(f"{what}, {size},", limit)
    return size

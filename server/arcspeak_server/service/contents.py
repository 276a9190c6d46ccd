"""What a grammar holds, by content and not by id, so that it can be compared with a folder or across stores.

Each lesson, verdict and setting has a short hash. A grammar's digest is the hash of them all.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arcspeak.v1 import grammar_pb2 as pb
from arcspeak_server.learners import Lesson
from arcspeak_server.service import limits
from arcspeak_server.service.lessons import lesson_message, verdict_message
from arcspeak_server.service.writing import STEPWISE
from arcspeak_server.store import AnyLesson, Store, Taught, Verdict, Writer
from arcspeak_server.store.revisions import Given

HASH_BYTES = 12


class Setting(NamedTuple):
    name: str
    text: str


class Item(NamedTuple):
    hash: bytes
    value: AnyLesson | Verdict | Setting
    id: int = 0
    origin: str = ""


def item_of(value: AnyLesson | Verdict | Setting, learner: str, id: int = 0, origin: str = "") -> Item:
    """Only Synner tells a forced lesson from another. A setting is the same with any line ends, as git may change."""
    parts: Sequence[object] = value
    if isinstance(value, Lesson):
        parts = value.sentence, value.event or value.meaning.key, value.forced and learner == STEPWISE
    elif isinstance(value, Verdict):
        parts = value.sentence, value.meaning.key, value.correct
    elif isinstance(value, Setting):
        parts = value.name, value.text.splitlines()
    text = ascii([type(value).__name__, *parts])
    return Item(hashlib.sha256(text.encode()).digest()[:HASH_BYTES], value, id, origin)


def setting_items(given: Given) -> list[Item]:
    return [item_of(Setting(name, text), "") for name, text in given._asdict().items() if text]


def items_of(taught: Taught, learner: str) -> list[Item]:
    lessons = [item_of(it, learner, number) for number, it in taught.lessons.items()]
    verdicts = [item_of(it, learner, number) for number, it in taught.verdicts.items()]
    return lessons + verdicts + setting_items(Given.of(taught))


def digest_of(taught: Taught, learner: str) -> str:
    """It starts with the number of lessons, which rules out most revisions when one is looked for."""
    hashes = sorted(item.hash for item in items_of(taught, learner))
    return f"{len(taught.lessons)}-{hashlib.sha256(b''.join(hashes)).hexdigest()[:20]}"


def seen_by_folder(store: Store, writer: Writer, dumped: str) -> set[bytes]:
    """The hashes of what the folder held when it last agreed with the grammar: at a sync, or at a later dump."""
    head, synced = writer.head, writer.last_sync()
    for entry in reversed(store.revisions(head.name) if head and dumped else []):
        if entry.number >= (synced.number if synced else 0) and dumped.startswith(f"{entry.lesson_count}-"):
            taught = store.taught(entry)
            if digest_of(taught, writer.settings.learner) == dumped:
                return {item.hash for item in items_of(taught, writer.settings.learner)}
    hashes = synced.hashes if synced else b""
    return {hashes[start : start + HASH_BYTES] for start in range(0, len(hashes), HASH_BYTES)}


def contents_message(items: Iterable[Item]) -> pb.Contents:
    message = pb.Contents()
    for _, value, number, origin in items:
        if isinstance(value, Setting):
            message.settings.append(value.name)
        elif isinstance(value, Verdict):
            message.verdict_count += 1
            if message.verdict_count <= limits.PAGE_ITEMS:
                message.verdicts.append(verdict_message(value, number))
        else:
            message.lesson_count += 1
            if message.lesson_count <= limits.PAGE_ITEMS:
                message.lessons.append(lesson_message(value, number))
                message.lessons[-1].origin = origin
    return message

"""A grammar with its whole history as a file of JSON lines: a header, a line for each revision, and a checksum.

An import is checked in full before anything is stored: every event is replayed and every revision's ATN validated.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import zstandard

from arcspeak_server import learners
from arcspeak_server.atn import from_data
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import ConflictError, InvalidInputError, NotFoundError
from arcspeak_server.store import packing
from arcspeak_server.store.event_codec import check_events, fits, read_events
from arcspeak_server.store.history import Event, replay, restored
from arcspeak_server.store.revisions import Draft, Given, Record, Settings

KIND = "arcspeak grammar"
FORMAT = 2
"""Format 2 only adds kinds of event and fields, so format 1 is read as it stands."""
MAX_NUMBER = 2**53

_HEADER = {"learner": str, "description": str, "options": [str], "first_revision": int}
_REVISION = {"created": str, "summary": str, "lessons": int, "events": list, "snapshot": str}
_SNAPSHOT = {"atn": dict, "dictionary": str}
_TIME = re.compile(r"|[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z")


class Export(NamedTuple):
    settings: Settings
    first_number: int
    records: Sequence[Record]


def write_export(export: Export) -> Iterator[bytes]:
    checksum = hashlib.sha256()
    for line in _lines(export):
        checksum.update(line)
        yield line + b"\n"
    yield packing.json_bytes({"sha256": checksum.hexdigest()}) + b"\n"


def _lines(export: Export) -> Iterator[bytes]:
    """Events are stored as JSON, and go in unparsed, so that an export is cheap enough to run beside other reads."""
    header = {"kind": KIND, "format": FORMAT, **export.settings._asdict(), "first_revision": export.first_number}
    yield packing.json_bytes(header)
    for created, summary, lessons, events, snapshot, settled in export.records:
        fields = {"created": created, "summary": summary, "lessons": lessons}
        about = packing.json_bytes(fields | ({"settled": base64.b64encode(settled).decode()} if settled else {}))
        yield b'%b,"events":%b,"snapshot":"%b"}' % (about[:-1], packing.unpack(events), base64.b64encode(snapshot))


def read_export(data: bytes, check: Check) -> Export:
    lines = [line for line in data.removeprefix(b"\xef\xbb\xbf").splitlines() if line.strip()]
    header = _header(lines[0] if lines else b"")
    if len(lines) < 3 or _value(lines[-1]) != {"sha256": hashlib.sha256(b"".join(lines[:-1])).hexdigest()}:
        raise InvalidInputError("the export is cut short or has been altered: its checksum does not match")
    if not fits(header, _HEADER) or not 0 < header["first_revision"] < MAX_NUMBER:
        raise InvalidInputError("the export's header is malformed")
    if header["learner"] not in learners.NAMES:
        raise InvalidInputError(f"the export is for a learner that this version lacks: {header['learner'][:50]!r}")
    reader = _Reader()
    try:
        for line in lines[1:-1]:
            check()
            reader.add(_value(line))
    except InvalidInputError as error:
        raise InvalidInputError(f"the export, line {len(reader.records) + 2}: {error}") from None
    reader.check_history()
    settings = Settings(header["learner"], header["description"], tuple(header["options"]))
    return Export(settings, header["first_revision"], reader.records)


def _value(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _header(line: bytes) -> Any:
    header = _value(line)
    if not fits(header, {"kind": str, "format": int}) or header["kind"] != KIND or header["format"] < 1:
        raise InvalidInputError("this is not an export of an Arcspeak grammar")
    if header["format"] > FORMAT:
        raise ConflictError(
            f"the export is from a newer version of Arcspeak (format {header['format']}; this version reads up to "
            f"{FORMAT}): upgrade Arcspeak"
        )
    return header


class _Reader:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self._events: list[list[Event]] = []
        self._snapshots: dict[int, bytes] = {}
        """By position: those that a later one may lean on."""
        self._given = Given("", "", "")

    def add(self, revision: Any) -> None:
        if not fits(revision, _REVISION) or not _TIME.fullmatch(revision["created"]):
            raise InvalidInputError("this is not a revision")
        check_events(revision["events"])
        events = read_events(revision["events"])
        if not 0 <= revision["lessons"] < MAX_NUMBER or not all(0 <= it < len(self.records) for it in restored(events)):
            raise InvalidInputError("the revision does not follow from those before it")
        position = len(self.records)
        self._snapshots = {base: self._snapshots[base] for base in packing.chain_to(position)[:-1]}
        base = self._snapshots.get(packing.base_of(position), b"")
        snapshot, self._snapshots[position] = self._checked_snapshot(revision["snapshot"], base, position)
        settled = None
        if "settled" in revision:
            settled, _ = self._checked_snapshot(revision["settled"], self._snapshots[position], 0)
        packed = packing.pack(packing.json_bytes(revision["events"]))
        self._events.append(events)
        self.records.append(
            Record(revision["created"], revision["summary"], revision["lessons"], packed, snapshot, settled)
        )

    def _checked_snapshot(self, text: Any, base: bytes, most_writes: int) -> tuple[bytes, bytes]:
        """Packed, and unpacked. It may be a draft of so many writes."""
        try:
            packed = base64.b64decode(text, validate=True)
            snapshot = packing.unpack(packed, base)
            data = packing.value_in(snapshot)
            draft = Draft.in_snapshot(data)
            is_sound = draft is None or (fits(draft.writes, int) and 0 < draft.writes <= most_writes)
        except (ValueError, TypeError, RecursionError, zstandard.ZstdError):
            is_sound = False
        if not (is_sound and fits(data, _SNAPSHOT) and "guard" in data and fits(list(Given.in_snapshot(data)), [str])):
            raise InvalidInputError("the revision's snapshot is damaged")
        from_data(data["atn"])
        self._given = Given.in_snapshot(data)
        return packed, snapshot

    def check_history(self) -> None:
        try:
            taught = replay(frozenset(), self._events)
        except NotFoundError as error:
            raise InvalidInputError(f"the export's history takes back what it never had: {error}") from None
        if (len(taught.lessons), Given.of(taught)) != (self.records[-1].lesson_count, self._given):
            raise InvalidInputError("the export's last revision does not follow from its history")

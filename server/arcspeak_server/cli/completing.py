"""`complete`: the words that can follow one prefix, or each of a stream of them."""

import sys
from typing import Any

from arcspeak import Answer, Client, Completion, LimitError
from arcspeak_server.cli.answering import inputs_of, names_in, text_of
from arcspeak_server.cli.answers import answer_record, failure_lines
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import json_line, note, say


def complete(options: Options) -> int:
    common: dict[str, Any] = {"limit": options.limit, "revision": options.revision, "names": names_in(options)}
    failed, number = False, 0
    with connect(options) as client:
        if options.input is None:
            client.complete(options.grammar, "\0", **common)  # a wrong call is refused before any input is awaited
        for lines in inputs_of(options):
            for line in lines:
                number += 1
                found = _completion(client, options, line, common)
                failed |= isinstance(found, Answer)
                place = f"line {number}: " if options.input is None and not sys.stdin.isatty() else ""
                if options.json:
                    say(json_line(_record(found)))
                else:
                    _print(found, line.decode(errors="replace"), place)
            sys.stdout.flush()
    return int(failed)


def _completion(client: Client, options: Options, line: bytes, common: dict[str, Any]) -> Completion | Answer:
    """An `Answer` holds what went wrong."""
    if isinstance(prefix := text_of(line), Answer):
        return prefix
    try:
        found = client.complete(options.grammar, prefix, **common)
    except LimitError as error:
        if options.input is not None:
            raise
        return Answer(error=error)
    return Answer(failure=found.failure, revision=found.revision) if found.failure else found


def _record(found: Completion | Answer) -> dict[str, Any]:
    if isinstance(found, Answer):
        return answer_record(found, "penman")
    results, values = [vars(it) for it in found.results], [vars(it) for it in found.open_values]
    return {
        "results": results,
        "open_values": values,
        "whole": found.whole,
        "more": found.more,
        "revision": found.revision,
    } | ({"provisional": True} if found.provisional else {})


def _print(found: Completion | Answer, prefix: str, place: str) -> None:
    """In a stream, an empty line ends each group of results."""
    if isinstance(found, Answer):
        first, *rest = failure_lines(found, prefix)
        note(place + first, *rest)
    else:
        for offer in found.results:
            say(offer.sentence)
        for kind, key in ((it.kind, it.key) for it in found.open_values):
            note(f"{place}({'a number' if kind == 'number' else 'any text'} can come next, as {key})")
        if found.whole:
            note(f"{place}(it is a whole sentence already)")
    if place:
        say("")

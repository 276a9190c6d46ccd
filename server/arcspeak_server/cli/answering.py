"""`understand`, `speak`, `paraphrase` and `translate`: one input, or a stream of them, each with its own answer."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, cast

from arcspeak import Answer, Cd, Ham, InvalidRequestError, LimitError
from arcspeak_server.cli.answers import answer_record, failure_lines, remarks, result_lines
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.lines import LINE_BYTES, batches
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import json_line, note, say

_Ask = Callable[[list[str]], list[Answer]]


def understand(options: Options) -> int:
    with connect(options) as client:
        common = _common(options)
        return _run(options, lambda lines: client.understand_batch(options.grammar, lines, **common), meanings=True)


def speak(options: Options) -> int:
    wrap: Any = {"ham": Ham, "cd": Cd, None: str}[options.given]
    with connect(options) as client:
        common = _common(options)
        return _run(options, lambda lines: client.speak_batch(options.grammar, map(wrap, lines), **common))


def paraphrase(options: Options) -> int:
    with connect(options) as client:
        common = _common(options)
        return _run(options, lambda lines: client.paraphrase_batch(options.grammar, lines, **common))


def translate(options: Options) -> int:
    own = {"round_trip": options.round_trip, "target_revision": options.target_revision}
    with connect(options) as client:
        common = _common(options, **own)
        return _run(options, lambda lines: client.translate_batch(options.source, options.target, lines, **common))


def _common(options: Options, **own: Any) -> dict[str, Any]:
    notations = [] if options.notation == "penman" else [options.notation]
    return {
        "revision": options.revision,
        "limit": options.limit,
        "notations": notations,
        "explain": options.explain,
        "lenient": options.lenient,
        "min_confidence": options.min_confidence,
        "names": names_in(options),
        **own,
    }


def names_in(options: Options) -> str:
    if not options.names:
        return ""
    from arcspeak_server.files.text import read_json_text

    return read_json_text(options.names, "list of names")


def inputs_of(options: Options) -> Iterable[list[bytes]]:
    """The argument, or else the lines of standard input, as many at a time as have arrived."""
    if options.input is not None:
        return [[os.fsencode(options.input)]]
    if sys.stdin.isatty():
        note("Reading one a line. End with Ctrl-D.")
    return batches(cast(io.BufferedIOBase, sys.stdin.buffer))


def _run(options: Options, ask: _Ask, *, meanings: bool = False) -> int:
    ask([])  # a wrong call is refused as a whole, before any input is awaited
    streaming = options.input is None
    number, failed = 0, False
    for lines in inputs_of(options):
        answers = _answers(lines, ask)
        failed = failed or not all(answer.results for answer in answers)
        if options.json:
            say(*[json_line(answer_record(answer, options.notation)) for answer in answers])
        else:
            for line, answer in zip(lines, answers, strict=True):
                number += 1
                place = f"line {number}: " if streaming and not sys.stdin.isatty() else ""
                _print(answer, line.decode(errors="replace"), place, options, meanings)
        sys.stdout.flush()
    return int(failed)


def _answers(lines: list[bytes], ask: _Ask) -> list[Answer]:
    inputs = [text_of(line) for line in lines]
    answers = iter(_in_parts([text for text in inputs if isinstance(text, str)], ask))
    return [next(answers) if isinstance(text, str) else text for text in inputs]


def text_of(line: bytes) -> str | Answer:
    if len(line) > LINE_BYTES:
        return Answer(error=LimitError(f"the number of bytes in the line is past the limit of {LINE_BYTES}"))
    try:
        return line.decode()
    except UnicodeDecodeError:
        return Answer(error=InvalidRequestError("this is not UTF-8 text"))


def _in_parts(texts: list[str], ask: _Ask) -> list[Answer]:
    """A batch whose results are together past a limit is halved."""
    try:
        return ask(texts)
    except LimitError as error:
        if len(texts) < 2:
            return [Answer(error=error)]
        return _in_parts(texts[: len(texts) // 2], ask) + _in_parts(texts[len(texts) // 2 :], ask)


def _print(answer: Answer, text: str, place: str, options: Options, meanings: bool) -> None:
    """In a stream, an empty line stands for a missing result, or ends a group of results."""
    for result in answer.results:
        say(*result_lines(result, options.notation if meanings else "", spread=sys.stdout.isatty()))
        for remark in remarks(result):
            note(f"{place}({remark})")
    if answer.ambiguous and answer.results and (len(answer.results) == 1 or not meanings):
        note(f"{place}(the sentence is ambiguous)")
    if not answer.results:
        first, *rest = failure_lines(answer, text)
        note(place + first, *rest)
    if place and (options.limit > 1 or not answer.results):
        say("")

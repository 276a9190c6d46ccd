"""The oracles that the command line offers: another program, a person, or another grammar."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

from arcspeak import Oracle, OracleError, Probe, StopProbing, Verdict
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import ask, say
from arcspeak_server.cli.updates import change_lines
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.notations import familiar

ANSWER_BYTES = 1 << 16
EXIT_SECONDS = 2.0
"""How long a command has to finish once its input is closed."""
NO_SENTENCE = "(no sentence)"
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None, "skip": None}


@contextmanager
def oracle_for(options: Options) -> Iterator[dict[str, Any]]:
    """The arguments of `Client.teach` for the oracle that the flags name. Empty if they name none."""
    if options.oracle is not None and options.oracle_grammar:
        raise InvalidInputError("give --oracle or --oracle-grammar, not both")
    if options.oracle is not None:
        with command_oracle(options.oracle) as oracle:
            yield {"oracle": oracle, "budget": options.budget, "oracle_timeout": options.oracle_timeout}
    else:
        yield {"oracle": options.oracle_grammar, "budget": options.budget} if options.oracle_grammar else {}


def person(budget: int) -> dict[str, Any]:
    """The arguments of `Client.teach` for a person at the terminal."""
    return {
        "oracle": _ask_person,
        "budget": budget,
        "oracle_timeout": None,
        "on_changes": lambda changes: say(*change_lines(changes)),
    }


def _ask_person(probe: Probe) -> Verdict:
    doubt = probe.generalization
    sentence = probe.sentence or NO_SENTENCE
    say("", f"  {sentence}", f"  for {familiar(probe.meaning)}", f"  tests {doubt.kind}: {doubt.description}")
    choices = "Is it right? [y]es, [n]o, [s]kip, [c]orrect it" if probe.sentence else "Can you say it? [y]es, [s]kip"
    while (answer := ask(f"{choices}, [i]mpossible meaning, [q]uit: ")) is not None:
        answer = answer.casefold()
        if answer in ("q", "quit"):
            break
        if answer in ("i", "impossible"):
            return probe.impossible()
        if not probe.sentence and answer in ("n", "no"):
            return probe.verdict(None)
        if not probe.sentence and answer in ("y", "yes"):
            answer = "correct"
        if answer in ("c", "correct") or (answer in ("n", "no") and probe.wants_correction):
            return probe.verdict(False, ask("The right wording, or Enter for none: ") or "")
        if answer in _ANSWERS:
            return probe.verdict(_ANSWERS[answer])
    raise StopProbing


@contextmanager
def command_oracle(command: str) -> Iterator[Oracle]:
    """Start the command once, by the shell. Whatever it started ends with it."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True)
    questions, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def consult(probe: Probe) -> Verdict:
        meaning = probe.meaning
        question = {"id": probe.id, "sentence": probe.sentence or None, "meaning": meaning.penman, "json": meaning.json}
        with suppress(BrokenPipeError):
            questions.write(json.dumps(question).encode() + b"\n")
        if not (line := answers.readline(ANSWER_BYTES)):
            about = repr(probe.sentence) if probe.sentence else familiar(meaning)
            raise OracleError(f"the oracle ended without an answer about {about}; nothing changed")
        return _verdict(probe, line)

    try:
        yield consult
    finally:
        questions.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
        process.wait()
        answers.close()


def _verdict(probe: Probe, line: bytes) -> Verdict:
    """`correct` may be left out where there is nothing for it to say: of an impossible meaning, or of no sentence."""
    said = line.decode(errors="replace").strip()[:80]
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        answer = json.loads(line)
        impossible, wording = answer.get("impossible"), answer.get("sentence")
        is_implied = impossible or (not probe.sentence and "sentence" in answer)
        correct = answer.get("correct") if is_implied else answer["correct"]
        if isinstance(correct, bool | None) and isinstance(impossible, bool | None) and isinstance(wording, str | None):
            correction = wording.strip() if wording and wording != probe.sentence else ""
            if impossible and (correct or correction):
                raise OracleError(
                    f"the oracle answered {said!r}, but an impossible meaning has no right wording; nothing changed"
                )
            return probe.impossible() if impossible else probe.verdict(correct, correction)
    raise OracleError(f'the oracle answered {said!r}, not {{"correct": true, false or null}}; nothing changed')

"""Runs one subcommand, and turns how it ended into an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from arcspeak_server.cli.arguments import parse
from arcspeak_server.cli.terminal import note
from arcspeak_server.errors import ArcspeakError

WRONG_CALL = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    options = parse(arguments)
    # The commands start other programs while gRPC's threads run, and gRPC's own log would say so among our messages.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    import arcspeak

    module, function = options.run.split(".")
    try:
        status: int | None = getattr(import_module(f"{__package__}.{module}"), function)(options)
        sys.stdout.flush()
    except (ArcspeakError, arcspeak.ArcspeakError) as error:
        note(f"arcspeak: {error}")
        return WRONG_CALL
    except KeyboardInterrupt:
        note("")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        note(f"arcspeak: {error.filename}: {error.strerror}" if error.filename else f"arcspeak: {error}")
        return WRONG_CALL
    return status or 0

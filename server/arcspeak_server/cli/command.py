"""Runs one subcommand, and turns how it ended into an exit status."""

import io
import os
import sys
from collections.abc import Sequence

import click

from arcspeak_server.cli.arguments import arcspeak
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
    # The commands start other programs while gRPC's threads run, and gRPC's own log would say so among our messages.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    try:
        with arcspeak.make_context("arcspeak", list(sys.argv[1:] if arguments is None else arguments)) as context:
            status: int | None = arcspeak.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        note(error.format_message())
        return WRONG_CALL
    except click.UsageError as error:
        dashed = isinstance(error, click.NoSuchOption) and not error.option_name.startswith("--")
        hint = " Put -- before a sentence that starts with a dash." * dashed
        note(*[error.ctx.get_usage()] if error.ctx else [], f"arcspeak: {error.format_message()}{hint}")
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
    except Exception as error:
        from arcspeak import ArcspeakError as ClientError  # not at the top, where it would slow --help

        if not isinstance(error, ArcspeakError | ClientError):
            raise
        note(f"arcspeak: {error}")
        return WRONG_CALL
    return status or 0

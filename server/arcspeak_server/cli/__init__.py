"""The `arcspeak` command. Every subcommand works through the client, and is imported only when it is run."""

from arcspeak_server.cli.command import main

__all__ = ["main"]

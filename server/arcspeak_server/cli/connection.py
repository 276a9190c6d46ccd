"""Finds the service: a server if one is named, or else this process, on the store."""

import os

from arcspeak import Client
from arcspeak_server.cli.options import Options
from arcspeak_server.cores import fork_despite_threads
from arcspeak_server.errors import InvalidInputError

READ_SECONDS = 300.0
"""The deadline of a call to a server. One call may answer a thousand lines of input."""


def connect(options: Options) -> Client:
    if options.server and options.store:
        raise InvalidInputError("give --server or --store, not both: a server has its own store")
    if server := options.server or (not options.store and os.environ.get("ARCSPEAK_SERVER")):
        tls = options.tls or os.environ.get("ARCSPEAK_TLS", "")
        tokens = os.environ.get("ARCSPEAK_TOKEN") or os.environ.get("ARCSPEAK_READ_TOKEN", "")
        return Client(server, token=tokens.split(",")[0], tls=tls == "system" or tls, timeout=READ_SECONDS)
    from arcspeak_server.service import local_client

    fork_despite_threads()
    return local_client(options.store)

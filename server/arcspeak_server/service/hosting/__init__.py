"""Puts the service on a port: addresses, TLS, tokens, worker processes, health, logs and metrics."""

from arcspeak_server.service.hosting.options import Options
from arcspeak_server.service.hosting.server import Server, start
from arcspeak_server.service.hosting.workers import serve

__all__ = ["Options", "Server", "serve", "start"]

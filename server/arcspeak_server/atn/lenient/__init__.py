"""Lenient understanding: readings that skip or guess, say what they did, and have a confidence."""

from arcspeak_server.atn.lenient.understanding import understand_leniently

__all__ = ["understand_leniently"]

"""Text to tokens and back, in any script."""

from arcspeak_server.text.habits import learn_spelling
from arcspeak_server.text.listing import first_few
from arcspeak_server.text.prefixes import shared_start
from arcspeak_server.text.spelling import Layout, Spelling
from arcspeak_server.text.tokens import Token, tidy

__all__ = ["Layout", "Spelling", "Token", "first_few", "learn_spelling", "shared_start", "tidy"]

"""The augmented transition network, and the one parser and the one generator that run it."""

from arcspeak_server.atn.codec import from_data, to_data
from arcspeak_server.atn.compiled.tables import with_names
from arcspeak_server.atn.generate.generator import speak
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import Act, Action, Arc, Atn, Kind, Lookahead, OpenValue, Pair, Registers, Word
from arcspeak_server.atn.parse.parser import understand
from arcspeak_server.atn.results import Answer, Doubt, Failure, Result, Span, Step
from arcspeak_server.atn.validation import validate

__all__ = [
    "Act",
    "Action",
    "Answer",
    "Arc",
    "Atn",
    "Doubt",
    "Failure",
    "Kind",
    "Lookahead",
    "Name",
    "OpenValue",
    "Pair",
    "Registers",
    "Result",
    "Span",
    "Step",
    "Word",
    "from_data",
    "speak",
    "to_data",
    "understand",
    "validate",
    "with_names",
]

"""What the two kinds of grammar have in common for Complete: arcs that may take a word, and ways to end after one."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import OpenValue, Word
from arcspeak_server.atn.open_values import read_value, traits_of, value_word
from arcspeak_server.atn.value_rules import NumberRule, TextRule
from arcspeak_server.text import Spelling

Ending = tuple[str, ...]
"""The texts of the words that finish a sentence."""

UNWRITTEN = "\0"
"""In an ending, stands for text that must match a pattern. Such an ending cannot be tried, and is trusted."""


class Latitude(IntEnum):
    """How far offers may stray from what Speak says, in a grammar that reads more than it says."""

    SPOKEN = 0
    FREE = 1
    """The lessons' pieces in any order."""
    LOOSE = 2
    """Guesses and idle words too."""


class Opening(NamedTuple):
    """An arc that could take the next word, at one point of one parse."""

    rule: Rule
    cost: float
    admits: Callable[[Entry], float | None]
    """What a word of the arc costs here; None if it plainly cannot come."""
    endings: Callable[[Entry], Iterator[Ending]]
    """The likeliest ways to end the sentence after the word. Some or all may turn out not to be understood."""
    latitude: Latitude = Latitude.SPOKEN


def samples_of(value: OpenValue, spelling: Spelling) -> list[Entry]:
    """Words to try in the place of an open value."""
    rule, words = value.rule, list[Word]()
    if isinstance(rule, NumberRule):
        low, high = -1e9 if rule.low is None else rule.low, 1e9 if rule.high is None else rule.high
        for said in dict.fromkeys(Decimal(int(min(max(it, low), high))) for it in (2, 1, 5, 21)):
            written = str(rule.meant(said))
            digits = Word(str(said), written, traits_of(value, said, spelling))
            words.append(value_word(value, written, spelling) or digits)
    else:
        is_patterned = isinstance(rule, TextRule) and rule.pattern
        for text in [UNWRITTEN] if is_patterned else ["Xyz", "Abc"] if value.kind == "text" else ["2", "1"]:
            if read := read_value(value, text, spelling):
                words.append(Word(text, read, traits_of(value, text, spelling) if value.kind == "text" else ()))
    return [Entry(it, spelling.word_keys(it.text)) for it in words]

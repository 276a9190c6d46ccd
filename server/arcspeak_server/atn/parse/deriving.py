"""The choices by which a grammar with tests gives a sentence one particular meaning, however unlikely."""

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Atn, Pair
from arcspeak_server.atn.parse.settling import fixed
from arcspeak_server.atn.parse.tested import WIDE, Reach, ReadingSearch
from arcspeak_server.atn.turns import turned
from arcspeak_server.errors import LimitError


def checks_of(atn: Atn, pair: Pair) -> list[Passed]:
    """Every check, with the belief in its outcome; that is 0 for one that fails. Empty if there is no derivation."""
    tables, effort = tables_of(atn), Effort("parsing the sentence", None)
    keys = atn.spelling.keys(pair.sentence)
    parse = ReadingSearch(tables, pair.sentence, keys, [tables.columns[key] for key in [*keys, ""]], effort)
    try:
        for reach in Reach:
            for found in parse.ways(reach, WIDE):
                if turned(found.draft.meaning(found.way.bindings), atn.turns) == pair.meaning:
                    return fixed(found.way, found.draft.checks())
    except LimitError:
        pass
    return []

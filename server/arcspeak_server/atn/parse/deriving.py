"""The choices by which a grammar with tests gives a sentence one particular meaning, however unlikely."""

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Atn, Pair
from arcspeak_server.atn.parse.chart import Chart
from arcspeak_server.atn.parse.outlines import Reach
from arcspeak_server.atn.parse.tested import WIDE, ways_of
from arcspeak_server.atn.turns import turned
from arcspeak_server.errors import LimitError


def checks_of(atn: Atn, pair: Pair) -> list[Passed]:
    """Every check, with the belief in its outcome; that is 0 for one that fails. Empty if there is no derivation."""
    tables, effort = tables_of(atn), Effort("parsing the sentence", None)
    keys = atn.spelling.keys(pair.sentence)
    chart = Chart(pair.sentence, keys, [tables.columns[key] for key in [*keys, ""]], atn.spelling, effort)
    try:
        root = chart.parse(tables.configurations.start)
        for reach in Reach if root else ():
            for found in ways_of(tables, root or [], pair.sentence, effort, reach, WIDE):
                if turned(found.draft.meaning(found.way.bindings), atn.turns) == pair.meaning:
                    return found.settler.fixed(found.way)
    except LimitError:
        pass
    return []

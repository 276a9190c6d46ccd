"""Finds the values of messages whose one lesson was probably cut amiss.

If "1 hour and 15 minutes" is cut as the marker "by 1" and the value "hour and 15", then the lesson is the only one with
that marker, and the only one with that value. The two belong together, and the value must not be said with the usual
marker.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from arcspeak_server.learners.corpus.records.choose.instances import UP, VALUE
from arcspeak_server.learners.corpus.records.choose.sites import FORMAT, STOP, WORDS, Site
from arcspeak_server.learners.corpus.records.choose.tables import Observation, Table


def miscut_values(
    tables: Mapping[Site, Table], observations: Mapping[Site, Sequence[Observation]]
) -> set[tuple[str, str]]:
    """Each as its key and its literal."""
    uses: Counter[tuple[str, str]] = Counter()
    for site, table in (it for it in tables.items() if it[0].choice == WORDS):
        for cell, counts in table.cells.items():
            uses[str(site.key), cell[0]] += counts.total()
    found = set()
    for site, table in (it for it in tables.items() if it[0].choice not in (WORDS, FORMAT, STOP)):
        for features, outcome in observations[site]:
            counts = table.cells[tuple(features.get(it, "") for it in table.features)]
            if counts[outcome] == 1 < max(counts.values()):
                inner = (it for it in features if it.aspect == VALUE and it.path and it.path[0] != UP)
                found |= {(it.path[-1], features[it]) for it in inner}
    return {it for it in found if uses[it] == 1}

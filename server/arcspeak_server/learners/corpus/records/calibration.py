"""Finds how cautious the grammar must be, by reading some of its lessons with networks learned from the others.

The limit is set so that less than one of the lessons held out would be expected to be misread. With a few dozen lessons
it takes several misreadings to bring any limit about; with hundreds, it keeps wrong answers under one in 100.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import log
from zlib import crc32

from arcspeak_server.atn import Atn
from arcspeak_server.atn.caution import Caution, strain_of
from arcspeak_server.learners.corpus.records.align import Cuttings
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.verification import attempted_reading
from arcspeak_server.learners.protocol import Lesson, Progress
from arcspeak_server.meaning import to_json

_HELD_OUT = 3
"""One in so many."""
_LEAST_BELIEF = 0.9
"""Where there is a limit, no reading within it is less likely. The full grammar reads more than the one on trial."""


def caution_for(
    cuttings: Cuttings,
    lessons: Sequence[Lesson],
    reader_of: Callable[[Cuttings], Atn],
    settings: Settings,
    progress: Progress,
) -> Caution:
    """A sentence's hash decides whether it is held out, so that one more lesson changes little."""
    hashes = {it.sentence: crc32(it.sentence.encode()) for it in lessons}
    held = sorted((it for it in hashes if not hashes[it] % _HELD_OUT), key=hashes.__getitem__)[: settings.held_out]
    if len(held) < settings.fewest_held_out:
        return Caution()
    atn = reader_of(cuttings.without(set(held)))
    strains, wrong = [], 0
    for number, sentence in enumerate(held):
        progress("holding lessons out", number, len(held))
        for result in attempted_reading(atn, sentence).results[:1]:
            strains.append(strain_of(result.score, len(atn.spelling.keys(sentence))))
            wrong += all(to_json(it.meaning) != to_json(result.meaning) for it in lessons if it.sentence == sentence)
    strains.sort()
    rate = round(wrong / (sum(strains) + settings.trust), 5)
    allowed = 1 - len(held) / settings.held_out / 3
    beyond = (strain for strain, total in zip(strains, accumulate(strains), strict=True) if rate * total > allowed)
    limit = next(beyond, 0.0)
    return Caution(rate, limit and min(limit, round(-log(_LEAST_BELIEF) / rate, 3)))

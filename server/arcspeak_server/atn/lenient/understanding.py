"""Chooses the way to read a sentence: as a lesson, by the grammar's cues if it has any, strictly, or after mending."""

from weakref import WeakKeyDictionary

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.lenient.cues import MOST_TOKENS, Cues, read_cues
from arcspeak_server.atn.lenient.edits import Editor
from arcspeak_server.atn.lenient.guessing import guessed_readings
from arcspeak_server.atn.lenient.mending import mended_readings
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.parse.parser import MAX_CHARACTERS, understand
from arcspeak_server.atn.results import Answer, Failure, best_guesses
from arcspeak_server.errors import LimitError

STRICT_READINGS = 4
"""The strict readings that the cues choose among, unless more are asked for. More take longer to weigh."""
CONTENDER = 0.25
"""A sentence is ambiguous if its second reading has this share of the first one's confidence."""

_cues: WeakKeyDictionary[Atn, Cues] = WeakKeyDictionary()
_editors: WeakKeyDictionary[Atn, Editor] = WeakKeyDictionary()


def understand_leniently(
    atn: Atn, sentence: str, *, limit: int = 1, explain: bool = False, check: Check | None = None
) -> Answer:
    """Up to `limit` distinct meanings, best first. If there is none, the failure is that of strict understanding."""
    keys = atn.spelling.keys(sentence) if len(sentence) <= MAX_CHARACTERS else []
    tables = tables_of(atn)
    cued = bool(atn.cues) and 0 < len(keys) <= MOST_TOKENS and not tables.rote.meanings(keys)
    count = max(limit, STRICT_READINGS) if cued else limit
    try:
        strict = understand(atn, sentence, limit=count, explain=explain, check=check)
    except LimitError as error:
        if not cued:
            raise
        strict = Answer((), failure=Failure(str(error)))
    if strict.failure and strict.failure.unsure:
        return best_guesses(strict, limit)
    results = []
    if cued:
        if atn not in _cues:
            _cues[atn] = read_cues(atn.cues, atn.spelling)
        results = guessed_readings(_cues[atn], sentence, strict.results, tables.refuted.meanings(keys), check)
    if not results and not strict.results:
        if atn not in _editors:
            _editors[atn] = Editor(atn)
        results = mended_readings(atn, _editors[atn], sentence, max(limit, 2), explain, check)
    if not results:
        return strict._replace(results=strict.results[:limit])
    ambiguous = len(results) > 1 and results[1].confidence >= CONTENDER * results[0].confidence
    return Answer(tuple(results[:limit]), ambiguous)

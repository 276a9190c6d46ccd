"""Chooses among the readings of a grammar that has a schema: the best is given only if it is clearly the best.

Such a grammar recombines its lessons freely, and leaves it to the weights to tell what was meant. So a reading that
breaks the schema is refused, and not replaced by a far worse one; and two that are nearly as good make it unsure.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from arcspeak_server.atn.caution import strain_of
from arcspeak_server.atn.costs import score_of
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.parse.readings import Reading
from arcspeak_server.atn.results import Doubt
from arcspeak_server.atn.steps import placed
from arcspeak_server.atn.unsettled import belief_in, doubts_in, fault_in
from arcspeak_server.meaning import to_json
from arcspeak_server.text import Spelling

MARGIN = 1.5
"""By so much the best reading must outscore the next, which makes it four or five times as likely."""

CANDIDATES = 4
"""The readings worth comparing."""

REACH = 5.0
"""A reading that scores so much less than the best is not worth finding."""

_STRAINED = "whether it means what it seems to, since lessons as unlike the others were often misread"

_LONGEST = 60
_POINT = re.compile(r"(?<=\d)[.,](?=\d)")


def chosen(atn: Atn, readings: list[Reading], tokens: int) -> list[Reading] | str:
    """The one reading; or else those in doubt, with their doubts; or else what is wrong with the best."""
    faults = [fault_in(atn, it.meaning) for it in readings]
    valid = [it for it, fault in zip(readings, faults, strict=True) if not fault]
    if not valid or score_of(readings[0].cost) - score_of(valid[0].cost) > MARGIN:
        return f"the sentence's meaning would break the schema {faults[0]}"
    leads = [score_of(valid[0].cost) - score_of(it.cost) for it in valid]
    rivals = [it for it, lead in zip(valid, leads, strict=True) if lead < MARGIN]
    total = sum(math.exp(-lead) for lead in leads)
    found = []
    for reading, lead in zip(rivals, leads, strict=False):
        path, share = [(it.rule.arc, it.word) for it in reading.taken], math.exp(-lead) / total
        doubts = [_between(reading, other, share) for other in rivals if other is not reading][:1]
        strain = strain_of(score_of(reading.cost), tokens)
        if atn.caution.doubts(strain):
            doubts.append(Doubt(_STRAINED, round(atn.caution.belief(strain), 6), "strain"))
        confidence = share * belief_in(path) * atn.caution.belief(strain)
        found.append(reading._replace(confidence=round(confidence, 6), doubts=(*doubts_in(path), *doubts)))
    return found


def parts_a_number(reading: Reading, sentence: str, spelling: Spelling) -> bool:
    """Whether it passes over the point of 11.20 as it would a full stop, by an arc that leads nowhere."""
    points = {it.start() for it in _POINT.finditer(sentence)}
    steps = placed(reading.taken, [(it.start, it.end) for it in spelling.tokens(sentence)]) if points else ()
    loops = {(it.rule.network, it.rule.index) for it in reading.taken if it.rule.arc.source == it.rule.arc.target}
    return any(step.word and step.start in points and step[:2] in loops for step in steps)


def is_as_taught(reading: Reading) -> bool:
    """What a second attempt must be: free of guesses, and of unsaid values, whose clues its arcs do not check."""
    words = [it.word for it in reading.taken if it.word]
    has_guess = any(it.rule.arc.guessed for it in reading.taken) or any(it.guessed for it in words)
    return not has_guess and not any(it.meaning and not it.text for it in words)


def _between(one: Reading, other: Reading, belief: float) -> Doubt:
    mine, theirs = (dict(_leaves("", to_json(it.meaning))) for it in (one, other))
    sides = [
        ", ".join(f"{path} {value}" for path, value in side.items() if rest.get(path) != value)[:_LONGEST] or "without"
        for side, rest in ((mine, theirs), (theirs, mine))
    ]
    differing = sorted(path for path in mine.keys() | theirs.keys() if mine.get(path) != theirs.get(path))
    return Doubt(f"whether it means {sides[0]} or {sides[1]}", round(belief, 6), f"reading {' '.join(differing)}")


def _leaves(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}/{key}" if path else str(key), inner)
    else:
        yield path, json.dumps(value, ensure_ascii=False)
